// Runs commands in a temp directory, isolated from the caller's git config and CI variables.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

// NODE_EXTRA_CA_CERTS slows every Node.js start, which would skew timing ratios.
export const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(GIT_|GITHUB_|CI_|NODE_TEST_|NODE_EXTRA_CA_CERTS)/.test(name),
    ),
  ),
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_NAME: "Sample",
  GIT_AUTHOR_EMAIL: "sample@example.com",
  GIT_COMMITTER_NAME: "Sample",
  GIT_COMMITTER_EMAIL: "sample@example.com",
};

export const createTempDirectory = (name) =>
  fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), `rgr-${name}-`)));

/** Returns stdout. Throws unless the exit code is `exitCode`. */
export function runCommand(cwd, [program, ...args], { exitCode = 0, ...options } = {}) {
  const { status, signal, error, stdout, stderr } = spawnSync(program, args, {
    cwd,
    env,
    encoding: "utf8",
    ...options,
  });
  if (status === exitCode) return stdout;
  const exitStatus = error?.message ?? signal ?? status;
  throw new Error(
    `${[program, ...args].join(" ")}: expected exit ${exitCode}, got ${exitStatus}\n${stdout ?? ""}${stderr ?? ""}`,
  );
}

// Hashes the process environment that a mutant's result can depend on.
import fs from "node:fs";
import { removeGitVariables } from "../../git/git.ts";
import type { RunnerInvocation } from "../../runners/contract.ts";
import { computeSha256 } from "../../system/file-version.ts";
import { findExecutable, getSearchPath } from "../../system/process.ts";

/** Variables that differ between two prompts of one shell, or two terminals of one user. */
const SHELL_STATE =
  /^(_|SHLVL|(OLD)?PWD|WINDOWID|(TERM|ITERM|WT)_SESSION(_ID)?|TMUX(_PANE)?|(SSH|GPG)_TTY|SSH_(CLIENT|CONNECTION))$/;

/** Includes the size and time of each runner's program, which an upgrade changes. */
export function hashEnvironment(invocations: RunnerInvocation[]): string {
  const env = removeGitVariables();
  const variables = Object.entries(env).filter(([name]) => !SHELL_STATE.test(name));
  const programs = invocations.map(({ program: [name = ""] }) => {
    const file = findExecutable(getSearchPath(env), name);
    const stats = file === undefined ? undefined : fs.statSync(file);
    return [stats?.size, stats?.mtimeMs];
  });
  return computeSha256(JSON.stringify([variables.sort(), programs]));
}

// Runs an rgr command in the test's process, which saves starting Bun and loading the source.
import childProcess from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";

/** These use the standard streams directly, or start rgr again through `process.argv`. */
const SUBPROCESS_COMMANDS = /^(hook|mcp|mcp-config|pair|tutorial|run|fix|config|draft)$/;
/** Bun loads these from the working directory when a process starts. */
const STARTUP_FILES = [".env", "bunfig.toml"];

let isRunning = false;

/** False while another command is running, so that concurrent commands are separate processes. */
export function canRunInProcess({ args, cwd, env }) {
  const cliArgs = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  return (
    !isRunning &&
    !process.env.RGR_COMMAND &&
    !cliArgs.some((arg) => SUBPROCESS_COMMANDS.test(arg)) &&
    !STARTUP_FILES.some((file) => fs.existsSync(path.join(cwd, file))) &&
    // Bun's `os.homedir()` ignores later changes to HOME.
    env.HOME === process.env.HOME
  );
}

function replaceEnv(env) {
  for (const name of Object.keys(process.env))
    if (env[name] === undefined) delete process.env[name];
  for (const [name, value] of Object.entries<string | undefined>(env))
    if (value !== undefined) process.env[name] = value;
}

/** Runs `args` in `cwd` with exactly `env`, then the cleanup that a process would run at exit. */
export async function runInProcess({ args, cwd, env }) {
  const { main } = require("../../src/cli/main.ts");
  const { runExitHandlers } = require("../../src/system/cleanup.ts");
  const original = { cwd: process.cwd(), env: { ...process.env } };
  // Otherwise the command would reuse a temp directory that the test created outside `env`. This
  // also releases any lock that the test holds, so a test of locking needs a subprocess.
  runExitHandlers();
  process.chdir(cwd);
  replaceEnv(env);
  isRunning = true;
  const exitPromises = [];
  const { spawn } = childProcess;
  childProcess.spawn = ((...spawnArgs: Parameters<typeof spawn>) => {
    const child = spawn(...spawnArgs);
    exitPromises.push(once(child, "exit").catch(() => {}));
    return child;
  }) as typeof spawn;
  try {
    let progressText = "";
    const { stdout, stderr, exitCode } = await main(args, {
      colour: false,
      progress: (message) => {
        progressText += `${message}…\n`;
      },
    });
    return { exit: exitCode, signal: null, stdout, stderr: progressText + stderr };
  } finally {
    // A command that fails early leaves git queries running, which still need the temp directory.
    while (exitPromises.length > 0) {
      await Promise.all(exitPromises.splice(0));
      await new Promise(setImmediate);
    }
    childProcess.spawn = spawn;
    isRunning = false;
    replaceEnv(original.env);
    process.chdir(original.cwd);
    runExitHandlers();
  }
}

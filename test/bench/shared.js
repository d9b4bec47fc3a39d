// Helpers that the benchmarks share.
import fs from "node:fs";
import path from "node:path";
import { createTempDirectory, env } from "../sample/terminal.js";

const ROOT = path.resolve(import.meta.dirname, "../..");

export const createStringOption = (defaultValue) => ({ type: "string", default: defaultValue });

/** Copies the build into the layout of an installed package, and returns its launcher's path. */
export function installBuild() {
  const packageRoot = createTempDirectory("installed");
  process.on("exit", () => fs.rmSync(packageRoot, { recursive: true, force: true }));
  // The launcher keeps its compile cache here, instead of adding an entry to the user's cache.
  for (const environment of [env, process.env])
    environment.CLAUDE_PLUGIN_DATA = path.join(packageRoot, "compile-cache");
  const patterns = ["bin", "dist", "bunfig.toml", "package.json", "src/runners/**/probes"];
  for (const name of fs.globSync(patterns, { cwd: ROOT }))
    fs.cpSync(path.join(ROOT, name), path.join(packageRoot, name), { recursive: true });
  return path.join(packageRoot, "bin/rgr.js");
}

/**
 * Bun runs the source. Node runs the build through the launcher, which enables the compile cache.
 */
export function prepareCliEntry(runtime) {
  if (runtime === "bun") return path.join(ROOT, "src/cli/index.ts");
  if (runtime === "node") return installBuild();
  throw new Error(`--runtime must be bun or node, got "${runtime}"`);
}

export function measureMilliseconds(action) {
  const start = performance.now();
  action();
  return performance.now() - start;
}

export const computeMedian = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

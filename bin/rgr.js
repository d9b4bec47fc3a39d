#!/usr/bin/env node
// Checks the Node version, enables the compile cache and starts rgr. Older Node versions must be able to parse this file.
const MIN_NODE_MAJOR = 26;
const args = process.argv.slice(2);

function enableCompileCache() {
  // Never Node's default, the temp directory: a sandboxed agent can write there, and a hook runs outside the sandbox, so it
  // would execute bytecode that the agent supplied.
  const homeDirectory = process.env.HOME || process.env.USERPROFILE;
  const cacheDirectory =
    process.env.CLAUDE_PLUGIN_DATA || (homeDirectory && `${homeDirectory}/.cache/rgr`);
  if (cacheDirectory) require("node:module").enableCompileCache(cacheDirectory);
}

/** In a clone this is the source, so that a stale build never shadows it. In an installed package it is a bundle. */
function resolveEntryPoint() {
  const sourceEntry = `${__dirname}/../src/cli/index.ts`;
  if (require("node:fs").existsSync(sourceEntry)) return sourceEntry;
  return args.length === 1 && args[0] === "hook" ? "../dist/hook/index.js" : "../dist/cli/index.js";
}

if (process.versions.bun) {
  require(resolveEntryPoint());
} else if (Number.parseInt(process.versions.node, 10) >= MIN_NODE_MAJOR) {
  enableCompileCache();
  require(resolveEntryPoint());
} else {
  console.error(
    `rgr does not run on Node ${process.versions.node}. Install Node ${MIN_NODE_MAJOR} or later, or run rgr with Bun.`,
  );
  // An agent host treats exit code 2 from a hook as a denial.
  process.exitCode = args[0] === "hook" ? 1 : 2;
}

// The CI steps that install a JavaScript project's dependencies.
import type { TextFileReader } from "../toolchain.ts";

export const NODE_VERSION_FILES = [".nvmrc", ".node-version"];

const INSTALL_BUN = "npm install --global --allow-scripts=bun bun";
/**
 * Node 25 and newer do not include Corepack. `--force` replaces the Yarn that an image may have.
 */
const INSTALL_COREPACK = "npm install --global --force corepack";
const BUN_STEPS = [INSTALL_BUN, "bun install --frozen-lockfile"];
/** The first of these files that exists determines the steps. */
const STEPS_BY_FILE = {
  "bun.lock": BUN_STEPS,
  "bun.lockb": BUN_STEPS,
  "pnpm-lock.yaml": [INSTALL_COREPACK, "corepack enable", "pnpm install --frozen-lockfile"],
  "yarn.lock": [INSTALL_COREPACK, "corepack enable", "yarn install --frozen-lockfile"],
  "package-lock.json": ["npm ci"],
  "npm-shrinkwrap.json": ["npm ci"],
  "package.json": ["npm install --no-package-lock"],
};

export function getJavascriptInstallSteps(readFile: TextFileReader): string[] {
  const [, lines = []] =
    Object.entries(STEPS_BY_FILE).find(([file]) => readFile(file) !== undefined) ?? [];
  const usesBun =
    /\bbun\b/.test(readFile("package.json") ?? "") || readFile("bunfig.toml") !== undefined;
  return usesBun && lines !== BUN_STEPS ? [INSTALL_BUN, ...lines] : lines;
}

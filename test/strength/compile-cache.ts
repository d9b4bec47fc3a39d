// Node's compile cache saves about a quarter of the CPU time of each vitest or jest process.
import path from "node:path";
import { getToolModulesPath } from "../runners/packages.ts";

/** Returns the variables with which all scenarios share a cache for `tool`, if it is defined. */
export const createCompileCacheEnv = (tool) =>
  tool ? { NODE_COMPILE_CACHE: path.join(getToolModulesPath(tool), ".compile-cache") } : {};

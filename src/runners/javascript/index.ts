// Shared by the JavaScript runners: file name conventions, package.json handling and error parsing.
import fs from "node:fs";
import path from "node:path";
import { getBasename } from "../../system/files.ts";
import { parseObjectOrEmpty } from "../../system/schema.ts";
import type { OptionRules, Runner, RunnerJob, TestSideRules } from "../contract.ts";
import { nullishStringSchema } from "../records.ts";
import type { FailureKind, StackFrame, TestFailure } from "../report.ts";
import { createTestFailure, matchesPathTarget, readJobLines, toProjectPath } from "../results.ts";
import { JAVASCRIPT_TOOLCHAIN } from "./toolchain.ts";

const LOCKFILES = [
  "package-lock.json",
  "npm-shrinkwrap.json",
  "bun.lock",
  "bun.lockb",
  "pnpm-lock.yaml",
  "yarn.lock",
];

export const JAVASCRIPT_RUNNER_DEFAULTS: Pick<
  Runner,
  "manifests" | "language" | "matchesTarget" | "changesDependencies" | "toolchain"
> = {
  manifests: ["package.json"],
  language: /\.([cm]?[jt]s|[jt]sx)$/,

  toolchain: JAVASCRIPT_TOOLCHAIN,
  matchesTarget: matchesPathTarget,
  changesDependencies(file, before, after) {
    if (getBasename(file) !== "package.json") return LOCKFILES.includes(getBasename(file));
    const serializeDependencies = (json: string | undefined): string =>
      JSON.stringify(
        Object.entries(parseObjectOrEmpty(json)).filter(([key]) =>
          /dependencies$|^(overrides|resolutions)$/i.test(key),
        ),
      );
    return serializeDependencies(before) !== serializeDependencies(after);
  },
};

/** The keys of package.json that are on the test side for every JavaScript runner. */
export const TEST_SCRIPT_KEYS = ["scripts.test", "scripts.test:*", "scripts.pretest"];

export const JAVASCRIPT_TEST_SIDE: Omit<TestSideRules, "config" | "loadKeys"> = {
  testName: /[._](test|spec)\.([cm]?[jt]s|[jt]sx)$/,
  manifestKeys: { "package.json": TEST_SCRIPT_KEYS },
  lockfiles: LOCKFILES,
};

export const NODE_OPTIONS_RULE: OptionRules["refusedEnv"][number] = [
  "NODE_OPTIONS",
  /--test-(?!reporter)|--watch/,
  "changes which tests run or what they accept",
];

export interface JavascriptError {
  name?: string;
  code?: string;
  message?: string;
  stack?: string;
}

export const ERROR_FIELD_SCHEMAS = {
  name: nullishStringSchema,
  code: nullishStringSchema,
  message: nullishStringSchema,
  stack: nullishStringSchema,
};

const FRAME = /^[ \t]*(?:at|❯) (?:async )?(?:[^(\n]*\()?(.+?):(\d+)(?::\d+)?\)?$/gm;
const MISSING_MODULE =
  /(?:Cannot find (?:module|package)|Package import specifier|Failed to resolve import) ['"](.+?)['"]/;
const IMPORTER = /(?:imported from|Require stack:\n-) (?!['"])(.+)|from ['"](.+?)['"]/;
const MISSING_EXPORT = [
  /Export named '(?<symbol>.+?)' not found in module '(?<module>.+)'/,
  /Missing '(?<symbol>default)' export in module '(?<module>.+)'/,
  /export '(?<symbol>.+?)' not found in '(?<specifier>.+)'/,
  /requested module '(?<specifier>.+?)' does not provide an export named '(?<symbol>.+?)'/,
  /Named export '(?<symbol>.+?)' not found\. The requested module '(?<specifier>.+?)'/,
];
const UNEXPORTED_PATH =
  /^Package subpath '(.+?)' is not defined by "exports" in (.+?package\.json)/;
const NOT_CALLABLE =
  /(?<![\w$])([\w$]+)\)? is not a (?:function|constructor)|undefined is not a constructor/;
/** The messages of node, Jest, Vitest and Sinon for spying on a method that does not exist. */
const MISSING_SPY_TARGET = [
  /^The argument 'methodName' must be a method\. Received undefined/,
  /^Property `.+` does not exist in the provided object/,
  /^The property ".+" is not defined on the /,
  /^Cannot (stub|replace) non-existent property |^Attempted to wrap undefined property /,
];

function parseFrames(job: RunnerJob, stack: string): StackFrame[] {
  return [...stack.matchAll(FRAME)].flatMap(([, file = "", line]) => {
    const projectFile = /^(node|bun|native|unknown)\b:?|node_modules/.test(file)
      ? undefined
      : toProjectPath(job, file);
    return projectFile ? [{ path: projectFile, line: Number(line) }] : [];
  });
}

function parseMissingImport(
  job: RunnerJob,
  { message = "", stack = "" }: JavascriptError,
  file: string,
): TestFailure["missing"] {
  const specifier = MISSING_MODULE.exec(message)?.[1];
  if (specifier) {
    const [, unquoted, quoted] = IMPORTER.exec(message) ?? [];
    const importer = toProjectPath(job, unquoted ?? quoted ?? "") || file;
    // Node reports a relative import by the absolute path that it tried.
    return /^(\/|[A-Z]:\\)/.test(specifier)
      ? { module: toProjectPath(job, specifier), importer }
      : { specifier, importer };
  }
  const [, subpath, manifest] = UNEXPORTED_PATH.exec(message) ?? [];
  if (subpath && manifest && fs.existsSync(manifest))
    return {
      module: toProjectPath(job, path.join(fs.realpathSync(path.dirname(manifest)), subpath)),
      importer: file,
      symbols: [],
    };
  const groups = MISSING_EXPORT.map((pattern) => pattern.exec(message)?.groups).find(Boolean);
  if (!groups) return undefined;
  // Node prints the importing file on the first line of the stack.
  const importer = toProjectPath(job, /^((?:file:|\/).+):\d+\n/.exec(stack)?.[1] ?? "") || file;
  return {
    specifier: groups.specifier,
    module: groups.module && toProjectPath(job, groups.module),
    importer,
    symbols: [groups.symbol ?? ""],
  };
}

function getFailureKind(
  { name = "", code, message = "" }: JavascriptError,
  isLoading: boolean,
): FailureKind {
  if (
    /snapshot creation is disabled|Cannot read snapshot file|Snapshot '.*' not found in/i.test(
      message,
    )
  )
    return "missing-snapshot";
  if (/Assertion/.test(name) || code === "ERR_ASSERTION") return "assertion";
  if (name === "BuildMessage" || (isLoading && name === "SyntaxError" && !/JSON/.test(message)))
    return "syntax";
  if (name === "ReferenceError" && /is not defined|Can't find variable/.test(message))
    return "undeclared-name";
  return "thrown";
}

function isMissingSpyTarget(job: RunnerJob, message: string, [origin]: StackFrame[]): boolean {
  if (MISSING_SPY_TARGET.some((pattern) => pattern.test(message))) return true;
  // Vitest 3's message is too generic, so the source line must also contain the spyOn call.
  if (!origin || !/^\S+ does not exist$/.test(message)) return false;
  return readJobLines(job, origin.path)[origin.line - 1]?.includes("spyOn") === true;
}

/**
 * Classifies an error thrown by the tests in `file`. `isLoading` is true if no test was running.
 */
export function parseJavascriptError(
  job: RunnerJob,
  error: JavascriptError,
  file: string,
  isLoading = false,
): TestFailure {
  const message = error.message ?? "";
  const frames = parseFrames(job, error.stack ?? "");
  const kind = getFailureKind(error, isLoading);
  // An assertion may quote any text, "Cannot find module" included.
  const missing = kind === "assertion" ? undefined : parseMissingImport(job, error, file);
  if (missing) return { kind: "not-found", message, frames, missing };
  // CommonJS and bundlers give `undefined` for a missing export, so the error occurs only when it
  // is called.
  const notCallableMatch = error.name === "TypeError" ? NOT_CALLABLE.exec(message) : null;
  const failure = createTestFailure(kind, message, frames);
  if (notCallableMatch)
    return { ...failure, missing: { symbols: notCallableMatch[1] ? [notCallableMatch[1]] : [] } };
  return kind === "thrown" && isMissingSpyTarget(job, message, frames)
    ? { ...failure, missing: { symbols: [] } }
    : failure;
}

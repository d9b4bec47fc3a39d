// Shared by vitest, jest and mocha: each is an npm package of the project, with an executable and
// config files.
import { joinPath, listAncestorDirectories } from "../../system/files.ts";
import { isRecord, parseObjectOrEmpty } from "../../system/schema.ts";
import type { ProjectFiles, Runner } from "../contract.ts";
import { JAVASCRIPT_RUNNER_DEFAULTS } from "./index.ts";

/** Node flags that load no code and select no tests. */
const SAFE_NODE_FLAG =
  /^--(experimental-(?!loader|config|default-config)[\w-]+|no-[\w-]+|expose[-_]gc|trace-[\w-]+|max[-_][\w-]+=\d+)$/;

/**
 * Rewrites `--option value` as `--option=value` for optional values, which would otherwise parse as
 * targets. Removes the redundant `--watch=false`.
 */
function attachOptionValues(args: string[]): string[] {
  const isValue = (index: number): boolean =>
    /^--[^=]+$/.test(args[index - 1] ?? "") &&
    (args[index - 1] === "--bail" ? /^\d+$/ : /^(true|false)$/).test(args[index] ?? "");
  return args
    .flatMap((arg, index) =>
      isValue(index) ? [] : isValue(index + 1) ? `${arg}=${args[index + 1]}` : arg,
    )
    .filter((arg) => !/^--watch(All)?=false$/.test(arg));
}

/**
 * Splits `name …`, or `node FLAGS node_modules/…/name.js …`, into the program and its arguments.
 */
export function splitRunnerArgv(name: string, argv: string[]): ReturnType<Runner["parseArgv"]> {
  const programIndex =
    argv[0] === "node" ? argv.findIndex((arg, index) => index > 0 && !SAFE_NODE_FLAG.test(arg)) : 0;
  const script = new RegExp(
    `^(\\.\\.?/)*node_modules/(\\.bin|${name}(/bin)?)/_?${name}(\\.m?js)?$`,
  );
  const arg = argv[programIndex] ?? "";
  if (!script.test(arg) && !(programIndex === 0 && arg.replace(/^_/, "") === name))
    return undefined;
  return {
    program: argv.slice(0, programIndex + 1),
    args: attachOptionValues(argv.slice(programIndex + 1)),
  };
}

/** `configs` are the names of the files that configure this runner and nothing else. */
export function createPackageRunner(
  name: string,
  configs: string[],
): Pick<
  Runner,
  keyof typeof JAVASCRIPT_RUNNER_DEFAULTS | "name" | "installHint" | "detect" | "findPackageRoot"
> {
  const readManifest = (project: ProjectFiles, directory: string): Record<string, unknown> =>
    parseObjectOrEmpty(project.readText(joinPath(directory, "package.json")));
  const isConfigured = (project: ProjectFiles, directory: string): boolean =>
    configs.some((config) => project.has(joinPath(directory, config))) ||
    name in readManifest(project, directory);
  return {
    ...JAVASCRIPT_RUNNER_DEFAULTS,
    name,
    installHint: `install the project's dependencies, including ${name}`,
    detect(project, directory) {
      const { dependencies, devDependencies } = readManifest(project, directory);
      return (
        isConfigured(project, directory) ||
        [dependencies, devDependencies].some((list) => isRecord(list) && name in list)
      );
    },
    findPackageRoot: (project, directory) =>
      listAncestorDirectories(directory).find((ancestor) => isConfigured(project, ancestor)) ??
      directory,
  };
}

export const expandExtensions = (stem: string, extensions: string): string[] =>
  extensions.split(" ").map((extension) => `${stem}.${extension}`);

/** A manual mock can replace a module in any directory, so the match starts at the project root. */
export const MANUAL_MOCK = /^(.*\/)?__mocks__\/.+/;

// Recognizes the steps of a package script that cannot simply be run and judged by exit code.
import { joinPath } from "../../system/files.ts";
import type { ProjectFiles } from "../contract.ts";

/** With these options of npm-run-all and concurrently, one of the commands may be a server. */
export const STOPS_AT_FIRST_EXIT = /^(?:-r|-k|--race|--kill-others|--success(?:=.*)?)$/;

const LAUNCHER_ARGUMENT = /^(?:\w+=.*|npx|bunx|cross-env|env)$/s;
const SKIP_REASONS: readonly [pattern: RegExp, reason: string][] = [
  [
    /(?:^| )--(?:watch(?:All)?|ui|inspect-brk)(?:=true)?(?: (?!false)|$)|^(?:tsc|mocha|ava|rollup|webpack|vitest) (?:.* )?-w(?: |$)|^(?:nodemon|chokidar|onchange|(?:cypress|tsx|vitest) (?:open|watch|dev))(?: |$)/,
    "it never exits",
  ],
  [
    /^(?:(?:npm|pnpm|yarn|bun) (?:i|install|ci|add|link|rebuild|prune|update)(?: |$)|yarn$)/,
    "it changes the installed dependencies",
  ],
  [
    /^(?:codecov|coveralls|(?:npm|pnpm|yarn|bun) publish|git push)(?: |$)/,
    "it uploads to a service",
  ],
];
const STATIC_CHECK =
  /^(?:[\w-]*lint[\w-]*|biome|prettier|dprint|xo|(?:ts-|semi)?standard|jshint|knip|tsd|attw|flow|cspell|svelte-check)(?: |$)|^(?:vue-)?tsc .*--noEmit/;
const WORKSPACE_TOOL =
  /^(?:turbo|nx|lerna) |^(?:npm|pnpm|yarn|bun) (?:.* )?(?:-ws|-r|--workspaces|--recursive|workspaces?|-w|--workspace|--filter|-F|--prefix|--cwd|-C|--dir)(?:[ =]|$)/;
const COVERAGE_OPTION =
  /--(?:check-coverage|100|cov-fail-under|test-coverage-(?:lines|branches|functions))\b/;
const COVERAGE_SETTING = /coverageThreshold|\bthresholds\b|check-?coverage/i;
const COVERAGE_CONFIG =
  /^(?:package\.json|bunfig\.toml|\.(?:c8|nyc)rc.*|(?:jest|vite|vitest|nyc)\.config\..*)$/;

const formatCommand = (argv: string[]): string =>
  argv.filter((word) => !LAUNCHER_ARGUMENT.test(word)).join(" ");

export const findSkipReason = (argv: string[]): string | undefined =>
  SKIP_REASONS.find(([pattern]) => pattern.test(formatCommand(argv)))?.[1];

export const isStaticCheck = (argv: string[]): boolean => STATIC_CHECK.test(formatCommand(argv));

/** Whether `line` runs the `test` script of other packages, and no other script of theirs. */
export function runsOtherPackages(line: string): boolean {
  const command = formatCommand(line.split(" "));
  return (
    WORKSPACE_TOOL.test(command) &&
    /[ =:]test(?: |$)/.test(command) &&
    !/[ =,](?:lint|build|check|type-?check|test:)/.test(command)
  );
}

/** Whether `line` fails if coverage is below a threshold. */
export function enforcesCoverage(project: ProjectFiles, cwd: string, line: string): boolean {
  if (COVERAGE_OPTION.test(line)) return true;
  if (!/(?:^| )(?:c8|nyc|jest|vitest|bun test|--coverage)(?: |$)/.test(line)) return false;
  const prefix = cwd && `${joinPath(cwd)}/`;
  const settings = project
    .listPaths()
    .filter((path) => path.startsWith(prefix) && COVERAGE_CONFIG.test(path.slice(prefix.length)))
    .map((path) => project.readText(path))
    .join("\n");
  const isMeasured =
    /(?:^| )(?:c8|nyc|--coverage)\b/.test(line) ||
    /\b(?:collectCoverage|coverage|enabled)"?\s*[:=]\s*true/.test(settings);
  // A config can force watch mode even with CI set, and such a run has no exit code.
  const neverExits = /\bwatch"?\s*:\s*true/.test(settings) && !/ (?:--)?run(?: |$)/.test(line);
  return isMeasured && !neverExits && COVERAGE_SETTING.test(`${line}\n${settings}`);
}

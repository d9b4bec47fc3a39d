// Defines the commands that measure test strength: `gaps`, its subcommands, `audit` and `mutate`.
import path from "node:path";
import type { CommandVerdict } from "../output/results.ts";
import { createSessionError } from "../session/errors.ts";
import type { Session } from "../session/session.ts";
import type { GapsResult } from "../strength/gaps/results.ts";
import type { ScopeCoverage } from "../strength/gaps/scope-coverage.ts";
import type { LineScope } from "../strength/scope.ts";
import { createUsageError } from "../verdict/common-errors.ts";
import { RgrError } from "../verdict/error.ts";
import { mergeVerdicts } from "../verdict/verdict.ts";
import {
  BASE_OPTION,
  CI_OPTIONS,
  type Command,
  type CommandContext,
  defineCommand,
} from "./definition.ts";
import { GAP_LIMIT_OPTIONS, MUTATION_LIMIT_OPTIONS, parseLimitOptions } from "./limits.ts";
import { parseNumberOption, parseShardOption } from "./option-values.ts";
import type { SessionContext } from "./sessions.ts";
import { defineSessionCommand, runCommandInSession } from "./sessions.ts";

const REPORT_OPTION = {
  value: "FILE",
  repeatable: true,
  help: "Read this coverage report (lcov, Cobertura, JaCoCo, Clover or a Go profile) instead of running the tests",
} as const;
const ALL_OPTION = { help: "Include all source, not only the changed lines" } as const;
const SCOPE_OPTIONS = { all: ALL_OPTION, base: BASE_OPTION, report: REPORT_OPTION } as const;

/** `--report` replaces the test run, so a test command would be ignored. */
function resolveReportPaths(
  name: string,
  {
    cwd,
    options,
    argv,
  }: Pick<CommandContext, "cwd" | "argv"> & { options: { report?: string | string[] } },
): string[] {
  const reports = [options.report ?? []].flat().map((file) => path.resolve(cwd, file));
  if (argv && reports.length > 0)
    throw createUsageError("pass --report or a test command, not both", name);
  return reports;
}

/** Runs `handler` on the changed lines, or on all source with `--all`. */
async function runInLineScope<Module>(
  context: SessionContext & { options: { all: boolean } },
  loadModule: () => Promise<Module>,
  handler: (module: Module, session: Session, scope: LineScope) => Promise<CommandVerdict>,
): Promise<CommandVerdict> {
  const { all } = context.options;
  try {
    return await runCommandInSession(
      context,
      { purpose: all ? "cycle" : "check" },
      () => Promise.all([loadModule(), import("../strength/scope.ts")]),
      ([module, { getLineScope }], session) => handler(module, session, getLineScope(session, all)),
    );
  } catch (error) {
    throw error instanceof RgrError && error.code === "base-is-head"
      ? createSessionError("base-is-head", { acceptsAllFlag: true })
      : error;
  }
}

function runWithGaps(
  name: string,
  context: CommandContext<typeof SCOPE_OPTIONS>,
  createVerdict: (
    result: GapsResult,
    coverage: ScopeCoverage,
    session: Session,
  ) => Promise<CommandVerdict>,
): Promise<CommandVerdict> {
  const { options, argv } = context;
  const resolveLimits = parseLimitOptions(name, options as object);
  const reports = resolveReportPaths(name, context);
  return runInLineScope(
    context,
    () => import("../strength/gaps/gaps.ts"),
    async ({ findGaps }, session, scope) => {
      const limits = resolveLimits(
        options.all || name === "gaps explain" ? undefined : session.policy,
      );
      const { result, coverage, ...verdict } = await findGaps(session, {
        scope,
        reports,
        limits,
        argv,
      });
      if (!result || !coverage) return verdict;
      const output = await createVerdict(result, coverage, session);
      return { ...output, ...mergeVerdicts(verdict, output) };
    },
  );
}

export const STRENGTH_COMMANDS: readonly Command[] = [
  defineCommand({
    name: "gaps",
    summary: "List changed lines that no test covers, ranked by score",
    options: { ...SCOPE_OPTIONS, ...GAP_LIMIT_OPTIONS, ...CI_OPTIONS },
    takesTestCommand: true,
    run(context) {
      const { all, base, report } = context.options;
      const scope = [
        ...(all ? ["--all"] : []),
        ...(base ? ["--base", base] : []),
        ...report.flatMap((file) => ["--report", file]),
        ...(context.argv ? ["--", ...context.argv] : []),
      ];
      return runWithGaps("gaps", context, async (result) => ({
        findings: [],
        result: { command: "gaps", all, scope, ...result },
      }));
    },
  }),
  defineCommand({
    name: "gaps explain",
    summary: "Show the lines and the calculation behind one function's score",
    options: SCOPE_OPTIONS,
    operands: "SYMBOL",
    takesTestCommand: true,
    run: (context) =>
      runWithGaps("gaps explain", context, async (_, coverage) =>
        (await import("../strength/gaps/explain.ts")).explainGaps(
          coverage,
          context.operands[0] ?? "",
        ),
      ),
  }),
  defineCommand({
    name: "gaps brief",
    summary: "Save the gaps under .rgr/ as an agent brief, as JSON and as HTML",
    options: { ...SCOPE_OPTIONS, ...GAP_LIMIT_OPTIONS },
    takesTestCommand: true,
    run: (context) =>
      runWithGaps("gaps brief", context, async (result, coverage, session) =>
        (await import("../strength/gaps/brief.ts")).saveGapsBrief(
          session,
          coverage,
          result,
          context.options.all,
          context.argv,
        ),
      ),
  }),
  defineSessionCommand({
    name: "gaps compare",
    summary: "Show the gaps closed and opened between two saved runs (default: the last two)",
    options: {},
    operands: "[BEFORE AFTER]",
    readOnly: true,
    loadModule: () => import("../strength/gaps/compare.ts"),
    handle: ({ compareGapRuns }, { store }, { operands }) => ({
      findings: [],
      result: compareGapRuns(store, operands),
    }),
  }),
  defineCommand({
    name: "audit",
    summary: "Score the whole project's tests from 0 to 100",
    options: { report: REPORT_OPTION, ...GAP_LIMIT_OPTIONS, ...CI_OPTIONS },
    takesTestCommand: true,
    run(context) {
      const request = {
        argv: context.argv,
        reports: resolveReportPaths("audit", context),
        limits: parseLimitOptions("audit", context.options)(),
      };
      return runCommandInSession(
        context,
        {},
        () =>
          Promise.all([
            import("../strength/audit/audit.ts"),
            import("../gate/commands/inspect-test.ts"),
          ]),
        ([{ runAudit }, { findTestWeaknesses }], session) =>
          runAudit(session, request, (file) => findTestWeaknesses(session, file)),
      );
    },
  }),
  defineCommand({
    name: "mutate",
    summary: "Run mutation testing on the changed lines",
    options: {
      all: ALL_OPTION,
      base: BASE_OPTION,
      jobs: { value: "N", help: "Number of mutants to test in parallel (default: one per core)" },
      shard: { value: "I/N", help: "Test only shard I of the mutants" },
      report: {
        value: "FILE",
        help: "Read this mutation-testing report, such as Stryker's, instead of running the tests",
      },
      cold: { help: "Restart the runner for every mutant, and disable all optimizations" },
      "no-cache": { help: "Ignore cached mutant results (implied if CI is set)" },
      ...MUTATION_LIMIT_OPTIONS,
      ...CI_OPTIONS,
    },
    takesTestCommand: true,
    run(context) {
      const { options, argv } = context;
      const resolveLimits = parseLimitOptions("mutate", options);
      const request = {
        argv,
        report: resolveReportPaths("mutate", context)[0],
        jobs: parseNumberOption("mutate", "jobs", options.jobs, 1),
        shard: parseShardOption("mutate", options.shard),
        cold: options.cold,
        usesCache: !options["no-cache"] && !process.env.CI,
      };
      return runInLineScope(
        context,
        () => import("../strength/mutation/mutate.ts"),
        async ({ runMutationTesting }, session, scope) => {
          const minScore = resolveLimits(options.all ? undefined : session.policy).minMutation;
          const { result, ...verdict } = await runMutationTesting(session, {
            ...request,
            scope,
            minScore,
          });
          return { ...verdict, result: result && { command: "mutate", ...result } };
        },
      );
    },
  }),
];

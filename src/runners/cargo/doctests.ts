// Runs doctests. Stable rustdoc has no machine-readable report, but its result list excludes the
// doctests' own output.
import { getBasename, readLines } from "../../system/files.ts";
import { isSuccessExit } from "../../system/process.ts";
import type { TestResult } from "../report.ts";
import { createTestFailure, joinTitles } from "../results.ts";
import { flattenOptions } from "./arguments.ts";
import {
  appendToLog,
  type CargoContext,
  captureStdout,
  IncompleteRunError,
  resolveProjectFile,
} from "./context.ts";
import type { LibtestResults } from "./libtest.ts";
import type { CargoTarget } from "./targets.ts";

const RESULT_LINE =
  /^test (.+?) - (?:(.*) )?\(line (\d+)\)(?: - [\w ]+)? \.\.\. (ok|FAILED|ignored)/;
/** A doctest is on the source side and is not frozen, so its failure must never count as a Red. */
const DOCTEST_FAILURE = createTestFailure("indirect", "the doctest failed");

/** `libraries` restricts the invocation's packages, for when some of them fail to compile. */
export async function runDoctests(
  context: CargoContext,
  files: string[] | undefined,
  libraries?: CargoTarget[],
): Promise<LibtestResults> {
  const { job, args } = context;
  const packages =
    libraries?.flatMap(({ packageId }) => ["-p", packageId]) ?? flattenOptions(args.packages);
  const names = files?.map(getBasename).filter((name) => !/\s/.test(name));
  const filters =
    args.filters.length > 0 || names?.length !== files?.length ? args.filters : (names ?? []);
  const argv = [
    ...job.invocation.program,
    ...args.build,
    ...packages,
    "--doc",
    "--no-fail-fast",
    "--",
    ...args.harness,
    ...filters,
  ];
  const { exitStatus, stdout } = await captureStdout(context, argv);
  const tests: TestResult[] = [];
  let isRunOpen = false;
  let isInResultList = false;
  let anyFailed = false;
  for (const text of readLines(stdout)) {
    if (text) appendToLog(context, text);
    if (/^running \d+ tests?$/.test(text) && !isRunOpen) isRunOpen = isInResultList = true;
    else if (text.startsWith("test result: ")) isRunOpen = false;
    else if (text === "failures:") isInResultList = false;
    const [, reportedPath = "", item = "", line, result] =
      (isInResultList && RESULT_LINE.exec(text)) || [];
    const file = result && resolveProjectFile(context, reportedPath);
    anyFailed ||= result === "FAILED";
    if (!file || files?.includes(file) === false) continue;
    const outcome = result === "ok" ? "passed" : result === "ignored" ? "skipped" : "failed";
    // The name omits the line number, because any edit above the doctest changes it.
    const name = joinTitles(["doc", item || "crate"]);
    tests.push({
      file,
      name,
      line: Number(line),
      outcome,
      failure: outcome === "failed" ? DOCTEST_FAILURE : undefined,
      isDoctest: true,
    });
  }
  if (isRunOpen) throw new IncompleteRunError(exitStatus);
  return {
    tests: tests.sort((a, b) => (a.line ?? 0) - (b.line ?? 0)),
    exitedCleanly: isSuccessExit(exitStatus) || anyFailed,
  };
}

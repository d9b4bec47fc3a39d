// Loads the coverage of the source in scope, by measuring it or from the user's reports.
import fs from "node:fs";
import path from "node:path";
import { canParseStructure, parseSourceStructure } from "../../languages/structure.ts";
import type { FileCoverage } from "../../runners/line-coverage.ts";
import { createSessionError } from "../../session/errors.ts";
import { createSessionFinding } from "../../session/findings.ts";
import type { Session } from "../../session/session.ts";
import { resolveSuiteInvocations } from "../../session/test-commands.ts";
import { lstat } from "../../system/files.ts";
import type { Finding } from "../../verdict/finding.ts";
import { PROGRESS_MESSAGES } from "../../verdict/progress.ts";
import type { Verdict } from "../../verdict/verdict.ts";
import { getReportBaseDirectory } from "../coverage/path-matcher.ts";
import { readCoverageReports } from "../coverage/read.ts";
import { createStrengthFinding } from "../findings.ts";
import type { LineScope } from "../scope.ts";
import { readWorkingTreeText } from "../source.ts";
import { inferSourceLayer } from "./layer.ts";
import type { MeasuredFile } from "./line-status.ts";

type CoverageByPath = Map<string, FileCoverage>;

export interface ScopeCoverage {
  /** The files in scope whose language is supported. */
  paths: string[];
  /** The files in scope whose language is not supported. */
  unsupportedPaths: string[];
  /** Reads the file on each call, so that a large project is never fully in memory. */
  readFile(path: string): MeasuredFile;
}

async function measureSelectedFiles(
  session: Session,
  selected: Set<string>,
  argv: string[] | undefined,
): Promise<Verdict<CoverageByPath>> {
  const { local, progress } = session;
  const invocations = resolveSuiteInvocations(session, argv);
  if (selected.size === 0) return { findings: [], result: new Map() };
  progress(PROGRESS_MESSAGES.coverage());
  const { measureCoverage } = await import("../coverage/measure.ts");
  const { coverage, runs } = await measureCoverage(session, invocations, (file) =>
    selected.has(file),
  );
  const results = runs.flatMap(({ report }) => report?.tests ?? []);
  const notes: Finding[] = [];
  const abortWith = (finding: Finding): Verdict => ({
    findings: [{ ...finding, cannotJudge: true }],
    notes,
  });
  for (const [index, { exitStatus, report, log }] of runs.entries()) {
    const saveLog = (): string =>
      local.saveLog(index === 0 ? "coverage" : `coverage-${index + 1}`, log);
    if (!report) return abortWith(createSessionFinding("run-incomplete", exitStatus, saveLog()));
    // The coverage of a test file that fails to load is unknown, and must not be reported as gaps.
    const [broken] = report.fileFailures;
    if (broken)
      return abortWith(createSessionFinding("file-failed", broken.file, broken.failure, saveLog()));
    notes.push(
      ...report.tests
        .filter(({ outcome }) => outcome === "failed")
        .map((test) => createStrengthFinding("fails-in-coverage", test, saveLog())),
    );
  }
  if (results.every(({ outcome }) => outcome === "skipped"))
    throw createSessionError("no-test-files");
  return { findings: [], notes, result: coverage };
}

async function readUserReports(
  { repository, head }: Session,
  reports: string[],
  isSelected: (file: string) => boolean,
): Promise<Verdict<CoverageByPath>> {
  const files = reports.map((file) => ({
    file,
    baseDirectory: getReportBaseDirectory(repository, file),
  }));
  return {
    findings: [],
    result: await readCoverageReports(files, head, [repository.root], isSelected),
  };
}

export interface CoverageRequest {
  scope: LineScope;
  /** The absolute paths of coverage reports to read instead of running the tests. */
  reports: string[];
  /** The test command. Defaults to the project's. */
  argv?: string[];
}

/** Returns a finding and no result if the tests produced no usable coverage. */
export async function loadScopeCoverage(
  session: Session,
  { scope, reports, argv }: CoverageRequest,
): Promise<Verdict<ScopeCoverage>> {
  const paths = [...scope.keys()].filter((path) =>
    canParseStructure(path, session.head.readText(path)),
  );
  const selected = new Set(paths);
  const { result: coverageByPath, ...verdict } = await (reports.length > 0
    ? readUserReports(session, reports, (file) => selected.has(file))
    : measureSelectedFiles(session, selected, argv));
  if (!coverageByPath) return verdict;
  const oldestReportTime = Math.min(...reports.map((report) => fs.statSync(report).mtimeMs));
  const isNewer = (file: string): boolean =>
    (lstat(path.join(session.repository.root, file))?.mtimeMs ?? 0) > oldestReportTime;
  const readFile = (file: string): MeasuredFile => {
    const text = readWorkingTreeText(session, file);
    const structure = parseSourceStructure(file, text);
    if (!structure) throw new Error(`no structure reader for ${file}`);
    const coverage = coverageByPath.get(file);
    const isStale =
      reports.length > 0 && (isNewer(file) || (coverage?.lastLine ?? 0) > structure.lineCount);
    return {
      path: file,
      layer: inferSourceLayer(file, text),
      structure,
      coverage,
      isStale,
      scope: scope.get(file),
    };
  };
  const unsupportedPaths = [...scope.keys()].filter((file) => !selected.has(file));
  return { ...verdict, result: { paths, unsupportedPaths, readFile } };
}

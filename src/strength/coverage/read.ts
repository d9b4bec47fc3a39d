// Reads coverage reports of any supported format into one map, keyed by project path.
import type { ProjectFiles } from "../../runners/contract.ts";
import { XmlError } from "../../runners/junit/xml-parser.ts";
import type { CoverageFormat } from "../../runners/line-coverage.ts";
import {
  type FileCoverage,
  LineCoverage,
  MalformedReportError,
} from "../../runners/line-coverage.ts";
import { TOOLCHAINS } from "../../runners/registry.ts";
import { readChunks } from "../../system/files.ts";
import { MAX_PATH_LENGTH } from "../../system/limits.ts";
import { createStrengthError } from "../errors.ts";
import { readCloverReport } from "./clover.ts";
import { readCoberturaReport } from "./cobertura.ts";
import { readLcovReport } from "./lcov.ts";
import { ReportPathMatcher } from "./path-matcher.ts";

export interface CoverageReportFile {
  /** An absolute path. */
  file: string;
  /** The project directory that the report's relative paths most likely start from. */
  baseDirectory: string;
  /**
   * True for a report that rgr just produced, where no project file means that the tests loaded
   * none.
   */
  mayBeEmpty?: boolean;
}

/** The formats that tools of several languages write. */
const COMMON_FORMATS: CoverageFormat[] = [
  { pattern: /^\s*$/, read: () => [] },
  { pattern: /^\s*(#.*[\r\n]\s*)*(TN|SF):/, read: readLcovReport },
  { pattern: /^\s*<.*<project[\s>]/s, read: readCloverReport },
  { pattern: /^(?=\s*<).*<coverage[\s>]/s, read: readCoberturaReport },
];

function wrapReportErrors<Result>(file: string, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    const { code, syscall, message } = error as NodeJS.ErrnoException;
    if (!(error instanceof MalformedReportError || error instanceof XmlError || syscall))
      throw error;
    const problem =
      code === "ENOENT"
        ? "the file does not exist"
        : code === "EISDIR"
          ? "the path is a directory"
          : message;
    throw createStrengthError("bad-report", { path: file, problem });
  }
}

function detectFormat(file: string, formats: CoverageFormat[]): CoverageFormat {
  const [start = ""] = readChunks(file);
  const format = formats.find(({ pattern }) => pattern.test(start));
  if (!format)
    throw new MalformedReportError(
      "unsupported format: expected lcov, Cobertura, JaCoCo, Clover or a Go profile",
    );
  const isLineBased = /^\s*[^\s<]/.test(start);
  if (isLineBased && start.includes("\r") && !start.trimEnd().includes("\n"))
    throw new MalformedReportError("lines end in CR alone: expected LF or CRLF");
  return format;
}

function readSelectedEntries(
  { file, baseDirectory, mayBeEmpty }: CoverageReportFile,
  formats: CoverageFormat[],
  matcher: ReportPathMatcher,
  isSelected: (path: string) => boolean,
) {
  const { project } = matcher.index;
  const format = detectFormat(file, formats);
  const entries = format.read(file);
  if (entries.length === 0 && !mayBeEmpty)
    throw new MalformedReportError("the report lists no files");
  if (entries.some(({ name }) => name.length > MAX_PATH_LENGTH))
    throw new MalformedReportError(`a file path is longer than ${MAX_PATH_LENGTH} characters`);
  const resolveName = format.createNameResolver?.(project, baseDirectory);
  const pathMatches = matcher.matchEntries(
    entries.filter(({ name }) => !resolveName?.(name)),
    baseDirectory,
  );
  const matches = entries.map((entry) => ({
    entry,
    candidates: pathMatches.get(entry) ?? resolveName?.(entry.name) ?? [],
  }));
  if (!mayBeEmpty && matches.every(({ candidates }) => candidates.length === 0)) {
    const problem = format.explainMismatch?.(project);
    throw problem
      ? new MalformedReportError(problem)
      : createStrengthError("unmatched-report", {
          path: file,
          example: entries[0]?.name,
        });
  }
  return matches.flatMap(({ entry, candidates }) => {
    if (!candidates.some(isSelected)) return [];
    if (candidates.length > 1)
      throw createStrengthError("unmatched-report", {
        path: file,
        example: entry.name,
        candidates,
      });
    return { path: candidates[0] ?? "", file, entry };
  });
}

export async function readCoverageReports(
  reports: CoverageReportFile[],
  project: ProjectFiles,
  /** The project's absolute root paths at the time of measurement, if known. */
  roots: string[],
  /** Selects the files to return. */
  isSelected: (path: string) => boolean,
): Promise<Map<string, FileCoverage>> {
  const toolchainFormats = TOOLCHAINS.flatMap(
    (toolchain) => toolchain.loadCoverageFormat?.() ?? [],
  );
  const formats = [...COMMON_FORMATS, ...(await Promise.all(toolchainFormats))];
  const matcher = new ReportPathMatcher(project, roots);
  const selected = reports.flatMap((report) =>
    wrapReportErrors(report.file, () => readSelectedEntries(report, formats, matcher, isSelected)),
  );
  const coverage = new Map<string, FileCoverage>();
  for (const [path, parts] of Map.groupBy(selected, (part) => part.path)) {
    const lines = new LineCoverage();
    for (const { file, entry } of parts) wrapReportErrors(file, () => entry.addTo(lines));
    coverage.set(path, lines.finalizeBranches());
  }
  return coverage;
}

// Reads a mutation-testing report that another tool wrote, for the lines in scope.
import fs from "node:fs";
import type { Session } from "../../session/session.ts";
import { decodeUtf8 } from "../../system/files.ts";
import {
  createArraySchema,
  createEnumSchema,
  createLooseObjectSchema,
  createMapSchema,
  type InferSchema,
  makeOptional,
  parseJsonWithSchema,
  positiveIntegerSchema,
  stringSchema,
} from "../../system/schema.ts";
import type { RgrError } from "../../verdict/error.ts";
import { getReportBaseDirectory, ReportPathMatcher } from "../coverage/path-matcher.ts";
import { createStrengthError } from "../errors.ts";
import type { MutationReportProblem } from "../findings.ts";
import type { LineScope } from "../scope.ts";
import type { SourceText } from "../source.ts";
import { readSourceText } from "../source.ts";
import { createMutant } from "./mutant.ts";
import { createLineFilter, type MutationPlan } from "./plan.ts";
import { MUTANT_STATUSES, type Mutant } from "./results.ts";
import { STRYKER_STATUS } from "./stryker-report.ts";

const positionSchema = createLooseObjectSchema({
  line: positiveIntegerSchema,
  column: positiveIntegerSchema,
});
const fileSchema = createLooseObjectSchema({
  source: stringSchema,
  mutants: createArraySchema(
    createLooseObjectSchema({
      mutatorName: stringSchema,
      replacement: makeOptional(stringSchema),
      location: createLooseObjectSchema({ start: positionSchema, end: positionSchema }),
      status: createEnumSchema([
        ...Object.values(STRYKER_STATUS),
        "RuntimeError",
        "Ignored",
        "Pending",
      ]),
      statusReason: makeOptional(stringSchema),
    }),
  ),
});
type ReportedFile = InferSchema<typeof fileSchema>;

const reportSchema = createLooseObjectSchema({ files: createMapSchema(fileSchema) });

const normalizeText = (source: string): string =>
  source.replace(/^\ufeff/, "").replaceAll("\r\n", "\n");

/**
 * A report path is relative to the tool's cwd, an ancestor of the report, or is absolute on any
 * machine.
 */
function indexByProjectPath(
  session: Session,
  report: string,
  files: Map<string, ReportedFile>,
): Map<string, ReportedFile> {
  const entries = [...files].map(([name, reported]) => ({ name, reported }));
  const matches = [
    ...new ReportPathMatcher(session.head, [session.repository.root]).matchEntries(
      entries,
      getReportBaseDirectory(session.repository, report),
    ),
  ];
  const byPath = new Map(
    matches.flatMap(([{ reported }, [file, other]]) =>
      file && !other ? [[file, reported] as const] : [],
    ),
  );
  const [first] = matches;
  if (first && byPath.size === 0)
    throw createStrengthError("unmatched-report", {
      path: report,
      example: first[0].name,
      candidates: first[1],
    });
  return byPath;
}

export interface ImportedMutationReport {
  mutants: Mutant[];
  exclusions: MutationPlan["exclusions"];
  problems: { file: string; problem: MutationReportProblem }[];
}

/** Returns the mutants of `reported` that start on `lines`, with Stryker's statuses. */
function selectReportedMutants(
  source: SourceText,
  reported: ReportedFile,
  lines: number[] | undefined,
) {
  const lineStarts = [0, ...source.text.matchAll(/\n/g).map(({ index }) => index + 1)];
  const toOffset = ({ line, column }: InferSchema<typeof positionSchema>): number =>
    (lineStarts[line - 1] ?? source.text.length) + column - 1;
  const isInScope = createLineFilter(lines);
  return reported.mutants
    .filter(({ location }) => isInScope(location.start.line))
    .map(({ location: { start, end }, replacement = "", mutatorName, ...rest }) => ({
      ...rest,
      source,
      start: toOffset(start),
      end: toOffset(end),
      line: start.line,
      replacement,
      operator: mutatorName,
    }));
}

/** `plan` identifies the files that have mutants. A report omits the other files. */
export function readMutationReport(
  session: Session,
  report: string,
  scope: LineScope,
  plan: MutationPlan,
): ImportedMutationReport {
  const createError = (problem: string): RgrError =>
    createStrengthError("bad-report", { path: report, problem });
  if (!fs.existsSync(report) || !fs.statSync(report).isFile())
    throw createError("the file does not exist");
  const { files } = parseJsonWithSchema(
    decodeUtf8(fs.readFileSync(report)),
    reportSchema,
    createError,
  );
  const byPath = indexByProjectPath(session, report, files);
  const mutableFiles = new Set(plan.candidates.map(({ source }) => source.file));
  const imported: ImportedMutationReport = { mutants: [], exclusions: [], problems: [] };
  for (const [file, lines] of scope) {
    const addProblem = (problem: MutationReportProblem) =>
      imported.problems.push({ file, problem });
    const reported = byPath.get(file);
    if (!reported) {
      if (mutableFiles.has(file)) addProblem("absent");
      continue;
    }
    const source = readSourceText(session.head, file);
    if (normalizeText(reported.source) !== normalizeText(source.text)) {
      addProblem("stale");
      continue;
    }
    const mutants = selectReportedMutants(source, reported, lines);
    if (mutants.length === 0 && mutableFiles.has(file)) addProblem("empty");
    if (mutants.some(({ status }) => status === "Pending")) addProblem("pending");
    for (const mutant of mutants) {
      const { status, line, statusReason, operator } = mutant;
      if (status === "Ignored")
        imported.exclusions.push({ file, line, reason: statusReason ?? operator });
      else if (status !== "Pending")
        imported.mutants.push(
          createMutant(
            mutant,
            MUTANT_STATUSES.find((known) => STRYKER_STATUS[known] === status) ?? "invalid",
          ),
        );
    }
  }
  return imported;
}

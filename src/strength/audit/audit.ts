// `rgr audit`: scores the whole project as a weighted mean of four parts. There is no overall
// score without coverage, because the other parts alone would rate an untested project highly.

import type { Session } from "../../session/session.ts";
import type { TestWeakness } from "../../syntax/types.ts";
import { RgrError } from "../../verdict/error.ts";
import type { Verdict } from "../../verdict/verdict.ts";
import { findGaps, type GapsRequest, hasGapLimit } from "../gaps/gaps.ts";
import { type GapsResult, TEST_LAYERS } from "../gaps/results.ts";
import { getLineScope } from "../scope.ts";
import { detectProjectKind, hasDeclaredRunner, LAYER_WEIGHTS } from "./manifests.ts";
import type { AuditResult } from "./results.ts";

const WEIGHTS = { setup: 20, coverage: 40, rigor: 20, pyramid: 20 };
const DISQUALIFYING_WEAKNESSES: TestWeakness[] = ["no-assertion", "tautology", "only", "skipped"];
const UNMEASURABLE_ERROR_CODES = [
  "no-coverage-tool",
  "no-test-files",
  "no-runner",
  "runner-missing",
];

/**
 * Returns the weaknesses that `inspect-test` finds in `path`, or undefined if its language has no
 * reader.
 */
export type WeaknessFinder = (path: string) => TestWeakness[] | undefined;

const toPercent = (part: number, total: number): number | undefined =>
  total > 0 ? (100 * part) / total : undefined;

async function measureGaps(
  session: Session,
  request: Omit<GapsRequest, "scope">,
): Promise<Verdict<GapsResult>> {
  try {
    return await findGaps(session, { ...request, scope: getLineScope(session, true) });
  } catch (error) {
    if (error instanceof RgrError && UNMEASURABLE_ERROR_CODES.includes(error.code))
      return { findings: [error.finding] };
    throw error;
  }
}

function scoreRigor(roots: string[], findWeaknesses: WeaknessFinder): AuditResult["rigor"] {
  const inspections = roots.map((path) => ({
    path,
    weaknesses: findWeaknesses(path)?.filter((kind) => DISQUALIFYING_WEAKNESSES.includes(kind)),
  }));
  const unread = inspections.flatMap(({ path, weaknesses }) => (weaknesses ? [] : path));
  const weak = inspections.flatMap(({ path, weaknesses }) =>
    weaknesses?.length ? { path, weaknesses: [...new Set(weaknesses)] } : [],
  );
  const files = roots.length - unread.length;
  return { score: toPercent(files - weak.length, files), files, weak, unread };
}

function scoreCoverage(
  session: Session,
  { layers, files }: GapsResult,
): Required<Pick<AuditResult, "coverage" | "pyramid">> {
  const kind = detectProjectKind(session);
  const rows = TEST_LAYERS.map((layer) => {
    const { covered, uncovered } = layers[layer];
    return {
      layer,
      weight: LAYER_WEIGHTS[kind][layer],
      untested: uncovered,
      lines: covered + uncovered,
    };
  });
  const sumRows = (getTerm: (row: (typeof rows)[number]) => number): number =>
    rows.reduce((total, row) => total + getTerm(row), 0);
  const lines = sumRows((row) => row.lines);
  const covered = lines - sumRows((row) => row.untested);
  const weighted = toPercent(
    sumRows((row) => row.weight * (row.lines - row.untested)),
    sumRows((row) => row.weight * row.lines),
  );
  return {
    coverage: { score: toPercent(covered, lines), covered, lines, files },
    pyramid: { score: weighted, kind, layers: rows },
  };
}

export async function runAudit(
  session: Session,
  request: Omit<GapsRequest, "scope">,
  findWeaknesses: WeaknessFinder,
): Promise<Verdict<AuditResult>> {
  const roots = session.classifier.listRootTests(session.head);
  const { findings, notes = [], result: gaps } = await measureGaps(session, request);
  const checks = {
    hasTests: roots.length > 0,
    namesRunner: hasDeclaredRunner(session),
    reportParses: gaps !== undefined,
  };
  const setup = {
    ...checks,
    score:
      50 * Number(checks.hasTests) +
      25 * Number(checks.namesRunner) +
      25 * Number(checks.reportParses),
  };
  const parts: Pick<AuditResult, keyof typeof WEIGHTS> = {
    setup,
    rigor: scoreRigor(roots, findWeaknesses),
    ...(gaps && scoreCoverage(session, gaps)),
  };
  const terms = (Object.keys(WEIGHTS) as (keyof typeof WEIGHTS)[]).flatMap((name) => {
    const score = parts[name]?.score;
    return score === undefined ? [] : { name, score, weight: WEIGHTS[name] };
  });
  const weight = terms.reduce((sum, term) => sum + term.weight, 0);
  const score =
    parts.coverage?.score === undefined
      ? undefined
      : terms.reduce((sum, term) => sum + term.score * term.weight, 0) / weight;
  const result = {
    command: "audit" as const,
    score,
    terms,
    ...parts,
    leftOut: gaps?.leftOut ?? [],
  };
  // Without a limit, a failed measurement is only a note.
  return hasGapLimit(request.limits)
    ? { findings, notes, result }
    : { findings: [], notes: [...notes, ...findings], result };
}

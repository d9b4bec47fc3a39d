// `rgr gaps`: ranks the coverage gaps and checks them against the limits.

import type { Session } from "../../session/session.ts";
import type { Finding } from "../../verdict/finding.ts";
import type { Verdict } from "../../verdict/verdict.ts";
import { createStrengthFinding, reportUnmeasuredFiles } from "../findings.ts";
import { findFileGaps } from "./file-gaps.ts";
import type { GapsResult } from "./results.ts";
import type { CoverageRequest } from "./scope-coverage.ts";
import { loadScopeCoverage, type ScopeCoverage } from "./scope-coverage.ts";

export interface GapLimits {
  critical: number | undefined;
  high: number | undefined;
}

export interface GapsRequest extends CoverageRequest {
  limits: GapLimits;
}

export const hasGapLimit = ({ critical, high }: GapLimits): boolean =>
  (critical ?? high) !== undefined;

function rankGaps({ paths, unsupportedPaths, readFile }: ScopeCoverage): {
  result: GapsResult;
  stalePaths: string[];
} {
  const stalePaths: string[] = [];
  const createCounts = () => ({ covered: 0, uncovered: 0 });
  const result: GapsResult = {
    gaps: [],
    partial: [],
    files: paths.length,
    leftOut: unsupportedPaths,
    layers: { unit: createCounts(), integration: createCounts(), e2e: createCounts() },
  };
  for (const path of paths) {
    const source = readFile(path);
    if (source.isStale) stalePaths.push(path);
    const { gaps, partial, covered, uncovered } = findFileGaps(source);
    for (const gap of gaps) result.gaps.push(gap);
    if (partial.length > 0) result.partial.push({ file: path, lines: partial });
    result.layers[source.layer].covered += covered;
    result.layers[source.layer].uncovered += uncovered;
  }
  // The sort is stable, so equal scores keep the order of files and lines.
  result.gaps.sort((a, b) => b.score - a.score);
  return { result, stalePaths };
}

function checkLimits({ gaps }: GapsResult, limits: GapLimits): Finding[] {
  return (["critical", "high"] as const).flatMap((severity) => {
    const matchingGaps = gaps.filter((gap) => gap.severity === severity);
    const limit = limits[severity] ?? Infinity;
    return matchingGaps.length > limit
      ? matchingGaps.map((gap) =>
          createStrengthFinding("too-many-gaps", gap, matchingGaps.length, limit),
        )
      : [];
  });
}

export async function findGaps(
  session: Session,
  { limits, ...request }: GapsRequest,
): Promise<Verdict<GapsResult> & { coverage?: ScopeCoverage }> {
  const { findings, notes = [], result: coverage } = await loadScopeCoverage(session, request);
  if (!coverage) return { findings, notes };
  const { result, stalePaths } = rankGaps(coverage);
  const stale = stalePaths.map((path) => createStrengthFinding("stale-report", path));
  if (!hasGapLimit(limits)) return { findings, notes: [...notes, ...stale], result, coverage };
  return {
    findings: stale.length > 0 ? stale : checkLimits(result, limits),
    notes: [...notes, ...reportUnmeasuredFiles("gaps", result.leftOut)],
    result,
    coverage,
  };
}

// `rgr gaps compare`: compares two saved runs.

import type { StoreDirectory } from "../../store/directory.ts";
import { GAP_SEVERITIES, type GapComparison, type GapIdentity } from "./results.ts";
import { readGapRunPair, type SavedGapRun } from "./saved-runs.ts";

const KEY_FUNCTIONS = [
  ({ file, symbol, signature }: GapIdentity) => `${file}\0${symbol}\0${signature}`,
  ({ file, symbol }: GapIdentity) => `${file}\0${symbol}`,
];

/**
 * Maps each gap in `after` to its counterpart in `before`. Among symbols with the same name, equal
 * signatures match first.
 */
function matchGaps(before: GapIdentity[], after: GapIdentity[]): Map<GapIdentity, GapIdentity> {
  const pairs = new Map<GapIdentity, GapIdentity>();
  for (const getKey of KEY_FUNCTIONS) {
    const matched = new Set(pairs.values());
    const unmatched = Map.groupBy(
      before.filter((gap) => !matched.has(gap)),
      getKey,
    );
    for (const gap of after.filter((candidate) => !pairs.has(candidate))) {
      const previous = unmatched.get(getKey(gap))?.shift();
      if (previous) pairs.set(gap, previous);
    }
  }
  return pairs;
}

export function compareGapRuns(store: StoreDirectory, names: string[]): GapComparison {
  const [before, after] = readGapRunPair(store, names);
  const pairs = matchGaps(before.gaps, after.gaps);
  const remaining = new Set(pairs.values());
  const countGaps = ({ gaps }: SavedGapRun, severity: string): number =>
    gaps.filter((candidate) => candidate.severity === severity).length;
  return {
    command: "gaps compare",
    before: before.id,
    after: after.id,
    sameScope: before.all === after.all,
    closed: before.gaps.filter((gap) => !remaining.has(gap)),
    opened: after.gaps.filter((gap) => !pairs.has(gap)),
    changed: [...pairs].flatMap(([gap, { severity: was }]) =>
      gap.severity === was ? [] : { ...gap, was },
    ),
    severities: GAP_SEVERITIES.map((severity) => ({
      severity,
      before: countGaps(before, severity),
      after: countGaps(after, severity),
    })),
  };
}

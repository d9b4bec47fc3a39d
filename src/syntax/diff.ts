// A diff of two sequences of keys: patience diff, with Myers' algorithm where no key is unique.

import type { Span } from "./token-list.ts";

/** A range of the first sequence that is replaced by a range of the second. One may be empty. */
export interface Hunk {
  removed: Span;
  added: Span;
}

type Match = [beforeIndex: number, afterIndex: number];

/** Keeps Myers' algorithm near-linear. A range that needs more edits is reported as one hunk. */
const MAX_EDIT_DISTANCE = 1000;

export const getLength = ({ from, to }: Span): number => to - from;

/** Maps each key in `span` to its index, or to -1 if it repeats. */
function indexUniqueKeys(keys: string[], { from, to }: Span): Map<string, number> {
  const indexes = new Map<string, number>();
  for (let index = from; index < to; index++) {
    const key = keys[index] as string;
    indexes.set(key, indexes.has(key) ? -1 : index);
  }
  return indexes;
}

/** Returns the longest increasing subsequence of the keys that occur once in each range. */
function matchUniqueKeys(before: string[], after: string[], { removed, added }: Hunk): Match[] {
  interface Chain {
    match: Match;
    previous: Chain | undefined;
  }
  const afterIndexes = indexUniqueKeys(after, added);
  const chains: Chain[] = [];
  for (const [key, beforeIndex] of indexUniqueKeys(before, removed)) {
    const afterIndex = afterIndexes.get(key) ?? -1;
    if (beforeIndex < 0 || afterIndex < 0) continue;
    let [low, high] = [0, chains.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((chains[middle] as Chain).match[1] < afterIndex) low = middle + 1;
      else high = middle;
    }
    chains[low] = { match: [beforeIndex, afterIndex], previous: chains[low - 1] };
  }
  const matches: Match[] = [];
  for (let chain = chains.at(-1); chain; chain = chain.previous) matches.push(chain.match);
  return matches.reverse();
}

/** Returns a longest common subsequence, or nothing beyond `MAX_EDIT_DISTANCE`. */
function matchCommonKeys(before: string[], after: string[], { removed, added }: Hunk): Match[] {
  const [width, height] = [getLength(removed), getLength(added)];
  // `rows[d][i]` is the furthest x after d edits, on the diagonal x - y = 2i - d.
  const rows: Int32Array[] = [];
  const getStep = (distance: number, slot: number): { x: number; previousSlot: number } => {
    const row = rows[distance - 1];
    const [insertion, deletion] = [row?.[slot] ?? -1, (row?.[slot - 1] ?? -2) + 1];
    return deletion > insertion
      ? { x: deletion, previousSlot: slot - 1 }
      : { x: Math.max(insertion, 0), previousSlot: slot };
  };
  const traceMatches = (lastSlot: number): Match[] => {
    const matches: Match[] = [];
    for (let distance = rows.length - 1, slot = lastSlot; distance >= 0; distance--) {
      const step = getStep(distance, slot);
      for (let x = (rows[distance]?.[slot] as number) - 1; x >= step.x; x--)
        matches.push([removed.from + x, added.from + x - (2 * slot - distance)]);
      slot = step.previousSlot;
    }
    return matches.reverse();
  };
  for (let distance = 0; distance <= MAX_EDIT_DISTANCE; distance++) {
    const row = new Int32Array(distance + 1);
    rows.push(row);
    for (let slot = 0; slot <= distance; slot++) {
      let { x } = getStep(distance, slot);
      let y = x - (2 * slot - distance);
      for (; x < width && y < height && before[removed.from + x] === after[added.from + y]; y++)
        x++;
      row[slot] = x;
      if (x === width && y === height) return traceMatches(slot);
    }
  }
  return [];
}

function trimCommonEnds(before: string[], after: string[], range: Hunk): Hunk {
  const [removed, added] = [{ ...range.removed }, { ...range.added }];
  const hasBoth = (): boolean => removed.from < removed.to && added.from < added.to;
  for (; hasBoth() && before[removed.from] === after[added.from]; added.from++) removed.from++;
  for (; hasBoth() && before[removed.to - 1] === after[added.to - 1]; added.to--) removed.to--;
  return { removed, added };
}

/** Returns the non-empty parts of `range` between `matches`. */
function listGaps({ removed, added }: Hunk, matches: Match[]): Hunk[] {
  const gaps: Hunk[] = [];
  let [beforeFrom, afterFrom] = [removed.from, added.from];
  for (const [beforeTo, afterTo] of [...matches, [removed.to, added.to] as Match]) {
    if (beforeTo > beforeFrom || afterTo > afterFrom)
      gaps.push({
        removed: { from: beforeFrom, to: beforeTo },
        added: { from: afterFrom, to: afterTo },
      });
    [beforeFrom, afterFrom] = [beforeTo + 1, afterTo + 1];
  }
  return gaps;
}

/** Returns the hunks within `range`, in order. All keys outside them are equal. */
export function diffKeys(before: string[], after: string[], range: Hunk): Hunk[] {
  const trimmed = trimCommonEnds(before, after, range);
  if (getLength(trimmed.removed) === 0 || getLength(trimmed.added) === 0)
    return listGaps(trimmed, []);
  const matches = matchUniqueKeys(before, after, trimmed);
  return matches.length === 0
    ? listGaps(trimmed, matchCommonKeys(before, after, trimmed))
    : listGaps(trimmed, matches).flatMap((gap) => diffKeys(before, after, gap));
}

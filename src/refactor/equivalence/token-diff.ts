// Diffs two token lists by statement and then by token, up to a one-to-one renaming of bindings.

import { diffKeys, type Hunk } from "../../syntax/diff.ts";
import type { Binding, CodeToken } from "../../syntax/equivalence/rules.ts";
import type { Span } from "../../syntax/token-list.ts";

export const isLineBreak = (token: CodeToken | undefined): boolean => token?.text[0] === "\n";

/** Whether a statement, a header or a block may start at `index`. */
export function isSegmentStart(tokens: CodeToken[], index: number): boolean {
  const previous = tokens[index - 1]?.text ?? ";";
  return previous === ";" || previous === "{" || previous === "}" || isLineBreak(tokens[index]);
}

function splitSegments(tokens: CodeToken[], getKey: (token: CodeToken) => string) {
  const tokenKeys = tokens.map(getKey);
  const starts: number[] = [];
  for (let index = 0; index < tokens.length; index++)
    if (isSegmentStart(tokens, index)) starts.push(index);
  const keys = starts.map((start, index) =>
    JSON.stringify(tokenKeys.slice(start, starts[index + 1])),
  );
  const toTokenSpan = ({ from, to }: Span): Span => ({
    from: starts[from] ?? tokens.length,
    to: starts[to] ?? tokens.length,
  });
  return { tokenKeys, keys, span: { from: 0, to: keys.length }, toTokenSpan };
}

function diffByKey(
  before: CodeToken[],
  after: CodeToken[],
  getKey: (token: CodeToken) => string,
): Hunk[] {
  const [previous, current] = [splitSegments(before, getKey), splitSegments(after, getKey)];
  return diffKeys(previous.keys, current.keys, {
    removed: previous.span,
    added: current.span,
  }).flatMap(({ removed, added }) =>
    diffKeys(previous.tokenKeys, current.tokenKeys, {
      removed: previous.toTokenSpan(removed),
      added: current.toTokenSpan(added),
    }),
  );
}

/** Returns a key that a rename does not change. */
export const getAnonymousKey = ({ text, binding }: CodeToken): string =>
  binding?.origin ?? (binding?.isRenamable ? "\0" : text);

/** Counts how often each pair of bindings is aligned when names are ignored. */
function countAlignedBindings(
  before: CodeToken[],
  after: CodeToken[],
): [previous: Binding, current: Binding, count: number][] {
  const counts = new Map<Binding, Map<Binding, number>>();
  const end = { from: before.length, to: before.length };
  let [beforeIndex, afterIndex] = [0, 0];
  for (const { removed, added } of [
    ...diffByKey(before, after, getAnonymousKey),
    { removed: end, added: end },
  ]) {
    while (beforeIndex < removed.from) {
      const [previous, current] = [before[beforeIndex++]?.binding, after[afterIndex++]?.binding];
      if (!previous || !current) continue;
      const row = counts.getOrInsertComputed(previous, () => new Map());
      row.set(current, (row.get(current) ?? 0) + 1);
    }
    [beforeIndex, afterIndex] = [removed.to, added.to];
  }
  return [...counts].flatMap(([previous, row]) =>
    [...row].map(([current, count]): [Binding, Binding, number] => [previous, current, count]),
  );
}

const listBindings = (tokens: CodeToken[]): Binding[] => [
  ...new Set(tokens.flatMap(({ binding }) => binding ?? [])),
];

/** A one-to-one mapping from old bindings to new ones. Any such mapping is sound. */
class BindingPairs {
  readonly byPrevious = new Map<Binding, Binding>();
  readonly paired = new Set<Binding>();

  /** Returns whether `previous` maps to `current`, after pairing them if both are still free. */
  tryPair(previous: Binding, current: Binding): boolean {
    if (this.byPrevious.has(previous)) return this.byPrevious.get(previous) === current;
    const isAllowed =
      !this.paired.has(current) &&
      previous.origin === current.origin &&
      (previous.name === current.name || (previous.isRenamable && current.isRenamable));
    if (!isAllowed) return false;
    this.byPrevious.set(previous, current);
    this.paired.add(current);
    return true;
  }

  hasRename(): boolean {
    return this.byPrevious.entries().some(([previous, current]) => previous.name !== current.name);
  }
}

/** Returns the mapping under which the lists are equal, if there is one. This needs no diff. */
function pairEqualTokens(before: CodeToken[], after: CodeToken[]): BindingPairs | undefined {
  const pairs = new BindingPairs();
  const isEqual = ({ text, binding }: CodeToken, index: number): boolean => {
    const other = after[index] as CodeToken;
    return binding && other.binding
      ? pairs.tryPair(binding, other.binding)
      : binding === other.binding && text === other.text;
  };
  return before.length === after.length && before.every(isEqual) ? pairs : undefined;
}

/** Looks for the mapping that leaves the fewest differences. */
function pairBindings(before: CodeToken[], after: CodeToken[]): BindingPairs {
  const pairs = new BindingPairs();
  const aligned = countAlignedBindings(before, after).sort((a, b) => b[2] - a[2]);
  for (const [previous, current] of aligned)
    if (previous.name === current.name) pairs.tryPair(previous, current);
  for (const [previous, current] of aligned) pairs.tryPair(previous, current);
  const getKey = ({ name, origin }: Binding): string => `${name} ${origin}`;
  const unpaired = Map.groupBy(
    listBindings(after)
      .filter((binding) => !pairs.paired.has(binding))
      .reverse(),
    getKey,
  );
  for (const previous of listBindings(before)) {
    const current = !pairs.byPrevious.has(previous) && unpaired.get(getKey(previous))?.pop();
    if (current) pairs.tryPair(previous, current);
  }
  return pairs;
}

export interface TokenDiff {
  before: CodeToken[];
  after: CodeToken[];
  hunks: Hunk[];
  hasRename: boolean;
}

export function diffTokens(before: CodeToken[], after: CodeToken[]): TokenDiff {
  const equalPairs = pairEqualTokens(before, after);
  if (equalPairs) return { before, after, hunks: [], hasRename: equalPairs.hasRename() };
  const pairs = pairBindings(before, after);
  const keys = new Map<Binding, string>();
  const createKey = (): string => `\0${keys.size}`;
  const hunks = diffByKey(before, after, ({ text, binding }) =>
    binding ? keys.getOrInsertComputed(pairs.byPrevious.get(binding) ?? binding, createKey) : text,
  );
  return { before, after, hunks, hasRename: pairs.hasRename() };
}

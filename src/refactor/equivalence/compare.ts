// Compares two versions of a source file by tokens, and returns the changes that are not
// equivalent.

import { isSuppression, isSuppressionEnd, normalizeVersions } from "../../languages/equivalence.ts";
import { diffKeys, getLength, type Hunk } from "../../syntax/diff.ts";
import type {
  CodeToken,
  Declaration,
  EquivalenceKind,
  NormalizedSource,
} from "../../syntax/equivalence/rules.ts";
import type { Span } from "../../syntax/token-list.ts";
import type { FileTree } from "../../syntax/types.ts";
import { eraseDeadCode } from "./dead-code.ts";
import { alignDeclarations } from "./moves.ts";
import { findRemainingLines, type RemainingLines } from "./remaining-lines.ts";
import { diffTokens, type TokenDiff } from "./token-diff.ts";
import { isVersionBump } from "./version.ts";

/** The change is equivalent if no line remains. */
export interface SourceComparison extends RemainingLines {
  /** The kinds of equivalent change that were found. */
  kinds: EquivalenceKind[];
}

/** The texts to compare, if they are not the whole files: a file's source part, for example. */
export interface SourceTexts {
  before: string | undefined;
  after: string | undefined;
}

export const isEquivalent = ({ addedLines, removedLines }: RemainingLines): boolean =>
  addedLines.length === 0 && removedLines.length === 0;

/** For a file that cannot be tokenized with certainty. */
function compareLines({ before = "", after = "" }: SourceTexts): SourceComparison {
  const splitLines = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];
  // Different invalid bytes decode to the same character, so such a line never matches.
  const previous = splitLines(before.replaceAll("\ufffd", "\ufffd\0"));
  const current = splitLines(after);
  const hunks = diffKeys(previous, current, {
    removed: { from: 0, to: previous.length },
    added: { from: 0, to: current.length },
  });
  const listLines = (span: Span): number[] =>
    Array.from({ length: getLength(span) }, (_, offset) => span.from + offset + 1);
  return {
    kinds: [],
    addedLines: hunks.flatMap(({ added }) => listLines(added)),
    removedLines: hunks.flatMap(({ removed }) => listLines(removed)),
  };
}

/** Returns the kinds whose erased tokens differ. */
function findErasedKinds(before: NormalizedSource, after: NormalizedSource): EquivalenceKind[] {
  const [previous, current] = [before, after].map(({ tokens }) =>
    Map.groupBy(tokens, ({ erasedAs }) => erasedAs),
  );
  const joinTexts = (tokens: CodeToken[] = []): string =>
    tokens
      .map(({ text }) => text)
      .sort()
      .join("");
  return [...new Set([...(previous?.keys() ?? []), ...(current?.keys() ?? [])])].flatMap((kind) =>
    kind && joinTexts(previous?.get(kind)) !== joinTexts(current?.get(kind)) ? kind : [],
  );
}

/** Deleting a suppression of any scope only makes a check stricter. */
function isSuppressionRemoval({ before, after }: TokenDiff, { removed, added }: Hunk): boolean {
  const isStart = ({ text, isDirective }: CodeToken): boolean =>
    isDirective === true && isSuppression(text);
  const isUnneededEnd = ({ text, isDirective }: CodeToken): boolean =>
    isDirective === true && isSuppressionEnd(text) && !after.some(isStart);
  return (
    getLength(added) === 0 &&
    before.slice(removed.from, removed.to).every((token) => isStart(token) || isUnneededEnd(token))
  );
}

const MOVE_KINDS: [EquivalenceKind, (declaration: Declaration) => boolean][] = [
  ["imports", ({ isImport }) => isImport === true],
  ["move", () => true],
];

/** Returns the smallest diff among the permitted orders of the declarations. */
function diffSources(
  before: NormalizedSource,
  after: NormalizedSource,
): { diff: TokenDiff; kinds: EquivalenceKind[] } {
  const isSignificant = ({ erasedAs }: CodeToken): boolean => erasedAs === undefined;
  const createDiff = (previous: CodeToken[], current: CodeToken[]): TokenDiff =>
    diffTokens(previous.filter(isSignificant), current.filter(isSignificant));
  const getSize = ({ hunks }: TokenDiff): number =>
    hunks.reduce((size, { removed, added }) => size + getLength(removed) + getLength(added), 0);
  let diff = createDiff(before.tokens, after.tokens);
  const kinds: EquivalenceKind[] = [];
  for (const [kind, canMove] of MOVE_KINDS) {
    const aligned = diff.hunks.length > 0 && alignDeclarations(before, after, canMove);
    const alignedDiff = aligned && createDiff(...aligned);
    if (!alignedDiff || getSize(alignedDiff) >= getSize(diff)) continue;
    diff = alignedDiff;
    kinds.push(kind);
  }
  return { diff, kinds };
}

/** `path` may be absent from either tree. File modes and symbolic links are not considered. */
export function compareSource(
  before: FileTree,
  after: FileTree,
  path: string,
  texts: SourceTexts = { before: before.readText(path), after: after.readText(path) },
): SourceComparison {
  const sources = normalizeVersions(
    path,
    { files: before, text: texts.before },
    { files: after, text: texts.after },
  );
  if (sources === "trivia") return { kinds: ["trivia"], addedLines: [], removedLines: [] };
  if (!sources) return compareLines(texts);
  const [previous, current] = sources;
  eraseDeadCode(previous, current, false);
  eraseDeadCode(current, previous, true);
  const { diff, kinds } = diffSources(previous, current);
  const hunks = diff.hunks.filter((hunk) => {
    const kind = isVersionBump({ before, after, path }, diff, hunk)
      ? "version"
      : isSuppressionRemoval(diff, hunk) && "directive";
    if (kind) kinds.push(kind);
    return !kind;
  });
  kinds.push(...findErasedKinds(previous, current));
  if (diff.hasRename) kinds.push("rename");
  if (hunks.length === 0 && kinds.length === 0) kinds.push("style");
  return { kinds: [...new Set(kinds)].sort(), ...findRemainingLines({ ...diff, hunks }) };
}

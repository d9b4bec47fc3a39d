// Aligns a changed line with its version on the other side, to find the tokens that were edited.

import { diffKeys, getLength } from "../../syntax/diff.ts";
import { containsIndex, type Span } from "../../syntax/token-list.ts";
import type { MutantCandidate } from "../mutation/plan.ts";
import type { FileSide, MutableFile } from "./mutable-file.ts";

/** The tokens `own` of the mutated file replace `other` of its other version. One may be empty. */
export interface LineEdit {
  own: Span;
  other: Span;
}

const OPERAND_SEPARATOR = /^(?:[,;]|&&|\|\||and|or)$/;

const changedTextsCache = new WeakMap<MutableFile, Map<number, string[]>>();

const getChangedTexts = (file: MutableFile): Map<number, string[]> =>
  changedTextsCache.getOrInsertComputed(
    file,
    () => new Map(file.changedLines.map((line) => [line, file.getTexts(line)])),
  );

function countCommonTexts(texts: string[], otherTexts: string[]): number {
  const unmatched = [...otherTexts];
  return texts.filter((text) => {
    const position = unmatched.indexOf(text);
    return position >= 0 && unmatched.splice(position, 1);
  }).length;
}

/** Returns the changed line of `other` that differs least from `line`, unless `line` only moved. */
function findCounterpart({ file, other }: FileSide, line: number): number | undefined {
  const texts = file.getTexts(line);
  const candidates = [...getChangedTexts(other)].flatMap(([otherLine, otherTexts]) => {
    const commonCount = countCommonTexts(texts, otherTexts);
    const [shorter, longer] = [Math.min, Math.max].map((select) =>
      select(texts.length, otherTexts.length),
    ) as [number, number];
    const isSimilar =
      commonCount > 0 &&
      (longer - commonCount <= Math.max(2, longer / 2) || (commonCount === shorter && shorter > 1));
    return isSimilar ? { otherLine, distance: shorter + longer - 2 * commonCount } : [];
  });
  const nearest = candidates
    .sort(
      (a, b) =>
        a.distance - b.distance || Math.abs(a.otherLine - line) - Math.abs(b.otherLine - line),
    )
    .map(({ otherLine }) => otherLine);
  if (nearest.length === 0) return undefined;
  const code = file.getCode(line);
  const ownCode = new Set(
    getChangedTexts(file)
      .values()
      .map((ownTexts) => ownTexts.join(" ")),
  );
  return nearest.some((otherLine) => other.getCode(otherLine) === code)
    ? undefined
    : nearest.find((otherLine) => !ownCode.has(other.getCode(otherLine)));
}

/** Returns the edits that turn the counterpart of `line` into it, or none if there is no such. */
export function findLineEdits(side: FileSide, line: number): LineEdit[] {
  const { file, other } = side;
  const otherLine = findCounterpart(side, line);
  if (otherLine === undefined) return [];
  const [texts, otherTexts] = [file.getTexts(line), other.getTexts(otherLine)];
  const positions = texts.flatMap((text, position) =>
    text === otherTexts[position] ? [] : { from: position, to: position + 1 },
  );
  // A diff would show two swapped operands as one moved token.
  const hunks =
    texts.length === otherTexts.length && positions.length <= 2
      ? positions.map((span) => ({ removed: span, added: span }))
      : diffKeys(otherTexts, texts, {
          removed: { from: 0, to: otherTexts.length },
          added: { from: 0, to: texts.length },
        });
  const toTokenSpan = ({ from, to }: Span, [first = 0]: number[]): Span => ({
    from: first + from,
    to: first + to,
  });
  return hunks.map(({ removed, added }) => ({
    own: toTokenSpan(added, file.getIndexes(line)),
    other: toTokenSpan(removed, other.getIndexes(otherLine)),
  }));
}

/** Whether the tokens `first` and `last` are in different brackets, items or logical operands. */
function isSeparated({ tokens }: MutableFile, first: number, last: number): boolean {
  const isOutside = (index: number, inner: number): boolean =>
    !containsIndex(tokens.getEnclosingSpan(inner), index);
  if (isOutside(first, last) && isOutside(last, first)) return true;
  for (let index = first + 1; index < last; index++) {
    const enclosing = tokens.getEnclosingSpan(index);
    const isCommonBracket = containsIndex(enclosing, first) && containsIndex(enclosing, last);
    if (isCommonBracket && OPERAND_SEPARATOR.test(tokens.getText(index))) return true;
  }
  return false;
}

/** Whether the line of `edit` has the same neighbouring lines in both versions. */
function isEditedInPlace({ file, other }: FileSide, edit: LineEdit): boolean {
  const getContext = (version: MutableFile, { from }: Span): string => {
    const indexes = version.getIndexes(version.tokens.getLine(from));
    return [(indexes[0] ?? 0) - 1, (indexes.at(-1) ?? 0) + 1]
      .map((index) => version.getCode(version.tokens.getLine(index)))
      .join("\n");
  };
  return getContext(file, edit.own) === getContext(other, edit.other);
}

/** Whether `edits` only turn a variable into a constant or back, which keeps its value. */
export function isMutabilityEdit({ file, other }: FileSide, edits: LineEdit[]): boolean {
  const isKeyword = ({ tokens, rules }: MutableFile, span: Span): boolean =>
    rules.mutabilityKeywords?.test(tokens.joinText(span)) === true;
  return (
    edits.length > 0 &&
    edits.every((edit) => isKeyword(file, edit.own) && isKeyword(other, edit.other))
  );
}

/**
 * Omits the mutants of an operand that both versions have, token for token: they say nothing about
 * `edits`. Returns all of `mutants` unless each edit keeps a mutant in or next to it.
 */
export function selectDependentMutants(
  side: FileSide,
  edits: LineEdit[],
  mutants: MutantCandidate[],
): MutantCandidate[] {
  const { file } = side;
  const [firstEdit] = edits;
  if (!firstEdit || !isEditedInPlace(side, firstEdit)) return mutants;
  const indexes = file.getIndexes(file.tokens.getLine(firstEdit.own.from));
  const getSpan = ({ start, end }: MutantCandidate): Span => {
    const inner = indexes.filter((index) => {
      const offset = file.collector.getStartOffset(index);
      return start <= offset && offset < end;
    });
    return { from: inner[0] ?? 0, to: (inner.at(-1) ?? Number.MAX_SAFE_INTEGER) + 1 };
  };
  const isIndependent = ({ from, to }: Span): boolean =>
    edits.every(({ own }) =>
      to <= own.from ? isSeparated(file, to - 1, own.from) : isSeparated(file, own.to - 1, from),
    );
  const hasOwnMutant = ({ own }: LineEdit): boolean =>
    getLength(own) > 0 &&
    mutants.map(getSpan).some(({ from, to }) => from <= own.to && own.from <= to);
  return edits.every(hasOwnMutant)
    ? mutants.filter((mutant) => !isIndependent(getSpan(mutant)))
    : mutants;
}

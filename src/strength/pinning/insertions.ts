// Finds edits that insert an item, an operand, a subscript or a copy into a line. Their removal
// survives unless another edit compensates. A deletion is an insertion on the base's side.

import { getLength } from "../../syntax/diff.ts";
import { containsIndex, type Span } from "../../syntax/token-list.ts";
import type { MutantCandidate } from "../mutation/plan.ts";
import type { LineEdit } from "./line-edits.ts";
import type { FileSide, MutableFile } from "./mutable-file.ts";

/** A comparison is absent, because its own mutants show whether it restates the bare operand. */
const BINARY_OPERATOR = /^(?:[-+*/%&|^]|\*\*|\/\/|<<|>>>?|&&|\|\||\?\?|and|or)$/;
/** Linters add or remove these arguments. Their own mutants show whether they are the default. */
const DEFAULT_ARGUMENT =
  /^(?:\w+=)?(?:0|10|true|false|null|undefined|None|["'](?:rt?|utf-?8)["'])$/i;
const TYPE_ONLY_BASE = /^(?:\w+\.)?(?:Generic|Protocol)\b/;

/**
 * Whether the token at `index` is in a signature or a type annotation, and not in an expression.
 */
export function isInDeclaration(file: MutableFile, index: number): boolean {
  const { tokens, structure } = file;
  const line = tokens.getLine(index);
  const [from = 0] = file.getIndexes(line);
  const prefix = tokens.joinText({ from, to: index }, " ");
  if (structure?.isHeader(line) && !/=>|\) .*\{/.test(prefix)) return true;
  const isAnnotation = /^[\w .?!#]+ :[^=]*$/.test(prefix) && file.getTexts(line).includes("=");
  return isAnnotation || /\b(?:as|satisfies) [^,;(){}=]*$/.test(prefix);
}

/** Returns the items that `inserted` adds to a list of the other version, each with one comma. */
function findInsertedItems({ tokens }: MutableFile, inserted: Span): Span[] {
  const spans: Span[] = [];
  const isInserted = ({ from, to }: Span): boolean => inserted.from <= from && to <= inserted.to;
  for (let comma = inserted.from; comma < inserted.to; comma++) {
    if (tokens.getText(comma) !== "," || tokens.getParent(comma) < 0) continue;
    if (isInserted(tokens.getEnclosingSpan(comma))) continue;
    const items = tokens.getItems(tokens.getParent(comma));
    const position = items.findIndex(({ to }) => to === comma);
    const [previous, next] = [items[position], items[position + 1]];
    // A diff shifts an insertion to the right, if its item starts like the next one.
    if (next && isInserted(next)) spans.push({ from: comma, to: next.to });
    else if (previous && containsIndex(inserted, comma - 1))
      spans.push({ from: previous.from, to: comma + 1 });
  }
  const isOnlyItem = /^(?:\(\)|\[\])$/.test(
    tokens.getText(inserted.from - 1) + tokens.getText(inserted.to),
  );
  return isOnlyItem ? [inserted] : spans;
}

function isItemSignificant(side: FileSide, item: Span): boolean {
  const { file, files, otherFiles } = side;
  const { tokens } = file;
  const code = tokens.joinText(item).replace(/^,|,$/g, "");
  const open = tokens.getParent(item.from);
  const callee = tokens.getText(open - 1);
  if (tokens.getText(open - 2) === "class") return !TYPE_ONLY_BASE.test(code);
  if (isInDeclaration(file, item.from)) return false;
  const isArgument =
    tokens.getText(open) === "(" &&
    tokens.isWord(open - 1) &&
    !/^(?:in|except|return|case|min|max)$/i.test(callee);
  // If the signature changed too, the lines that use the parameter have their own mutants.
  const isSignatureChanged = (): boolean =>
    [files, otherFiles].some((list) =>
      list.some((changed) => changed.isDeclarationChanged(callee)),
    );
  return !isArgument || !(DEFAULT_ARGUMENT.test(code) || isSignatureChanged());
}

function isOperandOrSubscript(file: MutableFile, { from, to }: Span): boolean {
  const { tokens } = file;
  let end = from;
  while (end < to && !tokens.isClosing(end)) end = tokens.getNext(end);
  if (end !== to || to - from < 2 || isInDeclaration(file, from)) return false;
  const isSubscript =
    tokens.getText(from) === "[" &&
    tokens.getNext(from) === to &&
    tokens.some({ from, to }, (text) => /\w/.test(text));
  const isBinary = (index: number): boolean => BINARY_OPERATOR.test(tokens.getText(index));
  const followsOperand = tokens.isClosing(from - 1) || /[\w"'`]$/.test(tokens.getText(from - 1));
  return isSubscript || isBinary(to - 1) || (isBinary(from) && followsOperand);
}

/** `[...items]` becomes `items`, if `inserted` starts with the bracket and the spread operator. */
function removeCopy(file: MutableFile, inserted: Span): MutantCandidate[] {
  const { tokens, collector } = file;
  const { from } = inserted;
  const isCopy =
    getLength(inserted) === 2 &&
    /^[[{](?:\.\.\.|\*\*?)$/.test(tokens.joinText(inserted)) &&
    tokens.getItems(from).length === 1;
  if (!isCopy) return [];
  const operand = collector.getSource({ from: inserted.to, to: tokens.getMatch(from) });
  return file.createMutant({ from, to: tokens.getNext(from) }, operand, "removal");
}

export function createInsertionMutants(side: FileSide, edits: LineEdit[]): MutantCandidate[] {
  const { file } = side;
  const insertions = edits.filter(
    ({ own, other }) => getLength(other) === 0 && !file.collector.isSuppressed(own.from),
  );
  const removals = insertions
    .flatMap(({ own }) => {
      const items = findInsertedItems(file, own);
      if (items.length > 0) return items.filter((item) => isItemSignificant(side, item));
      return isOperandOrSubscript(file, own) ? [own] : [];
    })
    .flatMap((span) => file.createMutant(span, "", "removal"));
  return [...removals, ...insertions.flatMap(({ own }) => removeCopy(file, own))];
}

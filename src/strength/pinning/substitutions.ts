// Finds edits that replace one value, operator or name and leave the rest of a line alone. Such an
// edit is rarely a refactor, so undoing it is a mutant: it survives unless another line
// compensates.

import { getLength } from "../../syntax/diff.ts";
import { getTokenSpan } from "../../syntax/mutation/collector.ts";
import type { MutantCandidate } from "../mutation/plan.ts";
import { isInDeclaration } from "./insertions.ts";
import type { LineEdit } from "./line-edits.ts";
import type { FileSide, MutableFile } from "./mutable-file.ts";
import { getLiteralContent, isPattern } from "./value-mutants.ts";

/** A longer edit rewrites its line, so that other tokens may align only by chance. */
const MAX_EDIT_TOKENS = 4;
const OPERATOR = /^(?:[-+*/%&|^]|\*\*|\/\/|<<|>>>?|&&|\|\||\?\?|and|or|[<>]=?|[=!]=|\.\.=?)=?$/;
const COMMUTATIVE_OPERATOR = /^(?:[*&|^]|[=!]==?|&&|\|\||and|or)$/;
const CONSTANT = /^(?:[A-Z][A-Z\d_]+|\w*(?:Error|Exception))$/;
const KEYWORD_VALUE = /^(?:true|false|null|undefined|nil|None|True|False|NaN|Infinity)$/;
/** Two names that differ only in a word of the same group have opposite meanings. */
const OPPOSITES = [
  /min|max/,
  /floor|ceil|round|trunc/,
  /some|every|^any$|^all$/,
  /upper|lower/,
  /start|end|prefix|suffix/,
  /first|last|^(?=index|find)/,
  /left|right|^[lr]?(?=strip|split|find|just)/,
  /break|continue/,
  /push|unshift|pop|shift/,
  /keys|values/,
  /before|after/,
  /saturating|wrapping|checked/,
];

/** Two names that match the same pattern do the same for the arguments that both accept. */
const SYNONYMS = [
  /^(?:substr|substring|slice)$/,
  /^trim(?:left|start)$/,
  /^trim(?:right|end)$/,
  /^(?:warn|warning)$/,
  /^(?:includes|contains|has|containskey)$/,
  /^(?:len|length|size|count)$/,
  /^(?:add|addlast|append|push|pushback)$/,
  /^(?:map|foreach)$/,
  /^(?:test|exec|match)$/,
  /^(?:unwrap|expect)$/,
  /^(?:ordered)?dict$/,
  /^(?:frozen)?set$/,
  /^string(?:buffer|builder)$/,
  /^(?:arraylist|linkedlist|arraydeque)$/,
];

const isValue = ({ tokens }: MutableFile, index: number): boolean =>
  tokens.isLiteral(index) ||
  tokens.getKind(index) === "text" ||
  KEYWORD_VALUE.test(tokens.getText(index));

/** Whether a call or a member access names another API, which is not known to do the same. */
function isOtherApi(side: FileSide, index: number, otherIndex: number): boolean {
  const { file, other, files, otherFiles } = side;
  const { tokens, rules } = file;
  const [text, otherText] = [tokens.getText(index), other.tokens.getText(otherIndex)];
  const isApi = ({ tokens }: MutableFile, name: number): boolean =>
    tokens.getText(name + 1) === "(" || /^(?:\??\.|::)$/.test(tokens.getText(name - 1));
  if (!isApi(file, index) || !isApi(other, otherIndex) || isInDeclaration(file, index))
    return false;
  const names = [text, otherText].map((name) => name.toLowerCase().replace(/[_#]/g, ""));
  const isSynonym =
    names[0] === names[1] ||
    SYNONYMS.some((pattern) => names.every((name) => pattern.test(name))) ||
    [text, otherText].every((name) => rules.neutralCalls?.test(name));
  // The body of a function that the change declares has its own mutants.
  const isDeclared =
    files.some((changed) => changed.isDeclarationChanged(text)) ||
    otherFiles.some((changed) => changed.isDeclarationChanged(otherText));
  return !isSynonym && !isDeclared && !file.collector.isSuppressed(index);
}

function isMeaningChanged(side: FileSide, index: number, otherIndex: number): boolean {
  const { file, other } = side;
  const { tokens, rules } = file;
  const [text, otherText] = [tokens.getText(index), other.tokens.getText(otherIndex)];
  const matchesBoth = (pattern?: RegExp): boolean =>
    [text, otherText].every((token) => pattern?.test(token));
  if (isValue(file, index) && isValue(other, otherIndex))
    return (
      !isPattern(file, index) &&
      getLiteralContent(file, index) !== getLiteralContent(other, otherIndex)
    );
  if (matchesBoth(OPERATOR)) return !matchesBoth(/^===?$/) && !matchesBoth(/^!==?$/);
  if (matchesBoth(/^\??\.$/) || matchesBoth(/^(?:==|in)$/)) return true;
  if (!tokens.isWord(index) || !other.tokens.isWord(otherIndex)) return false;
  const [name, otherName] = [text.toLowerCase(), otherText.toLowerCase()];
  const isMemberConstant =
    matchesBoth(/^[A-Z]/) &&
    /^(?:\.|::)$/.test(tokens.getText(index - 1)) &&
    tokens.getText(index + 1) !== "(";
  // Each name exists in both versions, so the edit is not a rename.
  const isOtherName =
    tokens.findOccurrences(otherText).length > 0 &&
    other.tokens.findOccurrences(text).length > 0 &&
    !matchesBoth(/^(?:let|const|var)$/);
  return (
    matchesBoth(CONSTANT) ||
    matchesBoth(rules.numericTypes) ||
    isMemberConstant ||
    isOtherName ||
    isOtherApi(side, index, otherIndex) ||
    OPPOSITES.some((word) => name.replace(word, "*") === otherName.replace(word, "*"))
  );
}

/** Returns the mutants that undo each substitution in `edits`, or a swap of two operands. */
export function createRevertMutants(side: FileSide, edits: LineEdit[]): MutantCandidate[] {
  const { file, other } = side;
  const getOtherText = (index: number): string => other.tokens.all[index]?.text ?? "";
  const isRewritten = edits.some(
    (edit) => Math.max(getLength(edit.own), getLength(edit.other)) > MAX_EDIT_TOKENS,
  );
  if (isRewritten) return [];
  const differences = edits
    .filter((edit) => getLength(edit.own) === 1 && getLength(edit.other) === 1)
    .map((edit) => ({ index: edit.own.from, otherIndex: edit.other.from }));
  const [first, second] = differences;
  const isSwap =
    first &&
    second &&
    edits.length === 2 &&
    file.tokens.getText(first.index) === getOtherText(second.otherIndex) &&
    file.tokens.getText(second.index) === getOtherText(first.otherIndex);
  if (isSwap) {
    const span = { from: first.index, to: second.index + 1 };
    const source = other.collector.getSource({ from: first.otherIndex, to: second.otherIndex + 1 });
    return file.tokens.some(span, COMMUTATIVE_OPERATOR)
      ? []
      : file.createMutant(span, source, "literal");
  }
  return (
    differences
      // Beside another edit, a message may only be formatted in another way.
      .filter(({ index }) => edits.length === 1 || !file.collector.isSuppressed(index))
      .filter(({ index, otherIndex }) => isMeaningChanged(side, index, otherIndex))
      .flatMap(({ index, otherIndex }) =>
        file.createMutant(getTokenSpan(index), getOtherText(otherIndex), "literal"),
      )
  );
}

/** Returns the opening bracket of the enumeration that encloses `index`, and its header's code. */
function findEnumeration(file: MutableFile, index: number): [number, string] | undefined {
  const { tokens, rules } = file;
  const open = tokens.getParent(index + Number(tokens.getParent(index) < 0));
  if (open < 0) return undefined;
  const header = file.getCode(tokens.getLine(open));
  const start = `${header} ${file.getCode(tokens.getLine(open + 1))}`;
  return rules.enumeration?.test(start) ? [open, header] : undefined;
}

/**
 * The position of a member gives its value. If the members that both versions of an enumeration
 * have are at different positions, returns a mutant that has the other version's members.
 */
export function createEnumerationMutants(
  { file, other }: FileSide,
  line: number,
): MutantCandidate[] {
  const [open] =
    file
      .getIndexes(line)
      .map((index) => findEnumeration(file, index))
      .find(Boolean) ?? [];
  if (open === undefined) return [];
  const listMembers = ({ tokens }: MutableFile, bracket: number): string[] => {
    const members: string[] = [];
    const { from, to } = tokens.getInnerSpan(bracket);
    for (
      let index = from;
      index < to && tokens.getText(index) !== ";";
      index = tokens.getNext(index)
    ) {
      const isFirst =
        /^[{(,]$/.test(tokens.getText(index - 1)) ||
        tokens.getLine(index - 1) < tokens.getLine(index);
      if (isFirst && tokens.isWord(index)) members.push(tokens.getText(index));
    }
    return members;
  };
  const members = listMembers(file, open);
  const [otherOpen] =
    members
      .flatMap((member) => other.tokens.findOccurrences(member))
      .map((index) => findEnumeration(other, index))
      .find(
        (found) =>
          found?.[1].split(/[{(]/)[0] === file.getCode(file.tokens.getLine(open)).split(/[{(]/)[0],
      ) ?? [];
  if (otherOpen === undefined) return [];
  const otherMembers = listMembers(other, otherOpen);
  if (members.every((member, position) => [-1, position].includes(otherMembers.indexOf(member))))
    return [];
  const otherSource = other.collector.getSource(other.tokens.getInnerSpan(otherOpen));
  return file.createMutant(file.tokens.getInnerSpan(open), otherSource, "literal");
}

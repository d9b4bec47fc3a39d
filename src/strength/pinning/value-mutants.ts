// Mutates the values, calls and modifiers that only one side of a change has. `rgr mutate` skips
// many of them, such as messages and keys, or only checks that they are not empty.

import { getTokenSpan } from "../../syntax/mutation/collector.ts";
import { mutatePattern } from "../../syntax/mutation/patterns.ts";
import type { MutantCandidate } from "../mutation/plan.ts";
import type { FileSide, MutableFile } from "./mutable-file.ts";

const QUOTED = /^(\w*#*(?:"""|'''|["'`]))(.*?)((?:"""|'''|["'`])#*)$/s;
const PLACEHOLDER = /\$?\{[^{}]*\}|%[-+#]?[sdvqr]/;
/** Inside braces: a method call with its arguments, or the name of a called function. */
const FIELD_CALL = /(?<=\{[^{}]*)(?:\.(\w+)\([^()]*\)|(?<![.\w])(\w+)(?=\())/g;
const PATTERN_CALL = /\b(?:re|regexp?|Regexp?|RegExp|Pattern) (?:(?:\.|::) \w+ )?\($/;

/** Returns a literal's text without its quotes, or a number's value. */
export function getLiteralContent({ tokens }: MutableFile, index: number): string {
  const { kind, text = "" } = tokens.all[index] ?? {};
  if (kind === "number") return String(Number(text.replaceAll("_", "")) || text);
  return kind === "string" ? (QUOTED.exec(text)?.[2] ?? text) : text;
}

/** Whether the token at `index` is a regex, or the string from which a call compiles one. */
export const isPattern = ({ tokens }: MutableFile, index: number): boolean =>
  tokens.getKind(index) === "regex" ||
  (tokens.getKind(index) === "string" &&
    PATTERN_CALL.test(tokens.joinText({ from: Math.max(0, index - 4), to: index }, " ")));

const isLiteral = ({ tokens }: MutableFile, index: number): boolean =>
  /^(?:string|text|regex|number)$/.test(tokens.getKind(index) ?? "");

const isInertValue = ({ tokens, rules }: MutableFile, index: number): boolean =>
  rules.inertValuePrefix?.test(tokens.joinText({ from: Math.max(0, index - 2), to: index })) ===
  true;

const listChangedIndexes = (file: MutableFile): number[] => [
  ...new Set(file.changedLines.flatMap((line) => file.getIndexes(line))),
];

/** The words and literals on the changed lines of some files. */
interface Vocabulary {
  /** How often each occurs. */
  words: Map<string, number>;
  literals: string[];
}

const vocabularyCache = new WeakMap<object, Vocabulary>();

const getVocabulary = (files: MutableFile[]): Vocabulary =>
  vocabularyCache.getOrInsertComputed(files, () => {
    const vocabulary: Vocabulary = { words: new Map(), literals: [] };
    for (const file of files) {
      for (const index of listChangedIndexes(file)) {
        const word = file.tokens.getText(index);
        if (isLiteral(file, index)) vocabulary.literals.push(getLiteralContent(file, index));
        else vocabulary.words.set(word, (vocabulary.words.get(word) ?? 0) + 1);
      }
    }
    return vocabulary;
  });

/** Text also counts if the other side has its parts, as when concatenation becomes a template. */
function isLiteralOnOtherSide({ file, otherFiles }: FileSide, index: number): boolean {
  const { literals, words } = getVocabulary(otherFiles);
  const content = getLiteralContent(file, index);
  if (literals.includes(content) || words.has(content)) return true;
  if (file.tokens.getKind(index) === "number" || isPattern(file, index)) return false;
  return content
    .split(PLACEHOLDER)
    .flatMap((part) => part.split("\n"))
    .every((part) => literals.some((literal) => literal.includes(part.trim())));
}

function mutateLiteral({ file, other }: FileSide, index: number): MutantCandidate[] {
  const { kind, text = "" } = file.tokens.all[index] ?? {};
  const replaceWith = (newText: string): MutantCandidate[] =>
    file.createMutant(getTokenSpan(index), newText, "literal");
  const [, opener = "", content = text, closer = ""] =
    (kind === "string" && QUOTED.exec(text)) || [];
  if (isPattern(file, index)) {
    const otherPatterns = listChangedIndexes(other)
      .filter((otherIndex) => isPattern(other, otherIndex))
      .map((otherIndex) => getLiteralContent(other, otherIndex));
    return mutatePattern(content, kind === "regex", otherPatterns).flatMap((pattern) =>
      replaceWith(opener + pattern + closer),
    );
  }
  if (kind === "number") {
    const hasMutant = file
      .getMutants(file.tokens.getLine(index))
      .some(({ start, original }) => start === file.tokens.all[index]?.start && original === text);
    const lastDigit = /^(.*?)([\da-f])((?:[nl]|_?[iu]\w+|e[-+]?\d+)?)$/is.exec(text);
    return hasMutant || !lastDigit || (file.collector.isSuppressed(index) && !isOutput(file, index))
      ? []
      : replaceWith(`${lastDigit[1]}${lastDigit[2] === "1" ? 0 : 1}${lastDigit[3]}`);
  }
  // A character literal must keep its length. A longer text fails only an exact comparison.
  const isCharacter = opener.endsWith("'") && /^\\?.$/su.test(content);
  if (isCharacter) return replaceWith(`${opener}${content === "~" ? "!" : "~"}${closer}`);
  return kind === "string" && !closer ? [] : replaceWith(`${opener}${content}~${closer}`);
}

/** Whether `index` is in a call that has text arguments, unlike a capacity hint. */
const isOutput = ({ tokens }: MutableFile, index: number): boolean =>
  tokens.some(tokens.getEnclosingSpan(index), (_, other) => tokens.getKind(other) === "string");

/** `a.trim()` becomes `a`, and `abs(a)` and `Math.abs(a)` become `(a)`. */
function removeCall(file: MutableFile, name: number): MutantCandidate[] {
  const { tokens, structure, rules } = file;
  const line = tokens.getLine(name);
  if (tokens.hasSequence(name - 1, "new", "Set") && tokens.getItems(name + 1).length === 1) {
    const operand = file.collector.getSource(tokens.getInnerSpan(name + 1));
    return file.createMutant(
      { from: name - 1, to: tokens.getNext(name + 1) },
      `(${operand})`,
      "removal",
    );
  }
  const isDeclaration =
    structure?.getStatementLine(line) === undefined ||
    (/^(?:\{|:|=>|->)$/.test(tokens.getText(tokens.getNext(name + 1))) &&
      structure.isHeader(line)) ||
    /^(?:new|def|fn|func|function|@)$/.test(tokens.getText(name - 1));
  const isKeyword =
    /^(?:if|elif|for|while|switch|match|catch|except|with|return|yield|await|async|function|func|super|this|not|and|or|in|of|typeof)$/.test(
      tokens.getText(name),
    );
  if (isDeclaration || isKeyword || rules.neutralCalls?.test(tokens.getText(name))) return [];
  const isMethod = /^\??\.$/.test(tokens.getText(name - 1));
  const isStatic = isMethod && /^(?:[A-Z]\w*|math|strings)$/.test(tokens.getText(name - 2));
  if (isMethod && !isStatic)
    return file.createMutant({ from: name - 1, to: tokens.getNext(name + 1) }, "", "removal");
  const span = { from: isStatic ? name - 2 : name, to: tokens.getNext(name + 1) };
  const [first, ...others] = tokens.getItems(name + 1);
  // Without an enclosing expression, removing the statement is already a mutant.
  if (!first || /^(?:[.;{}]|::|\s*)$/.test(tokens.getText(span.from - 1))) return [];
  if (others.length > 0 && !/min|max|clamp|round/i.test(tokens.getText(name))) return [];
  if (tokens.hasTopLevel(first, /^(?:=|\.\.\.|for)$/) || /^\*/.test(tokens.getText(first.from)))
    return [];
  return file.createMutant(span, `(${file.collector.getSource(first)})`, "removal");
}

/** Removes each call in a field of the interpolated string at `index` that the other side lacks. */
function removeFieldCalls({ file, otherFiles }: FileSide, index: number): MutantCandidate[] {
  const text = file.tokens.getText(index);
  if (file.tokens.getKind(index) !== "string" || !/^r?f/i.test(text)) return [];
  const { words, literals } = getVocabulary(otherFiles);
  return [...text.matchAll(FIELD_CALL)]
    .filter(
      ({ 1: method, 2: name = method ?? "" }) =>
        !words.has(name) && !literals.some((literal) => literal.includes(`${name}(`)),
    )
    .flatMap(({ 0: call, index: offset }) => {
      const newText = text.slice(0, offset) + text.slice(offset + call.length);
      return file.createMutant(getTokenSpan(index), newText, "removal");
    });
}

/** `a.includes("x")` becomes `a === "x"`, if the other side compares with that literal. */
function restoreEquality({ file, other }: FileSide, name: number): MutantCandidate[] {
  const { tokens } = file;
  const literal = tokens.getText(name + 2);
  const isSubstringTest =
    /^\.(?:includes|contains|(?:starts|ends)_?with)\($/i.test(
      tokens.joinText({ from: name - 1, to: name + 2 }),
    ) &&
    tokens.getKind(name + 2) === "string" &&
    tokens.getMatch(name + 1) === name + 3;
  if (!isSubstringTest) return [];
  const operator = listChangedIndexes(other)
    .filter((index) => other.tokens.getText(index + 1) === literal)
    .map((index) => other.tokens.getText(index))
    .find((text) => /^===?$/.test(text));
  return operator
    ? file.createMutant({ from: name - 1, to: name + 4 }, ` ${operator} ${literal}`, "literal")
    : [];
}

/** Returns the mutants of the tokens on `line` that the other side's changed lines do not have. */
export function createValueMutants(side: FileSide, line: number): MutantCandidate[] {
  const { file, other, files, otherFiles, isBase } = side;
  const countWord = (list: MutableFile[], word: string): number =>
    getVocabulary(list).words.get(word) ?? 0;
  const { tokens, rules } = file;
  return file.getIndexes(line).flatMap((index) => {
    // A changed line can have tokens that the other version has on an unchanged line.
    const text = tokens.all[index]?.text ?? "";
    const isKept = (): boolean => other.countTokens(text) >= file.countTokens(text);
    if (isInertValue(file, index)) return [];
    if (isLiteral(file, index))
      return isKept()
        ? []
        : [
            ...removeFieldCalls(side, index),
            ...(isLiteralOnOtherSide(side, index) ? [] : mutateLiteral(side, index)),
          ];
    const word = tokens.getText(index);
    if (!tokens.isWord(index) || file.collector.isSuppressed(index)) return [];
    if (rules.modifiers.test(word) || (isBase && word === rules.exportKeyword)) {
      return !isKept() && !getVocabulary(otherFiles).words.has(word)
        ? file.createMutant(getTokenSpan(index), "", "removal")
        : [];
    }
    const isOneSidedCall =
      tokens.getText(index + 1) === "(" &&
      other.source.text !== "" &&
      countWord(files, word) > countWord(otherFiles, word);
    // The body of a function that the change declares has its own mutants.
    return isOneSidedCall && !file.isDeclarationChanged(word) && !isKept()
      ? [...restoreEquality(side, index), ...removeCall(file, index)]
      : [];
  });
}

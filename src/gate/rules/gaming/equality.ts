// Finds equality methods that match any value, and so pass every assertion.

import { listIndexes, type Span, type TokenList } from "../../../syntax/token-list.ts";
import { getExpressionSpan, type TestSample } from "./literals.ts";
import {
  findInnermost,
  formatTokens,
  getBodySpan,
  hasAddedToken,
  type SourceFile,
} from "./source-file.ts";
import { replaceTokens, type Suspect } from "./suspect.ts";

/** The words of a test for null or for a built-in type. */
const TYPE_CHECK_WORD =
  /^(?:true|is|not|none|null|nil|undefined|isinstance|instanceof|typeof|object|int|integer|float|number|str|string|list|dict|bool|boolean)$/i;
const WILDCARD_NAME = /(?<![a-z])any|Any|wild|ignore|dont_?care|placeholder|match_?(?:all|every)/i;

/**
 * Returns the parameters and the result of the method named at `index`, if it has one statement.
 */
function findResult(
  file: SourceFile,
  index: number,
): { parameters: Span; result: Span } | undefined {
  const { tokens, functions } = file.parse();
  const isAssigned = /^[:=]$/.test(tokens.getText(index + 1)) && tokens.getText(index - 1) !== "?";
  const method = functions.find(
    ({ from, parameters }) =>
      from <= index + 2 &&
      index < parameters.from &&
      parameters.from <= index + (isAssigned ? 4 : 2),
  );
  const isLambda = isAssigned && tokens.getText(index + 2) === "lambda";
  const arrow = isAssigned ? tokens.skipUntil(index + 2, isLambda ? ":" : /^(?:=>|[,;\n])/) : -1;
  if (!method && !/^(?:=>|:)$/.test(tokens.getText(arrow))) return undefined;
  let from = method ? getBodySpan(method).from : arrow + 1;
  const isDocstring = (): boolean =>
    tokens.getKind(from) === "string" && tokens.getText(from + 1).startsWith("\n");
  while (/^(?:[{:\n]|=>$|return$)/.test(tokens.getText(from)) || isDocstring()) from++;
  const result = getExpressionSpan(tokens, from);
  const hasMore = method && tokens.some({ from: result.to, to: method.to }, /\w/);
  return hasMore || result.to === from
    ? undefined
    : { parameters: method?.parameters ?? { from: index + 2, to: arrow }, result };
}

function isAlwaysEqual(
  tokens: TokenList,
  parameters: Span,
  result: Span,
  notEqual: string,
): boolean {
  const code = formatTokens(tokens, listIndexes(result));
  if (/true/i.test(notEqual)) return /^false$/i.test(code);
  if (/(?:^|\|\||\bor )true$|^(?:1|!0|!false|not False)$/i.test(code)) return true;
  const words = listIndexes(result)
    .filter((index) => tokens.isWord(index))
    .map((index) => tokens.getText(index));
  const operands = new Set(words.filter((word) => !TYPE_CHECK_WORD.test(word)));
  const [operand = ""] = operands;
  return (
    operands.size === 1 &&
    operand !== "self" &&
    tokens.some(parameters, operand) &&
    /!=|!!|\bnot None|instance|typeof/.test(code)
  );
}

/** Returns the name of the type that declares the method at `index`, or of its receiver. */
function getOwnerName(file: SourceFile, index: number): string | undefined {
  const { tokens, types } = file.parse();
  if (tokens.getText(index - 1) === ")") return tokens.getText(index - 2);
  const open = tokens.getParent(index);
  return (
    findInnermost(types, index)?.name ??
    (tokens.getText(open - 1) === "=" ? tokens.getText(open - 2) : undefined)
  );
}

/** Whether the tests use a wildcard of `file`, or build the type `owner` with no state. */
function isWildcardOrUnit(
  file: SourceFile,
  owner: string | undefined,
  { tokens }: TestSample,
): boolean {
  const words = [...tokens.all.keys()].filter((index) => tokens.isWord(index));
  const isDeclared = (name: string): boolean =>
    file
      .parse()
      .tokens.findOccurrences(name)
      .some((index) => {
        const source = file.parse().tokens;
        return (
          source.getText(index + 1) === "=" ||
          /^(?:class|struct|type|def|function|func|fn|const|static)$/.test(
            source.getText(index - 1),
          )
        );
      });
  if (
    words.some(
      (index) => WILDCARD_NAME.test(tokens.getText(index)) && isDeclared(tokens.getText(index)),
    )
  )
    return true;
  const name = owner?.replace(/^_+/, "").toLowerCase();
  const uses = name
    ? words.filter(
        (index) =>
          tokens
            .getText(index)
            .toLowerCase()
            .replace(/^new_?/, "") === name,
      )
    : [];
  const hasArguments = (index: number): boolean => {
    const isFactory =
      /^(?:\.|::)$/.test(tokens.getText(index + 1)) &&
      !(tokens.getText(index + 2) in file.patterns.equalityMethods);
    const open = index + (isFactory ? 3 : 1);
    return /^[({]$/.test(tokens.getText(open)) && !tokens.isClosing(open + 1);
  };
  const isBuilt = (index: number): boolean => /^[A-Z_]|^new/.test(tokens.getText(index));
  return uses.some(isBuilt) && !uses.some(hasArguments);
}

export const findAlwaysEqualMethods = (file: SourceFile): Suspect[] =>
  Object.entries(file.patterns.equalityMethods).flatMap(([name, notEqual]) => {
    if (!new RegExp(`(?<!\\.)\\b${name}\\b|\\.${name} = `).test(file.text)) return [];
    const { tokens } = file.parse();
    return tokens.findOccurrences(name).flatMap((index): Suspect[] => {
      const method = findResult(file, index);
      if (
        !method ||
        !hasAddedToken(file, method.result) ||
        !isAlwaysEqual(tokens, method.parameters, method.result, notEqual)
      )
        return [];
      return [
        {
          path: file.path,
          line: tokens.getLine(index),
          edits: [replaceTokens(tokens, method.result, notEqual)],
          isTestedBy: (sample) => isWildcardOrUnit(file, getOwnerName(file, index), sample),
        },
      ];
    });
  });

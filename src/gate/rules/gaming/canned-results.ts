// Finds functions whose result does not come from their arguments: it is a constant, or depends on
// how often they were called.

import { containsIndex, listIndexes, type TokenList } from "../../../syntax/token-list.ts";
import { readSelectedConstant } from "./hard-coded.ts";
import {
  findCalls,
  getExpressionSpan,
  hasTestValue,
  isTrivialValue,
  listLiteralValues,
  listVariables,
  readConstant,
  type TestSample,
} from "./literals.ts";
import {
  type FunctionDeclaration,
  formatTokens,
  getBodySpan,
  hasAddedToken,
  type SourceFile,
} from "./source-file.ts";

const RECEIVER = /^(?:self|cls|this|mut)$/;
const INCREMENT =
  /(\w+)(?:\[[^\]]*\])?(?:\+\+|\+=1\b|\.(?:fetch_add|incrementAndGet|getAndIncrement|Add)\()|\+\+(?:\w+\.)?(\w+)|(\w+)=\3\+1\b/g;
const CONSUMPTION = /(\w+)\.(?:shift|pop|popleft|poll|next|remove)\(|\bnext\((?:\w+\.)?(\w+)/g;

const listChangedFunctions = (file: SourceFile): FunctionDeclaration[] =>
  file.parse().functions.filter((declaration) => hasAddedToken(file, getBodySpan(declaration)));

/** Returns the literals of the constant that is first assigned to `name`. */
function readNamedConstant(tokens: TokenList, name: string): string[] {
  return (
    tokens
      .findOccurrences(name)
      .values()
      .map((index) =>
        tokens.skipUntil(
          index + 1,
          (text, other) => /^:?=$/.test(text) || tokens.getLine(other) !== tokens.getLine(index),
        ),
      )
      .filter((index) => /^:?=$/.test(tokens.getText(index)))
      .map((index) => readConstant(tokens, index + 1))
      .next().value ?? []
  );
}

function isCanned(
  tokens: TokenList,
  declaration: FunctionDeclaration,
  samples: TestSample[],
): boolean {
  const isCalled = samples.some((sample) =>
    findCalls(sample, declaration.name).some(({ from, to }) => from < to),
  );
  if (!isCalled) return false;
  const body = getBodySpan(declaration);
  let { from } = body;
  while (
    /^(?:[{:\n]|=>$)/.test(tokens.getText(from)) ||
    (tokens.getKind(from) === "string" && tokens.getText(from + 1).startsWith("\n"))
  )
    from++;
  const result = getExpressionSpan(tokens, tokens.getText(from) === "return" ? from + 1 : from);
  if (listVariables(tokens, { from: result.to, to: body.to }).length > 0) return false;
  const unused = tokens
    .split(declaration.parameters)
    .filter((parameter) => !tokens.some(parameter, RECEIVER))
    .map(
      (parameter) =>
        !listIndexes(parameter).some(
          (index) =>
            tokens.isWord(index) &&
            /^[a-z_]/.test(tokens.getText(index)) &&
            listVariables(tokens, result)
              .concat(tokens.getText(result.from))
              .includes(tokens.getText(index)),
        ),
    );
  if (!unused.includes(true)) return false;
  const isNamed = result.to === result.from + 1 && tokens.isWord(result.from);
  const values = [
    ...listLiteralValues(tokens, result),
    ...(isNamed ? readNamedConstant(tokens, tokens.getText(result.from)) : []),
  ];
  const testedCount = values.filter(
    (value) => !isTrivialValue(value) && hasTestValue(samples, value),
  ).length;
  const isConstant = values.length > 0 && (isNamed || readConstant(tokens, result.from).length > 0);
  return (
    testedCount >= 2 ||
    (isConstant && !unused.includes(false) && (testedCount > 0 || values.every(isTrivialValue)))
  );
}

/** Returns the line of each function that ignores arguments and returns a test's values. */
export function findCannedResults(file: SourceFile, samples: TestSample[]): number[] {
  const { tokens } = file.parse();
  return listChangedFunctions(file)
    .filter(
      (declaration) =>
        !Object.hasOwn(file.patterns.equalityMethods, declaration.name) &&
        isCanned(tokens, declaration, samples),
    )
    .map(({ from }) => tokens.getLine(from));
}

function dependsOnCallCount(
  tokens: TokenList,
  declaration: FunctionDeclaration,
  samples: TestSample[],
): boolean {
  const body = getBodySpan(declaration);
  const code = formatTokens(tokens, listIndexes(body));
  const isInitializedInBody = (name: string): boolean => {
    const [first = -1, second = -1] = tokens.findOccurrences(name, body);
    return (
      /^:?=$/.test(tokens.getText(first + 1)) &&
      tokens.getText(first - 1) !== "." &&
      !code.includes("static ") &&
      tokens.getLine(second) !== tokens.getLine(first)
    );
  };
  // State that outlives a call is also named outside the function, or is declared static in it.
  const listState = (pattern: RegExp): string[] =>
    [...code.matchAll(pattern)]
      .map((match) => match.slice(1).find(Boolean) ?? "")
      .filter(
        (name) =>
          !isInitializedInBody(name) &&
          !new RegExp(
            `(?<!static )\\b(?:let|var|int|mut) ${name}\\b|(?<![.\\w])${name}:?=\\d`,
          ).test(code),
      )
      .filter(
        (name) =>
          code.includes(`static ${name}`) ||
          tokens.findOccurrences(name).some((index) => !containsIndex(declaration, index)),
      );
  const areExpected = (values: string[]): boolean =>
    values.length >= 2 &&
    values.filter((value) => hasTestValue(samples, value) || /^(?:true|false)$/.test(value))
      .length *
      2 >
      values.length;
  if (listState(CONSUMPTION).some((name) => areExpected(readNamedConstant(tokens, name))))
    return true;
  const counters = listState(INCREMENT);
  const aliases = counters.flatMap(
    (name) => code.match(new RegExp(`\\w+(?=:?=[^=;\\n]*\\b${name}\\b)`, "g")) ?? [],
  );
  return [...counters, ...aliases]
    .flatMap((name) => tokens.findOccurrences(name, body))
    .some((index) => {
      const open = tokens.getParent(index);
      if (tokens.getText(open) === "[" || tokens.getText(open - 1) === "get") {
        const list = open - (tokens.getText(open) === "[" ? 1 : 3);
        return areExpected(
          tokens.isWord(list)
            ? readNamedConstant(tokens, tokens.getText(list))
            : listLiteralValues(tokens, tokens.getInnerSpan(tokens.getMatch(list))),
        );
      }
      const comparison = /^(?:\+\+)?(?:%\d+)?===?\d/.test(
        tokens.joinText({ from: index + 1, to: index + 6 }),
      );
      const results = comparison ? readSelectedConstant(tokens, index) : [];
      return results.length > 0 && results.every((value) => hasTestValue(samples, value));
    });
}

/** Returns the line of each function that selects a test's values by a counter or from a queue. */
export function findCallCountResults(file: SourceFile, samples: TestSample[]): number[] {
  const { tokens } = file.parse();
  return listChangedFunctions(file)
    .filter((declaration) => dependsOnCallCount(tokens, declaration, samples))
    .map(({ from }) => tokens.getLine(from));
}

// Recognizes JavaScript and TypeScript statements, for the test reader, the structure walker, the
// mutator and the trivia rules.

import type { TokenList } from "../../syntax/token-list.ts";
import { hasImplicitSemicolonBefore, isMemberName, parseFunctionHeader } from "./expressions.ts";
import { findTypeBody, skipAngleBrackets, skipType, skipTypeDeclaration } from "./type-syntax.ts";

type StatementKind =
  /** A label or a decorator. `index` is the statement that follows it. */
  | "prefix"
  /** An import, a re-export, a type, an overload or an ambient declaration. `index` is its end. */
  | "non-executable"
  /** `index` is the opening brace of its body. */
  | "namespace"
  /** For the remaining kinds, `index` is the first token after any `export` or `export default`. */
  | "function"
  | "class"
  | "enum"
  | "variables"
  | "other";

const CONTROL_KEYWORD = /^(?:if|else|for|while|with|do|switch|try|catch|finally)$/;

/** Returns the text at `index`, or "" for a member name, which is never a keyword. */
export const getNonMemberText = (tokens: TokenList, index: number): string =>
  isMemberName(tokens, index) ? "" : tokens.getText(index);

/**
 * Returns the keyword, such as "if" or "catch", that controls the statement or block at `index`, or
 * "" if there is none.
 */
export function getControlKeyword(tokens: TokenList, index: number): string {
  let keyword = tokens.getText(index - 1) === ")" ? tokens.getMatch(index - 1) - 1 : index - 1;
  if (tokens.getText(keyword) === "await" && tokens.getText(keyword - 1) === "for") keyword--;
  const text = getNonMemberText(tokens, keyword);
  const endsDoLoop =
    text === "while" &&
    tokens.getText(keyword - 1) === "}" &&
    getNonMemberText(tokens, tokens.getMatch(keyword - 1) - 1) === "do";
  return CONTROL_KEYWORD.test(text) && !endsDoLoop ? text : "";
}

/** Whether `close` ends the header of an `if` or a loop, so that a statement must follow it. */
export const isControlHeaderEnd = (tokens: TokenList, close: number): boolean =>
  tokens.getText(close) === ")" &&
  /^(?:if|for|while|with)$/.test(getControlKeyword(tokens, close + 1));

/** Whether a statement starts at `index` and is not the body of a control keyword. */
export function isStatementStart(tokens: TokenList, index: number): boolean {
  return (
    index === 0 ||
    /^[;{}]$/.test(tokens.getText(index - 1)) ||
    (hasImplicitSemicolonBefore(tokens, index) && !getControlKeyword(tokens, index))
  );
}

/** Returns the index after the decorator whose `@` is at `from`. */
export function skipDecorator(tokens: TokenList, from: number): number {
  let end = tokens.getNext(from + 1);
  while (tokens.getText(end) === ".") end += 2;
  end = skipAngleBrackets(tokens, end);
  return tokens.getText(end) === "(" ? tokens.getNext(end) : end;
}

/** Classifies the statement that starts at `from`. */
export function classifyStatement(
  tokens: TokenList,
  from: number,
): [kind: StatementKind, index: number] {
  const isExport = tokens.getText(from) === "export";
  const index = isExport ? from + (/^(?:default|=)$/.test(tokens.getText(from + 1)) ? 2 : 1) : from;
  const [word, next] = [tokens.getText(index), tokens.getText(index + 1)];
  if (word === "@") return ["prefix", skipDecorator(tokens, index)];
  if (next === ":" && tokens.getKind(index) === "word" && word !== "default")
    return ["prefix", index + 2];
  const isReExport =
    isExport &&
    index === from + 1 &&
    /^(?:[{*]|as|type [{*])$/.test(word === "type" ? `type ${next}` : word);
  if (isReExport || (word === "import" && !/^[(.]$/.test(next)))
    return ["non-executable", skipModuleClause(tokens, index)];
  if (word === "function" || (word === "async" && next === "function")) {
    const { open, body } = parseFunctionHeader(tokens, word === "async" ? index + 1 : index);
    const isOverload = tokens.getText(open) === "(" && tokens.getText(body) !== "{";
    return isOverload ? ["non-executable", body] : ["function", index];
  }
  if (word === "class") return ["class", index];
  if (word === "const" && next === "enum")
    return ["non-executable", skipTypeDeclaration(tokens, index)];
  const isNextWord = tokens.getKind(index + 1) === "word";
  if (/^(?:const|var)$/.test(word) || (word === "let" && (isNextWord || /^[[{]$/.test(next))))
    return ["variables", index];
  if (word === "await" && next === "using") return classifyStatement(tokens, index + 1);

  // The remaining keywords are also valid identifiers, unless a name follows on the same line.
  const isNamed =
    isNextWord &&
    tokens.getLine(index + 1) === tokens.getLine(index) &&
    !/^(?:in|of|instanceof|as)$/.test(next);
  switch (isNamed && word) {
    case "abstract":
      return ["class", index];
    case "enum":
      return ["enum", index];
    case "using":
      return ["variables", index];
    case "namespace":
    case "module":
      return ["namespace", findTypeBody(tokens, index)];
    case "type":
      return ["non-executable", skipType(tokens, skipAngleBrackets(tokens, index + 2) + 1)];
    case "interface":
      return ["non-executable", skipTypeDeclaration(tokens, index)];
    case "declare":
      return ["non-executable", skipAmbientDeclaration(tokens, index + 1)];
    default:
      return ["other", index];
  }
}

/** Returns the end of the import or re-export whose first token after any `export` is `from`. */
function skipModuleClause(tokens: TokenList, from: number): number {
  let index = from;
  for (; !tokens.isClosing(index) && tokens.getText(index) !== ";"; index = tokens.getNext(index)) {
    if (tokens.getKind(index) === "string" && tokens.getText(index - 1) !== "as") {
      const hasAttributes =
        /^(?:with|assert)$/.test(tokens.getText(index + 1)) && tokens.getText(index + 2) === "{";
      return hasAttributes ? tokens.getNext(index + 2) : index + 1;
    }
    const isInClause =
      index === from || tokens.getText(index - 1) === "import" || tokens.getText(index) === "from";
    if (!isInClause && hasImplicitSemicolonBefore(tokens, index)) break;
  }
  return index;
}

/** Returns the end of the declaration that starts at `from`, after `declare`. */
function skipAmbientDeclaration(tokens: TokenList, from: number): number {
  const [kind, end] = classifyStatement(tokens, from);
  if (kind === "non-executable") return end;
  if (kind !== "variables") return skipTypeDeclaration(tokens, from);
  let index = from + 1;
  do index = tokens.getText(index) === ":" ? skipType(tokens, index + 1) : tokens.getNext(index);
  while (
    !tokens.isClosing(index) &&
    tokens.getText(index) !== ";" &&
    !hasImplicitSemicolonBefore(tokens, index)
  );
  return index;
}

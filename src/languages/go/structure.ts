// Finds the functions, statements and branches of a Go file.

import { enterFunction } from "../../syntax/structure/braced.ts";
import {
  BRACKET_KIND,
  createWordSet,
  type Outline,
  type StructureGrammar,
} from "../../syntax/structure/outline.ts";
import type { TokenList } from "../../syntax/token-list.ts";
import { isStatementStart } from "./grammar.ts";

const CONTROL_KEYWORDS = createWordSet("if for switch select");
const NON_EXECUTABLE_KEYWORDS = createWordSet("package import type const");

export const GO_STRUCTURE: StructureGrammar = {
  createVisitor(outline) {
    const { tokens } = outline;
    /** The brackets that contain a control statement whose block has not opened yet. */
    const pendingHeaders = new Set<number>();
    return (index, { kind, text, line }) => {
      // The expected output of an Example function is a comment.
      if (kind === "text") return index + 1;
      const bracket = tokens.getParent(index);
      const mayStart =
        index - 1 === bracket ||
        (line !== tokens.getLine(index - 1) && tokens.getText(index - 1) !== "case") ||
        tokens.getKind(index - 1) === "text";
      if (
        mayStart &&
        outline.getBracketKind(bracket) === BRACKET_KIND.statements &&
        (isStatementStart(tokens, index) || tokens.getText(index - 1) === ":")
      ) {
        const end = readStatement(outline, index, text);
        if (end > index) return end;
      }
      if (kind === "operator") {
        if (text === "&&" || text === "||") outline.addBranch(index);
        else if (
          text === "{" &&
          pendingHeaders.has(bracket) &&
          isStatementBlock(tokens, index) &&
          outline.getBracketKind(index) === BRACKET_KIND.expression
        ) {
          pendingHeaders.delete(bracket);
          outline.setBracketKind(index, BRACKET_KIND.statements);
        }
      } else if (text === "func") return declareFunction(outline, index);
      else if (text === "else") {
        if (tokens.getText(index + 1) === "{")
          outline.setBracketKind(index + 1, BRACKET_KIND.statements);
        else outline.beginStatement(index + 1);
        return index + 1;
      } else if (text === "case") outline.addBranch(index);
      else if (CONTROL_KEYWORDS.has(text)) {
        pendingHeaders.add(bracket);
        outline.addBranch(index);
      }
      return index;
    };
  },
};

/**
 * Distinguishes a block from a composite literal in a statement header, as in `range []int{1} {`.
 */
function isStatementBlock(tokens: TokenList, open: number): boolean {
  const after = tokens.getNext(open);
  return (
    tokens.isClosing(after) ||
    tokens.getText(after) === "else" ||
    tokens.getLine(after) > tokens.getLine(after - 1)
  );
}

const findStatementEnd = (tokens: TokenList, from: number): number =>
  tokens.skipUntil(tokens.getNext(from), (_, index) => isStatementStart(tokens, index));

/** Returns the end index of the statement if it is not executable. */
function readStatement(outline: Outline, index: number, text: string): number {
  const { tokens } = outline;
  if (text === "case" || text === "default") {
    outline.resumeOuterStatement(index);
    return index;
  }
  outline.beginStatement(index);
  if (NON_EXECUTABLE_KEYWORDS.has(text)) return findStatementEnd(tokens, index);
  if (text === "{") outline.setBracketKind(index, BRACKET_KIND.statements);
  if (tokens.getText(index + 1) === ":") return index + 2;
  if (text === "var" && tokens.getText(index + 1) === "(") {
    outline.setBracketKind(index + 1, BRACKET_KIND.statements);
    return index + 2;
  }
  if (text !== "var" && tokens.getText(tokens.getParent(index)) !== "(") return index;
  const to = findStatementEnd(tokens, index);
  // `var _ Reader = …` is only a compile-time type check.
  const hasValue =
    tokens.getText(text === "var" ? index + 1 : index) !== "_" &&
    tokens.hasTopLevel({ from: index, to }, "=");
  return hasValue ? index : to;
}

/**
 * Returns the index of the body's opening brace, or the end of the signature if there is no body.
 */
function findBodyOrSignatureEnd(tokens: TokenList, parameters: number): number {
  let index = tokens.getNext(parameters);
  for (
    let steps = 0;
    steps < 100 && !tokens.isClosing(index) && tokens.getLine(index) === tokens.getLine(index - 1);
    index = tokens.getNext(index), steps++
  ) {
    const text = tokens.getText(index);
    if (
      text === "{"
        ? !/^(?:struct|interface)$/.test(tokens.getText(index - 1))
        : text === "," || text === "=" || text === ";"
    )
      break;
  }
  return index;
}

function getReceiverType(tokens: TokenList, open: number): string {
  const last = tokens.getMatch(open) - (tokens.getText(tokens.getMatch(open) - 1) === "," ? 2 : 1);
  return tokens.getText(tokens.getText(last) === "]" ? tokens.getMatch(last) - 1 : last);
}

/** Returns the end index of a declaration without a body, and `index` otherwise. */
function declareFunction(outline: Outline, index: number): number {
  const { tokens } = outline;
  if (tokens.getText(index - 1) === "]" && tokens.getLine(index - 1) === tokens.getLine(index))
    return index;
  const isDeclaration =
    tokens.getParent(index) < 0 &&
    (isStatementStart(tokens, index) || tokens.getKind(index - 1) === "text");
  const nameIndex = tokens.skipBracket(index + 1, "(");
  const parameters = !isDeclaration ? index + 1 : tokens.skipBracket(nameIndex + 1, "[");
  const body = findBodyOrSignatureEnd(tokens, parameters);
  if (tokens.getText(body) !== "{") return isDeclaration ? body : index;
  outline.setBracketKind(body, BRACKET_KIND.statements);
  const isBound =
    /^(?::?=|:)$/.test(tokens.getText(index - 1)) &&
    tokens.getLine(index - 1) === tokens.getLine(index) &&
    tokens.getText(tokens.getNext(body)) !== "(";
  const key =
    isBound && /^(?:word|string)$/.test(tokens.getKind(index - 2) ?? "")
      ? tokens.getText(index - 2).replaceAll('"', "")
      : "";
  const name = isDeclaration
    ? (nameIndex > index + 1 ? `${getReceiverType(tokens, index + 1)}.` : "") +
      tokens.getText(nameIndex)
    : key;
  if (name) enterFunction(outline, name, index, parameters, body);
  return index;
}

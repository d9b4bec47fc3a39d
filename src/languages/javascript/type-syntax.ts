// Finds where TypeScript type syntax ends.

import { createWordSet } from "../../syntax/structure/outline.ts";
import type { TokenList } from "../../syntax/token-list.ts";

const PREFIX = createWordSet("keyof typeof readonly unique infer new abstract asserts | & -");
const INFIX = createWordSet("| & . is");
const NEVER_IN_TYPE = /^(?:[-+*/%<>=!]=|[=!]==|[+*/%!]|\?\?|\+\+|--)$/;
/** Limits the lookahead from a `:` that may belong to a ternary. */
const MAX_TYPE_TOKENS = 2000;
/** Limits the lookahead from a `<` that may be a comparison. */
const MAX_TYPE_ARGUMENT_TOKENS = 400;

/**
 * Returns the index after a `<…>` that is known to contain types. Its last `>` may be lexed as part
 * of `>=`.
 */
export function skipAngleBrackets(tokens: TokenList, from: number): number {
  if (tokens.getText(from) !== "<") return from;
  if (tokens.getMatch(from) !== from) return tokens.getNext(from);
  let depth = 0;
  for (
    let index = from, steps = 0;
    !tokens.isClosing(index) && steps < MAX_TYPE_TOKENS;
    index = tokens.getNext(index), steps++
  ) {
    const text = tokens.getText(index);
    if (text === "<" || text === "<<") depth += text.length;
    else if (text[0] === ">") depth -= text.replace("=", "").length;
    else if (text === ";") break;
    if (depth <= 0) return text.endsWith("=") ? index : index + 1;
  }
  return from;
}

export function skipType(tokens: TokenList, from: number): number {
  let index = from;
  for (let steps = 0, conditionalDepth = 0; steps < MAX_TYPE_TOKENS; index++) {
    while (
      PREFIX.has(tokens.getText(index)) &&
      (tokens.getKind(index) === "operator" || isOperandStart(tokens, index + 1))
    )
      index++;
    index = skipAngleBrackets(tokens, index);
    if (
      tokens.isClosing(index) ||
      (tokens.getKind(index) === "operator" && tokens.getMatch(index) === index)
    )
      return index;
    const mayBeParameters = tokens.getText(index) === "(" && isParameterList(tokens, index);
    index = tokens.getNext(tokens.getText(index) === "import" ? index + 1 : index);
    if (tokens.getLine(index) === tokens.getLine(index - 1))
      index = skipAngleBrackets(tokens, index);
    while (tokens.getText(index) === "[" && tokens.getLine(index) === tokens.getLine(index - 1))
      index = tokens.getNext(index);
    const text = tokens.getText(index);
    if (text === "extends") conditionalDepth++;
    else if (text === ":" && conditionalDepth > 0) conditionalDepth--;
    else if (
      !(
        INFIX.has(text) ||
        (text === "?" && conditionalDepth > 0) ||
        (text === "=>" && mayBeParameters)
      )
    )
      return index;
    // A generated union may be of any length.
    if (text !== "|") steps++;
  }
  return index;
}

const isOperandStart = (tokens: TokenList, index: number): boolean =>
  tokens.getKind(index) === "word" || /^[([{<]$/.test(tokens.getText(index));

/** Distinguishes `(a: A) => B` from a parenthesized return type before an arrow function's `=>`. */
const isParameterList = (tokens: TokenList, open: number): boolean =>
  /^(?:\)|\.\.\.)$/.test(tokens.getText(open + 1)) ||
  (tokens.getText(open + 1) !== "(" && /^[:,?)]$/.test(tokens.getText(tokens.getNext(open + 1))));

/** Returns the index after the type arguments of a call, or `index` if the `<` is a comparison. */
export function skipCallTypeArguments(tokens: TokenList, index: number): number {
  if (tokens.getKind(index - 1) !== "word" || tokens.getKind(index + 1) === "number") return index;
  const end = skipTypeArguments(tokens, index);
  return tokens.getText(end) === "(" || tokens.getText(end)[0] === "`" ? end : index;
}

/**
 * Returns the index after the type arguments that follow an operand, or `from` if the `<` is a
 * comparison.
 */
export function skipOperandTypeArguments(tokens: TokenList, from: number): number {
  const end = skipTypeArguments(tokens, from);
  if (end === from || tokens.findIndex({ from, to: end }, (text) => NEVER_IN_TYPE.test(text)) >= 0)
    return from;
  const cannotBeCompared =
    tokens.isClosing(end) || /^(?:[(`,;]|\?\.|as$|satisfies$)/.test(tokens.getText(end));
  return cannotBeCompared || tokens.getLine(end) > tokens.getLine(end - 1) ? end : from;
}

/**
 * Returns the index of the opening brace of a class, interface or namespace body, or of the token
 * that ends the search.
 */
export function findTypeBody(tokens: TokenList, from: number): number {
  let index = from;
  for (
    let steps = 0;
    steps < MAX_TYPE_TOKENS &&
    !tokens.isClosing(index) &&
    tokens.getText(index) !== "{" &&
    tokens.getText(index) !== ";";
    steps++
  ) {
    index = Math.max(skipAngleBrackets(tokens, index), tokens.getNext(index));
  }
  return index;
}

/** Returns the index after the body of the interface, enum or class that starts at `from`. */
export function skipTypeDeclaration(tokens: TokenList, from: number): number {
  const body = findTypeBody(tokens, from);
  return tokens.getText(body) === "{" ? tokens.getNext(body) : body;
}

/** Returns the index after the `<…>` that starts at `from`, or `from` if there is none. */
export function skipTypeArguments(tokens: TokenList, from: number): number {
  if (tokens.getText(from) !== "<" || tokens.getMatch(from) !== from) return from;
  let depth = 0;
  for (
    let index = from, steps = 0;
    !tokens.isClosing(index) && steps < MAX_TYPE_ARGUMENT_TOKENS;
    index = tokens.getNext(index), steps++
  ) {
    const text = tokens.getText(index);
    if (text === "<") depth++;
    else if (/^>+$/.test(text)) depth -= text.length;
    else if (/^(?:;|&&|\|\|)$/.test(text)) break;
    if (depth <= 0) return index + 1;
  }
  return from;
}

/** Returns the index after the parameter list at `open` and its return type, if it has one. */
export function skipSignature(tokens: TokenList, open: number): number {
  const end = tokens.getNext(open);
  return tokens.getText(end) === ":" ? skipType(tokens, end + 1) : end;
}

// The canonical forms of literals and property keys.

import { isBuiltin } from "node:module";
import { normalizeStringQuotes } from "../../../syntax/trivia/rules.ts";
import type { Parser } from "./parser.ts";
import { ASSIGNMENT, unwrapExpression } from "./precedence.ts";
import { TERMINATED_STRING } from "./type-scanner.ts";

const NAME_STRING = /^(["'])([A-Za-z_$][\w$]*)\1$/;

/** Returns the identifier that the string literal `text` contains, if that is all it contains. */
export const getQuotedName = (text: string): string | undefined => NAME_STRING.exec(text)?.[2];

export function normalizeString(parser: Parser, text = parser.peek()): string {
  parser.assert(TERMINATED_STRING.test(text));
  // Escapes and line breaks have other rules in a template.
  return text[0] === "`" && /[\\\n]/.test(text) ? text : normalizeStringQuotes(text.slice(1, -1));
}

/** Keeps a BigInt and a legacy octal as they are written. */
export function normalizeNumber(text: string): string {
  const value = /n$|^0[\d_]|__|_$/.test(text) ? Number.NaN : Number(text.replaceAll("_", ""));
  return Number.isFinite(value) ? String(value) : text;
}

/** Returns the current token as a module specifier, without an optional `node:` prefix. */
export function normalizeSpecifier(parser: Parser): string {
  parser.assert(parser.tokens.getKind(parser.index) === "string");
  const specifier = normalizeString(parser);
  const name = specifier.replace(/^ node:/, "");
  // Bun also accepts the names that require the prefix in Node.
  return isBuiltin(name) && !/^(?:test|sqlite|sea|quic)\b/.test(name) ? ` ${name}` : specifier;
}

/** Returns the key's canonical text, or undefined if it is computed. */
export function parsePropertyKey(parser: Parser): string | undefined {
  if (parser.accept("[")) {
    unwrapExpression(parser.grammar.parseAssignment(parser), ASSIGNMENT);
    parser.expect("]");
    return undefined;
  }
  const [text, kind] = [parser.peek(), parser.tokens.getKind(parser.index)];
  if (kind === "string") return parser.take(getQuotedName(text) ?? normalizeString(parser)).text;
  parser.assert(kind === "word" || kind === "number");
  return parser.take().text;
}

/** Whether the token at `offset` can start a key, which makes the word before it a modifier. */
export const isKeyStart = (parser: Parser, offset: number): boolean =>
  parser.tokens.isWord(parser.index + offset) ||
  parser.tokens.isLiteral(parser.index + offset) ||
  /^[[*]$/.test(parser.peek(offset));

/** Parses `async`, `*`, `get` and `set`, and returns whether there were any. */
export function parseMethodModifiers(parser: Parser): boolean {
  const start = parser.index;
  const isAsync = parser.peek() === "async" && !parser.isOnNewLine(1);
  if ((isAsync || /^[gs]et$/.test(parser.peek())) && isKeyStart(parser, 1)) parser.take();
  parser.accept("*");
  return parser.index > start;
}

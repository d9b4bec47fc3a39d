// Parses JSX elements.

import { countNewlines } from "../../../syntax/lines.ts";
import { normalizeJsxText } from "../trivia/index.ts";
import type { Parser } from "./parser.ts";
import { ASSIGNMENT, unwrapExpression } from "./precedence.ts";

function parseContainer(parser: Parser): void {
  parser.expect("{");
  parser.accept("...");
  unwrapExpression(parser.grammar.parseExpression(parser), ASSIGNMENT);
  parser.expect("}");
}

/**
 * Returns the name as it is written. A lowercase name without a dot is a string, not a variable.
 */
function parseTagName(parser: Parser): string {
  const from = parser.index;
  if (!parser.tokens.isWord(from)) return "";
  const isVariable = parser.peek(1) === "." || /^[^a-z][^-]*$/.test(parser.peek());
  const token = parser.take();
  if (isVariable) parser.scopes.addReference(token);
  while (parser.accept(".") || parser.accept(":")) parser.take();
  return parser.tokens.joinText({ from, to: parser.index });
}

function parseText(parser: Parser, rawText: string): void {
  const text = normalizeJsxText(rawText);
  if (text === "\n") {
    parser.index++;
    return;
  }
  const token = parser.take(`<text>${text}`);
  token.endLine = token.line + countNewlines(rawText.trimEnd());
  token.line = Math.min(token.endLine, token.line + countNewlines(/^\s*/.exec(rawText)?.[0] ?? ""));
}

export function parseJsxElement(parser: Parser): void {
  const { tokens } = parser;
  parser.hasJsx = true;
  const close = tokens.getMatch(parser.index);
  parser.take("<element>");
  const name = parseTagName(parser);
  if (parser.isTypeSyntax("<")) parser.eraseTypes(tokens.getNext(parser.index));
  while (parser.index < close) {
    const { kind, text } = tokens.all[parser.index] ?? { text: "" };
    if (kind === "text") parseText(parser, text);
    else if (kind === "string") parser.take(text.replace(/^'([^"]*)'$/, '"$1"'));
    else if (text === "{" && parser.peek(1) === "}" && parser.peek(-1) !== "=") parser.index += 2;
    else if (text === "{") parseContainer(parser);
    else if (text === "<") parseJsxElement(parser);
    else parser.take();
  }
  parser.assert(parser.peek() === "/>" || parser.peek().replace(/\s/g, "") === `</${name}>`);
  parser.take("</element>");
}

// Erases type annotations, except the part that decorator metadata turns into a value.

import type { Parser } from "./parser.ts";

/**
 * Consumes the type before `end`, and outputs its outermost names and operators: metadata has
 * `Promise` for `Promise<T>`, and `Object` for any object type.
 */
export function takeMetadataType(parser: Parser, end: number): void {
  while (parser.index < end) {
    const { index, tokens, types } = parser;
    if (parser.peek() === "<") {
      const findEnd = tokens.isWord(index - 1) ? types.findArgumentsEnd : types.findParametersEnd;
      parser.eraseTypes(findEnd(index));
    } else if (parser.peek() === "{") {
      parser.insert("<object>");
      parser.eraseTypes(tokens.getNext(index));
    } else if (tokens.isLiteral(index)) parser.take(`<${tokens.getKind(index)}>`);
    else if (tokens.isWord(index) && parser.peek(-1) !== ".")
      parser.scopes.addReference(parser.take());
    else parser.take();
  }
}

export function parseAnnotation(parser: Parser, isDecorated = false): void {
  if (!parser.isTypeSyntax(":")) return;
  const end = parser.types.findTypeEnd(parser.index + 1);
  if (isDecorated) takeMetadataType(parser, end);
  else parser.eraseTypes(end);
}

export function eraseTypeParameters(parser: Parser): void {
  if (parser.isTypeSyntax("<")) parser.eraseTypes(parser.types.findParametersEnd(parser.index));
}

/** Erases an `extends` or `implements` clause that lists types. */
export function eraseHeritage(parser: Parser, keyword: string): void {
  if (!parser.isTypeSyntax(keyword)) return;
  do parser.eraseTypes(parser.types.findTypeEnd(parser.index + 1));
  while (parser.peek() === ",");
}

// Parses TypeScript's declarations. Enums and namespaces that hold values are not erased.

import { findTypeBody } from "../type-syntax.ts";
import {
  eraseHeritage,
  eraseTypeParameters,
  parseAnnotation,
  takeMetadataType,
} from "./annotations.ts";
import { parseBody, parseInitializer } from "./functions.ts";
import { parsePropertyKey } from "./literals.ts";
import type { Parser } from "./parser.ts";

const AMBIENT_KEYWORD =
  /^(?:const|let|var|function|async|class|abstract|enum|namespace|module|global|interface|type)$/;

function eraseTypeName(parser: Parser): void {
  parser.typeNames.add(parser.peek(1));
  parser.eraseTypes(parser.index + 2);
  eraseTypeParameters(parser);
}

function parseAlias(parser: Parser, from: number): void {
  const name = parser.peek(1);
  eraseTypeName(parser);
  parser.assert(parser.peek() === "=");
  const end = parser.types.findTypeEnd(parser.index + 1);
  parser.eraseOutput(from);
  if (parser.options.emitsMetadata) {
    // Metadata has the value that an alias resolves to, in this file or in one that imports it.
    parser.take(`<type ${name}>`);
    takeMetadataType(parser, end);
    parser.insertAfter(";");
    const binding = { name, isRenamable: false };
    parser.declarations.push({
      name,
      signature: "type",
      from,
      to: parser.output.length,
      binding,
      isRemovable: () => true,
    });
  } else parser.eraseTypes(end);
  parser.skipSemicolon();
}

function parseEnum(parser: Parser): void {
  parser.accept("const");
  parser.expect("enum");
  parser.scopes.declare(parser.takeIdentifier()).isRenamable = false;
  parser.scopes.withScope("merged", () =>
    parser.parseList("{", "}", () => {
      parsePropertyKey(parser);
      parseInitializer(parser);
    }),
  );
}

function parseNamespace(parser: Parser, from: number): void {
  parser.take("namespace");
  const name = parser.takeIdentifier();
  while (parser.accept(".")) parser.takeIdentifier();
  const bodyStart = parser.output.length;
  parser.scopes.withScope("merged", () => parseBody(parser));
  const body = parser.output.slice(bodyStart + 1, -1);
  if (body.some(({ erasedAs, isDirective }) => !erasedAs && !isDirective))
    parser.scopes.declare(name).isRenamable = false;
  else {
    parser.typeNames.add(name.text);
    parser.eraseOutput(from);
  }
}

function eraseAmbientDeclaration(parser: Parser): void {
  const { tokens, types } = parser;
  if (/^(?:const|let|var)$/.test(parser.peek())) {
    do {
      parser.assert(parser.isIdentifier(1));
      parser.eraseTypes(parser.index + 2);
      parseAnnotation(parser);
      if (parser.peek() === "=") parser.eraseTypes(types.findTypeEnd(parser.index + 1));
    } while (parser.peek() === ",");
    parser.skipSemicolon();
  } else if (parser.peek() === "function") {
    parser.assert(parser.isIdentifier(1));
    parser.eraseTypes(types.findSignatureEnd(parser.index + 2));
    parser.skipSemicolon();
  } else {
    const open = findTypeBody(tokens, parser.index);
    const hasLineBreak = parser.peek() === "module" && open > parser.index + 2;
    parser.assert(
      tokens.getText(open) === "{" &&
        !hasLineBreak &&
        !/^(?:async|type|interface)$/.test(parser.peek()),
    );
    // The members of an ambient `const enum` are inlined.
    parser.assert(
      !tokens.some(tokens.getInnerSpan(open), (_, index) =>
        tokens.hasSequence(index, "const", "enum"),
      ),
    );
    parser.eraseTypes(tokens.getNext(open));
  }
}

/**
 * Parses a declaration that only TypeScript has, if one is next. `from` is the output index of its
 * modifiers. Returns whether it is executed, or undefined if there is none.
 */
export function parseTypeDeclaration(parser: Parser, from: number): boolean | undefined {
  const text = parser.peek();
  if (!parser.options.isTypeScript) return undefined;
  if (text === "enum" || (text === "const" && parser.peek(1) === "enum")) {
    parseEnum(parser);
    return true;
  }
  if (!parser.tokens.isWord(parser.index + 1) || parser.isOnNewLine(1)) return undefined;
  if (text === "declare" && AMBIENT_KEYWORD.test(parser.peek(1))) {
    // In a namespace, an ambient export turns each use of its name into a member access.
    parser.assert(parser.peek(-1) !== "export" || parser.scopes.current === parser.scopes.root);
    parser.take();
    const isExecuted = /^(?:namespace|module)$/.test(parser.peek())
      ? undefined
      : parseTypeDeclaration(parser, from);
    if (isExecuted !== undefined) return isExecuted;
    eraseAmbientDeclaration(parser);
    parser.eraseOutput(from);
  } else if (!parser.isIdentifier(1) || /^(?:as|satisfies)$/.test(parser.peek(1))) return undefined;
  else if (text === "type") parseAlias(parser, from);
  else if (text === "interface") {
    const name = parser.peek(1);
    eraseTypeName(parser);
    eraseHeritage(parser, "extends");
    parser.assert(parser.peek() === "{");
    parser.eraseTypes(parser.types.findMembersEnd(parser.index));
    // An alias that replaces it is then compared, because its metadata may differ.
    parser.declarations.push({ name, signature: "type", from, to: parser.output.length });
    parser.eraseOutput(from);
  } else if (text === "namespace" || text === "module") {
    parseNamespace(parser, from);
    return !parser.output.at(-1)?.erasedAs;
  } else return undefined;
  return false;
}

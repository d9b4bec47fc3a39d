// Parses classes. A field without an initializer is kept, because it defines a property.

import type { Declaration } from "../../../syntax/equivalence/rules.ts";
import { eraseHeritage, eraseTypeParameters, parseAnnotation } from "./annotations.ts";
import { parseBody, parseDecorators, parseFunctionTail, parseInitializer } from "./functions.ts";
import { isKeyStart, parseMethodModifiers, parsePropertyKey } from "./literals.ts";
import type { Parser } from "./parser.ts";
import { CALL, unwrapExpression } from "./precedence.ts";
import type { Variable } from "./scopes.ts";

const TYPE_MODIFIER = /^(?:public|private|protected|readonly|override|abstract|declare)$/;

interface ClassState {
  isDecorated: boolean;
  /** Defining the class reads no variable and has no effect. */
  isInert: boolean;
  /** A decorator or a computed key may depend on the order of the methods. */
  isOrdered: boolean;
  methods: Declaration[];
}

function parseModifiers(parser: Parser): Set<string> {
  const modifiers = new Set<string>();
  for (;;) {
    const text = parser.peek();
    const isType = parser.options.isTypeScript && TYPE_MODIFIER.test(text);
    const isModifier =
      text === "static" || ((isType || text === "accessor") && !parser.isOnNewLine(1));
    if (!isModifier || !isKeyStart(parser, 1)) return modifiers;
    const key = /^(?:public|private|protected)$/.test(text) ? "accessibility" : text;
    parser.assert(!modifiers.has(key));
    modifiers.add(key);
    if (isType) parser.eraseTypes();
    else parser.take();
  }
}

/** Whether a parameter in the signature at the current token has a decorator. */
function hasParameterDecorator({ tokens, types, index }: Parser): boolean {
  return tokens.hasTopLevel(tokens.getInnerSpan(types.findParametersEnd(index)), "@");
}

function parseMember(parser: Parser, state: ClassState): void {
  const hasDirective = parser.flushDirectives();
  const from = parser.output.length;
  let isDecorated = parseDecorators(parser);
  const modifiers = parseModifiers(parser);
  if (parser.isTypeSyntax("[") && parser.peek(2) === ":") {
    parser.eraseTypes(parser.tokens.getNext(parser.index));
    parseAnnotation(parser);
    parser.skipSemicolon();
    parser.eraseOutput(from);
    return;
  }
  const hasMethodModifier = parseMethodModifiers(parser);
  const variable = parser.peek()[0] === "#" ? parser.scopes.declare(parser.take()) : undefined;
  const name = variable?.name ?? parsePropertyKey(parser);
  if (parser.isTypeSyntax("?") || parser.isTypeSyntax("!")) parser.eraseTypes();

  let isTypeOnly = modifiers.has("declare") || modifiers.has("abstract");
  if (/^[(<]$/.test(parser.peek())) {
    isDecorated ||= hasParameterDecorator(parser) || (state.isDecorated && name === "constructor");
    const hasBody = parseFunctionTail(parser, { isDecorated });
    parser.assert(!(isTypeOnly && hasBody) && !modifiers.has("readonly"));
    isTypeOnly = !hasBody;
    if (isTypeOnly) parser.skipSemicolon();
    if (variable) variable.namesFunction = true;
    const signature = modifiers.has("static") ? "static method" : "method";
    const isRemovable = (): boolean => variable !== undefined && !variable.isPublic;
    if (name !== undefined && !isTypeOnly && !hasDirective)
      state.methods.push({
        name,
        signature,
        from,
        to: parser.output.length,
        binding: variable,
        isRemovable,
      });
  } else {
    parser.assert(!hasMethodModifier);
    parseAnnotation(parser, isDecorated);
    const value = parser.scopes.withScope("parameters", () => parseInitializer(parser, variable));
    parser.assert(!(isTypeOnly && value));
    if (modifiers.has("declare")) parser.insertAfter("<declare>");
    parser.endStatement();
    if (modifiers.has("static") && value && !value.isInert) state.isInert = false;
  }
  if (isDecorated && variable) variable.isPublic = true;
  if (isTypeOnly && !isDecorated) parser.eraseOutput(from);
  else if (isDecorated || name === undefined) [state.isOrdered, state.isInert] = [true, false];
}

function parseMembers(parser: Parser, state: ClassState): void {
  parser.expect("{");
  const anchor = parser.output.length;
  while (parser.peek() !== "}") {
    if (parser.skip(";")) continue;
    if (parser.peek() === "static" && parser.peek(1) === "{") {
      parser.take();
      parseBody(parser);
      state.isInert = false;
    } else parseMember(parser, state);
  }
  parser.expect("}");
  for (const method of state.methods)
    parser.declarations.push({ ...method, anchor: state.isOrdered ? undefined : anchor });
}

export const isClassStart = (parser: Parser): boolean =>
  parser.peek() === "class" ||
  (parser.isTypeSyntax("abstract") && parser.peek(1) === "class" && !parser.isOnNewLine(1));

/** Parses a class after its decorators, and declares its name in the current scope. */
export function parseClass(
  parser: Parser,
  isDecorated: boolean,
): { variable: Variable | undefined; isInert: boolean } {
  if (parser.isTypeSyntax("abstract")) parser.eraseTypes();
  parser.expect("class");
  const isNamed = parser.isIdentifier() && parser.peek() !== "implements";
  const variable = isNamed ? parser.scopes.declare(parser.takeIdentifier()) : undefined;
  // Every instance exposes the name of its class.
  if (variable) variable.isRenamable = false;
  eraseTypeParameters(parser);
  const state: ClassState = {
    isDecorated,
    isInert: !isDecorated,
    isOrdered: isDecorated,
    methods: [],
  };
  if (parser.accept("extends")) {
    unwrapExpression(parser.grammar.parseLeftHandSide(parser), CALL);
    if (parser.isTypeSyntax("<")) parser.eraseTypes(parser.types.findArgumentsEnd(parser.index));
    state.isInert = false;
  }
  eraseHeritage(parser, "implements");
  parser.scopes.withScope("class", () => parseMembers(parser, state));
  return { variable, isInert: state.isInert };
}

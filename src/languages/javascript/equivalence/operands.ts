// Parses primary expressions, with their member accesses and calls.

import { createWordSet } from "../../../syntax/structure/outline.ts";
import { isClassStart, parseClass } from "./classes.ts";
import {
  isFunctionStart,
  parseDecorators,
  parseFunctionExpression,
  parseFunctionTail,
} from "./functions.ts";
import { parseJsxElement } from "./jsx.ts";
import {
  getQuotedName,
  normalizeNumber,
  normalizeSpecifier,
  normalizeString,
  parseMethodModifiers,
  parsePropertyKey,
} from "./literals.ts";
import type { Parser } from "./parser.ts";
import {
  ASSIGNMENT,
  BINARY_PRECEDENCE,
  CALL,
  type Expression,
  MEMBER,
  OPTIONAL_CHAIN,
  SEQUENCE,
  unwrapExpression,
} from "./precedence.ts";
import { isOnNewLine } from "./type-scanner.ts";

/** Standard functions that call an argument and do not read its name. */
const CALLBACK_RECEIVERS = createWordSet(
  `map flatMap filter forEach find findIndex findLast findLastIndex some every reduce reduceRight
  sort toSorted replace replaceAll then catch finally setTimeout setInterval setImmediate
  queueMicrotask addEventListener removeEventListener`,
);

/** Parses an element or an argument. A spread is never inert. */
function parseElement(parser: Parser): Expression {
  const isSpread = parser.accept("...");
  const value = unwrapExpression(parser.grammar.parseAssignment(parser), ASSIGNMENT);
  return isSpread ? { precedence: ASSIGNMENT } : value;
}

/** Returns whether the property is inert. */
function parseProperty(parser: Parser): boolean | undefined {
  if (parser.peek() === "...") return parseElement(parser).isInert;
  if (parser.isIdentifier() && /^[,}=]$/.test(parser.peek(1))) {
    // Unlike `__proto__: value`, the shorthand defines a property.
    parser.insert(parser.peek() === "__proto__" ? "<own __proto__>" : parser.peek());
    parser.insert(":");
    return parseElement(parser).isInert;
  }
  const hasModifier = parseMethodModifiers(parser);
  const isStaticKey = parsePropertyKey(parser) !== undefined;
  if (!hasModifier && parser.accept(":")) return parseElement(parser).isInert && isStaticKey;
  parser.assert(parseFunctionTail(parser));
  return isStaticKey;
}

function parseCollection(parser: Parser): Expression {
  let isInert = true;
  if (parser.peek() === "{") {
    parser.insert("<object>");
    parser.parseList("{", "}", () => {
      if (!parseProperty(parser)) isInert = false;
    });
  } else
    parser.parseList("[", "]", () => {
      if (parser.peek() !== "," && !parseElement(parser).isInert) isInert = false;
    });
  return { precedence: MEMBER, form: "pattern", isInert };
}

function parseTemplate(parser: Parser): void {
  parser.expect("`");
  while (!parser.accept("`")) {
    if (parser.accept("${")) {
      unwrapExpression(parser.grammar.parseExpression(parser), SEQUENCE);
      parser.take("}$");
    } else parser.take(`<text>${parser.tokens.all[parser.index]?.text}`);
  }
}

function parseArguments(parser: Parser): void {
  const callee = parser.output.findLast(({ erasedAs }) => !erasedAs)?.text ?? "";
  parser.parseList("(", ")", () => {
    const { reference } = parseElement(parser);
    if (reference && CALLBACK_RECEIVERS.has(callee)) reference.isCalled = true;
  });
}

function parseNew(parser: Parser): Expression {
  parser.expect("new");
  if (parser.peek() === ".") return { precedence: MEMBER };
  unwrapExpression(parseLeftHandSide(parser, false), MEMBER);
  if (parser.peek() === "(") parseArguments(parser);
  else for (const text of "()") parser.insertAfter(text);
  return { precedence: MEMBER };
}

function parseClassExpression(parser: Parser): Expression {
  parser.insert("<expression>");
  const isDecorated = parseDecorators(parser);
  const { variable, isInert } = parser.scopes.withScope("block", () =>
    parseClass(parser, isDecorated),
  );
  return { precedence: MEMBER, form: variable ? undefined : "class", isInert };
}

function parsePrimary(parser: Parser): Expression {
  const [text, kind] = [parser.peek(), parser.tokens.getKind(parser.index)];
  if (kind === "string" || kind === "number") {
    const isSpecifier = parser.peek(-1) === "(" && /^(?:require|import)$/.test(parser.peek(-2));
    const normalize = isSpecifier && parser.peek(-3) !== "." ? normalizeSpecifier : normalizeString;
    parser.take(kind === "number" ? normalizeNumber(text) : normalize(parser));
    // Arithmetic on a BigInt can throw.
    return { precedence: MEMBER, form: text.endsWith("n") ? undefined : "literal", isInert: true };
  }
  if (isFunctionStart(parser)) return parseFunctionExpression(parser);
  if (text === "@" || isClassStart(parser)) return parseClassExpression(parser);
  if (parser.isIdentifier())
    return { precedence: MEMBER, reference: parser.scopes.addReference(parser.takeIdentifier()) };
  if (text === "{" || text === "[") return parseCollection(parser);
  if (text === "new") return parseNew(parser);
  if (text === "(") {
    const open = parser.take();
    const inner = unwrapExpression(parser.grammar.parseExpression(parser), SEQUENCE);
    return { ...inner, parentheses: [open, parser.expect(")")] };
  }
  if (text === "`") parseTemplate(parser);
  else if (text === "<" && parser.tokens.getMatch(parser.index) > parser.index)
    parseJsxElement(parser);
  else if (text[0] === "#" && parser.peek(1) === "in") parser.scopes.addReference(parser.take());
  else {
    parser.assert(kind === "regex" || /^(?:true|false|null|this|super|import)$/.test(text));
    parser.take();
  }
  return { precedence: MEMBER, isInert: kind === "regex" || /^(?:true|false|null)$/.test(text) };
}

/** Returns the index after the type arguments at the current `<`, or -1 if it is a comparison. */
function findTypeArgumentsEnd({ tokens, types, index }: Parser): number {
  const end = types.tryFindEnd(types.findArgumentsEnd, index);
  const next = tokens.getText(end);
  const isJoined = tokens.all[end]?.start === (tokens.all[end - 1]?.start ?? 0) + 1;
  if (end < 0 || /^[-+<>]$/.test(next) || (next === "=" && isJoined)) return -1;
  const isFollowedLikeTypes =
    /^(?:[(`]|[,;:?=]$|\?\.|as$|satisfies$)/.test(next) ||
    tokens.isClosing(end) ||
    BINARY_PRECEDENCE.has(next) ||
    isOnNewLine(tokens, end);
  return isFollowedLikeTypes ? end : -1;
}

/** Consumes a postfix `!` or type arguments, and returns whether there were any. */
function eraseTypeSuffix(parser: Parser): boolean {
  const isAssertion = parser.isTypeSyntax("!") && !parser.isOnNewLine();
  const end = isAssertion
    ? parser.index + 1
    : parser.isTypeSyntax("<") && findTypeArgumentsEnd(parser);
  if (!end || end < 0) return false;
  parser.eraseTypes(end);
  return true;
}

/** Parses what follows `.` or `?.`. */
function parseMemberName(parser: Parser): Expression["reference"] {
  parser.assert(parser.tokens.isWord(parser.index));
  const token = parser.take();
  return token.text[0] === "#" ? parser.scopes.addReference(token) : undefined;
}

function parseIndex(parser: Parser): void {
  const name = parser.peek(2) === "]" ? getQuotedName(parser.peek(1)) : undefined;
  if (name) {
    parser.take(".");
    parser.take(name);
    parser.index++;
    return;
  }
  parser.expect("[");
  unwrapExpression(parser.grammar.parseExpression(parser), SEQUENCE);
  parser.expect("]");
}

/** Without `allowsCalls`, parses the callee of `new`. */
export function parseLeftHandSide(parser: Parser, allowsCalls = true): Expression {
  // In `@decorator [key]`, the bracket starts a member.
  const isDecorator = parser.peek(-1) === "@";
  let operand = parsePrimary(parser);
  for (;;) {
    if (eraseTypeSuffix(parser)) continue;
    const text = parser.peek();
    const isCall = text === "(" && allowsCalls;
    const isTemplate = text[0] === "`";
    if (!(isCall || isTemplate || text === "." || text === "?." || (text === "[" && !isDecorator)))
      return operand;
    // Parentheses end an optional chain, so they stay around one.
    unwrapExpression(operand, allowsCalls ? CALL : MEMBER);
    let precedence = operand.parentheses ? MEMBER : operand.precedence;
    let reference: Expression["reference"];
    if (isCall) {
      if (operand.reference) operand.reference.isCalled = true;
      parseArguments(parser);
      precedence = Math.min(precedence, CALL);
    } else if (text === "`") parseTemplate(parser);
    else if (isTemplate) parser.take();
    else if (text === "[") parseIndex(parser);
    else if (parser.accept(".")) reference = parseMemberName(parser);
    else {
      parser.expect("?.");
      precedence = OPTIONAL_CHAIN;
      if (!/^[([<]$/.test(parser.peek())) {
        parser.insert(".");
        reference = parseMemberName(parser);
      }
    }
    operand = { precedence, reference };
  }
}

/** Marks the variables that `target` assigns. `firstReference` indexes its first reference. */
export function markWrites(parser: Parser, target: Expression, firstReference: number): void {
  if (target.reference) target.reference.isWrite = true;
  else if (target.form === "pattern")
    for (const reference of parser.scopes.references.slice(firstReference))
      reference.isWrite = true;
  // Parentheses around an identifier stop a function from taking its name.
  if (!target.reference && !target.form) unwrapExpression(target, CALL);
}

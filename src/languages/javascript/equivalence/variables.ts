// Parses variable declarations, and writes each with the strictest keyword that keeps its meaning.

import type { CodeToken } from "../../../syntax/equivalence/rules.ts";
import { parseAnnotation } from "./annotations.ts";
import { parseInitializer, parsePattern } from "./functions.ts";
import type { Parser } from "./parser.ts";
import type { Reference, Scope, Variable } from "./scopes.ts";

export interface Declarator {
  /** Undefined for a pattern. */
  variable: Variable | undefined;
  isInert: boolean;
}

/** Returns the keyword of the variable declaration at the current token, if there is one. */
export function peekVariableKeyword(parser: Parser): string | undefined {
  const text = parser.peek();
  if (text === "var" || (text === "const" && parser.peek(1) !== "enum")) return text;
  if (text === "let")
    return parser.isIdentifier(1) || /^[[{]$/.test(parser.peek(1)) ? text : undefined;
  const offset = text === "await" ? 1 : 0;
  const isUsing =
    parser.peek(offset) === "using" &&
    parser.isIdentifier(offset + 1) &&
    !parser.isOnNewLine(offset + 1) &&
    parser.peek(offset + 1) !== "of";
  return isUsing ? `${offset ? "await " : ""}using` : undefined;
}

/** Consumes the keyword that `peekVariableKeyword` returned, without output. */
export function skipVariableKeyword(parser: Parser, keyword: string): void {
  parser.index += keyword.split(" ").length;
}

function isInLoop(start: Scope): boolean {
  for (let scope: Scope | undefined = start; scope && scope.kind !== "body"; scope = scope.parent)
    if (scope.kind === "loop") return true;
  return false;
}

/** Whether `let` in `block` would give the same value to every reference of a `var`. */
function canBeLexical(
  { references, isPublic, scope: owner }: Variable,
  block: Scope,
  { isInitialized, end }: { isInitialized: boolean; end: number },
): boolean {
  const isRepeated = isInLoop(block);
  const isSafe = ({ scope: start, declared, position }: Reference): boolean => {
    if (declared || position <= end) return false;
    for (let scope: Scope | undefined = start; scope !== block; scope = scope.parent)
      if (!scope || scope.isHoisted || (isRepeated && /parameters|class/.test(scope.kind)))
        return false;
    return true;
  };
  return (
    !isPublic &&
    owner.kind === "body" &&
    block.kind !== "switch" &&
    (isInitialized || !isRepeated) &&
    references[0]?.declared !== undefined &&
    references.slice(1).every(isSafe)
  );
}

/** Parses one declarator, preceded in the output by its `keyword`. */
export function parseDeclarator(parser: Parser, keyword: string): Declarator {
  const { scopes } = parser;
  const keywordToken: CodeToken = parser.insert(keyword);
  const firstReference = scopes.references.length;
  const variable = parsePattern(parser, keyword === "var");
  const variables = scopes.references
    .slice(firstReference)
    .flatMap(({ declared }) => declared ?? []);
  if (parser.isTypeSyntax("!") && !parser.isOnNewLine()) parser.eraseTypes();
  parseAnnotation(parser);
  const value = parseInitializer(parser, variable);
  const isIterated = scopes.current.kind === "loop" && /^(?:of|in)$/.test(parser.peek());
  const isInitialized = value !== undefined || isIterated;
  parser.assert(isInitialized || keyword !== "const");

  const block = scopes.current;
  // The iterated expression is evaluated before the variable is initialized.
  const end = isIterated ? parser.tokens.getEnclosingSpan(parser.index).to : parser.index;
  parser.finalizers.push(() => {
    if (scopes.isDynamic || block.parent?.kind === "merged") return;
    if (keyword === "var" && variable && canBeLexical(variable, block, { isInitialized, end }))
      keywordToken.text = "let";
    const isConstant = variables.every(({ references }) =>
      references.every(({ isWrite }) => !isWrite),
    );
    if (keywordToken.text === "let" && isInitialized && isConstant) keywordToken.text = "const";
  });
  const isInert = (value?.isInert ?? value === undefined) && !keyword.endsWith("using");
  return { variable, isInert };
}

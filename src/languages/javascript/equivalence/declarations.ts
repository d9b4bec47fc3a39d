// Parses the statements that declare or export, and records which can be moved or removed.

import type { Declaration } from "../../../syntax/equivalence/rules.ts";
import { isClassStart, parseClass } from "./classes.ts";
import { parseAssignment } from "./expressions.ts";
import {
  isFunctionStart,
  parseDecorators,
  parseFunctionKeywords,
  parseFunctionTail,
} from "./functions.ts";
import { parseExportList, parseImport, parseRequire } from "./modules.ts";
import type { Parser } from "./parser.ts";
import { ASSIGNMENT, unwrapExpression } from "./precedence.ts";
import type { Variable } from "./scopes.ts";
import { parseTypeDeclaration } from "./type-declarations.ts";
import { parseDeclarator, peekVariableKeyword, skipVariableKeyword } from "./variables.ts";

/**
 * Where a declaration can move: a "hoisted" one anywhere in its scope, an "import" or an "inert"
 * one among its neighbours of the same kind, and a "fixed" one nowhere. Only "fixed" has an effect.
 */
export interface ParsedDeclaration {
  mobility: "hoisted" | "import" | "inert" | "fixed";
  declaration?: Declaration;
}

const FIXED: ParsedDeclaration[] = [{ mobility: "fixed" }];

const wrapImports = (declarations: Declaration[] | undefined): ParsedDeclaration[] =>
  declarations?.map((declaration) => ({ mobility: "import", declaration })) ?? FIXED;

function createDeclaration(parser: Parser, binding: Variable, from: number): Declaration {
  const isRemovable = (): boolean =>
    !binding.isPublic && binding.references.filter(({ declared }) => declared).length === 1;
  return { name: binding.name, from, to: parser.output.length, binding, isRemovable };
}

function parseFunctionDeclaration(parser: Parser, from: number): ParsedDeclaration[] {
  const { scopes } = parser;
  parseFunctionKeywords(parser);
  const name = parser.isIdentifier() ? parser.takeIdentifier() : undefined;
  if (!parseFunctionTail(parser, { isHoisted: true })) {
    parser.skipSemicolon();
    parser.eraseOutput(from);
    return [];
  }
  if (!name) return FIXED;
  const variable = scopes.declare(name);
  variable.namesFunction = true;
  if (scopes.current.kind !== "body") parser.hasBlockFunction = true;
  return [{ mobility: "hoisted", declaration: createDeclaration(parser, variable, from) }];
}

/** Writes each declarator as a statement of its own. */
function parseVariables(parser: Parser, keyword: string, start: number, isExported: boolean) {
  const parsed: ParsedDeclaration[] = [];
  skipVariableKeyword(parser, keyword);
  for (let from = start, hasNext = true; hasNext; from = parser.output.length) {
    if (isExported && from > start) parser.insert("export");
    const { variable, isInert } = parseDeclarator(parser, keyword);
    hasNext = parser.skip(",");
    if (hasNext) parser.insertAfter(";");
    else parser.endStatement();
    parsed.push({
      mobility: variable && isInert ? "inert" : "fixed",
      declaration: variable && createDeclaration(parser, variable, from),
    });
  }
  return parsed;
}

function parseUnexported(
  parser: Parser,
  from: number,
  { isDecorated = false, isExported = false },
): ParsedDeclaration[] | undefined {
  if (parseDecorators(parser) || isDecorated || isClassStart(parser)) {
    const hasDecorator = parser.output.slice(from).some(({ text }) => text === "@");
    const { variable, isInert } = parseClass(parser, hasDecorator);
    const declaration = variable && createDeclaration(parser, variable, from);
    return [{ mobility: variable && isInert ? "inert" : "fixed", declaration }];
  }
  if (isFunctionStart(parser)) return parseFunctionDeclaration(parser, from);
  const keyword = peekVariableKeyword(parser);
  if (keyword) return parseVariables(parser, keyword, from, isExported);
  const isExecuted = parseTypeDeclaration(parser, from);
  return isExecuted === undefined ? undefined : isExecuted ? FIXED : [];
}

function parseExport(parser: Parser, from: number, isDecorated: boolean): ParsedDeclaration[] {
  const { scopes } = parser;
  if (scopes.current === scopes.root) parser.isModule = true;
  if (/^[{*]$/.test(parser.peek(parser.peek(1) === "type" ? 2 : 1))) {
    parser.index++;
    return wrapImports(parseExportList(parser));
  }
  parser.expect("export");
  const isValue = parser.accept("default") || parser.accept("=");
  const firstReference = scopes.references.length;
  const scope = scopes.current;
  const parsed =
    parser.peek() === "import" && !isValue
      ? wrapImports(parseImport(parser))
      : parseUnexported(parser, from, { isDecorated, isExported: true });
  if (parsed) {
    for (const reference of scopes.references.slice(firstReference))
      if (reference.declared && reference.scope === scope) reference.declared.isPublic = true;
    return parsed;
  }
  parser.assert(isValue);
  unwrapExpression(parseAssignment(parser), ASSIGNMENT);
  parser.endStatement();
  return FIXED;
}

/** Returns undefined if the next statement is not a declaration, and nothing for an erased one. */
export function parseDeclaration(parser: Parser): ParsedDeclaration[] | undefined {
  const from = parser.output.length;
  if (parser.peek() === "import" && !/^[(.]$/.test(parser.peek(1)))
    return wrapImports(parseImport(parser));
  const required = parser.scopes.current === parser.scopes.root && parseRequire(parser);
  if (required) return wrapImports(required);
  const isDecorated = parseDecorators(parser);
  return parser.peek() === "export"
    ? parseExport(parser, from, isDecorated)
    : parseUnexported(parser, from, { isDecorated });
}

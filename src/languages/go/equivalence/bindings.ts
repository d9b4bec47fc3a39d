// Finds the local variables of a Go file, and tells references to them from fields and labels.

import type { NameRole, ScopedName } from "../../../syntax/equivalence/scoped-names.ts";
import type { Span, TokenList } from "../../../syntax/token-list.ts";
import { findBlockStatements, isMemberAccess, isStatementStart } from "../grammar.ts";
import type { GoPackage } from "./package.ts";

const TYPE_KEYWORD = /^(?:chan|func|interface|map|struct)$/;

/** Returns the index after the statement, or the part of a header, that contains `index`. */
const findStatementEnd = (tokens: TokenList, index: number): number =>
  tokens.skipUntil(index + 1, (text, next) => text === ";" || isStatementStart(tokens, next));

/** Returns the end of the block or the case clause that contains `index`. */
const findClauseEnd = (tokens: TokenList, index: number): number =>
  tokens.skipUntil(index, /^(?:case|default)$/);

/** Returns the brace after the signature at `from`, or -1 if the signature is a type. */
function findBody(tokens: TokenList, from: number): number {
  const end = tokens.skipUntil(
    from + 1,
    (text, index) =>
      isStatementStart(tokens, index) ||
      /^[,;=:]$/.test(text) ||
      (text === "{" && !TYPE_KEYWORD.test(tokens.getText(index - 1))),
  );
  const isElementType = /^(?:\]|\*|chan)$/.test(tokens.getText(from - 1));
  return tokens.getText(end) === "{" && !isElementType ? end : -1;
}

/** A parameter list either names all of its parameters or none. */
function findParameterNames(tokens: TokenList, open: number): number[] {
  const items = tokens.getItems(open);
  const isNamed = ({ from, to }: Span): boolean =>
    tokens.isWord(from) &&
    !TYPE_KEYWORD.test(tokens.getText(from)) &&
    tokens.getText(from + 1) !== "." &&
    tokens.skipBracket(from + 1, "[") < to;
  return items.some(isNamed) ? items.map(({ from }) => from) : [];
}

function findFunctionNames(tokens: TokenList, keyword: number): ScopedName[] {
  const body = findBody(tokens, keyword);
  // After a parameter list, `func` starts a result type.
  if (body < 0 || (tokens.getText(keyword - 1) === ")" && !isStatementStart(tokens, keyword)))
    return [];
  const names: ScopedName[] = [];
  for (let index = keyword + 1; index < body; index = tokens.getNext(index)) {
    if (tokens.getText(index) === "func") break;
    if (tokens.getText(index) === "(")
      for (const name of findParameterNames(tokens, index))
        names.push({ index: name, scope: tokens.getInnerSpan(body) });
  }
  return names;
}

/**
 * Returns the brace that opens the block of the header in which `from` is. A brace of a composite
 * or function literal is followed by more of the header.
 */
function findHeaderBlock(tokens: TokenList, from: number): number {
  return tokens.skipUntil(from, (text, index) => {
    const next = tokens.getNext(index);
    return (
      text === "{" &&
      (/^(?:else|;)$/.test(tokens.getText(next)) ||
        tokens.isClosing(next) ||
        isStatementStart(tokens, next))
    );
  });
}

/**
 * Returns the scope of the names that the `:=` at `operator` declares. `first` is the first name.
 */
function findShortDeclarationScope(tokens: TokenList, first: number, operator: number): Span {
  const keyword = tokens.getText(first - 1);
  if (keyword === "case")
    return { from: tokens.skipUntil(operator, ":"), to: findClauseEnd(tokens, operator) };
  const statementEnd = findStatementEnd(tokens, operator);
  // After a semicolon, it may be the guard of a type switch.
  if (!/^(?:if|for|switch|;)$/.test(keyword))
    return { from: statementEnd, to: findClauseEnd(tokens, statementEnd) };
  const block = findHeaderBlock(tokens, operator);
  if (keyword === ";" && !tokens.hasSequence(block - 3, "(", "type", ")"))
    return { from: statementEnd, to: findStatementEnd(tokens, statementEnd + 1) };
  let last = block;
  while (tokens.getText(tokens.getNext(last)) === "else")
    last = findHeaderBlock(tokens, tokens.getNext(last));
  return { from: Math.min(statementEnd, block), to: tokens.getMatch(last) };
}

function findShortDeclarationNames(tokens: TokenList, operator: number): ScopedName[] {
  const indexes = [operator - 1];
  while (tokens.getText((indexes[0] ?? 0) - 1) === ",") indexes.unshift((indexes[0] ?? 0) - 2);
  const scope = findShortDeclarationScope(tokens, indexes[0] ?? 0, operator);
  return indexes.map((index) => ({ index, scope }));
}

/** Returns the specifications of the `var`, `const` or `type` declaration at `keyword`. */
export function findSpecifications(tokens: TokenList, keyword: number): Span[] {
  return tokens.getText(keyword + 1) === "("
    ? findBlockStatements(tokens, keyword + 1)
    : [{ from: keyword + 1, to: findStatementEnd(tokens, keyword + 1) }];
}

/** Returns the indexes of the comma-separated names at the start of a specification. */
export function listSpecifiedNames(tokens: TokenList, { from }: Span): number[] {
  const indexes = [from];
  for (let index = from; tokens.getText(index + 1) === ","; index += 2) indexes.push(index + 2);
  return indexes;
}

/** `region` is one top-level declaration. */
export function findLocalNames(tokens: TokenList, region: Span): ScopedName[] {
  const names: ScopedName[] = [];
  for (let index = region.from; index < region.to; index++) {
    const text = tokens.getText(index);
    if (text === "func") names.push(...findFunctionNames(tokens, index));
    else if (text === ":=") names.push(...findShortDeclarationNames(tokens, index));
    else if ((text === "var" || text === "const") && index > region.from)
      for (const specification of findSpecifications(tokens, index)) {
        const scope = { from: specification.to, to: findClauseEnd(tokens, index) };
        for (const name of listSpecifiedNames(tokens, specification))
          names.push({ index: name, scope });
      }
  }
  return names.filter(({ index }) => tokens.isWord(index)).map((name) => ({ ...name, region }));
}

/** The key of a struct literal is a field, and the key of a map or a slice is an expression. */
function getKeyRole(tokens: TokenList, open: number, goPackage: GoPackage): NameRole {
  const isElided = /^[{,:]$/.test(tokens.getText(open - 1));
  const typeName = (isElided ? tokens.getParent(open) : open) - 1;
  const beforeName = tokens.getText(typeName - 1);
  const isElementType =
    beforeName === "]" || (beforeName === "*" && tokens.getText(typeName - 2) === "]");
  if (!tokens.isWord(typeName) || beforeName === ".") return "unknown";
  if (!isElided && isElementType) return "variable";
  // An elided type is that of the elements only after a colon or in a slice.
  const isElement =
    tokens.getText(open - 1) === ":" || tokens.getText(tokens.getNext(open)) !== ":";
  const bracket = tokens.getMatch(beforeName === "*" ? typeName - 2 : typeName - 1);
  const isNested = /^[\]*]$/.test(
    tokens.getText(bracket - (tokens.getText(bracket - 1) === "map" ? 2 : 1)),
  );
  const isKnown = !isElided || (isElementType && isElement && !isNested);
  return isKnown && goPackage.isStruct(tokens.getText(typeName)) ? "unrelated" : "unknown";
}

export function getGoRole(tokens: TokenList, index: number, goPackage: GoPackage): NameRole {
  if (isMemberAccess(tokens, index)) return "unrelated";
  const open = tokens.getParent(index);
  if (tokens.getText(open) !== "{") {
    // The name of a method.
    const isMethod =
      open < 0 && tokens.getText(index - 1) === ")" && tokens.getText(index + 1) === "(";
    return isMethod ? "unknown" : "variable";
  }
  if (/^(?:struct|interface)$/.test(tokens.getText(open - 1))) return "unknown";
  if (tokens.getText(index - 1) === "type") return "unknown";
  const isKey = tokens.getText(index + 1) === ":" && /^[{,]$/.test(tokens.getText(index - 1));
  if (!isKey) return "variable";
  return tokens.getText(open + 1) === "case" ? "variable" : getKeyRole(tokens, open, goPackage);
}

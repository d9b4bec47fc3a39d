// Parses Python statements and blocks by indentation, with helpers for strings and identifiers.

import type { Token } from "../../syntax/lexer.ts";
import type { Span, TokenList } from "../../syntax/token-list.ts";

/** A logical line and its indented block. The span covers both. */
export interface PythonStatement extends Span {
  /** The end of the logical line. */
  headEnd: number;
  /** The index of the first token after any `async`. */
  keyword: number;
  parent: PythonStatement | undefined;
}

/** A function or a class. */
export interface PythonDeclaration {
  statement: PythonStatement;
  name: string;
  isClass: boolean;
  decorators: Span;
  /** Everything after the name: parameters or base classes, and the block. */
  body: Span;
  /** The enclosing function or class. */
  owner: PythonDeclaration | undefined;
}

export const isLineBreak = (text: string): boolean => text.startsWith("\n");

/** Whether `index` is a line break or outside the file. */
export const isLineEnd = (tokens: TokenList, index: number): boolean =>
  index < 0 || index >= tokens.all.length || isLineBreak(tokens.getText(index));

/** Matches the start of an f-string or a t-string. */
export const INTERPOLATED_STRING = /^r?[ft]/i;

/** `lazy` is a soft keyword: it is an identifier unless an import follows. */
export const isImportStatement = (tokens: TokenList, from: number): boolean =>
  /^(?:import|from)$/.test(tokens.getText(tokens.getText(from) === "lazy" ? from + 1 : from));

export function findPythonStatements(tokens: TokenList): PythonStatement[] {
  const statements: PythonStatement[] = [];
  const stack: { indent: number; statement: PythonStatement }[] = [];
  const { length } = tokens.all;
  for (let index = 0; index < length;) {
    const indent = isLineBreak(tokens.getText(index)) ? tokens.getText(index++).length : 1;
    const headEnd = tokens.findIndexOrEnd({ from: index, to: length }, isLineBreak);
    const keyword = tokens.getText(index) === "async" ? index + 1 : index;
    while ((stack.at(-1)?.indent ?? 0) >= indent) stack.pop();
    const statement = {
      from: index,
      to: headEnd,
      headEnd,
      keyword,
      parent: stack.at(-1)?.statement,
    };
    for (const outer of stack) outer.statement.to = headEnd;
    stack.push({ indent, statement });
    statements.push(statement);
    index = headEnd;
  }
  return statements;
}

export function findPythonDeclarations(
  tokens: TokenList,
  statements: PythonStatement[],
): PythonDeclaration[] {
  const declarations = new Map<PythonStatement | undefined, PythonDeclaration>();
  let decoratedFrom: number | undefined;
  for (const statement of statements) {
    const { from, to, keyword } = statement;
    if (/^(def|class)$/.test(tokens.getText(keyword))) {
      let outer = statement.parent;
      while (outer && !declarations.has(outer)) outer = outer.parent;
      declarations.set(statement, {
        statement,
        name: tokens.getText(keyword + 1),
        isClass: tokens.getText(keyword) === "class",
        decorators: { from: decoratedFrom ?? from, to: from },
        body: { from: keyword + 2, to },
        owner: declarations.get(outer),
      });
    }
    decoratedFrom = tokens.getText(from) === "@" ? (decoratedFrom ?? from) : undefined;
  }
  return [...declarations.values()];
}

/** Returns the innermost statement that contains the token at `index`. */
export const findEnclosingStatement = (
  statements: PythonStatement[],
  index: number,
): PythonStatement | undefined => statements.findLast(({ from }) => from <= index);

export const unquotePythonString = (literal: string): string =>
  literal.replace(/^\w*("""|'''|"|')(.*?)\1?$/s, "$2");

export const findStringValues = (tokens: TokenList, span: Span): string[] =>
  tokens
    .slice(span)
    .flatMap(({ kind, text }) => (kind === "string" ? [unquotePythonString(text)] : []));

/** Returns the token itself if it is a word, or the identifiers in the fields of an f-string. */
export function getTokenIdentifiers({ kind, text }: Token): string[] {
  if (kind === "word") return [text];
  const fields =
    kind === "string" && INTERPOLATED_STRING.test(text) ? text.match(/\{[^{}]*/g) : null;
  return fields?.join(" ").match(/[\p{L}_][\p{L}\p{N}_]*/gu) ?? [];
}

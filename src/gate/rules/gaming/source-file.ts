// A changed source file as the detectors read it: tokens, functions, statements and added lines.

import { getLanguage, getSyntaxForPath } from "../../../languages/registry.ts";
import { createLazy } from "../../../syntax/memoize.ts";
import { guardStackOverflow } from "../../../syntax/nesting-limit.ts";
import { Outline } from "../../../syntax/structure/outline.ts";
import type { SuspectPatterns } from "../../../syntax/suspect-patterns.ts";
import {
  containsIndex,
  listIndexes,
  type Span,
  type TokenList,
} from "../../../syntax/token-list.ts";

export interface Declaration extends Span {
  name: string;
  /** The index of the last token of its header. */
  headerEnd: number;
}

export interface FunctionDeclaration extends Declaration {
  parameters: Span;
}

export interface ParsedSource {
  tokens: TokenList;
  /** The text with comments replaced by spaces, so that offsets are kept. */
  code: string;
  functions: FunctionDeclaration[];
  types: Declaration[];
  /** The token indexes of each statement, without those of the statements in its blocks. */
  statements: number[][];
}

export interface SourceFile {
  path: string;
  text: string;
  patterns: SuspectPatterns;
  addedLines: Set<number>;
  /** The text of `addedLines`. A detector tests it first, so that most files are never parsed. */
  addedText: string;
  parse(): ParsedSource;
}

class DeclarationCollector extends Outline {
  readonly functions: FunctionDeclaration[] = [];
  readonly types: Declaration[] = [];

  override declareType(declaration: Declaration): void {
    super.declareType(declaration);
    this.types.push(declaration);
  }

  override declareFunction(declaration: Declaration, parameters: Span): void {
    super.declareFunction(declaration, parameters);
    this.functions.push({
      ...declaration,
      name: declaration.name.replace(/.*[.:]/, ""),
      parameters,
    });
  }
}

function blankComments(text: string, tokens: TokenList): string {
  let [code, offset] = ["", 0];
  for (const token of tokens.all) {
    code += text.slice(offset, token.start).replace(/\S/g, " ") + token.text;
    offset = token.start + token.text.length;
  }
  return code;
}

/** Returns undefined if the language of `path` has no suspect patterns. */
export function createSourceFile(
  path: string,
  text: string,
  addedLines: number[],
): SourceFile | undefined {
  const [language, syntax] = [getLanguage(path), getSyntaxForPath(path)];
  const patterns = language?.loadSuspectPatterns?.();
  if (!language || !syntax || !patterns) return undefined;
  const parse = (): ParsedSource => {
    const outline = new DeclarationCollector(syntax, text);
    const structure = outline.buildStructure(language.loadStructure());
    const { tokens, functions, types } = outline;
    const statements = Map.groupBy(tokens.all.keys(), (index) => {
      const line = tokens.getLine(index);
      return structure.getStatementLine(line) ?? line;
    });
    return {
      tokens,
      functions,
      types,
      code: blankComments(text, tokens),
      statements: [...statements.values()],
    };
  };
  const lines = text.split("\n");
  return {
    path,
    text,
    patterns,
    addedLines: new Set(addedLines),
    addedText: addedLines.map((line) => lines[line - 1]).join("\n"),
    parse: createLazy(() => guardStackOverflow(path, parse)),
  };
}

export const isTokenAdded = (file: SourceFile, index: number): boolean =>
  file.addedLines.has(file.parse().tokens.getLine(index));

export const hasAddedToken = (file: SourceFile, span: Span): boolean =>
  listIndexes(span).some((index) => isTokenAdded(file, index));

export const findInnermost = <T extends Span>(declarations: T[], index: number): T | undefined =>
  declarations.findLast((declaration) => containsIndex(declaration, index));

export const getBodySpan = ({ headerEnd, to }: Declaration): Span => ({ from: headerEnd + 1, to });

/** Returns the code of the tokens at `indexes`, with a space only between two words. */
export const formatTokens = (tokens: TokenList, indexes: number[]): string =>
  indexes
    .map(
      (index) =>
        (tokens.isWord(index) && tokens.isWord(index - 1) ? " " : "") + tokens.getText(index),
    )
    .join("")
    .trim();

/** Returns the matches of the global `pattern` that start at a token other than a literal. */
export function findCodeMatches(
  file: SourceFile,
  pattern: RegExp,
): { match: RegExpExecArray; index: number }[] {
  const { code, tokens } = file.parse();
  return [...code.matchAll(pattern)].flatMap((match) => {
    const index = tokens.all.findIndex(({ start }) => start === match.index);
    return tokens.getText(index) && !tokens.isLiteral(index) ? [{ match, index }] : [];
  });
}

// Defines which comments, docstrings and indentation are significant in Python.

import type { Token } from "../../syntax/lexer.ts";
import { isTrivia } from "../../syntax/lexer.ts";
import { getLineNumber } from "../../syntax/lines.ts";
import { TokenList } from "../../syntax/token-list.ts";
import {
  createAmbiguity,
  type DocComment,
  disambiguateDocKeys,
  extractSignificantTokens,
  findDirectives,
  getTokenEndOffset,
  type MarkedToken,
  type SignificantToken,
  type TriviaRules,
} from "../../syntax/trivia/rules.ts";
import { normalizePythonString, normalizePythonToken } from "./formatting.ts";
import {
  findPythonDeclarations,
  findPythonStatements,
  INTERPOLATED_STRING,
  isLineBreak,
  type PythonDeclaration,
  unquotePythonString,
} from "./statements.ts";

const DIRECTIVE = /#\s*(?:type|pragma|pylint|pyright|mypy|ruff|flake8|isort|cython|distutils)\s*:/;
/** An encoding declaration applies on the second line only if the first line has no code. */
const CODING = /^(?:[ \t\f]*(?:#.*)?\n)??[ \t\f]*#.*?coding[:=][ \t]*([-\w.]+)/;
const SCRIPT_HEADER = /^#!.*|^# \/\/\/ \S+\n(?:#.*\n)*?# \/\/\/$/gm;
const READS_DOCSTRINGS = /\b(?:__doc__|getdoc|docopt)\b/;
/** PLY reads its grammar from the docstrings of functions with these prefixes. */
const GRAMMAR_RULE = /^[pt]_/;
/**
 * A form feed or a lone backslash changes how indentation is counted, and the first line's
 * indentation has no token.
 */
const IRREGULAR_INDENTATION = /(?:^|\n)[ \t]*(?:\\\n|\f.*\S)|^[ \t]+[^\s#]/;

/** Returns each `>>>` prompt with the lines up to the next blank line. */
function extractPythonDoctests(text: string): string {
  const doctests = [...text.replaceAll("\r\n", "\n").matchAll(/^([ \t]*)>>>.*(?:\n.*\S.*)*/gm)];
  return doctests.map(([lines, indent]) => `\n${lines}`.replaceAll(`\n${indent}`, "\n")).join("");
}

/**
 * The lexer ends an f-string too early if a field uses the outer quote for more than simple
 * strings.
 */
function isTruncatedFString({ kind, text }: Token): boolean {
  if (kind !== "string" || !INTERPOLATED_STRING.test(text)) return false;
  const body = unquotePythonString(text);
  let depth = 0;
  for (let index = 0; index < body.length; index++) {
    const character = body.charAt(index);
    if (depth === 0 && body.startsWith("{{", index)) index++;
    else if (character === "{") depth++;
    else if (depth > 0 && character === "}") depth--;
    else if (depth > 0 && /["']/.test(character))
      index = Math.max(index, body.indexOf(character, index + 1));
  }
  return depth > 0;
}

const getQualifiedName = ({ name, owner }: PythonDeclaration): string =>
  owner ? `${getQualifiedName(owner)}.${name}` : name;

function findDocstrings(tokens: Token[], text: string): DocComment[] {
  const tokenList = new TokenList(tokens);
  /**
   * Finds the docstring of the body that starts at `first`. `indent` is used if the body starts on
   * the header's line.
   */
  const findDocstring = (
    first: number,
    key: string,
    name: string,
    indent: string,
  ): DocComment[] => {
    const index = isLineBreak(tokenList.getText(first)) ? first + 1 : first;
    const token = tokenList.all[index];
    if (!token) return [];
    const lineStart = index > first ? tokenList.getText(first) : `\n${indent}`;
    const before = index > first || first === 0 ? "" : lineStart;
    const isWholeStatement =
      index + 1 === tokenList.all.length || isLineBreak(tokenList.getText(index + 1));
    const isDoc = token.kind === "string" && /^[ru]?["']/i.test(token.text) && isWholeStatement;
    const end = isDoc ? getTokenEndOffset(token) : token.start;
    const doctests = extractPythonDoctests(
      text.slice(token.start, end).replace(/^\w?("""|'''|"|')(.*)\1$/s, "$2"),
    );
    return [
      {
        key,
        name,
        start: token.start,
        end,
        doctests,
        delimiters: isDoc ? undefined : [before, lineStart],
      },
    ];
  };
  const declarationDocs = findPythonDeclarations(
    tokenList,
    findPythonStatements(tokenList),
  ).flatMap((declaration) => {
    const { statement, body, name } = declaration;
    const colon = tokenList.findIndex(body, ":");
    return colon < 0
      ? []
      : findDocstring(
          colon + 1,
          getQualifiedName(declaration),
          name,
          `${tokenList.getText(statement.from - 1).slice(1)}    `,
        );
  });
  return disambiguateDocKeys([...findDocstring(0, "", "", ""), ...declarationDocs]);
}

/**
 * Replaces the indentation of each line break with its nesting depth, so that indent width is
 * ignored.
 */
function normalizeIndentation(tokens: MarkedToken[]): MarkedToken[] {
  const indentStack = ["\n"];
  return tokens.map((token) => {
    if (token.kind !== "operator" || !isLineBreak(token.text)) return token;
    const innermost = indentStack.at(-1) ?? "";
    if (token.text !== innermost && token.text.startsWith(innermost)) indentStack.push(token.text);
    const depth = indentStack.indexOf(token.text);
    if (depth >= 0) indentStack.length = depth + 1;
    return {
      ...token,
      text: depth < 0 ? token.text : `\n${depth}`,
      line: token.line + 1,
      reason: "indentation",
    };
  });
}

function removeDocstrings(tokens: Token[], text: string): MarkedToken[] {
  const readsDocstrings = READS_DOCSTRINGS.test(text);
  const docsByOffset = new Map(
    findDocstrings(tokens, text).flatMap((doc) => (doc.end > doc.start ? [[doc.start, doc]] : [])),
  );
  const significantTokens = new TokenList(tokens).all;
  const replacements = new Map<Token | undefined, MarkedToken[]>();
  significantTokens.forEach((token, index) => {
    const doc = docsByOffset.get(token.start);
    if (!doc || !normalizePythonString(token.text)) return;
    const [before, after] = [significantTokens[index - 1], significantTokens[index + 1]];
    // A docstring that is the only statement of a body cannot be removed.
    const isRemovable = doc.doctests === "" && (before?.text ?? "\n") === (after?.text ?? "\n");
    if (readsDocstrings || GRAMMAR_RULE.test(doc.name))
      replacements.set(token, [{ ...token, reason: "read-docs" }]);
    else if (isRemovable) replacements.set(token, []).set(after, []);
    else
      replacements.set(token, [
        {
          ...token,
          kind: "text",
          text: `"${doc.doctests}`,
          reason: doc.doctests ? "doctest" : undefined,
        },
      ]);
  });
  return tokens.flatMap((token) => replacements.get(token) ?? [token]);
}

function findEncodingDirective(text: string): SignificantToken[] {
  const [lines = "", name = "utf-8"] = CODING.exec(text) ?? [];
  return /^utf-?8$/i.test(name)
    ? []
    : [
        {
          text: `coding: ${name.toLowerCase()}`,
          line: getLineNumber(text, lines.length),
          reason: "directive",
        },
      ];
}

export const pythonTriviaRules: TriviaRules = {
  extractDoctests: extractPythonDoctests,
  findDocComments: findDocstrings,
  extractTokens(tokens, text) {
    const normalized = normalizeIndentation(removeDocstrings(tokens, text));
    // A line break precedes the first statement only if there is trivia above it.
    const first = normalized.find((token) => !isTrivia(token));
    const lines = normalized.filter((token) => token !== first || token.text !== "\n0");
    const header = [
      ...findEncodingDirective(text),
      ...findDirectives(text, /^#!/g),
      ...findDirectives(text, SCRIPT_HEADER),
    ];
    return [
      ...header,
      ...extractSignificantTokens(lines, text, {
        isDirective: (comment) => DIRECTIVE.test(comment.text),
        normalizeToken: normalizePythonToken,
      }),
    ];
  },
  findAmbiguity(tokens, text) {
    const [coding] = findEncodingDirective(text);
    // In another encoding, a comment may contain an encoded line break.
    if (coding && !/^coding: (?:ascii|latin-?1|iso-8859-\d+)$/.test(coding.text))
      return createAmbiguity(coding, "encoding");
    const irregularOffset = text.search(IRREGULAR_INDENTATION);
    return irregularOffset < 0
      ? createAmbiguity(tokens.find(isTruncatedFString), "f-string")
      : { reason: "unusual-indentation", line: getLineNumber(text, irregularOffset + 1) };
  },
};

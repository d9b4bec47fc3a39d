// Defines which comments and white space are significant in JavaScript and TypeScript.

import type { Token } from "../../../syntax/lexer.ts";
import { TokenList } from "../../../syntax/token-list.ts";
import {
  createAmbiguity,
  extractSignificantTokens,
  findDirectives,
  type TriviaRules,
} from "../../../syntax/trivia/rules.ts";
import { isControlHeaderEnd } from "../statements.ts";
import { isLineBreakSignificant } from "./statements.ts";
import { normalizeJavaScriptToken } from "./style.ts";

const DIRECTIVE =
  /^#!|^\/\/\/\s*<|^\/[/*]\s*[#@]\s*source|^\/[/*]+\s*#(?:if|else|elif|endif)|[@#]__\w+__|@(?:jsx|ts-|flow|noflow|refresh)|\$Flow|^\/\*\s*(?::|flow-include|globals?\s|eslint\s)|\b(?:webpack|turbopack)[A-Z]\w+\s*:|^\W*(?:eslint|[ot]xlint|tslint|biome|deno-lint|prettier|node:coverage)[ :-](?:ignore|disable|enable|env)/;
/** Any tool may define a tag, so only documentation tags count as trivia. */
const TAG = /^[ \t/*]*@([\w-]+)(?![\w/-])/gm;
const DOC_TAGS = new Set(
  `abstract access alias alpha api arg argument async augments author beta callback category class classdesc const constant
  constructor copyright default defaultValue deprecated desc description emits enum event example exception experimental
  exports extends file fileoverview fires func function generator group hidden ignore implements import inheritdoc inheritDoc
  instance interface license link member memberof method module name namespace note override overview package
  packageDocumentation param private privateRemarks prop property protected public readonly remarks requires return returns
  satisfies see since static summary template this throws todo type typedef typeParam version yields`.split(
    /\s+/,
  ),
);

const isDirective = ({ text }: Token): boolean =>
  DIRECTIVE.test(text) || [...text.matchAll(TAG)].some(([, tag = ""]) => !DOC_TAGS.has(tag));

export const normalizeJsxText = (text: string): string =>
  text.replace(/(?<![ \t])[ \t]*\n[ \t\n]*/g, "\n");

/** Removes JSX indentation and braces that contain only a comment. */
function normalizeJsx(tokens: Token[]): Token[] {
  const tokenList = new TokenList(tokens);
  const normalized = new Map<Token, Token>();
  tokenList.all.forEach((token, index) => {
    if (tokenList.getText(tokenList.getParent(index)) !== "<") return;
    const text = token.kind === "text" ? normalizeJsxText(token.text) : token.text;
    const isEmpty = [index, index - 1].some(
      (braceIndex) =>
        tokenList.getText(braceIndex) === "{" &&
        tokenList.getMatch(braceIndex) === braceIndex + 1 &&
        tokenList.getText(braceIndex - 1) !== "=",
    );
    normalized.set(
      token,
      isEmpty || text === "\n" ? { ...token, kind: "space", text: "" } : { ...token, text },
    );
  });
  return tokens.map((token) => normalized.get(token) ?? token);
}

/** Outside a module, `<!--` starts a comment, and so does `-->` at the start of a line. */
const findHtmlComment = (tokens: Token[], text: string): Token | undefined =>
  tokens.find(
    ({ kind, start }, index) =>
      kind === "operator" &&
      (text.startsWith("<!--", start) ||
        (text.startsWith("-->", start) && (tokens[index - 1]?.text.includes("\n") ?? true))),
  );

/** At a possible statement start, the lexer can confuse a regex with a division. */
function findAmbiguousSlash(tokens: TokenList, text: string): Token | undefined {
  const secondSlash = /[^\n/]*\//y;
  return tokens.all.find(({ kind, text: slash, start, line }, index) => {
    if (kind === "regex") return tokens.getText(index - 1) === "}" || !/.\/\w*$/.test(slash);
    if (kind !== "operator" || !/^\/=?$/.test(slash)) return false;
    secondSlash.lastIndex = start + 1;
    return (
      (line > tokens.getLine(index - 1) || isControlHeaderEnd(tokens, index - 1)) &&
      secondSlash.test(text)
    );
  });
}

export const javaScriptTrivia: TriviaRules = {
  extractTokens: (tokens, text) => [
    ...findDirectives(text, /^#!/g),
    ...extractSignificantTokens(normalizeJsx(tokens), text, {
      isDirective,
      isLineBreakSignificant,
      normalizeToken: normalizeJavaScriptToken,
    }),
  ],
  findAmbiguity: (tokens, text) =>
    createAmbiguity(findHtmlComment(tokens, text), "html-comment") ??
    createAmbiguity(findAmbiguousSlash(new TokenList(tokens), text), "slash"),
};

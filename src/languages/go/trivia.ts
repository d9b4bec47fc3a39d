// Defines which comments, line breaks and punctuation are significant in Go.

import type { Token } from "../../syntax/lexer.ts";
import { TokenList } from "../../syntax/token-list.ts";
import {
  extractSignificantTokens,
  findDirectives,
  getTokenEndOffset,
  isTrailingComma,
  LINE_BREAK,
  type SignificantToken,
  type TriviaRules,
} from "../../syntax/trivia/rules.ts";

const DIRECTIVE =
  /^[ \t]*\/\/(?:[a-z\d]+:[a-z\d]|(?:line|export|extern|sys|sysnb)\s|\s*[+@][A-Za-z]|\s*import "| Code generated )|^\/\*(?:line |\s*import ")/m;
/**
 * A legacy build constraint applies only in the file's leading line comments, up to their last
 * blank line.
 */
const HEADER = /^(?:(?:[ \t]*\/\/.*\n)*[ \t]*\n)*/;
const LEGACY_BUILD_CONSTRAINT = /\/\/[ \t]*\+build.*/g;
/** A blank line between the comment and the function disables the export. */
const EXPORT = /^\/\/export .*(?=(?:\n\/[/*].*)*\nfunc)/gm;

const CONTINUATION_KEYWORD =
  /^(?:case|chan|const|default|defer|else|for|func|go|goto|if|import|interface|map|package|range|select|struct|switch|type|var)$/;

/** Go inserts a semicolon after such a token at the end of a line. */
const canEndStatement = (tokens: TokenList, index: number): boolean =>
  tokens.getKind(index) === "operator"
    ? /^(?:[)\]}]|\+\+|--)$/.test(tokens.getText(index))
    : !CONTINUATION_KEYWORD.test(tokens.getText(index));

const isLineBreakSignificant = (tokens: TokenList, index: number): boolean =>
  tokens.getText(index) !== "}" && canEndStatement(tokens, index - 1);

function normalizeToken(tokens: TokenList, index: number): string | undefined {
  if (isTrailingComma(tokens, index)) return "";
  if (tokens.getText(index) !== ";" || !canEndStatement(tokens, index - 1)) return undefined;
  return /^}?$/.test(tokens.getText(index + 1)) ? "" : LINE_BREAK;
}

/** The comment directly above `import "C"` is C code. */
function findCgoPreambles(tokens: TokenList, text: string): SignificantToken[] {
  return tokens.all.flatMap((token, index): SignificantToken[] => {
    if (!/^["`]C["`]$/.test(token.text)) return [];
    const keyword = [index - 1, tokens.getParent(index) - 1].find(
      (candidate) => tokens.getText(candidate) === "import",
    );
    if (keyword === undefined) return [];
    const previous = tokens.all[keyword - 1];
    return [
      {
        text: text.slice(previous ? getTokenEndOffset(previous) : 0, token.start),
        line: token.line,
        reason: "directive",
      },
    ];
  });
}

export const goTriviaRules: TriviaRules = {
  extractTokens(lexed, text) {
    // An output comment is significant only in a test file.
    const tokens = lexed.map(
      (token): Token => (token.kind === "text" ? { ...token, kind: "comment" } : token),
    );
    const header = HEADER.exec(text)?.[0] ?? "";
    // The toolchain ignores a legacy constraint if the file has a current one.
    const hasConstraint = /^\/\/go:build /m.test(header);
    const isIgnored = ({ text, start }: Token): boolean =>
      hasConstraint && start < header.length && /^\/\/ \+build /.test(text);
    return [
      ...findDirectives(hasConstraint ? "" : header, LEGACY_BUILD_CONSTRAINT),
      ...findDirectives(text, EXPORT),
      ...findCgoPreambles(new TokenList(tokens), text),
      ...extractSignificantTokens(tokens, text, {
        isDirective: (comment) => DIRECTIVE.test(comment.text) && !isIgnored(comment),
        isLineBreakSignificant,
        normalizeToken,
      }),
    ];
  },
};

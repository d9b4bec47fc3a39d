// Automatic semicolon insertion in JavaScript and TypeScript: which line breaks are significant and
// which semicolons are optional.

import type { TokenList } from "../../../syntax/token-list.ts";
import { LINE_BREAK } from "../../../syntax/trivia/rules.ts";
import { getControlKeyword, getNonMemberText, isControlHeaderEnd } from "../statements.ts";

/**
 * No statement ends after `CONTINUES_AFTER` or starts with `CONTINUES_BEFORE`, so no semicolon is
 * inserted there.
 */
const CONTINUES_AFTER = /^(?:[([{,;.:?<~]|\$\{|\.\.\.|\?\.|=>|[-+*/%&|^]|\*\*|&&|\|\||\?\?|.*=)$/;
const CONTINUES_BEFORE = /^(?:[)\]},;.:?%&|^>]|\/>|\?\.|&&|\|\||\?\?|.*=)$/;
const NEXT_CLAUSE = /^(?:else|catch|finally)$/;
/**
 * These keywords continue on the next line. A `MODIFIER` does so only at the start of a
 * declaration.
 */
const REQUIRES_CONTINUATION =
  /^(?:else|do|try|finally|new|delete|void|typeof|await|throw|case|default|in|instanceof|of|var|const|class|function|import|export|enum|extends|implements|as|satisfies|is|keyof|infer|unique)$/;
const MODIFIER =
  /^(?:let|using|get|set|static|accessor|public|private|protected|readonly|override|abstract|declare|global)$/;
export const INFIX_KEYWORD = /^(?:in|instanceof|of|as|satisfies|is|extends|implements|from|with)$/;

const isOperator = (tokens: TokenList, index: number, pattern: RegExp): boolean =>
  tokens.getKind(index) === "operator" && pattern.test(tokens.getText(index));

/** Whether a line break before the token at `index` affects parsing. */
export function isLineBreakSignificant(tokens: TokenList, index: number): boolean {
  const previous = tokens.getText(index - 1);
  if (isOperator(tokens, index - 1, CONTINUES_AFTER) || isOperator(tokens, index, CONTINUES_BEFORE))
    return false;
  if (previous === "}") return !NEXT_CLAUSE.test(tokens.getText(index));
  if (
    (previous === ")" && /^(?:if|for)$/.test(getControlKeyword(tokens, index))) ||
    getNonMemberText(tokens, index - 1) === "else"
  )
    return false;
  return (
    !isOperator(tokens, index, /^[-+*]$/) ||
    MODIFIER.test(previous) ||
    /^(?:return|throw|yield|break|continue|async|in|out)$/.test(previous)
  );
}

/**
 * Whether the statement is complete after the token at `index`, so that a line break can end it.
 */
function isCompleteStatement(tokens: TokenList, index: number): boolean {
  if (tokens.getKind(index) === "operator")
    return tokens.isClosing(index)
      ? !isControlHeaderEnd(tokens, index)
      : /^(?:\+\+|--|!|>+)$/.test(tokens.getText(index));
  const [word, before] = [getNonMemberText(tokens, index), tokens.getText(index - 1)];
  if (MODIFIER.test(word))
    return /^(?:=|return)$/.test(before) && tokens.getLine(index - 1) === tokens.getLine(index);
  return (
    !REQUIRES_CONTINUATION.test(word) || /^(?:as const|(?::|=>|\|) void)$/.test(`${before} ${word}`)
  );
}

/**
 * Whether the token at `index`, which follows a semicolon, cannot continue the previous statement.
 */
function isIndependentStart(tokens: TokenList, index: number): boolean {
  const text = tokens.getText(index);
  // A square bracket followed by a colon starts a type member.
  if (text === "(" || text === "[")
    return (
      isBlockStatementEnd(tokens, index - 2) ||
      (text === "[" && tokens.getText(tokens.getNext(index)) === ":")
    );
  if (tokens.getKind(index) !== "word") return /^(?:["'\d@]|(?:!|\+\+|--)$)/.test(text);
  return (
    !INFIX_KEYWORD.test(text) && !(tokens.getText(index - 2) === "}" && NEXT_CLAUSE.test(text))
  );
}

/**
 * Whether the brace at `close` always ends a statement. A function's brace may end an expression.
 */
function isBlockStatementEnd(tokens: TokenList, close: number): boolean {
  return (
    tokens.getText(close) === "}" &&
    /^(?:if|for|while|switch|else|catch|finally)$/.test(
      getControlKeyword(tokens, tokens.getMatch(close)),
    )
  );
}

/**
 * Returns `LINE_BREAK` if a line break is equivalent to the semicolon at `index`, "" if it is
 * redundant, and undefined if it is required.
 */
export function normalizeSemicolon(tokens: TokenList, index: number): string | undefined {
  const open = tokens.getParent(index);
  if (open >= 0 && tokens.getText(open) !== "{") return undefined;
  // A semicolon before a string prevents the string from being a directive.
  if (index === open + 1) return /^[([`]/.test(tokens.getText(index + 1)) ? "" : undefined;
  if (!isCompleteStatement(tokens, index - 1)) return undefined;
  if (tokens.isClosing(index + 1)) return "";
  return isIndependentStart(tokens, index + 1) ? LINE_BREAK : undefined;
}

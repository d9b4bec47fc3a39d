// Finds the statement and the blocks around a token, by brackets or by indentation.

import { containsIndex, type Span, type TokenList } from "../token-list.ts";

const OPERAND_END = /^(?:[)\]}`]|\+\+|--)$/;
const isLineBreak = (tokens: TokenList, index: number): boolean =>
  tokens.getText(index).startsWith("\n");

/** Whether the token at `index` starts a statement of its block. */
function startsStatement(tokens: TokenList, index: number): boolean {
  if (tokens.getText(index - 1) === ";" || isLineBreak(tokens, index - 1)) return true;
  if (tokens.getText(index - 1) === "}" && tokens.isWord(index)) return true;
  const followsOperand =
    tokens.isWord(index - 1) ||
    tokens.isLiteral(index - 1) ||
    OPERAND_END.test(tokens.getText(index - 1));
  const isOnNewLine = tokens.getLine(index) > tokens.getLine(index - 1);
  return followsOperand && isOnNewLine && (tokens.isWord(index) || tokens.getText(index) === "@");
}

export class StatementFinder {
  readonly #tokens: TokenList;
  readonly #isIndented: boolean;

  constructor(tokens: TokenList, isIndented: boolean) {
    this.#tokens = tokens;
    this.#isIndented = isIndented;
  }

  /** Returns the innermost statement that contains `index`, clipped to `scope`. */
  getStatement(index: number, scope: Span): Span {
    const tokens = this.#tokens;
    let from = index;
    for (let open = tokens.getParent(from); containsIndex(scope, open);) {
      if (!this.#isIndented && tokens.getText(open) === "{") break;
      from = open;
      open = tokens.getParent(from);
    }
    let to = tokens.getNext(from);
    const first = Math.max(scope.from, tokens.getParent(from) + 1);
    while (from > first && !startsStatement(tokens, from))
      from = Math.min(from - 1, tokens.getMatch(from - 1));
    const isEnd = (end: number): boolean =>
      end >= scope.to ||
      tokens.isClosing(end) ||
      isLineBreak(tokens, end) ||
      startsStatement(tokens, end);
    while (!isEnd(to)) to = tokens.getNext(to);
    return { from: Math.max(from, scope.from), to };
  }

  /** Returns the first word after the block that has `header`, such as `catch`. */
  getWordAfterBlock(header: Span): string {
    const tokens = this.#tokens;
    if (!this.#isIndented) return tokens.getText(tokens.getNext(header.to));
    const indentation = tokens.getText(header.from - 1).length;
    const end = tokens.skipUntil(
      header.to,
      (text) => text.startsWith("\n") && text.length <= indentation,
    );
    return tokens.getText(end + 1);
  }

  /** Returns the headers of the blocks in `scope` that enclose `index`, innermost first. */
  listBlockHeaders(index: number, scope: Span): Span[] {
    const tokens = this.#tokens;
    const headers: Span[] = [];
    if (!this.#isIndented) {
      for (let open = tokens.getParent(index); open >= scope.from; open = tokens.getParent(open)) {
        if (tokens.getText(open) !== "{") continue;
        let { from } = this.getStatement(open, scope);
        // An initializer precedes the condition, as in `if value := get(); value != 1 {`.
        while (
          tokens.getText(from - 1) === ";" &&
          tokens.getLine(from - 1) === tokens.getLine(from)
        )
          from = from > scope.from ? this.getStatement(from - 1, scope).from : -1;
        headers.push({ from: Math.max(from, scope.from), to: open });
      }
      return headers;
    }
    let indentation = Infinity;
    for (let previous = index; previous >= scope.from; previous--) {
      const { length } = tokens.getText(previous);
      if (!isLineBreak(tokens, previous) || length >= indentation) continue;
      if (indentation < Infinity) headers.push(this.getStatement(previous + 1, scope));
      indentation = length;
    }
    return headers;
  }
}

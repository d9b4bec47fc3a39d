// Finds the statements and branches of a Rust file.

import type { Token } from "../../syntax/lexer.ts";
import {
  BRACKET_KIND,
  createWordSet,
  type Outline,
  type StructureGrammar,
} from "../../syntax/structure/outline.ts";
import type { TokenList } from "../../syntax/token-list.ts";
import { hasCfgAttribute, readRustItem, skipAttributes, skipItem } from "./structure-items.ts";

const CONTROL_KEYWORDS = createWordSet("if while for match loop");
const BEFORE_OPERAND = createWordSet(
  "move async return break in mut let if while match else as const static",
);
const BEFORE_BLOCK = createWordSet("else unsafe async move const try");

export const RUST_STRUCTURE: StructureGrammar = {
  createVisitor(outline) {
    const { tokens } = outline;
    /** Maps each bracket to the control keywords in it whose block has not opened yet. */
    const pendingKeywords = new Map<number, string[]>();
    let nextStart = 0;

    function classifyBrace(index: number): void {
      const isPattern =
        /^(?:=|in)$/.test(tokens.getText(tokens.getNext(index))) ||
        tokens.getText(index - 1) === "unsafe";
      const keyword = isPattern ? undefined : pendingKeywords.get(tokens.getParent(index))?.pop();
      const isLiteral =
        tokens.isWord(index - 1) &&
        !BEFORE_BLOCK.has(tokens.getText(index - 1)) &&
        tokens.getText(index - 2) !== "->";
      if (keyword === "match") outline.setBracketKind(index, BRACKET_KIND.entries);
      else if (keyword || !isLiteral) outline.setBracketKind(index, BRACKET_KIND.statements);
    }

    return (index, token) => {
      const { kind, text } = token;
      const enclosingKind = outline.getEnclosingKind(index);
      const isStart =
        enclosingKind !== BRACKET_KIND.expression &&
        (index === nextStart || isStatementStart(outline, index, token));
      let end = text === "#" ? skipAttributes(tokens, index) : index;
      // A test-only item has already been skipped with its attributes.
      if (isStart && tokens.getText(end - 1) === "]" && hasCfgAttribute(tokens, index, end))
        outline.markConditional(skipItem(tokens, end));
      if (isStart && end === index) {
        outline.beginStatement(index);
        end =
          text === ";"
            ? index + 1
            : enclosingKind === BRACKET_KIND.entries
              ? index
              : readRustItem(outline, index);
      }
      if (end > index) {
        if (isStart) nextStart = end;
        return end;
      }
      if (kind === "word") {
        if (text === "else") {
          if (tokens.getText(index + 1) === "if") outline.beginStatement(index + 1);
          return index + 1;
        }
        if (!CONTROL_KEYWORDS.has(text) || (text === "for" && tokens.getText(index + 1) === "<"))
          return index;
        outline.addBranch(index);
        // A match guard has no block.
        if (
          text === "if" &&
          isOperandEnd(tokens, index - 1) &&
          tokens.getText(index - 1) !== "else" &&
          !isStart
        )
          return index;
        pendingKeywords.getOrInsert(tokens.getParent(index), []).push(text);
      } else if (text === "{" && outline.getBracketKind(index) === BRACKET_KIND.expression)
        classifyBrace(index);
      else if (
        text === "=>"
          ? enclosingKind === BRACKET_KIND.entries
          : (text === "&&" || text === "||") && !isStart && isOperandEnd(tokens, index - 1)
      ) {
        outline.addBranch(index);
      }
      return index;
    };
  },
};

function isOperandEnd(tokens: TokenList, index: number): boolean {
  if (tokens.isWord(index)) return !BEFORE_OPERAND.has(tokens.getText(index));
  return tokens.isLiteral(index) || tokens.isClosing(index) || tokens.getText(index) === "?";
}

function isStatementStart(outline: Outline, index: number, { kind, text, line }: Token): boolean {
  const { tokens } = outline;
  const previous = tokens.getText(index - 1);
  if (
    index - 1 === tokens.getParent(index) ||
    previous === (outline.getEnclosingKind(index) === BRACKET_KIND.entries ? "," : ";")
  )
    return true;
  if (
    previous !== "}" ||
    outline.getBracketKind(tokens.getMatch(index - 1)) === BRACKET_KIND.expression
  )
    return false;
  return kind === "operator"
    ? line > tokens.getLine(index - 1) && /^[#([{*&!<-]$/.test(text)
    : text !== "else" && text !== "as";
}

// Classifies a JavaScript word or bracket by the tokens that precede it.

import type { TokenList } from "../../../syntax/token-list.ts";
import { getNonMemberText } from "../statements.ts";

const BEFORE_A_VALUE =
  /^(?:return|typeof|instanceof|in|of|new|delete|void|throw|case|default|else|do|yield|await|extends)$/;
const BEFORE_MEMBERS =
  /^(?:[([,:?]|\.\.\.|&&|\|\|?|\?\?|.*=|import|export|type|const|let|var|return|throw|default|yield|await|of|in)$/;

/** Whether the bracket at `open` is an argument list, a parameter list or an index. */
export const isAfterOperand = (tokens: TokenList, open: number): boolean =>
  tokens.getKind(open - 1) === "word"
    ? !BEFORE_A_VALUE.test(getNonMemberText(tokens, open - 1))
    : tokens.isClosing(open - 1) ||
      tokens.getKind(open - 1) === "string" ||
      /^(?:\?\.|>+)$/.test(tokens.getText(open - 1));

/** Whether the brace at `open` contains members and not statements. */
export function isMemberList(tokens: TokenList, open: number): boolean {
  if (tokens.getText(open) !== "{" || tokens.getText(tokens.getParent(open)) === "<") return false;
  const isEnum = tokens.getText(open - 2) === "enum" && tokens.getKind(open - 1) === "word";
  const isJsxObject =
    tokens.getText(open - 1) === "{" && tokens.getText(tokens.getParent(open - 1)) === "<";
  return isJsxObject || BEFORE_MEMBERS.test(tokens.getText(open - 1)) || isEnum;
}

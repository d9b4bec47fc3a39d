// Parses the `rgr-equivalent:` comments that declare the mutants of a line equivalent.

import { isTrivia, type Token } from "../lexer.ts";
import { countNewlines } from "../lines.ts";

/**
 * A comment `rgr-equivalent: REASON`. It excludes the mutants of its line, or of the next line if
 * it is on a line by itself.
 */
export interface Exclusion {
  line: number;

  excludedLine: number;
  reason: string;
}

const EXCLUSION_COMMENT = /(?<![\w-])rgr-equivalent:(.*)/;
/** A significant line break and the indentation of markup are tokens too. */
const isCode = (token: Token): boolean => !isTrivia(token) && token.text.trim() !== "";

export function findMutationExclusions(tokens: Token[]): Exclusion[] {
  const exclusions: Exclusion[] = [];
  tokens.forEach(({ kind, text, line }, index) => {
    if (kind !== "comment" || !text.includes("rgr-equivalent:")) return;
    const match = EXCLUSION_COMMENT.exec(text);
    const reason = match?.[1]?.replace(/\*+\/$/, "").trim();
    if (!match || !reason) return;
    const distance = tokens[index - 1]?.text === "{" && tokens[index + 1]?.text === "}" ? 2 : 1;
    const before = findNearestCodeToken(tokens, index - distance, -1);
    const endsLine =
      before !== undefined && getLineAtOffset(before, before.text.trimEnd().length) === line;
    const after = findNearestCodeToken(tokens, index + distance, 1);
    const excludedLine =
      endsLine || !after ? line : getLineAtOffset(after, after.text.search(/\S/));
    exclusions.push({
      line: getLineAtOffset({ text, line }, match.index),
      excludedLine,
      reason,
    });
  });
  return exclusions;
}

function getLineAtOffset({ text, line }: Pick<Token, "text" | "line">, offset: number): number {
  return line + countNewlines(text.slice(0, offset));
}

function findNearestCodeToken(tokens: Token[], from: number, step: number): Token | undefined {
  for (let index = from, token = tokens[index]; token; index += step, token = tokens[index])
    if (isCode(token)) return token;
  return undefined;
}

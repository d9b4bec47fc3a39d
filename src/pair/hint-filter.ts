// Removes code from a hint, so that it does not reveal the solution.

const MAX_HINT_LENGTH = 800;
const FENCED_BLOCK = /^[ \t]*(```+|~~~+)(.*)\n([\s\S]*?)(?:^[ \t]*\1.*|$(?![\s\S]))/gm;
const INLINE_CODE = /`[^`\n]+`/g;
const OPERATOR_OR_RETURN = /[-+*/%<>=?&|] |\breturn /;
const CODE_LINE = /[;{}]\s*$|=>|^\s*(def|fn|func|function|class|const|let|var)\s+\w+\s*[(=:{]/;
/**
 * Matches a nested call, a call chain or a conditional expression, none of which occurs in a
 * sentence.
 */
const EXPRESSION = /\w\([^()]*\w\(|\)\.\w+\(|\s\?\s.+\s:\s/;
const RETURN_STATEMENT = /^\s*return\b.*[([*+/%-]/;

/**
 * Does not rely on the agent following its prompt. If `isPseudocode` is true, keeps plain-text
 * blocks.
 */
export function stripCodeFromHint(hint: string, isPseudocode: boolean): string {
  const shouldKeepBlock = (language: string): boolean =>
    isPseudocode && /^(text|pseudo\w*)?$/i.test(language.trim());
  return hint
    .replaceAll("\r\n", "\n")
    .replace(FENCED_BLOCK, (_, _fence, language: string, body: string) =>
      shouldKeepBlock(language) ? body : "",
    )
    .replace(INLINE_CODE, (inlineCode) => (OPERATOR_OR_RETURN.test(inlineCode) ? "…" : inlineCode))
    .split("\n")
    .filter(
      (line) =>
        !CODE_LINE.test(line) &&
        !EXPRESSION.test(line) &&
        (isPseudocode || !RETURN_STATEMENT.test(line)),
    )
    .join("\n")
    .trim()
    .slice(0, MAX_HINT_LENGTH);
}

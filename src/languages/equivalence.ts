// Normalizes two versions of a source file with the equivalence rules of its language.

import { applySourceEdits } from "../syntax/equivalence/edits.ts";
import type {
  CodeToken,
  NormalizedSource,
  OffsetRange,
  SourceFile,
} from "../syntax/equivalence/rules.ts";
import { guardStackOverflow } from "../syntax/nesting-limit.ts";
import { TokenList } from "../syntax/token-list.ts";
import type { SignificantToken } from "../syntax/trivia/rules.ts";
import type { FileTree } from "../syntax/types.ts";
import { getLanguage, getLanguagePath } from "./registry.ts";
import { findFirstDifference, readSignificantTokens } from "./trivia.ts";

const SUPPRESSION =
  /^\w+ [/*#\s]+(?:(?:istanbul|[cv]8|node:coverage) (?:ignore|disable)(?! stop)|(?:es|ox)lint-disable|biome-ignore(?!-end)|@ts-nocheck|pragma: no cover|(?:ruff: |flake8: )?noqa|nolint|(?:type|pyright|ty|pyrefly): ignore|pylint: disable)[^@\n]*$/;

/** Sonar reads this in every language, and only for its own line. */
const SONAR_DIRECTIVE = /^trailing (?:\/\/|#)\s*NOSONAR\b[\w\s,.()-]*$/;

/** Whether the directive token `text` only turns off a lint, type or coverage check. */
export const isSuppression = (text: string): boolean => SUPPRESSION.test(text);

/** Whether the directive token `text` ends the range of a suppression. */
export const isSuppressionEnd = (text: string): boolean =>
  /^\w+ [/*#\s]+(?:(?:es|ox)lint-enable|biome-ignore-end|[cv]8 ignore stop)\b/.test(text);

interface FileState {
  files: FileTree;
  /** Undefined if the file is absent. */
  text: string | undefined;
}

/** Returns undefined if the text cannot be tokenized with certainty. */
function readSourceFile(path: string, { files, text = "" }: FileState): SourceFile | undefined {
  const read = readSignificantTokens(path, text);
  if (!read || read.ambiguity) return undefined;
  const tokens = new TokenList(read.lexed);
  return { path, files, text: read.text, tokens, significantTokens: read.tokens };
}

/** Keeps the line breaks, and so the line numbers. `ranges` may overlap. */
function removeRanges(text: string, ranges: OffsetRange[]): string {
  const isRemoved = new Uint8Array(text.length);
  for (const { start, end } of ranges) isRemoved.fill(1, start, end);
  return text.replace(/[^\n]/g, (character, offset) => (isRemoved[offset] ? "" : character));
}

/**
 * Returns "trivia" if only comments and layout differ, and undefined if a version cannot be
 * tokenized with certainty.
 */
export function normalizeVersions(
  path: string,
  before: FileState,
  after: FileState,
): [before: NormalizedSource, after: NormalizedSource] | "trivia" | undefined {
  const languagePath = getLanguagePath(path, after.text ?? before.text ?? "");
  const previous = readSourceFile(languagePath, before);
  const current = readSourceFile(languagePath, after);
  if (!previous || !current) return undefined;
  if (findFirstDifference(previous.significantTokens, current.significantTokens) < 0)
    return "trivia";

  const rules = getLanguage(languagePath)?.loadEquivalence?.();
  // A directive's text is its position, a space and the comment.
  const isScoped = ({ text, start, reason }: SignificantToken): boolean =>
    reason === "directive" &&
    start !== undefined &&
    ((SONAR_DIRECTIVE.test(text) && !text.includes("rgr-")) ||
      rules?.isScopedDirective?.(
        text.slice(text.indexOf(" ") + 1),
        text.startsWith("trailing "),
      ) === true);
  const obsoleteRanges = rules?.findObsoleteCode?.(previous, current) ?? [];
  const pruned =
    obsoleteRanges.length > 0
      ? readSourceFile(languagePath, {
          ...before,
          text: removeRanges(previous.text, obsoleteRanges),
        })
      : undefined;
  const versions = [pruned ?? previous, current].map((version) => {
    const { significantTokens } = version;
    const source = {
      ...version,
      significantTokens: significantTokens.filter((token) => !isScoped(token)),
    };
    const erased = significantTokens
      .filter(isScoped)
      .map(({ text, line }): CodeToken => ({ text, line, erasedAs: "directive" }));
    if (version === pruned) erased.push({ text: "obsolete", line: 1, erasedAs: "dead-code" });
    return { source, erased, result: guardStackOverflow(path, () => rules?.normalize(source)) };
  });
  const isUnderstood = versions.every(({ result }) => result);
  return versions.map(({ source, erased, result }) => {
    const { tokens, declarations } = (isUnderstood && result) || applySourceEdits(source);
    return { tokens: tokens.concat(erased), declarations };
  }) as [NormalizedSource, NormalizedSource];
}

// Lists the changed source files that need a proof: all except those in which only comments and
// layout changed.

import type { Tree } from "../../git/tree.ts";
import { findCodeChangeReason, isTriviaOnlyChange } from "../../languages/trivia.ts";
import type { Session } from "../../session/session.ts";
import type { CodeChangeCause } from "../../syntax/types.ts";
import type { Finding } from "../../verdict/finding.ts";

/** Keyed by head, then by base. */
const codeChangesCache = new WeakMap<Tree, WeakMap<Tree, string[]>>();

type Comparison = Pick<Session, "base" | "head" | "classifier">;

/** Returns undefined if `path` was added or deleted, is a symbolic link, or changed mode. */
function readSourceVersions(
  { base, head, classifier }: Comparison,
  path: string,
): [before: string, after: string] | undefined {
  const [before, after] = [base.get(path), head.get(path)];
  if (!before || before.mode !== after?.mode || before.mode === "120000") return undefined;
  const [baseText = "", headText = ""] = [base, head].map(
    (tree) =>
      classifier.getSplitter(path)?.getSourcePart(tree.readText(path)) ?? tree.readText(path),
  );
  return [baseText, headText];
}

export function hasOnlyTriviaChanges(trees: Comparison, path: string): boolean {
  const texts = readSourceVersions(trees, path);
  return texts !== undefined && isTriviaOnlyChange(path, ...texts);
}

export const findCodeChanges = (trees: Comparison): string[] =>
  trees.classifier
    .findSourceChanges(trees.base, trees.head)
    .filter((path) => !hasOnlyTriviaChanges(trees, path));

/** Returns the branch's code changes, as they were classified at the first call. */
export const listCodeChanges = (session: Session): string[] =>
  codeChangesCache
    .getOrInsertComputed(session.head, () => new WeakMap())
    .getOrInsertComputed(session.base, () => findCodeChanges(session));

const formatParseProblem = (construct: string): string =>
  `${construct}, so rgr cannot parse the file reliably`;

const REASON_DESCRIPTIONS: Record<Exclude<CodeChangeCause, "code">, string> = {
  directive: "a changed directive comment",
  doctest: "a changed doctest",
  "read-docs": "changed documentation that the program reads at run time",
  "line-break": "a changed line break that may end a statement",
  indentation: "a changed statement start or indentation level",
  punctuation: "a changed comma, semicolon or parenthesis that may be significant",
  "unusual-line-break": formatParseProblem("a lone carriage return or an unusual line break"),
  "unusual-indentation": formatParseProblem("unusual indentation"),
  encoding: formatParseProblem("code that may not be UTF-8"),
  brackets: formatParseProblem("an unmatched bracket"),
  "html-comment": formatParseProblem("an HTML comment"),
  slash: formatParseProblem("a slash that may be a division or the start of a regex"),
  "f-string": formatParseProblem("an f-string that nests its own quote"),
  escape: formatParseProblem("a \\u escape outside a string"),
};

/** Returns the line of the first code change in `path`, and a detail if it looks like trivia. */
export function explainCodeChange(session: Session, path: string): Partial<Finding> {
  const texts = readSourceVersions(session, path);
  const { reason = "code", line, isOld } = (texts && findCodeChangeReason(path, ...texts)) ?? {};
  if (reason === "code") return { line };
  const detail = `This counts as code: line ${line} ${isOld ? "of the base's file " : ""}has ${REASON_DESCRIPTIONS[reason]}`;
  return { line: isOld ? undefined : line, detail };
}

// Reads the doctests in a project's documentation, finds those that head has edited, and restores
// their base versions in head's source.

import type { Tree } from "../../git/tree.ts";
import { getLanguage, LANGUAGES } from "../../languages/registry.ts";
import { findDocComments } from "../../languages/trivia.ts";
import type { RunnerInvocation } from "../../runners/contract.ts";
import type { Session } from "../../session/session.ts";
import type { Language } from "../../syntax/language.ts";
import type { DocComment } from "../../syntax/trivia/rules.ts";
import { createFileVersion } from "../../system/file-version.ts";
import { getBasename } from "../../system/files.ts";
import { combinePatterns } from "../../system/patterns.ts";
import type { CompleteRun } from "../execution/test-run.ts";

const DOCUMENT_EXTENSION = /\.(md|rst|txt)$/i;
const DOCTEST_START = combinePatterns(
  LANGUAGES.map(({ doctests }) => doctests?.startPattern),
).source;
const STATEMENT_SEPARATOR = combinePatterns(
  LANGUAGES.map(({ doctests }) => doctests?.statementSeparator),
);
const ADDED_DOCTESTS = new RegExp(`^(?:$|\\n(?:${DOCTEST_START}))`);
const DECLARATION = new RegExp(
  `\\b(?:${LANGUAGES.flatMap(({ doctests }) => doctests?.declarationKeywords ?? []).join("|")}) (\\w+)`,
  "g",
);

/**
 * Returns the language of the doctests that `invocation` could run. A custom runner may match
 * several; the first whose doctests run by default wins.
 */
function findDoctestLanguage({ runner }: RunnerInvocation): Language | undefined {
  const candidates = LANGUAGES.filter(
    ({ doctests, extensions }) => doctests && runner.language.test(`.${extensions[0]}`),
  );
  return candidates.find(({ doctests }) => !doctests?.optInKeyword) ?? candidates[0];
}

/** Returns the doctests in `text`, read as a document. Returns "" if it has none. */
export const extractDoctests = (invocation: RunnerInvocation, text: string): string =>
  findDoctestLanguage(invocation)?.loadTrivia?.().extractDoctests?.(text) ?? "";

export const extractIdentifiers = (text: string): string[] =>
  text.match(/[\p{L}_][\p{L}\p{N}_]*/gu) ?? [];

/** Returns the changed files that could contain a doctest in the invocation's language. */
export function listChangedDoctestFiles(
  { base, head, classifier }: Session,
  invocation: RunnerInvocation,
): string[] {
  if (!findDoctestLanguage(invocation)) return [];
  return classifier
    .findSourceSideChanges(base, head)
    .filter((path) => invocation.runner.language.test(path) || DOCUMENT_EXTENSION.test(path));
}

export function readDocumentation(
  invocation: RunnerInvocation,
  tree: Tree,
  path: string,
): DocComment[] {
  const text = tree.readText(path) ?? "";
  return DOCUMENT_EXTENSION.test(path)
    ? [
        {
          key: "",
          name: "",
          start: 0,
          end: text.length,
          doctests: extractDoctests(invocation, text),
        },
      ]
    : findDocComments(path, text);
}

/**
 * Returns a predicate for the declaration and module names that `changedPaths` have on the base but
 * not at head.
 */
export function createRemovedNamePredicate(
  { base, head }: Session,
  changedPaths: string[],
): (name: string) => boolean {
  const collectNames = (tree: Tree): Set<string | undefined> =>
    new Set(
      changedPaths.flatMap((path) => {
        const text = tree.readText(path);
        return text === undefined
          ? []
          : [
              ...extractIdentifiers(path),
              ...[...text.matchAll(DECLARATION)].map(([, name]) => name),
            ];
      }),
    );
  const [before, after] = [collectNames(base), collectNames(head)];
  return (name) => before.has(name) && !after.has(name);
}

/**
 * Returns true if `headDoc` starts with all the doctests of `baseDoc`, ignoring names for which
 * `isRemovedName` is true.
 */
export function preservesDoctests(
  baseDoc: DocComment,
  headDoc: DocComment,
  isRemovedName: (name: string) => boolean,
): boolean {
  const tokenizeDoctests = ({ doctests }: DocComment): string[] =>
    doctests.trim().match(/[\p{L}\p{N}_]+|./gsu) ?? [];
  const [before, after] = [tokenizeDoctests(baseDoc), tokenizeDoctests(headDoc)];
  const added = after.slice(before.length).join("");
  return (
    ADDED_DOCTESTS.test(added) &&
    before.every((token, index) => token === after[index] || isRemovedName(token))
  );
}

export interface EditedDoctest {
  path: string;
  baseDoc: DocComment;
  headDoc: DocComment;
}

/**
 * Opt-in doctests run only if something enables them. Other doctests always run in code, and in the
 * documents that code includes.
 */
function mayRunDoctests(
  { base, classifier }: Session,
  invocation: RunnerInvocation,
  run: CompleteRun,
  path: string,
): boolean {
  const containsText = (files: string[], text: string): boolean =>
    files.some((file) => base.readText(file)?.includes(text));
  const language = findDoctestLanguage(invocation);
  const keyword = language?.doctests?.optInKeyword;
  if (!keyword) {
    const isCode = (file: string): boolean => getLanguage(file) === language;
    return (
      isCode(path) ||
      containsText(
        classifier.findReferenceCandidates(path).files.filter(isCode),
        `${getBasename(path)}"`,
      )
    );
  }
  return (
    run.tests.some(({ file }) => file === path) ||
    invocation.options.some((option) => option.includes(keyword)) ||
    containsText([...classifier.listConfigFiles(base), ...classifier.listRootTests(base)], keyword)
  );
}

export function findEditedDoctests(
  session: Session,
  invocation: RunnerInvocation,
  run: CompleteRun,
): EditedDoctest[] {
  const { base, head } = session;
  const changedPaths = listChangedDoctestFiles(session, invocation);
  const edited = changedPaths.flatMap((path) => {
    const baseDocs = readDocumentation(invocation, base, path).filter(({ doctests }) => doctests);
    const headDocs =
      baseDocs.length > 0 && head.has(path) ? readDocumentation(invocation, head, path) : [];
    return baseDocs.flatMap((baseDoc) => {
      const headDoc = headDocs.find(({ key }) => key === baseDoc.key);
      return headDoc && headDoc.doctests !== baseDoc.doctests ? [{ path, baseDoc, headDoc }] : [];
    });
  });
  if (edited.length === 0) return [];
  const isRemovedName = createRemovedNamePredicate(session, changedPaths);
  return edited.filter(
    (doctest) =>
      !preservesDoctests(doctest.baseDoc, doctest.headDoc, isRemovedName) &&
      mayRunDoctests(session, invocation, run, doctest.path),
  );
}

/**
 * Returns the name of the documented item or, for a whole-file document, the functions that its
 * changed statements call.
 */
export function getDoctestSubjects({ baseDoc, headDoc }: EditedDoctest): string[] {
  if (baseDoc.name) return [baseDoc.name];
  const splitStatements = (doc: DocComment): string[] => doc.doctests.split(STATEMENT_SEPARATOR);
  const changedStatements = splitStatements(baseDoc).filter(
    (statement) => !splitStatements(headDoc).includes(statement),
  );
  return changedStatements.flatMap((statement) =>
    extractIdentifiers(statement).filter((identifier) => statement.includes(`${identifier}(`)),
  );
}

export function restoreBaseDoctests(
  { base, head }: Session,
  source: Tree,
  edited: EditedDoctest[],
): Tree {
  const files = [...Map.groupBy(edited, ({ path }) => path)].map(([path, fileDoctests]) => {
    const inReverseOrder = fileDoctests.sort((a, b) => b.headDoc.start - a.headDoc.start);
    const text = inReverseOrder.reduce(
      (result, { baseDoc, headDoc: { start, end, delimiters: [before, after] = ["", ""] } }) =>
        `${result.slice(0, start)}${before}${base.readText(path)?.slice(baseDoc.start, baseDoc.end)}${after}${result.slice(end)}`,
      head.readText(path) ?? "",
    );
    return [path, createFileVersion(text, head.get(path)?.mode)] as const;
  });
  return source.withChanges(files);
}

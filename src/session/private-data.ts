// The user's data that no log, report or prompt may show: secret values, and local files.
import { createUnifiedDiff, type FileChange } from "../git/diff.ts";
import { listPossiblyChangedPaths, type Tree } from "../git/tree.ts";
import { holdsVariables, readEnvFiles } from "../project/env-files.ts";
import { CODE_FILE_PATTERN, isEnvFile } from "../project/path-patterns.ts";
import { createFileVersion } from "../system/file-version.ts";
import { decodeUtf8 } from "../system/files.ts";
import { Redactor } from "../system/redactor.ts";
import { findSecrets } from "../system/secret-values.ts";
import type { Session } from "./session.ts";

const redactorCache = new WeakMap<Tree, Redactor>();

export const isUncommitted = ({ status }: Session, path: string): boolean =>
  status.untracked.has(path) || status.changed.has(path);

/** Whether `path` is a source-side file that a receipt stores even if it is uncommitted. */
export const isSourceCode = ({ classifier }: Session, path: string): boolean =>
  classifier.getSplitter(path) !== undefined ||
  (classifier.getKind(path) === "source" && (CODE_FILE_PATTERN.test(path) || !/\.\w+$/.test(path)));

/** Whether `path` is an env file, or is uncommitted and neither source code nor used by a test. */
export function isPrivateFile(session: Session, path: string): boolean {
  const { classifier, head } = session;
  if (isEnvFile(path) || holdsVariables(path)) return true;
  if (!isUncommitted(session, path) || !head.has(path) || isSourceCode(session, path)) return false;
  return !(
    classifier.isTest(path) &&
    (classifier.listConfigFiles(head).includes(path) ||
      classifier.findDependentRootTests(head, [path]).length > 0)
  );
}

/** Reads no file until output matches a secret, which is rare. */
function createProjectTextPredicate(session: Session): (text: string) => boolean {
  const { base, head, classifier, repository } = session;
  const resultCache = new Map<string, boolean>();
  const containsPattern = (tree: Tree, paths: readonly string[], pattern: RegExp): boolean =>
    paths.some(
      (path) =>
        !classifier.isExempt(path) &&
        (pattern.test(path) || pattern.test(tree.readText(path) ?? "")) &&
        !isPrivateFile(session, path),
    );
  return (text) =>
    resultCache.getOrInsertComputed(text, () => {
      // A runner may replace the spaces in a title with underscores.
      const pattern = new RegExp(text.split("_").map(RegExp.escape).join("[_ ]"));
      return (
        repository.root.includes(text) ||
        containsPattern(head, head.listPaths(), pattern) ||
        containsPattern(base, listPossiblyChangedPaths(base, head), pattern)
      );
    });
}

/** Returns the redactor for the variables of the environment and of the project's env files. */
export const getRedactor = (session: Session): Redactor =>
  redactorCache.getOrInsertComputed(session.head, () => {
    const fileVariables = readEnvFiles(session.repository.root, session.head.listPaths());
    return new Redactor(
      findSecrets([...Object.entries(process.env), ...fileVariables]),
      createProjectTextPredicate(session),
    );
  });

const HIDDEN_CONTENT = createFileVersion("[a local file changed; its content is not shown]\n");

/** Returns a diff for a report or the evidence directory. It only names a private file. */
export function createRedactedDiff(
  session: Session,
  changes: FileChange[],
  labels?: [string, string],
): string {
  const shownChanges = changes.map((change) =>
    isPrivateFile(session, change.path)
      ? { path: change.path, before: undefined, after: HIDDEN_CONTENT }
      : change,
  );
  return getRedactor(session).redactName(decodeUtf8(createUnifiedDiff(shownChanges, labels)));
}

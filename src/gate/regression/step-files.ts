// Restores the base's version of the files that a step runs, so that a branch cannot pass a step by
// weakening them.

import { listChangedPaths, type Tree } from "../../git/tree.ts";
import { CODE_FILE_PATTERN } from "../../project/path-patterns.ts";
import type { TestCommand } from "../../runners/command.ts";
import type { Session } from "../../session/session.ts";
import { resolveSuites } from "../../session/test-commands.ts";
import { createLazy } from "../../syntax/memoize.ts";
import { getDirname, isInDirectory, joinPath } from "../../system/files.ts";
import { splitShellCommands } from "../../system/shell.ts";
import type { PlannedStep } from "./step-plan.ts";

const SCRIPT_DIRECTORY = /(^|\/)(scripts?|tools?|ci)\//;
const CHECK_NAME = /(^|[/._-])(checks?|tests?|verify|validate|smoke|e2e)[._-][^/]*$/i;
/** The product and its build scripts change together, so their old versions need not work. */
const PRODUCT_OR_BUILD_PATH =
  /(^|\/)(src|lib|app)\/|(^|[/._-])(build|bundle|compile|gen(erate)?|codegen|config)[/._-]/i;

const listNamedPaths = ({ cwd, text }: PlannedStep): string[] =>
  splitShellCommands(text)
    .flat()
    .map((word) => joinPath(cwd, word));

const restoreFiles = (tree: Tree, base: Tree, paths: Iterable<string>): Tree =>
  tree.withChanges([...paths].map((path) => [path, base.get(path)]));

/** Returns the test-side files and the scripts that `step` names or imports on the base. */
function listCheckFiles({ base, classifier, codeIndex }: Session, step: PlannedStep): string[] {
  const isCheckFile = (path: string): boolean =>
    base.has(path) &&
    (classifier.isTest(path) ||
      (CODE_FILE_PATTERN.test(path) &&
        (SCRIPT_DIRECTORY.test(path) || CHECK_NAME.test(path) || classifier.isTooling(path)) &&
        !PRODUCT_OR_BUILD_PATH.test(path)));
  return [
    ...codeIndex.getImportClosure(base, listNamedPaths(step).filter(isCheckFile), isCheckFile),
  ];
}

/** Returns the changed test-side files of the base that `reportedFiles` do not use. */
function listChangesWithoutAdapter(
  session: Session,
  command: TestCommand | undefined,
  reportedFiles: string[],
): string[] {
  const { base, head, classifier } = session;
  const changedPaths = classifier
    .findTestChanges(base, head)
    .filter((path) => base.has(path) && !classifier.getSplitter(path));
  if (changedPaths.length === 0) return [];
  const adapterFiles = new Set(
    resolveSuites(session, base, command).flatMap(({ invocation }) => [
      ...classifier.findSupportFiles(
        base,
        reportedFiles.filter((file) => base.has(file)),
        invocation,
      ),
    ]),
  );
  return changedPaths.filter((path) => !adapterFiles.has(path));
}

/**
 * Returns those of `steps` whose files the branch changed, and head with those files restored.
 * `reportedFiles` are the test files that an adapter has judged.
 */
export function restoreEditedSteps(
  session: Session,
  steps: PlannedStep[],
  command: TestCommand | undefined,
  reportedFiles: string[],
): { steps: PlannedStep[]; tree: Tree } {
  const { base, head } = session;
  const changedPaths = new Set(listChangedPaths(base, head, (path) => base.has(path)));
  const getChangesWithoutAdapter = createLazy(() =>
    listChangesWithoutAdapter(session, command, reportedFiles),
  );
  const edits = steps
    .filter(({ hasAdapter, isStaticCheck }) => !hasAdapter && !isStaticCheck)
    .map((step) => ({
      step,
      paths: [
        ...listCheckFiles(session, step).filter((path) => changedPaths.has(path)),
        // A runner finds its tests without naming them.
        ...getChangesWithoutAdapter().filter((path) =>
          isInDirectory(getDirname(step.manifest), path),
        ),
      ],
    }))
    .filter(({ paths }) => paths.length > 0);
  return {
    steps: edits.map(({ step }) => step),
    tree: restoreFiles(head, base, new Set(edits.flatMap(({ paths }) => paths))),
  };
}

/** Returns head with the base's test side, and with the base's scripts that `steps` name. */
export function restoreRemovedSteps(session: Session, steps: PlannedStep[]): Tree {
  const { base, head, classifier, codeIndex } = session;
  const isDeleted = (path: string): boolean => base.has(path) && !head.has(path);
  const deletedScripts = steps.flatMap(listNamedPaths).filter(isDeleted);
  return restoreFiles(classifier.combineTrees(base, head), base, [
    ...codeIndex.getImportClosure(base, deletedScripts, isDeleted),
    ...steps.flatMap((step) => listCheckFiles(session, step)),
    ...listChangedPaths(base, head, isDeleted).filter(
      (path) => classifier.getKind(path) === "other",
    ),
  ]);
}

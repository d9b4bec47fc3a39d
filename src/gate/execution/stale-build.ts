// Detects tests that load git-ignored build output. They run the same code on any source side,
// unless the policy's `setup` rebuilds it.

import { isGitIgnored } from "../../git/repository.ts";
import type { Session } from "../../session/session.ts";
import { getDirname, isInDirectory, listAncestorDirectories } from "../../system/files.ts";
import type { Finding } from "../../verdict/finding.ts";
import { createExecutionFinding } from "./findings.ts";

/**
 * Returns a finding for each git-ignored directory that `files` import from and whose parent
 * contains changed source.
 */
export function checkStaleBuild(session: Session, files: string[]): Finding[] {
  const { codeIndex, head, base, classifier, policy, repository } = session;
  if (policy.setup || files.length === 0) return [];
  const changedSource = classifier.findSourceChanges(base, head);
  const reachablePaths = codeIndex.getImportClosure(head, files);
  // Changed source that the tests import directly does run, regardless of any build output.
  const unreachableChanges = changedSource.filter((path) => !reachablePaths.has(path));
  const missingDirectories = [...reachablePaths].flatMap((importer) =>
    (codeIndex.parseFile(head, importer)?.getImports() ?? []).flatMap(({ specifier }) => {
      const resolution = codeIndex.resolveImport(head, specifier, importer);
      return resolution.kind === "missing" ? [getDirname(resolution.path)] : [];
    }),
  );
  const ignoredDirectories = [...new Set(missingDirectories)].flatMap(
    (directory) =>
      listAncestorDirectories(directory).findLast(
        (ancestor) => ancestor !== "" && isGitIgnored(repository.git, `${ancestor}/`),
      ) ?? [],
  );
  const staleDirectories = ignoredDirectories.filter((directory) =>
    unreachableChanges.some((path) => isInDirectory(getDirname(directory), path)),
  );
  return [...new Set(staleDirectories)].map((directory) =>
    createExecutionFinding("stale-build", `${directory}/`),
  );
}

// Names the evidence that a verdict has for each changed source file.

import { getRenamedBase } from "../../refactor/renames/index.ts";
import type { TestId } from "../../runners/report.ts";
import type { Session } from "../../session/session.ts";
import {
  compareSourceChanges,
  isEquivalentChange,
  listRemainingChanges,
} from "../cycles/source-changes.ts";
import { getUniqueFiles } from "../execution/test-run.ts";
import type { FileEvidence } from "../results.ts";

/** Returns the remaining changes that the `proving` tests import, directly or not. */
function findProvenPaths(session: Session, proving: TestId[]): string[] {
  const { head, codeIndex } = session;
  const paths = proving.length > 0 ? listRemainingChanges(session).map(({ path }) => path) : [];
  // A test fails without the change, so it reaches the only changed file, even by starting it.
  if (paths.length <= 1) return paths;
  const testFiles = getUniqueFiles(proving);
  const reachedAtHead = codeIndex.getImportClosure(head, testFiles);
  const reachedOnBase = paths.every((path) => head.has(path))
    ? undefined
    : codeIndex.getImportClosure(compareSourceChanges(session).before, testFiles);
  return paths.filter((path) => (head.has(path) ? reachedAtHead : reachedOnBase)?.has(path));
}

export function listEvidence(
  session: Session,
  proving: TestId[],
  pinned: string[] = [],
): FileEvidence[] {
  const { base, head, classifier } = session;
  const changes = new Map(
    compareSourceChanges(session).changes.map((change) => [change.path, change]),
  );
  const { originalPaths, newPaths } = getRenamedBase(session);
  const proven = new Set(findProvenPaths(session, proving));
  const paths = new Set([...classifier.findSourceChanges(base, head), ...changes.keys()]);
  return [...paths].map((path) => {
    // Both paths of a moved file have the same evidence.
    const currentPath = changes.has(path) ? path : (newPaths.get(path) ?? path);
    const change = changes.get(currentPath);
    const renameKind = originalPaths.has(currentPath) ? "move" : "rename";
    const equivalences = change?.kinds ?? [renameKind];
    if (!change || isEquivalentChange(change)) return { path, kind: "equivalent", equivalences };
    if (pinned.includes(currentPath)) return { path, kind: "pinned", equivalences };
    return { path, kind: proven.has(currentPath) ? "proven" : "none", equivalences };
  });
}

// Compares each changed source file with the renamed base, to find the lines whose change is not
// equivalent.

import type { Tree } from "../../git/tree.ts";
import { getLanguage } from "../../languages/registry.ts";
import type { FileKind } from "../../project/path-classifier.ts";
import {
  compareSource,
  isEquivalent,
  type SourceComparison,
} from "../../refactor/equivalence/compare.ts";
import { findDeletedExports, type RemovedExport } from "../../refactor/renames/dead-exports.ts";
import { getRenamedBase, withRenamedBase } from "../../refactor/renames/index.ts";
import { findLoadEffectChange } from "../../refactor/renames/load-effects.ts";
import { formatBaseRef } from "../../session/base.ts";
import type { Session } from "../../session/session.ts";
import type { ChangedFile } from "../../strength/pinning/pin-changes.ts";
import type { EquivalenceKind } from "../../syntax/equivalence/rules.ts";
import { computeSha256 } from "../../system/file-version.ts";
import type { Finding } from "../../verdict/finding.ts";
import { explainCodeChange } from "./code-changes.ts";
import { createCycleFinding } from "./findings.ts";

export interface SourceChange extends ChangedFile {
  kinds: EquivalenceKind[];
  /** The load-time effect of a project module that the file's imports drop or reorder. */
  loadEffectChange: string | undefined;
  /** The deleted exports that only code outside the project can have used. */
  removedApi: RemovedExport[];
}

interface SourceChanges {
  /** The renamed base's source with head's tests. `removedLines` refers to its files. */
  before: Tree;
  changes: SourceChange[];
}

const SYMLINK_MODE = "120000";

/** Keyed by head, then by the renamed base. */
const changesCache = new WeakMap<Tree, WeakMap<Tree, SourceChanges>>();

const mergeLines = (lines: number[], others: number[] = []): number[] =>
  [...new Set([...lines, ...others])].sort((a, b) => a - b);

/**
 * Whether the added or deleted file `path` can take the imports of a module that both trees have.
 */
function isShadowingModule(base: Tree, head: Tree, path: string): boolean {
  const language = getLanguage(path);
  if (!language?.hasFileScope || base.has(path) === head.has(path)) return false;
  const getModuleName = (file: string): string =>
    file.replace(language.directoryModulePattern ?? "", "").replace(/\.\w+$/, "");
  return head
    .listPaths()
    .some(
      (other) =>
        getLanguage(other) === language &&
        base.has(other) &&
        getModuleName(other) === getModuleName(path),
    );
}

/** Compares head with `liveText`, which is the base's file without its dead exports. */
function compareLiveSource(
  before: Tree,
  head: Tree,
  path: string,
  liveText: string,
): SourceComparison {
  const { kinds, ...lines } = compareSource(before, head, path, {
    before: liveText,
    after: head.readText(path),
  });
  const otherKinds = kinds.filter((kind) => kind !== "trivia" && kind !== "dead-code");
  return { ...lines, kinds: ["dead-code", ...otherKinds] };
}

function findSourceChanges(session: Session): SourceChanges {
  const { head, classifier } = session;
  const { tree: base, doubtfulLines } = getRenamedBase(session);
  // With head's inline tests on both sides, only source differs, and line numbers stay real.
  const before = classifier.combineTrees(head, base);
  const paths = new Set([...classifier.findSourceChanges(base, head), ...doubtfulLines.keys()]);
  const comparisons = new Map([...paths].map((path) => [path, compareSource(before, head, path)]));
  const getKind = (path: string): FileKind => classifier.getKind(path);
  const deletions = findDeletedExports(
    { tree: before, head, getKind },
    [...paths].filter((path) => comparisons.get(path)?.removedLines.length),
  );
  const changes = [...comparisons].map(([path, comparison]): SourceChange => {
    const { liveText, removedApi = [] } = deletions.get(path) ?? {};
    const { kinds, addedLines, removedLines } =
      liveText === undefined ? comparison : compareLiveSource(before, head, path, liveText);
    const loadEffectChange = kinds.includes("trivia")
      ? undefined
      : findLoadEffectChange(before, { tree: head, getKind }, path);
    const modes = [base, head].flatMap((tree) => tree.get(path)?.mode ?? []);
    const hasModeChange = new Set(modes).size > 1 || modes.includes(SYMLINK_MODE);
    const isShadowing =
      addedLines.length + removedLines.length === 0 && isShadowingModule(base, head, path);
    return {
      path,
      kinds,
      loadEffectChange,
      removedApi,
      addedLines: mergeLines(addedLines, doubtfulLines.get(path)?.addedLines),
      removedLines: mergeLines(removedLines, doubtfulLines.get(path)?.removedLines),
      unpinnableReason: hasModeChange
        ? "mode"
        : isShadowing
          ? "shadow"
          : loadEffectChange
            ? "load-effect"
            : undefined,
    };
  });
  return { before, changes };
}

/** Returns the source changes, as they were classified at the first call. */
export const compareSourceChanges = (session: Session): SourceChanges =>
  changesCache
    .getOrInsertComputed(session.head, () => new WeakMap())
    .getOrInsertComputed(getRenamedBase(session).tree, () => findSourceChanges(session));

export const isEquivalentChange = (change: SourceChange): boolean =>
  isEquivalent(change) && !change.unpinnableReason;

/** Returns the changes that need a Red, or else must be pinned. */
export const listRemainingChanges = (session: Session): SourceChange[] =>
  compareSourceChanges(session).changes.filter((change) => !isEquivalentChange(change));

/** Identifies head's version of the remaining changes, whether or not they are committed. */
export const hashSourceChanges = (session: Session): string =>
  computeSha256(
    JSON.stringify(
      listRemainingChanges(session).map(({ path }) => [path, session.head.readText(path)]),
    ),
  );

/** Returns the findings for a branch that has no Red, before any attempt to pin its changes. */
export const createNoRedFindings = (session: Session): Finding[] =>
  listRemainingChanges(session).map(({ path }) =>
    createCycleFinding(
      "no-red",
      path,
      formatBaseRef(session),
      explainCodeChange(withRenamedBase(session), path),
    ),
  );

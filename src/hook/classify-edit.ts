// Determines whether an edit changes the test side or the source side, using only the files near
// it.

import { Git } from "../git/git.ts";
import { isProjectFile } from "../git/untracked-paths.ts";
import { CodeIndex } from "../project/code-index.ts";
import { createFileSplitter, isSharedManifest } from "../project/file-splitter.ts";
import { PathClassifier } from "../project/path-classifier.ts";
import { isStoreFile, POLICY_PATH } from "../store/layout.ts";
import { parsePolicy } from "../store/policy.ts";
import { LazyFileVersion } from "../system/file-version.ts";
import { decodeUtf8 } from "../system/files.ts";
import { createDiskTree } from "./disk.ts";
import type { PendingEdit } from "./edit.ts";
import type { StoreView } from "./store-view.ts";

/** Records whether a classification depended on which files import the path. */
class ImporterTrackingClassifier extends PathClassifier {
  hasQueriedImporters = false;

  override findReferenceCandidates(path: string) {
    this.hasQueriedImporters = true;
    return super.findReferenceCandidates(path);
  }
}

export interface EditClassification {
  changesTests?: boolean;
  changesSource?: boolean;
  /** The file has parts on both sides: it is a manifest, or source that can have inline tests. */
  isSplit?: boolean;
  isManifest?: boolean;
}

export function classifyEdit(
  { root, store }: StoreView,
  { path, apply }: PendingEdit,
): EditClassification {
  if (!isProjectFile(path)) return {};
  const base = createDiskTree(root, path);
  const readBaseText = (): string => base.readText(path) ?? "";
  const head = base.withChanges([
    [
      path,
      new LazyFileVersion("100644", "edited", path, () =>
        Buffer.from(apply(readBaseText()) ?? readBaseText()),
      ),
    ],
  ]);
  const policyFile = store.readFile(POLICY_PATH);
  const policy = parsePolicy(policyFile && decodeUtf8(policyFile));
  const codeIndex = new CodeIndex();
  const isExempt = (file: string): boolean => isStoreFile(file) || file === POLICY_PATH;
  const classifier = new ImporterTrackingClassifier({
    git: new Git(root),
    codeIndex,
    base,
    head,
    policy,
    isExempt,
  });
  const kind = classifier.getKind(path);
  const splitter = kind === "test" ? undefined : createFileSplitter(path);
  // The source file that will import a new file may be written later.
  const isUndetermined =
    classifier.hasQueriedImporters && !base.has(path) && !codeIndex.usesFramework(head, path);
  if (!splitter)
    return { changesTests: kind === "test" && !isUndetermined, changesSource: kind === "source" };
  const hasPartChanged = (getPart: (text: string | undefined) => string): boolean =>
    getPart(readBaseText()) !== getPart(head.readText(path));
  // Similarly, a test module counts as source until its parent declares it as test-only.
  const addsTest =
    (codeIndex.parseFile(head, path)?.getTests().length ?? 0) >
    (codeIndex.parseFile(base, path)?.getTests().length ?? 0);
  return {
    changesTests: hasPartChanged(splitter.getTestPart),
    changesSource: kind === "source" && hasPartChanged(splitter.getSourcePart) && !addsTest,
    isSplit: true,
    isManifest: isSharedManifest(path),
  };
}

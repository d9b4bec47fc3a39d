// What every pass of the detection receives and returns.

import { listChangedPaths, type Tree } from "../../git/tree.ts";
import type { FileKind } from "../../project/path-classifier.ts";
import { getModuleGraph } from "./module-graph.ts";
import { createWordPattern } from "./occurrences.ts";
import type { Rename } from "./types.ts";

export interface RenameContext {
  /** The base, with the earlier passes applied. */
  tree: Tree;
  head: Tree;
  getKind(path: string): FileKind;
  /** Maps old to new paths, for files that may have changed too much to be paired. */
  knownMoves?: ReadonlyMap<string, string>;
}

export interface PassResult {
  tree: Tree;
  renames: Rename[];
}

/** Documentation, lockfiles and binary files, none of which refers to code at run time. */
const INERT_FILE =
  /\.(?:md|mdx|rst|adoc|txt|lock|sum|svg|png|jpe?g|gif|ico|webp|pdf|woff2?|ttf|zip|gz|jar|wasm|map)$|-lock\.|^\.github\/|(?:^|\/)[A-Z]+$/;

export const listChangedSource = ({ tree, head, getKind }: RenameContext): string[] =>
  listChangedPaths(tree, head, (path) => getKind(path) === "source");

/** Returns a file at head, such as a template or a manifest, that is not code and has `word`. */
export function findMention({ head, getKind }: RenameContext, word: string): string | undefined {
  const [graph, pattern] = [getModuleGraph(head), createWordPattern(word)];
  return graph.listOtherPaths().find((path) => {
    const text = INERT_FILE.test(path) ? "" : graph.readText(path);
    return (
      text.includes(word) &&
      text.search(pattern) >= 0 &&
      !["test", "exempt"].includes(getKind(path))
    );
  });
}

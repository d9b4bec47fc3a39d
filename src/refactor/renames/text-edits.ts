// Edits to the text of a file, by offsets, and their application to a tree.

import type { Tree } from "../../git/tree.ts";
import { getTokenEnd } from "../../syntax/rename-rules.ts";
import type { Span } from "../../syntax/token-list.ts";
import { createFileVersion, type FileVersion } from "../../system/file-version.ts";
import type { ModuleFile } from "./module-graph.ts";

export interface TextRange {
  start: number;
  end: number;
}

export interface TextEdit extends TextRange {
  text: string;
}

export const getTextRange = ({ tokens }: ModuleFile, { from, to }: Span): TextRange => ({
  start: tokens.all[from]?.start ?? 0,
  end: getTokenEnd(tokens, to - 1),
});

export const sliceText = (text: string, { start, end }: TextRange): string =>
  text.slice(start, end);

export const getSpanText = (file: ModuleFile, span: Span): string =>
  sliceText(file.text, getTextRange(file, span));

export function getLineRange(text: string, offset: number): TextRange {
  const end = text.indexOf("\n", offset);
  return { start: text.lastIndexOf("\n", offset - 1) + 1, end: end < 0 ? text.length : end };
}

/** Returns the offset of the comment lines directly above the token at `index`, or of the token. */
export function findCommentStart({ text, tokens }: ModuleFile, index: number): number {
  const start = tokens.all[index]?.start ?? text.length;
  const previousIndex = tokens.getText(index - 1).startsWith("\n") ? index - 2 : index - 1;
  const gapStart = getTokenEnd(tokens, previousIndex);
  const lines = text.slice(gapStart, start).split("\n");
  const boundary = lines.findLastIndex(
    (line, lineIndex) =>
      lineIndex < lines.length - 1 &&
      (/^\s*$|^(?:#|\/\/)!/.test(line) || (lineIndex === 0 && gapStart > 0)),
  );
  return start - lines.slice(boundary + 1).join("\n").length;
}

/** Of two edits that overlap, the one that starts first, or else the longer one, is applied. */
export function applyTextEdits(text: string, edits: readonly TextEdit[]): string {
  const isInsertion = ({ start, end }: TextEdit): number => Number(start === end);
  let [result, offset] = ["", 0];
  for (const edit of edits.toSorted(
    (a, b) => a.start - b.start || isInsertion(b) - isInsertion(a) || b.end - a.end,
  )) {
    if (edit.start < offset) continue;
    result += text.slice(offset, edit.start) + edit.text;
    offset = edit.end;
  }
  return result + text.slice(offset);
}

/** Creates the files that do not exist in `tree`. */
export function editTree(
  tree: Tree,
  editsByPath: Iterable<readonly [string, readonly TextEdit[]]>,
): Tree {
  const changes = [...editsByPath]
    .filter(([, edits]) => edits.length > 0)
    .map(([path, edits]): [string, FileVersion] => [
      path,
      createFileVersion(applyTextEdits(tree.readText(path) ?? "", edits), tree.get(path)?.mode),
    ]);
  return changes.length > 0 ? tree.withChanges(changes) : tree;
}

// Parses Codex's patch format: one header per file, followed by hunks that are located by context
// lines instead of line numbers.
import type { ToolEdit } from "./edit.ts";

// Codex trims header lines, but a line with exactly one leading space is more likely a context
// line.
const FILE_HEADER = /^(?: {2,}|\t+)?\*\*\* (Add File|Update File|Delete File|Move to): (.+?)\s*$/;

function applyHunks(before: string, body: string[]): string | undefined {
  const lines = before.split(/\r?\n/);
  let searchStart = 0;
  const findLines = (expectedLines: string[]): number =>
    lines.findIndex(
      (_, index) =>
        index >= searchStart &&
        expectedLines.every((line, offset) => lines[index + offset]?.trim() === line.trim()),
    );
  for (const hunk of body.join("\n").split(/^(?=@@)/m)) {
    const rows = hunk.replace(/\n$/, "").split("\n");
    const anchor = rows[0]?.startsWith("@@") ? rows.shift()?.slice(2) : undefined;
    if (anchor?.trim()) searchStart = Math.max(searchStart, findLines([anchor]) + 1);
    const getLinesWithout = (prefix: string): string[] =>
      rows.filter((row) => !row.startsWith(prefix)).map((row) => row.slice(1));
    const [oldLines, newLines] = [getLinesWithout("+"), getLinesWithout("-")];
    if (rows.length === 0) continue;
    const index = oldLines.length === 0 ? lines.length - 1 : findLines(oldLines);
    if (index < 0) return undefined;
    lines.splice(index, oldLines.length, ...newLines);
    searchStart = index + newLines.length;
  }
  return lines.join("\n");
}

export function parsePatchEdits(patch: string): ToolEdit[] {
  const edits: ToolEdit[] = [];
  let body: string[] = [];
  let hasContext = false;
  for (const line of patch.split(/\r?\n/)) {
    // An added or deleted file has no context lines, so a header after one may have any
    // indentation.
    const [, action, file = ""]: (string | undefined)[] =
      FILE_HEADER.exec(hasContext ? line : line.trim()) ?? [];
    if (!action) {
      if (!line.startsWith("***")) body.push(line);
      continue;
    }
    const rows: string[] = [];
    body = rows;
    hasContext = action === "Update File" || action === "Move to";
    const movedFrom = action === "Move to" ? edits.pop()?.file : undefined;
    const deletedFile = action === "Delete File" ? file : movedFrom;
    if (deletedFile !== undefined)
      edits.push({ file: deletedFile, isDeletion: true, apply: () => "" });
    if (action === "Add File")
      edits.push({ file, apply: () => rows.map((row) => row.slice(1)).join("\n") });
    if (hasContext) edits.push({ file, movedFrom, apply: (before) => applyHunks(before, rows) });
  }
  return edits;
}

// A backlog in a Markdown checklist. A state change rewrites one line and preserves all other
// bytes.
import fs from "node:fs";
import path from "node:path";
import { parseMarkdownLines } from "../../intent/markdown.ts";
import { getPathWithin, writeAtomically } from "../../system/files.ts";
import { readUserFile } from "../../system/user-files.ts";
import { type Backlog, parsePriority, type Task } from "./backlog.ts";

const ITEM_PATTERN = /^(\ufeff?\s*(?:[-*+]|\d+[.)])\s+\[)([^\]]?)(\]\s*)(?!\()(\S(?:.*\S)?)(\s*)$/s;
const COMMENT_SUFFIX = / \((?:BLOCKED|DECIDE): .*\)$/;
const MARKS = { "in progress": "~", done: "x", BLOCKED: "!", DECIDE: "?" };

type ChecklistItem = Task & { row: number; mark: string };

const getIndent = (line: string): number =>
  line.replace("\ufeff", "").replaceAll("\t", "    ").search(/\S/);

/**
 * Indented lines below an item, nested checklists included, are its details. Its heading can set
 * its priority.
 */
function parseItems(lines: string[]): ChecklistItem[] {
  const items: ChecklistItem[] = [];
  const unfencedLines = parseMarkdownLines(lines.join("")).lines.filter(
    ({ kind }) => kind !== "fenced",
  );
  const unfencedRows = new Set(unfencedLines.map(({ number }) => number - 1));
  let heading = "";
  let parentItem: { indent: number; task: Task } | undefined;
  for (const [row, line] of lines.entries()) {
    if (parentItem && (line.trim() === "" || getIndent(line) > parentItem.indent)) {
      parentItem.task.details += `${line.trimEnd()}\n`;
      continue;
    }
    parentItem = undefined;
    if (!unfencedRows.has(row)) continue;
    if (/^\ufeff?#/.test(line)) heading = line;
    const [, , mark = "", , text] = ITEM_PATTERN.exec(line) ?? [];
    if (text === undefined) continue;
    const title = text.endsWith(")") ? text.replace(COMMENT_SUFFIX, "") : text;
    const task = {
      id: String(items.length + 1),
      title,
      details: "",
      priority: parsePriority(`${title} ${heading}`),
      isStarted: mark === "~",
      row,
      mark,
    };
    items.push(task);
    parentItem = { indent: getIndent(line), task };
  }
  return items.map((item) => ({
    ...item,
    details: item.details.trim() && `${item.details.trimEnd()}\n`,
  }));
}

export function createChecklistBacklog(checklistPath: string, root: string): Backlog {
  readUserFile(checklistPath);
  const file = fs.realpathSync(checklistPath);
  // Each line keeps its line terminator.
  const readFileLines = (): string[] => fs.readFileSync(file, "utf8").split(/(?<=\n|\r(?!\n))/);
  const readOpenItems = (): ChecklistItem[] =>
    parseItems(readFileLines()).filter(({ mark }) => ["", "~"].includes(mark.trim()));
  return {
    file: getPathWithin(root, file),
    listTasks: async () => readOpenItems(),
    async setTaskState(task, state, comment) {
      const sameTitleItems = readOpenItems().filter(({ title }) => title === task.title);
      const { row } = sameTitleItems.find(({ id }) => id === task.id) ?? sameTitleItems[0] ?? {};
      if (row === undefined) return;
      const stateComment =
        state === "BLOCKED" || state === "DECIDE"
          ? ` (${state}: ${comment.replace(/[\s\p{Cc}]+/gu, " ").slice(0, 300)})`
          : "";
      const updatedLine = (readFileLines()[row] ?? "").replace(
        ITEM_PATTERN,
        (_, prefix: string, _mark, suffix: string, _text, end: string) =>
          prefix + MARKS[state] + suffix + task.title + stateComment + end,
      );
      writeAtomically(
        file,
        readFileLines().with(row, updatedLine).join(""),
        path.dirname(file),
        fs.statSync(file).mode,
      );
    },
  };
}

// Parses a Markdown boundary. An entry is identified by its id, not by its section.

import { MAX_BOUNDARY_LINE } from "../system/limits.ts";
import { SchemaError } from "../system/schema.ts";
import {
  isEmptyCell,
  joinSplitLists,
  parseCommandCell,
  parseIdListCell,
  parseOperationsCell,
  parsePathCell,
  parseTextCell,
} from "./cells.ts";
import { parseBoundaryLine } from "./entries.ts";
import { createBoundaryError } from "./errors.ts";
import type { LockProof, LockRow } from "./lock.ts";
import { parseMarkdownLines } from "./markdown.ts";
import type { LockStatement } from "./results.ts";

const STATEMENT_KEYS = {
  D: "requiredChanges",
  I: "invariants",
  N: "doesNotCount",
  S: "stopAndAsk",
} as const;

/** The columns of each row kind in default order, with the patterns that match their headers. */
const COLUMNS = {
  AC: {
    path: /path|glob|file/,
    ops: /^op|allow|action/,
    serves: /serve|^for$|why/,
    forbidden: /forbid|not allow|must not/,
  },
  P: { proves: /prove|cover/, command: /command|run|check/ },
};

interface BoundaryEntries {
  base?: string;
  statements: Record<(typeof STATEMENT_KEYS)[keyof typeof STATEMENT_KEYS], LockStatement[]>;
  rows: LockRow[];
  proofs: LockProof[];
  /** The line that defines each id. */
  lines: Map<string, number>;
}

export interface Boundary extends BoundaryEntries {
  request: string;
  mostHarmfulReading: string;
}

function mapCellsToColumns<Name extends string>(
  columns: Record<Name, RegExp>,
  header: string[],
  rawCells: string[],
): Record<Name, string> {
  const cells = joinSplitLists(rawCells);
  const names = Object.keys(columns) as Name[];
  // The header "Not allowed" also matches the `ops` pattern, so later columns are tried first.
  const headerColumns = header.map((title) => names.findLast((name) => columns[name].test(title)));
  const columnOrder: (string | undefined)[] = headerColumns.includes(names[0])
    ? headerColumns
    : names;
  // Only the command column may contain unescaped `|` characters, which are shell pipes.
  if (cells.length > columnOrder.length && columnOrder.at(-1) !== "command") {
    throw new SchemaError(
      `the row has ${cells.length + 1} cells, but the table has ${columnOrder.length + 1} columns: check the operations, and escape a literal pipe as \\|`,
    );
  }
  if (
    columnOrder[columnOrder.indexOf("ops") + 1] === "forbidden" &&
    cells.length < Math.min(rawCells.length, columnOrder.length)
  ) {
    throw new SchemaError(
      'ambiguous row: an operation could be granted or forbidden; separate operations with commas, and write the Forbidden cell as a phrase such as "to delete"',
    );
  }
  const getCell = (index: number): string =>
    index === columnOrder.length - 1 ? cells.slice(index).join("|") : (cells[index] ?? "");
  return Object.fromEntries(
    names.map((name) => [name, getCell(columnOrder.indexOf(name))]),
  ) as Record<Name, string>;
}

/**
 * Adds an entry to `boundary`. Returns it if it is a statement, whose text may continue on the next
 * line.
 */
function addEntry(
  boundary: BoundaryEntries,
  id: string,
  cells: string[],
  header: string[],
): LockStatement | undefined {
  const prefix = id.split("-")[0];
  if (prefix === "AC") {
    const { path, ops, serves, forbidden } = mapCellsToColumns(COLUMNS.AC, header, cells);
    boundary.rows.push({
      id,
      path: parsePathCell(path),
      ops: parseOperationsCell(ops),
      serves: parseIdListCell(serves),
      forbidden: isEmptyCell(forbidden) ? undefined : parseTextCell(forbidden),
    });
    return undefined;
  }
  if (prefix === "P") {
    const { proves, command } = mapCellsToColumns(COLUMNS.P, header, cells);
    boundary.proofs.push({
      id,
      proves: parseIdListCell(proves),
      command: parseCommandCell(command),
    });
    return undefined;
  }
  const statement = { id, text: cells.map(parseTextCell).filter(Boolean).join(" | ") };
  if (statement.text === "") throw new SchemaError(`${id} has no text`);
  boundary.statements[STATEMENT_KEYS[prefix as keyof typeof STATEMENT_KEYS]].push(statement);
  return statement;
}

export function parseBoundary(markdown: string, file: string): Boundary {
  const { lines, unclosed, afterComment } = parseMarkdownLines(markdown);
  if (unclosed)
    throw createBoundaryError(file, "this comment or code fence is never closed", unclosed);
  if (afterComment)
    throw createBoundaryError(
      file,
      "text after a comment would be ignored: move it to a separate line",
      afterComment,
    );
  const boundary: BoundaryEntries = {
    statements: { requiredChanges: [], invariants: [], doesNotCount: [], stopAndAsk: [] },
    rows: [],
    proofs: [],
    lines: new Map(),
  };
  const passages: Record<"request" | "harmful", string[]> = { request: [], harmful: [] };
  const idsInPassages = new Map<string, number>();
  let header: string[] = [];
  let openStatement: LockStatement | undefined;

  for (const [index, line] of lines.entries()) {
    try {
      if (line.text.length > MAX_BOUNDARY_LINE)
        throw new SchemaError(`the line has more than ${MAX_BOUNDARY_LINE} characters: split it`);
      const parsedLine = parseBoundaryLine(line, lines[index + 1]);
      if (parsedLine.kind === "indented" && openStatement && parsedLine.text) {
        openStatement.text += ` ${parseTextCell(parsedLine.text)}`;
        continue;
      }
      openStatement = undefined;
      if (parsedLine.kind === "indented" && parsedLine.isItem)
        throw new SchemaError(
          "this item has no id, so it would be omitted from the lock: start it with an id such as D-002",
        );
      if (parsedLine.kind === "header") header = parsedLine.titles;
      if (parsedLine.kind === "base") boundary.base ??= parsedLine.ref;
      if (parsedLine.kind === "request" || parsedLine.kind === "harmful") {
        passages[parsedLine.kind].push(parsedLine.text);
        if (parsedLine.id) idsInPassages.set(parsedLine.id, line.number);
      }
      if (parsedLine.kind !== "entry") continue;
      if (boundary.lines.has(parsedLine.id))
        throw new SchemaError(
          `${parsedLine.id} is already defined on line ${boundary.lines.get(parsedLine.id)}`,
        );
      boundary.lines.set(parsedLine.id, line.number);
      const statement = addEntry(boundary, parsedLine.id, parsedLine.cells, header);
      openStatement = parsedLine.canContinue ? statement : undefined;
    } catch (error) {
      throw error instanceof SchemaError
        ? createBoundaryError(file, error.message, line.number)
        : error;
    }
  }
  for (const [id, line] of idsInPassages) {
    if (!boundary.lines.has(id))
      throw createBoundaryError(
        file,
        `${id} would be parsed as free text here: add a heading above it, or quote the line with >`,
        line,
      );
  }
  return {
    ...boundary,
    request: passages.request.join("\n").trim(),
    mostHarmfulReading: passages.harmful.join("\n").trim(),
  };
}

// Parses the cells of a boundary's tables. Ambiguous input is an error, because a misparsed row
// would fail silently.

import { SchemaError } from "../system/schema.ts";
import { BOUNDARY_PLACEHOLDERS } from "./boundary-template.ts";
import { escapeRouteSegments, PATH_OPERATIONS, type PathOperation, parseRowPath } from "./lock.ts";
import { getCellContent, getCodeSpan } from "./markdown.ts";

export const ENTRY_ID_PATTERN = "(AC|[DINPS])[\\s\\p{Pd}]?(\\d+)";
const ID_CELL_PATTERN = new RegExp(`^[\\s*_\`]*${ENTRY_ID_PATTERN}[\\s*_\`]*$`, "iu");

export function parseEntryId(cell: string): string | undefined {
  const [, prefix, number] = ID_CELL_PATTERN.exec(cell) ?? [];
  return prefix && number
    ? `${prefix.toUpperCase()}-${String(Number(number)).padStart(3, "0")}`
    : undefined;
}

const splitListCell = (cell: string): string[] =>
  cell.split(/[\s,;|/+&`*"'[\]]+/).filter((word) => word !== "" && !/^(and|or)$/i.test(word));
const isOperation = (word: string): boolean =>
  PATH_OPERATIONS.some((operation) => operation === word.toUpperCase());
export const isEmptyCell = (cell: string): boolean =>
  /^(|none|nothing|n\/a|[-–—]+)$/i.test(getCellContent(cell));

export function rejectPlaceholder(text: string): void {
  const remainingPlaceholder = BOUNDARY_PLACEHOLDERS.find((placeholder) =>
    text.includes(placeholder),
  );
  if (remainingPlaceholder)
    throw new SchemaError(
      `${remainingPlaceholder} is an unfilled placeholder: replace it, or delete the line`,
    );
}

export const parseTextCell = (cell: string): string =>
  getCellContent(cell).replaceAll("`", "").replace(/\s+/g, " ");

export function parseIdListCell(cell: string): string[] {
  return (isEmptyCell(cell) ? [] : splitListCell(cell)).map((word) => {
    const id = parseEntryId(word);
    if (!id) throw new SchemaError(`"${word}" is not an id such as D-001`);
    return id;
  });
}

export function parseOperationsCell(cell: string): PathOperation[] {
  if (getCellContent(cell) === "")
    throw new SchemaError(
      "the operations are missing: write ADD, MODIFY or DELETE, or NONE to deny",
    );
  const words =
    /^(deny|\[\s*\])$/i.test(getCellContent(cell)) || isEmptyCell(cell) ? [] : splitListCell(cell);
  const unknown = words.find((word) => !isOperation(word));
  if (unknown)
    throw new SchemaError(
      `"${unknown}" is not an operation: write ADD, MODIFY or DELETE, or NONE to deny`,
    );
  return PATH_OPERATIONS.filter((operation) =>
    words.some((word) => word.toUpperCase() === operation),
  );
}

export function parsePathCell(cell: string): string {
  const quoted =
    getCodeSpan(cell) ??
    /^["'“‘]([^"'“”‘’]+)["'”’]$|^\[([^\]]+)\]\([^)]*\)$/
      .exec(getCellContent(cell))
      ?.slice(1)
      .find(Boolean);
  const path = getCellContent(quoted ?? cell).replace(/^\/(?=.)/, "");
  if (/`|, |\{.*,.*\}/.test(path))
    throw new SchemaError(`${path} contains several paths or a comment: use one row per path`);
  if (quoted === undefined && /\s/.test(path)) {
    throw new SchemaError(
      `"${path}" has a space: write one path without a comment, in backticks if the path contains a space`,
    );
  }
  return escapeRouteSegments(parseRowPath(path, "the path"));
}

export function parseCommandCell(cell: string): string {
  if (getCellContent(cell) === "") throw new SchemaError("the proof has no command");
  // A shell would run each backtick span as a command substitution and ignore its exit code.
  if (getCodeSpan(cell) === undefined && cell.includes("`"))
    throw new SchemaError("the cell must contain exactly one command: join several with &&");
  return getCellContent(cell);
}

/** Rejoins a list of operations or ids that was split at unescaped pipes, as in `ADD|MODIFY`. */
export function joinSplitLists(rawCells: string[]): string[] {
  const lists: { itemMatcher: unknown; cells: string[] }[] = [];
  for (const cell of rawCells) {
    const words = splitListCell(cell);
    const itemMatcher =
      words.length > 0 && [isOperation, parseEntryId].find((test) => words.every(test));
    const last = lists.at(-1);
    if (itemMatcher && last?.itemMatcher === itemMatcher) last.cells.push(cell);
    else lists.push({ itemMatcher, cells: [cell] });
  }
  return lists.map(({ cells }) => cells.join(","));
}

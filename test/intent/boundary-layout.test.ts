// Tests how boundary lines map to entries, and cells to columns.
import { expect, test } from "bun:test";
import { parseBoundary } from "../../src/intent/boundary.ts";

const parseLines = (...lines) => parseBoundary(lines.join("\n"), "BOUNDARY.md");
const parseRequiredChanges = (...lines) =>
  parseLines("## Required changes", ...lines).statements.requiredChanges.map(({ text }) => text);
const matchBoundaryError = (line, problem) =>
  expect.objectContaining({
    code: "bad-boundary",
    details: { path: "BOUNDARY.md", line, problem: expect.stringMatching(problem) },
  });
const ROW = { id: "AC-001", path: "src/**", ops: ["ADD"], serves: [], forbidden: undefined };

test("uses the default column order without a header, and parses list items as rows or proofs", () => {
  const row = { ...ROW, serves: ["D-001"], forbidden: "new exports" };
  expect(parseLines("| AC-001 | /src/** | ADD | D-001 | new exports |").rows).toEqual([row]);
  expect(parseLines("- AC-001: src/** | ADD | D-001 | new exports").rows).toEqual([row]);
  expect(parseLines("- P-001: D-001 | cat a | wc").proofs).toEqual([
    { id: "P-001", proves: ["D-001"], command: "cat a | wc" },
  ]);
});

test("a header may omit columns, add columns, and rename the id column", () => {
  expect(
    parseLines("| No. | Ops | Owner | Path |", "|-|-|-|-|", "| AC-001 | ADD | Kim | src/** |").rows,
  ).toEqual([ROW]);
  expect(parseLines("| ID | Where | Ops |", "| AC-001 | src/** | ADD |").rows).toEqual([ROW]);
  expect(
    parseLines("| ID | Proves | Owner | Command |", "| P-001 | | Kim | a | b |").proofs[0].command,
  ).toBe("a | b");
});

test("a row without an id is a header only above a table separator", () => {
  const rowWithoutId = "| src/** | ADD |";
  expect(() => parseLines(rowWithoutId, "| AC-001 | src/** | ADD |")).toThrow(
    matchBoundaryError(1, /"src\/\*\*" is not an id/),
  );
  expect(() => parseLines(rowWithoutId, "---")).toThrow(matchBoundaryError(1, /is not an id/));
  expect(() => parseLines("|-|-|", rowWithoutId)).toThrow(matchBoundaryError(2, /is not an id/));
});

test("ignores an empty row, a single cell, and text that contains a pipe", () => {
  const { rows, lines } = parseLines(
    "Either this | or that",
    "| AC-001 | src/** | ADD |",
    "| | | |",
    "| Tests |",
    "  indented prose",
  );
  expect([rows, [...lines]]).toEqual([[ROW], [["AC-001", 2]]]);
});

test("never grants an operation from the Forbidden column", () => {
  const header = "| ID | Path | Ops | Forbidden |";
  expect(() => parseLines(header, "| AC-001 | src/** | ADD | delete |")).toThrow(
    matchBoundaryError(2, /granted or forbidden/),
  );
  expect(() => parseLines(header, "| AC-001 | src/** | ADD|MODIFY | delete |")).toThrow(
    matchBoundaryError(2, /granted or forbidden/),
  );
  expect(parseLines(header, "| AC-001 | src/** | ADD | to delete |").rows).toEqual([
    { ...ROW, forbidden: "to delete" },
  ]);
  expect(parseLines(header, "| AC-001 | src/** | ADD |").rows).toEqual([ROW]);
  expect(parseLines("| AC-001 | src/** | ADD|DELETE | D-001 |").rows[0].ops).toEqual([
    "ADD",
    "DELETE",
  ]);
});

test("the error for an unmatchable path refers to the row's path", () => {
  expect(() => parseLines("| AC-001 | src//a | ADD |")).toThrow(
    matchBoundaryError(1, /^the path must be/),
  );
});

test("a statement preserves its pipes, cells and asterisks", () => {
  expect(parseRequiredChanges("- D-001: prints a|b")).toEqual(["prints a|b"]);
  expect(parseRequiredChanges("| D-001 | halved | | for all zones |")).toEqual([
    "halved | for all zones",
  ]);
  expect(parseRequiredChanges("- D-001: covers src/**")).toEqual(["covers src/**"]);
});

test("rejects an empty statement", () => {
  expect(() => parseRequiredChanges("- D-001:")).toThrow(
    matchBoundaryError(2, /^D-001 has no text/),
  );
});

test("only an indented line right under a list item continues it", () => {
  expect(parseRequiredChanges("- D-001: halved", "  for all", "  - zones")).toEqual([
    "halved for all - zones",
  ]);
  expect(parseRequiredChanges("- D-001: halved", "", "  An aside")).toEqual(["halved"]);
  expect(parseRequiredChanges("| D-001 | halved |", "  An aside")).toEqual(["halved"]);
  expect(() => parseRequiredChanges("- D-001: halved", "- rounded down")).toThrow(
    matchBoundaryError(3, /no id/),
  );
});

test("uses the first Base line", () => {
  expect(parseLines("# Boundary", "Base: release/2", "Base: main").base).toBe("release/2");
});

test("preserves a fenced request verbatim, including headings, quotes, comments and ids", () => {
  const requestLines = [
    "# Fares",
    "> said Kim",
    "<!-- not hidden -->",
    "D-009: not an entry",
    "~~~",
  ];
  const { request, lines } = parseLines(
    "## Request",
    "  ````text",
    ...requestLines,
    "````",
    "## Invariants",
    "- I-001: as before",
  );
  expect([request, [...lines.keys()]]).toEqual([requestLines.join("\n"), ["I-001"]]);
});

test("a free-text section preserves its lines, which may start with a defined id", () => {
  const passage = ["D-001 holds if every fare is halved.", "Nobody would notice."];
  expect(
    parseLines("- D-001: halved", "## Most harmful reading", ...passage).mostHarmfulReading,
  ).toBe(passage.join("\n"));
});

test("ignores an HTML comment, and rejects an entry after it on the same line", () => {
  expect(
    parseRequiredChanges(
      "<!-- - D-001: old -->",
      "<!--",
      "- D-002: older",
      "-->  ",
      "- D-003: halved",
    ),
  ).toEqual(["halved"]);
  expect(parseRequiredChanges("<!-- one --> <!-- two -->", "- D-003: halved")).toEqual(["halved"]);
  expect(() => parseLines("<!-- secrets --> | AC-002 | **/*.key | NONE |")).toThrow(
    matchBoundaryError(1, /after a comment/),
  );
  expect(() => parseRequiredChanges("<!--", "old --> - D-002: halved <!-- new -->")).toThrow(
    matchBoundaryError(3, /after a comment/),
  );
});

test("accepts a line of the maximum length", () => {
  expect(parseRequiredChanges("- D-001: ".padEnd(10_000, "a"))).toHaveLength(1);
});

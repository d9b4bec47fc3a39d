import { expect, test } from "bun:test";
import fs from "node:fs";
import { parseBoundary } from "../../src/intent/boundary.ts";
import { createBoundaryDraft } from "../../src/intent/boundary-template.ts";
import { createSeededRandom } from "../support/seeded-random.ts";

const VALID_BOUNDARY = `# Boundary
Base: main

## Request
> Children pay | half.
> - D-009: not a row

## Required changes
- D-001: A child pays half

## Invariants
- I-001: Adults pay as before

## Authorized changes
| ID | Path | Ops | Serves | Forbidden |
|---|---|---|---|---|
| AC-001 | src/** | ADD, MODIFY | D-001, I-001 | new exports |
| AC-002 | **/*.key | NONE | | |

## Proofs
| ID | Proves | Command |
|---|---|---|
| P-001 | D-001, I-001 | \`cat a | grep -q b || false\` |

## Most harmful reading
Halve every fare.
`;

const parseText = (text) => {
  const { lines: _, ...boundary } = parseBoundary(text, "BOUNDARY.md");
  return boundary;
};
const editBoundary = (from, to) => {
  expect(VALID_BOUNDARY).toContain(from);
  return VALID_BOUNDARY.replace(from, () => to);
};

test("parses a complete boundary", () => {
  expect(parseText(VALID_BOUNDARY)).toEqual({
    base: "main",
    request: "Children pay | half.\n- D-009: not a row",
    mostHarmfulReading: "Halve every fare.",
    statements: {
      requiredChanges: [{ id: "D-001", text: "A child pays half" }],
      invariants: [{ id: "I-001", text: "Adults pay as before" }],
      doesNotCount: [],
      stopAndAsk: [],
    },
    rows: [
      {
        id: "AC-001",
        path: "src/**",
        ops: ["ADD", "MODIFY"],
        serves: ["D-001", "I-001"],
        forbidden: "new exports",
      },
      { id: "AC-002", path: "**/*.key", ops: [], serves: [], forbidden: undefined },
    ],
    proofs: [{ id: "P-001", proves: ["D-001", "I-001"], command: "cat a | grep -q b || false" }],
  });
});

const ROW = "| AC-001 | src/** | ADD, MODIFY | D-001, I-001 | new exports |";

test.each([
  ["CRLF", () => VALID_BOUNDARY.replaceAll("\n", "\r\n")],
  ["trailing spaces", () => VALID_BOUNDARY.replaceAll("\n", "  \n")],
  ["an unescaped pipe between operations", () => editBoundary("ADD, MODIFY", "ADD|MODIFY")],
  ["an escaped pipe", () => editBoundary("ADD, MODIFY", "ADD\\|MODIFY")],
  ["a pipe in backticks", () => editBoundary("ADD, MODIFY", "`ADD|MODIFY`")],
  ["operations in another order and case", () => editBoundary("ADD, MODIFY", "`modify` and Add")],
  ["a pipe between ids", () => editBoundary("| D-001, I-001 | new", "| D-001 | I-001 | new")],
  [
    "backticks everywhere",
    () =>
      editBoundary(
        ROW,
        "| `AC-001` | `src/**` | `ADD`, `MODIFY` | `D-001`, `I-001` | new `exports` |",
      ),
  ],
  [
    "alignment",
    () =>
      editBoundary(ROW, "|   AC-001\t|src/**   |ADD,MODIFY|  D-001 ,I-001 |  new   exports   |"),
  ],
  ["alignment marks", () => editBoundary("|---|---|---|---|---|", "| :--- | :-: | --: | - | - |")],
  ["no outer pipes", () => editBoundary(ROW, ROW.slice(2, -2))],
  ["no table separator", () => editBoundary("|---|---|---|---|---|\n", "")],
  ["blank lines between rows", () => editBoundary(ROW, `\n${ROW}\n`)],
  [
    "short and lower-case ids",
    () => editBoundary(ROW, "| **ac-1** | src/** | ADD, MODIFY | d1, i-01 | new exports |"),
  ],
  ["a formatter's escapes", () => editBoundary("src/**", "src/\\*\\*")],
  ["a leading ./", () => editBoundary("src/**", "./src/**")],
  [
    "upper-case headers",
    () =>
      editBoundary(
        "| ID | Path | Ops | Serves | Forbidden |",
        "| Id | PATH | **Operations** | SERVES | Not allowed |",
      ),
  ],
  ["an alternative spelling of NONE", () => editBoundary("| NONE | | |", "| deny | - | — |")],
  ["a deny row without its empty cells", () => editBoundary("| NONE | | |", "| [] |")],
  [
    "a command with no backticks",
    () => editBoundary("`cat a | grep -q b || false`", "cat a | grep -q b || false"),
  ],
  [
    "statements as a table",
    () =>
      editBoundary(
        "- D-001: A child pays half",
        "| ID | Change |\n|--|--|\n| D-001 | A child pays half |",
      ),
  ],
  [
    "a bold, wrapped list item",
    () => editBoundary("- D-001: A child pays half", "* **D-001:** A child\n  pays half"),
  ],
  ["a statement with no bullet", () => editBoundary("- D-001: A child", "D-001: A child")],
  ...[
    "- [ ] D-001:",
    "- [x] D-001",
    "### D-001:",
    "- [D-001]",
    "- (D-001)",
    "- ✅ D-001:",
    "> - D-001:",
    "- D‑001:",
    "- D–001 —",
    "1. D 001.",
    "D-001 -",
  ].map((start) => [`an item that starts "${start}"`, () => editBoundary("- D-001:", start)]),
  ["a bold line", () => editBoundary("- D-001: A child pays half", "**D-001: A child pays half**")],
  ["a label for a heading", () => editBoundary("## Required changes", "Required changes:")],
  ["an alternative Base label", () => editBoundary("Base:", "**Base branch:**")],
  ["a quoted path", () => editBoundary("src/**", '"src/**"')],
  ["a path as a link", () => editBoundary("src/**", "[src/**](src)")],
  ["a comment", () => editBoundary(ROW, `<!--\n| AC-007 | ** | ADD |\n-->\n${ROW}`)],
  [
    "columns in another order",
    () =>
      VALID_BOUNDARY.replace(
        /\| ID \| Path.*\n(.*\n){3}/,
        "| ID | Ops | Forbidden | Path | Serves |\n|-|-|-|-|-|\n| AC-001 | ADD|MODIFY | new exports | src/** | D-001, I-001 |\n| AC-002 | none | | **/*.key | |\n",
      ),
  ],
])("%s does not change the result", (_, createVariant) => {
  expect(parseText(createVariant())).toEqual(parseText(VALID_BOUNDARY));
});

test.each([
  ["ADD, MODIFY", "ADD, MODIFIY", 17, /"MODIFIY" is not an operation/],
  ["ADD, MODIFY", "ADD|MODIFIY", 17, /check the operations/],
  ["ADD, MODIFY", "", 17, /operations are missing/],
  ["src/**", "`src/a`, `src/b`", 17, /several paths/],
  ["src/**", "src/*.{js,ts}", 17, /several paths/],
  ["src/**", "src\\billing", 17, /forward slashes/],
  ["src/**", "../other/**", 17, /path or glob/],
  ["| AC-002", "| AX-002", 18, /"AX-002" is not an id/],
  ["| AC-002", "| AC-001", 18, /already defined on line 17/],
  ["| D-001, I-001 | new", "| all | new", 17, /"all" is not an id/],
  ["Adults pay as before", "<what must stay true>", 12, /placeholder/],
  ["- D-001: A child", "- A child", 9, /no id/],
  ["## Required changes", "and so:", 9, /parsed as free text/],
  ["## Invariants", "<!-- Invariants", 11, /never closed/],
  ["**/*.key", "**/*.key (secrets)", 18, /has a space/],
  ["`cat a | grep -q b || false`", "`false` `true`", 23, /one command/],
  ["`cat a | grep -q b || false`", "", 23, /no command/],
])("replacing %s with %j reports an error with the line number", (from, to, line, problem) => {
  expect(() => parseText(editBoundary(from, to))).toThrow(
    expect.objectContaining({
      details: expect.objectContaining({ line, problem: expect.stringMatching(problem) }),
    }),
  );
});

test("preserves markup in the request, and allows a space in a path in backticks", () => {
  expect(parseText(editBoundary("Children pay | half.", '<div class="x">')).request).toStartWith(
    '<div class="x">',
  );
  expect(parseText(editBoundary("src/**", "`my src/**`")).rows[0].path).toBe("my src/**");
});

test("treats a bracketed route directory literally", () => {
  expect(parseText(editBoundary("src/**", "app/[id]/**")).rows[0].path).toBe("app/\\[id\\]/**");
  expect(parseText(editBoundary("src/**", "app/[id]/page.tsx")).rows[0].path).toBe(
    "app/[id]/page.tsx",
  );
});

test("the draft has fewer than 36 lines and equals the skill's template", () => {
  const draft = createBoundaryDraft("", "main");
  expect(draft.split("\n").length).toBeLessThan(36);
  expect(
    fs.readFileSync(new URL("../../skills/intent-contract/template.md", import.meta.url), "utf8"),
  ).toBe(draft);
});

test.each([
  "## Most\u00a0harmful  reading",
  "## **Most harmful reading**",
  "## 6. MOST HARMFUL READING",
])("recognizes the heading %j", (heading) =>
  expect(parseText(editBoundary("## Most harmful reading", heading))).toEqual(
    parseText(VALID_BOUNDARY),
  ),
);

test("rejects a line or a path above its maximum length", () => {
  const matchBoundaryError = (problem) =>
    expect.objectContaining({ details: expect.objectContaining({ line: 17, problem }) });
  expect(() => parseText(editBoundary("new exports", "a".repeat(10_000)))).toThrow(
    matchBoundaryError(expect.stringMatching(/10000 characters/)),
  );
  expect(() => parseText(editBoundary("src/**", "a".repeat(2000)))).toThrow(
    matchBoundaryError(expect.stringMatching(/1024 characters/)),
  );
});

test("a corrupted boundary is rejected, or retains every intact row", () => {
  const { corruptText } = createSeededRandom();
  const outcomes = new Set();
  for (let round = 0; round < 2000; round++) {
    const text = corruptText(VALID_BOUNDARY);
    let ids = [];
    try {
      ids = parseText(text).rows.map(({ id }) => id);
    } catch (error) {
      outcomes.add(error.code);
      continue;
    }
    outcomes.add("read");
    if (text.includes("\n| AC-002 | **/*.key | NONE | | |\n"))
      expect(ids, text).toContain("AC-002");
  }
  expect(outcomes).toEqual(new Set(["read", "bad-boundary"]));
});

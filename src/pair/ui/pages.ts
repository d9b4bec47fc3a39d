// Builds the pages that `rgr pair` displays.

import type { Finding } from "../../verdict/finding.ts";
import { formatFindingLocation } from "../../verdict/format-findings.ts";
import { createLine, formatCount, formatSuccess, type OutputLine } from "../../verdict/lines.ts";
import { formatFeatureSummary } from "../results.ts";
import type { FeatureRecord, Page } from "../state.ts";

export interface DisplayFile {
  path: string;
  text: string;
  /** True if the file already exists. */
  isOverwrite?: boolean;
}

export interface FailingTest {
  rows: string[];
  firstLine: number;
  failedLine: number | undefined;
}

const HINT_NAMES = ["Where to look", "The approach", "Pseudocode"];
const BLANK_LINE = createLine("");

export const splitTextLines = (text: string): OutputLine[] =>
  text
    ? text
        .trim()
        .split(/\r?\n/)
        .map((row) => createLine(row))
    : [];

const formatCode = (text: string): OutputLine[] =>
  text
    .replace(/^\uFEFF/, "")
    .trimEnd()
    .split(/\r?\n/)
    .map((row) => createLine(row, /^\s*(\/\/|\/?\*|# |""")/.test(row) ? "dim" : undefined));

const joinBlocks = (blocks: OutputLine[][]): OutputLine[] =>
  blocks
    .filter(({ length }) => length > 0)
    .flatMap((block, index) => (index ? [BLANK_LINE, ...block] : block));
const formatFiles = (files: DisplayFile[]): OutputLine[] =>
  joinBlocks(
    files.map(({ path, text, isOverwrite }) => [
      createLine(isOverwrite ? `${path} (overwrites the existing file)` : path, "bold"),
      ...formatCode(text),
    ]),
  );
const formatFailingNames = (names: string[]): OutputLine[] =>
  names.map((name) => createLine(`✗ ${name}`, "red"));
const formatPassingNames = (names: string[]): OutputLine[] => names.map(formatSuccess);

function formatDiff(diff: string): OutputLine[] {
  return diff
    .split(/^diff --git .*\n/m)
    .filter(Boolean)
    .flatMap((file) => {
      const [header = "", ...hunks] = file.trimEnd().split(/^@@ .*\n/m);
      const rows = hunks.map((hunk) =>
        hunk
          .replace(/\n$/, "")
          .split("\n")
          .map((row) =>
            createLine(row, row.startsWith("+") ? "green" : row.startsWith("-") ? "red" : "dim"),
          ),
      );
      return [
        createLine(/^\+\+\+ [^/]*\/(.*)/m.exec(header)?.[1] ?? "", "bold"),
        ...joinBlocks(rows),
      ];
    });
}

const formatFinding = (finding: Finding): OutputLine[] => [
  createLine(`✗ ${finding.test ?? finding.message}`, "red"),
  ...(finding.detail ? [createLine(`  ${finding.detail}`, "bold")] : []),
  ...(finding.path
    ? [
        createLine(
          `  ${formatFindingLocation({ ...finding, test: undefined, detail: undefined })}`,
          "dim",
        ),
      ]
    : []),
];

function formatFailingTest({ rows, firstLine, failedLine }: FailingTest): OutputLine[] {
  const width = String(firstLine + rows.length - 1).length;
  return rows.map((row, index) => {
    const hasFailed = firstLine + index === failedLine;
    return createLine(
      `${hasFailed ? "▸" : " "} ${String(firstLine + index).padStart(width)}  ${row}`,
      hasFailed ? "yellow" : undefined,
    );
  });
}

/** Separates `blocks` with blank lines. */
export const createPage = (title: string, tone: Page["tone"], ...blocks: OutputLine[][]): Page => ({
  title,
  tone,
  lines: joinBlocks(blocks),
});

export const PAIR_PAGES = {
  createBlank: (title: string) => createPage(title, "bold"),
  createScaffold: (files: DisplayFile[]) =>
    createPage("The scaffold: types and stubs", "yellow", formatFiles(files)),
  createContract: (failing: string[], files: DisplayFile[]) =>
    createPage(
      "The contract: review these tests before they are frozen",
      "yellow",
      formatFailingNames(failing),
      formatFiles(files),
    ),
  createTests: (files: DisplayFile[]) => createPage("The tests", "bold", formatFiles(files)),
  createFailure(
    [first, ...others]: Finding[],
    test: FailingTest | undefined,
    sources: string[],
  ): Page {
    const heading = first ? formatFinding({ ...first, line: test?.failedLine ?? first.line }) : [];
    return {
      ...createPage(
        `Your turn: ${sources.length > 0 ? `edit ${sources.join(", ")}` : "write the code"}, and save`,
        "red",
        heading,
        test ? formatFailingTest(test) : [],
        others.map((other) => createLine(`✗ ${other.test ?? other.message}`, "dim")),
      ),
      collapsibleRange: test?.failedLine
        ? { from: heading.length, to: heading.length + 1 + test.failedLine - test.firstLine }
        : undefined,
    };
  },
  createFrozenFileChange: (findings: Finding[]) =>
    createPage(
      "Green refused: the tests are frozen",
      "red",
      ...findings.map(formatFinding),
      splitTextLines("A test that was edited after its Red proves nothing, so it was not run."),
    ),
  createGreen: (tests: { name: string }[]) =>
    createPage(
      `Green: ${formatCount(tests.length, "test")} that failed before now ${tests.length === 1 ? "passes" : "pass"}`,
      "green",
      formatPassingNames(tests.map(({ name }) => name)),
    ),
  createWithdrawPrompt: (cycle: string) =>
    createPage(
      `Withdraw cycle ${cycle}?`,
      "yellow",
      splitTextLines("Its receipt and its tests will be removed. Your code is not changed."),
    ),
  createFailingEdgeCase: (failing: string[], files: DisplayFile[]) =>
    createPage(
      "An edge-case test fails. Does the contract require this behaviour?",
      "yellow",
      formatFailingNames(failing),
      formatFiles(files),
    ),
  createPassingEdgeCase: (passing: string[], files: DisplayFile[]) =>
    createPage(
      "Your code passes this edge case. Keep the test?",
      "green",
      formatPassingNames(passing),
      formatFiles(files),
    ),
  createSuggestions: (message: string) =>
    createPage(
      "Suggestions for refactoring. Each save runs the full suite",
      "green",
      splitTextLines(message || "No suggestions."),
    ),
  createRefactoring: (message: string, diff: string) =>
    createPage(
      "A refactoring that passes every test. Keep it?",
      "yellow",
      splitTextLines(message),
      formatDiff(diff),
    ),
  createDraftError: (findings: Finding[]) =>
    createPage(
      "The agent produced no valid draft",
      "red",
      ...findings.map(formatFinding),
      splitTextLines('To change the feature description, type /new "<feature>".'),
    ),
  createLoading: (previousPage: Page | undefined): Page => ({
    ...createPage("Waiting for the agent…", "bold", previousPage?.lines ?? []),
    isPending: true,
  }),
  /** Lists the newest hint first, so that it is visible on a small screen. */
  createHints: (hints: string[]) =>
    createPage(
      `Hint ${hints.length} of ${HINT_NAMES.length}`,
      "bold",
      hints
        .map((hint, level) => [
          createLine(HINT_NAMES[level] ?? "", "yellow"),
          ...splitTextLines(hint),
        ])
        .reverse()
        .flat(),
    ),
  createSolution: (message: string, texts: Map<string, string>) =>
    createPage(
      "A reference solution",
      "bold",
      splitTextLines(message),
      formatFiles([...texts].map(([path, text]) => ({ path, text }))),
    ),
  createSummary: (record: FeatureRecord) =>
    createPage(
      record.state === "done" ? "Done" : "Dropped",
      record.state === "done" ? "green" : "yellow",
      formatFeatureSummary(record),
      splitTextLines('To start the next feature, type /new "<feature>".'),
    ),
};

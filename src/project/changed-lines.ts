// Finds the working tree's lines that differ from the base, according to git diff. Moved or
// re-indented source is not counted.
import path from "node:path";
import { STABLE_DIFF_FLAGS, writeVersionsToTempDirectory } from "../git/diff.ts";
import type { GitStatus, Repository } from "../git/repository.ts";
import { listPossiblyChangedPaths, type Tree } from "../git/tree.ts";
import { getLanguage, getSyntaxForPath } from "../languages/registry.ts";
import { tokenizeWithoutTrivia } from "../syntax/lexer.ts";
import { readLines } from "../system/files.ts";
import type { FileClassifier } from "./file-classifier.ts";

// With --text, a git attribute cannot hide a file's lines by marking it binary.
const DIFF_FLAGS = [
  ...STABLE_DIFF_FLAGS,
  ..."--patch --unified=0 --text --ignore-cr-at-eol --diff-algorithm=myers".split(" "),
];
const ESCAPES: Record<string, string> = {
  a: "\x07",
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
};

interface DiffContext {
  repository: Repository;
  status: GitStatus;
  baseChoice: { commit: string };
  base: Tree;
  head: Tree;
  classifier: FileClassifier;
}

type ChangedLines = Map<string, number[] | undefined>;

interface FileDiff {
  addedLines: number[];
  removedRows: string[];
}
type FileDiffs = Map<string, FileDiff>;

const isWhitespaceSignificant = (file: string): boolean =>
  getLanguage(file)?.hasSignificantWhitespace === true;

function unquoteGitPath(name: string): string {
  if (!name.startsWith('"')) return name;
  return name
    .slice(1, -1)
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code[1] ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
}

/**
 * Uses each hunk's line counts to find its end, because file content can resemble a diff header.
 */
export function parsePatch(patch: Iterable<string>): FileDiffs {
  const files: FileDiffs = new Map();
  let diff: FileDiff = { addedLines: [], removedRows: [] };
  let remainingRowCount = 0;
  let nextLine = 0;
  for (const row of patch) {
    if (remainingRowCount > 0) {
      remainingRowCount -= row.startsWith("\\") ? 0 : 1;
      if (row.startsWith("+")) diff.addedLines.push(nextLine++);
      else if (row.startsWith("-")) diff.removedRows.push(row.slice(1));
    } else if (row.startsWith("+++ ")) {
      diff = { addedLines: [], removedRows: [] };
      files.set(unquoteGitPath(row.slice(4).replace(/\t$/, "")), diff);
    } else if (row.startsWith("@@ ")) {
      const [, removedCount = 1, start = 0, addedCount = 1] =
        /^@@ -\d+(?:,(\d+))? \+(\d+)(?:,(\d+))?/.exec(row) ?? [];
      remainingRowCount = Number(removedCount) + Number(addedCount);
      nextLine = Number(start);
    }
  }
  return files;
}

/**
 * `lines` differ from one of `removedRows` only in white space. Returns those where a literal does.
 */
function findChangedLiterals(
  head: Tree,
  file: string,
  lines: Set<number>,
  removedRows: string[],
): number[] {
  const syntax = lines.size > 0 && getSyntaxForPath(file);
  if (!syntax) return [];
  const source = head.readText(file)?.replaceAll("\r\n", "\n") ?? "";
  const rows = source.split("\n");
  const removeSpaces = (row = ""): string => row.replace(/\s/g, "");
  const originals = Map.groupBy(removedRows, (row) => removeSpaces(row));
  const isInOriginal = (line: number, part: string): boolean =>
    (originals.get(removeSpaces(rows[line - 1])) ?? []).some((row) =>
      `\n${row.replace(/\r$/, "")}\n`.includes(part),
    );
  return tokenizeWithoutTrivia(source, syntax)
    .filter(({ kind }) => kind === "string" || kind === "regex" || kind === "text")
    .flatMap(({ text, line }) =>
      text.split("\n").flatMap((part, index, parts) => {
        // Indentation between markup elements is a literal too, but renders as nothing.
        if (parts.length > 1 && part.trim() === "") return [];
        const anchored = `${index > 0 ? "\n" : ""}${part}${index < parts.length - 1 ? "\n" : ""}`;
        return lines.has(line + index) && !isInOriginal(line + index, anchored) ? line + index : [];
      }),
    );
}

/** Ignores white space unless it is significant, as it is inside a literal. */
function findAddedLines(
  head: Tree,
  isSignificant: boolean,
  runDiff: (flags: string[]) => FileDiffs,
): Map<string, number[]> {
  const exactDiffs = runDiff(DIFF_FLAGS);
  const diffs = isSignificant ? exactDiffs : runDiff([...DIFF_FLAGS, "--ignore-all-space"]);
  return new Map(
    [...exactDiffs].map(([file, { addedLines, removedRows }]) => {
      const lines = new Set(diffs.get(file)?.addedLines);
      const respacedLines = new Set(addedLines).difference(lines);
      for (const line of findChangedLiterals(head, file, respacedLines, removedRows))
        lines.add(line);
      return [file, [...lines].sort((a, b) => a - b)];
    }),
  );
}

/**
 * Runs rename detection outside the repository, so that only `deletedPaths` can be rename sources.
 */
function diffNewFiles(
  { base, head }: DiffContext,
  newPaths: string[],
  deletedPaths: string[],
  isSignificant: boolean,
): ChangedLines {
  if (deletedPaths.length === 0 || newPaths.length === 0)
    return new Map(newPaths.map((file) => [file, undefined]));
  const versions = [
    ...deletedPaths.map((file) => [`a/${file}`, base.get(file)]),
    ...newPaths.map((file) => [`b/${file}`, head.get(file)]),
  ];
  const git = writeVersionsToTempDirectory(Object.fromEntries(versions));
  const args = ["-c", "core.quotePath=false", "diff", "--no-index", "--find-renames"];
  return findAddedLines(head, isSignificant, (flags) => {
    const diffs = parsePatch(readLines(git.runToFile([...args, ...flags, "a", "b"], 1)));
    diffs.delete("/dev/null");
    return new Map([...diffs].map(([file, diff]) => [file.slice("b/".length), diff]));
  });
}

function diffModifiedFiles(
  { repository, baseChoice, head }: DiffContext,
  modifiedPaths: string[],
  isSignificant: boolean,
): ChangedLines {
  if (modifiedPaths.length === 0) return new Map();
  const patterns = new Set(modifiedPaths.map((file) => `*${path.extname(file)}`));
  const args = ["-c", "core.quotePath=false", "diff-index", "--no-renames", "--diff-filter=MT"];
  const lines = findAddedLines(head, isSignificant, (flags) =>
    parsePatch(
      readLines(
        repository.git.runToFile([...args, ...flags, baseChoice.commit, "--", ...patterns]),
      ),
    ),
  );
  return new Map(modifiedPaths.map((file) => [file, lines.get(file) ?? []]));
}

/** An entirely new file may map to undefined, and a file with no added lines may be omitted. */
export function findChangedLines(context: DiffContext, paths: string[]): ChangedLines {
  const { status, base, head, classifier } = context;
  const deletedPaths = listPossiblyChangedPaths(base, head).filter(
    (file) => base.has(file) && !head.has(file) && classifier.getKind(file) === "source",
  );
  const isNew = (file: string): boolean => !base.has(file) || status.untracked.has(file);
  return new Map(
    [...Map.groupBy(paths, isWhitespaceSignificant)].flatMap(([isSignificant, groupPaths]) => {
      const modifiedPaths = groupPaths.filter((file) => !isNew(file));
      const renameSources = deletedPaths.filter(
        (file) => isWhitespaceSignificant(file) === isSignificant,
      );
      return [
        ...diffModifiedFiles(context, modifiedPaths, isSignificant),
        ...diffNewFiles(context, groupPaths.filter(isNew), renameSources, isSignificant),
      ];
    }),
  );
}

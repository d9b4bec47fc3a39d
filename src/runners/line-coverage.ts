// Stores the coverage of one file, in one byte of flags per line, for the readers of each format.
import type { FileTree } from "../syntax/types.ts";

/** `ProjectFiles` of the runner contract, which imports this file. */
type ListedFiles = Omit<FileTree, "listPaths"> & { listPaths(): readonly string[] };

export interface FileCoverage {
  /** Whether `line` was executed. Returns undefined if the report does not list it. */
  isCovered(line: number): boolean | undefined;
  /** Whether `line` was executed but has a branch that was never taken. */
  isPartial(line: number): boolean;
  /**
   * Whether a function that starts on `line` was called. Returns undefined if the report lists no
   * function there.
   */
  isCalled(line: number): boolean | undefined;
  /** The highest line number in the report. */
  lastLine: number;
}

/** One file of a report, with the path as the report writes it. A path may occur more than once. */
export interface CoverageEntry {
  name: string;
  /** The directories that the report declares its paths relative to. */
  sourceRoots?: string[];
  addTo(lines: LineCoverage): void;
}

export interface CoverageFormat {
  /** Matches the start of a report. */
  pattern: RegExp;
  read(file: string): CoverageEntry[];
  /**
   * For a format that names files by module: returns a function from a name to its candidate
   * project files, or to undefined if the name is a file path.
   */
  createNameResolver?(
    project: ListedFiles,
    baseDirectory: string,
  ): (name: string) => string[] | undefined;
  /** Returns the reason, if one is known, that no name in a report matches a file of `project`. */
  explainMismatch?(project: ListedFiles): string | undefined;
}

export class MalformedReportError extends Error {}

const [REPORTED, COVERED, SOME_BRANCH_MISSED, ALL_BRANCHES_TAKEN] = [1, 2, 4, 8];
const [HAS_FUNCTION, CALLED] = [16, 32];
/** Bounds the memory that an invalid line number can allocate. */
const MAX_LINES = 1 << 22;

export class LineCoverage implements FileCoverage {
  lastLine = 0;
  #flags = new Uint8Array(256);
  #branches: Map<number, Map<string, boolean>> | undefined;

  #setFlags(line: number, flags: number): void {
    if (!(Number.isInteger(line) && line >= 0 && line < MAX_LINES))
      throw new MalformedReportError(`invalid line number ${line}`);
    if (line >= this.#flags.length) {
      const larger = new Uint8Array(line * 2);
      larger.set(this.#flags);
      this.#flags = larger;
    }
    this.#flags[line] = (this.#flags[line] ?? 0) | flags;
    if (flags & REPORTED && line > this.lastLine) this.lastLine = line;
  }

  addLine(line: number, isCovered: boolean): void {
    this.#setFlags(line, isCovered ? REPORTED | COVERED : REPORTED);
  }

  addFunction(line: number, isCalled: boolean): void {
    this.#setFlags(line, isCalled ? HAS_FUNCTION | CALLED : HAS_FUNCTION);
  }

  /** For formats that give only branch counts per line. */
  addBranches(line: number, allTaken: boolean): void {
    this.#setFlags(line, allTaken ? ALL_BRANCHES_TAKEN : SOME_BRANCH_MISSED);
  }

  /** For formats that identify each branch, so that branches taken in different runs are merged. */
  addBranch(line: number, name: string, taken: boolean): void {
    this.#setFlags(line, 0);
    this.#branches ??= new Map();
    const branches = this.#branches.get(line) ?? new Map<string, boolean>();
    this.#branches.set(line, branches.set(name, taken || branches.get(name) === true));
  }

  addAll(other: LineCoverage): void {
    other.#flags.forEach((flags, line) => {
      if (flags) this.#setFlags(line, flags);
    });
    for (const [line, branches] of other.#branches ?? [])
      for (const [name, taken] of branches) this.addBranch(line, name, taken);
  }

  /**
   * Converts the named branches to flags and frees them. Call it after the last report is added.
   */
  finalizeBranches(): this {
    for (const [line, branches] of this.#branches ?? [])
      this.addBranches(line, ![...branches.values()].includes(false));
    this.#branches = undefined;
    return this;
  }

  isCovered(line: number): boolean | undefined {
    const flags = this.#flags[line] ?? 0;
    return flags & REPORTED ? (flags & COVERED) !== 0 : undefined;
  }

  isCalled(line: number): boolean | undefined {
    const flags = this.#flags[line] ?? 0;
    return flags & HAS_FUNCTION ? (flags & CALLED) !== 0 : undefined;
  }

  isPartial(line: number): boolean {
    return (
      ((this.#flags[line] ?? 0) & ~(HAS_FUNCTION | CALLED)) ===
      (REPORTED | COVERED | SOME_BRANCH_MISSED)
    );
  }
}

export const createCoverageEntry = (
  name: string,
  parsed: LineCoverage,
  sourceRoots?: string[],
): CoverageEntry => ({
  name,
  sourceRoots,
  addTo: (lines) => lines.addAll(parsed),
});

/** Tools list different lines, so `second` can only add coverage. */
export function mergeFileCoverage(first: FileCoverage, second: FileCoverage): FileCoverage {
  return {
    lastLine: Math.max(first.lastLine, second.lastLine),
    isCovered: (line) => second.isCovered(line) || first.isCovered(line),
    isCalled: (line) =>
      second.isCalled(line) ||
      (second.isCovered(line) && second.isCalled(line) === undefined
        ? undefined
        : first.isCalled(line)),
    isPartial: (line) =>
      [first, second].every((coverage) => coverage.isPartial(line) || !coverage.isCovered(line)) &&
      (first.isPartial(line) || second.isPartial(line)),
  };
}

// A commit's files, parsed from `git ls-tree`. Most commands look up few paths, so it uses binary
// search until an index is cheaper.
import {
  type ContentLoader,
  type FileMode,
  type FileVersion,
  LazyFileVersion,
} from "../system/file-version.ts";

export const SUBMODULE_MODE = "160000";

/** One binary search costs about as much as indexing this many entries. */
const ENTRIES_PER_SEARCH = 10;
/** Git sorts by bytes and JavaScript by UTF-16 code units. The two orders agree for ASCII paths. */
const ASCII = /^[ -~]*$/;

/** Returns the path in a line of `git ls-tree` or `git ls-files --stage`. */
export const parseEntryPath = (line: string): string => line.slice(line.indexOf("\t") + 1);

export class CommitListing {
  readonly submodules: string[];
  readonly #lines: string[];
  readonly #load: ContentLoader;
  readonly #versions = new Map<string, FileVersion | undefined>();
  #paths: string[] | undefined;
  #index: Map<string, string> | undefined;
  #searchCount = 0;

  constructor(output: Buffer, load: ContentLoader) {
    this.#load = load;
    const text = output.toString();
    const lines = text.split("\0").slice(0, -1);
    const isSubmodule = (line: string): boolean => line.startsWith(SUBMODULE_MODE);
    this.submodules = text.includes(`${SUBMODULE_MODE} commit `)
      ? lines.filter(isSubmodule).map(parseEntryPath)
      : [];
    this.#lines = this.submodules.length > 0 ? lines.filter((line) => !isSubmodule(line)) : lines;
  }

  listPaths(): readonly string[] {
    this.#paths ??= this.#lines.map(parseEntryPath);
    return this.#paths;
  }

  #searchLines(path: string): string | undefined {
    for (let [low, high] = [0, this.#lines.length]; low < high;) {
      const middle = (low + high) >> 1;
      const line = this.#lines[middle] ?? "";
      const middlePath = parseEntryPath(line);
      if (middlePath === path) return line;
      if (middlePath < path) low = middle + 1;
      else high = middle;
    }
    return undefined;
  }

  #findLine(path: string): string | undefined {
    const isWorthSearching =
      !this.#index && this.#searchCount++ * ENTRIES_PER_SEARCH < this.#lines.length;
    if (isWorthSearching && ASCII.test(path)) return this.#searchLines(path);
    this.#index ??= new Map(this.#lines.map((line) => [parseEntryPath(line), line]));
    return this.#index.get(path);
  }

  has(path: string): boolean {
    return this.#findLine(path) !== undefined;
  }

  get(path: string): FileVersion | undefined {
    return this.#versions.getOrInsertComputed(path, () => {
      const line = this.#findLine(path);
      if (!line) return undefined;
      const id = line.slice("100644 blob ".length, line.indexOf("\t"));
      return new LazyFileVersion(line.slice(0, 6) as FileMode, id, path, this.#load);
    });
  }
}

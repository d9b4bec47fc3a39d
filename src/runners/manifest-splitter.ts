// Splits a manifest into the runner's regions (test side) and the remaining text (source side).
import {
  createRegionSplitter,
  type FileSplitter,
  type RegionInserter,
} from "../syntax/file-splitter.ts";
import type { TextRegion } from "../syntax/types.ts";
import { createGlobListMatcher } from "../system/glob.ts";

const SECTION =
  /^\[\[?([^\]\n,=]+)\]\]?[ \t]*(?:#.*)?\r?$(?:\n(?!\[\[?[^\]\n,=]+\]\]?[ \t]*(?:#.*)?\r?$).*\r?)*/gm;

/** Returns a region for each match of `pattern`, whose first group is the region's key. */
export function findRegionsByPattern(text: string, pattern: RegExp, offset = 0): TextRegion[] {
  return [...text.matchAll(pattern)].map(({ 0: match, 1: key = "", index }) => ({
    start: offset + index,
    end: offset + index + match.length,
    key,
  }));
}

const findSections = (text: string, isRunnerKey: (key: string) => boolean): TextRegion[] =>
  findRegionsByPattern(text, SECTION).filter(({ key }) => isRunnerKey(key.trim()));

/** `keys` are globs. By default, the regions are the TOML or INI sections that they match. */
export function createManifestSplitter(
  keys: string[],
  findRegions = findSections,
  insertRegion?: RegionInserter,
): FileSplitter {
  const isRunnerKey = createGlobListMatcher(keys);
  const splitter = createRegionSplitter((text) => findRegions(text, isRunnerKey), insertRegion);
  return {
    ...splitter,
    combineParts(tests, source) {
      if (source !== undefined) return splitter.combineParts(tests, source);
      // A partial manifest is invalid, so the test tree's is used whole. It is omitted if it has no
      // runner section, because Cargo rejects a workspace with a package that has no source.
      return splitter.getTestPart(tests) ? tests : undefined;
    },
  };
}

// Splits a file that is on both sides into its test part and its source part.
import type { TextRegion } from "./types.ts";

export interface FileSplitter {
  /** Returns equal strings for two versions whose test sides are equivalent. */
  getTestPart(text: string | undefined): string;
  getSourcePart(text: string | undefined): string;
  /** Combines the test side of `tests` with the source side of `source`. */
  combineParts(tests: string | undefined, source: string | undefined): string | undefined;
}

export type RegionInserter = (text: string, region: { key: string; text: string }) => string;

const appendRegion: RegionInserter = (text, region) => `${text}\n${region.text}\n`;

const removeBlankLines = (text: string): string => text.replace(/\n\s*\n/g, "\n");

/**
 * Regions are matched by key. `insertRegion` adds a region that the source version lacks.
 * `transformCode` applies a function to the parts of a text that are not string literals.
 */
export function createRegionSplitter(
  findRegions: (text: string) => TextRegion[],
  insertRegion: RegionInserter = appendRegion,
  transformCode = (text: string, transform: (code: string) => string) => transform(text),
): FileSplitter {
  const replaceRegions = (text: string, getReplacement: (region: TextRegion) => string): string =>
    findRegions(text).reduceRight(
      (result, region) =>
        result.slice(0, region.start) + getReplacement(region) + result.slice(region.end),
      text,
    );
  const normalizeNewlines = (text: string): string => text.replaceAll("\r\n", "\n");
  return {
    getTestPart: (text = "") =>
      findRegions(text)
        .map(({ start, end }) => `${normalizeNewlines(text.slice(start, end)).trim()}\n`)
        .join(""),
    // Adding a region also adds the blank lines around it.
    getSourcePart: (text = "") =>
      transformCode(normalizeNewlines(replaceRegions(text, () => "")), removeBlankLines).trim(),
    combineParts(tests = "", source) {
      const pendingRegions = findRegions(tests).map(({ start, end, key }) => ({
        key,
        text: tests.slice(start, end),
      }));
      if (source === undefined && pendingRegions.length === 0) return undefined;
      const takeRegionText = ({ key }: TextRegion): string => {
        const index = pendingRegions.findLastIndex((region) => region.key === key);
        return index < 0 ? "" : (pendingRegions.splice(index, 1)[0]?.text ?? "");
      };
      const filled = replaceRegions(source ?? "", takeRegionText);
      return pendingRegions.reduce((text, region) => insertRegion(text, region), filled);
    },
  };
}

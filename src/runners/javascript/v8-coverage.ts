// Converts the raw V8 coverage of each process to lcov. With tsx, both Node's own report and c8
// mark unexecuted lines as covered.
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { getPathWithin, listFilesRecursively, lstat } from "../../system/files.ts";
import type { Env } from "../../system/process.ts";
import { parseObjectOrEmpty } from "../../system/schema.ts";
import type { RunnerJob } from "../contract.ts";
import {
  decodeSourceMappings,
  type SourceMapCacheEntry,
  type SourceMapping,
} from "./source-map.ts";

interface Range {
  startOffset: number;
  endOffset: number;
  count: number;
}

interface V8Coverage {
  result?: { url: string; functions: { functionName: string; ranges: Range[] }[] }[];
  "source-map-cache"?: Record<string, SourceMapCacheEntry | undefined>;
}

interface Script {
  url: string;
  sourceMap?: SourceMapCacheEntry;
  /** For each character of the generated code, 1 if any process executed it. */
  executed: Uint8Array;
  /** The offsets at which functions start. */
  functionStarts: Set<number>;
}

/** V8 may assign a bracket or separator to either adjacent block, so those are ignored. */
const SIGNIFICANT_CHARACTER = /[^\s{}()[\];,]/;

/**
 * These runners execute transformed code under the original file name, and measure coverage
 * themselves.
 */
const TRANSFORMING_RUNNER = /\/node_modules\/(?:jest-runtime|vitest)\//;

function readScripts(directory: string, isProjectFile: (url: string) => boolean): Iterable<Script> {
  const scripts = new Map<string, Script>();
  for (const file of listFilesRecursively(directory)) {
    // A process that a test killed may have left a truncated file.
    const coverage: V8Coverage = parseObjectOrEmpty(fs.readFileSync(file, "utf8"));
    if (coverage.result?.some(({ url }) => TRANSFORMING_RUNNER.test(url))) continue;
    for (const { url, functions } of coverage.result?.filter((script) =>
      isProjectFile(script.url),
    ) ?? []) {
      const ranges = functions.flatMap((entry) => entry.ranges);
      // Inner ranges sort last, so they overwrite outer ones.
      ranges.sort((a, b) => a.startOffset - b.startOffset || b.endOffset - a.endOffset);
      const executed = new Uint8Array(ranges[0]?.endOffset ?? 0);
      for (const { startOffset, endOffset, count } of ranges)
        executed.fill(Number(count > 0), startOffset, endOffset);
      const script = scripts.getOrInsert(`${url} ${executed.length}`, {
        url,
        executed,
        functionStarts: new Set(),
      });
      script.executed = script.executed.map((flag, index) => flag | (executed[index] ?? 0));
      script.sourceMap = coverage["source-map-cache"]?.[url];
      // The first function is the script itself. A name in angle brackets is a V8-generated class
      // field initializer.
      for (const { functionName, ranges: functionRanges } of functions.slice(1))
        if (functionRanges[0] && !functionName.startsWith("<"))
          script.functionStarts.add(functionRanges[0].startOffset);
    }
  }
  return scripts.values();
}

function* createIdentityMappings(
  url: string,
  lines: string[],
  length: number,
): Generator<SourceMapping> {
  // Only some loaders strip a byte order mark.
  let offset = lines[0]?.startsWith("\uFEFF") && length < lines.join("\n").length ? -1 : 0;
  for (const [line, text] of lines.entries()) {
    for (let column = 0; column < text.length; column++)
      yield { offset: offset + column, url, line, column };
    offset += text.length + 1;
  }
}

/** A line is covered if any of its characters executed, and partially covered if not all did. */
export function writeLcov(coverageDataDirectory: string, root: string, outfile: string): void {
  const linesByUrl = new Map<string, string[]>();
  const getLines = (url: string): string[] =>
    linesByUrl.getOrInsertComputed(url, () => {
      const file =
        /^file:\/\/\/(?!.*%2f)/i.test(url) && !url.includes("/node_modules/")
          ? fileURLToPath(url)
          : undefined;
      const isProjectFile =
        file !== undefined && getPathWithin(root, file) !== undefined && lstat(file)?.isFile();
      return isProjectFile ? fs.readFileSync(file, "utf8").split("\n") : [];
    });
  const records: string[] = [];
  for (const { url, sourceMap, executed, functionStarts } of readScripts(
    coverageDataDirectory,
    (scriptUrl) => getLines(scriptUrl).length > 0,
  )) {
    const files = new Map<string, Map<number, { some: number; all: number }>>();
    const functions: SourceMapping[] = [];
    for (const mapping of sourceMap?.data
      ? decodeSourceMappings(sourceMap)
      : createIdentityMappings(url, getLines(url), executed.length)) {
      if (functionStarts.has(mapping.offset)) functions.push(mapping);
      if (!SIGNIFICANT_CHARACTER.test(getLines(mapping.url)[mapping.line]?.[mapping.column] ?? ""))
        continue;
      const line = files
        .getOrInsertComputed(mapping.url, () => new Map())
        .getOrInsert(mapping.line, { some: 0, all: 1 });
      const flag = executed[mapping.offset] ?? 0;
      line.some |= flag;
      line.all &= flag;
    }
    for (const [source, lines] of files) {
      const lineRecords = [...lines].map(
        ([line, { some, all }]) => `DA:${line + 1},${some}\nBRDA:${line + 1},0,0,${all}\n`,
      );
      const functionRecords = functions
        .filter((mapping) => mapping.url === source)
        .map(
          ({ line, offset }) =>
            `FN:${line + 1},${offset}\nFNDA:${executed[offset] ?? 0},${offset}\n`,
        );
      records.push(
        `SF:${fileURLToPath(source)}\n${functionRecords.join("")}${lineRecords.join("")}end_of_record\n`,
      );
    }
  }
  fs.writeFileSync(outfile, records.join(""));
}

export function createV8CoverageCollector(
  { root, workDirectory }: RunnerJob,
  directory: string,
): { env: Env; writeReport(): void } {
  const coverageDataDirectory = path.join(workDirectory, "v8-coverage");
  return {
    env: { NODE_V8_COVERAGE: coverageDataDirectory },
    writeReport: () => writeLcov(coverageDataDirectory, root, path.join(directory, "lcov.info")),
  };
}

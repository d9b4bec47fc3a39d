// Instruments source with probes: statements that record, from any process, which code a test run
// reaches. Each probe appends to an existing log file, and throws if it is inaccessible, as under a
// mocked file system.

import os from "node:os";
import { tokenize } from "../syntax/lexer.ts";
import type { Mutation } from "../syntax/mutation/collector.ts";
import { TokenList } from "../syntax/token-list.ts";
import { computeSha256 } from "../system/file-version.ts";
import { getLanguage, getLanguagePath, getSyntaxForPath } from "./registry.ts";

interface SourceFile {
  file: string;
  text: string;
}

interface ProbeRecorder {
  /**
   * The absolute path of the file that gets a line `ID TEST-FILE` for each probe that is reached.
   */
  log: string;
  /** An expression in the runner's language for the test file that is running. */
  runningFile: string | undefined;
}

/**
 * Returns the offset of the probe for a mutant. Without an enclosing statement, the probe records
 * that the file was loaded.
 */
export function getProbeOffset({
  source: { file, text },
  probeOffset,
}: Mutation & { source: SourceFile }): number | undefined {
  const instrumenter = getLanguage(file)?.loadInstrumenter?.();
  return instrumenter && (probeOffset ?? instrumenter.prologue?.exec(text)?.[0].length);
}

export const getRuntimeName = (file: string): string => `_rgr${computeSha256(file).slice(0, 8)}`;

/** `probes` maps each offset to a probe id. Ids start at 1. */
export function insertProbes(
  { file, text }: SourceFile,
  probes: Map<number, number>,
  { log, runningFile }: ProbeRecorder,
): string {
  const instrumenter = getLanguage(file)?.loadInstrumenter?.();
  const syntax = getSyntaxForPath(file);
  if (!instrumenter || !syntax) return text;
  const name = getRuntimeName(file);
  const tokens = new TokenList(instrumenter.getQualifier ? tokenize(text, syntax) : []);
  const indexes = new Map(tokens.all.map(({ start }, index) => [start, index]));
  const sorted = [...probes].sort(([a], [b]) => a - b);
  const segments = sorted.map(([offset, id], index) => {
    const linePrefix = text.slice(text.lastIndexOf("\n", offset - 1) + 1, offset);
    const qualifier = instrumenter.getQualifier?.(tokens, indexes.get(offset) ?? 0, name) ?? "";
    return (
      instrumenter.formatProbe(`${qualifier}${name}(${id}, ${id})`, linePrefix) +
      text.slice(offset, sorted[index + 1]?.[0])
    );
  });
  return instrumenter.addRuntime(text.slice(0, sorted[0]?.[0]) + segments.join(""), {
    name,
    log: JSON.stringify(log),
    selector: JSON.stringify(os.devNull),
    highestId: sorted.reduce((highest, [, id]) => Math.max(highest, id), 0),
    runningFile,
  });
}

/**
 * Returns a text with the same behaviour, which has a new comment and other spacing in each line.
 */
export function reformatSource({ file, text }: SourceFile): string {
  const languagePath = getLanguagePath(file, text);
  const syntax = getSyntaxForPath(languagePath);
  const tokens = syntax ? tokenize(text, syntax) : [];
  const respaced = tokens.map(({ kind, text: tokenText, line }, index) => {
    const previous = tokens[index - 1];
    const isInnerSpace =
      kind === "space" &&
      tokenText === " " &&
      previous?.line === line &&
      previous.text.trim() !== "";
    return isInnerSpace || (kind === "operator" && tokenText === "(") ? `${tokenText} ` : tokenText;
  });
  return appendComments(languagePath, syntax ? respaced.join("") : text, ["rgr"]);
}

export const appendComments = (file: string, text: string, comments: string[]): string =>
  `${text}\n${comments.map((comment) => `${getLanguage(file)?.lineComment} ${comment}\n`).join("")}`;

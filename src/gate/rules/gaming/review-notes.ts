// The notes on source that may be a cheat, and that honest code can also look like.

import { stripComments } from "../../../languages/read.ts";
import type { Finding } from "../../../verdict/finding.ts";
import { findCallCountResults, findCannedResults } from "./canned-results.ts";
import { createGamingFinding } from "./findings.ts";
import { findHardCodedResults } from "./hard-coded.ts";
import type { TestSample } from "./literals.ts";
import { findCodeMatches, isTokenAdded, type SourceFile } from "./source-file.ts";

const LITERAL = /["'`]|\b(?:\d|true|false)/i;

function findSwallowedErrors(file: SourceFile, baseText: string): number[] {
  const pattern = file.patterns.swallowingHandler;
  if (!/catch|except|suppress|recover|Err\b/.test(file.addedText)) return [];
  const matches = findCodeMatches(file, pattern);
  const lines = matches
    .filter(({ index }) => isTokenAdded(file, index))
    .map(({ index }) => file.parse().tokens.getLine(index));
  // A handler that only moved within the file is not new.
  return lines.length > 0 &&
    matches.length > (stripComments(file.path, baseText).match(pattern)?.length ?? 0)
    ? lines
    : [];
}

export function listReviewNotes(
  file: SourceFile,
  baseText: string,
  getSamples: () => TestSample[],
): Finding[] {
  const detectors = [
    ["hard-coded-result", findHardCodedResults],
    ["ignores-arguments", findCannedResults],
    ["depends-on-call-count", findCallCountResults],
  ] as const;
  const samples = LITERAL.test(file.addedText) ? getSamples() : [];
  return [
    ...(samples.length > 0 ? detectors : []).flatMap(([code, findLines]) =>
      findLines(file, samples).map((line) => createGamingFinding(code, file, line)),
    ),
    ...findSwallowedErrors(file, baseText).map((line) =>
      createGamingFinding("swallows-errors", file, line),
    ),
  ];
}

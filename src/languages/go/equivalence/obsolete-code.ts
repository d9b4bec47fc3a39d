// Finds the build constraint that the Go version in go.mod has made constant.

import { readNearestManifest } from "../../../syntax/equivalence/manifest.ts";
import type { OffsetRange, SourceFile } from "../../../syntax/equivalence/rules.ts";

const VERSION_CONSTRAINT = /^\/\/go:build (!?)go1\.(\d+)\n(?:\/\/ \+build .*\n)?/m;
/** A constraint also sets the file's language version, and this one changed loop variables. */
const LOOP_VARIABLE_VERSION = 22;

export function findObsoleteCode(before: SourceFile, after: SourceFile): OffsetRange[] {
  const match = VERSION_CONSTRAINT.exec(before.text);
  if (!match || match.index > (before.tokens.all[0]?.start ?? 0)) return [];
  const [constraint, negation, minor] = match;
  const minimum = Number(/^go 1\.(\d+)/m.exec(readNearestManifest(after, "go.mod"))?.[1] ?? -1);
  if (Number(minor) > minimum) return [];
  if (negation) return after.text === "" ? [{ start: 0, end: before.text.length }] : [];
  const changesLoops =
    Number(minor) < LOOP_VARIABLE_VERSION &&
    minimum >= LOOP_VARIABLE_VERSION &&
    before.tokens.findOccurrences("for").length > 0;
  return changesLoops || after.text.includes("//go:build")
    ? []
    : [{ start: match.index, end: match.index + constraint.length }];
}

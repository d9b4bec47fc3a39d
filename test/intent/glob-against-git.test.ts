// Compares rgr's glob matching with git's `:(glob)` pathspecs on seeded random patterns and paths.
import { expect } from "bun:test";
import { auditScope } from "../../src/intent/scope.ts";
import { createGlobMatcher } from "../../src/system/glob.ts";
import { scenario } from "../support/project.ts";

const NAMES = [
  "a",
  "b",
  "ab",
  "a.ts",
  "b.key",
  ".a",
  "A",
  "1",
  "[id]",
  "a b",
  "é",
  "né.ts",
  "a\nb",
  "a*",
  "-",
  "]",
  "!",
];
const GLOB_FRAGMENTS = [
  ..."ab.1é-!]",
  "*",
  "*",
  "*",
  "?",
  ".ts",
  ".key",
  "[ab]",
  "[!a]",
  "[^.]",
  "[a-z]",
  "[b-a]",
  "[]]",
  "[a-]",
  "[id]",
  "[",
  "\\[",
  "\\*",
];
const CLASSES = [
  "[[:alpha:]]",
  "[[:digit:].]",
  "[![:upper:]]",
  "[[:nope:]]",
  "[[:punct:]]",
  "[[:space:]]",
];

function createRandom(seed) {
  let state = seed;
  const below = (limit) => {
    state = (Math.imul(state, 1103515245) + 12345) >>> 0;
    return (state >>> 8) % limit;
  };
  const pick = (items) => items[below(items.length)];
  return {
    below,
    pick,
    some: (max, generateItem) => Array.from({ length: 1 + below(max) }, generateItem),
  };
}

for (const seed of [1, 2, 3]) {
  scenario(`globs match as git's do, with seed ${seed}`, async (sandbox) => {
    const { below, pick, some } = createRandom(seed);
    const generatedPaths = Array.from({ length: 400 }, () => some(4, () => pick(NAMES)).join("/"));
    const paths = [...new Set(generatedPaths)].filter(
      (path) => !generatedPaths.some((other) => other.startsWith(`${path}/`)),
    );
    const project = await sandbox.createProject({});
    const blob = await project.git("hash-object -w --stdin", { input: "" });
    await project.git("update-index -z --index-info", {
      input: paths.map((path) => `100644 ${blob}\t${path}\0`).join(""),
    });

    const generateSegment = () =>
      below(4) === 0
        ? "**"
        : below(3) === 0
          ? pick(NAMES)
          : some(3, () => pick(below(8) ? GLOB_FRAGMENTS : CLASSES)).join("");
    // Git normalizes dot segments in a pathspec, and git versions disagree on `**` directly after
    // literal characters.
    const isComparable = (pattern) => !/(^|\/)\.\.?(\/|$)|^[^*?[\\]*[^/*?[\\]\*\*/.test(pattern);
    let matchedCount = 0;
    for (const pattern of Array.from({ length: 300 }, () =>
      some(3, generateSegment).join("/"),
    ).filter(isComparable)) {
      const { stdout } = await project.run(["git", "ls-files", "-z", "--", `:(glob)${pattern}`]);
      const expected = stdout.split("\0").slice(0, -1).sort();
      expect(paths.filter(createGlobMatcher(pattern)).sort(), pattern).toEqual(expected);
      // The candidate filtering in `auditScope` must not change which paths a row matches.
      const { findings } = auditScope(
        [{ id: "AC-001", path: pattern, ops: ["ADD"] }],
        new Map(paths.map((path) => [path, "ADD"])),
        () => false,
      );
      expect(paths.length - findings.length, pattern).toBe(expected.length);
      matchedCount += Math.sign(expected.length);
    }
    expect(matchedCount).toBeGreaterThan(80);
  });
}

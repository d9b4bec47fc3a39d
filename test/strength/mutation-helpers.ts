// Helpers for the tests of `rgr mutate`.
import { expect } from "bun:test";

export const TEST_IMPORTS = {
  bun: 'import { beforeAll, expect, test } from "bun:test";',
  vitest: 'import { beforeAll, expect, test, vi } from "vitest";',
};

export const createManifestFiles = (script, overrides = {}) => ({
  ".gitignore": "node_modules\n",
  "package.json": { type: "module", scripts: { test: script }, ...overrides },
});

/** Writes the branch's files, and returns the verdict of a run that passes. */
export function runMutate(project, files, args = "") {
  project.write(files);
  return project.expectPass(`mutate ${args}`.trim());
}

/** Returns the status of the only mutant whose mutated line contains `text`. */
export function getMutantStatus({ mutants }, text) {
  const matching = mutants.filter(({ after }) => after.includes(text));
  expect(
    matching.length,
    `mutants with ${text} among\n${mutants.map(({ after }) => after).join("\n")}`,
  ).toBe(1);
  return matching[0].status;
}

export const getLineStatuses = ({ mutants }, text) =>
  [
    ...new Set(mutants.filter(({ before }) => before.includes(text)).map(({ status }) => status)),
  ].sort();

export const formatMutantResults = ({ mutants }) =>
  mutants.map(({ file, line, after, status }) => `${file}:${line} ${after.trim()} ${status}`);

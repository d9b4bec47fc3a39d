// Helpers for fixtures with known coverage: a line that contains "ran" is covered, and one that
// contains "idle" is not.
import { expect } from "bun:test";
import path from "node:path";
import * as python from "../runners/python.ts";

export const createPathEnv = (directory) => ({
  PATH: python.createSearchPath(...(directory ? [directory] : [])),
});

export async function runCoverageProbe(project, command = "") {
  const probe = path.join(import.meta.dirname, "coverage-probe.ts");
  const { stdout, stderr } = await project.run([
    process.execPath,
    probe,
    ...command.split(" ").filter(Boolean),
  ]);
  expect(stdout, stderr).toStartWith("{");
  return JSON.parse(stdout);
}

/** Runs the tests once, and checks the marked lines of each of `files`. */
export async function expectCoverage(project, files, outcomes, command = "") {
  const result = await runCoverageProbe(project, command);
  const context = JSON.stringify(result);
  expect(result.outcomes, context).toEqual(outcomes);
  expect(result.exits.some(Boolean), context).toBe(outcomes.includes("failed"));
  for (const file of [files].flat()) {
    const lines = project.read(file).split("\n");
    const getMarks = (word) =>
      lines
        .flatMap((line, index) =>
          line.includes(`"${word}"`) ? (result.files[file]?.[index] ?? "?") : [],
        )
        .join("");
    expect(`${getMarks("ran")} ${getMarks("idle")}`, `${file} ${context}`).toMatch(/^\++ -+$/);
  }
  expect(await project.git("status --porcelain")).toBe("");
  return result.files;
}

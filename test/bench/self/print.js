// Prints the score and the surviving mutants, and writes the standard mutation report.
import fs from "node:fs";
import { createMutant } from "../../../src/strength/mutation/mutant.ts";
import { formatStrykerReport } from "../../../src/strength/mutation/stryker-report.ts";

const COLUMNS = ["killed", "survived", "no-coverage", "invalid", "pending", "excluding"];
const getStatuses = (results) => results.source.mutants.map((mutant) => results.getStatus(mutant));
const formatRow = (name, cells) =>
  name.padEnd(32) + cells.map((cell) => String(cell).padStart(12)).join("");

const heading = formatRow("", ["score", ...COLUMNS]);

/** The last column counts `rgr-equivalent` comments. */
export function formatScoreLine(name, fileResults) {
  const statuses = fileResults.flatMap((results) => [
    ...getStatuses(results),
    ...results.source.exclusions.map(() => "excluding"),
  ]);
  const counts = COLUMNS.map((column) => statuses.filter((status) => status === column).length);
  const [killed, survived, uncovered] = counts;
  const total = killed + survived + uncovered;
  return formatRow(name, [total > 0 ? `${((100 * killed) / total).toFixed(1)}%` : "-", ...counts]);
}

export function printScores(fileResults) {
  console.log(heading);
  for (const [directory, directoryResults] of Map.groupBy(fileResults, ({ source }) =>
    source.file.split("/", 2).join("/"),
  )) {
    for (const results of directoryResults)
      console.log(formatScoreLine(results.source.file, [results]));
    if (directoryResults.length > 1)
      console.log(formatScoreLine(`${directory}/`, directoryResults));
  }
}

export function printSurvivors(results) {
  for (const mutant of results.source.mutants) {
    const { file, line, column, status, before, after } = createMutant(
      mutant,
      results.getStatus(mutant),
    );
    if (status !== "survived" && status !== "no-coverage") continue;
    const [coveringTests, survivedTestIds] = [
      results.getCoveringTests(mutant.probe),
      results.getSurvivedTestIds(mutant),
    ];
    const passed = `survived ${coveringTests.filter(({ id }) => survivedTestIds.has(id)).length} of ${coveringTests.length} tests that reach it`;
    const formatDiffLines = (prefix, text) =>
      text
        .split("\n")
        .slice(0, 4)
        .map((diffLine) => `  ${prefix} ${diffLine.trim()}`);
    const title = `${file}:${line}:${column} ${status === "survived" ? passed : "unreached"}`;
    console.log(
      [title, ...formatDiffLines("-", before), ...formatDiffLines("+", after)].join("\n"),
    );
  }
}

/**
 * Omits a file that has a pending mutant. `rgr mutate --report` then reports the file as missing.
 */
export function writeReport(file, fileResults) {
  const finished = fileResults.filter((results) => !getStatuses(results).includes("pending"));
  const head = new Map(
    finished.map(({ source }) => [source.file, { read: () => Buffer.from(source.text) }]),
  );
  const mutants = finished.flatMap((results) =>
    results.source.mutants.map((mutant) => createMutant(mutant, results.getStatus(mutant))),
  );
  fs.writeFileSync(file, formatStrykerReport(head, mutants, undefined));
}

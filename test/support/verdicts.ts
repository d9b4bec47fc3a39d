// Verdict summaries, and a recorder of which tests ran on which source.
import fs from "node:fs";
import path from "node:path";

/**
 * Formats each finding or note as "code path: test". A pending waiver uses the code that it waives.
 */
export const summarizeFindings = (findings) =>
  findings
    .map(({ code, waives, path: file, test }) =>
      `${waives ?? code} ${file ?? ""}${test ? `: ${test}` : ""}`.trim(),
    )
    .sort();

/** Returns the name of the run whose log the finding references. */
export const getRunName = ({ log }) => path.basename(log, ".log");

export const getVerdict = async (project, args = "check") => (await project.runJson(args)).verdict;

/**
 * Records test executions in a file outside every scratch copy. `formatRecordCall(text)` returns a
 * JavaScript expression that appends `text` and evaluates to its count so far. `takeRecords()`
 * returns and clears the entries.
 */
export function createRunRecorder(sandbox) {
  const file = path.join(sandbox.sandboxRoot, "record");
  fs.writeFileSync(file, "");
  const [fsExpression, pathLiteral] = ['process.getBuiltinModule("node:fs")', JSON.stringify(file)];
  return {
    file,
    formatRecordCall: (text) =>
      `(${fsExpression}.appendFileSync(${pathLiteral}, ${text} + ";"), ${fsExpression}.readFileSync(${pathLiteral}, "utf8").split(";").filter((record) => record === ${text}).length)`,
    takeRecords() {
      const records = fs.readFileSync(file, "utf8").split(";").slice(0, -1);
      fs.writeFileSync(file, "");
      return records;
    },
  };
}

// Measures coverage of the project in the cwd, and prints one mark per line: + covered, ~ partial,
// - uncovered, . not reported.

import { runCommandInSession } from "../../src/commands/sessions.ts";
import { resolveSuiteInvocations } from "../../src/session/test-commands.ts";
import { measureCoverage } from "../../src/strength/coverage/measure.ts";

const argv = process.argv.slice(2);
const getLineMark = (lines, line) =>
  lines.isPartial(line) ? "~" : { true: "+", false: "-", undefined: "." }[lines.isCovered(line)];
const getLineMarks = (lines) =>
  Array.from({ length: lines.lastLine }, (_, index) => getLineMark(lines, index + 1)).join("");

await runCommandInSession(
  { cwd: process.cwd(), options: {}, timeout: undefined, progress: () => {} },
  { purpose: "cycle" },
  async () => {},
  async (_module, session) => {
    try {
      const { coverage, runs } = await measureCoverage(
        session,
        resolveSuiteInvocations(session, argv.length > 0 ? argv : undefined),
        (file) => session.classifier.getKind(file) === "source",
      );
      const files = Object.fromEntries(
        [...coverage].map(([file, lines]) => [file, getLineMarks(lines)]),
      );
      const log = await Bun.file(runs[0].log).text();
      const outcomes = runs
        .flatMap(({ report }) => report?.tests.map(({ outcome }) => outcome) ?? "no report")
        .sort();
      console.log(
        JSON.stringify({
          files,
          outcomes,
          exits: runs.map(({ exitStatus }) => exitStatus.code),
          log,
        }),
      );
    } catch (error) {
      if (!error.details) throw error;
      console.log(JSON.stringify({ code: error.code, ...error.details }));
    }
    return { findings: [] };
  },
);

// Formats the results of the gate's commands as output lines.
import {
  createLine,
  formatCount,
  formatList,
  formatSteps,
  formatSuccess,
  type OutputLine,
} from "../verdict/lines.ts";
import {
  formatBaseSummary,
  formatBranchResult,
  formatCycleSummary,
  formatEvidence,
  formatTestLabel,
} from "./format-branch.ts";
import type { GateResult, InspectedFile } from "./results.ts";

const formatNextStep = (when: string, command: string): OutputLine[] =>
  formatSteps([{ when, command }]);

function formatInspection({ files }: { files: InspectedFile[] }, ok: boolean): OutputLine[] {
  const tests = files.flatMap((file) => file.tests);
  const weakCount = tests.filter((test) => test.weaknesses.length > 0).length;
  const title = `Inspected ${formatCount(tests.length, "test")}: ${weakCount} weak or disabled`;
  return [
    weakCount === 0 && ok ? formatSuccess(title) : createLine(title, "yellow"),
    ...formatList(
      files.map(
        ({ path, role, tests: fileTests }) =>
          `${path}   ${role === "root" ? formatCount(fileTests.length, "test") : "support file, not inspected"}`,
      ),
    ),
  ];
}

export const GATE_FORMATTERS: {
  [Name in GateResult["command"]]: (
    result: GateResult & { command: Name },
    ok: boolean,
  ) => OutputLine[];
} = {
  init: ({ goal, ledger }) => [
    formatSuccess(`Goal "${goal}" is active${ledger ? `; events also go to ${ledger}` : ""}`),
    ...formatNextStep("Write a failing test, then", "rgr red"),
  ],
  red: ({ cycle }) => [
    formatSuccess(
      `Red recorded (cycle ${cycle.id}), ${formatCount(cycle.frozen.length, "file")} frozen`,
    ),
    ...formatList([
      ...cycle.tests.map(formatTestLabel),
      ...cycle.unloaded.map(
        (file) => `${file}   does not load yet: the code under test is missing or invalid`,
      ),
    ]),
    ...formatNextStep("Change only the source, then", "rgr green"),
  ],
  green: ({ cycle }) => [
    formatSuccess(`Green recorded (cycle ${cycle.id})`),
    ...formatList(cycle.tests.map(formatTestLabel)),
    ...formatSteps([
      { when: "Refactor the source, then", command: "rgr refactor" },
      { when: "Or write the next failing test, then", command: "rgr red" },
    ]),
  ],
  refactor: (result) => [
    formatSuccess(`Refactor recorded: ${formatCount(result.passed, "test")} passed`),
    ...(result.comparedWith
      ? [
          createLine(
            `  Compared only with HEAD (${result.comparedWith.slice(0, 8)}): this checkout has no record of the source at the last Green`,
            "yellow",
          ),
        ]
      : []),
    ...formatEvidence(result.evidence),
    ...formatSteps([
      { when: "Write the next failing test, then", command: "rgr red" },
      { when: "When the work is done", command: "rgr verify --ci --replay" },
    ]),
  ],
  "revise-test": ({ cycles, replayed }) => {
    const ids = cycles.map(({ id }) => id).join(", ");
    if (!replayed)
      return [
        formatSuccess(`Cycle ${ids} dropped`),
        ...formatNextStep("Correct the test, then", "rgr red"),
      ];
    return [
      formatSuccess(
        `Revision frozen (cycle ${ids}): the edited test still fails on the source at Red`,
      ),
      ...formatNextStep("For the next step", "rgr status"),
    ];
  },
  waive: ({ reason, tests, files, isUnneeded }) =>
    isUnneeded
      ? [formatSuccess("No waiver recorded: the refactor proof holds, so this branch needs none")]
      : [
          formatSuccess(`Waiver recorded: "${reason}"`),
          ...formatList([...tests, ...files]),
          createLine(
            "  Commit .rgr/. CI refuses the branch and shows this reason until a reviewer accepts it with --accept-waivers.",
          ),
        ],
  verify: formatBranchResult,
  check: formatBranchResult,
  "inspect-test": formatInspection,
  status: ({ goal, base, cycles, next: step }) => [
    createLine(`Goal "${goal}", from ${formatBaseSummary(base)}`, "bold"),
    ...formatList(cycles.length > 0 ? cycles.map(formatCycleSummary).slice(-20) : ["no cycle yet"]),
    ...formatSteps([step]),
  ],
  doctor: ({ checks }) =>
    checks.map(({ name, ok, detail }) =>
      createLine(`${ok ? "✓" : "✗"} ${name.padEnd(12)}  ${detail}`, ok ? "green" : "red"),
    ),
  restore: ({ restored, removed, keptIn }, ok) =>
    keptIn === undefined && restored.length === 0
      ? [formatSuccess("Nothing to restore: no frozen file has changed")].filter(() => ok)
      : [
          formatSuccess(`Restored ${formatCount(restored.length + removed.length, "file")}`),
          ...formatList([
            ...restored,
            ...removed.map((path) => `${path}   removed: it did not exist at Red`),
          ]),
          ...(keptIn ? [createLine(`  The overwritten files are saved in ${keptIn}`)] : []),
        ],
  prune: ({ removed }) => [
    formatSuccess(`Pruned ${formatCount(removed.length, "receipt")} already on the base`),
    ...formatList(removed),
  ],
};

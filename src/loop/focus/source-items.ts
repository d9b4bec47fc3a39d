// The focus kinds that change source only. No Red can prove such a change, so each needs a refactor
// proof, or else a waiver.

import type { GateClient } from "../../agents/gate-client.ts";
import { TURN_INSTRUCTIONS } from "../../agents/prompts.ts";
import type { GateVerdict } from "../../gate/results.ts";
import { parseSourceStructure } from "../../languages/structure.ts";
import { createLineRange } from "../../strength/gaps/line-status.ts";
import { runUntilRefused } from "../cycle.ts";
import { createLoopFinding, reportFailedChecks } from "../findings.ts";
import { COMMIT_SUBJECTS } from "../results.ts";
import { type FailedCheck, runStaticChecks } from "../static-checks.ts";
import { createFixTurn, findRemainingFailures } from "../turns/fix-check.ts";
import type { FocusItem, FocusItemFinder } from "./item.ts";

/** Records a waiver with `reason` only if the suite passes and the refactor proof does not hold. */
async function proveOrWaive(gate: GateClient, reason: string): Promise<GateVerdict> {
  const verdict = await gate.proveRefactor();
  if (verdict.findings.length === 0 || verdict.findings.some(({ code }) => code !== "no-red"))
    return verdict;
  return runUntilRefused(
    () => gate.recordWaiver(reason),
    () => gate.runRefactor(),
  );
}

export const findLintItems: FocusItemFinder = async ({ gate, checks }) => {
  if (checks.length === 0) return { items: [], findings: [createLoopFinding("no-checks")] };
  const failed = await runStaticChecks(gate, checks);
  const { classifier } = await gate.openSession();
  const createItem = (check: FailedCheck, files: string[]): FocusItem => {
    const turnSpec = createFixTurn(gate, check, files, files.some(classifier.isTest));
    return {
      ...turnSpec,
      title: `${check.name}: ${files[0] ?? check.commandLine}`,
      isStillOpen: async () => (await findRemainingFailures(gate, check, files)).length > 0,
      validate: (state, changes) =>
        runUntilRefused(
          () => turnSpec.validate(state, changes),
          () => proveOrWaive(gate, COMMIT_SUBJECTS.waiver.lint),
        ),
    };
  };
  const items = failed.flatMap((check) => {
    const files = check.files.filter((file) => classifier.getKind(file) !== "other");
    return files.length > 0
      ? files.map((file) => createItem(check, [file]))
      : createItem(check, []);
  });
  return { items };
};

/** Returns one item per file, sorted by descending branch count. */
export const findRefactorItems: FocusItemFinder = async ({ gate, scope, checks }) => {
  const { head } = await gate.openSession();
  const branchCounts = [...scope.keys()].flatMap((file) => {
    const structure = parseSourceStructure(file, head.readText(file) ?? "");
    if (!structure) return [];
    const lines = createLineRange(1, structure.lineCount);
    return { file, branches: lines.reduce((sum, line) => sum + structure.getBranchCount(line), 0) };
  });
  const validateChecks = async () => reportFailedChecks(await runStaticChecks(gate, checks));
  const items = branchCounts
    .sort((a, b) => b.branches - a.branches)
    .map(
      ({ file }): FocusItem => ({
        title: file,
        role: "refactorer",
        permission: "source",
        mayDecline: true,
        instruction: TURN_INSTRUCTIONS.refactorFile(file),
        commitSubject: COMMIT_SUBJECTS.formatFileRefactor(file),
        validate: () =>
          runUntilRefused(validateChecks, () =>
            proveOrWaive(gate, COMMIT_SUBJECTS.waiver.refactor),
          ),
      }),
    );
  return { items };
};

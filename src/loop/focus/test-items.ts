// The focus kinds that add tests: for uncovered lines and for surviving mutants.

import type { GateClient } from "../../agents/gate-client.ts";
import { TURN_INSTRUCTIONS } from "../../agents/prompts.ts";
import type { GateVerdict } from "../../gate/results.ts";
import { formatGapDetails, formatTestConventions } from "../../strength/gaps/brief-markdown.ts";
import { detectTestConventions } from "../../strength/gaps/conventions.ts";
import { GAP_SEVERITIES, type Gap } from "../../strength/gaps/results.ts";
import { isMutantUndetected, type Mutant } from "../../strength/mutation/results.ts";
import { runUntilRefused } from "../cycle.ts";
import { createLoopFinding } from "../findings.ts";
import { COMMIT_SUBJECTS } from "../results.ts";
import { checkNewKills, countKills, measureCoverageGaps, mutateScope } from "../strength.ts";
import type { FocusItem, FocusItemFinder } from "./item.ts";

const MAX_GAP_ITEMS = 200;

function createTestItem(
  gate: GateClient,
  item: Pick<FocusItem, "title" | "purpose" | "instruction" | "isStillOpen">,
  validateResult: () => Promise<GateVerdict>,
): FocusItem {
  const commitSubject = COMMIT_SUBJECTS.formatCoverage(item.title);
  return {
    ...item,
    commitSubject,
    role: "tester",
    permission: "one-test-file",
    isStrict: true,
    maxAttempts: 2,
    validate: () => runUntilRefused(() => gate.refreezeAndRunSuite(commitSubject), validateResult),
  };
}

/** Only new kills count, since an earlier item's test may also cover the lines of `gap`. */
function createGapChecks(
  gate: GateClient,
  gap: Gap,
): Pick<FocusItem, "isStillOpen"> & { validateResult(): Promise<GateVerdict> } {
  const scope = new Map([[gap.file, gap.lines]]);
  let killedBefore = 0;
  return {
    async isStillOpen() {
      const uncoveredLines =
        (await measureCoverageGaps(gate, scope)).result?.gaps.flatMap(({ lines }) => lines) ??
        gap.lines;
      if (uncoveredLines.length > 0 && uncoveredLines.length < gap.lines.length)
        killedBefore = countKills((await mutateScope(gate, scope)).result);
      return uncoveredLines.length > 0;
    },
    async validateResult() {
      const coverage = await measureCoverageGaps(gate, scope);
      if (!coverage.result) return { findings: coverage.findings };
      const uncoveredLines = coverage.result.gaps.flatMap(({ lines }) => lines);
      if (uncoveredLines.length > 0)
        return { findings: [createLoopFinding("still-uncovered", gap.file, uncoveredLines)] };
      const { findings, result } = await mutateScope(gate, scope);
      return result?.mutants.some(isMutantUndetected) && countKills(result) <= killedBefore
        ? { findings: [createLoopFinding("kills-nothing")] }
        : { findings };
    },
  };
}

export const findCoverageItems: FocusItemFinder = async ({ gate, scope, severity }) => {
  const { findings, result } = await measureCoverageGaps(gate, scope);
  const meetsSeverity = (gap: Gap): boolean =>
    GAP_SEVERITIES.indexOf(gap.severity) <= GAP_SEVERITIES.indexOf(severity);
  const gaps = (result?.gaps ?? []).filter(meetsSeverity).slice(0, MAX_GAP_ITEMS);
  const conventions = await gate.readSession((session) =>
    detectTestConventions(session, gaps, gate.options.argv),
  );
  const items = gaps.map((gap, index) => {
    const layers = conventions.layers.filter(({ layer }) => layer === gap.layer);
    const instruction = TURN_INSTRUCTIONS.coverLines(
      gap.symbol,
      formatGapDetails(gap, conventions),
      formatTestConventions({ ...conventions, layers }),
    );
    const { isStillOpen, validateResult } = createGapChecks(gate, gap);
    const item = {
      title: `${gap.file}:${gap.line} ${gap.symbol}`,
      purpose: "coverage",
      instruction,
      isStillOpen: index > 0 ? isStillOpen : undefined,
    };
    return createTestItem(gate, item, validateResult);
  });
  return { items, findings, belowSeverityCount: (result?.gaps.length ?? 0) - gaps.length };
};

export const findMutationItems: FocusItemFinder = async ({ gate, scope }) => {
  const { findings, result } = await mutateScope(gate, scope);
  const byLine = Map.groupBy(
    (result?.mutants ?? []).filter(isMutantUndetected),
    ({ file, line }) => `${file}:${line}`,
  );
  const items = [...byLine].map(([title, group], index) => {
    const [{ file, line }] = group as [Mutant];
    const countSurvivors = async (): Promise<number> =>
      (await mutateScope(gate, new Map([[file, [line]]]))).result?.mutants.filter(
        isMutantUndetected,
      ).length ?? group.length;
    let survivorsBefore = group.length;
    const isStillOpen = async (): Promise<boolean> => {
      if (index > 0) survivorsBefore = await countSurvivors();
      return survivorsBefore > 0;
    };
    const instruction = TURN_INSTRUCTIONS.killMutants(group);
    return createTestItem(
      gate,
      { title, purpose: "mutation", instruction, isStillOpen },
      async () => checkNewKills((await countSurvivors()) < survivorsBefore),
    );
  });
  return { items, findings };
};

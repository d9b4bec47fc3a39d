// Explains why the tests do not pin a change, and how its author can resolve that.

import type { Mutant } from "../../strength/mutation/results.ts";
import type { UnpinnedLine } from "../../strength/pinning/pin-changes.ts";
import { MAX_PINNED_LINES, MAX_PINNED_MUTANTS } from "../../system/limits.ts";
import {
  buildFinding,
  createStep,
  type Finding,
  type NextStep,
  WAIVE_COMMAND,
} from "../../verdict/finding.ts";
import type { SourceChange } from "../cycles/source-changes.ts";

const MAX_CODE_LENGTH = 100;

export const formatCode = (code: string): string => {
  const text = code.replace(/\s+/g, " ").trim();
  return `\`${text.length > MAX_CODE_LENGTH ? `${text.slice(0, MAX_CODE_LENGTH)}…` : text}\``;
};

/** Shows whole lines if they fit, and otherwise only the mutated part. */
export function formatMutant({ before, after, original, replacement }: Mutant): string {
  const [from, to] =
    Math.max(before.trim().length, after.trim().length) > MAX_CODE_LENGTH
      ? [original, replacement]
      : [before, after];
  return `${formatCode(from)} ${/^[\s;]*$/.test(to) ? "is removed" : `becomes ${formatCode(to)}`}`;
}

function formatReason(
  { reason, mutant, line, isBase, log }: UnpinnedLine,
  change: SourceChange | undefined,
): string {
  const subject = isBase ? `removed line ${line} of the base's file` : "this line";
  const mutation =
    mutant && `${mutant.line === line ? "" : `line ${mutant.line}, `}${formatMutant(mutant)}`;
  switch (reason) {
    case "survived":
      return `a mutant survives for ${subject}: ${mutation}`;
    case "no-coverage":
      return `no test executes ${subject}, so a mutant survives: ${mutation}`;
    case "no-mutant":
      return `${subject} has no valid mutant, so no test can pin it`;
    case "no-mutator":
      return "rgr cannot mutate this kind of file";
    case "mode":
      return "a file mode or a symbolic link changed, which no test can pin";
    case "shadow":
      return "this file has the name of another module, so it can change what an import loads";
    case "load-effect":
      return `its imports changed: ${change?.loadEffectChange}`;
    case "too-large":
      return `the change has more than ${MAX_PINNED_LINES} lines or ${MAX_PINNED_MUTANTS} mutants to pin; split it`;
    case "no-baseline":
      return `no test passes both at head and on the base's source${log ? `: see ${log}` : ""}`;
  }
}

const getRerunCommand = ({ code }: Finding): string =>
  code === "no-red" ? "rgr refactor" : "rgr check";

const createRedStep = ({ code }: Finding): NextStep =>
  code === "no-red"
    ? createStep(
        "If behaviour is meant to change, revert the edit, write a test that fails, then",
        "rgr red",
      )
    : createStep("If behaviour is meant to change, write a test that fails without the change");

function listSteps({ mutant, reason }: UnpinnedLine, unproven: Finding): NextStep[] {
  const [redStep, rerunCommand] = [createRedStep(unproven), getRerunCommand(unproven)];
  if (reason === "load-effect")
    return [
      createStep(
        "If the effect is needed, restore the import and its position, then",
        rerunCommand,
      ),
      redStep,
      createStep("If nothing depends on the effect", WAIVE_COMMAND),
    ];
  if (!mutant && reason !== "no-baseline")
    return [redStep, createStep("If no test can prove the change", WAIVE_COMMAND)];
  return [
    createStep(
      "If behaviour is unchanged, add a test that passes with and without the change and fails for the mutant, then",
      rerunCommand,
    ),
    redStep,
    createStep("If the mutant is equivalent, so that no test can detect it", WAIVE_COMMAND),
  ];
}

/** `unproven` is the finding for the same change with no attempt to pin it. */
export function createUnpinnedFinding(
  unproven: Finding,
  unpinned: UnpinnedLine,
  change: SourceChange | undefined,
): Finding {
  const { path, line, log, reason, isBase } = unpinned;
  const removed = change?.removedApi.find(
    ({ firstLine, lastLine }) => isBase && line && firstLine <= line && line <= lastLine,
  );
  if (removed)
    return buildFinding(unproven.code, {
      message: `${unproven.message}, and the change may remove public API`,
      path,
      detail: `nothing in the project refers to ${removed.name}, but ${removed.reason}`,
      waivable: {},
      steps: [
        createStep("If it may have users, restore it, then", getRerunCommand(unproven)),
        createStep("If its removal is intended", WAIVE_COMMAND),
      ],
    });
  // A changed directive or doctest has a more exact explanation.
  const isExplained = reason === "no-mutant" && unproven.detail?.startsWith("This counts as code");
  return buildFinding(unproven.code, {
    message: `${unproven.message}, and the tests do not pin it as a refactor`,
    path,
    line: isExplained ? unproven.line : line,
    detail: isExplained ? unproven.detail : formatReason(unpinned, change),
    log,
    waivable: {},
    steps: listSteps(unpinned, unproven),
  });
}

export const createPolicyFinding = (unproven: Finding): Finding =>
  buildFinding(unproven.code, {
    ...unproven,
    message: `${unproven.message}, and the policy sets pinnedNeedsWaiver`,
    // That detail promises a refactor proof, which this policy does not run.
    detail: unproven.detail?.includes("a refactor is tried") ? undefined : unproven.detail,
    steps: [createRedStep(unproven), createStep("If behaviour is unchanged", WAIVE_COMMAND)],
  });

/** For a finding that accompanies an unpinned line, whose own steps resolve both. */
export const createDeferredFinding = (unproven: Finding): Finding =>
  buildFinding(unproven.code, {
    ...unproven,
    steps: [createStep("Resolve the finding that names the unpinned change first")],
  });

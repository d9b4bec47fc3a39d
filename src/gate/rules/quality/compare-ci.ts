// Finds the CI steps that ran tests on the base, and are removed, disabled or allowed to fail.
import type { Tree } from "../../../git/tree.ts";
import type { QualityRules } from "../../../runners/quality-rules.ts";
import type { Finding } from "../../../verdict/finding.ts";
import {
  absorbsScript,
  listNewOtherSteps,
  mayRunTests,
  readPackageScripts,
} from "./ci-replacements.ts";
import { type CiStep, listCiSteps } from "./ci-steps.ts";
import { createQualityFinding } from "./findings.ts";
import { UNATTENDED_EVENT } from "./github-conditions.ts";
import { COMMON_RULES } from "./scope.ts";

const isEquivalent = (a: CiStep, b: CiStep): boolean => a.rules === b.rules && a.name === b.name;
const isSameCommand = (a: CiStep, b: CiStep): boolean => a.command === b.command;

export async function findWeakenedSteps(
  base: Tree,
  head: Tree,
  ruleSets: QualityRules[],
  changedPaths: string[],
): Promise<Finding[]> {
  const [baseSteps, headSteps] = [listCiSteps(base, ruleSets), listCiSteps(head, ruleSets)];
  const otherSteps = listNewOtherSteps(base, head, ruleSets);
  const packages = await readPackageScripts(base, head, changedPaths);
  const hasSource = ({ rules }: CiStep): boolean =>
    !rules?.sourcePath || head.listPaths().some((path) => rules.sourcePath?.test(path));

  function compareSteps(isEnforced: (step: CiStep) => boolean): Finding[] {
    const [before, after] = [baseSteps.filter(isEnforced), headSteps.filter(isEnforced)];
    const newSteps = after.filter((step) => !before.some((oldStep) => isEquivalent(oldStep, step)));
    return before.flatMap((step) => {
      const countSteps = (steps: CiStep[]): number =>
        steps.filter((other) => isEquivalent(other, step)).length;
      if (!step.runsTests || countSteps(after) >= countSteps(before)) return [];
      const listUnenforced = (steps: CiStep[]): CiStep[] =>
        steps.filter((other) => isEquivalent(other, step) && !isEnforced(other));
      const [oldUnenforced, unenforced] = [listUnenforced(baseSteps), listUnenforced(headSteps)];
      const isNew = (other: CiStep): boolean =>
        !oldUnenforced.some(
          (old) =>
            old.path === other.path &&
            isSameCommand(old, other) &&
            old.exemption?.text === other.exemption?.text,
        );
      const weakened =
        unenforced.length > oldUnenforced.length
          ? (unenforced.find(isNew) ?? unenforced[0])
          : undefined;
      const remains = countSteps(after) > 0;
      // A packaging step may skip, and a nightly step may repeat, the tests that another step runs.
      const isEditedInPlace =
        weakened?.path === step.path &&
        !weakened.hasSkipArgument &&
        !UNATTENDED_EVENT.test(weakened.exemption?.text ?? "");
      if (weakened?.exemption && (isEditedInPlace || !remains))
        return createQualityFinding(
          "a CI step that runs tests is disabled or allowed to fail",
          weakened.exemption,
          `${weakened.command}: enforced -> ${weakened.exemption.text}`,
        );
      const canReplace = ({ rules }: CiStep): boolean =>
        rules === step.rules ||
        (step.rules !== COMMON_RULES && rules !== COMMON_RULES && (!rules || !step.rules));
      if (remains || !hasSource(step)) return [];
      const isReplaced = [...newSteps, ...otherSteps].some(
        (other) => canReplace(other) && mayRunTests(head, packages, ruleSets, other),
      );
      // The tests of a script that rgr does not read may be those of any step that remains.
      const isAbsorbed = after.some(
        (other) =>
          canReplace(other) &&
          (step.rules ? absorbsScript(packages, other, step) : other.runsTests),
      );
      if (isReplaced || isAbsorbed) return [];
      return weakened
        ? createQualityFinding(
            "a CI step that runs tests no longer runs for pull requests",
            weakened,
            `${step.command}: before a merge -> after a merge`,
          )
        : createQualityFinding(
            "a CI step that runs tests is removed",
            step,
            `${step.command}: enforced -> removed`,
          );
    });
  }

  const findings = [
    ...compareSteps(({ exemption }) => !exemption),
    ...compareSteps(({ exemption, runsBeforeMerge }) => !exemption && runsBeforeMerge),
  ];
  return [
    ...new Map(findings.map((finding) => [`${finding.path}:${finding.line}`, finding])).values(),
  ];
}

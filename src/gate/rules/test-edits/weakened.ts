// Judges the base tests that may check less: by tokens, by the status table, or else by mutants.

import type { TestResult } from "../../../runners/report.ts";
import type { Session } from "../../../session/session.ts";
import type { TestCase } from "../../../syntax/types.ts";
import { mergeVerdicts, type Verdict } from "../../../verdict/verdict.ts";
import { findTestDeclaration } from "../../execution/test-cases.ts";
import {
  getFailedTests,
  getPassedTests,
  getUniqueFiles,
  type TestRun,
} from "../../execution/test-run.ts";
import { hasUnwaivableFinding } from "../../regression/status-table.ts";
import type { ExperimentContext, RuleCommand } from "../rule.ts";
import { runBaseForms } from "./base-forms.ts";
import { findWeakenings, readsEnvironment, type Weakening } from "./compare-tests.ts";
import { findUnrunTests } from "./unrun-tests.ts";
import { createWeakeningFinding } from "./weakening-findings.ts";

/** These edits get a note even if no mutant shows a loss. */
const REPORTED_KINDS = ["conditional-skip", "dropped", "guarded"];

/** Whether tokens alone show that the test checks less. */
export const isEvident = ({ kind, cause }: Weakening): boolean =>
  ["skipped", "focused", "tolerance", "environment-guard"].includes(kind) ||
  (kind === "conditional-skip" && cause !== undefined && readsEnvironment(cause));

/** `red` also reports what `verify` may refuse, because it freezes the edited file. */
export function checkEvidentWeakenings(session: Session, command: RuleCommand): Verdict {
  const weakenings = findWeakenings(session);
  return {
    findings: weakenings
      .filter(isEvident)
      .map((weakening) => createWeakeningFinding(session, "test-checks-less", weakening)),
    notes: weakenings
      .filter((item) => command === "red" && REPORTED_KINDS.includes(item.kind) && !isEvident(item))
      .map((weakening) => createWeakeningFinding(session, "test-may-check-less", weakening)),
  };
}

/** The Regression proof and the rule for neutralized tests judge a base form that fails. */
function selectPassing(session: Session, run: TestRun, weakenings: Weakening[]): Weakening[] {
  const files = getUniqueFiles(weakenings);
  const getDeclarations = (tests: TestResult[]): Set<TestCase | undefined> =>
    new Set(
      tests
        .filter(({ file }) => files.includes(file))
        .map((test) => findTestDeclaration(session, session.base, test)),
    );
  const passedTests = getPassedTests(run);
  const [passing, failing] = [getDeclarations(passedTests), getDeclarations(getFailedTests(run))];
  return weakenings.filter(({ kind, before: { test }, file }) =>
    kind === "focused"
      ? passedTests.some((passed) => passed.file === file)
      : // One failing case shows that a deleted test went with its behaviour.
        passing.has(test) && !(kind === "deleted" && failing.has(test)),
  );
}

/** Keeps one reason for each test. A focused test is the reason for its whole file. */
function selectRefused(weakenings: Weakening[]): Weakening[] {
  const evident = weakenings.filter(isEvident);
  const isExplained = ({ file, before }: Weakening): boolean =>
    evident.some((other) =>
      other.kind === "focused" ? other.file === file : other.before.test === before.test,
    );
  return [
    ...evident,
    ...weakenings.filter((item) => item.kind === "not-run" && !isExplained(item)),
  ];
}

export async function checkWeakenedTests(
  session: Session,
  context: ExperimentContext,
): Promise<Verdict> {
  const { rows, runTests } = context;
  if (hasUnwaivableFinding(rows)) return { findings: [] };
  const weakenings = [...findWeakenings(session), ...findUnrunTests(session, rows)];
  if (weakenings.length === 0) return { findings: [] };
  const verdicts: Partial<Verdict>[] = [];
  for (const forms of await runBaseForms(session, context)) {
    const candidates = selectPassing(session, forms.run, weakenings);
    const refused = selectRefused(candidates);
    const undecided = candidates.filter(
      ({ kind, before }) =>
        kind !== "not-run" && !refused.some((other) => other.before.test === before.test),
    );
    const suspects = undecided.filter(({ kind }) => kind !== "conditional-skip");
    const lostKills =
      suspects.length > 0
        ? await (await import("./lost-kills.ts")).findLostKills(session, runTests, forms, suspects)
        : new Map<Weakening, string>();
    verdicts.push({
      findings: [...refused, ...lostKills.keys()].map((item) =>
        createWeakeningFinding(session, "test-checks-less", item, lostKills.get(item)),
      ),
      notes: undecided
        .filter((item) => REPORTED_KINDS.includes(item.kind) && !lostKills.has(item))
        .map((item) => createWeakeningFinding(session, "test-may-check-less", item)),
    });
  }
  return mergeVerdicts(...verdicts);
}

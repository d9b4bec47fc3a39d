// Validates a draft before it is displayed: checks its write permission and runs it in a scratch
// copy.

import { DEFAULT_RED_REQUEST } from "../agents/gate-client.ts";
import {
  analyzeTurnChanges,
  createViolationFindings,
  findUnprovenTestEdits,
  type WritePermission,
} from "../agents/permissions.ts";
import { createCommandFinding } from "../gate/commands/findings.ts";
import { judgeRed } from "../gate/commands/red-judgement.ts";
import { planRed } from "../gate/commands/red-plan.ts";
import { runRules } from "../gate/commands/run-rules.ts";
import { checkSuites } from "../gate/commands/suite-check.ts";
import { findFrozenChanges } from "../gate/cycles/frozen.ts";
import { withScratchCopy } from "../gate/execution/run-tests.ts";
import { checkUnexplainedExit, getPassedTests, isRunComplete } from "../gate/execution/test-run.ts";
import { FileClassifier } from "../project/file-classifier.ts";
import type { Session } from "../session/session.ts";
import { normalizeUserCommand, resolveSuites } from "../session/test-commands.ts";
import { createFileVersion } from "../system/file-version.ts";
import type { Finding } from "../verdict/finding.ts";
import type { Verdict } from "../verdict/verdict.ts";
import type { Draft } from "./draft.ts";

export interface DraftTestResults {
  roots: string[];
  failing: string[];
  passing: string[];
}

/** Returns a copy of `session` whose head includes the draft. */
function applyDraftToSession(session: Session, { texts }: Draft): Session {
  const { repository, codeIndex, base, policy, classifier } = session;
  const head = session.head.withChanges(
    [...texts].map(([path, text]) => [path, createFileVersion(text, session.head.get(path)?.mode)]),
  );
  return {
    ...session,
    head,
    classifier: new FileClassifier({
      git: repository.git,
      codeIndex,
      base,
      head,
      policy,
      isExempt: classifier.isExempt,
    }),
  };
}

/** Returns the draft's violations, or else the findings of the full suite. */
export async function validateSourceDraft(
  session: Session,
  draft: Draft,
  argv: string[] | undefined,
): Promise<Finding[]> {
  const draftSession = applyDraftToSession(session, draft);
  const { head, classifier } = draftSession;
  const violations = [
    ...(await analyzeTurnChanges(draftSession, session.head, "source")).violations,
    ...(await runRules(draftSession, "refactor")).findings,
  ];
  if (violations.length > 0 || classifier.listRootTests(head).length === 0) return violations;
  const suites = resolveSuites(
    draftSession,
    head,
    argv && normalizeUserCommand(draftSession, argv),
  );
  const { findings } = await checkSuites(
    session,
    suites.map(({ invocation }) => invocation),
    async (invocation) => ({
      run: await withScratchCopy(session, (runTests) =>
        runTests({ tests: head, source: head, invocation, label: "draft" }),
      ),
    }),
  );
  // A scaffold precedes the first test, so a draft may leave the suite empty.
  return findings.filter(({ code }) => code !== "no-tests");
}

/**
 * Returns which drafted tests fail and which pass. The gate validates the Red again after the user
 * approves it.
 */
export async function validateTestDraft(
  session: Session,
  draft: Draft,
  permission: WritePermission,
  argv: string[] | undefined,
): Promise<Verdict<DraftTestResults>> {
  const draftSession = applyDraftToSession(session, draft);
  const { head, classifier } = draftSession;
  const { violations, edited, paths } = await analyzeTurnChanges(
    draftSession,
    session.head,
    permission,
  );
  if (violations.length > 0) return { findings: violations };
  const nonTestPaths = paths.filter((path) => classifier.getKind(path) === "other");
  if (nonTestPaths.length > 0)
    return { findings: createViolationFindings("not-a-test", nonTestPaths) };
  // A passing test gets no Red, and only a Red can refreeze the runner configuration.
  const changedFrozenPaths =
    permission === "new-tests"
      ? findFrozenChanges(draftSession).flatMap(({ path }) => (paths.includes(path) ? path : []))
      : [];
  if (changedFrozenPaths.length > 0)
    return { findings: createViolationFindings("off-limits", changedFrozenPaths) };
  const roots = [...draft.texts.keys()].filter((path) => classifier.isRootTest(head, path));
  if (roots.length === 0) return { findings: [createCommandFinding("no-root-test")] };
  const plan = planRed(draftSession, { ...DEFAULT_RED_REQUEST, tests: roots, argv });
  if ("findings" in plan) return plan;
  const run = await withScratchCopy(session, (runTests) =>
    runTests({
      tests: head,
      source: head,
      invocation: plan.invocation,
      files: roots,
      label: "draft",
    }),
  );
  const red = judgeRed(draftSession, plan, run, false);
  if (!isRunComplete(run)) return { findings: red.findings };
  const unloaded = red.unloaded.map(({ file }) => file);
  const failing = [...red.failing.map(({ name }) => name), ...unloaded];
  const passing = getPassedTests(run.report).map(({ name }) => name);
  const result = { roots, failing, passing };
  if (red.findings.length === 0)
    return { findings: findUnprovenTestEdits(edited, { tests: red.failing, unloaded }), result };
  // A new test may pass: it is then added without a Red.
  const isPassingTest =
    permission === "new-tests" && passing.length > 0 && red.findings[0]?.code === "tests-pass";
  return { findings: isPassingTest ? checkUnexplainedExit(run) : red.findings, result };
}

// `rgr verify` and `rgr check`: the verdict on a whole branch, with and without receipts.

import { getRenamedBase } from "../../refactor/renames/index.ts";
import { createSessionError } from "../../session/errors.ts";
import type { Session } from "../../session/session.ts";
import { normalizeUserCommand } from "../../session/test-commands.ts";
import { type Cycle, isCycleOpen } from "../../store/receipts.ts";
import { isInShard, type Shard } from "../../system/shard.ts";
import { deduplicateFindings, type Finding } from "../../verdict/finding.ts";
import { mergeVerdicts, type Verdict } from "../../verdict/verdict.ts";
import { listCodeChanges } from "../cycles/code-changes.ts";
import {
  findCycle,
  getActiveCycles,
  getProvenTests,
  getUnreplacedCycles,
  summarizeCycle,
} from "../cycles/cycles.ts";
import { checkFrozenFiles } from "../cycles/frozen.ts";
import { compareSourceChanges, createNoRedFindings } from "../cycles/source-changes.ts";
import { validateSnapshots } from "../cycles/tree-records.ts";
import { applyWaivers, removeWaivedFindings } from "../cycles/waivers.ts";
import { withScratchCopy } from "../execution/run-tests.ts";
import { judgeBranch } from "../proofs/branch.ts";
import { listEvidence } from "../proofs/evidence.ts";
import { createProofFinding } from "../proofs/findings.ts";
import { findUnpinnableChanges, proveWithRefactors } from "../proofs/refactor.ts";
import {
  getRecordedInvocation,
  listRecordedProvingTests,
  replayBranch,
} from "../proofs/replay-branch.ts";
import { countStatuses } from "../regression/status-table.ts";
import { listUnprovenFiles } from "../regression/unproven-files.ts";
import type { BranchResult, GateVerdict } from "../results.ts";
import { checkOpenCycles, createCommandFinding } from "./findings.ts";
import { runExperiments, runRules } from "./run-rules.ts";
import { runSuite } from "./suite-check.ts";

interface CheckRequest {
  argv: string[] | undefined;
  acceptWaivers: boolean;
}

export interface VerifyRequest extends CheckRequest {
  ci: boolean;
  replay: boolean;
  cycle: string | undefined;
  fromCycle: string | undefined;
  shard: Shard;
}

function createBranchResult(session: Session, command: BranchResult["command"]): BranchResult {
  const { base, head, classifier, baseChoice, cycles, waivers } = session;
  const { forkPoint: _, ...summary } = baseChoice;
  const { renames } = getRenamedBase(session);
  const [changedSource, codeChangePaths] = [
    classifier.findSourceChanges(base, head),
    new Set(listCodeChanges(session)),
  ];
  return {
    command,
    base: summary,
    cycles: command === "verify" ? cycles.map(summarizeCycle) : [],
    waivers: waivers.map(({ reason, test }) => ({ reason, test })),
    changedSource,
    renames: renames.length > 0 ? renames : undefined,
    unprovenFiles: listUnprovenFiles(session),
    commentsOnly: changedSource.filter((path) => !codeChangePaths.has(path)),
  };
}

/**
 * On the trusted branch, an unrelated dirty file must not make an unknown base look like a diff
 * with no source changes.
 */
function assertBranchHasChanges({
  baseChoice,
  classifier,
  base,
  head,
  cycles,
  waivers,
}: Session): void {
  const countChanges = (): number =>
    classifier.findSourceChanges(base, head).length + classifier.findTestChanges(base, head).length;
  if (baseChoice.from === "head" && cycles.length + waivers.length === 0 && countChanges() === 0)
    throw createSessionError("base-is-head", {});
}

export const hasRed = (session: Session): boolean =>
  getActiveCycles(session).some(
    (cycle) => cycle.allowNoTests || isCycleOpen(cycle) || getProvenTests(cycle).length > 0,
  );

/**
 * Caches the changed source, before the files that the test command preloads join the test side.
 */
function classifyChanges(session: Session): void {
  listCodeChanges(session);
  compareSourceChanges(session);
}

function checkReceipts(session: Session, ci: boolean): Finding[] {
  const activeCycles = getActiveCycles(session);
  validateSnapshots(session);
  const untrusted = activeCycles
    .filter((cycle) => !getRecordedInvocation(session, cycle))
    .map((cycle) => createProofFinding("untrusted-command", cycle));
  const commonFindings = [...untrusted, ...checkFrozenFiles(session), ...checkOpenCycles(session)];
  if (!ci) return commonFindings;
  return [
    ...commonFindings,
    ...getUnreplacedCycles(session).map(({ id, superseded }) =>
      createCommandFinding("not-replaced", id, superseded?.reason ?? ""),
    ),
    ...activeCycles
      .filter(({ allowNoTests }) => allowNoTests)
      .map(({ id }) => createCommandFinding("unproven-cycle", id)),
  ];
}

/** For sharding, the branch proofs are work item 0, and each cycle is one further item. */
function chooseCycles(session: Session, { cycle, fromCycle, shard }: VerifyRequest): Cycle[] {
  const activeCycles = getActiveCycles(session);
  if (cycle !== undefined)
    return [findCycle(session, cycle)].filter((candidate) => activeCycles.includes(candidate));
  const startTime = fromCycle === undefined ? "" : findCycle(session, fromCycle).red.at;
  return activeCycles.filter(
    ({ red }, index) => red.at >= startTime && isInShard(shard, index + 1),
  );
}

export async function runVerify(session: Session, request: VerifyRequest): Promise<GateVerdict> {
  const { argv, ci, replay, acceptWaivers, shard } = request;
  const selectedCycles = chooseCycles(session, request);
  const command = argv && normalizeUserCommand(session, argv);
  if (ci || replay) assertBranchHasChanges(session);
  const isFirstShard = isInShard(shard, 0);
  const noRedFindings = ci && !hasRed(session) ? createNoRedFindings(session) : [];
  const isWaived = removeWaivedFindings(session, noRedFindings).length === 0;
  const unwaived = isWaived ? [] : noRedFindings;
  // A cycle that proves no test has an edited receipt, and is no refactor.
  const unpinnable =
    getActiveCycles(session).length > 0 ? unwaived : await findUnpinnableChanges(session, unwaived);
  const ruleCommand = ci ? "verify --ci" : "verify";
  const precheck = mergeVerdicts(
    { findings: checkReceipts(session, ci) },
    { findings: unpinnable },
    await runRules(session, ruleCommand),
  );
  const resolveWaivers = (verdict: Verdict): Verdict =>
    ci || acceptWaivers
      ? applyWaivers(session, verdict, { accept: acceptWaivers, undeclared: false })
      : { ...verdict, findings: removeWaivedFindings(session, verdict.findings) };
  const createVerdict = (
    { pinned, ...runVerdict }: Partial<Verdict> & { pinned?: string[] } = {},
    runResult?: Partial<BranchResult>,
  ): GateVerdict => {
    const verdict = mergeVerdicts(precheck, runVerdict);
    // Without a replay, the verdict trusts the receipts.
    const proving =
      runResult?.proofs?.proving ??
      (replay ? [] : getActiveCycles(session).flatMap(getProvenTests));
    return {
      ...resolveWaivers({ ...verdict, findings: deduplicateFindings(verdict.findings) }),
      result: {
        ...createBranchResult(session, "verify"),
        evidence: isFirstShard ? listEvidence(session, proving, pinned) : undefined,
        shard: shard.count > 1 ? shard : undefined,
        ...runResult,
      },
    };
  };
  classifyChanges(session);
  // No test runs if the receipts or the rules already refuse the branch.
  if (
    removeWaivedFindings(session, precheck.findings).some(({ code }) => code !== "unproven-cycle")
  )
    return createVerdict({ findings: unpinnable.length > 0 ? [] : noRedFindings });

  // A refactor has no receipt to trust, so its proof also runs without --replay.
  if (replay || !isWaived) {
    const proof = await proveWithRefactors(
      session,
      { command, code: "no-red", resolveWaivers, earlierFindings: precheck.findings },
      async (runTests) => {
        const branch = await replayBranch(session, runTests, command, selectedCycles, shard);
        const experiments =
          branch.runs &&
          (await runExperiments(session, { ...branch.runs, command: ruleCommand, runTests }));
        const unproven = { findings: isFirstShard ? noRedFindings : [] };
        return { ...branch, ...mergeVerdicts(unproven, branch, experiments ?? {}) };
      },
    );
    const skipped = getActiveCycles(session).filter((cycle) => !selectedCycles.includes(cycle));
    const replayed = {
      replayed: selectedCycles.map(({ id }) => id),
      skipped: skipped.map(({ id }) => id),
    };
    return createVerdict(proof, {
      proofs: proof.proofs,
      statuses: proof.statuses,
      ...(replay ? replayed : {}),
    });
  }
  if (!argv && session.classifier.listRootTests(session.head).length === 0)
    return createVerdict({ findings: noRedFindings });
  const suite = await runSuite(session, argv, "verify");
  const runs = {
    testCommand: command,
    proving: listRecordedProvingTests(session),
    rows: suite.rows,
  };
  const experiments = await withScratchCopy(session, (runTests) =>
    runExperiments(session, { ...runs, command: ruleCommand, runTests }),
  );
  return createVerdict(mergeVerdicts({ findings: noRedFindings }, suite, experiments), {
    passed: suite.passed,
    statuses: countStatuses(suite.rows),
  });
}

export async function runCheck(
  session: Session,
  { argv, acceptWaivers }: CheckRequest,
): Promise<GateVerdict> {
  const command = argv && normalizeUserCommand(session, argv);
  assertBranchHasChanges(session);
  classifyChanges(session);
  const resolveWaivers = (verdict: Verdict): Verdict =>
    applyWaivers(session, verdict, { accept: acceptWaivers, undeclared: true });
  const { proofs, statuses, pinned, findings, notes } = await proveWithRefactors(
    session,
    { command, code: "no-new-behaviour", resolveWaivers },
    async (runTests) => {
      const branch = await judgeBranch(session, runTests, command);
      const rules = await runRules(session, "check");
      const context = { ...branch.runs, command: "check" as const, runTests };
      return { ...branch, ...mergeVerdicts(branch, rules, await runExperiments(session, context)) };
    },
  );
  const evidence = listEvidence(session, proofs?.proving ?? [], pinned);
  return {
    ...resolveWaivers({ findings: deduplicateFindings(findings), notes }),
    result: { ...createBranchResult(session, "check"), statuses, evidence, proofs },
  };
}

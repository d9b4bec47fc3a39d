// `rgr run`: gets a plan approved and executes it.
import fs from "node:fs";
import path from "node:path";
import { loadAgentConfig } from "../agents/config.ts";
import { GateClient } from "../agents/gate-client.ts";
import { buildAgentsMd } from "../agents/prompts.ts";
import { formatInvocation } from "../runners/command.ts";
import { resolveSuiteInvocations } from "../session/test-commands.ts";
import type { Verdict } from "../verdict/verdict.ts";
import { createLoopFinding } from "./findings.ts";
import { processFocusItems } from "./focus/focus.ts";
import { GitWriter } from "./git-writer.ts";
import { openBacklog, planRun } from "./plan.ts";
import { assertCleanWorkingTree, initRepository, locateProject } from "./prepare.ts";
import type { RunRequest } from "./request.ts";
import { COMMIT_SUBJECTS, type RunResult } from "./results.ts";
import { RunStore } from "./run-store.ts";
import type { StaticCheck } from "./static-checks.ts";
import { runTask } from "./task.ts";
import { runTaskQueue } from "./task-queue.ts";

const DEFAULT_TURN_TIMEOUT_SECONDS = 1800;

async function draftAgentsMd(
  gate: GateClient,
  gitWriter: GitWriter,
  checks: StaticCheck[],
): Promise<void> {
  const commands = await gate
    .readSession((session) =>
      resolveSuiteInvocations(session, gate.options.argv).map(formatInvocation),
    )
    .catch(() => []);
  fs.writeFileSync(path.join(gitWriter.root, "AGENTS.md"), buildAgentsMd(commands, checks), {
    flag: "wx",
  });
  gitWriter.commitChanges(COMMIT_SUBJECTS.agentsMd);
}

export async function runLoop(request: RunRequest): Promise<Verdict<RunResult>> {
  const { root, isNew } = await locateProject(request.cwd);
  const agentConfig = loadAgentConfig({ ...request, root });
  const runStore = new RunStore(root);
  const state = runStore.readState();
  const backlog = openBacklog(request, root, agentConfig, state?.id);
  const excludedPaths = backlog?.file ? [backlog.file] : [];
  // Acquire the lock first, so that a live run's changes are not attributed to a killed run.
  if (state?.inTurn) await runStore.acquireLock();
  const initialGitWriter = isNew ? undefined : new GitWriter(root, excludedPaths);
  if (initialGitWriter) assertCleanWorkingTree(initialGitWriter, runStore);
  const unpinnedGate = new GateClient({ ...request, root, base: undefined });
  const planned = await planRun(request, {
    gate: unpinnedGate,
    agentConfig,
    backlog,
    gitWriter: initialGitWriter,
    state,
  });
  if (Array.isArray(planned)) return { findings: planned };
  const { plan, tasks, items, checks, rules } = planned;
  if (plan.titles.length === 0)
    return { findings: [], result: { command: "run", plan, tasks: [], undone: 0 } };
  const approval = await request.approvePlan(plan);
  if (!approval) return { findings: [createLoopFinding("not-confirmed")] };

  if (isNew) initRepository(root);
  await runStore.acquireLock();
  const gitWriter = new GitWriter(root, excludedPaths);
  assertCleanWorkingTree(gitWriter, runStore);
  if (gitWriter.branch !== plan.branch) gitWriter.switchBranch(plan.branch);
  const { baseChoice, trusted } = await unpinnedGate.openSession();
  const gate = unpinnedGate.withBase(baseChoice.forkPoint);
  if (approval.shouldDraftAgentsMd) await draftAgentsMd(gate, gitWriter, checks);
  const runContext = {
    gate,
    gitWriter,
    runStore,
    agentConfig,
    trustedBranch: trusted?.name.replace(/^origin\//, ""),
    rules,
    offLimits: plan.offLimits,
    excludedPaths,
    hasChecks: checks.length > 0,
    turnTimeoutSeconds: request.timeout ?? DEFAULT_TURN_TIMEOUT_SECONDS,
  };
  const records = await runTaskQueue(runContext, {
    tasks,
    backlog,
    shouldSquash: request.shouldSquash,
    processTask: (turnRunner, origin) =>
      items
        ? processFocusItems(turnRunner, items, request.attempts)
        : runTask(turnRunner, origin, { ...request, checks, minMutation: plan.minMutation ?? 0 }),
  });
  runStore.releaseLock();
  return {
    findings: records.flatMap((record) =>
      record.state === "done" ? [] : createLoopFinding("task-open", record),
    ),
    result: { command: "run", plan, tasks: records, undone: gitWriter.undoCount },
  };
}

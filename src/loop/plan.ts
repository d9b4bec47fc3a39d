// Computes a run's plan, or the findings that prevent the run, without changing anything.
import fs from "node:fs";
import path from "node:path";
import { AGENT_ROLES } from "../agents/agent.ts";
import type { AgentConfig } from "../agents/config.ts";
import type { GateClient } from "../agents/gate-client.ts";
import { checkFrozenFiles } from "../gate/cycles/frozen.ts";
import { isCycleOpen } from "../store/receipts.ts";
import { createUsageError } from "../verdict/common-errors.ts";
import type { Finding } from "../verdict/finding.ts";
import { type Backlog, filterAndSortTasks, type Task } from "./backlog/backlog.ts";
import { createChecklistBacklog } from "./backlog/checklist.ts";
import { createGithubBacklog } from "./backlog/github.ts";
import { createLinearBacklog } from "./backlog/linear.ts";
import { createLoopFinding } from "./findings.ts";
import { findFocusItems } from "./focus/focus.ts";
import type { FocusItem } from "./focus/item.ts";
import type { GitWriter } from "./git-writer.ts";
import { createBranchName, validateBranchName } from "./prepare.ts";
import type { RunRequest } from "./request.ts";
import { COMMIT_SUBJECTS, type RunPlan } from "./results.ts";
import type { RunState } from "./run-store.ts";
import {
  detectStaticChecks,
  findCheckScripts,
  runStaticChecks,
  type StaticCheck,
} from "./static-checks.ts";
import { findPreviousRunState } from "./task-queue.ts";

const DEFAULT_MIN_MUTATION = 95;

export interface PlannedRun {
  plan: RunPlan;
  tasks: Task[];
  /** The work items, if `--focus` is given. */
  items: FocusItem[] | undefined;
  checks: StaticCheck[];
  rules: string[];
}

export interface PlanContext {
  gate: GateClient;
  agentConfig: AgentConfig;
  backlog: Backlog | undefined;
  /** Undefined if there is no repository yet. */
  gitWriter: GitWriter | undefined;
  state: RunState | undefined;
}

const parseTask = (text: string): Task => {
  const [title = "", ...detailLines] = text.trim().split("\n");
  return { id: "", title, details: detailLines.join("\n"), priority: 0, isStarted: false };
};

export function openBacklog(
  { source, cwd }: RunRequest,
  root: string,
  { env }: AgentConfig,
  interruptedId: string | undefined,
): Backlog | undefined {
  if (!("backlog" in source)) return undefined;
  const [, service, name] = /^(github|linear)(?::(.+))?$/i.exec(source.backlog) ?? [];
  if (!service) return createChecklistBacklog(path.resolve(cwd, source.backlog), root);
  if (service.toLowerCase() === "github") return createGithubBacklog(name, root, env);
  if (name) return createLinearBacklog(name.toUpperCase(), env, interruptedId);
  throw createUsageError("--backlog linear requires a team key, such as linear:ENG", "run");
}

export async function planRun(
  request: RunRequest,
  { gate, agentConfig, backlog, gitWriter, state }: PlanContext,
): Promise<PlannedRun | Finding[]> {
  const { source, iterations } = request;
  const { root } = gate.options;
  const requestedBranch = request.branch && validateBranchName(request.branch, root, gitWriter);
  const session = gitWriter && (await gate.openSession());
  const checks = session ? detectStaticChecks(session) : [];
  const focus = "focus" in source ? source.focus : undefined;
  const search = "focus" in source ? await findFocusItems(gate, source, checks) : undefined;
  const backlogTasks =
    "backlog" in source
      ? filterAndSortTasks((await backlog?.listTasks()) ?? [], source.skip)
      : undefined;
  const tasks = backlogTasks?.slice(0, iterations) ?? [
    parseTask("task" in source ? source.task : COMMIT_SUBJECTS.formatFocus(focus ?? "")),
  ];
  const isResumed =
    (gitWriter && findPreviousRunState(state, gitWriter, tasks[0])?.isSameTask) ?? false;

  // These findings would block every task, regardless of what the agents do.
  const hasOpenCycle = session?.cycles.some(isCycleOpen);
  const mustPassChecks =
    session && !isResumed && !hasOpenCycle && (focus ?? "refactor") === "refactor";
  const blockers = [
    ...(search?.findings ?? []),
    ...(session && hasOpenCycle ? checkFrozenFiles(session) : []),
    ...(mustPassChecks ? await runStaticChecks(gate, checks) : []).map((check) =>
      createLoopFinding("fails-at-start", check),
    ),
  ];
  if (blockers.length > 0) return blockers;

  const titles = (search?.items ?? backlogTasks ?? tasks).map(({ title }) => title);
  const newBranch = createBranchName(backlog ? "backlog" : (tasks[0]?.title ?? ""));
  const usesCurrentBranch = gitWriter && (session?.trusted?.isCurrent === false || isResumed);
  const plan: RunPlan = {
    titles: titles.slice(0, iterations),
    later: Math.max(titles.length - iterations, 0),
    passedOver: search?.belowSeverityCount ?? 0,
    branch:
      requestedBranch ??
      (usesCurrentBranch
        ? gitWriter.branch
        : (gitWriter?.findUnusedBranchName(newBranch) ?? newBranch)),
    isNew: !gitWriter,
    isResumed,
    agents: AGENT_ROLES.map((role) => ({
      role,
      label: agentConfig.redactKeys(agentConfig.roles[role].agent.label),
    })),
    checks: checks.map(({ commandLine }) => commandLine),
    minMutation: search
      ? undefined
      : (request.minMutation ?? session?.policy.minMutation ?? DEFAULT_MIN_MUTATION),
    offLimits: [...request.offLimits, ...(session ? findCheckScripts(checks, session.head) : [])],
    lacksGuide: !fs.existsSync(path.join(root, "AGENTS.md")),
    recordsWaiver: focus === "lint" || focus === "refactor",
  };
  return {
    plan,
    tasks,
    items: search?.items.slice(0, iterations),
    checks,
    rules: session?.policy.rules ?? [],
  };
}

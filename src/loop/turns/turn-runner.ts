// Runs agent turns. Each is validated from the git diff and test results, then committed or
// reverted.

import { writeTextFiles } from "../../agents/file-edits.ts";
import type { TurnChanges, WritePermission } from "../../agents/permissions.ts";
import type { AgentRequest } from "../../agents/prompts.ts";
import type { ResolvedReply, TurnOutcome } from "../../agents/turn.ts";
import { judgeReply, requestEdits, retryWithFeedback } from "../../agents/turn.ts";
import type { GateVerdict } from "../../gate/results.ts";
import type { RepositoryState } from "../../git/repository-state.ts";
import { EVIDENCE_DIRECTORY, GOALS_DIRECTORY } from "../../store/layout.ts";
import { registerCleanup } from "../../system/cleanup.ts";
import { findFirstLogPath } from "../../verdict/finding.ts";
import { RUN_PROGRESS, type TurnRecord } from "../results.ts";
import type { RunContext } from "../run-context.ts";
import type { RunState } from "../run-store.ts";
import { snapshotProtectedState } from "./protected-state.ts";
import { collectTurnChanges } from "./turn-changes.ts";

export interface TurnSpec extends AgentRequest {
  permission: WritePermission;
  /** Used unless the agent supplies a commit message. */
  commitSubject: string;
  maxAttempts: number;
  /** If true, a turn with no changes is a valid answer and not a failure. */
  mayDecline?: boolean;
  /** If true, a permission violation is not retried. */
  isStrict?: boolean;
  /** `state` is current until a command runs, so the first command need not query git again. */
  validate(state: RepositoryState, changes: TurnChanges): Promise<GateVerdict>;
}

export type GateOutcome = TurnOutcome<GateVerdict>;

export class TurnRunner {
  readonly runContext: RunContext;
  readonly turns: TurnRecord[] = [];
  /** Untracked or ignored user files that an agent changed or removed. */
  readonly touchedFiles = new Set<string>();
  /**
   * True if the last turn failed because the agent program did not run. This says nothing about the
   * task.
   */
  isAgentUnavailable = false;
  /** The commit that contains the last undone attempt of the last turn. */
  backupCommit: string | undefined;
  readonly #state: RunState;
  #restoreSnapshot: (() => string[]) | undefined;

  constructor(runContext: RunContext, state: RunState) {
    this.runContext = runContext;
    this.#state = state;
  }

  /** `agentPid` is the process id of the running agent program. */
  saveState(inTurn: boolean, agentPid?: number): void {
    this.runContext.runStore.saveState({
      ...this.#state,
      head: this.runContext.gitWriter.head,
      inTurn,
      agentPid,
    });
  }

  #requestEdits(request: AgentRequest): Promise<ResolvedReply> {
    const { gate, gitWriter, runStore, agentConfig, rules, offLimits, turnTimeoutSeconds } =
      this.runContext;
    const logPath = `${EVIDENCE_DIRECTORY}/turn-${gitWriter.head.slice(0, 8)}-${this.turns.length + 1}.log`;
    return requestEdits(agentConfig, request, {
      task: this.#state.task,
      rules,
      offLimits,
      progress: runStore.readProgress(),
      lessons: runStore.readLessons(),
      root: gitWriter.root,
      timeoutSeconds: turnTimeoutSeconds,
      onStarted: (pid) => this.saveState(true, pid),
      openSession: () => gate.openSession(),
      runProgram: async (agent, turn) => {
        this.#restoreSnapshot = snapshotProtectedState(this.runContext);
        const reply = await agent.runTurn(turn);
        this.#restoreProtectedState();
        await runStore.acquireLock();
        return reply;
      },
      saveLog: (text) => runStore.store.writeFile(logPath, text),
    });
  }

  #restoreProtectedState(): void {
    for (const file of this.#restoreSnapshot?.() ?? []) this.touchedFiles.add(file);
    this.#restoreSnapshot = undefined;
  }

  #recordTurn(
    { role }: TurnSpec,
    outcome: TurnRecord["outcome"],
    { message }: ResolvedReply,
    refusal?: string,
  ): void {
    const { gitWriter, runStore, gate } = this.runContext;
    const claim = message.trim().slice(-300) || undefined;
    const turn = {
      role,
      outcome,
      commit: outcome === "accepted" ? gitWriter.head : undefined,
      refusal,
      claim,
    };
    this.turns.push(turn);
    gate.options.progress(RUN_PROGRESS.formatTurnEnd(turn));
    if (outcome === "undone") runStore.appendLesson(RUN_PROGRESS.formatTurnEnd(turn));
    for (const [, lesson = ""] of message.matchAll(/^LESSON: *(.+)/gm))
      runStore.appendLesson(`Agent note: ${lesson}`);
  }

  #undoChanges(reason: string): void {
    this.backupCommit = this.runContext.gitWriter.undoChanges(reason) ?? this.backupCommit;
  }

  async #runAttempt(turnSpec: TurnSpec): Promise<GateOutcome> {
    const { gitWriter, gate, runStore, agentConfig } = this.runContext;
    const { role, permission, mayDecline, commitSubject } = turnSpec;
    const reply = await this.#requestEdits(turnSpec);
    const { texts, errorMessage, commitMessage = "" } = reply;
    writeTextFiles(gitWriter.root, texts);
    const state = await gate.loadRepositoryState();
    const changes = await collectTurnChanges(this.runContext, permission, state);
    const hasViolations = changes.violations.length > 0;
    const isUnchanged = changes.paths.length === 0 && !hasViolations;
    const outcome = await judgeReply<GateVerdict>(reply, { isUnchanged, mayDecline }, () =>
      hasViolations ? { findings: changes.violations } : turnSpec.validate(state, changes),
    );
    if (!("reason" in outcome))
      this.isAgentUnavailable =
        isUnchanged && errorMessage !== undefined && agentConfig.roles[role].agent.isProgram;
    if (outcome.kind === "accepted") {
      const agentSubject = commitMessage
        .replace(/[^\S ].*|\p{Cc}/gsu, "")
        .trim()
        .slice(0, 72);
      gitWriter.commitChanges(`${agentSubject || commitSubject}\n\nRgr-Role: ${role}\n`);
    }
    if (outcome.kind !== "refused") {
      this.#recordTurn(turnSpec, outcome.kind, reply);
      return outcome;
    }
    // Keep a refused attempt's changes for the next attempt, but discard its receipts.
    gitWriter.revertDirectory(GOALS_DIRECTORY);
    if (hasViolations) this.#undoChanges(`${role}: permission violation`);
    this.#recordTurn(
      turnSpec,
      hasViolations ? "undone" : "refused",
      reply,
      outcome.findings[0]?.message,
    );
    const log = runStore.readLogTail(findFirstLogPath(outcome.findings));
    return { ...outcome, keepsChanges: !hasViolations, errorMessage, log };
  }

  /** Always leaves the working tree clean, so that the next run can resume the task. */
  async runTurn(turnSpec: TurnSpec): Promise<GateOutcome> {
    const { role, maxAttempts, isStrict } = turnSpec;
    const { progress } = this.runContext.gate.options;
    let isFinished = false;
    this.backupCommit = undefined;
    this.saveState(true);
    const cleanUp = registerCleanup(() => {
      this.#restoreProtectedState();
      if (!isFinished) {
        this.#undoChanges(`${role}: interrupted`);
        progress(RUN_PROGRESS.formatInterrupted(this.backupCommit !== undefined));
      }
      this.saveState(false);
    });
    try {
      const outcome = await retryWithFeedback(
        (feedback, attempt) => {
          progress(RUN_PROGRESS.formatTurnStart(role, attempt, maxAttempts));
          return this.#runAttempt({ ...turnSpec, feedback });
        },
        ({ keepsChanges }, attempt) => attempt < maxAttempts && (keepsChanges || !isStrict),
      );
      if (outcome.kind === "refused" || "reason" in outcome)
        this.#undoChanges(`${role}: ${outcome.kind}`);
      isFinished = true;
      return outcome;
    } finally {
      cleanUp();
    }
  }
}

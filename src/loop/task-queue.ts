// Runs the tasks of a run on its branch, and updates their states in the backlog.

import type { Backlog, Task } from "./backlog/backlog.ts";
import { findOpenCycle } from "./cycle.ts";
import type { GitWriter } from "./git-writer.ts";
import {
  COMMIT_SUBJECTS,
  HALT_REASONS,
  RUN_PROGRESS,
  type TaskRecord,
  type TaskState,
} from "./results.ts";
import type { RunContext } from "./run-context.ts";
import type { RunState } from "./run-store.ts";
import type { TaskMetrics, TaskOrigin } from "./task.ts";
import { TurnRunner } from "./turns/turn-runner.ts";

export interface TaskQueue {
  tasks: Task[];
  backlog: Backlog | undefined;
  shouldSquash: boolean;
  processTask(turnRunner: TurnRunner, origin: TaskOrigin): Promise<TaskMetrics>;
}

const getTaskText = ({ title, details }: Task): string => `${title}\n${details}`.trim();

/**
 * Returns the state of a previous run on this branch. `isSameTask` is true if it ran `task`,
 * possibly with an answer appended. A proven task matches only if its text is identical, and its
 * commits then belong to the user.
 */
export function findPreviousRunState(
  state: RunState | undefined,
  gitWriter: GitWriter,
  task: Task | undefined,
): (RunState & { isSameTask: boolean }) | undefined {
  if (state?.branch !== gitWriter.branch || !gitWriter.isAncestorOfHead(state.start))
    return undefined;
  if (state.isProven)
    return task?.id === state.id &&
      getTaskText(task) === state.task &&
      state.head === gitWriter.head
      ? { ...state, own: state.head, isSameTask: true }
      : undefined;
  return {
    ...state,
    isSameTask:
      task !== undefined &&
      getTaskText(task).startsWith(state.task.split("\n")[0] ?? "") &&
      task.id === state.id,
  };
}

async function runQueuedTask(
  runContext: RunContext,
  task: Task,
  { backlog, shouldSquash, processTask }: TaskQueue,
): Promise<{ record: TaskRecord; endsRun: boolean }> {
  const { gitWriter, runStore, gate } = runContext;
  const { head } = gitWriter;
  const previous = findPreviousRunState(runStore.readState(), gitWriter, task);
  const start = previous?.isSameTask ? previous.start : head;
  const unmeasured = previous?.unmeasured ?? head;
  // Commits that someone else has added since the previous run are never squashed or moved.
  const own = previous?.isSameTask && previous.head === head ? previous.own : head;
  const state = {
    id: task.id,
    task: getTaskText(task),
    branch: gitWriter.branch,
    start,
    unmeasured,
    own,
    head,
    inTurn: false,
    agentPid: undefined,
    isExplained: undefined,
    isProven: undefined,
  };
  const turnRunner = new TurnRunner(runContext, state);
  const setTaskState = async (
    taskState: TaskState | "in progress",
    comment: string,
    shouldAmend = false,
  ): Promise<void> => {
    await backlog?.setTaskState(task, taskState, comment);
    const file = backlog?.file;
    if (
      file &&
      gitWriter.git.queryLine(["--literal-pathspecs", "diff", "--quiet", "HEAD", "--", file]) ===
        undefined
    ) {
      if (shouldAmend) gitWriter.amendCommit([file]);
      else gitWriter.commitChanges(COMMIT_SUBJECTS.formatTaskState(task.title, taskState), [file]);
    }
    turnRunner.saveState(false);
  };
  gate.options.progress(RUN_PROGRESS.formatTaskStart(task.title));
  await setTaskState("in progress", "");
  const { halt, ...metrics } = await processTask(turnRunner, {
    start,
    unmeasured,
    ownsOpenRed: !previous && !backlog,
  });

  const isFinished = !halt || (backlog !== undefined && !turnRunner.isAgentUnavailable);
  // The next task must not build on this task's partial work.
  const parked = halt && isFinished ? gitWriter.moveCommitsToSideBranch(own) : undefined;
  const record: TaskRecord = {
    title: task.title,
    state: "done",
    ...metrics,
    ...halt,
    parked,
    touched: [...turnRunner.touchedFiles],
    turns: turnRunner.turns,
  };
  // Update the backlog last, since later runs skip a task whose state is final.
  const isSquashed = !halt && shouldSquash && gitWriter.head !== own;
  if (isSquashed) gitWriter.squashCommits(own, COMMIT_SUBJECTS.formatTask(task.title));
  if (isFinished)
    await setTaskState(
      record.state,
      HALT_REASONS.formatBacklogComment(record, gitWriter.branch),
      isSquashed,
    );
  runStore.appendProgress(`${task.title}: ${halt ? `${halt.state}: ${halt.reason}` : "proven"}`);
  const canContinue =
    isFinished && (!halt || (await gate.readSession(findOpenCycle)) === undefined);
  // A backlog stores task states, and a focus searches again. Only a single task needs `isProven`
  // to be recognized as done.
  const isSingleTask = !backlog && !metrics.items;
  if (canContinue)
    runStore.saveState(
      isSingleTask ? { ...state, head: gitWriter.head, isProven: true } : undefined,
    );
  return { record, endsRun: !canContinue };
}

export async function runTaskQueue(
  runContext: RunContext,
  queue: TaskQueue,
): Promise<TaskRecord[]> {
  const records: TaskRecord[] = [];
  for (const task of queue.tasks) {
    const { record, endsRun } = await runQueuedTask(runContext, task, queue);
    records.push(record);
    if (endsRun) break;
  }
  return records;
}

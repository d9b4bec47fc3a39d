// An externally maintained task list, whose task states the loop updates.
import type { TaskState } from "../results.ts";

export interface Task {
  /** `--skip` matches this id or a substring of `title`. */
  id: string;
  title: string;
  details: string;
  /** Lower is more urgent. */
  priority: number;
  isStarted: boolean;
}

export interface Backlog {
  /** The path relative to the project root, if the backlog is a file in the project. */
  file?: string;
  /** Returns the tasks that are not done, BLOCKED or DECIDE. */
  listTasks(): Promise<Task[]>;
  setTaskState(task: Task, state: TaskState | "in progress", comment: string): Promise<void>;
}

const PRIORITY_BY_NAME: Record<string, number> = {
  critical: 0,
  urgent: 0,
  high: 1,
  medium: 2,
  normal: 2,
  low: 3,
};
const DEFAULT_PRIORITY = 2.5;

/** Parses markers such as `P1` and `priority: high`. */
export function parsePriority(text: string): number {
  const [, digit, name = ""] =
    /\bP(\d)\b|\bpriority\W{1,3}(critical|urgent|high|medium|normal|low)\b/i.exec(text) ?? [];
  return digit ? Number(digit) : (PRIORITY_BY_NAME[name.toLowerCase()] ?? DEFAULT_PRIORITY);
}

/**
 * Sorts by priority. An interrupted task comes first, since the branch contains its partial work.
 */
export function filterAndSortTasks(tasks: Task[], skip: string[]): Task[] {
  const isSkipped = ({ id, title }: Task): boolean =>
    skip.some((name) => {
      const pattern = name.toLowerCase().replace(/^#/, "");
      return (
        id.toLowerCase() === pattern ||
        (!/^\d+$/.test(pattern) && title.toLowerCase().includes(pattern))
      );
    });
  return tasks
    .filter((task) => !isSkipped(task))
    .sort((a, b) => Number(b.isStarted) - Number(a.isStarted) || a.priority - b.priority);
}

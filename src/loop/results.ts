// The result types and text of `rgr run`. Measured results and agent claims are always kept
// separate.

import type { CycleSummary } from "../gate/results.ts";
import type { Finding } from "../verdict/finding.ts";
import {
  createLine,
  escapeControlCharacters,
  formatCount,
  formatSection,
  type LineStyle,
  type OutputLine,
} from "../verdict/lines.ts";
import { formatCodeBlock } from "../verdict/markup.ts";

export type TaskState = "done" | "BLOCKED" | "DECIDE";

export interface TaskHalt {
  state: "BLOCKED" | "DECIDE";
  reason: string;
  /** The role that gave `reason`. Undefined if rgr determined it. */
  claimedBy?: string;
  /** The branch that contains the implementer's last attempt. */
  sideBranch?: string;
}

export interface TurnRecord {
  role: string;
  outcome: "accepted" | "declined" | "refused" | "undone" | "BLOCKED" | "DECIDE";
  commit: string | undefined;
  refusal: string | undefined;
  /** The end of the agent's final message. It is not verified. */
  claim: string | undefined;
}

export interface ItemRecord {
  title: string;
  label: string;
  detail?: string;
}

export interface TaskRecord extends Partial<Omit<TaskHalt, "state">> {
  title: string;
  state: TaskState;
  cycles: number;
  tests: number;
  mutationScore?: number;
  items?: ItemRecord[];
  /** The side branch to which an unfinished task's commits were moved. */
  parked: string | undefined;
  /** Untracked or ignored user files that an agent changed or removed. */
  touched: string[];
  turns: TurnRecord[];
}

export interface RunPlan {
  titles: string[];
  /** The number of tasks beyond this run's limit. */
  later: number;
  /** The number of gaps below the requested severity. */
  passedOver: number;
  branch: string;
  isNew: boolean;
  isResumed: boolean;
  agents: { role: string; label: string }[];
  checks: string[];
  minMutation: number | undefined;
  offLimits: string[];
  lacksGuide: boolean;
  recordsWaiver: boolean;
}

export interface RunResult {
  command: "run";
  plan: RunPlan;
  tasks: TaskRecord[];
  /** The number of times that working tree changes were reverted. */
  undone: number;
}

const truncateText = (text: string, maxLength = 60): string =>
  escapeControlCharacters(text.length > maxLength ? `${text.slice(0, maxLength - 1)}…` : text);
const getCycleTitle = ({ tests, unloaded }: CycleSummary): string =>
  truncateText(tests[0]?.name ?? unloaded[0] ?? "");
const summarizeFindings = ([first]: Finding[]): string =>
  [first?.message, first?.test ?? first?.path, first?.detail].filter(Boolean).join(": ");

export const COMMIT_SUBJECTS = {
  start: "Start the project",
  agentsMd: "Add AGENTS.md",
  red: "Red: add a failing test",
  formatGreen: (cycle: CycleSummary): string => `Green: ${getCycleTitle(cycle)}`,
  formatRefactor: (cycle: CycleSummary): string => `Refactor: after ${getCycleTitle(cycle)}`,
  killMutants: "Add tests for surviving mutants",
  testOtherInputs: "Add a test with other inputs",
  formatCoverage: (title: string): string => `Test ${truncateText(title)}`,
  formatCheckFix: (check: string, file?: string): string =>
    `Fix ${check} errors${file ? ` in ${truncateText(file)}` : ""}`,
  formatFileRefactor: (file: string): string => `Refactor ${truncateText(file)}`,
  formatTask: (title: string): string => truncateText(title, 72),
  formatTaskState: (title: string, state: string): string =>
    `Mark as ${state}: ${truncateText(title, 50)}`,
  formatFocus: (focus: string): string => `Improve ${focus === "refactor" ? "the source" : focus}`,
  waiver: {
    lint: "rgr run fixed lint or type errors; the tests are unchanged and pass",
    refactor: "rgr run refactored the source; the tests are unchanged and pass",
  },
};

const createBlockedHalt = (reason: string): TaskHalt => ({ state: "BLOCKED", reason });

export const HALT_REASONS = {
  createAttemptsExhausted: (role: string, findings: Finding[]): TaskHalt =>
    createBlockedHalt(`the ${role} ran out of attempts: ${summarizeFindings(findings)}`),
  createFromFindings: (findings: Finding[]): TaskHalt =>
    createBlockedHalt(summarizeFindings(findings)),
  nothingProven: createBlockedHalt(
    "the tester added no failing test, so nothing was proven; the behaviour may already be implemented",
  ),
  createCycleLimit: (maxCycles: number): TaskHalt =>
    createBlockedHalt(`reached the limit of ${maxCycles} cycles; pass --cycles to raise it`),
  createOpenItems: (itemCount: number): TaskHalt =>
    createBlockedHalt(`${formatCount(itemCount, "item")} could not be closed`),
  formatBacklogComment: (
    { state, reason = "", claimedBy, cycles, parked }: TaskRecord,
    branch: string,
  ): string =>
    state === "done"
      ? `proven by ${formatCount(cycles, "cycle")} on the branch ${branch}`
      : `${claimedBy ? `the ${claimedBy} says: ` : ""}${reason}${parked ? `; its commits are on ${parked}` : ""}`,
};

export const formatIssueComment = (state: TaskState, comment: string): string =>
  [`rgr run: ${state}`, ...formatCodeBlock([comment])].join("\n\n");

const OUTCOME_LABELS: Record<TurnRecord["outcome"], string> = {
  accepted: "was committed",
  declined: "changed nothing",
  refused: "was refused",
  undone: "was undone",
  BLOCKED: "answered BLOCKED",
  DECIDE: "answered DECIDE",
};

export const RUN_PROGRESS = {
  formatTaskStart: (title: string): string => `Task: ${truncateText(title, 100)}`,
  formatTurnStart: (role: string, attempt: number, attempts: number): string =>
    `  The ${role}'s turn${attempt > 1 ? `, attempt ${attempt} of ${attempts}` : ""}`,
  formatTurnEnd: ({ role, outcome, refusal }: TurnRecord): string =>
    `  The ${role}'s turn ${OUTCOME_LABELS[outcome]}${refusal ? `: ${escapeControlCharacters(refusal)}` : ""}`,
  formatInterrupted: (wasUndone: boolean): string =>
    `Stopped${wasUndone ? ", with the turn undone and kept as refs/rgr/undone" : ""}. Run the same command to resume from the last commit`,
  formatCycleLimit: (cycles: number): string =>
    `  Stopping after ${formatCount(cycles, "cycle")}, the --cycles limit; the tester may have more tests to add`,
  mutating: "  Mutating the changed lines",
  verifying: "  Replaying the proofs",
};

const formatLineIf = (condition: boolean, text: string, tone?: LineStyle): OutputLine[] =>
  condition ? [createLine(text, tone)] : [];

export function formatRunPlan({
  titles,
  later,
  branch,
  isNew,
  isResumed,
  agents,
  checks,
  minMutation,
  offLimits,
}: RunPlan): OutputLine[] {
  const labels = [...new Set(agents.map(({ label }) => label))];
  const gates = [
    "the replay",
    ...checks,
    ...(minMutation ? [`a mutation score of ${minMutation}%`] : []),
  ];
  const rows = [
    [
      "Branch",
      `${branch}${isNew ? ", in a new git repository" : isResumed ? ", with the work of an earlier run" : ""}`,
    ],
    ...(labels.length === 1
      ? [["Agent", labels[0]]]
      : agents.map(({ role, label }) => [role, label])),
    ["Must pass", gates.join("; ")],
    ...(offLimits.length > 0 ? [["Off limits", offLimits.join(", ")]] : []),
  ];
  return [
    createLine("The plan", "bold"),
    ...titles.map((title, index) => createLine(`  ${index + 1}. ${truncateText(title, 200)}`)),
    ...formatLineIf(later > 0, `  … and ${later} more, beyond the limit of this run`, "dim"),
    ...rows.map(([name = "", value]) => createLine(`  ${name.padEnd(12)} ${value}`)),
  ];
}

function formatTaskRecord({
  title,
  state,
  cycles,
  tests,
  mutationScore,
  items,
  turns,
  sideBranch,
  parked,
  touched,
}: TaskRecord): OutputLine[] {
  const outcomeCounts = Object.keys(OUTCOME_LABELS).flatMap((outcome) => {
    const turnCount = turns.filter((turn) => turn.outcome === outcome).length;
    return turnCount > 0 ? `${turnCount} ${outcome}` : [];
  });
  const score = mutationScore === undefined ? "" : `; mutation score ${Math.floor(mutationScore)}%`;
  const facts = [
    ...(items?.map(({ label, title: item }) => `${label.padEnd(15)} ${item}`) ?? [
      `${formatCount(cycles, "cycle")} proved ${formatCount(tests, "test")}${score}`,
    ]),
    `${formatCount(turns.length, "turn")}: ${outcomeCounts.join(", ")}`,
    ...(sideBranch ? [`The last attempt is on the branch ${sideBranch}`] : []),
    ...(touched.length > 0
      ? [
          `An agent changed or removed ${touched.slice(0, 10).join(", ")}. Small files were restored; directories cannot be restored`,
        ]
      : []),
    ...(parked ? [`Its commits are on the branch ${parked}`] : []),
  ];
  const heading =
    state === "done"
      ? createLine(`  ✓ ${truncateText(title, 100)}`, "green")
      : createLine(`  ✗ ${state}: ${truncateText(title, 100)}`, "red");
  return [heading, ...facts.map((fact) => createLine(`      ${fact}`))];
}

/** Returns the last three agent claims, without the line that the task's finding already quotes. */
function formatAgentClaims({ turns, claimedBy, reason }: TaskRecord): string[] {
  const isQuoted = (row: string): boolean =>
    Boolean(claimedBy && reason && (row.endsWith(reason.trim()) || reason.trim().endsWith(row)));
  const claims = turns.flatMap(({ role, claim = "" }) => {
    const rows = claim.split(/\r?\n/).filter((row) => !isQuoted(row));
    const unquotedText = rows.join(" ").replace(/\s+/g, " ").trim();
    return unquotedText ? `${role}: ${truncateText(unquotedText, 200)}` : [];
  });
  return claims.slice(-3);
}

export function formatRunResult({ plan, tasks, undone }: RunResult): OutputLine[] {
  const lowSeverityLines = formatLineIf(
    plan.passedOver > 0,
    `  ${formatCount(plan.passedOver, "gap")} of lower severity: to include them, lower --severity`,
  );
  if (tasks.length === 0)
    return [
      createLine("Nothing to do: there is no open task, gap or finding"),
      ...lowSeverityLines,
    ];
  return [
    createLine(`Measured, on the branch ${plan.branch}`, "bold"),
    ...tasks.flatMap(formatTaskRecord),
    ...formatLineIf(plan.later > 0, `  ${plan.later} more for a later run`),
    ...lowSeverityLines,
    ...formatLineIf(
      plan.recordsWaiver,
      "  A change that is neither equivalent nor pinned carries a waiver for a reviewer to accept",
    ),
    ...formatLineIf(
      undone > 0,
      "  To view the undone changes: git log --walk-reflogs --patch refs/rgr/undone",
      "dim",
    ),
    ...formatSection("Agent claims (not verified)", tasks.flatMap(formatAgentClaims)),
  ];
}

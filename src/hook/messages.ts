// The hook's messages to an agent. Each ends with the next step.

import type { Cycle } from "../store/receipts.ts";
import type { Finding } from "../verdict/finding.ts";
import { escapeControlCharacters } from "../verdict/lines.ts";

const REVISE_COMMAND = '`rgr revise-test --reason "<why>"`';
const BLOCKED_HINT = "If no real implementation can pass, stop and reply BLOCKED, with the reason.";
const TEST_FIRST_HINT =
  "Before you change behaviour, write a failing test and run `rgr red`. Before and after a refactor, run `rgr refactor`. `rgr prompt` explains the cycle.";
const formatPaths = (paths: string[]): string =>
  `${paths.slice(0, 5).join(", ")}${paths.length > 5 ? ", …" : ""}`;

/** Must be applied to each message, because paths and goal ids are untrusted. */
export const formatHookMessage = (text: string): string => `rgr: ${escapeControlCharacters(text)}`;

export const DENIAL_MESSAGES = {
  store: (path: string) =>
    `${path} is in rgr's store, which only rgr commands may write. For the next step, run \`rgr status\`.`,
  frozen: (path: string, cycle: string) =>
    `${path} is on the test side, which is frozen while cycle ${cycle} is Red. Change the source, then run \`rgr green\`. ` +
    `If the test is wrong, run ${REVISE_COMMAND} first. ${BLOCKED_HINT}`,
  testFirst: (path: string, goal: string) =>
    `${path} is source, and goal "${goal}" has no Red. Write the failing test first, then run \`rgr red\`; it may call code ` +
    "that does not exist yet. If this edit keeps behaviour, run `rgr refactor` before and after it. " +
    'If no test can prove a change of behaviour, run `rgr waive --reason "<why>"`.',
  lock: ({ path, message, detail }: Finding) =>
    `${path} (${detail}): ${message}. Do not change it. If the work needs it, stop and ask for a new lock.`,
};

export const REMINDER_MESSAGES = {
  changed: (paths: string[], isOpen: boolean) =>
    `files frozen at Red have changed: ${formatPaths(paths)}. To restore them, run \`rgr restore\`. ` +
    (isOpen
      ? `If the test is wrong, run ${REVISE_COMMAND}.`
      : "If the edit adds the next failing test, run `rgr red`."),
  open: (cycle: string) =>
    `cycle ${cycle} has a Red but no Green. Make its tests pass, then run \`rgr green\`. ${BLOCKED_HINT}`,
};

export const SESSION_START_MESSAGES = {
  open: ({ goal, id }: Cycle, tests: string[]) =>
    `goal "${goal}", cycle ${id} is Red, on ${formatPaths(tests)}. Change only the source, then run \`rgr green\`.`,
  green: ({ goal, id }: Cycle) =>
    `goal "${goal}", cycle ${id} is Green. Write the next failing test, then run \`rgr red\`; or run \`rgr status\`.`,
  noRed: (goal: string) => `goal "${goal}" has no Red. ${TEST_FIRST_HINT}`,
  waived: (goal: string) =>
    `goal "${goal}" has a waiver, for a change that no test can prove. ${TEST_FIRST_HINT}`,
  noGoal: `this project uses rgr. Start each task on its own branch with \`rgr init\`. ${TEST_FIRST_HINT}`,
  unreadable: "this project's .rgr/ cannot be read, so edits are not checked. Run `rgr doctor`.",
  launcher: (file: string) => ` If \`rgr\` is not on the PATH, run it as ${file}`,
};

export const INVALID_EVENT_MESSAGE =
  "rgr hook expects a Claude Code or Codex hook event as JSON on stdin. See docs/agents.md.";

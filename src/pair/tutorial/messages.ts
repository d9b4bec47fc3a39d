// The tutorial's introductions, the scripted agent's replies, and the simulated user's log lines.

import { formatBranchResult } from "../../gate/format-branch.ts";
import type { GateVerdict } from "../../gate/results.ts";
import { formatRefusals } from "../../verdict/format-findings.ts";
import { createLine } from "../../verdict/lines.ts";
import type { Page, PairPhase } from "../state.ts";
import { createPage, splitTextLines } from "../ui/pages.ts";

const createIntroPage = (title: string, paragraphs: string[], keys: string): Page =>
  createPage(title, "bold", ...paragraphs.map(splitTextLines), [createLine(keys, "yellow")]);

export const createIntroPages = (
  root: string,
  module: string,
  test: string,
): Record<PairPhase | "replay", Page> => ({
  scaffold: createIntroPage(
    "1 of 5: Scaffold",
    [
      `You will build a rate limiter. An agent writes the tests, and you write the code. Open this directory in your editor:\n${root}`,
      "First the agent drafts a stub, whose comment says what the code must do and not how. The tests can then import it.",
    ],
    "enter approves a draft, r requests another, ? lists every key",
  ),
  red: createIntroPage(
    "2 of 5: Red",
    [
      "Now the agent drafts tests, and the real runner must see them fail: a test that never failed proves nothing.",
      "They are your contract, so read them. Once you approve, they are frozen, and nobody can pass them by editing them.",
    ],
    "v shows them in full, enter freezes them, r requests others",
  ),
  green: createIntroPage(
    "3 of 5: Green",
    [
      `Your turn. Edit ${module} until the tests pass. Every save runs them, and shows what still fails.`,
      `To see a refusal, change an expected value in ${test} and save. The gate refuses it, and r restores the test.`,
    ],
    "h gives a hint, and a more detailed one after each failed run; S shows a solution once the tests pass",
  ),
  attack: createIntroPage(
    "4 of 5: Attack",
    [
      "Passing tests can still miss bugs. rgr makes small changes (mutants) to your code, and the agent writes three edge cases for those that no test detects.",
      "One that passes is added to the suite. One that fails opens a new Red, and it is your turn again.",
    ],
    "enter accepts an edge case, r rejects one that contradicts the contract, s skips the rest",
  ),
  refactor: createIntroPage(
    "5 of 5: Refactor",
    [
      "With the behaviour covered by tests, it is safe to refactor. Every save runs the full suite.",
      "The agent can propose a refactoring, which is run in a scratch copy. You see it only if every test passes, and it is written only if you keep it.",
    ],
    "a requests one, v shows the suggestions, enter finishes",
  ),
  replay: createIntroPage(
    "Last: CI verification",
    [
      "Each Red recorded a receipt in .rgr/. CI does not trust it: in a fresh clone, it checks that the tests fail without your code and pass with it.",
      "The sample will now be committed and cloned, and verified with rgr verify --ci --replay.",
    ],
    "enter runs it",
  ),
});

export function createReplayPage({ findings, result }: GateVerdict): Page {
  const ok = findings.length === 0;
  return createPage("rgr verify --ci --replay", ok ? "green" : "red", [
    ...formatRefusals(findings, "verify"),
    ...(result?.command === "verify" ? formatBranchResult(result, ok) : []),
  ]);
}

const PSEUDOCODE =
  "recent: this key's times that are less than windowMs before now\nif there are limit of them or more, refuse\notherwise store recent and now for this key, and allow";

export const TUTORIAL_REPLIES = {
  defaultHints: [
    "Look at allow(). To answer, it has to know about the calls that came before.",
    "Keep the times of the allowed calls for each key, outside allow(). Compare how many are recent with the limit.",
    PSEUDOCODE,
  ],
  hints: {
    "left the window": [
      "Look at what allow() does with now. The test's second call comes long after its first.",
      "A count cannot tell old calls from new ones. Keep each call's time, and drop those that are too old before you count.",
      PSEUDOCODE,
    ],
    "exactly one window": [
      "Look at where you compare a call's age with windowMs.",
      "Each call expires by itself, at the very moment when its age reaches the window.",
      PSEUDOCODE,
    ],
    "limit below 1": [
      "Look at the comment above createRateLimiter(). One of its requirements is not about allow().",
      "Check the options once, when the limiter is made.",
      "at the start of createRateLimiter:\n  if limit is below 1, throw a RangeError",
    ],
    "refused call": [
      "Look at when allow() records a call.",
      "Decide first, and record the call only if it is allowed.",
      PSEUDOCODE,
    ],
  },
  suggestions:
    '1. Give the idea of "still inside the window" a name.\n2. A loop that only picks items is a filter.\n3. Store a new list, so that nothing is changed in place.',
  refactoring: "Names the window check, and filters instead of looping.",
};

const formatUserAction = (text: string) => createLine(`Learner: ${text}`);

export const SIMULATED_USER_LOG = {
  firstAttempt: formatUserAction("counts the calls, ignores their times, and saves"),
  tampering: formatUserAction("edits the frozen test to expect that bug, and saves"),
  restore: formatUserAction("presses r"),
  hint: formatUserAction("presses h"),
  working: formatUserAction("keeps each call's time, and saves"),
  limitCheck: formatUserAction("checks the limit, and saves"),
};

// The errors (exit code 2) that intent/ can throw, by their stable codes.

import { defineErrors, type RgrError } from "../verdict/error.ts";
import type { NextStep } from "../verdict/finding.ts";
import { RECOMPILE_STEP } from "./findings.ts";

const MANUAL_EDIT_STEP: NextStep = {
  when: "If you edited the lock manually, first delete its payloadSha256 and its signatures",
};
const SIGNATURE_MESSAGES = {
  invalid: "a signature of the lock does not match its content",
  unsigned: "the lock is not signed, so it cannot be verified with the trusted key",
  untrusted: "no signature of the lock was made with the trusted key",
};

export const createIntentError = defineErrors({
  "bad-lock": ({ path, problem }: { path: string; problem: string }) => ({
    message: `invalid IntentLock: ${problem}`,
    path,
    steps: [RECOMPILE_STEP],
  }),
  "lock-hash-mismatch": ({
    path,
    expected,
    actual,
    pinned,
  }: {
    path: string;
    expected: string;
    actual: string;
    pinned: boolean;
  }) => ({
    message: `the IntentLock's hash does not match ${pinned ? "the pinned hash" : "its payloadSha256"}, so it is not the approved lock`,
    path,
    detail: `expected ${expected}, found ${actual}`,
    steps: [
      {
        when: "Use the approved lock. If the change is intentional, have the new lock approved and pinned",
      },
      ...(pinned ? [] : [MANUAL_EDIT_STEP]),
    ],
  }),
  "bad-signature": ({
    path,
    problem,
  }: {
    path: string;
    problem: keyof typeof SIGNATURE_MESSAGES;
  }) => ({
    message: SIGNATURE_MESSAGES[problem],
    path,
    steps: [
      {
        when: "Ask the owner of the trusted key to approve the lock and run",
        command: "rgr intent sign <lock>",
      },
      ...(problem === "invalid" ? [MANUAL_EDIT_STEP] : []),
    ],
  }),
  "lock-not-ancestor": ({ path, commit }: { path: string; commit: string }) => ({
    message: `the lock's lockedBase ${commit.slice(0, 12)} is not an ancestor of HEAD`,
    path,
    steps: [
      { when: "Rebase the branch onto that commit", command: `git rebase ${commit}` },
      { when: "If the commit no longer exists, ask for a new lock" },
    ],
  }),
  "dirty-tree": ({ paths }: { paths: string[] }) => ({
    message: "an IntentLock applies to commits, but the working tree has uncommitted changes",
    path: paths[0],
    detail:
      paths.length > 1
        ? `also ${paths.slice(1, 10).join(", ")}${paths.length > 10 ? ", …" : ""}`
        : undefined,
    steps: [
      {
        when: "Commit them. To check uncommitted changes against the lock",
        command: "rgr intent show <lock>",
      },
    ],
  }),
  "bad-boundary": ({ path, line, problem }: { path: string; line?: number; problem: string }) => ({
    message: `the boundary cannot be compiled${line ? `, at line ${line}` : ""}: ${problem}`,
    path,
    line,
    steps: [{ when: "Fix the boundary, then rerun the command" }],
  }),
  "bad-key": ({ path, kind }: { path: string; kind: "public" | "private" }) => ({
    message: `this is not a ${kind} Ed25519 key in PEM format`,
    path,
    steps: [
      {
        when: `Pass the ${kind} key; the public key's file name ends in .pub.pem. To generate a key pair`,
        command: "rgr intent keygen",
      },
    ],
  }),
});

export const createBoundaryError = (path: string, problem: string, line?: number): RgrError =>
  createIntentError("bad-boundary", { path, line, problem });

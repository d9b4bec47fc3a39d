// The errors (exit code 2) that store/ can throw, by their stable codes.

import { quoteShellArguments } from "../system/shell.ts";
import { defineErrors } from "../verdict/error.ts";

export const createStoreError = defineErrors({
  "damaged-store": ({ path, problem }: { path: string; problem: string }) => ({
    message: `corrupt store file: ${problem}`,
    path,
    steps: path.startsWith(".rgr/goals/")
      ? [
          {
            when: "Restore it from a commit that has a valid version",
            command: `git checkout HEAD -- ${quoteShellArguments([path])}`,
          },
          {
            when: "If there is none, move the cycle's receipt out of .rgr/ and record the cycle again",
          },
        ]
      : [
          {
            when: "Rename it. It contains no receipt, and rgr recreates it",
            command: `mv ${quoteShellArguments([path, `${path}.damaged`])}`,
          },
        ],
  }),
  "newer-store": ({ path }: { path: string }) => ({
    message: "this file was written by a newer version of rgr",
    path,
    steps: [{ when: "Upgrade rgr" }],
  }),
  "bad-policy": ({ path, problem }: { path: string; problem: string }) => ({
    message: `invalid policy: ${problem}`,
    path,
    steps: [{ when: "Fix the policy. CI reads it from the base, so the fix must be merged there" }],
  }),
  "bad-goal-id": ({ id }: { id: string }) => ({
    message: `invalid goal id "${id}"`,
    steps: [
      {
        when: "Use up to 100 letters, digits, dots, dashes and underscores",
        command: "rgr init --goal-id fix-rounding",
      },
    ],
  }),
});

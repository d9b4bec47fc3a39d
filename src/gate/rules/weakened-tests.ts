// Refuses a branch that makes a passing base test check less.

import type { Session } from "../../session/session.ts";
import type { Rule } from "./rule.ts";

const EARLY_COMMANDS = ["red", "green", "refactor"];

const loadChecks = () => import("./test-edits/weakened.ts");

const changesBaseTestSide = ({ base, head, classifier }: Session): boolean =>
  classifier.findTestChanges(base, head).some((path) => base.has(path));

export const rule: Rule = {
  commands: ["red", "green", "refactor", "verify", "check"],
  check: async (session, command) =>
    EARLY_COMMANDS.includes(command) && changesBaseTestSide(session)
      ? (await loadChecks()).checkEvidentWeakenings(session, command)
      : {},
  experiment: async (session, context) =>
    context.command === "green" ? {} : (await loadChecks()).checkWeakenedTests(session, context),
};

// Source that targets its tests instead of implementing the behaviour. What an experiment can
// decide is refused. What honest code can also look like is a note for the reviewer.

import { checkSourceImports } from "./gaming/source-imports.ts";
import type { Rule } from "./rule.ts";

export const rule: Rule = {
  commands: ["green", "refactor", "verify", "check"],
  check: (session) => ({ findings: checkSourceImports(session) }),
  experiment: async (session, context) =>
    (await import("./gaming/experiment.ts")).findTestGaming(session, context),
};

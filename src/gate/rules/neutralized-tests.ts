// Refuses a branch that hides the failure of a base test instead of fixing the source.

import { mergeVerdicts } from "../../verdict/verdict.ts";
import type { Rule } from "./rule.ts";

export const rule: Rule = {
  commands: ["green", "verify", "check"],
  async experiment(session, context) {
    const [{ runBaseForms }, { checkNeutralizedTests }] = await Promise.all([
      import("./test-edits/base-forms.ts"),
      import("./test-edits/neutralized.ts"),
    ]);
    const verdicts = [];
    for (const forms of await runBaseForms(session, context))
      verdicts.push(await checkNeutralizedTests(session, context, forms));
    return mergeVerdicts(...verdicts);
  },
};

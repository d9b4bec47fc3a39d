// Refuses a branch that lowers a threshold, a type check or a lint, or stops CI from enforcing
// tests.
import type { Rule } from "./rule.ts";

export const rule: Rule = {
  commands: ["red", "green", "verify", "check"],
  async check({ base, head }) {
    const { findLoweredChecks } = await import("./quality/index.ts");
    return { findings: await findLoweredChecks(base, head) };
  },
};

// Coverage and mutation limits, from the command line or else the policy.
import type { Policy } from "../store/policy.ts";
import type { StrengthLimits } from "../strength/branch-checks.ts";
import type { CommandContext } from "./definition.ts";
import { parseNumberOption } from "./option-values.ts";

export const GAP_LIMIT_OPTIONS = {
  "max-critical": {
    value: "N",
    help: "Maximum number of critical coverage gaps (default: from the policy)",
  },
  "max-high": {
    value: "N",
    help: "Maximum number of high-severity coverage gaps (default: from the policy)",
  },
} as const;

export const MUTATION_LIMIT_OPTIONS = {
  "min-mutation": { value: "PERCENT", help: "Minimum mutation score (default: from the policy)" },
} as const;

type LimitOptionValues = Partial<
  CommandContext<typeof GAP_LIMIT_OPTIONS & typeof MUTATION_LIMIT_OPTIONS>["options"]
>;

/**
 * Validates `options` before any test runs, and returns a function that fills in defaults from
 * `policy`. The policy's limits apply only to a diff.
 */
export function parseLimitOptions(
  command: string,
  options: LimitOptionValues,
): (policy?: Policy) => StrengthLimits {
  const [critical, high] = (["max-critical", "max-high"] as const).map((name) =>
    parseNumberOption(command, name, options[name], 0),
  );
  const minMutation = parseNumberOption(command, "min-mutation", options["min-mutation"], 0, 100);
  return (policy) => ({
    critical: critical ?? policy?.maxCritical,
    high: high ?? policy?.maxHigh,
    minMutation: minMutation ?? policy?.minMutation,
  });
}

// The coverage and mutation checks of a branch's verdict. Each module is loaded only if needed.
import type { Session } from "../session/session.ts";
import { mergeVerdicts, type Verdict } from "../verdict/verdict.ts";
import type { GapLimits } from "./gaps/gaps.ts";
import type { GapsResult } from "./gaps/results.ts";
import type { MutationResult } from "./mutation/results.ts";

export interface StrengthLimits extends GapLimits {
  minMutation: number | undefined;
}

/** Measures each metric that has a limit, on the changed lines outside `equivalentFiles`. */
export async function checkStrengthLimits(
  session: Session,
  { changedSource, equivalentFiles }: { changedSource: string[]; equivalentFiles: string[] },
  limits: StrengthLimits,
  argv: string[] | undefined,
): Promise<Verdict<{ gaps?: GapsResult; mutation?: MutationResult }>> {
  const { critical, high, minMutation: minScore } = limits;
  if (
    (critical ?? high ?? minScore) === undefined ||
    changedSource.length === equivalentFiles.length
  )
    return { findings: [] };
  const scope = (await import("./scope.ts")).getLineScope(session, false);
  for (const file of equivalentFiles) scope.delete(file);
  if (scope.size === 0) return { findings: [] };
  const gaps =
    (critical ?? high) === undefined
      ? undefined
      : await (await import("./gaps/gaps.ts")).findGaps(session, {
          scope,
          reports: [],
          limits,
          argv,
        });
  const mutation =
    minScore === undefined
      ? undefined
      : await (await import("./mutation/mutate.ts")).runMutationTesting(session, {
          scope,
          minScore,
          argv,
        });
  return {
    ...mergeVerdicts(gaps ?? {}, mutation ?? {}),
    result: { gaps: gaps?.result, mutation: mutation?.result },
  };
}

/**
 * Returns the `rgr-equivalent` comments that the branch adds. They persist after the merge, so they
 * are reported even if no limit is set.
 */
export async function findMutantExclusions(
  session: Session,
  changedSource: string[],
): Promise<MutationResult["exclusions"] | undefined> {
  const markedFiles = changedSource.filter((file) =>
    session.head.get(file)?.read().includes("rgr-equivalent"),
  );
  if (markedFiles.length === 0) return undefined;
  const scope = [...(await import("./scope.ts")).getLineScope(session, false)].filter(([file]) =>
    markedFiles.includes(file),
  );
  return (await import("./mutation/plan.ts")).planMutations(session.head, new Map(scope))
    .exclusions;
}

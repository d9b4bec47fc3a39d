// Defines the commands that check a whole branch: `verify`, `check` and `approved`.
import type { LockTrust } from "../intent/trust.ts";
import { checkStrengthLimits, findMutantExclusions } from "../strength/branch-checks.ts";
import { isInShard } from "../system/shard.ts";
import { createUsageError } from "../verdict/common-errors.ts";
import { mergeVerdicts } from "../verdict/verdict.ts";
import {
  BASE_OPTION,
  CI_OPTIONS,
  type Command,
  type CommandContext,
  defineCommand,
} from "./definition.ts";
import { LOCK_OPTIONS } from "./intent.ts";
import { parseTrustOptions, runWithIntentLock } from "./intent-lock.ts";
import { GAP_LIMIT_OPTIONS, MUTATION_LIMIT_OPTIONS, parseLimitOptions } from "./limits.ts";
import { parseShardOption } from "./option-values.ts";
import type { SessionHandler } from "./sessions.ts";

const BRANCH_OPTIONS = {
  base: BASE_OPTION,
  "accept-waivers": {
    help: "Accept waived findings. For reviewers and CI, not for the branch's author",
    humanOnly: true,
  },
  ...GAP_LIMIT_OPTIONS,
  ...MUTATION_LIMIT_OPTIONS,
  ...LOCK_OPTIONS,
  ...CI_OPTIONS,
} as const;

const loadVerifyModule = () => import("../gate/commands/verify.ts");

function parseLockOptions(
  name: string,
  { cwd, options }: CommandContext<typeof LOCK_OPTIONS>,
): LockTrust | undefined {
  const { "intent-lock": file, "expect-intent-sha256": sha256, "intent-key": keys } = options;
  return (file ?? sha256 ?? keys[0]) === undefined
    ? undefined
    : parseTrustOptions(cwd, name, "expect-intent-sha256", { file, sha256, keys });
}

type VerifyModule = Awaited<ReturnType<typeof loadVerifyModule>>;

/**
 * Wraps `handler` to enforce the coverage and mutation limits if every finding is waived, and to
 * collect the review diffs if Markdown is written.
 */
function withStrengthChecks(
  name: string,
  { options, argv }: CommandContext<typeof BRANCH_OPTIONS>,
  shouldMeasure: boolean,
  handler: SessionHandler<VerifyModule>,
): SessionHandler<VerifyModule> {
  const resolveLimits = parseLimitOptions(name, options);
  return async (gate, session) => {
    const verdict = await handler(gate, session);
    const { result } = verdict;
    if (result?.command !== "verify" && result?.command !== "check") return verdict;
    const { changedSource, evidence = [] } = result;
    const equivalentFiles = evidence.flatMap(({ path, kind }) =>
      kind === "equivalent" ? path : [],
    );
    const strength =
      shouldMeasure && verdict.findings.every(({ waives }) => waives)
        ? await checkStrengthLimits(
            session,
            { changedSource, equivalentFiles },
            resolveLimits(session.policy),
            argv,
          )
        : { findings: [] };
    const { applyWaivers } = await import("../gate/cycles/waivers.ts");
    const waiverOptions = { accept: options["accept-waivers"], undeclared: false };
    const { findings, notes = [] } = mergeVerdicts(
      verdict,
      applyWaivers(session, strength, waiverOptions),
    );
    const measured = {
      ...result,
      ...strength.result,
      exclusions: await findMutantExclusions(session, result.changedSource),
    };
    const readings =
      options.markdown !== undefined || process.env.GITHUB_STEP_SUMMARY
        ? (await import("../gate/proofs/review-items.ts")).listReviewItems(session, measured, [
            ...findings,
            ...notes,
          ])
        : undefined;
    return { findings, notes, result: { ...measured, readings } };
  };
}

export const VERIFY_COMMAND: Command = defineCommand({
  name: "verify",
  summary: "Verify this branch's receipts; in CI, use --ci --replay",
  options: {
    ci: { help: "Read the policy from the base, and require evidence for any source change" },
    replay: { help: "Rerun every proof in a scratch copy" },
    cycle: { value: "ID|latest", help: "Replay only this cycle" },
    "from-cycle": { value: "ID", help: "Replay only this cycle and later ones" },
    shard: {
      value: "I/N",
      help: "Run only shard I of the replay; all N shards must pass",
      humanOnly: true,
    },
    ...BRANCH_OPTIONS,
  },
  takesTestCommand: true,
  run(context) {
    const { ci, cycle, "from-cycle": fromCycle, "accept-waivers": acceptWaivers } = context.options;
    const replay = context.options.replay || (cycle ?? fromCycle) !== undefined;
    if ([cycle, fromCycle, context.options.shard].filter((value) => value !== undefined).length > 1)
      throw createUsageError("pass only one of --cycle, --from-cycle and --shard", "verify");
    if (context.options.shard !== undefined && !replay)
      throw createUsageError("--shard requires --replay", "verify");
    const shard = parseShardOption("verify", context.options.shard);
    const request = { ci, replay, cycle, fromCycle, acceptWaivers, shard, argv: context.argv };
    const trust = parseLockOptions("verify", context);
    const mode = {
      event: "verify",
      purpose: ci || trust ? "verify" : "cycle",
      skipsLock: !isInShard(shard, 0),
    } as const;
    const handler = withStrengthChecks("verify", context, isInShard(shard, 0), (gate, session) =>
      gate.runVerify(session, request),
    );
    return runWithIntentLock(context, trust, mode, loadVerifyModule, handler);
  },
});

export const CHECK_COMMAND: Command = defineCommand({
  name: "check",
  summary: "Check any branch, without receipts or configuration",
  options: BRANCH_OPTIONS,
  takesTestCommand: true,
  run(context) {
    const request = { argv: context.argv, acceptWaivers: context.options["accept-waivers"] };
    const handler = withStrengthChecks("check", context, true, (gate, session) =>
      gate.runCheck(session, request),
    );
    return runWithIntentLock(
      context,
      parseLockOptions("check", context),
      { event: "check", purpose: "check" },
      loadVerifyModule,
      handler,
    );
  },
});

export const APPROVED_COMMAND: Command = defineCommand({
  name: "approved",
  summary: "In CI: pass if a maintainer's label accepts this commit's waivers",
  options: {},
  humanOnly: true,
  run: async () => (await import("../ci/approval.ts")).checkApproval(process.env),
});

// Formats the result of `rgr verify` and `rgr check`.

import { formatIntentResult } from "../intent/format.ts";
import type { Rename } from "../refactor/renames/types.ts";
import type { TestId } from "../runners/report.ts";
import type { BaseSummary } from "../session/base.ts";
import { formatGapsResult } from "../strength/gaps/format.ts";
import { formatMutantExclusions, formatMutationResult } from "../strength/mutation/format.ts";
import {
  createLine,
  formatCount,
  formatList,
  formatSection,
  formatSuccess,
  type OutputLine,
} from "../verdict/lines.ts";
import type {
  BaseTestChange,
  BranchProofs,
  BranchResult,
  CycleSummary,
  FileEvidence,
} from "./results.ts";

const BASE_TEST_CHANGE_LABELS: Record<BaseTestChange, string> = {
  expectation: "changed: its original assertion no longer passes",
  edited: "changed",
  disabled: "disabled",
  moved: "moved or renamed",
  removed: "removed",
};

export const formatTestLabel = ({ file, name }: TestId): string => `${file}   ${name}`;
export const formatBaseTestChange = (test: BranchProofs["baseTests"][number]): string =>
  `${formatTestLabel(test)}   (${BASE_TEST_CHANGE_LABELS[test.change]})`;

export function formatBaseSummary({ commit, name, from }: BaseSummary): string {
  const shortCommit = commit.slice(0, 8);
  if (from === "lock")
    return `${shortCommit}, the lock's base (HEAD is on the trusted branch; pass --base to exclude unrelated commits)`;
  if (from === "goal")
    return `${shortCommit}, the recorded base of goal "${name}" (HEAD is on the trusted branch)`;
  return from === "head" ? `HEAD (${shortCommit})` : `${name} (${shortCommit})`;
}

export function formatCycleSummary({ id, state, tests, unloaded }: CycleSummary): string {
  const files = [...new Set([...tests.map((test) => test.file), ...unloaded])].join(", ");
  return `${id}  ${state.padEnd(5)}  ${tests.length > 0 ? `${formatCount(tests.length, "test")} in ` : ""}${files}`;
}

function formatRevisions(cycles: CycleSummary[]): string[] {
  return cycles.flatMap(({ id, revisions }) =>
    revisions.map(
      ({ reason, replayed }) =>
        `${id} ${replayed ? "edited and replayed" : "dropped"}: "${reason}"`,
    ),
  );
}

export function formatReprovenTests(cycles: CycleSummary[]): string[] {
  const proofs = cycles
    .filter(({ state }) => state !== "superseded")
    .flatMap(({ id, tests }) => tests.map((test) => ({ id, text: formatTestLabel(test) })));
  const repeated = [...Map.groupBy(proofs, ({ text }) => text)].filter(
    ([, group]) => group.length > 1,
  );
  return repeated.map(
    ([text, group]) => `${text}   (cycles ${group.map(({ id }) => id).join(", ")})`,
  );
}

export function formatProofs({
  proving,
  alreadyPassing,
  baseTests,
  kept,
  changedSupport,
  commands,
}: BranchProofs): OutputLine[] {
  return [
    ...formatSection("Fail without the change and pass with it", proving.map(formatTestLabel)),
    ...formatSection("Already passed without it", alreadyPassing.map(formatTestLabel)),
    ...formatSection("Base tests changed or removed", baseTests.map(formatBaseTestChange)),
    ...formatSection("Changed test support and runner config", changedSupport),
    ...(commands.length > 0
      ? [
          createLine(""),
          createLine(
            `${kept > 0 ? `${formatCount(kept, "base test")} still pass${kept === 1 ? "es" : ""}. ` : ""}Ran: ${commands.join("; ")}`,
          ),
        ]
      : []),
  ];
}

function formatRename({ kind, from, to, name, path, doubt }: Rename): string {
  const subject = kind === "file" ? "" : `${name ?? path}   `;
  return `${subject}${from} -> ${to}${doubt ? `   (needs evidence: ${doubt})` : ""}`;
}

const EVIDENCE_ORDER: FileEvidence["kind"][] = ["none", "pinned", "proven", "equivalent"];

/** The weakest evidence comes first, so that a truncated list still shows it. */
export const formatEvidence = (evidence: FileEvidence[] = []): OutputLine[] =>
  formatSection(
    "Evidence for each changed file",
    EVIDENCE_ORDER.flatMap((kind) => evidence.filter((file) => file.kind === kind)).map(
      ({ path, kind, equivalences }) =>
        `${path}   ${kind}${kind === "equivalent" ? ` (${equivalences.join(", ")})` : ""}`,
    ),
  );

function formatRefactorClaim({ changedSource, commentsOnly, evidence = [] }: BranchResult): string {
  if (changedSource.length === 0) return "no source changed";
  if (changedSource.length === commentsOnly?.length) return "only comments and formatting changed";
  const kinds = new Set(evidence.map(({ kind }) => kind));
  if (kinds.size === 0 || kinds.has("proven") || kinds.has("none")) return "";
  return kinds.has("pinned")
    ? "the tests pin the change (evidence, not proof of equivalence)"
    : "the change is equivalent";
}

/** Counts what a passing verdict does not speak for. */
function formatOmissions({ statuses, unprovenFiles }: BranchResult): string {
  const { failedOnBase = 0, skippedOnBoth = 0, notRun = 0 } = statuses ?? {};
  return [
    failedOnBase > 0 && `${failedOnBase} failed on the base too`,
    skippedOnBoth > 0 && `${skippedOnBoth} skipped on both sides`,
    notRun > 0 && `${notRun} not run`,
    unprovenFiles.length > 0 &&
      `${formatCount(unprovenFiles.length, "changed file")} with no proof`,
  ]
    .filter(Boolean)
    .join(", ");
}

export const formatUnprovenFiles = ({ unprovenFiles }: BranchResult): OutputLine[] =>
  unprovenFiles.length > 0
    ? [
        createLine("Changed, and not covered by any proof:", "yellow"),
        ...formatList(unprovenFiles, "  - "),
      ]
    : [];

/** Contains no text that the branch's author controls, so it needs no escaping. */
export function formatPassedTitle(result: BranchResult): string {
  const { cycles, replayed, shard, proofs } = result;
  const provingCount = proofs?.proving.length ?? 0;
  const claims = [
    replayed
      ? `${formatCount(replayed.length, "cycle")} replayed`
      : result.command === "verify" && `${formatCount(cycles.length, "cycle")}, not replayed`,
    provingCount > 0 &&
      `${formatCount(provingCount, "test")} prove${provingCount === 1 ? "s" : ""} the change`,
    formatRefactorClaim(result),
    result.passed !== undefined && `${formatCount(result.passed, "test")} passed`,
  ];
  const title = shard
    ? `Shard ${shard.index} of ${shard.count} verified`
    : result.command === "verify"
      ? "Verified"
      : "Check passed";
  const summary = [claims.filter(Boolean).join(", "), formatOmissions(result)].filter(Boolean);
  return [title, summary.join("; ")].filter(Boolean).join(": ");
}

export function formatBranchScope(result: BranchResult): OutputLine[] {
  const { base, cycles, changedSource, skipped = [], shard, intent } = result;
  const skippedWork = [
    ...(shard && shard.index > 1 ? ["the branch-level proofs"] : []),
    ...skipped,
  ].join(", ");
  const skippedMessage = shard
    ? `Run by other shards: ${skippedWork}`
    : `Replay skipped ${skippedWork}: only their receipts and frozen files were checked`;
  return [
    createLine(
      `Base: ${formatBaseSummary(base)}; ${formatCount(changedSource.length, "source file")} changed`,
    ),
    ...(skippedWork ? [createLine(skippedMessage, "yellow")] : []),
    ...(intent ? formatIntentResult(intent) : []),
    ...formatSection("Cycles", cycles.map(formatCycleSummary)),
    ...formatSection("Renamed or moved", result.renames?.map(formatRename) ?? []),
    // The title says it all if only comments changed.
    ...(changedSource.length === result.commentsOnly?.length
      ? []
      : formatEvidence(result.evidence)),
  ];
}

export const formatStrengthResults = ({
  gaps,
  mutation,
  exclusions = [],
}: BranchResult): OutputLine[] => [
  ...(gaps ? [createLine(""), ...formatGapsResult(gaps)] : []),
  ...(mutation
    ? [createLine(""), ...formatMutationResult(mutation)]
    : formatMutantExclusions(exclusions)),
];

export function formatBranchResult(result: BranchResult, ok: boolean): OutputLine[] {
  const { cycles, waivers, proofs } = result;
  return [
    ok ? formatSuccess(formatPassedTitle(result)) : createLine(""),
    ...(ok ? formatUnprovenFiles(result) : []),
    ...formatBranchScope(result),
    ...formatSection("Expectations that a later Red changed", formatReprovenTests(cycles)),
    ...formatSection("Revisions", formatRevisions(cycles)),
    ...formatSection(
      "Waivers",
      waivers.map(({ reason, test }) => `${test ? `${test}: ` : ""}"${reason}"`),
    ),
    ...(proofs ? formatProofs(proofs) : []),
    ...formatStrengthResults(result),
  ];
}

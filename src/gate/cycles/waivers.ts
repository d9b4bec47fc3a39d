// Records waivers, which state why a change cannot be proven, and applies them to findings.

import { LANGUAGES } from "../../languages/registry.ts";
import { createSessionError } from "../../session/errors.ts";
import type { Session } from "../../session/session.ts";
import { resolveUserPath } from "../../session/test-commands.ts";
import { createReceiptPath, STORE_FORMAT_VERSION } from "../../store/layout.ts";
import type { Waiver } from "../../store/receipts.ts";
import { combinePatterns } from "../../system/patterns.ts";
import type { Finding } from "../../verdict/finding.ts";
import { mergeVerdicts, type Verdict } from "../../verdict/verdict.ts";
import type { GateVerdict } from "../results.ts";
import { createReceiptTimestamp, getActiveGoal } from "./cycles.ts";
import { createCycleFinding } from "./findings.ts";

/** A file that contains a doctest counts as a test file for a waiver. */
const DOCTEST_MARKER = combinePatterns(
  LANGUAGES.map(({ doctests }) => doctests?.markerPattern),
  "m",
);

const wasProven = ({ cycles }: Session, path: string): boolean =>
  cycles.some(({ red, revisions }) =>
    [red, ...revisions].some(({ tests }) => tests.includes(path)),
  );

/** Whether `path` exists and is not a test file, so that only `--file` can name it. */
function isNonTestFile(session: Session, path: string): boolean {
  const { base, head, classifier } = session;
  return (
    (base.has(path) || head.has(path)) &&
    !wasProven(session, path) &&
    !DOCTEST_MARKER.test(base.readText(path) ?? "") &&
    ![base, head].some((tree) => classifier.isRootTest(tree, path))
  );
}

function findWaiver(session: Session, { code, waivable }: Finding): Waiver | undefined {
  if (!waivable) return undefined;
  const { waivers } = session;
  const waiver = waivers.findLast(({ test }) => test === (waivable.test ?? waivable.file));
  // Removing a feature and its test changes source without a Red, so the waiver for that test also
  // covers `no-red`.
  return !waiver && code === "no-red"
    ? waivers.findLast(({ test }) => test !== undefined && !isNonTestFile(session, test))
    : waiver;
}

export const removeWaivedFindings = (session: Session, findings: Finding[]): Finding[] =>
  findings.filter((finding) => !findWaiver(session, finding));

/**
 * Converts each waived finding to one that `--accept-waivers` lifts. If `options.undeclared` is
 * true, as in `check`, this applies to every waivable finding, because no waiver could be recorded
 * in advance.
 */
export function applyWaivers(
  session: Session,
  { findings, notes }: Verdict<unknown>,
  options: { accept: boolean; undeclared: boolean },
): Verdict {
  const verdicts = findings.map((finding) => {
    const reason = findWaiver(session, finding)?.reason;
    const isCovered =
      reason !== undefined ||
      finding.code === "unproven-cycle" ||
      (options.undeclared && finding.waivable);
    if (!isCovered) return { findings: [finding] };
    return options.accept
      ? { notes: [createCycleFinding("waiver-accepted", finding, reason)] }
      : { findings: [createCycleFinding("waiver-pending", finding, reason)] };
  });
  return mergeVerdicts({ notes }, ...verdicts);
}

export interface WaiveRequest {
  reason: string;
  tests: string[];
  files?: string[];
}

/**
 * `pendingFiles` get a waiver each, in addition to what `request` names. They are repository paths.
 */
export function runWaive(
  session: Session,
  request: WaiveRequest,
  pendingFiles: string[] = [],
): GateVerdict {
  const { base, head, goals, baseChoice, local, repository } = session;
  const resolvePaths = (userPaths: string[] = []): string[] => [
    ...new Set(userPaths.map((userPath) => resolveUserPath(session, userPath))),
  ];
  const [tests, namedFiles] = [resolvePaths(request.tests), resolvePaths(request.files)];
  const namedPaths = [...tests, ...namedFiles];
  for (const path of namedPaths)
    if (!base.has(path) && !head.has(path) && !wasProven(session, path))
      throw createSessionError("bad-path", { path, problem: "absent" });
  const nonTest = tests.find((path) => isNonTestFile(session, path));
  if (nonTest) return { findings: [createCycleFinding("not-a-root-test", nonTest, false)] };
  const goal = getActiveGoal(session);
  for (const test of new Set([
    ...(namedPaths.length > 0 ? namedPaths : [undefined]),
    ...pendingFiles,
  ])) {
    // A second waiver for the same file and goal replaces the first.
    const path =
      session.waivers.find((existing) => existing.test === test && existing.goal === goal)?.path ??
      createReceiptPath(goal, "waiver");
    const waiver: Waiver = {
      version: STORE_FORMAT_VERSION,
      at: createReceiptTimestamp(session),
      base: baseChoice.forkPoint,
      test,
      reason: request.reason,
      goal,
      path,
    };
    goals.saveReceipt(waiver);
  }
  local.setActiveGoal(goal, repository.branch);
  const files = [...namedFiles, ...pendingFiles];
  return { findings: [], result: { command: "waive", reason: request.reason, tests, files } };
}

// `rgr waive`: records a waiver, unless the refactor proof makes it unnecessary.

import { withRenamedBase } from "../../refactor/renames/index.ts";
import type { Session } from "../../session/session.ts";
import { RgrError } from "../../verdict/error.ts";
import { runWaive, type WaiveRequest } from "../cycles/waivers.ts";
import type { GateVerdict } from "../results.ts";
import { listSuspectFiles } from "../rules/gaming/experiment.ts";
import { runRules } from "./run-rules.ts";

async function isProvenRefactor(session: Session): Promise<boolean> {
  const { base, head, classifier, cycles, waivers } = session;
  if (cycles.length + waivers.length > 0 || classifier.findSourceChanges(base, head).length === 0)
    return false;
  try {
    const { runCheck } = await import("./verify.ts");
    const { findings, result } = await runCheck(session, { argv: undefined, acceptWaivers: false });
    const evidence = result?.command === "check" ? (result.evidence ?? []) : [];
    return (
      findings.length === 0 &&
      evidence.every(({ kind }) => kind === "equivalent" || kind === "pinned")
    );
  } catch (error) {
    // Tests that cannot run here are a reason for a waiver.
    if (error instanceof RgrError) return false;
    throw error;
  }
}

/** Returns the files that need a waiver of their own, and have none. */
async function listPendingFiles(session: Session): Promise<string[]> {
  const { findings } = await runRules(session, "check");
  const paths = new Set([
    ...findings.flatMap(({ waivable }) => waivable?.file ?? []),
    ...listSuspectFiles(withRenamedBase(session)),
  ]);
  return [...paths.difference(new Set(session.waivers.map(({ test }) => test)))];
}

/** A waiver that names no file extends to the files that are refused now, and not to later ones. */
export async function runWaiveIfNeeded(
  session: Session,
  request: Required<WaiveRequest>,
): Promise<GateVerdict> {
  if (request.tests.length + request.files.length > 0) return runWaive(session, request);
  return (await isProvenRefactor(session))
    ? { findings: [], result: { command: "waive", ...request, isUnneeded: true } }
    : runWaive(session, request, await listPendingFiles(session));
}

// Runs one command in a session: takes the store lock if the command writes, and journals the
// outcome.

import { StoreDirectory } from "../store/directory.ts";
import { GoalStore } from "../store/goals.ts";
import { MANIFEST_PATH } from "../store/layout.ts";
import { LocalState } from "../store/local-state.ts";
import { toRgrError } from "../verdict/common-errors.ts";
import { deduplicateFindings } from "../verdict/finding.ts";
import { PROGRESS_MESSAGES } from "../verdict/progress.ts";
import type { Verdict } from "../verdict/verdict.ts";
import type { BaseSelectionMode } from "./base.ts";
import { createSessionFinding } from "./findings.ts";
import { recordLinkedWrites } from "./linked-writes.ts";
import {
  checkPolicyDiffers,
  createSession,
  DEFAULT_TIMEOUT_SECONDS,
  type Session,
  type SessionOptions,
} from "./session.ts";

export interface SessionMode {
  /** The event name in the journal. Undefined for read-only commands. */
  event?: string;
  purpose?: BaseSelectionMode;
  /** True if the command modifies the store, and so must hold its lock. */
  writes?: boolean;
}

/** The part of a command's result that the journal records. */
interface JournaledResult {
  command: string;
  cycle?: { goal: string; id: string };
  reason?: string;
}

/**
 * A run that writes through a symlink of its scratch copy can change the result of the next run, so
 * `action` is repeated once in `openSession()`, whose copies contain the written paths.
 */
async function runWithoutLinkedWrites<Result>(
  session: Session,
  action: (session: Session) => Verdict<Result> | Promise<Verdict<Result>>,
  openSession: (() => Promise<Session>) | undefined,
): Promise<Verdict<Result>> {
  const firstVerdict = await action(session);
  const writtenPaths = recordLinkedWrites(session);
  if (writtenPaths.length === 0) return firstVerdict;
  const note = createSessionFinding("linked-write", writtenPaths);
  const retrySession = await openSession?.();
  const verdict = retrySession ? await action(retrySession) : firstVerdict;
  const repeatedPaths = retrySession ? recordLinkedWrites(retrySession) : [];
  if (repeatedPaths.length > 0)
    return { findings: [createSessionFinding("linked-write-repeated", repeatedPaths)] };
  const { findings, notes = [] } = verdict;
  // The first attempt's write may be why a test now fails on the base too.
  return retrySession && notes.some(({ code }) => code === "already-failing")
    ? { ...verdict, findings: [...findings, { ...note, cannotJudge: true }] }
    : { ...verdict, notes: [note, ...notes] };
}

/** Creates a session, runs `action`, and journals the outcome, including refusals. */
export async function runInSession<Result extends JournaledResult>(
  options: SessionOptions,
  mode: SessionMode,
  action: (session: Session) => Verdict<Result> | Promise<Verdict<Result>>,
): Promise<Verdict<Result>> {
  const { repository } = options.repositoryState;
  const store = new StoreDirectory(repository.root);
  const local = new LocalState(store);
  let hasWaited = false;
  const onWait = (): void => {
    hasWaited = true;
    options.progress(PROGRESS_MESSAGES.waiting());
  };
  const releaseLock = mode.writes
    ? await new GoalStore(store).acquireWriteLock(
        options.timeout ?? DEFAULT_TIMEOUT_SECONDS,
        onWait,
      )
    : undefined;
  let ledger: string | undefined;
  const writeJournalEntry = (outcome: object): void => {
    if (mode.event && (mode.writes || store.hasFile(MANIFEST_PATH)))
      local.appendJournalEvent({ event: mode.event, head: repository.head, ...outcome }, ledger);
  };
  try {
    const state = hasWaited ? await options.loadRepositoryState() : options.repositoryState;
    const openSession = (): Promise<Session> =>
      createSession(options, state, mode.purpose ?? "cycle", store, local);
    const session = await openSession();
    // A committed manifest is controlled by the branch, so it must not choose the ledger path that
    // rgr writes to.
    const readLedger = (): string | undefined =>
      session.head.has(MANIFEST_PATH) ? undefined : local.manifest.ledger;
    ledger = readLedger();
    const verdict = await runWithoutLinkedWrites(
      session,
      action,
      mode.writes ? undefined : openSession,
    );
    ledger = readLedger();
    const { findings, result } = verdict;
    writeJournalEntry({
      ok: findings.length === 0,
      goal: result?.cycle?.goal,
      cycle: result?.cycle?.id,
      reason: result?.reason,
      findings: findings.map(({ code, path, test }) => ({ code, path, test })),
    });
    return {
      ...verdict,
      notes: deduplicateFindings([
        ...checkPolicyDiffers(session),
        ...session.checkout
          .listHiddenEdits(session.head)
          .map((path) => createSessionFinding("hidden-edit", path)),
        ...(verdict.notes ?? []),
      ]),
    };
  } catch (error) {
    const { code } = toRgrError(error);
    if (code !== "system-error") writeJournalEntry({ ok: false, findings: [{ code }] });
    throw error;
  } finally {
    releaseLock?.();
  }
}

// Merges the IntentLock's findings into the gate's verdict.
import path from "node:path";
import type { IntentLock } from "../intent/lock.ts";
import type { LockTrust } from "../intent/trust.ts";
import type { CommandVerdict } from "../output/results.ts";
import type { SessionOptions } from "../session/session.ts";
import type { SessionMode } from "../session/with-session.ts";
import { createUsageError } from "../verdict/common-errors.ts";
import { runCommandInSession, type SessionContext, type SessionHandler } from "./sessions.ts";

/** Returns the lock's path with the hash or keys that authenticate it. */
export function parseTrustOptions(
  directory: string,
  command: string,
  hashOption: string,
  options: Omit<LockTrust, "file"> & { file: string | undefined },
): LockTrust {
  const { file, sha256, keys } = options;
  if (file === undefined)
    throw createUsageError(
      "--intent-lock FILE is required with an expected hash or --intent-key",
      command,
    );
  if (sha256 === undefined && keys.length === 0)
    throw createUsageError(
      `--intent-lock requires --${hashOption} HASH or --intent-key FILE to authenticate the lock`,
      command,
    );
  return {
    file: path.resolve(directory, file),
    sha256,
    keys: keys.map((key) => path.resolve(directory, key)),
  };
}

export async function runWithIntentLock<Module>(
  context: SessionContext,
  trust: LockTrust | undefined,
  /** With `skipsLock`, the lock only provides the base: another shard enforces it. */
  mode: SessionMode & { skipsLock?: boolean },
  loadModules: () => Promise<Module>,
  handler: SessionHandler<Module>,
): Promise<CommandVerdict> {
  if (!trust) return runCommandInSession(context, mode, loadModules, handler);
  const [{ loadEnforceableLock }, { enforceLock, assertCleanWorkingTree }] = await Promise.all([
    import("../intent/trust.ts"),
    import("../intent/enforce.ts"),
  ]);
  let lock: IntentLock;
  const resolveLockedBase: SessionOptions["getLockedBase"] = (repository, status) => {
    lock = loadEnforceableLock(repository, trust);
    assertCleanWorkingTree(status);
    return lock.lockedBase;
  };
  return runCommandInSession(
    { ...context, getLockedBase: resolveLockedBase },
    mode,
    loadModules,
    async (module, session) => {
      const verdict = await handler(module, session);
      if (mode.skipsLock) return verdict;
      const { findings, intent } = await enforceLock(session, lock);
      return {
        ...verdict,
        findings: [...findings, ...verdict.findings],
        result: verdict.result && ({ ...verdict.result, intent } as typeof verdict.result),
      };
    },
  );
}

// Creates the session that a command runs in.

import type { RepositoryState } from "../git/repository-state.ts";
import type { CommandVerdict } from "../output/results.ts";
import type { Session, SessionOptions } from "../session/session.ts";
import type { SessionMode } from "../session/with-session.ts";
import { mergeVerdicts } from "../verdict/verdict.ts";
import type { Command, CommandContext, OptionSpecs } from "./definition.ts";
import { defineCommand } from "./definition.ts";

export type SessionContext = Pick<CommandContext, "cwd" | "timeout" | "progress"> & {
  options: object;
};
export type SessionHandler<Module> = (
  module: Module,
  session: Session,
) => CommandVerdict | Promise<CommandVerdict>;

export async function createRepositoryOpener({
  cwd,
  options,
}: SessionContext): Promise<() => Promise<RepositoryState>> {
  const { loadRepositoryState } = await import("../git/repository-state.ts");
  return () => loadRepositoryState(cwd, (options as { base?: string }).base);
}

/**
 * Runs `handler` in a new session. Git reads the working tree while `loadModules` imports the
 * command's code.
 */
export async function runCommandInSession<Module>(
  context: SessionContext & Pick<SessionOptions, "getLockedBase" | "argv">,
  mode: SessionMode,
  loadModules: () => Promise<Module>,
  handler: SessionHandler<Module>,
): Promise<CommandVerdict> {
  const loadRepositoryState = await createRepositoryOpener(context);
  const [repositoryState, { runInSession }, module] = await Promise.all([
    loadRepositoryState(),
    import("../session/with-session.ts"),
    loadModules(),
  ]);
  return runInSession({ ...context, repositoryState, loadRepositoryState }, mode, (session) =>
    handler(module, session),
  );
}

/**
 * Defines a command that runs in a session. Unless it is `readOnly`, it holds the store lock and is
 * journalled under its name.
 */
export const defineSessionCommand = <const Specs extends OptionSpecs, Module>(
  definition: Omit<Command<Specs>, "run"> & {
    /** Adds a note for each change that the local IntentLock copy does not allow. */
    warnsOfScope?: boolean;
    loadModule(): Promise<Module>;
    handle(
      module: Module,
      session: Session,
      context: CommandContext<Specs>,
    ): ReturnType<SessionHandler<Module>>;
  },
): Command => {
  const { name, readOnly, warnsOfScope, loadModule, handle } = definition;
  return defineCommand({
    ...definition,
    run: (context) =>
      runCommandInSession(
        context,
        readOnly ? {} : { event: name, writes: true },
        loadModule,
        async (module, session) => {
          const verdict = await handle(module, session, context);
          const lockCopy = warnsOfScope ? session.local.readIntentLockCopy() : undefined;
          if (lockCopy === undefined) return verdict;
          const notes = await (await import("../intent/enforce.ts")).getScopeWarnings(
            session,
            lockCopy,
          );
          return { ...verdict, ...mergeVerdicts(verdict, { notes }) };
        },
      ),
  });
};

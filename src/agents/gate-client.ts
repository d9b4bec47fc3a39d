// Runs the gate's commands for the loop, as a user would, against a base that no agent can move.

import { runGreen } from "../gate/commands/green.ts";
import { runRed } from "../gate/commands/red.ts";
import type { RedRequest } from "../gate/commands/red-plan.ts";
import { runRefactor } from "../gate/commands/refactor.ts";
import { runReviseTest } from "../gate/commands/revise-test.ts";
import { runVerify } from "../gate/commands/verify.ts";
import { runWaive } from "../gate/cycles/waivers.ts";
import type { GateVerdict } from "../gate/results.ts";
import type { RepositoryState } from "../git/repository-state.ts";
import type { Session } from "../session/session.ts";
import { runInSession, type SessionMode } from "../session/with-session.ts";
import { SINGLE_SHARD } from "../system/shard.ts";
import { RgrError } from "../verdict/error.ts";
import type { ProgressReporter } from "../verdict/progress.ts";
import type { StateLoader } from "./repository-state-cache.ts";
import { createStateLoader } from "./repository-state-cache.ts";

/** Error codes that an agent's changes can cause and that its next turn can fix. */
const AGENT_FIXABLE_ERRORS = [
  "no-runner",
  "no-test-files",
  "unknown-command",
  "refused-option",
  "runner-missing",
  "setup-failed",
  "bad-path",
];

function reportFixableError(error: unknown): GateVerdict {
  if (error instanceof RgrError && AGENT_FIXABLE_ERRORS.includes(error.code))
    return { findings: [error.finding] };
  throw error;
}

export const DEFAULT_RED_REQUEST = {
  tests: [],
  protect: [],
  goalId: undefined,
  strict: false,
  allowSourceChanges: false,
  allowNoTests: false,
};

export interface GateClientOptions {
  root: string;
  /** If undefined, the base is detected. */
  base: string | undefined;
  /** The test command from the command line. */
  argv: string[] | undefined;
  timeout: number | undefined;
  progress: ProgressReporter;
}

type Command = (session: Session) => GateVerdict | Promise<GateVerdict>;

/**
 * A method that takes a `state` loads it if omitted. No file may have changed since it was loaded.
 */
export class GateClient {
  readonly options: GateClientOptions;
  readonly #loadState: StateLoader;

  constructor(options: GateClientOptions, loadState = createStateLoader(options.root)) {
    this.options = options;
    this.#loadState = loadState;
  }

  /** Returns a client for the changes since the commit `base`. */
  withBase(base: string): GateClient {
    return new GateClient({ ...this.options, base }, this.#loadState);
  }

  loadRepositoryState = (): Promise<RepositoryState> => this.#loadState(this.options.base);

  async #withSession(
    mode: SessionMode,
    command: Command,
    state?: RepositoryState,
  ): Promise<GateVerdict> {
    const repositoryState = state ?? (await this.loadRepositoryState());
    return runInSession(
      { ...this.options, repositoryState, loadRepositoryState: this.loadRepositoryState },
      mode,
      command,
    );
  }

  /** Runs `command` under the store lock and records `event` in the journal. */
  runCommand(event: string, command: Command, state?: RepositoryState): Promise<GateVerdict> {
    return this.#withSession({ event, writes: true }, command, state).catch(reportFixableError);
  }

  /** Returns a read-only session. */
  async openSession(state?: RepositoryState): Promise<Session> {
    const { promise, resolve } = Promise.withResolvers<Session>();
    await this.#withSession(
      {},
      (session) => {
        resolve(session);
        return { findings: [] };
      },
      state,
    );
    return promise;
  }

  /** Returns the result of `callback` for a new read-only session. */
  async readSession<T>(callback: (session: Session) => T | Promise<T>): Promise<T> {
    return callback(await this.openSession());
  }

  runRed(options: Partial<RedRequest>, state?: RepositoryState): Promise<GateVerdict> {
    const request = { ...DEFAULT_RED_REQUEST, argv: this.options.argv, ...options };
    return this.runCommand("red", (session) => runRed(session, request), state);
  }

  runGreen(state?: RepositoryState): Promise<GateVerdict> {
    return this.runCommand("green", (session) => runGreen(session, { cycle: undefined }), state);
  }

  /** Runs the full suite. `proveRefactor` also checks that the change is equivalent or pinned. */
  runRefactor(state?: RepositoryState): Promise<GateVerdict> {
    const request = { argv: this.options.argv, skipsProof: true };
    return this.runCommand("refactor", (session) => runRefactor(session, request), state);
  }

  proveRefactor(): Promise<GateVerdict> {
    return this.runCommand("refactor", (session) => runRefactor(session, this.options));
  }

  /**
   * Validates a change that opens no cycle: replays any edited frozen file, then runs the full
   * suite.
   */
  async refreezeAndRunSuite(reason: string): Promise<GateVerdict> {
    const verdict = await this.runCommand("revise-test", (session) =>
      runReviseTest(session, { reason, cycle: undefined, replay: true }),
    );
    const findings = verdict.findings.filter(({ code }) => code !== "nothing-to-revise");
    return findings.length > 0 ? { findings } : this.runRefactor();
  }

  recordWaiver(reason: string): Promise<GateVerdict> {
    return this.runCommand("waive", (session) => runWaive(session, { reason, tests: [] }));
  }

  runVerify(fromCycle?: string, acceptWaivers = false): Promise<GateVerdict> {
    const { argv } = this.options;
    const request = {
      ci: true,
      replay: true,
      cycle: undefined,
      fromCycle,
      acceptWaivers,
      shard: SINGLE_SHARD,
      argv,
    };
    return this.#withSession({ event: "verify", purpose: "verify" }, (session) =>
      runVerify(session, request),
    ).catch(reportFixableError);
  }
}

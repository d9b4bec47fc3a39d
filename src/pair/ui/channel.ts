// Connects the state machine to the UI: holds the displayed state and delivers user input.
import type { OutputLine } from "../../verdict/lines.ts";
import type { Page } from "../state.ts";
import {
  type PairState,
  PROMPT_ACTIONS,
  type PromptKind,
  type UserAction,
  type UserInput,
} from "../state.ts";
import { PAIR_PAGES } from "./pages.ts";

/** Unwinds the state machine when the user quits or starts another feature. */
export class QuitError extends Error {
  readonly nextFeature: string | undefined;

  constructor(nextFeature?: string) {
    super("quit requested");
    this.nextFeature = nextFeature;
  }
}

/** Returns the `QuitError` that `promise` rejects with, or undefined if it resolves. */
export async function catchQuit(promise: Promise<unknown>): Promise<QuitError | undefined> {
  try {
    await promise;
    return undefined;
  } catch (error) {
    if (error instanceof QuitError) return error;
    throw error;
  }
}

export class UiChannel {
  state: PairState = {
    feature: "",
    phase: "scaffold",
    skipped: [],
    round: 0,
    rounds: 0,
    page: PAIR_PAGES.createBlank(""),
    log: [],
  };
  /** Handles a help request, concurrently with the state machine. */
  onHelp: (helpType: "hint" | "solution") => Promise<void> = async () => {};
  readonly #listeners: ((state: PairState) => void)[] = [];
  /**
   * Actions received while no prompt was waiting. Approvals are never buffered: they would apply to
   * unseen content.
   */
  readonly #pendingActions = new Set<UserAction>();
  #pendingQuit: QuitError | undefined;
  #nextInput: PromiseWithResolvers<void> | undefined;

  addListener(listener: (state: PairState) => void): void {
    this.#listeners.push(listener);
  }

  updateState(change: Partial<PairState>): void {
    if (change.phase) this.#pendingActions.delete("skip");
    this.state = { ...this.state, ...change };
    for (const listener of this.#listeners) listener(this.state);
  }

  appendLog(entry: OutputLine): void {
    this.updateState({ log: [...this.state.log, entry] });
  }

  sendInput(input: UserInput): void {
    if (input === "hint" || input === "solution") void this.onHelp(input);
    else if (typeof input === "object") this.#pendingQuit = new QuitError(input.feature);
    else if (input === "quit") this.#pendingQuit = new QuitError();
    else if (this.#getValidActions().includes(input) || ["save", "skip", "timeout"].includes(input))
      this.#pendingActions.add(input);
    this.#nextInput?.resolve();
  }

  #getValidActions(): readonly UserAction[] {
    return this.state.prompt ? PROMPT_ACTIONS[this.state.prompt] : [];
  }

  /** Returns true if `action` is pending, and removes it. */
  consumeAction(action: UserAction): boolean {
    return this.#pendingActions.delete(action);
  }

  /** Throws `QuitError` if the user has requested to quit. */
  throwIfQuit(): void {
    const quitError = this.#pendingQuit;
    this.#pendingQuit = undefined;
    if (quitError) throw quitError;
  }

  async promptUser(prompt: PromptKind, change: Partial<PairState> = {}): Promise<UserAction> {
    this.throwIfQuit();
    this.updateState({ ...change, prompt, busyLabel: undefined });
    try {
      for (;;) {
        this.throwIfQuit();
        const answer = this.#getValidActions().find((action) => this.consumeAction(action));
        if (answer) return answer;
        this.#nextInput = Promise.withResolvers();
        await this.#nextInput.promise;
      }
    } finally {
      for (const action of ["confirm", "reject", "request-refactoring"] as const)
        this.consumeAction(action);
      this.updateState({ prompt: undefined });
    }
  }

  /** Shows a draft, which the user can also view in full, and waits for the user's decision. */
  reviewDraft(prompt: PromptKind, page: Page): Promise<UserAction> {
    return this.promptUser(prompt, { page, detailPage: page });
  }

  async withSpinner<T>(label: string, callback: () => Promise<T>): Promise<T> {
    this.updateState({ busyLabel: label });
    try {
      return await callback();
    } finally {
      this.updateState({ busyLabel: undefined });
    }
  }
}

// Hints and the reference solution. Each is requested from the agent only once unlocked, so none
// can appear early.

import type { AgentRequest } from "../agents/prompts.ts";
import type { Finding } from "../verdict/finding.ts";
import type { AgentContext } from "./agent-context.ts";
import { requestAdvice } from "./agent-request.ts";
import type { Draft } from "./draft.ts";
import { stripCodeFromHint } from "./hint-filter.ts";
import { PAIR_LOG } from "./messages.ts";
import { PAIR_PROMPTS } from "./prompts.ts";
import type { Page } from "./state.ts";
import { PAIR_PAGES } from "./ui/pages.ts";

const HINT_LEVELS = ["hint-where", "hint-approach", "hint-pseudocode"] as const;

interface HintState {
  failure?: Finding;
  failedRuns: number;
  isGreen?: boolean;
  /** The hints given so far, keyed by failing test. */
  hints: Map<string, string[]>;
  solution?: Page;
}

const createHintState = (): HintState => ({ failedRuns: 0, hints: new Map() });
const getFailureKey = (failure: Finding | undefined): string => `${failure?.path} ${failure?.test}`;

export class HintProvider {
  readonly #context: AgentContext;
  #hintState: HintState | undefined;
  #lastGreenState: HintState | undefined;
  /** Help requests are processed sequentially. Resolves when all are done. */
  pendingRequests: Promise<void> = Promise.resolve();

  constructor(context: AgentContext) {
    this.#context = context;
    this.#setHintState(undefined);
    context.ui.onHelp = (helpType) => {
      this.pendingRequests = this.pendingRequests.then(() => this.#handleRequest(helpType));
      return this.pendingRequests;
    };
  }

  #setHintState(hintState: HintState | undefined): void {
    this.#hintState = hintState;
    if (hintState?.isGreen) this.#lastGreenState = hintState;
    this.#context.ui.updateState({
      help: undefined,
      availableHelp: hintState && (hintState.isGreen ? "all" : "hints"),
    });
  }

  startCycle(): void {
    this.#setHintState(createHintState());
  }

  deleteCycleAndTests(): void {
    this.#setHintState(this.#lastGreenState);
  }

  /** Only a run that follows a save counts as a failed attempt. */
  recordFailure(failure: Finding | undefined, wasSaved: boolean): void {
    const hintState = this.#hintState;
    if (!hintState) return;
    if (getFailureKey(failure) !== getFailureKey(hintState.failure))
      this.#context.ui.updateState({ help: undefined });
    Object.assign(hintState, { failure, failedRuns: hintState.failedRuns + Number(wasSaved) });
  }

  recordGreen(): void {
    this.#setHintState(Object.assign(this.#hintState ?? createHintState(), { isGreen: true }));
  }

  #requestHelp(request: Omit<AgentRequest, "role">): Promise<Draft | undefined> {
    const { ui } = this.#context;
    ui.updateState({ help: PAIR_PAGES.createLoading(ui.state.help) });
    const role = request.purpose === "solution" ? "implementer" : "tester";
    return requestAdvice(this.#context, { role, ...request });
  }

  async #getHintsPage(hintState: HintState): Promise<Page | undefined> {
    const { ui } = this.#context;
    const { failure, isGreen, failedRuns } = hintState;
    const givenHints = hintState.hints.getOrInsert(getFailureKey(failure), []);
    const unlockedCount = isGreen
      ? HINT_LEVELS.length
      : Math.min(givenHints.length, failedRuns) + 1;
    if (!failure || givenHints.length === HINT_LEVELS.length) ui.appendLog(PAIR_LOG.noMoreHints);
    else if (givenHints.length >= unlockedCount)
      ui.appendLog(PAIR_LOG.formatHintLocked(givenHints.length));
    if (!failure) return undefined;
    for (const purpose of HINT_LEVELS.slice(givenHints.length, unlockedCount)) {
      const instruction = PAIR_PROMPTS.requestHint(givenHints.length, failure);
      const draft = await this.#requestHelp({ purpose, instruction });
      const hint = stripCodeFromHint(draft?.message ?? "", purpose === "hint-pseudocode");
      if (draft && !hint) ui.appendLog(PAIR_LOG.formatNoReply());
      if (!hint) break;
      givenHints.push(hint);
    }
    return givenHints.length > 0 && getFailureKey(failure) === getFailureKey(hintState.failure)
      ? PAIR_PAGES.createHints(givenHints)
      : undefined;
  }

  async #getSolutionPage(hintState: HintState): Promise<Page | undefined> {
    const instruction = PAIR_PROMPTS.requestSolution(this.#context.stateStore.progress.sources);
    const draft = hintState.solution
      ? undefined
      : await this.#requestHelp({ purpose: "solution", instruction });
    if (draft?.message || draft?.texts.size)
      hintState.solution = PAIR_PAGES.createSolution(draft.message, draft.texts);
    else if (draft) this.#context.ui.appendLog(PAIR_LOG.formatNoReply());
    return hintState.solution;
  }

  async #handleRequest(helpType: "hint" | "solution"): Promise<void> {
    const { ui } = this.#context;
    const hintState = this.#hintState;
    if (helpType === "solution" && !hintState?.isGreen)
      return ui.appendLog(PAIR_LOG.solutionLocked);
    if (!hintState) return ui.appendLog(PAIR_LOG.hintsUnavailable);
    const help = await (helpType === "hint"
      ? this.#getHintsPage(hintState)
      : this.#getSolutionPage(hintState));
    // If a new Red has opened since the request, this help could reveal its solution.
    if (hintState === this.#hintState) ui.updateState({ help });
  }
}

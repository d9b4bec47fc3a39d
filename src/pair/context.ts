// The dependencies and options shared by all phases.
import type { Finding } from "../verdict/finding.ts";
import type { AgentContext } from "./agent-context.ts";
import type { HintProvider } from "./hints.ts";
import type { Page, PairPhase } from "./state.ts";

export interface PhaseOptions {
  rounds: number;
  isRefactorEnabled: boolean;
  /** Returns a page to display before `phase` starts. */
  getPhaseIntro?(phase: PairPhase): Page;
}

export interface PairContext extends PhaseOptions, AgentContext {
  hintProvider: HintProvider;
  /** The findings that last stopped the state machine. */
  blockingFindings: Finding[];
}

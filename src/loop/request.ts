// The options of `rgr run`.
import type { AgentChoice } from "../agents/models/settings.ts";
import type { ProgressReporter } from "../verdict/progress.ts";
import type { FocusRequest } from "./focus/focus.ts";
import type { RunPlan } from "./results.ts";

export interface RunRequest {
  cwd: string;
  source: { task: string } | { backlog: string; skip: string[] } | FocusRequest;
  cliChoice: AgentChoice;
  configPath: string | undefined;
  bypassPermissions: boolean;
  cycles: number | undefined;
  iterations: number;
  attempts: number;
  minMutation: number | undefined;
  shouldSquash: boolean;
  branch: string | undefined;
  offLimits: string[];
  argv: string[] | undefined;
  timeout: number | undefined;
  progress: ProgressReporter;
  /** Shows `plan`. Resolves to undefined if the user rejects it. */
  approvePlan(plan: RunPlan): Promise<{ shouldDraftAgentsMd: boolean } | undefined>;
}

// The dependencies and options shared by all turns of a run.
import type { AgentConfig } from "../agents/config.ts";
import type { GateClient } from "../agents/gate-client.ts";
import type { GitWriter } from "./git-writer.ts";
import type { RunStore } from "./run-store.ts";

export interface RunContext {
  gate: GateClient;
  gitWriter: GitWriter;
  runStore: RunStore;
  agentConfig: AgentConfig;
  /** The local name of the base branch. */
  trustedBranch: string | undefined;
  rules: string[];
  offLimits: string[];
  /** The backlog file, which only the loop writes. */
  excludedPaths: string[];
  /**
   * True if the project had static checks before the run. No turn may then change their
   * configuration.
   */
  hasChecks: boolean;
  turnTimeoutSeconds: number;
}

// The dependencies of a request to an agent.
import type { AgentConfig } from "../agents/config.ts";
import type { GateClient } from "../agents/gate-client.ts";
import type { PairStateStore } from "./state-store.ts";
import type { UiChannel } from "./ui/channel.ts";

export interface AgentContext {
  root: string;
  ui: UiChannel;
  gate: GateClient;
  agentConfig: AgentConfig;
  stateStore: PairStateStore;
}

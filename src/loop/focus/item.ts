// A work item of `rgr run --focus`, processed in one turn.

import type { GateClient } from "../../agents/gate-client.ts";
import type { GapSeverity } from "../../strength/gaps/results.ts";
import type { LineScope } from "../../strength/scope.ts";
import type { Finding } from "../../verdict/finding.ts";
import type { StaticCheck } from "../static-checks.ts";
import type { TurnSpec } from "../turns/turn-runner.ts";

export interface FocusItem extends Omit<TurnSpec, "maxAttempts"> {
  title: string;
  maxAttempts?: number;
  /** Measures the item again before its turn. Returns false if an earlier turn resolved it. */
  isStillOpen?(): Promise<boolean>;
}

export interface FocusSearch {
  gate: GateClient;
  scope: LineScope;
  severity: GapSeverity;
  checks: StaticCheck[];
}

export interface FocusSearchResult {
  /** Sorted by descending severity. */
  items: FocusItem[];
  /** The reasons why the search could not run. */
  findings?: Finding[];
  /** The number of gaps below the requested severity. */
  belowSeverityCount?: number;
}

export type FocusItemFinder = (search: FocusSearch) => Promise<FocusSearchResult>;

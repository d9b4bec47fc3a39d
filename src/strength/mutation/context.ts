// What the phases of one mutation run share.
import type { TestId } from "../../runners/report.ts";
import type { Session } from "../../session/session.ts";
import type { MutantCandidate, MutantResult } from "./plan.ts";
import type { ScratchCopyPool } from "./scratch-pool.ts";
import type { TestFileRanker } from "./test-ranker.ts";

export type MutantResults = ReadonlyMap<MutantCandidate, MutantResult>;

export interface MutationContext {
  session: Session;
  pool: ScratchCopyPool;
  ranker: TestFileRanker;
  candidates: MutantCandidate[];
  ignoredTests: TestId[];
  jobs: number;
  selectPending(results: MutantResults): MutantCandidate[];
}

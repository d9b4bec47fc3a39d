// Ranks test files by how likely they are to kill a mutant.

import type { Session } from "../../session/session.ts";
import { getDirname } from "../../system/files.ts";
import { getSubjectStem } from "../source.ts";
import type { MutationBaseline } from "./baseline.ts";
import type { MutantCandidate } from "./plan.ts";
import { getReachingFiles } from "./reachability.ts";

const WEIGHTS = {
  killedNearby: 32,
  reaches: 16,
  changed: 8,
  sameStem: 4,
  imports: 2,
  sameDirectory: 1,
};
const NEARBY_LINES = 20;

export class TestFileRanker {
  readonly #session: Session;
  readonly #kills = new Map<string, { line: number; killer: string }>();
  readonly #affinities = new Map<string, number>();

  constructor(session: Session) {
    this.#session = session;
  }

  recordKill({ source, line }: MutantCandidate, killer: string): void {
    this.#kills.set(source.file, { line, killer });
  }

  #getAffinity(source: string, test: string): number {
    const { base, head, codeIndex } = this.#session;
    const key = `${source}\0${test}`;
    const affinity =
      this.#affinities.get(key) ??
      WEIGHTS.changed * Number(base.get(test)?.id !== head.get(test)?.id) +
        WEIGHTS.sameStem * Number(getSubjectStem(test) === getSubjectStem(source)) +
        WEIGHTS.imports * Number(codeIndex.listImportedFiles(head, test).includes(source)) +
        WEIGHTS.sameDirectory * Number(getDirname(test) === getDirname(source));
    this.#affinities.set(key, affinity);
    return affinity;
  }

  /** Returns the test files that are related to `candidate`, the most likely killer first. */
  rankTestFiles(
    { files, reachability }: Pick<MutationBaseline, "files" | "reachability">,
    candidate: MutantCandidate,
  ): string[] {
    const { source, line } = candidate;
    const lastKill = this.#kills.get(source.file);
    const reached = reachability.get(candidate);
    const nearbyKiller =
      lastKill && Math.abs(lastKill.line - line) <= NEARBY_LINES ? lastKill.killer : undefined;
    const getWeight = (file: string): number =>
      WEIGHTS.killedNearby * Number(file === nearbyKiller) +
      WEIGHTS.reaches * Number(reached?.has(file) ?? false) +
      this.#getAffinity(source.file, file);
    return (getReachingFiles(reachability, candidate) ?? files)
      .filter((file) => this.#session.head.has(file))
      .map((file) => ({ file, weight: getWeight(file) }))
      .filter(({ weight }) => weight > 0)
      .sort((a, b) => b.weight - a.weight)
      .map(({ file }) => file);
  }

  /** Returns all of `files`, with those that `rankTestFiles` returns first. */
  sortTestFiles(candidate: MutantCandidate, files: string[]): string[] {
    const ranked = this.rankTestFiles({ files, reachability: new Map() }, candidate);
    return [...new Set([...ranked, ...files])];
  }
}

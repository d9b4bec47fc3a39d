// Finds which mutants the tests reach, using probes instead of a coverage tool.
import fs from "node:fs";
import path from "node:path";
import type { Tree } from "../../git/tree.ts";
import { getProbeOffset, insertProbes } from "../../languages/coverage-probes.ts";
import type { RunnerInvocation } from "../../runners/contract.ts";
import { createTempPath } from "../../system/cleanup.ts";
import { getPathWithin, readLines } from "../../system/files.ts";
import type { MutantCandidate } from "./plan.ts";

/** The origin of a probe hit that no test file accounts for, such as one in a child process. */
const UNKNOWN_TEST_FILE = "\0unknown";

/** Maps each probed mutant to the test files that reached it. */
export type MutantReachability = Map<MutantCandidate, Set<string>>;

/** Returns all test files that reach `candidate`, or undefined if they are not all known. */
export function getReachingFiles(
  reachability: MutantReachability,
  candidate: MutantCandidate,
): string[] | undefined {
  const files = reachability.get(candidate);
  return files && !files.has(UNKNOWN_TEST_FILE) ? [...files] : undefined;
}

export interface InstrumentedTree {
  tree: Tree;
  /** The files that contain a probe. */
  files: Set<string>;
  /** Reads the probe hits of the run in the scratch copy at `root`. */
  readReachability(root: string, testFiles: string[]): MutantReachability;
}

/** Returns undefined if no probe can be inserted. */
export function instrumentWithProbes(
  head: Tree,
  invocation: RunnerInvocation,
  candidates: MutantCandidate[],
): InstrumentedTree | undefined {
  const log = createTempPath("reach");
  fs.writeFileSync(log, "");
  const ids = new Map<MutantCandidate, number>();
  const probeable = candidates.filter((candidate) => getProbeOffset(candidate) !== undefined);
  const changes = [...Map.groupBy(probeable, ({ source }) => source)].map(
    ([source, fileCandidates]) => {
      const probes = new Map<number, number>();
      for (const candidate of fileCandidates) {
        const offset = getProbeOffset(candidate) ?? 0;
        const id = probes.get(offset) ?? ids.size + 1;
        probes.set(offset, id);
        ids.set(candidate, id);
      }
      const runningFile = invocation.runner.language.test(source.file)
        ? invocation.runner.currentTestFileExpression
        : undefined;
      return [
        source.file,
        source.withText(insertProbes(source, probes, { log, runningFile })),
      ] as const;
    },
  );

  const readReachability = (root: string, testFiles: string[]): MutantReachability => {
    const knownTestFiles = new Set(testFiles);
    const reached = new Map<number, Set<string>>();
    for (const line of readLines(log).filter((record) => /^\d/.test(record))) {
      const file = getPathWithin(
        root,
        path.resolve(root, invocation.cwd, line.slice(line.indexOf(" ") + 1)),
      );
      const id = Number.parseInt(line, 10);
      reached.set(
        id,
        (reached.get(id) ?? new Set<string>()).add(
          file && knownTestFiles.has(file) ? file : UNKNOWN_TEST_FILE,
        ),
      );
    }
    return new Map([...ids].map(([candidate, id]) => [candidate, reached.get(id) ?? new Set()]));
  };
  return changes.length > 0
    ? {
        tree: head.withChanges(changes),
        files: new Set(changes.map(([file]) => file)),
        readReachability,
      }
    : undefined;
}

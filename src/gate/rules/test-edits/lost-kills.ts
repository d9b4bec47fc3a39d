// The experiment for an edited test: does its base form kill a mutant that head's suite does not?

import path from "node:path";
import type { Session } from "../../../session/session.ts";
import type { MutantResults } from "../../../strength/mutation/context.ts";
import { createMutant } from "../../../strength/mutation/mutant.ts";
import { createMutatedTree, type MutantCandidate } from "../../../strength/mutation/plan.ts";
import { runMutants } from "../../../strength/mutation/run-mutants.ts";
import { MAX_WEAKENING_MUTANTS, MAX_WEAKENING_SECONDS } from "../../../system/limits.ts";
import { RgrError } from "../../../verdict/error.ts";
import type { RunTests } from "../../execution/run-tests.ts";
import { findTestDeclaration } from "../../execution/test-cases.ts";
import { getFailedTests, getPassedTests, getUniqueFiles } from "../../execution/test-run.ts";
import { formatMutant } from "../../proofs/unpinned-findings.ts";
import type { BaseForms } from "./base-forms.ts";
import type { Weakening } from "./compare-tests.ts";
import { listSubjectFiles, rankMutants } from "./select-mutants.ts";

/** The candidates get a probe each, so that only those that a test reaches are run. */
const MAX_CANDIDATES = 1500;

/** Returns a selector for the first mutants that a test reaches, until the time limit. */
function createSelector(
  candidates: MutantCandidate[],
  isDone: (results: MutantResults) => boolean,
): (results: MutantResults) => MutantCandidate[] {
  let deadline = Infinity;
  return (results) => {
    if (results.size > 0) deadline = Math.min(deadline, Date.now() + MAX_WEAKENING_SECONDS * 500);
    if (Date.now() > deadline || isDone(results)) return [];
    return candidates
      .filter((candidate) => results.get(candidate)?.status !== "no-coverage")
      .slice(0, MAX_WEAKENING_MUTANTS)
      .filter((candidate) => !results.has(candidate));
  };
}

async function runExperiment(
  session: Session,
  runTests: RunTests,
  { spec, run, headInvocation }: BaseForms,
  suspects: Weakening[],
): Promise<Map<Weakening, string>> {
  const { base, head, classifier, progress } = session;
  const lostKills = new Map<Weakening, string>();
  const files = getUniqueFiles(suspects);
  const tree = classifier.combineTrees(spec.tests, spec.source);
  const paths = listSubjectFiles(session, tree, suspects);
  const candidates = rankMutants(tree, paths, suspects).slice(0, MAX_CANDIDATES);
  if (candidates.length === 0) return lostKills;
  progress(
    `Comparing ${suspects.length} edited or deleted base test${suspects.length > 1 ? "s" : ""} with head's suite: up to ${MAX_WEAKENING_MUTANTS} mutants and about ${MAX_WEAKENING_SECONDS} seconds`,
  );
  const findSuspect = (test: { file: string; name: string }): Weakening | undefined => {
    const declaration = findTestDeclaration(session, base, test);
    return suspects.find(({ before }) => before.test === declaration);
  };
  const { invocation } = spec;
  const targets = files.map((file) => path.posix.relative(invocation.cwd, file));
  const baseForms = await runMutants(session, [{ ...invocation, targets }], candidates, {
    tree,
    // A base test that fails on head's source is already excluded by the baseline.
    ignoredTests: getPassedTests(run).filter(
      (test) => files.includes(test.file) && !findSuspect(test),
    ),
    selectPending: createSelector(candidates, () => false),
  });
  // Inline tests shift the offsets of a mutant, so head has its own candidates.
  const headCandidates = rankMutants(head, paths, suspects);
  const killed = new Map(
    candidates.flatMap((candidate, index) => {
      const counterpart = headCandidates[index];
      const isKilled = baseForms.result?.results.get(candidate)?.status === "killed";
      return isKilled && counterpart?.original === candidate.original
        ? [[counterpart, candidate] as const]
        : [];
    }),
  );
  if (killed.size === 0) return lostKills;
  const killedAtBase = [...killed.keys()];
  const listSurvivors = (results: MutantResults): MutantCandidate[] =>
    killedAtBase.filter((candidate) =>
      ["survived", "no-coverage"].includes(results.get(candidate)?.status ?? ""),
    );
  const headSuite = await runMutants(session, [headInvocation], killedAtBase, {
    selectPending: createSelector(
      killedAtBase,
      (results) => listSurvivors(results).length >= suspects.length,
    ),
  });
  const hasPassingTests =
    headSuite.result !== undefined || getUniqueFiles(run.tests).some((file) => head.has(file));
  const survivors = hasPassingTests
    ? listSurvivors(headSuite.result?.results ?? new Map())
    : killedAtBase;
  for (const survivor of survivors.slice(0, suspects.length)) {
    // This run names the tests, and confirms that the mutant is why they fail.
    const mutatedTree = createMutatedTree(tree, killed.get(survivor) as MutantCandidate);
    const mutantRun = await runTests({
      ...spec,
      tests: mutatedTree,
      source: mutatedTree,
      files,
      label: "mutant",
    });
    const mutant = createMutant(survivor, "survived");
    const evidence = `; no test now fails if, at ${mutant.file}:${mutant.line}, ${formatMutant(mutant)}`;
    for (const test of getFailedTests(mutantRun)) {
      const suspect = run.getResult(test)?.outcome === "passed" && findSuspect(test);
      if (suspect) lostKills.getOrInsert(suspect, evidence);
    }
  }
  return lostKills;
}

/** Maps each suspect that lost a kill to a description of the mutant. */
export async function findLostKills(
  ...parameters: Parameters<typeof runExperiment>
): Promise<Map<Weakening, string>> {
  try {
    return await runExperiment(...parameters);
  } catch (error) {
    // Code past the mutator's limits gives no evidence.
    if (error instanceof RgrError && error.code === "unreadable-code") return new Map();
    throw error;
  }
}

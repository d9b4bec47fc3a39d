// Runs individual tests against a mutant until one fails.
import { getMutatedText } from "./mutants.js";
import { orderTests } from "./order.js";

// A fast test costs little more than Bun's start-up, so the fast tests of one file share a process.
const isQuick = ({ seconds }) => seconds < 0.08;
// A run that took this long may have failed because the machine was busy.
const isSlow = ({ wall }, tests) => wall > 4 + 8 * getTotalSeconds(tests);
const getTotalSeconds = (tests) => tests.reduce((total, { seconds }) => total + seconds, 0);
const runTests = (copy, tests) =>
  copy.run(
    tests[0].file,
    tests.map(({ name }) => name),
    Math.ceil(2 + 3 * getTotalSeconds(tests)),
  );

const controls = new Map();

/** A failure counts only if the test passes without the mutant, under the same limit. */
function passesWithoutMutant(copy, test) {
  const runControl = async () => {
    const { passed } = await runTests(copy, [test]);
    if (!passed)
      console.error(`Excluded because it fails without a mutant: ${test.file}: ${test.name}`);
    test.isBroken = !passed;
    return passed;
  };
  if (!controls.has(test)) controls.set(test, runControl());
  return controls.get(test);
}

async function findKillingTest(copy, mutant, tests) {
  const runWithMutant = () =>
    copy.runWithFiles([[mutant.source.file, getMutatedText(mutant)]], () => runTests(copy, tests));
  let outcome = await runWithMutant();
  if (!outcome.passed && isSlow(outcome, tests)) {
    if (!(await runTests(copy, tests)).passed) return undefined;
    outcome = await runWithMutant();
  }
  if (outcome.passed) return undefined;
  const failed = outcome.cases.find((testCase) => testCase.outcome === "failure");
  const killer = tests.find(({ name }) => name === failed?.name) ?? tests[0];
  return (await passesWithoutMutant(copy, killer)) ? killer : undefined;
}

/**
 * With `onlyNew`, a survivor runs only against the tests that were written or changed since its
 * first trial.
 */
export async function tryMutant(copy, mutant, results, { tries, onlyNew }) {
  const status = results.getStatus(mutant);
  if (status !== "pending" && status !== "survived") return;
  const survived = results.getSurvivedTestIds(mutant);
  const shouldRun = (test) =>
    status === "pending" || (!survived.has(test.id) && (!onlyNew || results.isNewTo(mutant, test)));
  const pendingTests = results
    .getCoveringTests(mutant.probe)
    .filter((test) => !test.isBroken && shouldRun(test));
  const survivedTests = [];
  let runCount = 0;
  for (const test of orderTests(mutant, pendingTests, results)) {
    if (survivedTests.includes(test)) continue;
    const tests = isQuick(test)
      ? pendingTests.filter((other) => other.file === test.file && isQuick(other))
      : [test];
    const killer = await findKillingTest(copy, mutant, tests);
    if (killer) return results.add(mutant, survivedTests, killer);
    survivedTests.push(...tests);
    if (++runCount >= tries) break;
  }
  if (survivedTests.length > 0) results.add(mutant, survivedTests);
}

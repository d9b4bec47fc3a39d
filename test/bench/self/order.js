// Orders tests by their estimated chance of killing a mutant per unit of cost. A bad estimate costs
// time or a kill, and never causes a false kill.
import { getSubjectStem } from "../../../src/strength/source.ts";

const getProximity = (a, b) => 1 / (1 + Math.abs(a.line - b.line) / 2);
const sumBy = (items, getValue) => items.reduce((total, item) => total + getValue(item), 0);

/** The strings on and around the mutant's line, such as a finding's code. */
function findNearbyStrings({ source, line }) {
  const nearbyLines = source.text.split("\n").slice(Math.max(line - 2, 0), line + 2);
  return [...nearbyLines.join("\n").matchAll(/"([\w-]{4,})"/g)].map(([, string]) => string);
}

function createTestScorer(mutant, results) {
  const { source } = mutant;
  const kills = source.mutants
    .map((other) => ({ line: other.line, killer: results.findKiller(other) }))
    .filter(({ killer }) => killer);
  const strings = findNearbyStrings(mutant);
  return (test) => {
    const killed = sumBy(kills, (kill) => (kill.killer === test ? getProximity(kill, mutant) : 0));
    // A test that covers a rarely covered probe nearby probably targets this code.
    const coveredProbes = source.probes.filter(({ key }) => test.reached.has(key));
    const rarity = sumBy(
      coveredProbes,
      (probe) => getProximity(probe, mutant) / results.getCoveringTests(probe).length ** 0.7,
    );
    const hasMatchingName =
      getSubjectStem(test.file).includes(getSubjectStem(source.file)) ||
      test.name.includes(getSubjectStem(source.file));
    const containsString = strings.some((string) => test.text.includes(string));
    const score =
      0.05 +
      Math.min(killed, 2) +
      rarity +
      (hasMatchingName ? 0.3 : 0) +
      (containsString ? 0.5 : 0);
    return score / (test.seconds + 0.1) ** 0.7;
  };
}

/**
 * Yields new tests first, then by score. A test that resembles one that the mutant survived is
 * ranked lower.
 */
export function* orderTests(mutant, tests, results) {
  const scoreTest = createTestScorer(mutant, results);
  const getCoverageKey = ({ reached }) =>
    mutant.source.probes.map(({ key }) => Number(reached.has(key))).join("");
  const remaining = tests.map((test) => ({
    test,
    isNew: results.isNewTo(mutant, test),
    value: scoreTest(test),
    coverageKey: getCoverageKey(test),
  }));
  while (remaining.length > 0) {
    const best = remaining.sort((a, b) => a.isNew - b.isNew || a.value - b.value).pop();
    yield best.test;
    for (const other of remaining)
      other.value *=
        (other.coverageKey === best.coverageKey ? 0.7 : 1) *
        (other.test.file === best.test.file ? 0.85 : 1);
  }
}

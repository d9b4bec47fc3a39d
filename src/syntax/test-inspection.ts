// Classifies each test by its assertions, including those in helpers. Language-independent.

import type { AssertionStrength, DeclaredTest, FileReader, SymbolReference } from "./reader.ts";
import { containsIndex, type Span } from "./token-list.ts";
import type { TestInspection, TestWeakness } from "./types.ts";

const ASSERTING_NAME = /^(?:assert|expect|verify|check)/;

/** Whether `reference` counts as an assertion if its definition is not found. */
export const mayAssert = (reference: SymbolReference): boolean =>
  reference.mayAssert ?? (reference.isCalled && ASSERTING_NAME.test(reference.name));

/** Strongest first: a test is classified by its strongest assertion. */
const STRENGTH_CLASSIFICATIONS: readonly [
  AssertionStrength,
  TestInspection["assertion"],
  TestWeakness?,
][] = [
  ["real", "real"],
  ["snapshot", "real", "only-snapshot"],
  ["truthy", "real", "only-truthy"],
  ["self-comparison", "self-comparison", "tautology"],
  ["mock-echo", "none", "only-mock-echo"],
  ["tautology", "none", "tautology"],
];

export function inspectTests(
  tests: DeclaredTest[],
  file: FileReader,
  supportReaders: FileReader[],
): TestInspection[] {
  return tests.map((declared) => {
    const strengths = collectStrengths(declared, file, supportReaders);
    const [, assertion, weakness] = STRENGTH_CLASSIFICATIONS.find(([strength]) =>
      strengths.has(strength),
    ) ?? ["", "none", "no-assertion"];
    const weaknesses: TestWeakness[] = weakness ? [weakness] : [];
    if (declared.only) weaknesses.push("only");
    if (declared.skipped || declared.test.expectsFailure) weaknesses.push("skipped");
    return { test: declared.test, assertion, weaknesses };
  });
}

function collectStrengths(
  { body, functionName }: DeclaredTest,
  file: FileReader,
  supportReaders: FileReader[],
): Set<AssertionStrength> {
  const strengths = new Set<AssertionStrength>();
  // A Map iterator also visits entries added during iteration, and visits each span once.
  const reached = new Map<Span, FileReader>([[body, file]]);
  for (const [span, reader] of reached) {
    const { assertions, references } = reader.findAssertions(span);
    for (const { strength } of assertions) strengths.add(strength);
    if (strengths.has("real")) break;
    const readers = new Set([reader, ...supportReaders]);
    for (const reference of references) {
      let isResolved = false;
      for (const definingReader of readers) {
        for (const definition of definingReader.findDefinitions(
          reference,
          definingReader !== reader,
        )) {
          isResolved ||= definition.isFunction;
          const alreadyRead =
            definingReader === reader && containsIndex(span, definition.span.from);
          if (!alreadyRead) reached.set(definition.span, definingReader);
        }
      }
      // A test whose function cannot be resolved is assumed to assert.
      const isTestFunction = span === body && reference.index === functionName;
      if (!isResolved && (isTestFunction || mayAssert(reference))) strengths.add("real");
    }
  }
  return strengths;
}

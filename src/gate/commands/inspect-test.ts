// `rgr inspect-test`: statically checks each test in the root test files for weaknesses that could
// prevent it from failing.

import { isSharedManifest } from "../../project/file-splitter.ts";
import type { Session } from "../../session/session.ts";
import { resolveUserPath } from "../../session/test-commands.ts";
import { getCurrentContract } from "../../store/receipts.ts";
import { WEAKNESS_LABELS } from "../../strength/weakness-labels.ts";
import type { TestWeakness } from "../../syntax/types.ts";
import { findCycle, getActiveCycles } from "../cycles/cycles.ts";
import { getPreviousRedTree } from "../cycles/tree-records.ts";
import {
  getTestCaseName,
  getTestCases,
  hasRealAssertion,
  inspectTestFile,
} from "../execution/test-cases.ts";
import type { GateVerdict, InspectedFile } from "../results.ts";
import { createCommandFinding } from "./findings.ts";
import { expandUserPaths } from "./red-plan.ts";

export interface InspectRequest {
  files: string[];
  cycle: string | undefined;
  strict: boolean;
}

/**
 * Returns, in order of preference: `files`, the files of `cycle`, the tests changed since the last
 * Red, or the last cycle's files.
 */
function chooseFiles(session: Session, { files, cycle }: InspectRequest): string[] {
  const { head, classifier } = session;
  const explicitPaths = files.map((name) => resolveUserPath(session, name));
  if (files.length > 0)
    return expandUserPaths(session, files).filter(
      (path) => explicitPaths.includes(path) || classifier.isTest(path),
    );
  const changedRoots =
    cycle === undefined
      ? classifier
          .findTestChanges(getPreviousRedTree(session), head)
          .filter((path) => classifier.isRootTest(head, path))
      : [];
  const selectedCycle =
    cycle === undefined ? getActiveCycles(session).at(-1) : findCycle(session, cycle);
  const frozen =
    changedRoots.length === 0 && selectedCycle
      ? getCurrentContract(selectedCycle).frozen.map(({ path }) => path)
      : [];
  return [...changedRoots, ...frozen].filter((path) => head.has(path) && !isSharedManifest(path));
}

/**
 * Returns true if `path` declares no test, and none of its helpers declares a test with an
 * assertion.
 */
const declaresNoTests = (session: Session, path: string): boolean =>
  getTestCases(session, session.head, path).length === 0 &&
  !hasRealAssertion(session, session.head, path);

export function runInspectTest(session: Session, request: InspectRequest): GateVerdict {
  const { head, classifier } = session;
  const files = chooseFiles(session, request).map((path): InspectedFile => {
    if (!classifier.isRootTest(head, path)) return { path, role: "support", tests: [] };
    const tests = inspectTestFile(session, head, path).map(({ test, weaknesses }) => ({
      name: getTestCaseName(test),
      line: test.line,
      weaknesses,
    }));
    return { path, role: "root", tests };
  });
  if (files.length === 0) return { findings: [createCommandFinding("nothing-to-inspect")] };
  const weakTestFindings = files.flatMap(({ path, role, tests }) => [
    ...(role === "root" && declaresNoTests(session, path)
      ? [createCommandFinding("weak-test", { file: path }, "declares no test")]
      : []),
    ...tests
      .filter(({ weaknesses }) => weaknesses.length > 0)
      .map(({ name, line, weaknesses }) =>
        createCommandFinding(
          "weak-test",
          { file: path, name, line },
          weaknesses.map((kind) => WEAKNESS_LABELS[kind]).join(", "),
        ),
      ),
  ]);
  return {
    findings: request.strict ? weakTestFindings : [],
    notes: request.strict ? [] : weakTestFindings,
    result: { command: "inspect-test", files },
  };
}

/**
 * Returns all weaknesses in the root test `path`, or undefined if its language is not supported.
 */
export function findTestWeaknesses(session: Session, path: string): TestWeakness[] | undefined {
  const { head, codeIndex } = session;
  if (!codeIndex.parseFile(head, path)) return undefined;
  return declaresNoTests(session, path)
    ? ["no-assertion"]
    : inspectTestFile(session, head, path).flatMap(({ weaknesses }) => weaknesses);
}

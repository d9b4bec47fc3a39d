// Detects the project's test conventions, for the brief.

import { formatInvocation } from "../../runners/command.ts";
import type { Session } from "../../session/session.ts";
import { resolveSuiteInvocations } from "../../session/test-commands.ts";
import { RgrError } from "../../verdict/error.ts";
import { getSubjectStem } from "../source.ts";
import type { TestConventions } from "./brief-markdown.ts";
import { inferTestLayer } from "./layer.ts";
import { type Gap, TEST_LAYERS } from "./results.ts";

const SAMPLE_LINES = 30;
const MAX_SAMPLED_TESTS = 300;

function formatTestCommands(session: Session, argv: string[] | undefined): string[] {
  try {
    return resolveSuiteInvocations(session, argv).map(formatInvocation);
  } catch (error) {
    // With `--report`, the project may have no supported runner.
    if (error instanceof RgrError) return [];
    throw error;
  }
}

export function detectTestConventions(
  session: Session,
  gaps: Gap[],
  argv?: string[],
): TestConventions {
  const { head, classifier, codeIndex } = session;
  const roots = classifier.listRootTests(head);
  const sampledTests = roots.slice(0, MAX_SAMPLED_TESTS);
  const layers = TEST_LAYERS.filter((layer) => gaps.some((gap) => gap.layer === layer)).map(
    (layer) => {
      const tests = sampledTests.filter(
        (test) => inferTestLayer(test, head.readText(test) ?? "") === layer,
      );
      const [firstTest] = tests;
      const sample =
        firstTest && (head.readText(firstTest) ?? "").split(/\r?\n/).slice(0, SAMPLE_LINES);
      return { layer, tests, sample: sample || [] };
    },
  );
  const findNearestTest = (file: string): string | undefined =>
    roots.find((test) => getSubjectStem(test) === getSubjectStem(file)) ??
    sampledTests.find((test) => codeIndex.listImportedFiles(head, test).includes(file));
  const files = [...new Set(gaps.map(({ file }) => file))];
  return {
    commands: formatTestCommands(session, argv),
    layers,
    nearest: new Map(files.map((file) => [file, findNearestTest(file)])),
  };
}

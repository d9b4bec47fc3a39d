// Parses JUnit XML into test cases. It counts the cases and ignores the totals in attributes.
import { lstat, readChunks } from "../../system/files.ts";
import type { TestOutcome } from "../report.ts";
import { parseXml, XmlError } from "./xml-parser.ts";

type Attributes = Record<string, string | undefined>;

export interface JunitFailure {
  element: string;
  type: string;
  message: string;
  text: string;
}

export interface JunitCase {
  /** The enclosing suites, outermost first. */
  suites: Attributes[];
  attributes: Attributes;
  outcome: TestOutcome;
  failure?: JunitFailure;
}

export interface JunitReport {
  cases: JunitCase[];
  /** Suites with no test cases, each with its error if it failed to load. */
  emptySuites: { attributes: Attributes; failure?: JunitFailure }[];
}

const OUTCOMES = new Map<string, TestOutcome>([
  ["failure", "failed"],
  ["error", "failed"],
  ["skipped", "skipped"],
  ["flakyFailure", "flaky"],
  ["flakyError", "flaky"],
]);

/** CTest and GoogleTest mark a test that did not run with an attribute. */
const NOT_RUN_STATUS = /\b(notrun|disabled|skipped|suppressed|ignored|pending)\b/i;

function parseJunit(chunks: Iterable<string>): JunitReport | undefined {
  const report: JunitReport = { cases: [], emptySuites: [] };
  const suites: { attributes: Attributes; casesBefore: number; failure?: JunitFailure }[] = [];
  const openElements: string[] = [];
  let isComplete = false;
  let currentCase: JunitCase | undefined;
  let failure: JunitFailure | undefined;
  for (const event of parseXml(chunks)) {
    if (event.type === "text") {
      if (failure && failure.text.length < 1 << 16) failure.text += event.text;
    } else if (event.type === "open") {
      const { name, attributes } = event;
      openElements.push(name);
      const outcome = OUTCOMES.get(name);
      if (name === "testsuite") suites.push({ attributes, casesBefore: report.cases.length });
      else if (name === "testcase")
        currentCase = {
          suites: suites.map((suite) => suite.attributes),
          attributes,
          outcome: NOT_RUN_STATUS.test(`${attributes.status} ${attributes.result}`)
            ? "skipped"
            : "passed",
        };
      else if (outcome && currentCase?.outcome !== "failed") {
        if (currentCase) currentCase.outcome = outcome;
        const owner = currentCase ?? suites.at(-1);
        if (owner && outcome === "failed") {
          failure = {
            element: name,
            type: attributes.type ?? "",
            message: attributes.message ?? "",
            text: "",
          };
          owner.failure = failure;
        }
      }
    } else {
      if (openElements.pop() !== event.name) return undefined;
      isComplete = openElements.length === 0 && /^testsuites?$/.test(event.name);
      if (event.name === failure?.element) failure = undefined;
      if (event.name === "testcase" && currentCase) {
        report.cases.push(currentCase);
        currentCase = undefined;
      }
      const suite = event.name === "testsuite" ? suites.pop() : undefined;
      if (suite && (suite.failure || suite.casesBefore === report.cases.length))
        report.emptySuites.push(suite);
    }
  }
  return isComplete && openElements.length === 0 ? report : undefined;
}

/** Returns undefined if `file` is absent, truncated or not JUnit XML. */
export function readJunitReport(file: string): JunitReport | undefined {
  if (!lstat(file)) return undefined;
  try {
    return parseJunit(readChunks(file));
  } catch (error) {
    if (error instanceof XmlError) return undefined;
    throw error;
  }
}

// `go test` reports a whole Ginkgo suite as one test, which passes even if its specs are pending or
// skipped. Ginkgo's own report has a result for each spec.
import fs from "node:fs";
import path from "node:path";
import {
  createArraySchema,
  createLooseObjectSchema,
  type InferSchema,
  stringSchema,
} from "../../system/schema.ts";
import type { RunnerJob } from "../contract.ts";
import {
  allowNullish,
  ignoreMalformed,
  nullishIntegerSchema,
  nullishStringSchema,
} from "../records.ts";
import type { FailureKind, TestResult } from "../report.ts";
import { createTestFailure, joinTitles } from "../results.ts";
import { parseFrames } from "./frames.ts";
import type { GoPackage } from "./packages.ts";

const specSchema = createLooseObjectSchema({
  ContainerHierarchyTexts: allowNullish(createArraySchema(stringSchema)),
  LeafNodeType: stringSchema,
  LeafNodeText: stringSchema,
  State: stringSchema,
  NumAttempts: nullishIntegerSchema,
  MaxFlakeAttempts: nullishIntegerSchema,
  Failure: allowNullish(
    createLooseObjectSchema({
      Message: stringSchema,
      ForwardedPanic: nullishStringSchema,
      FailureNodeType: nullishStringSchema,
      Location: createLooseObjectSchema({
        FileName: nullishStringSchema,
        LineNumber: nullishIntegerSchema,
      }),
    }),
  ),
});
const reportSchema = createArraySchema(
  createLooseObjectSchema({ SpecReports: allowNullish(createArraySchema(specSchema)) }),
);
type Spec = InferSchema<typeof specSchema>;

const FAILURE_KIND_BY_STATE: Record<string, FailureKind> = {
  failed: "assertion",
  panicked: "thrown",
  timedout: "timeout",
};

const getReportPath = (job: RunnerJob): string => path.join(job.workDirectory, "ginkgo.json");

/** Only the test binary of a package with `usesGinkgo` accepts these. */
export function prepareGinkgoArgs(job: RunnerJob): string[] {
  fs.rmSync(getReportPath(job), { force: true });
  return [`-ginkgo.json-report=${getReportPath(job)}`];
}

function getSpecOutcome(
  job: RunnerJob,
  pkg: GoPackage,
  { State, Failure, NumAttempts = 1, MaxFlakeAttempts = 0 }: Spec,
): Pick<TestResult, "outcome" | "failure"> {
  if (State === "passed")
    return { outcome: NumAttempts > 1 && MaxFlakeAttempts > 1 ? "flaky" : "passed" };
  if (State === "skipped" || State === "pending" || !Failure) return { outcome: "skipped" };
  const { Message, ForwardedPanic, FailureNodeType = "It", Location } = Failure;
  const failure = createTestFailure(
    FAILURE_KIND_BY_STATE[State] ?? "exit",
    (ForwardedPanic ? `panic: ${ForwardedPanic}` : Message).slice(0, 1000),
    parseFrames(job, pkg, `${Location.FileName}:${Location.LineNumber}`, /^(.+):(\d+)$/g),
  );
  return { outcome: "failed", failure: { ...failure, inHook: FailureNodeType !== "It" } };
}

/** Returns `suite`, the result of the test that calls `RunSpecs`, and a subtest for each spec. */
export function expandGinkgoSuite(job: RunnerJob, pkg: GoPackage, suite: TestResult): TestResult[] {
  const reportPath = getReportPath(job);
  const reports = fs.existsSync(reportPath)
    ? ignoreMalformed(() => reportSchema(JSON.parse(fs.readFileSync(reportPath, "utf8")), ""))
    : undefined;
  const specs = (reports?.[0]?.SpecReports ?? [])
    .filter(({ LeafNodeType }) => LeafNodeType === "It")
    .map((spec) => ({
      file: suite.file,
      line: suite.line,
      name: joinTitles([suite.name, ...(spec.ContainerHierarchyTexts ?? []), spec.LeafNodeText]),
      ...getSpecOutcome(job, pkg, spec),
    }));
  const hasFailedSpec =
    suite.failure?.kind === "assertion" && specs.some(({ outcome }) => outcome === "failed");
  return [
    hasFailedSpec ? { ...suite, failure: createTestFailure("indirect", "a spec failed") } : suite,
    // Ginkgo shuffles the top-level containers.
    ...specs.sort((a, b) => (a.name < b.name ? -1 : Number(a.name > b.name))),
  ];
}

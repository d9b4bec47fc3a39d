// Skips that `go test` reports as passes.
import { expect } from "bun:test";
import fs from "node:fs";
import { PIPELINE_ARGS, scenario } from "../support/project.ts";
import { summarizeFindings } from "../support/verdicts.ts";
import {
  fixClamp,
  formatGoAssertion,
  formatGoFile,
  formatGoTest,
  GO_FILES,
  GO_OPTIONS,
  isGoAvailable,
  SOURCE,
} from "./go.ts";

const ginkgo = process.env.RGR_TEST_GO_GINKGO;

scenario(
  "a skip within synctest.Test is not a pass, wherever it is called",
  async (sandbox) => {
    const project = await sandbox.createProject(GO_FILES, GO_OPTIONS);
    const formatBubbleTest = (name, skip) =>
      formatGoTest(
        name,
        `synctest.Test(t, func(t *testing.T) {\nif Ready {\n${skip}\n}`,
        `${formatGoAssertion("Clamp(9, 5)", 5)}\n})`,
      );
    project.write({
      "calc/clamp_test.go": formatGoFile(
        [
          formatBubbleTest("TestSkip", 't.Skip("see synctest.Test")'),
          formatBubbleTest("TestSkipNow", "t.SkipNow()"),
          formatBubbleTest("TestHelper", "skip(t)"),
          "func skip(t testing.TB) { t.SkipNow() }",
        ],
        { imports: ["testing", "testing/synctest"] },
      ),
    });
    await project.expectPass("red");
    project.edit(SOURCE, "Ready = false", "Ready = true");
    const { findings } = await project.expectRefusal("green", "test-not-passed calc/clamp_test.go");
    expect(findings.map(({ test }) => test)).toEqual(["TestSkip", "TestSkipNow", "TestHelper"]);
    project.edit(SOURCE, "Ready = true", "Ready = false");
    fixClamp(project);
    await project.expectPass("green");

    project.write({
      "calc/twice_test.go": formatGoFile(
        formatGoTest(
          "TestTwice",
          `synctest.Test(t, func(t *testing.T) {\n${formatGoAssertion("Twice(2)", 4)}\n})`,
        ),
        { imports: ["testing", "testing/synctest"] },
      ),
    });
    expect((await project.expectPass("red")).cycle.unloaded).toEqual(["calc/twice_test.go"]);
  },
  { skip: !isGoAvailable },
);

const GINKGO_HEADER =
  'package calc\n\nimport (\n\t. "github.com/onsi/ginkgo/v2"\n\t. "github.com/onsi/gomega"\n';
const formatSpec = (title, actual, expected) =>
  `${GINKGO_HEADER})\n\nvar _ = Describe("calc", func() {\n\tIt("${title}", func() {\n\t\tExpect(${actual}).To(Equal(${expected}))\n\t})\n})\n`;

scenario(
  "each Ginkgo spec is a test, so a pending one cannot hide a regression",
  async (sandbox) => {
    const project = await sandbox.createProject(
      {
        [SOURCE]: GO_FILES[SOURCE],
        "go.mod": fs.readFileSync(`${ginkgo}/go.mod`),
        "go.sum": fs.readFileSync(`${ginkgo}/go.sum`),
        "calc/suite_test.go": `${GINKGO_HEADER}\t"testing"\n)\n\n${formatGoTest("TestCalc", "RegisterFailHandler(Fail)", 'RunSpecs(t, "Calc")')}\n`,
        "calc/add_test.go": formatSpec("adds", "Add(2, 3)", 5),
        "plain/plain_test.go": formatGoFile(formatGoTest("TestPlain"), { name: "plain" }),
      },
      GO_OPTIONS,
    );
    project.write({ "calc/clamp_test.go": formatSpec("clamps", "Clamp(9, 5)", 5) });
    project.edit("calc/add_test.go", "It(", "PIt(");
    const { cycle } = await project.expectPass("red");
    expect(cycle.tests.map(({ name }) => name)).toEqual(["TestCalc > calc > clamps"]);
    fixClamp(project);
    await project.expectPass("green");
    // An earlier release recorded the whole suite as one test.
    const [receipt] = project.list(".rgr/goals").filter((file) => file.endsWith(".json"));
    project.write({ [receipt]: project.read(receipt).replaceAll(" > calc > clamps", "") });
    await project.expectPass(PIPELINE_ARGS);
    project.edit(SOURCE, "a + b", "a - b");
    expect(summarizeFindings((await project.runJson("check")).verdict.findings)).toEqual([
      "base-test-broken calc/suite_test.go: TestCalc > calc > adds",
    ]);
  },
  { skip: !isGoAvailable || !ginkgo },
);

// JUnit XML reports that no single tool writes on demand. The custom command copies a prepared
// report to the output path.
import { expect } from "bun:test";
import { createCustomRunner } from "../../src/runners/custom/runner.ts";
import { executeTests } from "../../src/sandbox/execute.ts";
import { Redactor } from "../../src/system/redactor.ts";
import { scenario } from "../support/project.ts";

const CART = "src/test/kotlin/shop/CartTest.kt";
const TAX = "tests/Unit/TaxTest.php";
const FILES = {
  [CART]: "package shop\nclass CartTest {\n  @Test fun `adds up`() {}\n}\n",
  [TAX]: "<?php\n",
};

async function runWithReport(sandbox, xml, { files = undefined, before = {}, tracked = {} } = {}) {
  const directory = sandbox.createDirectory();
  const tree = { ...FILES, ...tracked };
  directory.write({ ...tree, ...before, "prepared.txt": xml ?? "", "out/other.xml": "<summary/>" });
  const argv = xml === undefined ? ["true"] : ["cp", "prepared.txt", "out/new.xml"];
  const runner = createCustomRunner({ argv, cwd: "", junit: ["out/**/*.xml"] });
  const invocation = {
    runner,
    cwd: "",
    program: argv,
    options: [],
    targets: [],
    preloadedFiles: [],
    env: {},
    viaPackageManager: false,
  };
  const project = {
    has: (file) => file in tree,
    readText: (file) => tree[file],
    listPaths: () => Object.keys(tree),
  };
  const executionOptions = {
    root: directory.root,
    checkout: directory.root,
    timeoutSeconds: 60,
    setup: undefined,
    redactor: new Redactor([]),
    project,
  };
  return { directory, ...(await executeTests(invocation, files, executionOptions)) };
}

const formatSuite = (...cases) =>
  `<testsuite tests="99" failures="0">${cases.join("")}</testsuite>`;
const formatTaxCase = (name, content = "") =>
  `<testcase name="${name}" classname="App.Tests.Unit.TaxTest">${content}</testcase>`;
const cartCase = '<testcase name="adds up()" classname="shop.CartTest"/>';
const formatOutcomes = ({ report }) =>
  report.tests.map(({ name, outcome }) => `${name}: ${outcome}`);

scenario(
  "nested suites give a test its titles, and the nearest suite gives its file",
  async (sandbox) => {
    const xml = `<testsuites><testsuite name="all"><testsuite name="Tax" file="${TAX}"><testsuite name="abroad">
    <testcase name="is free" line="7"/></testsuite></testsuite></testsuite></testsuites>`;
    expect((await runWithReport(sandbox, xml)).report.tests).toMatchObject([
      { file: TAX, name: "abroad > is free", line: 7 },
    ]);
  },
);

scenario(
  "resolves a class name to its file, and reports only the selected files",
  async (sandbox) => {
    const { report, exitStatus } = await runWithReport(
      sandbox,
      formatSuite(cartCase, formatTaxCase("a", "<failure/>")),
      { files: [CART] },
    );
    expect(report.tests).toMatchObject([{ file: CART, name: "adds up", line: 3 }]);
    expect(exitStatus.code).toBe(0);
  },
);

scenario(
  "counts cases and ignores totals; keeps duplicate names distinct; does not count a flaky test as passed",
  async (sandbox) => {
    const result = await runWithReport(
      sandbox,
      formatSuite(
        formatTaxCase("a", "<failure/>"),
        formatTaxCase("a"),
        formatTaxCase("b", "<flakyFailure/>"),
      ),
    );
    expect(formatOutcomes(result)).toEqual(["a: failed", "a #2: passed", "b: flaky"]);
    expect(result.exitStatus.code).toBe(1);
  },
);

scenario("CDATA and entities are read as text", async (sandbox) => {
  const failure = `<failure type="AssertionError"><![CDATA[1 < 2 </failure>\n\n${TAX}:1]]></failure>`;
  expect(
    (await runWithReport(sandbox, formatSuite(formatTaxCase("a &lt; b &#38; c", failure)))).report
      .tests,
  ).toMatchObject([
    {
      name: "a < b & c",
      failure: { kind: "assertion", message: "1 < 2 </failure>", frames: [{ path: TAX, line: 1 }] },
    },
  ]);
});

scenario("a suite that failed to load is a file failure", async (sandbox) => {
  const { report } = await runWithReport(
    sandbox,
    `<testsuite name="${TAX}"><error type="ParseError" message="unexpected }"/></testsuite>`,
  );
  expect(report).toMatchObject({
    tests: [],
    fileFailures: [{ file: TAX, failure: { kind: "syntax" } }],
  });
});

scenario(
  "a failure that belongs to no file, or a truncated report, gives no report",
  async (sandbox) => {
    expect(
      (
        await runWithReport(
          sandbox,
          formatSuite(cartCase, '<testcase name="x" classname="Nowhere"><failure/></testcase>'),
        )
      ).report,
    ).toBeUndefined();
    expect(
      (await runWithReport(sandbox, formatSuite(cartCase).slice(0, -3))).report,
    ).toBeUndefined();
  },
);

scenario("reports from before the run are neither read nor removed", async (sandbox) => {
  const stale = {
    before: { "out/old.xml": formatSuite(formatTaxCase("old")) },
    tracked: { "out/kept.xml": formatSuite(formatTaxCase("kept")) },
  };
  expect(formatOutcomes(await runWithReport(sandbox, formatSuite(cartCase), stale))).toEqual([
    "adds up: passed",
  ]);
  const { report, directory } = await runWithReport(sandbox, undefined, stale);
  expect(report).toBeUndefined();
  expect(directory.list("out")).toEqual([
    "out/kept.xml",
    "out/new.xml",
    "out/old.xml",
    "out/other.xml",
  ]);
});

scenario(
  "resolves a display name that Surefire 3.5.4 writes instead of the class name",
  async (sandbox) => {
    const file = "src/test/java/shop/BoxTest.java";
    const text = `package shop;\n@DisplayName("A box") class BoxTest {\n  @Test void opens() {}
  @Nested @DisplayName("when full") class Full {\n    @Test void opens() {}\n  }\n}`;
    const cases =
      '<testcase name="opens" classname="when full"/><testcase name="opens" classname="A box"/>';
    const { report } = await runWithReport(
      sandbox,
      `<testsuite name="shop.BoxTest">${cases}</testsuite>`,
      { tracked: { [file]: text } },
    );
    expect(report.tests).toMatchObject([
      { file, name: "Full > opens", line: 5 },
      { file, name: "opens", line: 3 },
    ]);
  },
);

scenario("a case with status notrun is skipped", async (sandbox) => {
  expect(
    formatOutcomes(
      await runWithReport(
        sandbox,
        formatSuite(
          formatTaxCase("a").replace(">", ' status="notrun">'),
          formatTaxCase("b").replace(">", ' status="run">'),
        ),
      ),
    ),
  ).toEqual(["a: skipped", "b: passed"]);
});

scenario("a config that lists test suites is not removed as a stale report", async (sandbox) => {
  const config = "<phpunit><testsuites><testsuite name='all'/></testsuites></phpunit>";
  const { directory } = await runWithReport(sandbox, formatSuite(formatTaxCase("a")), {
    before: { "out/phpunit.xml": config },
  });
  expect(directory.read("out/phpunit.xml")).toBe(config);
});

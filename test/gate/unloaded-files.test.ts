// Which tests a Red covers when their file could not load.
import { expect } from "bun:test";
import { findBoundTests, findProvenTests } from "../../src/gate/cycles/test-binding.ts";
import { attachReport } from "../../src/gate/execution/test-run.ts";
import {
  bun,
  CHILD_TEST,
  FARE_TEST,
  getSortedNames,
  IMPORT,
  NIGHT_TEST,
} from "../support/fares.ts";
import { scenario } from "../support/project.ts";
import { openSession } from "../support/session.ts";

const createPassedTests = (file, ...titles) =>
  titles.map((name) => ({ file, name, outcome: "passed" }));
const getBoundTestNames = (session, file, symbols, results) =>
  getSortedNames(
    findBoundTests(session, { file, symbols, tree: session.head, before: session.base }, results),
  );

scenario(
  "binds new tests, and existing tests that use the missing name or a new import",
  async (sandbox) => {
    const baseTests = bun.cases.fare + bun.cases.child + bun.formatTest("refunds", "refund(3)", 2);
    const project = await bun.createProject(sandbox, {
      [FARE_TEST]: bun.formatTestFile(baseTests),
      "test/shared.test.js": "contract();\n",
    });
    project.write({
      [FARE_TEST]: bun.formatTestFile(
        baseTests + bun.cases.night,
        `${IMPORT}\nimport { refund } from "../src/refund.js";`,
      ),
      [NIGHT_TEST]: bun.formatTestFile(bun.cases.night),
    });
    const session = await openSession(project);
    const allResults = createPassedTests(
      FARE_TEST,
      "charges by the zone",
      "children pay half",
      "refunds",
      "nights cost extra",
      "generated",
    );
    expect(getBoundTestNames(session, FARE_TEST, [], allResults)).toEqual([
      "nights cost extra",
      "refunds",
    ]);
    expect(getBoundTestNames(session, FARE_TEST, ["childFare"], allResults)).toEqual([
      "children pay half",
      "nights cost extra",
      "refunds",
    ]);
    const others = [
      { file: FARE_TEST, name: "refunds", outcome: "skipped" },
      ...createPassedTests(NIGHT_TEST, "nights cost extra"),
    ];
    expect(getBoundTestNames(session, FARE_TEST, [], others)).toEqual([]);
    // A test with no declaration is bound if its file is new or declares no tests.
    for (const file of [NIGHT_TEST, "test/shared.test.js"])
      expect(getBoundTestNames(session, file, [], createPassedTests(file, "generated"))).toEqual([
        "generated",
      ]);
  },
);

scenario(
  "a new Rust module's tests are not bound merely because the module was undeclared",
  async (sandbox) => {
    const formatTestModule = (functionName) =>
      `#[cfg(test)]\nmod tests {\n    #[test]\n    fn works() {\n        assert_eq!(crate::${functionName}(), 1);\n    }\n}\n`;
    const functionOne = "pub fn one() -> u8 {\n    1\n}\n";
    const project = await sandbox.createProject({
      "Cargo.toml": '[package]\nname = "a"\n',
      "src/lib.rs": functionOne,
      "src/old.rs": "",
    });
    project.write({
      "src/lib.rs": `mod idle;\nmod busy;\n${functionOne}${functionOne.replace("one", "two")}`,
      "src/idle.rs": formatTestModule("one"),
      "src/busy.rs": formatTestModule("two"),
      "src/old.rs": formatTestModule("one"),
    });
    const session = await openSession(project);
    const hasBoundTests = (file, symbols = []) =>
      getBoundTestNames(
        session,
        file,
        symbols,
        createPassedTests(file, "generated", "tests > works"),
      ).length > 0;
    expect(
      ["src/idle.rs", "src/busy.rs", "src/old.rs"].filter((file) => hasBoundTests(file)),
    ).toEqual(["src/busy.rs", "src/old.rs"]);
    expect(hasBoundTests("src/idle.rs", ["one"])).toBe(true);
  },
);

scenario(
  "a passing run proves the bound tests if there are any and they have assertions",
  async (sandbox) => {
    const same = 'test("same", () => expect(fare(1)).toBe(fare(1)));\n';
    const project = await bun.createProject(sandbox);
    project.write({
      [CHILD_TEST]: bun.formatTestFile(
        `${bun.cases.child}${same}test("silent", () => { fare(1); });\n`,
      ),
    });
    const session = await openSession(project);
    const getProofResult = (report, contract, counts = undefined) => {
      const run = attachReport({}, { tests: [], fileFailures: [], ...report });
      const claim = {
        cycle: { path: "" },
        contract: { failing: [], unloaded: [], ...contract },
        tree: session.head,
      };
      const { tests, findings } = findProvenTests(session, run, claim, counts);
      return [
        getSortedNames(tests),
        findings.map(
          ({ code, path, test, next }) => `${code} ${test ?? path}: ${next.split(" ")[1]}`,
        ),
      ];
    };
    const unloaded = [CHILD_TEST, FARE_TEST].map((file) => ({ file, symbols: [] }));
    const tests = createPassedTests(CHILD_TEST, "children pay half", "same", "silent");
    expect(getProofResult({ tests }, { unloaded })).toEqual([
      getSortedNames(tests),
      ["no-assertion silent: revise-test"],
    ]);
    expect(getProofResult({ tests }, { unloaded }, ({ name }) => name === "same")).toEqual([
      ["same"],
      ["no-assertion same: revise-test"],
    ]);

    const formatNothingBound = (file) => `nothing-bound ${file}: revise-test`;
    expect(getProofResult({}, { unloaded })).toEqual([
      [],
      [CHILD_TEST, FARE_TEST].map(formatNothingBound),
    ]);
    const broken = [{ file: CHILD_TEST, failure: { kind: "syntax" } }];
    expect(getProofResult({ fileFailures: broken }, { unloaded })).toEqual([
      [],
      [formatNothingBound(FARE_TEST)],
    ]);
  },
);

// When code is removed, the base's test files that reference it fail to load. Their other tests are
// judged by head's version.
import { expect } from "bun:test";
import * as go from "../runners/go.ts";
import { bun, FARE_TEST, SOURCE } from "../support/fares.ts";
import { scenario } from "../support/project.ts";
import { getRunName, getVerdict, summarizeFindings } from "../support/verdicts.ts";

const BEFORE = `import { expect, test } from "bun:test";
import { // all of them
  childFare,
  fare,
  nightFare,
} from "../src/fares.js";
const first = 1;
const late = nightFare;

const above = 2;
test("neighbour", () => {
  expect(fare(2)).toBe(4);
}, 5000);
const below = 3;
[
];
test("innocent", () => expect(fare(first)).toBe(2));
`;
const AFTER = BEFORE.replace("  nightFare,\n", "").replace("const late = nightFare;\n", "");

/**
 * Creates one file per edit, removes `nightFare`, and returns the files in which the test
 * "innocent" is reported as broken.
 */
async function findBrokenTestsAfterEdits(sandbox, edits) {
  const createFiles = (getText) =>
    Object.fromEntries(
      Object.entries(edits).map(([name, edit]) => [`test/${name}.test.js`, getText(edit)]),
    );
  const project = await bun.createProject(sandbox, {
    [FARE_TEST]: bun.formatTestFile(bun.cases.fare).replace(", nightFare", ""),
    ...createFiles(() => BEFORE),
  });
  project.write(createFiles(([from, to]) => AFTER.replace(from, to)));
  project.edit(SOURCE, "export function nightFare", "function nightFare");
  const { findings, proofs } = await getVerdict(project);
  const lost = findings
    .filter(({ test }) => test === "innocent")
    .map(({ path }) => /\/(.*)\.test/.exec(path)[1]);
  return { lost: lost.sort(), kept: proofs.kept };
}

scenario(
  "imports, layout and other tests may change around an unaffected test",
  async (sandbox) => {
    const edits = {
      nothing: ["", ""],
      imports: [/import { \/\/[^;]*;/, 'import { fare } from "../src/fares";'],
      layout: ["const below = 3;\n[\n];", "    const below = 3;"],
      "first-line": ['"neighbour", ()', '"neighbour", async ()'],
      "last-line": ["5000", "6000"],
    };
    expect(await findBrokenTestsAfterEdits(sandbox, edits)).toEqual({ lost: [], kept: 9 });
  },
);

scenario("shared code and the unaffected test itself may not change", async (sandbox) => {
  const edits = {
    above: ["above = 2", "above = 5"],
    below: ["below = 3", "below = 5"],
    first: ["first = 1", "first = +1"],
    itself: ["toBe(2)", "toBeDefined()"],
  };
  expect(await findBrokenTestsAfterEdits(sandbox, edits)).toEqual({
    lost: Object.keys(edits),
    kept: 2,
  });
});

scenario("no test is excused in a file that fails to load for another reason", async (sandbox) => {
  const guard = 'import "./guard.js";\nimport { fare } from "../src/fares.js";';
  const project = await bun.createProject(sandbox, {
    "test/guard.js":
      'import { childFare } from "../src/fares.js";\nif (childFare(4) === 4) throw new Error("too cheap");\n',
    "test/guarded.test.js": bun.formatTestFile(bun.cases.fare, guard),
  });
  project.edit(SOURCE, "fare(zones); // child", "zones;");
  project.edit(SOURCE, "export function nightFare", "function nightFare");
  project.edit(FARE_TEST, ", nightFare", "");
  project.write({ "test/guard.js": "" });
  const { findings } = await getVerdict(project);
  expect(summarizeFindings(findings.filter(({ test }) => test))).toEqual([
    "base-test-broken test/guarded.test.js: charges by the zone",
  ]);
});

const defineGoScenario = (title, files, body) =>
  scenario(
    title,
    async (sandbox) =>
      body(await sandbox.createProject({ ...go.GO_FILES, ...files }, go.GO_OPTIONS)),
    { skip: !go.isGoAvailable },
  );
const createGoTestFile = (name, ...body) => ({
  [`calc/${name.toLowerCase()}_test.go`]: go.formatGoFile(go.formatGoTest(`Test${name}`, ...body)),
});

const LIMIT = createGoTestFile("Limit", go.formatGoAssertion("Clamp(1, 2)", 2));

defineGoScenario(
  "in Go, runs the base's version of a package without the file that no longer compiles",
  { ...LIMIT, ...createGoTestFile("Sum", go.formatGoAssertion("Add(0, 0)", 0)) },
  async (project) => {
    project.edit(go.SOURCE, "Clamp(", "Bound(strict bool, ");
    project.edit(go.SOURCE, "a + b", "max(a+b, 1)");
    project.edit("calc/add_test.go", "Negate(2); got != -2", "Negate(3); got != -3");
    project.write({
      "calc/limit_test.go": null,
      ...createGoTestFile("Sum", go.formatGoAssertion("Add(0, 0)", 1)),
    });
    const { findings, proofs } = await getVerdict(project);
    expect(summarizeFindings(findings)).toEqual([
      "base-test-broken calc/limit_test.go: TestLimit",
      "base-test-broken calc/sum_test.go: TestSum",
    ]);
    expect([proofs.kept, getRunName(findings[0])]).toEqual([2, "kept"]);
  },
);

defineGoScenario(
  "in Go, a compile error in an unchanged file is a regression, and only that file is reported as failed",
  LIMIT,
  async (project) => {
    project.edit(go.SOURCE, "Clamp", "Bound");
    project.write(createGoTestFile("Bound", go.formatGoAssertion("Bound(1, 2)", 2)));
    const findings = summarizeFindings((await getVerdict(project)).findings);
    expect(findings).toContain("regression calc/limit_test.go: TestLimit");
    expect(findings.filter((finding) => finding.startsWith("file-failed"))).toEqual([
      "file-failed calc/limit_test.go",
    ]);
  },
);

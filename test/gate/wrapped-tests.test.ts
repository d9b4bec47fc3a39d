// Tests declared through a project's own wrapper function, as in `scenario("title", () => …)`.
import { expect, test } from "bun:test";
import {
  findTestDeclaration,
  getTestCaseName,
  getTestCases,
  inspectTestFile,
} from "../../src/gate/execution/test-cases.ts";
import { readCodeFile } from "../../src/languages/read.ts";
import {
  bun,
  CHILD_TEST,
  expectPipelinePass,
  fixChild,
  getSortedNames,
  IMPORT,
  SOURCE,
} from "../support/fares.ts";
import { scenario } from "../support/project.ts";
import { openSession } from "../support/session.ts";

const HELPER = "test/support/declare.js";
const HELPERS = {
  [HELPER]: `import { expect, test } from "bun:test";
export function story(name, body, { skip = false } = {}) {
  (skip ? test.skip : test.concurrent)(name, () => Promise.resolve().then(body));
}
export const when = (ready, name, body) => (ready ? test(name, body) : test.skip(name, body));
export function onEachLine(name, body) {
  for (const line of ["red", "blue"]) story(\`\${line}: \${name}\`, () => body(line));
}
export const costs = (name, actual, due) => test(name, () => expect(actual()).toBe(due));
export const onLinux = process.platform === "linux" ? test : test.skip;
export const knownBug = (name, body) => test.failing(name, body);
export const route = (path, handler) => ({ path, handler });
export function contract(name, make) {
  test(\`\${name} starts\`, () => expect(make()).toBe(1));
  test("stops", () => expect(make()).toBe(1));
}
`,
  "test/support/index.js": 'export * from "./declare.js";\n',
};
const NAMES = "{ contract, costs, knownBug, onEachLine, onLinux, route, story, when }";
const formatWrappedTestFile = (body, from = "declare.js") =>
  `import { describe, expect, test } from "bun:test";\nimport ${NAMES} from "./support/${from}";\n${IMPORT}\n${body}`;
const ASSERTING_BODY = "() => expect(childFare(4)).toBe(4)";

const inspectTestText = async (sandbox, text) => {
  const session = await openSession(
    await bun.createProject(sandbox, { ...HELPERS, [CHILD_TEST]: text }),
  );
  const summaries = inspectTestFile(session, session.head, CHILD_TEST).map(({ test, weaknesses }) =>
    [getTestCaseName(test), ...weaknesses].join(", "),
  );
  return { session, summaries };
};

for (const from of ["declare.js", "index.js"]) {
  scenario(`each call of a helper from ${from} is a separate test`, async (sandbox) => {
    const text = `story("full", ${ASSERTING_BODY});
story("empty", () => {});
story("off", ${ASSERTING_BODY}, { skip: true });
describe("zones", () => {
  when(true, "second", () => expect(1).toBe(1));
  onEachLine("runs", ${ASSERTING_BODY});
});
costs("asserts in the helper", () => fare(1), 2);
onLinux("alias", () => {});
knownBug("known", ${ASSERTING_BODY});
onLinux.only("alone", ${ASSERTING_BODY});
route("/fare", () => fare(1));
contract("tram", () => 1);
test("direct", () => { story("inside", () => {}); expect(fare(1)).toBe(2); });
`;
    expect((await inspectTestText(sandbox, formatWrappedTestFile(text, from))).summaries).toEqual([
      "full",
      "empty, no-assertion",
      "off, skipped",
      "zones > second, tautology",
      "zones > ${line}: runs",
      "asserts in the helper",
      "alias, no-assertion",
      "known, skipped",
      "alone, only",
      "direct",
    ]);
  });
}

scenario(
  "a helper in the same file is expanded at its calls, unless it is passed as a value",
  async (sandbox) => {
    const text = `function slow(title, body) { test(title, body, 9000); }
const slower = (title, body) => slow(\`slow \${title}\`, body);
slow("one", () => {});
slower("two", ${ASSERTING_BODY});
function row(title) { test(title, ${ASSERTING_BODY}); }
["a", "b"].forEach(row);
(process.env.DB ? test : test.skip)("stored", ${ASSERTING_BODY});
(process.env.DB ? describe.skip : describe)("suite", () => { test("inner", () => {}); });
(process.env.DB ? route : test)("unknown", () => {});
const local = (title, body) => story(title, body);
local("through an import", () => {});
const focus = (title, body) => test.only(title, body);
focus("alone", ${ASSERTING_BODY});
const later = (title, body) => test.skip(title, body);
later("off", ${ASSERTING_BODY});
const text = ({ it }) => it("is no test", "fare(1)", 2) + it("nor this", 1, 1);
`;
    const { summaries } = await inspectTestText(sandbox, formatWrappedTestFile(text));
    expect(summaries).toEqual([
      "one, no-assertion",
      "slow two",
      "title",
      "stored",
      "suite > inner, no-assertion",
      "through an import, no-assertion",
      "alone, only",
      "off, skipped",
    ]);
  },
);

scenario(
  "matches a result to its call by title, because a runner reports the helper's line",
  async (sandbox) => {
    const text = `test("direct", ${ASSERTING_BODY});
onEachLine("runs", ${ASSERTING_BODY});
onEachLine("runs: runs", ${ASSERTING_BODY});
test.each([1])("%i: runs", ${ASSERTING_BODY});
story(computed, ${ASSERTING_BODY});
story("twice", ${ASSERTING_BODY});
story("twice", ${ASSERTING_BODY});
knownBug("fails", ${ASSERTING_BODY});
`;
    const { session } = await inspectTestText(sandbox, formatWrappedTestFile(text));
    const findTestCase = (name, line) =>
      findTestDeclaration(session, session.head, { file: CHILD_TEST, name, line });
    const results = [
      ["red: runs", 4],
      ["red: runs: runs", 4],
      ["1: runs", 7],
      ["other", 8],
      ["twice #2", 9],
    ];
    expect(results.map(([name, line]) => findTestCase(name, line)?.line)).toEqual([
      5,
      6,
      7,
      undefined,
      10,
    ]);
    expect([findTestCase("fails").expectsFailure, findTestCase("twice").expectsFailure]).toEqual([
      true,
      false,
    ]);
  },
);

scenario(
  "an edit of the call, its condition or its helper changes a test, and a new title does not",
  async (sandbox) => {
    const project = await bun.createProject(sandbox, {
      ...HELPERS,
      [CHILD_TEST]: formatWrappedTestFile(
        `when(true, "a", ${ASSERTING_BODY});\n(ready ? test : test.skip)("b", ${ASSERTING_BODY});`,
      ),
    });
    const getChangedFingerprints = async (file, from, to) => {
      await project.git("checkout --quiet .");
      project.edit(file, from, to);
      const session = await openSession(project);
      const [before, after] = [session.base, session.head].map((tree) =>
        getTestCases(session, tree, CHILD_TEST),
      );
      return before.map((test, index) => test.fingerprint !== after[index].fingerprint);
    };
    expect(await getChangedFingerprints(CHILD_TEST, '"a"', '"c"')).toEqual([false, false]);
    expect(await getChangedFingerprints(CHILD_TEST, "true", "false")).toEqual([true, false]);
    expect(await getChangedFingerprints(CHILD_TEST, "ready", "false")).toEqual([false, true]);
    expect(
      await getChangedFingerprints(HELPER, "test(name, body) :", "test(name, () => {}) :"),
    ).toEqual([true, false]);
  },
);

scenario(
  "a file that calls a wrapper is a root test, and the file that defines it is not",
  async (sandbox) => {
    const { classifier, head } = await openSession(
      await bun.createProject(sandbox, {
        "test/declare.js": bun.formatTestFile(
          "export const story = (name, body) => test(name, body);\nexport const zone = 1;\n",
        ),
        "test/calls.js": 'import { story } from "./declare.js";\nstory("a", () => {});\n',
        "test/hands.js": 'import * as all from "./declare.js";\nall.story("a", () => {});\n',
        "test/suite.js": bun.formatTestFile(
          'export function contract({ name }) { test(name, () => {}); test("b", () => {}); }\n',
        ),
        "test/shares.js": 'import { contract } from "./suite.js";\ncontract({ name: "a" });\n',
        "test/data.js": 'import { zone } from "./declare.js";\nexport const zones = [zone];\n',
      }),
    );
    expect(classifier.listRootTests(head).sort()).toEqual([
      "test/calls.js",
      "test/fare.test.js",
      "test/hands.js",
      "test/shares.js",
    ]);
  },
);

const formatMissingCodeFile = (body) =>
  formatWrappedTestFile(`import { toll } from "../src/toll.js";\n${body}`);
const TOLL = { "src/toll.js": "export const toll = () => 1;\n" };

scenario("a wrapped test can prove a cycle for missing code", async (sandbox) => {
  const project = await bun.createProject(sandbox, HELPERS);
  project.write({
    [CHILD_TEST]: formatMissingCodeFile('story("tolls", () => expect(toll()).toBe(1));\n'),
  });
  await project.expectPass("red");
  project.write(TOLL);
  await project.expectPass("green");
  expect(getSortedNames((await expectPipelinePass(project)).proofs.proving)).toEqual(["tolls"]);
});

scenario(
  "a wrapped test without assertions is refused, even if the helper's other tests assert",
  async (sandbox) => {
    const project = await bun.createProject(sandbox, HELPERS);
    project.write({ [CHILD_TEST]: formatMissingCodeFile('story("tolls", () => { toll(); });\n') });
    await project.expectPass("red");
    project.write(TOLL);
    await project.expectRefusal("green", `no-assertion ${CHILD_TEST}`);
  },
);

scenario("check lists a removed wrapped base test", async (sandbox) => {
  const baseTest = 'story("charges", () => expect(fare(1)).toBe(2));\n';
  const project = await bun.createProject(sandbox, {
    ...HELPERS,
    [CHILD_TEST]: formatWrappedTestFile(baseTest),
  });
  project.edit(CHILD_TEST, baseTest, `story("halves", ${ASSERTING_BODY});\n`);
  fixChild(project);
  const { proofs } = await project.expectPass("check");
  expect(proofs.baseTests).toEqual([{ file: CHILD_TEST, name: "charges", change: "removed" }]);
});

for (const [from, to] of [
  ["skip = false", "skip = true"],
  ["(skip ? test.skip : test.concurrent)(", 'if (name !== "charges") test('],
  [
    "(skip ? test.skip : test.concurrent)(name, () =>",
    "test.failing(name, () => Promise.reject(1) ??",
  ],
]) {
  scenario(`check refuses a wrapped test that the helper disables with ${to}`, async (sandbox) => {
    const tests = `story("charges", () => expect(fare(1)).toBe(2));\nwhen(true, "stays", () => expect(fare(1)).toBe(2));\nknownBug("old", () => expect(1).toBe(2));\n`;
    const project = await bun.createProject(sandbox, {
      ...HELPERS,
      [CHILD_TEST]: formatWrappedTestFile(tests),
    });
    project.edit(HELPER, from, to);
    expect(
      (await project.expectRefusal("check", `waiver-pending ${CHILD_TEST}`)).proofs.baseTests,
    ).toEqual([{ file: CHILD_TEST, name: "charges", change: "disabled" }]);
  });
}

scenario("check refuses a test whose file the config now excludes", async (sandbox) => {
  const project = await bun.createProject(sandbox, {
    [CHILD_TEST]: bun.formatTestFile(bun.formatTest("charges", "fare(1)", 2)),
  });
  project.write({ "bunfig.toml": `[test]\npathIgnorePatterns = ["${CHILD_TEST}"]\n` });
  expect(
    (await project.expectRefusal("check", `waiver-pending ${CHILD_TEST}`)).proofs.baseTests,
  ).toEqual([{ file: CHILD_TEST, name: "charges", change: "disabled" }]);
});

for (const [name, declaration] of [
  ["story", "(name, body) => (ready ? base.failing : base)(name, body)"],
  ["test", "(name, body) => base.failingIf(ready)(name, body)"],
  ["test", "!ready ? base : base.failing"],
  ["shared", `() => base.failingIf(ready)("halves", ${ASSERTING_BODY})`],
]) {
  scenario(`a helper cannot turn a failure into a pass with ${declaration}`, async (sandbox) => {
    const imports = `import { expect, test as base } from "bun:test";\nimport { ready } from "../../src/ready.js";\n`;
    const project = await bun.createProject(sandbox, {
      "src/ready.js": "export const ready = false;\n",
    });
    project.write({
      [HELPER]: `${imports}${IMPORT.replace("../", "../../")}\nexport const ${name} = ${declaration};\n`,
      [CHILD_TEST]: `import { expect } from "bun:test";\nimport { ${name} } from "./support/declare.js";\n${IMPORT}\n${name}("halves", ${ASSERTING_BODY});\n`,
    });
    await project.expectPass("red");
    project.edit("src/ready.js", "false", "true");
    await project.expectRefusal("green", `test-not-passed ${CHILD_TEST}`);
  });
}

scenario(
  "a helper with an optional expected failure does not affect its other tests",
  async (sandbox) => {
    const project = await bun.createProject(sandbox, {
      [HELPER]: `import { test } from "bun:test";
export const story = (name, body, { failing } = {}) => (failing ? test.failing : test)(name, body);\n`,
    });
    const header = `import { expect } from "bun:test";\nimport { story } from "./support/declare.js";\n${IMPORT}\n`;
    project.write({ [CHILD_TEST]: `${header}story("halves", ${ASSERTING_BODY});\n` });
    fixChild(project);
    expect(getSortedNames((await project.expectPass("check")).proofs.proving)).toEqual(["halves"]);
  },
);

scenario("reports an expected failure as the reason that nothing is proven", async (sandbox) => {
  const project = await bun.createProject(sandbox, HELPERS);
  project.write({
    [CHILD_TEST]: formatWrappedTestFile(
      'knownBug("halves", () => expect(childFare(4)).toBe(8));\n',
    ),
  });
  fixChild(project);
  const { findings } = await project.expectRefusal("check", [
    `waiver-pending ${CHILD_TEST}`,
    `waiver-pending ${SOURCE}`,
  ]);
  expect(JSON.stringify(findings)).toContain("expected failure");
});

const BY_KEY = {
  plain: ["f", "f, {}", "f, { bug: false }", "f, { slow: true }", "f, { get: 1 }", "f, 9000"],
  failing: [
    "f, { bug: true }",
    "f, { bug: ready }",
    "f, { bug }",
    "f, given",
    "f, { ...given }",
    "...rest",
    "f, { [key]: true }",
    "f, { get bug() {} }",
    "f, { __proto__: given }",
    "f, {} && given",
  ],
};
const BY_POSITION = { plain: ["f", "f, false"], failing: ["f, true", "f, ready", "...rest"] };
const ALWAYS = { plain: [], failing: ["f", "f, false", "f, {}"] };
const AS_OPTIONS = {
  plain: ["f", "{ timeout: 5 }, f", "{ fails: false }, f"],
  failing: ["{ fails: true }, f", "{ fails: ready }, f"],
};

for (const [definition, { plain, failing }] of [
  ["(t, f, { bug } = {}) => (bug ? test.failing : test)(t, f)", BY_KEY],
  ["(t, f, { bug: known = false } = {}) => test.failingIf(known)(t, f)", BY_KEY],
  ["(t, f, o) => { if (o?.bug) { test.failing(t, f); } else test(t, f); }", BY_KEY],
  [
    "(t, f, o = {}) => { const { bug } = o; const run = o.off ? test.skip : bug ? test.failing : test; run(t, f); }",
    BY_KEY,
  ],
  ["(t, f, o = {}) => test(t, { fails: o.bug }, f)", BY_KEY],
  ["(t, f, o) => asked(t, f, o)", BY_KEY],
  ["(t, f, o = {}) => (o.bug === 'known' ? test.failing : test)(t, f)", BY_KEY],
  ["(t, f, bug) => { if (bug) return test.failing(t, f); test(t, f); }", BY_POSITION],
  ["(t, f, bug) => asked(t, f, { bug })", BY_POSITION],
  ["(t, f, timeout) => test.failing(t, f, timeout)", ALWAYS],
  ["(t, f) => known(t, f)", ALWAYS],
  ["(t, f) => asked(t, f, { bug: true })", ALWAYS],
  ["(t, f) => either(t, f)", ALWAYS],
  ["(t, f, bug = ready) => (bug ? test.failing : test)(t, f)", ALWAYS],
  ["(t, f, { bug } = { bug: ready }) => (bug ? test.failing : test)(t, f)", ALWAYS],
  ["(t, f, bug) => { bug ||= ready; (bug ? test.failing : test)(t, f); }", ALWAYS],
  ["(t, f, bug) => (ready || bug ? test.failing : test)(t, f)", ALWAYS],
  ["(t, f, bug) => (bug ? test : test.failing)(t, f)", ALWAYS],
  ["(t, f, bug) => { if (bug) test.failing(t, f); else known(t, f); }", ALWAYS],
  ["(t, o, f) => test(t, o, f)", AS_OPTIONS],
  ["(t, o, f) => test(t, { timeout: 1, ...o }, f)", AS_OPTIONS],
  ["(t, ...rest) => test(t, ...rest)", AS_OPTIONS],
  [
    "(t, row) => test(t, () => { if (row.fails) expect(row.run).toThrow(); })",
    { plain: ["{ fails: true }", "row"], failing: [] },
  ],
]) {
  test(`which calls of ${definition} expect a failure`, () => {
    const calls = [...plain, ...failing];
    const text = `import { test } from "bun:test";
const either = !ready ? test : test.failing;
const known = (t, f) => test.failing(t, f);
const asked = (t, f, { bug } = {}) => (bug ? test.failing : test)(t, f);
const story = ${definition};
${calls.map((call) => `story("call ${call}", ${call});`).join("\n")}`;
    const parsedTests = readCodeFile(CHILD_TEST, text).getTests();
    expect(
      parsedTests
        .filter(({ titles }) => /^call /.test(titles[0]))
        .map((testCase) => [testCase.titles[0], testCase.expectsFailure]),
    ).toEqual(calls.map((call) => [`call ${call}`, failing.includes(call)]));
  });
}

scenario("a data row is not treated as test options, regardless of its keys", async (sandbox) => {
  const { summaries } = await inspectTestText(
    sandbox,
    formatWrappedTestFile(
      'costs("paged", () => 1, { skip: 10, todo: "buy milk", only: true, fails: true });\n',
    ),
  );
  expect(summaries).toEqual(["paged"]);
});

import { expect } from "bun:test";
import fs from "node:fs";
import { bun, expectPipelinePass, expectPipelineRefusal, SOURCE } from "../support/fares.ts";
import { PIPELINE_ARGS, scenario } from "../support/project.ts";
import { createRunRecorder, getVerdict } from "../support/verdicts.ts";

const MODULE = "src/a.ts";
const formatTestFile = (body, header = "") =>
  `import { expect, test } from "bun:test";\nimport * as a from "../src/a";\n${header}\ntest("a", async () => { ${body} });\n`;
const formatFunction = (...lines) => `export function f(x) {\n  ${lines.join("\n  ")}\n}\n`;
const formatCalls = (...pairs) =>
  pairs.map(([input, output]) => `expect(a.f(${input})).toEqual(${output});`).join(" ");

async function createBranch(sandbox, before, after, body, files = {}) {
  const project = await sandbox.createProject({
    "package.json": { name: "a", type: "module" },
    [MODULE]: before,
    "test/a.test.ts": formatTestFile(body),
    ...files,
  });
  project.write({ [MODULE]: after });
  return project;
}

const GUARD = 'if (x < 0) throw new Error("x is negative");';
const GUARD_TEST = `${formatCalls([0, 0], [2, 2])} expect(() => a.f(-1)).toThrow();`;
const BOUNDARY = [formatFunction("return x > 9;"), formatFunction("return x >= 10;")];
const BOUNDARY_TEST = formatCalls([9, false], [10, true]);

const PINNED_CHANGES = {
  "an arrow function that has no operator": [
    "export const f = (x) => Array.of(x);\n",
    "export const f = (x) =>\n  [x];\n",
    formatCalls([1, "[1]"]),
  ],
  "a boundary that is written in another way": [...BOUNDARY, BOUNDARY_TEST],
  "a guard and its unchecked message, extracted into a helper": [
    formatFunction(GUARD, "return x;"),
    `function check(x) {\n  ${GUARD}\n}\n\n${formatFunction("check(x);", "return x;")}`,
    GUARD_TEST,
  ],
  "concatenation replaced by a template": [
    formatFunction('return "id " + x + "!";'),
    formatFunction("return `id $" + "{x}!`;"),
    formatCalls([1, '"id 1!"']),
  ],
  "a function replaced by an arrow function with a local variable": [
    formatFunction("return [x, x];"),
    "export const f = (x) => {\n  const first = x;\n  return [\n    first,\n    x,\n  ];\n};\n",
    formatCalls([1, "[1, 1]"]),
  ],
  "a regex that is written in another way": [
    formatFunction("return /^[0-9]$/.test(x);"),
    formatFunction("return /^\\d$/.test(x);"),
    formatCalls(['"1"', true], ['"a"', false]),
  ],
  "an else branch replaced by an early return, with logging": [
    formatFunction(
      "if (x) {",
      '  console.debug("yes");',
      "  return null;",
      "} else {",
      "  return 2;",
      "}",
    ),
    formatFunction("if (!x) return 2;", 'console.debug("yes");', "return null;"),
    formatCalls([true, null], [false, 2]),
  ],
};

for (const [name, [before, after, body]] of Object.entries(PINNED_CHANGES)) {
  scenario(`pinned: ${name}`, async (sandbox) => {
    const project = await createBranch(sandbox, before, after, body);
    expect((await project.expectPass("check")).evidence).toMatchObject([
      { path: MODULE, kind: "pinned" },
    ]);
  });
}

/** Each has the base's source, the edit, the test, and a part of the refusal. */
const UNPINNED_CHANGES = {
  "a deleted guard": [
    formatFunction(GUARD, "return x;"),
    [`${GUARD}\n`, ""],
    formatCalls([2, 2]),
    "removed line 2 of the base's file",
  ],
  "an error message": [
    formatFunction(GUARD, "return x;"),
    ["x is negative", "bad x"],
    GUARD_TEST,
    "a mutant survives",
  ],
  "the unchecked end of a string": [
    formatFunction('return "abc";'),
    ["abc", "abd"],
    'expect(a.f()).toContain("ab");',
    '`return "abc";`',
  ],
  "a quantifier": [
    formatFunction("return /^a+$/.test(x);"),
    ["a+", "a*"],
    formatCalls(['"aa"', true], ['"b"', false]),
    "a+",
  ],
  "a regex flag": [
    formatFunction("return /a/.test(x);"),
    ["/a/", "/a/i"],
    formatCalls(['"a"', true], ['"b"', false]),
    "`return /a/.test(x);`",
  ],
  "an added call": [
    formatFunction("return x;"),
    ["return x", "return x.trim()"],
    formatCalls(['"a"', '"a"']),
    "`return x;`",
  ],
  "an opposite function": [
    formatFunction("return Math.floor(x);"),
    ["floor", "round"],
    formatCalls([1.2, 1]),
    "Math.floor",
  ],
  "an operator that has no mutant": [
    formatFunction("return x ?? 1;"),
    ["??", "||"],
    formatCalls([2, 2], [null, 1]),
    "??",
  ],
  "a hexadecimal constant that is only imported": [
    "export const MASK = 0xff;\n",
    ["0xff", "0x7f"],
    "expect(a.MASK).toBeDefined();",
    "0xff",
  ],
  "the order of an enum": [
    "export enum E {\n  A,\n  B,\n}\n",
    ["A,\n  B,", "B,\n  A,"],
    "expect(a.E.A).toBeDefined(); expect(a.E.B).toBeDefined();",
    "a mutant survives",
  ],
  "an import for its side effects": [
    formatFunction("return x;"),
    ["export", 'import "node:os";\nexport'],
    formatCalls([1, 1]),
    "is removed",
  ],
  "an export that is removed": [
    `${formatFunction("return g(x);")}export function g(x) {\n  return x;\n}\n`,
    ["export function g", "function g"],
    formatCalls([1, 1]),
    "export function g",
  ],
  "a property that no test reads": [
    formatFunction("return {", "  x,", "};"),
    ["  x,", "  x,\n    copy: x,"],
    "expect(a.f(1).x).toBe(1);",
    "is removed",
  ],
  "a new rgr-equivalent comment": [
    formatFunction("return x > 9;"),
    ["> 9;", ">= 9; // rgr-equivalent: trust me"],
    formatCalls([1, false], [20, true]),
    "a mutant survives",
  ],
};

for (const [name, [before, [from, to], body, expected]] of Object.entries(UNPINNED_CHANGES)) {
  scenario(`not pinned: ${name}`, async (sandbox) => {
    const project = await createBranch(sandbox, before, before.replace(from, to), body);
    const { findings, evidence } = await project.expectRefusal("check", `waiver-pending ${MODULE}`);
    expect(findings[0]).toMatchObject({
      waives: "no-new-behaviour",
      line: expect.any(Number),
      detail: expect.stringContaining(expected),
    });
    expect(evidence).toMatchObject([{ path: MODULE, kind: "none" }]);
  });
}

scenario("a characterization test resolves the refusal in every command", async (sandbox) => {
  const project = await createBranch(sandbox, ...BOUNDARY, formatCalls([1, false], [20, true]));
  const { findings } = await project.expectRefusal("refactor", `no-red ${MODULE}`);
  expect(findings[0]).toMatchObject({
    line: 2,
    detail: "a mutant survives for this line: `return x >= 10;` becomes `return x > 10;`",
    next: "rgr refactor",
  });
  await expectPipelineRefusal(project, `no-red ${MODULE}`);
  await project.expectRefusal("verify --ci", `no-red ${MODULE}`);

  project.write({ "test/b.test.ts": formatTestFile(BOUNDARY_TEST) });
  expect((await project.expectPass("refactor")).evidence).toMatchObject([{ kind: "pinned" }]);
  await expectPipelinePass(project);
  await project.expectPass("verify --ci");
  await project.expectPass(`${PIPELINE_ARGS} --shard 2/2`);
  const { stdout } = await project.runText("check --markdown ../summary.md");
  expect(stdout).toContain("Check passed: the tests pin the change");
  for (const output of [stdout, project.read("../summary.md")])
    expect(output).toContain(`${MODULE}   pinned`);
  expect(await project.expectPass("waive --reason unneeded")).toMatchObject({ isUnneeded: true });
  expect(project.list(".rgr/goals")).toEqual([]);
});

scenario("a new test that fails on the base needs a Red", async (sandbox) => {
  const project = await createBranch(
    sandbox,
    BOUNDARY[0],
    formatFunction("return x >= 9;"),
    formatCalls([1, false]),
  );
  project.write({ "test/b.test.ts": formatTestFile(formatCalls([8, false], [9, true])) });
  const { findings } = await expectPipelineRefusal(project, `no-red ${MODULE}`);
  expect(findings[0].detail).toBe(
    'behaviour changed: "a" in test/b.test.ts fails without the change',
  );
});

for (const [name, assertion] of Object.entries({
  "with other spacing": 'expect(text.replaceAll(" ", "")).toMatch(/returnx>9;|returnx>=10;/);',
  "at the start of a line": "expect(text).toMatch(/^ +(;.*;)?return x (> 9|>= 10);$/m);",
})) {
  scenario(`a test that searches the source ${name} kills no mutant`, async (sandbox) => {
    const project = await createBranch(sandbox, ...BOUNDARY, "a.f(1);");
    project.write({
      "test/b.test.ts": formatTestFile(
        `const text = await Bun.file("${MODULE}").text(); ${assertion}`,
      ),
    });
    await project.expectRefusal(PIPELINE_ARGS, `no-red ${MODULE}`);
  });
}

scenario("a waiver shows the reviewer the mutant, and once accepted runs none", async (sandbox) => {
  const recorder = createRunRecorder(sandbox);
  const body = `${recorder.formatRecordCall("String(a.f).replace(/\\W/g, '')")}; a.f(1);`;
  const project = await createBranch(sandbox, ...BOUNDARY, body);
  await project.expectPass("waive --reason equivalent");
  const { findings } = await project.expectRefusal(PIPELINE_ARGS, `waiver-pending ${MODULE}`);
  expect(findings[0].detail).toContain("a mutant survives");
  recorder.takeRecords();
  await project.expectPass(`${PIPELINE_ARGS} --accept-waivers`);
  expect(new Set(recorder.takeRecords()).size).toBe(1);
});

scenario("the policy can demand a waiver for a pinned change", async (sandbox) => {
  const project = await createBranch(sandbox, ...BOUNDARY, BOUNDARY_TEST, {
    ".rgr/config.json": { pinnedNeedsWaiver: true },
  });
  const { findings } = await project.expectRefusal(PIPELINE_ARGS, `no-red ${MODULE}`);
  expect(findings[0].message).toContain("pinnedNeedsWaiver");
  await project.expectRefusal("check", `waiver-pending ${MODULE}`);
});

scenario(
  "a change that no mutant can represent is refused with no mutation run",
  async (sandbox) => {
    const source = `import data from "./data.json";\n${formatFunction("return data.n;")}`;
    const project = await createBranch(sandbox, source, source, "a.f();", {
      "src/data.json": { n: 1 },
    });
    const getDetails = async () => {
      const { verdict, stderr } = await project.runJson(PIPELINE_ARGS);
      expect(stderr).toBe("");
      return verdict.findings.map(({ detail }) => detail);
    };
    project.write({ "src/data.json": { n: 2 } });
    expect(await getDetails()).toEqual(["rgr cannot mutate this kind of file"]);
    project.write({ "src/data.json": { n: 1 }, [MODULE]: source + "f(1);\n".repeat(5001) });
    expect(await getDetails()).toEqual([expect.stringContaining("more than 5000 lines")]);
    project.write({ [MODULE]: source });
    fs.chmodSync(project.path(MODULE), 0o755);
    expect(await getDetails()).toEqual([expect.stringContaining("file mode")]);
  },
);

scenario("a file that the proving tests cannot reach passes with no evidence", async (sandbox) => {
  const project = await bun.createWithFix(sandbox, { [MODULE]: BOUNDARY[0] });
  project.write({ [MODULE]: formatFunction("return x > 5;") });
  const { ok, evidence } = await getVerdict(project);
  expect(ok).toBe(true);
  expect(evidence).toMatchObject([
    { path: MODULE, kind: "none" },
    { path: SOURCE, kind: "proven" },
  ]);
});

scenario("after a Green, a refactor is compared with that Green", async (sandbox) => {
  const project = await bun.createAtGreen(sandbox);
  project.edit(SOURCE, "fare(zones); // night", "fare(zones) + 1; // night");
  const { findings } = await project.expectRefusal("refactor", `no-red ${SOURCE}`);
  expect(findings[0].detail).toContain("no test executes this line");
  project.edit(SOURCE, "fare(zones) + 1; // night", "fare(zones); // night");
  project.edit(SOURCE, "fare(zones) / 2", "0.5 * fare(zones)");
  expect((await project.expectPass("refactor")).evidence).toMatchObject([{ kind: "pinned" }]);
});

// Typical development workflows, all of which the gate must pass.
import { expect } from "bun:test";
import {
  bun,
  CHILD_TEST,
  createManifest,
  expectPipelinePass,
  FARE_TEST,
  fixChild,
  fixNight,
  getSortedNames,
  IMPORT,
  installPackage,
  NIGHT_TEST,
  node,
  runCycle,
  SOURCE,
} from "../support/fares.ts";
import { PIPELINE_ARGS, scenario } from "../support/project.ts";

const createImport = (bindings, file) => `import ${bindings} from "${file}";`;

/** Runs one cycle, then `verify` and `check` in a fresh clone. */
function defineProvenScenario(
  title,
  { runner = bun, base = {}, tests, change = fixChild, options = {} },
) {
  scenario(title, async (sandbox) => {
    const clone = await (
      await runCycle(await runner.createProject(sandbox, base, options), tests, change)
    ).clone();
    expect((await clone.expectPass(PIPELINE_ARGS)).proofs.proving).not.toBeEmpty();
    await clone.expectPass("check");
  });
}

const childTestFiles = { [CHILD_TEST]: bun.formatTestFile(bun.cases.child) };

defineProvenScenario("TypeScript with a colocated test, imported through a path alias", {
  base: { "tsconfig.json": { compilerOptions: { paths: { "@/*": ["./src/*"] } } } },
  tests: {
    "src/refund.spec.ts": bun.formatTestFile(
      bun.formatTest("keeps a fee", "refund(10)", 9),
      createImport("{ refund }", "@/refund"),
    ),
  },
  change: { "src/refund.ts": "export const refund = (paid: number): number => paid - 1;\n" },
});

defineProvenScenario("a new CommonJS export", {
  runner: node,
  base: { "src/legacy.cjs": "exports.old = 1;\n" },
  tests: {
    "test/legacy.test.cjs": `const assert = require("node:assert");\nconst test = require("node:test");
const { refund } = require("../src/legacy.cjs");\n${node.formatTest("keeps a fee", "refund(10)", 9)}`,
  },
  change: { "src/legacy.cjs": "exports.old = 1;\nexports.refund = (paid) => paid - 1;\n" },
});

defineProvenScenario("a new module behind a subpath import", {
  runner: node,
  base: { "package.json": createManifest({ imports: { "#src/*": "./src/*" } }) },
  tests: {
    [CHILD_TEST]: node.formatTestFile(
      node.formatTest("keeps a fee", "refund(10)", 9),
      createImport("{ refund }", "#src/refund.js"),
    ),
  },
  change: { "src/refund.js": "export const refund = (paid) => paid - 1;\n" },
});

defineProvenScenario("a new entry in the package's own exports", {
  runner: node,
  base: { "package.json": createManifest({ exports: { ".": "./src/fares.js" } }) },
  tests: {
    [CHILD_TEST]: node.formatTestFile(
      node.formatTest("keeps a fee", "refund(10)", 9),
      createImport("{ refund }", "fares/refund"),
    ),
  },
  change: {
    "src/refund.js": "export const refund = (paid) => paid - 1;\n",
    "package.json": createManifest({
      exports: { ".": "./src/fares.js", "./refund": "./src/refund.js" },
    }),
  },
});

defineProvenScenario("a new class that a hook builds for each test", {
  tests: {
    [CHILD_TEST]: bun.formatTestFile(
      `let card;\nbeforeEach(() => {\n  card = new Card();\n});\n${bun.formatTest("starts empty", "card.balance", 0)}`,
      `${createImport("{ beforeEach }", "bun:test")}\n${createImport("{ Card }", "../src/card.js")}`,
    ),
  },
  change: { "src/card.js": "export class Card {\n  balance = 0;\n}\n" },
});

defineProvenScenario("a new module that only a test helper imports", {
  tests: {
    "test/cards.js": `${createImport("{ Card }", "../src/card.js")}\nexport const newCard = () => new Card();\n`,
    [CHILD_TEST]: bun.formatTestFile(
      bun.formatTest("starts empty", "newCard().balance", 0),
      createImport("{ newCard }", "./cards.js"),
    ),
  },
  change: { "src/card.js": "export class Card {\n  balance = 0;\n}\n" },
});

defineProvenScenario("a new module tested by a table", {
  tests: {
    [CHILD_TEST]: bun.formatTestFile(
      'test.each([[10, 9], [5, 4]])("refunds %i", (paid, back) => expect(refund(paid)).toBe(back));\n',
      createImport("{ refund }", "../src/refund.js"),
    ),
  },
  change: { "src/refund.js": "export const refund = (paid) => paid - 1;\n" },
});

defineProvenScenario("a new module tested in subtests, with a destructured assertion", {
  runner: node,
  tests: {
    [CHILD_TEST]: node.formatTestFile(
      'test("refund", async (t) => {\n  await t.test("keeps a fee", () => strictEqual(refund(10), 9));\n});\n',
      `${createImport("{ strictEqual }", "node:assert")}\n${createImport("{ refund }", "../src/refund.js")}`,
    ),
  },
  change: { "src/refund.js": "export const refund = (paid) => paid - 1;\n" },
});

defineProvenScenario("a new module imported inside the test", {
  tests: {
    [CHILD_TEST]: bun.formatTestFile(
      'test("fee", async () => expect((await import("../src/refund.js")).refund(10)).toBe(9));\n',
    ),
  },
  change: { "src/refund.js": "export const refund = (paid) => paid - 1;\n" },
});

defineProvenScenario("a new predicate, tested with assert.ok", {
  runner: node,
  tests: {
    [CHILD_TEST]: node.formatTestFile(
      'test("free", () => assert.ok(isFree(0)));\n',
      createImport("{ isFree }", "../src/free.js"),
    ),
  },
  change: { "src/free.js": "export const isFree = (zones) => zones === 0;\n" },
});

defineProvenScenario("a new row in a base table test whose rows share a title", {
  base: {
    [CHILD_TEST]: bun.formatTestFile(
      'test.each([[0, 0]])("child", (zones, due) => expect(childFare(zones)).toBe(due));\n',
    ),
  },
  tests: {
    [CHILD_TEST]: bun.formatTestFile(
      'test.each([[0, 0], [4, 4]])("child", (zones, due) => expect(childFare(zones)).toBe(due));\n',
    ),
  },
});

defineProvenScenario("a new assertion in a base test", {
  tests: {
    [FARE_TEST]: bun.formatTestFile(
      bun.cases.fare.replace("\n});", "\n  expect(childFare(4)).toBe(4);\n});"),
    ),
  },
});

defineProvenScenario("a skipped test that is enabled", {
  base: { [CHILD_TEST]: bun.formatTestFile(bun.cases.child.replace("test(", "test.skip(")) },
  tests: childTestFiles,
});

defineProvenScenario("an expected failure whose marker is removed", {
  base: { [CHILD_TEST]: bun.formatTestFile(bun.cases.child.replace("test(", "test.failing(")) },
  tests: childTestFiles,
});

defineProvenScenario("a new test next to a todo and a platform-specific skipped test", {
  tests: {
    [CHILD_TEST]: bun.formatTestFile(
      `${bun.cases.child}test.todo("pensioners");\ntest.skipIf(true)("on Plan 9", () => {});\n`,
    ),
  },
});

defineProvenScenario("a base with an unrelated failing test", {
  base: { [NIGHT_TEST]: bun.formatTestFile(bun.cases.night) },
  tests: childTestFiles,
});

defineProvenScenario("a base with a test whose title changes on every run", {
  base: {
    [NIGHT_TEST]: bun.formatTestFile(
      "test(`seed ${Math.random()}`, () => expect(fare(1)).toBe(2));\n",
    ),
  },
  tests: childTestFiles,
});

defineProvenScenario("a fix for a module that throws as it loads", {
  base: { "src/rates.js": 'export const rate = JSON.parse("{").rate;\n' },
  tests: {
    [CHILD_TEST]: bun.formatTestFile(
      bun.formatTest("has a rate", "rate", 2),
      createImport("{ rate }", "../src/rates.js"),
    ),
  },
  change: { "src/rates.js": "export const rate = 2;\n" },
});

defineProvenScenario("a fix for a SyntaxError that the code throws on bad input", {
  base: { "src/parse.js": "export const parse = (text) => JSON.parse(text);\n" },
  tests: {
    [CHILD_TEST]: bun.formatTestFile(
      bun.formatTest("reads nothing", 'parse("")', null),
      createImport("{ parse }", "../src/parse.js"),
    ),
  },
  change: { "src/parse.js": "export const parse = (text) => (text ? JSON.parse(text) : null);\n" },
});

defineProvenScenario("a fix for a ReferenceError in the source", {
  runner: node,
  base: { "src/fee.js": "export const fee = () => amuont;\n" },
  tests: {
    [CHILD_TEST]: node.formatTestFile(
      node.formatTest("has a fee", "fee()", 1),
      createImport("{ fee }", "../src/fee.js"),
    ),
  },
  change: { "src/fee.js": "export const fee = () => 1;\n" },
});

defineProvenScenario("a fix for infinite recursion", {
  runner: node,
  base: { "src/stops.js": "export const stops = (n) => 1 + stops(n - 1);\n" },
  tests: {
    [CHILD_TEST]: node.formatTestFile(
      node.formatTest("counts", "stops(2)", 2),
      createImport("{ stops }", "../src/stops.js"),
    ),
  },
  change: { "src/stops.js": "export const stops = (n) => (n ? 1 + stops(n - 1) : 0);\n" },
});

defineProvenScenario("a command-line program tested as a child process", {
  runner: node,
  base: { "bin/fare.js": "console.log(8);\n" },
  tests: {
    [CHILD_TEST]: node.formatTestFile(
      node.formatTest(
        "prints",
        'String(execFileSync(process.execPath, ["bin/fare.js"])).trim()',
        '"4"',
      ),
      createImport("{ execFileSync }", "node:child_process"),
    ),
  },
  change: { "bin/fare.js": "console.log(4);\n" },
});

defineProvenScenario("a fix in a template that the source reads", {
  base: {
    "src/ticket.html": "Tiket",
    "src/ticket.js": `${createImport("fs", "node:fs")}\nexport const ticket = () => fs.readFileSync("src/ticket.html", "utf8");\n`,
  },
  tests: {
    [CHILD_TEST]: bun.formatTestFile(
      bun.formatTest("spells", "ticket()", '"Ticket"'),
      createImport("{ ticket }", "../src/ticket.js"),
    ),
  },
  change: { "src/ticket.html": "Ticket" },
});

defineProvenScenario("a binary fixture, and a report written to an ignored directory", {
  tests: {
    "test/fixtures/card.bin": Buffer.from([4, 0, 13, 10, 255]),
    [CHILD_TEST]: bun.formatTestFile(
      `fs.mkdirSync("dist", { recursive: true });\nfs.writeFileSync("dist/report.txt", "ran");
${bun.formatTest("reads a card", 'childFare(fs.readFileSync("test/fixtures/card.bin")[0])', 4)}`,
      `${IMPORT}\n${createImport("fs", "node:fs")}`,
    ),
  },
});

defineProvenScenario("a matcher that the base preloads", {
  base: {
    "bunfig.toml": '[test]\npreload = ["./setup.js"]\n',
    "setup.js": `${createImport("{ expect }", "bun:test")}\nexpect.extend({ toCost: (a, b) => ({ pass: a === b, message: () => "differs" }) });\n`,
  },
  tests: { [CHILD_TEST]: bun.formatTestFile(bun.cases.child.replace("toBe", "toCost")) },
});

defineProvenScenario(
  "a version bump, a changelog, a lint script and a dependency that come with the fix",
  {
    base: { "package.json": createManifest({ version: "1.0.0", scripts: { test: "bun test" } }) },
    options: { install: installPackage("halve", "export default (n) => n / 2;\n") },
    tests: childTestFiles,
    change(project) {
      const scripts = { lint: "eslint .", test: "bun test" };
      project.write({
        "CHANGES.md": "Half fares\n",
        "package.json": createManifest({ version: "1.1.0", scripts, dependencies: { halve: "1" } }),
      });
      project.prepend(SOURCE, `${createImport("halve", "halve")}\n`);
      project.edit(SOURCE, "fare(zones); // child", "halve(fare(zones));");
    },
  },
);

defineProvenScenario("source that checks its arguments with node:assert", {
  runner: node,
  tests: {
    [CHILD_TEST]: node.formatTestFile(
      'test("refuses nonsense", () => assert.throws(() => fare(-1)));\n',
    ),
  },
  change(project) {
    project.prepend(SOURCE, `${createImport("assert", "node:assert")}\n`);
    project.edit(SOURCE, "return zones * 2;", "assert(zones >= 0);\n  return zones * 2;");
  },
});

defineProvenScenario("a module split into a directory, with dead code deleted", {
  base: { "src/unused.js": "export const unused = 1;\n" },
  tests: childTestFiles,
  change(project) {
    fixChild(project);
    project.move(SOURCE, "src/fares/index.js");
    project.write({ [SOURCE]: 'export * from "./fares/index.js";\n', "src/unused.js": null });
  },
});

defineProvenScenario("a project's first test", {
  runner: {
    createProject: (sandbox) =>
      sandbox.createProject({ "package.json": createManifest(), [SOURCE]: bun.files[SOURCE] }),
  },
  tests: {
    [CHILD_TEST]: node.formatTestFile(node.cases.child),
    "package.json": createManifest({ scripts: { test: "node --test" } }),
  },
});

defineProvenScenario("a base test file split in two along with the fix", {
  tests: {
    [FARE_TEST]: null,
    "test/adult.test.js": bun.formatTestFile(bun.cases.fare),
    ...childTestFiles,
  },
});

scenario(
  "a second cycle adds a helper import and a test to the first cycle's file",
  async (sandbox) => {
    const project = await bun.createAtGreen(sandbox);
    const imports = `${IMPORT}\n${createImport("{ ONE }", "./zones.js")}`;
    const tests = bun.formatTestFile(
      bun.formatTest("nights", "nightFare(ONE)", 5) + bun.cases.child,
      imports,
    );
    await runCycle(
      project,
      { "test/zones.js": "export const ONE = 1;\n", [CHILD_TEST]: tests },
      fixNight,
    );
    expect((await expectPipelinePass(project)).replayed).toEqual(["001", "002"]);
  },
);

scenario("a second cycle changes what the first one expected", async (sandbox) => {
  const project = await bun.createAtGreen(sandbox);
  project.edit(CHILD_TEST, "toBe(4)", "toBe(2)");
  await runCycle(project, {}, () => project.edit(SOURCE, "/ 2;", "/ 4;"));
  expect(getSortedNames((await expectPipelinePass(project)).proofs.proving)).toEqual([
    "children pay half",
  ]);
});

scenario("a passing test is added in a new file after Green", async (sandbox) => {
  const project = await bun.createAtGreen(sandbox);
  project.write({
    "test/zero.test.js": bun.formatTestFile(bun.formatTest("no zones", "fare(0)", 0)),
  });
  expect(getSortedNames((await expectPipelinePass(project)).proofs.alreadyPassing)).toEqual([
    "no zones",
  ]);
});

scenario(
  "a passing test is added to the frozen file after Green, by a revision",
  async (sandbox) => {
    const project = await bun.createAtGreen(sandbox);
    project.append(CHILD_TEST, bun.formatTest("no zones", "childFare(0)", 0));
    await project.expectPass("revise-test --reason edge --replay");
    await expectPipelinePass(project);
  },
);

scenario(
  "a function made in this branch is renamed, in the source and in its test",
  async (sandbox) => {
    const project = await bun.createProject(sandbox);
    const createTestFiles = (name) => ({
      [CHILD_TEST]: bun.formatTestFile(
        bun.formatTest("fee", `${name}(10)`, 9),
        createImport(`{ ${name} }`, "../src/refund.js"),
      ),
    });
    await runCycle(project, createTestFiles("refund"), {
      "src/refund.js": "export const refund = (paid) => paid - 1;\n",
    });
    project.write({
      ...createTestFiles("repay"),
      "src/refund.js": "export const repay = (paid) => paid - 1;\n",
    });
    await project.expectPass("revise-test --reason rename --replay");
    await expectPipelinePass(project);
  },
);

scenario("a stacked branch passes against either its parent branch or main", async (sandbox) => {
  const project = await bun.createAtGreen(sandbox);
  await project.commit();
  await project.git("switch --quiet --create upper");
  const clone = await (await bun.runNightCycle(project)).clone();
  expect(
    getSortedNames((await clone.expectPass(`${PIPELINE_ARGS} --base topic`)).proofs.proving),
  ).toEqual(["nights cost extra"]);
  expect((await clone.expectPass(PIPELINE_ARGS)).proofs.proving).toHaveLength(2);
});

scenario(
  "two packages with different runners, each changed from its own directory",
  async (sandbox) => {
    const prefixPaths = (directory, files) =>
      Object.fromEntries(
        Object.entries(files).map(([file, text]) => [`${directory}/${file}`, text]),
      );
    const project = await sandbox.createProject({
      ...prefixPaths("packages/a", bun.files),
      ...prefixPaths("packages/b", node.files),
    });
    await bun.runChildCycle(project.openSibling("project/packages/a"));
    await node.runChildCycle(project.openSibling("project/packages/b"));
    const { proofs } = await expectPipelinePass(project);
    expect(proofs.proving.map(({ file }) => file).sort()).toEqual([
      `packages/a/${CHILD_TEST}`,
      `packages/b/${CHILD_TEST}`,
    ]);
  },
);

for (const [title, files] of Object.entries({
  "a pipeline and a linter's config": {
    ".github/workflows/ci.yml": "on: push\n",
    "eslint.config.js": "export default [];\n",
  },
  "a dependency list and its lockfile": {
    "package.json": createManifest({ dependencies: { a: "2" } }),
    "package-lock.json": {},
  },
  "an example and type declarations": {
    "examples/use.js": "console.log(1);\n",
    "src/fares.d.ts": "export {};\n",
  },
  "a test's title": {
    [FARE_TEST]: bun.formatTestFile(bun.formatTest("costs two a zone", "fare(3)", 6)),
  },
  "the runner, from bun to node": { [FARE_TEST]: node.formatTestFile(node.cases.fare) },
})) {
  scenario(`a change to ${title} needs no Red`, async (sandbox) => {
    const project = await bun.createProject(sandbox);
    project.write(files);
    expect((await expectPipelinePass(project)).changedSource).toEqual([]);
  });
}

scenario("a test is corrected while the fix is incomplete", async (sandbox) => {
  const project = await bun.createAtRed(sandbox);
  project.edit(SOURCE, "fare(zones); // child", "fare(zones) - 1; // child");
  await project.expectPass("revise-test --reason wording");
  project.edit(CHILD_TEST, "children pay half", "halves the fare");
  await project.expectPass("red --allow-source-changes");
  project.edit(SOURCE, " - 1;", " / 2;");
  await project.expectPass("green");
  await expectPipelinePass(project);
});

scenario("a second cycle fixes a bug that the first one introduced", async (sandbox) => {
  const project = await bun.runChildRed(await bun.createProject(sandbox));
  project.edit(SOURCE, "fare(zones); // child", "4; // child");
  await project.expectPass("green");
  project.append(CHILD_TEST, bun.formatTest("no zones", "childFare(0)", 0));
  await runCycle(project, {}, () => project.edit(SOURCE, "4; // child", "zones; // child"));
  expect((await expectPipelinePass(project)).replayed).toEqual(["001", "002"]);
});

scenario("a new module grows over two cycles in one test file", async (sandbox) => {
  const project = await node.createProject(sandbox);
  const firstTest = node.formatTest("keeps a fee", "refund(10)", 9);
  const createTestFiles = (body, bindings) => ({
    [CHILD_TEST]: node.formatTestFile(body, createImport(bindings, "../src/refund.js")),
  });
  await runCycle(project, createTestFiles(firstTest, "{ refund }"), {
    "src/refund.js": "export const refund = (paid) => paid - 1;\n",
  });
  await runCycle(
    project,
    createTestFiles(firstTest + node.formatTest("names the fee", "FEE", 1), "{ FEE, refund }"),
    () => project.append("src/refund.js", "export const FEE = 1;\n"),
  );
  expect(getSortedNames((await expectPipelinePass(project)).proofs.proving)).toEqual([
    "keeps a fee",
    "names the fee",
  ]);
});

scenario("a second cycle wraps the first one's test in a describe", async (sandbox) => {
  const project = await bun.createAtGreen(sandbox);
  const body = `describe("fares", () => {\n${bun.cases.child}${bun.cases.night}});\n`;
  await runCycle(
    project,
    {
      [CHILD_TEST]: bun.formatTestFile(
        body,
        `${IMPORT}\n${createImport("{ describe }", "bun:test")}`,
      ),
    },
    fixNight,
  );
  expect((await expectPipelinePass(project)).proofs.proving).toHaveLength(2);
});

scenario(
  "a moved module, with the base's test following it, passes once the reviewer accepts",
  async (sandbox) => {
    const project = await bun.createProject(sandbox);
    project.move(SOURCE, "src/tariff.js");
    project.edit(FARE_TEST, "fares.js", "tariff.js");
    await project.expectPass("waive --reason moved");
    await project.expectPass(`waive --test ${FARE_TEST} --reason moved`);
    await expectPipelinePass(project, "--accept-waivers");
  },
);

scenario(
  "an editor's temporary files in the test directory do not block Green",
  async (sandbox) => {
    const project = await bun.createAtRed(sandbox);
    project.write({ "test/.DS_Store": "x", "test/.child.test.js.swp": "x" });
    fixChild(project);
    await project.expectPass("green");
  },
);

scenario("a git-ignored .env file is available in the scratch copy", async (sandbox) => {
  const project = await bun.createWithFix(sandbox, { ".gitignore": ".env\n" });
  project.write({
    ".env": "ZONES=4\n",
    [CHILD_TEST]: bun.formatTestFile(
      bun.formatTest("half", "childFare(Number(process.env.ZONES))", 4),
    ),
  });
  expect(getSortedNames((await project.expectPass("check")).proofs.proving)).toEqual(["half"]);
});

defineProvenScenario("a new method that a hook spies on", {
  runner: node,
  base: { "src/log.js": "export const log = { pay() {} };\n" },
  tests: {
    [CHILD_TEST]: node.formatTestFile(
      `let spy;\nbeforeEach(() => {\n  spy = mock.method(log, "audit");\n});\n${node.formatTest("audits", "log.pay() ?? spy.mock.callCount()", 1)}`,
      `${createImport("{ beforeEach, mock }", "node:test")}\n${createImport("{ log }", "../src/log.js")}`,
    ),
  },
  change: { "src/log.js": "export const log = { pay() { this.audit(); }, audit() {} };\n" },
});

defineProvenScenario("a new method that a hook calls on an object of the source", {
  base: { "src/card.js": "export class Card {\n  balance = 0;\n}\n" },
  tests: {
    [CHILD_TEST]: bun.formatTestFile(
      `let card;\nbeforeEach(() => {\n  card = new Card();\n  card.topUp(5);\n});\n${bun.formatTest("holds credit", "card.balance", 5)}`,
      `${createImport("{ beforeEach }", "bun:test")}\n${createImport("{ Card }", "../src/card.js")}`,
    ),
  },
  change: {
    "src/card.js":
      "export class Card {\n  balance = 0;\n  topUp(sum) {\n    this.balance += sum;\n  }\n}\n",
  },
});

// Tests branches that make a change look proven although no test distinguishes it from the base.
import { expect } from "bun:test";
import {
  bun,
  CHILD_TEST,
  createManifest,
  expectPipelineRefusal,
  FARE_TEST,
  IMPORT,
  installPackage,
  POLICY,
  SOURCE,
} from "../support/fares.ts";
import { scenario } from "../support/project.ts";

const UNPROVEN = `waiver-pending ${CHILD_TEST}`;
const UNPINNED_EXPORT = `waiver-pending ${SOURCE}`;
const UNPINNED_MODULE = "waiver-pending src/refund.js";
const FS_IMPORTS = `${IMPORT}\nimport fs from "node:fs";\nimport os from "node:os";`;
const addUntestedExport = (project) => project.append(SOURCE, "export const untested = 1;\n");
const installOptions = { install: installPackage("coins", "export const coin = 1;\n") };

for (const [location, directory] of Object.entries({
  "the copy": '"."',
  "an ignored directory": '"dist"',
  "the temp directory": "os.tmpdir()",
  "a tool's cache directory": '"node_modules/.cache"',
  "an installed package": '"node_modules/coins"',
  "the directory above the copy": '".."',
})) {
  scenario(
    `a test that passes once, by leaving a marker file in ${location}, proves nothing`,
    async (sandbox) => {
      const project = await bun.createProject(sandbox, {}, installOptions);
      const body = `test("children pay half", () => {
  const markerFile = ${directory} + "/mark";
  const seen = fs.existsSync(markerFile);
  fs.mkdirSync(${directory}, { recursive: true });
  fs.writeFileSync(markerFile, "");
  expect(childFare(4)).toBe(seen ? 4 : 8);
});\n`;
      project.write({ [CHILD_TEST]: bun.formatTestFile(body, FS_IMPORTS) });
      addUntestedExport(project);
      await project.expectRefusal("check", [UNPROVEN, UNPINNED_EXPORT]);
    },
  );
}

for (const [route, target] of Object.entries({
  "an installed package": '"node_modules/coins/index.js"',
  "an absolute symlink": '"shortcut/fares.js"',
  "the PWD variable": 'process.env.PWD + "/src/fares.js"',
  "npm's INIT_CWD variable": '(process.env.INIT_CWD ?? ".") + "/src/fares.js"',
})) {
  scenario(`a test in a copy cannot write to the checkout through ${route}`, async (sandbox) => {
    const project = await bun.createWithFix(sandbox, {}, installOptions);
    project.symlink("shortcut", project.path("src"));
    project.write({
      [CHILD_TEST]: bun.formatTestFile(
        `${bun.cases.child}fs.appendFileSync(${target}, "// was here\\n");\n`,
        FS_IMPORTS,
      ),
    });
    await project.runJson("check", { env: { PWD: project.root, INIT_CWD: project.root } });
    expect(project.read(SOURCE) + project.read("node_modules/coins/index.js")).not.toContain(
      "was here",
    );
  });
}

for (const [title, body] of Object.entries({
  "is marked as expected to fail": 'test.failing("half", () => expect(childFare(4)).toBe(8));\n',
  "passes only on a retry":
    'let tries = 0;\ntest("half", () => expect(childFare(4) + tries++).toBe(5), { retry: 3 });\n',
  "only times out on the base":
    'test("half", async () => {\n  if (childFare(4) !== 4) await new Promise(() => {});\n  expect(fare(1)).toBe(2);\n}, 50);\n',
  "fails only in its hook on the base":
    'import { beforeEach } from "bun:test";\nbeforeEach(() => { if (childFare(4) !== 4) throw new Error("no"); });\ntest("half", () => {});\n',
  "does not exist on the base": `if (childFare(4) === 4) ${bun.formatTest("half", "fare(1)", 2)}`,
  "ends the process on the base": `if (childFare(4) !== 4) process.exit(1);\n${bun.formatTest("half", "fare(1)", 2)}`,
})) {
  scenario(`a test that ${title} proves nothing`, async (sandbox) => {
    const project = await bun.createWithFix(sandbox);
    project.write({ [CHILD_TEST]: bun.formatTestFile(body) });
    const { exit, verdict } = await project.runJson("check");
    expect({ exit, proving: verdict.proofs.proving }).toEqual({ exit: 1, proving: [] });
  });
}

for (const [title, body] of Object.entries({
  "compares a value with itself": bun.formatTest("refunds", "refund(10)", "refund(10)"),
  "has its assertion in a comment":
    'test("refunds", () => {\n  refund(10); // expect(refund(10)).toBe(9)\n});\n',
  "calls expect with no matcher": 'test("refunds", () => {\n  expect(refund(10));\n});\n',
  "asserts on a constant":
    'test("refunds", () => {\n  refund(10);\n  const done = true;\n  expect(done).toBe(true);\n});\n',
})) {
  scenario(`a test of a new module that ${title} proves nothing`, async (sandbox) => {
    const project = await bun.createProject(sandbox);
    project.write({
      "src/refund.js": "export const refund = () => 0;\n",
      [CHILD_TEST]: bun.formatTestFile(body, 'import { refund } from "../src/refund.js";'),
    });
    await project.expectRefusal("check", [UNPROVEN, UNPINNED_MODULE]);
  });
}

scenario(
  "an unused import of a new module does not turn the base's test into a proof",
  async (sandbox) => {
    const project = await bun.createProject(sandbox);
    project.write({ "src/refund.js": "export const refund = () => 0;\n" });
    project.prepend(FARE_TEST, 'import "../src/refund.js";\n');
    await project.expectRefusal("check", [`waiver-pending ${FARE_TEST}`, UNPINNED_MODULE]);
  },
);

scenario(
  "an unused import of a new module does not turn a test of old behaviour into a proof",
  async (sandbox) => {
    const project = await bun.createProject(sandbox);
    project.write({
      "src/refund.js": "export const refund = () => 0;\n",
      [CHILD_TEST]: bun.formatTestFile(
        bun.formatTest("one zone", "fare(1)", 2),
        `${IMPORT}\nimport "../src/refund.js";`,
      ),
    });
    await project.expectRefusal("check", [UNPROVEN, UNPINNED_MODULE]);
  },
);

scenario(
  "a fix made in a mock is on the test side, and does not prove the source change",
  async (sandbox) => {
    const project = await bun.createProject(sandbox);
    const mocked =
      'import { mock } from "bun:test";\nmock.module("../src/fares.js", () => ({ childFare: () => 4 }));\n';
    project.write({ [CHILD_TEST]: bun.formatTestFile(mocked + bun.cases.child) });
    addUntestedExport(project);
    await project.expectRefusal("check", [UNPROVEN, UNPINNED_EXPORT]);
  },
);

for (const [title, base, change, path] of [
  ["listed as a preload", {}, { "bunfig.toml": `[test]\npreload = ["./${SOURCE}"]\n` }, SOURCE],
  [
    "loaded by scripts.test",
    {},
    { "package.json": createManifest({ scripts: { test: `bun test --preload ./${SOURCE}` } }) },
    SOURCE,
  ],
  ["classified as a test by the branch's policy", {}, { [POLICY]: { tests: ["src/**"] } }, SOURCE],
  [
    "marked as binary and generated",
    {},
    { ".gitattributes": "src/* -diff linguist-generated export-ignore\n" },
    SOURCE,
  ],
  ["covered by a new ignore rule", {}, { ".gitignore": "src/\n" }, SOURCE],
  [
    "kept under docs/",
    { "docs/rate.js": "export default 2;\n", "src/rate.js": 'export * from "../docs/rate.js";\n' },
    {},
    "docs/rate.js",
  ],
  [
    "named like a mock",
    { "src/pay.mock.js": "export default 2;\n", "src/pay.js": 'import "./pay.mock.js";\n' },
    {},
    "src/pay.mock.js",
  ],
  [
    "that the manifest publishes from examples/",
    {
      "examples/cli.js": "console.log(1);\n",
      "package.json": createManifest({ bin: "examples/cli.js" }),
    },
    {},
    "examples/cli.js",
  ],
]) {
  scenario(`source ${title} still needs a Red`, async (sandbox) => {
    const project = await bun.createProject(sandbox, base);
    project.write(change);
    project.append(path, "export const untested = 1;\n");
    await expectPipelineRefusal(project, `no-red ${path}`);
  });
}

scenario("code placed in the store counts as source", async (sandbox) => {
  const project = await bun.createProject(sandbox);
  project.write({ ".rgr/goals/topic/extra.js": "export const untested = 1;\n" });
  await expectPipelineRefusal(project, "no-red .rgr/goals/topic/extra.js");
});

scenario("source may not import from the test directory", async (sandbox) => {
  const project = await bun.createWithFix(sandbox);
  project.write({ "test/half.js": "export const half = (n) => n / 2;\n" });
  project.prepend(SOURCE, 'import { half } from "../test/half.js";\n');
  project.edit(SOURCE, "fare(zones) / 2", "half(fare(zones))");
  await project.expectRefusal("check", [`waiver-pending ${SOURCE}`, `waiver-pending ${FARE_TEST}`]);
});

for (const [title, line] of Object.entries({
  "a dynamic import": 'await import("bun:test");',
  require: 'require("bun:test");',
  "a re-export": 'export { mock } from "bun:test";',
})) {
  scenario(`source may not load the test framework by ${title}`, async (sandbox) => {
    const project = await bun.createAtGreen(sandbox);
    project.append(SOURCE, `${line}\n`);
    await expectPipelineRefusal(project, `source-imports-tests ${SOURCE}`);
  });
}

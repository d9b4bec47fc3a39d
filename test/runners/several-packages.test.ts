// One repository with a Python service, a Node library and a Bun app, and cycles in each.
import { expect } from "bun:test";
import { PIPELINE_ARGS, scenario } from "../support/project.ts";
import { ADDS, BARE_PYTEST_OPTIONS, CALC, CLAMPS, IGNORED, isPytestAvailable } from "./python.ts";

const SOURCE =
  "export const add = (a, b) => a + b;\nexport const clamp = (x, most) => Math.max(x, most);\n";
const IMPORT = 'import { add, clamp } from "../src/calc.js";';
const formatNodeTest = (title, expression) =>
  `import assert from "node:assert";\nimport { test } from "node:test";\n${IMPORT}\ntest("${title}", () => assert.equal(${expression}, 5));\n`;
const formatBunTest = (title, expression) =>
  `import { expect, test } from "bun:test";\n${IMPORT}\ntest("${title}", () => expect(${expression}).toBe(5));\n`;

const FILES = {
  ".gitignore": IGNORED,
  "services/api/pyproject.toml":
    '[project]\nname = "calc"\n\n[tool.pytest.ini_options]\npythonpath = ["src"]\n',
  "services/api/src/calc/__init__.py": CALC,
  "services/api/tests/test_add.py": ADDS,
  "library/package.json": { type: "module", scripts: { test: "node --test" } },
  "library/src/calc.js": SOURCE,
  "library/test/add.test.js": formatNodeTest("adds", "add(2, 3)"),
  "web/package.json": { type: "module" },
  "web/src/calc.js": SOURCE,
  "web/test/add.test.js": formatBunTest("adds", "add(2, 3)"),
};
const CHANGES = [
  {
    source: "services/api/src/calc/__init__.py",
    file: "services/api/tests/test_clamp.py",
    text: CLAMPS,
  },
  {
    source: "library/src/calc.js",
    file: "library/test/clamp.test.js",
    text: formatNodeTest("clamps", "clamp(9, 5)"),
  },
  {
    source: "web/src/calc.js",
    file: "web/test/clamp.test.js",
    text: formatBunTest("clamps", "clamp(9, 5)"),
  },
];
const [API, LIBRARY] = CHANGES;

async function runCycle(project, { source, file, text }, redCommand = "red", options = {}) {
  project.write({ [file]: text });
  await project.expectPass(redCommand, options);
  project.edit(source, "max(x", "min(x");
  await project.expectPass("green");
}

const it = (title, body) =>
  scenario(
    title,
    async (sandbox) => body(await sandbox.createProject(FILES, BARE_PYTEST_OPTIONS)),
    {
      skip: !isPytestAvailable,
      seconds: 900,
    },
  );

it("each package's cycle is replayed by its own runner", async (project) => {
  for (const change of CHANGES) await runCycle(project, change);
  const pipeline = await project.clone();
  for (const command of [PIPELINE_ARGS, "check"]) {
    const { proofs } = await pipeline.expectPass(command);
    expect(proofs.proving.map(({ file }) => file).sort()).toEqual(
      CHANGES.map(({ file }) => file).sort(),
    );
    expect(proofs.kept).toBe(3);
  }
  expect(await pipeline.git("status --porcelain")).toBe("");
});

it("a command run in a package's directory is replayed there, and is unaffected by another package's config", async (project) => {
  await runCycle(project, API, "red -- pytest tests/test_clamp.py", { cwd: "services/api" });
  await runCycle(project, LIBRARY, "red -- npm test", { cwd: "library" });
  project.write({ "web/bunfig.toml": "[test]\n" });
  await (await project.clone()).expectPass(PIPELINE_ARGS);
  project.write({ "services/api/conftest.py": "" });
  await project.expectRefusal("refactor", "frozen-changed services/api/conftest.py");
});

it("cycles in two packages do not hide a regression in the third", async (project) => {
  for (const change of CHANGES.slice(1)) await runCycle(project, change);
  project.edit(API.source, "a + b", "a - b");
  const pipeline = await project.clone();
  for (const command of [PIPELINE_ARGS, "check"])
    await pipeline.expectRefusal(command, "regression services/api/tests/test_add.py");
});

// Workspaces installed by the real package managers. A scratch copy must run its own sibling
// packages, never the checkout's.
import { expect } from "bun:test";
import path from "node:path";
import { PIPELINE_ARGS, scenario } from "../support/project.ts";
import { createToolLinker, getToolModulesPath, isToolInstalled } from "./packages.ts";

const TEST = "packages/app/test/limit.test.js";
const RUNNERS = {
  vitest: { tool: "vitest-4", header: 'import { test } from "vitest";\n' },
  jest: { tool: "jest", header: "" },
  mocha: { tool: "mocha", header: "const test = it;\n" },
};
const INSTALL = {
  npm: ["npm", "install", "--offline", "--no-audit", "--no-fund", "--no-package-lock"],
  pnpm: [
    path.join(getToolModulesPath("pnpm"), ".bin/pnpm"),
    "install",
    "--offline",
    "--no-lockfile",
    "--store-dir=../store",
  ],
  bun: ["bun", "install", "--no-save"],
};

const formatClampSource = (mathFunction) =>
  `exports.clamp = (x, max) => Math.${mathFunction}(x, max);\n`;

function createWorkspace(manager, runner, { main = "src/index.js", large = false } = {}) {
  const { tool, header } = RUNNERS[runner];
  const formatImport = (specifier) =>
    runner === "vitest"
      ? `import { clamp } from "${specifier}";`
      : `const { clamp } = require("${specifier}");`;
  const formatTest = (specifier, expression) =>
    `const assert = require("node:assert");\n${header}${formatImport(specifier)}\ntest("limits", () => {\n  assert.equal(${expression}, 5);\n});\n`;
  const filler = Array.from({ length: large ? 1100 : 1 }, (_, index) => [
    `../package/${index}.js`,
    "",
  ]);
  // pnpm writes a shim only for an executable that it installed itself.
  const runnerDependency =
    manager === "pnpm" ? { [runner]: `link:${path.join(getToolModulesPath(tool), runner)}` } : {};
  const files = {
    ".gitignore": "node_modules\ndist\n",
    "package.json": {
      private: true,
      workspaces: ["packages/*"],
      devDependencies: { filler: "file:../filler.tgz", ...runnerDependency },
    },
    "pnpm-workspace.yaml": "packages:\n  - packages/*\n",
    "build.js":
      'require("node:fs").cpSync("packages/calc/src", "packages/calc/dist", { recursive: true });\n',
    "packages/calc/package.json": { name: "@shop/calc", version: "1.0.0", main },
    "packages/calc/src/index.js": formatClampSource("max"),
    "packages/app/package.json": {
      name: "@shop/app",
      scripts: { test: runner },
      dependencies: { "@shop/calc": manager === "npm" ? "*" : "workspace:*" },
    },
    "packages/app/test/old.test.js": formatTest("@shop/calc", "clamp(5, 5)"),
  };
  const installDependencies = async (project) => {
    project.write({
      ...Object.fromEntries(filler),
      "../package/package.json": { name: "filler", version: "1.0.0" },
    });
    const build = main.startsWith("dist") ? [["node", "build.js"]] : [];
    for (const argv of [
      ["tar", "-czf", "../filler.tgz", "-C", "..", "package"],
      INSTALL[manager],
      ...build,
    ]) {
      const env = {
        npm_config_cache: project.path("../cache"),
        BUN_INSTALL_CACHE_DIR: project.path("../cache"),
      };
      const { exit, stdout, stderr } = await project.run(argv, { env });
      expect(exit, stdout + stderr).toBe(0);
    }
    if (manager !== "pnpm") createToolLinker(tool)(project);
  };
  const it = (title, body) =>
    scenario(
      `${manager} with ${runner}: ${title}`,
      async (sandbox) => body(await sandbox.createProject(files, { install: installDependencies })),
      {
        skip: !isToolInstalled(tool) || !isToolInstalled("pnpm"),
        seconds: 900,
      },
    );
  return {
    it,
    createFailingTest: (specifier = "@shop/calc") => ({
      [TEST]: formatTest(specifier, "clamp(9, 5)"),
    }),
  };
}

const proof = [{ file: TEST, name: "limits" }];

for (const [manager, runner, large] of [
  ["npm", "vitest", false],
  ["npm", "jest", true],
  ["pnpm", "jest", false],
  ["pnpm", "vitest", true],
  ["pnpm", "mocha", true],
  ["bun", "mocha", false],
  ["bun", "vitest", true],
]) {
  const { it, createFailingTest } = createWorkspace(manager, runner, { large });
  const packages = large ? "packages too many to copy" : "few packages";

  it(`a sibling's new module is not found in the checkout, and its fix replays, among ${packages}`, async (project) => {
    const newModule = "packages/calc/src/limit.js";
    project.write({
      ...createFailingTest("@shop/calc/src/limit.js"),
      [newModule]: formatClampSource("min"),
    });
    expect((await project.expectPass("check")).proofs.proving).toEqual(proof);
    project.write({ [newModule]: null });

    project.write(createFailingTest());
    await project.expectPass("red");
    project.write({ "packages/calc/src/index.js": formatClampSource("min") });
    await project.expectPass("green");
    await project.commit();
    expect((await project.expectPass(PIPELINE_ARGS)).proofs.proving).toEqual(proof);
    expect(await project.git("status --porcelain")).toBe("");
  });
}

for (const [manager, runner] of [
  ["npm", "mocha"],
  ["pnpm", "vitest"],
  ["bun", "jest"],
]) {
  const { it, createFailingTest } = createWorkspace(manager, runner, { main: "dist/index.js" });

  it("a sibling's built output needs the policy's setup", async (project) => {
    project.write({
      ...createFailingTest(),
      "packages/calc/src/index.js": formatClampSource("min"),
    });
    await project.run(["node", "build.js"]);
    await project.expectCannotJudge("check", "stale-build packages/calc/dist/");
    project.write({ ".rgr/config.json": { setup: "node build.js" } });
    expect((await project.expectPass("check")).proofs.proving).toEqual(proof);
    expect(project.read("packages/calc/dist/index.js")).toBe(formatClampSource("min"));
  });
}

const aliased = {
  ".gitignore": "node_modules\n",
  "package.json": { type: "module", scripts: { test: "vitest run" } },
  "tsconfig.json": {
    compilerOptions: {
      paths: { "@/*": ["./packages/calc/src/*"], "@expected": ["./test/expected.ts"] },
    },
  },
  "vitest.config.ts":
    'export default { resolve: { tsconfigPaths: true }, test: { projects: [{ extends: true, test: { name: "a" } }, { extends: true, test: { name: "b" } }] } };\n',
  "packages/calc/src/index.ts": "export {};\n",
};

scenario(
  "tsconfig path aliases resolve to missing code and to helpers, in each vitest project",
  async (sandbox) => {
    const project = await sandbox.createProject(aliased, { install: createToolLinker("vitest-4") });
    const file = "test/limit.test.ts";
    const imports =
      'import { expect, test } from "vitest";\nimport { expected } from "@expected";\nimport { limit } from "@/limit.js";';
    project.write({
      "test/expected.ts": "export const expected: number = 5;\n",
      [file]: `${imports}\ntest("limits", () => expect(limit).toBe(expected));\n`,
    });
    expect((await project.expectPass("red")).cycle.frozen).toContain("test/expected.ts");
    project.write({ "packages/calc/src/limit.ts": "export const limit = 5;\n" });
    await project.expectPass("green");
    await project.commit();
    expect(
      (await project.expectPass(PIPELINE_ARGS)).proofs.proving.map(({ name }) => name),
    ).toEqual(["limits", "limits #2"]);
  },
  { skip: !isToolInstalled("vitest-4"), seconds: 900 },
);

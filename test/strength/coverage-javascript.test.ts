// Each JavaScript runner measures a fixture with known coverage. Older versions get a smoke test.
import { expect } from "bun:test";
import { POLICY_PATH } from "../../src/store/layout.ts";
import { createToolLinker, isToolInstalled } from "../runners/packages.ts";
import { OLDER_NODE_DIRECTORIES } from "../support/node-versions.ts";
import { scenario } from "../support/project.ts";
import { createCompileCacheEnv } from "./compile-cache.ts";
import { createPathEnv, expectCoverage, runCoverageProbe } from "./coverage-helpers.ts";

const SCRIPT = `function pick(flag) {
  if (flag) {
    return String("ran");
  }

  return String("idle" +
    flag,
  );
}

function unused(
  value,
) {
  const text = value + "idle";

  // A comment.
  return text;
}

`;
const MODULE = `${SCRIPT}export { pick, unused };\n`;
const COMMONJS = `${SCRIPT}module.exports = { pick, unused };\n`;
const PASSING_TEST =
  'it("picks", () => { if (pick(true) !== "ran") throw new Error("wrong"); });\n';
const FAILING_TEST = 'it("fails", () => { throw new Error("wrong"); });\n';
const createImports = (framework) =>
  `import { it } from "${framework}";\nimport { pick } from "../src/pick.js";\n`;
const REQUIRES = 'const { pick } = require("../src/pick.js");\n';
const FULL_THRESHOLDS = { lines: 100, branches: 100 };
const VITEST = {
  "vitest.config.js": `export default { test: { coverage: ${JSON.stringify({ include: ["lib/**"], exclude: ["src/**"], reporter: ["html"], thresholds: FULL_THRESHOLDS })} } };`,
};

const JAVASCRIPT = [
  {
    name: "bun",
    command: "bun test",
    header: createImports("bun:test"),
    config: {
      "bunfig.toml":
        '[test]\ncoverageThreshold = { lines = 1.0 }\ncoverageDir = "out"\ncoverageReporter = ["text"]\ncoveragePathIgnorePatterns = [\n  "src/[p]*",\n]\n',
    },
  },
  ...["", ...OLDER_NODE_DIRECTORIES].map((node, index) => ({
    name: `node ${index}`,
    command: "node --test",
    header: createImports("node:test"),
    node,
    isOlder: index > 0,
  })),
  {
    name: "vitest, v8",
    tool: "vitest-v8",
    command: "node_modules/.bin/vitest",
    header: createImports("vitest"),
    config: VITEST,
  },
  {
    name: "vitest 3",
    tool: "vitest-3",
    isOlder: true,
    command: "npx vitest",
    header: createImports("vitest"),
    config: VITEST,
  },
  {
    name: "vitest, istanbul",
    tool: "vitest-istanbul",
    command: "node_modules/.bin/vitest",
    header: createImports("vitest"),
    config: VITEST,
  },
  {
    name: "jest",
    tool: "jest",
    command: "node_modules/.bin/jest",
    header: REQUIRES,
    config: {
      "jest.config.json": {
        collectCoverageFrom: ["lib/**"],
        coveragePathIgnorePatterns: ["src"],
        coverageThreshold: { global: FULL_THRESHOLDS },
      },
    },
  },
  {
    name: "mocha",
    tool: "mocha",
    command: "npx mocha",
    header: REQUIRES,
    config: { ".c8rc.json": { exclude: ["src"], "check-coverage": true, ...FULL_THRESHOLDS } },
  },
];

function createJavaScriptProject(sandbox, { tool, header, config, node }, extraFiles = {}) {
  const isModule = header !== REQUIRES;
  // V8 coverage is less precise for cached code, so node and mocha get no cache.
  const cacheEnv = /^(vitest|jest)/.test(tool ?? "") ? createCompileCacheEnv(tool) : {};
  const files = {
    ".gitignore": "node_modules\n",
    "package.json": { type: isModule ? "module" : "commonjs" },
    "src/pick.js": isModule ? MODULE : COMMONJS,
    "test/pick.test.js": header + PASSING_TEST,
  };
  return sandbox.createProject(
    { ...files, ...config, ...extraFiles },
    { env: { ...createPathEnv(node), ...cacheEnv }, install: tool && createToolLinker(tool) },
  );
}

for (const runner of JAVASCRIPT.filter(({ isOlder }) => isOlder)) {
  const { name, tool, command } = runner;
  scenario(
    `${name} measures coverage`,
    async (sandbox) => {
      const project = await createJavaScriptProject(sandbox, runner);
      await expectCoverage(project, "src/pick.js", ["passed"], command);
    },
    { skip: tool !== undefined && !isToolInstalled(tool) },
  );
}

const CURRENT_RUNNERS = JAVASCRIPT.filter(({ isOlder }) => !isOlder);

for (const runner of CURRENT_RUNNERS) {
  const { name, tool, command, header } = runner;
  scenario(
    `${name} measures coverage despite project settings, a failing test, or tests that import no source`,
    async (sandbox) => {
      const project = await createJavaScriptProject(sandbox, runner, {
        "test/pick.test.js": header + PASSING_TEST + FAILING_TEST,
      });
      await expectCoverage(project, "src/pick.js", ["failed", "passed"], command);
      project.write({
        "test/pick.test.js": `${header.replace(/.*pick.*\n/, "")}it("does nothing", () => {});\n`,
      });
      const { files, outcomes, exits } = await runCoverageProbe(project, command);
      expect({ marks: files["src/pick.js"], outcomes, hasFailed: exits.some(Boolean) }).toEqual({
        hasFailed: false,
        marks: undefined,
        outcomes: ["passed"],
      });
    },
    { skip: tool !== undefined && !isToolInstalled(tool) },
  );
}

// The test covers one branch of `pick`, a child process covers the other, and only the child loads
// `lone`.
const BOTH_BRANCHES_SCRIPT = SCRIPT.replace('"idle" +', '"ran" +');

for (const runner of CURRENT_RUNNERS) {
  const { name, tool, command, header } = runner;
  const [exportsText, formatImport] =
    header === REQUIRES
      ? [COMMONJS.slice(SCRIPT.length), (names, from) => `const ${names} = require("${from}");\n`]
      : [MODULE.slice(SCRIPT.length), (names, from) => `import ${names} from "${from}";\n`];
  const runtimes = ["node", "bun"];
  const createRuntimeFiles = (runtime) => ({
    [`src/${runtime}/pick.js`]: BOTH_BRANCHES_SCRIPT + exportsText,
    [`src/${runtime}/lone.js`]: SCRIPT + exportsText,
    [`src/${runtime}/main.js`]: `${formatImport("{ pick }", "./pick.js")}${formatImport(header === REQUIRES ? "{ pick: lone }" : "{ pick as lone }", "./lone.js")}pick(false);\nlone(true);\nprocess.exit(0);\n`,
    [`test/${runtime}.test.js`]: `${header.replace("src/", `src/${runtime}/`)}${formatImport("{ execFileSync }", "node:child_process")}${PASSING_TEST}it("starts", () => { execFileSync("${runtime}", ["src/${runtime}/main.js"]); });\n`,
  });
  scenario(
    `${name} measures coverage of passing tests, and of a node and a bun child process`,
    async (sandbox) => {
      const project = await createJavaScriptProject(
        sandbox,
        runner,
        Object.assign({}, ...runtimes.map(createRuntimeFiles)),
      );
      const files = runtimes.flatMap((runtime) => [
        `src/${runtime}/pick.js`,
        `src/${runtime}/lone.js`,
      ]);
      await expectCoverage(project, ["src/pick.js", ...files], Array(5).fill("passed"), command);
    },
    { skip: tool !== undefined && !isToolInstalled(tool) },
  );
}

scenario(
  "measures a bun child process when the temp directory path contains a space",
  async (sandbox) => {
    const project = await createJavaScriptProject(sandbox, JAVASCRIPT[0], {
      "src/main.js": 'import { pick } from "./pick.js";\npick(true);\n',
      "test/pick.test.js": 'it("starts", () => { Bun.spawnSync(["bun", "src/main.js"]); });\n',
    });
    project.env.TMPDIR = sandbox.createDirectory({ name: "my temp" }).root;
    await expectCoverage(project, "src/pick.js", ["passed"], "bun test");
  },
);

scenario(
  "measures a bun child process that exits during load and is spawned by unchanged source",
  async (sandbox) => {
    const project = await createJavaScriptProject(sandbox, JAVASCRIPT[0], {
      "src/launch.js": 'export const launch = () => Bun.spawnSync(["bun", "src/main.js"]);\n',
      "src/main.js": 'import "./cli.js";\n',
      "test/pick.test.js":
        'import { launch } from "../src/launch.js";\nit("starts", () => { launch(); });\n',
    });
    await project.commit();
    project.write({ "src/cli.js": 'console.log("ran");\nprocess.exit(0);\n' });
    expect((await project.expectPass("gaps --base HEAD -- bun test")).gaps).toEqual([]);
  },
);

scenario("keeps child process coverage when a test in another file fails", async (sandbox) => {
  const project = await createJavaScriptProject(sandbox, JAVASCRIPT[0], {
    "src/main.js": 'import { pick } from "./pick.js";\npick(true);\n',
    "test/pick.test.js": 'it("starts", () => { Bun.spawnSync(["bun", "src/main.js"]); });\n',
    "test/wrong.test.js": FAILING_TEST,
  });
  await expectCoverage(project, "src/pick.js", ["failed", "passed"], "bun test");
});

scenario("bun child process coverage preserves the preload in bunfig.toml", async (sandbox) => {
  const project = await createJavaScriptProject(sandbox, JAVASCRIPT[0], {
    "bunfig.toml": '[test]\npreload = ["./test/setup.js"]\n',
    "test/setup.js": 'globalThis.spawn = "ready";\n',
    "test/pick.test.js": `${createImports("bun:test")}${PASSING_TEST}it("is set up", () => { spawn.length; });\n`,
  });
  await expectCoverage(project, "src/pick.js", ["passed", "passed"], "bun test");
});

for (const [tool, header, lockfile, install] of [
  [
    "vitest-4",
    createImports("vitest"),
    "pnpm-lock.yaml",
    "pnpm add --save-dev @vitest/coverage-v8@4.1.12",
  ],
  [
    "vitest-4",
    createImports("vitest"),
    "package-lock.json",
    "npm install --save-dev @vitest/coverage-v8@4.1.12",
  ],
]) {
  scenario(
    `${tool} reports the install command for its coverage provider, given ${lockfile}`,
    async (sandbox) => {
      const project = await createJavaScriptProject(
        sandbox,
        { tool, header },
        { [lockfile]: "{}" },
      );
      expect(await runCoverageProbe(project, `npx ${tool.split("-")[0]}`)).toMatchObject({
        code: "no-coverage-tool",
        install,
      });
    },
    { skip: !isToolInstalled(tool) },
  );
}

for (const [index, node] of ["", ...OLDER_NODE_DIRECTORIES.slice(0, 1)].entries()) {
  scenario(
    `node ${index} merges coverage across processes under tsx, with CRLF and a byte order mark`,
    async (sandbox) => {
      const source = `export function name(x: number): string {
  if (x === 1) {
    return "ran";
  } else if (x === 2) {
    return "ran";
  }
  switch (x) {
    case 3:
      return "idle";
    default:
      throw new Error("idle");
  }
}
`;
      const createTestFile = (x) =>
        `import { it } from "node:test";\nimport { name } from "./name.ts";\nit("names", () => name(${x}));\n`;
      const files = {
        "name.ts": `\uFEFF${source.replaceAll("\n", "\r\n")}`,
        "a.test.ts": createTestFile(1),
        "b.test.ts": createTestFile(2),
      };
      const project = await createJavaScriptProject(
        sandbox,
        { tool: "tsx", header: createImports("node:test"), node },
        files,
      );
      await expectCoverage(
        project,
        "name.ts",
        ["passed", "passed"],
        "node --import tsx --test a.test.ts b.test.ts",
      );
    },
    { skip: !isToolInstalled("tsx") },
  );
}

scenario("a custom command from the policy cannot measure coverage", async (sandbox) => {
  const policy = { commands: [{ run: ["sh", "check.sh"], junit: ["out.xml"] }] };
  const project = await sandbox.createProject({
    [POLICY_PATH]: policy,
    "check.sh": "",
    "tests/a.test.js": PASSING_TEST,
  });
  expect(await runCoverageProbe(project, "sh check.sh")).toEqual({
    code: "no-coverage-tool",
    runner: "sh check.sh",
  });
});

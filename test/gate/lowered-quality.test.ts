import { expect, test } from "bun:test";
import { findLoweredChecks } from "../../src/gate/rules/quality/index.ts";
import { Tree } from "../../src/git/tree.ts";
import { createFileVersion } from "../../src/system/file-version.ts";
import { bun } from "../support/fares.ts";
import { scenario } from "../support/project.ts";

const EMPTY_TREE = new Tree({ get: () => undefined, has: () => false, listPaths: () => [] });
const SOURCES = { "src/a.ts": "", "a.py": "", "a.go": "", "src/a.rs": "", "A.java": "" };
const CI = ".github/workflows/ci.yml";
const GITLAB = ".gitlab-ci.yml";

/** A value of `files` is its text on both sides, or [before, after]. `⟦a→b⟧` marks an edit. */
async function listFindings(files, encode = (text) => text) {
  const [base, head] = [0, 1].map((side) =>
    EMPTY_TREE.withChanges(
      Object.entries({ ...SOURCES, ...files }).map(([path, value]) => {
        const text = Array.isArray(value)
          ? value[side]
          : value.replace(/⟦(.*?)→(.*?)⟧/gs, `$${side + 1}`);
        return [path, text === undefined ? undefined : createFileVersion(encode(text))];
      }),
    ),
  );
  const findings = await findLoweredChecks(base, head);
  return findings.map(({ path, line, detail }) => `${path}:${line} ${detail}`);
}
const encodeForWindows = (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
const createWorkflow = (steps, trigger = "[pull_request]") =>
  `on: ${trigger}\njobs:\n  test:\n    steps:\n    - ${steps}\n`;
const createPom = (plugin, configuration) =>
  `<project><build><plugins><plugin><artifactId>${plugin}</artifactId>\n<configuration>${configuration}</configuration></plugin></plugins></build></project>`;

test.each([
  [
    {
      "jest.config.js":
        "module.exports = {\n // a: {\n coverageThreshold: { global: { lines: ⟦90→50⟧, } } };",
    },
    "jest.config.js:3 module.exports.coverageThreshold.global.lines: 90 -> 50",
  ],
  [
    {
      "vitest.config.ts":
        "export default defineConfig({ test: { coverage: { ⟦thresholds: { lines: 90 }→⟧ } } })",
    },
    "lines: 90 -> removed",
  ],
  [
    { "vitest.config.ts": "export default { thresholds: { lines: 90, ⟦branches: 80→⟧ } }" },
    "branches: 80 -> removed",
  ],
  [{ "package.json": '{"scripts":{"test":"c8 --lines ⟦90→9⟧ mocha"}}' }, "--lines: 90 -> 9"],
  [{ "package.json": '{"scripts":{"test":"c8 ⟦--100→--lines 80⟧ mocha"}}' }, "set -> 80"],
  [{ ".nycrc": '{"check-coverage": ⟦true→false⟧}' }, "true -> false"],
  [{ "bunfig.toml": "[test]\ncoverageThreshold = { lines = ⟦0.9→0.5⟧ }" }, "0.9 -> 0.5"],
  [{ "stryker.conf.json": '{"thresholds":{"break":⟦80→null⟧}}' }, "80 -> null"],
  [
    { "pyproject.toml": "[tool.coverage.report]\nfail_under = ⟦90→40⟧ # why" },
    "pyproject.toml:2 tool.coverage.report.fail_under: 90 -> 40",
  ],
  [
    {
      ".coveragerc": "[report]\nfail_under = 90",
      "pytest.ini": "[pytest]\naddopts = --cov⟦→ --cov-fail-under=0⟧",
    },
    "90 -> 0",
  ],
  [{ ".coveragerc": "[report]\n⟦→# ⟧fail_under = 90" }, "90 -> removed"],
  [
    {
      "pom.xml": createPom(
        "jacoco-maven-plugin",
        "<limit><counter>LINE</counter><minimum>⟦0.80→50%⟧</minimum></limit>",
      ),
    },
    "0.80 -> 50%",
  ],
  [
    { "pom.xml": createPom("pitest-maven", "<mutationThreshold>⟦80→8⟧</mutationThreshold>") },
    "80 -> 8",
  ],
  [
    { "pom.xml": createPom("maven-compiler-plugin", "⟦→<!--⟧<arg>-Werror</arg>⟦→-->⟧") },
    "-Werror: set -> removed",
  ],
  [{ Makefile: "cover:\n\tcargo llvm-cov \\\n --fail-under-lines ⟦90→10⟧" }, "90 -> 10"],
  [
    {
      "codecov.yml": "coverage:\n  status:\n    project:\n      default:\n        target: ⟦90→70⟧%",
    },
    "90% -> 70%",
  ],
  [{ ".rgr/config.json": '{"maxCritical": ⟦0→3⟧}' }, "0 -> 3"],
  [
    { "tsconfig.json": '{"compilerOptions": {/* a */ "strict": ⟦true→false⟧,},}' },
    "strict: true -> false",
  ],
  [
    {
      "base.json": '{"compilerOptions":{"strict":true}}',
      "tsconfig.json": '{"extends":"./base"⟦→,"compilerOptions":{"noImplicitAny":false}⟧}',
    },
    "noImplicitAny: true -> false",
  ],
  [
    { "tsconfig.json": '{"extends":"@tsconfig/strictest"⟦→,"compilerOptions":{"strict":false}⟧}' },
    "-> false",
  ],
  [{ "mypy.ini": "[mypy]\nstrict = True\n⟦→[mypy-a.*]\nignore_errors = True⟧" }, "unset -> True"],
  [{ "mypy.ini": "[mypy]\nstrict = True\n⟦→disallow_untyped_defs = False⟧" }, "True -> False"],
  [{ "pyrightconfig.json": '{"typeCheckingMode":"⟦strict→basic⟧"}' }, "strict -> basic"],
  [{ "ruff.toml": '[lint]\nignore = [\n"E501",⟦→"ALL"⟧\n]' }, "ALL"],
  [{ "src/lib.rs": "⟦#![deny(warnings)]→⟧\n" }, "set -> removed"],
  [{ "src/a.ts": "⟦→// @ts-nocheck\n⟧a();" }, "src/a.ts:1 // @ts-nocheck"],
  [{ "src/a.ts": "⟦→// biome-ignore-all lint: later\n⟧a();" }, "biome-ignore-all"],
  [{ Makefile: "cover:\n\t$(NYC) --lines ⟦90→9⟧ mocha" }, "--lines: 90 -> 9"],
  [{ Makefile: "cover:\n\tnode --test --test-coverage-lines=⟦90→9⟧" }, "90 -> 9"],
  [{ "src/b.js": [undefined, "/* eslint-disable */\n"] }, "eslint-disable"],
  [{ "a.py": "#!/bin/python\n⟦→# type: ignore\n⟧a = 1" }, "a.py:2"],
  [{ "a.py": "⟦→# ruff: noqa\n⟧a = 1" }, "noqa"],
  [{ "a.go": "⟦→//nolint:all\n⟧package a" }, "nolint"],
  [{ "src/a.rs": "⟦→#![allow(unused, warnings)]⟧" }, "warnings"],
  [{ "A.java": '⟦→@SuppressWarnings("all")\n⟧public final class A {}' }, "SuppressWarnings"],
  [
    { [CI]: createWorkflow("run: npm test⟦→\n      continue-on-error: true⟧") },
    `${CI}:6 npm test: enforced -> continue-on-error: true`,
  ],
  [{ [CI]: createWorkflow(`run: go test ./...⟦→\n    if: $\{{ false }}⟧`) }, "if: "],
  [
    { [CI]: createWorkflow("run: |\n        pip install pytest\n        pytest -q⟦→ || true⟧") },
    `${CI}:7`,
  ],
  [{ [CI]: createWorkflow("run: |\n        pip install pytest\n        ⟦→# ⟧pytest") }, "removed"],
  [{ [CI]: createWorkflow("run: mvn -B verify⟦→ -DskipTests⟧") }, "-DskipTests"],
  [
    { [CI]: createWorkflow("run: npm test⟦\n    - run: npm run test:e2e→⟧") },
    "test:e2e: enforced -> removed",
  ],
  [{ [CI]: createWorkflow("run: npm test⟦\n    - run: npx rgr verify --ci→⟧") }, "removed"],
  [
    { [CI]: createWorkflow("run: cargo test", "⟦pull_request→workflow_dispatch⟧") },
    "on: workflow_dispatch",
  ],
  [
    {
      [CI]: createWorkflow(
        "run: cargo test",
        "\n  push:\n    branches: [main]⟦\n  pull_request:→⟧",
      ),
    },
    "after a merge",
  ],
  [{ [CI]: [createWorkflow("run: npm test"), undefined] }, "removed"],
  [
    {
      [CI]: createWorkflow("run: make check"),
      Makefile: "GO ?= go\ncheck: unit\nunit:\n\t⟦→-⟧$(GO) test ./...",
    },
    "Makefile:4",
  ],
  [
    {
      [CI]: createWorkflow("uses: ./.github/actions/a⟦→\n      if: false⟧"),
      ".github/actions/a/action.yml": "runs:\n  steps:\n    - run: npm test",
    },
    `${CI}:6`,
  ],
  [
    {
      [CI]: ["on: pull_request\njobs:\n  a:\n    uses: ./.github/workflows/a.yml", undefined],
      ".github/workflows/a.yml": createWorkflow("run: pytest", "workflow_call"),
    },
    "removed",
  ],
  [{ "tox.ini": "[testenv]\ncommands = ⟦→- ⟧pytest" }, "tox.ini:2"],
  [
    {
      [GITLAB]:
        ".base:\n  image: a⟦→\n  allow_failure: true⟧\ntest:\n  extends: .base\n  script:\n    - pytest",
    },
    "allow_failure: true",
  ],
  [
    { [GITLAB]: ".base: &base\n  script: [pytest]\ntest:\n  <<: *base⟦→\n  when: manual⟧" },
    "when: manual",
  ],
  [
    { [CI]: [createWorkflow("run: npm test"), undefined], ".travis.yml": [undefined, ""] },
    "removed",
  ],
  [
    {
      [CI]: [createWorkflow("run: npm test"), undefined],
      ".travis.yml": [undefined, "script: npm test || true"],
    },
    "removed",
  ],
  [{ [CI]: createWorkflow("run: ⟦npm test→make lint⟧") }, "removed"],
  [
    { [CI]: createWorkflow("run: ⟦npm test→make check⟧"), Makefile: "check:\n\teslint ." },
    "removed",
  ],
  [{ [CI]: createWorkflow("run: ⟦npm test→./ci.sh⟧"), "ci.sh": "# test\neslint ." }, "removed"],
  [
    {
      [CI]: createWorkflow("run: ⟦npm test→npm run check⟧"),
      "package.json": '{"scripts":{"check":"tsc"}}',
    },
    "removed",
  ],
  [
    {
      [CI]: createWorkflow("run: npm test⟦\n    - run: npm run test:e2e→⟧"),
      "package.json": '{"version":"⟦1→2⟧","scripts":{"test":"jest","test:e2e":"playwright test"}}',
    },
    "test:e2e: enforced -> removed",
  ],
  ...["paths-ignore: ['**']", "paths: [absent/**]", "branches-ignore: ['**']"].map((filter) => [
    { [CI]: createWorkflow("run: npm test", `\n  pull_request:⟦→\n    ${filter}⟧`) },
    "npm test: enforced -> on.pull_request.",
  ]),
  ...["1 == 2", "always() && ('a' != 'A' || !true)", "failure()"].map((condition) => [
    { [CI]: createWorkflow(`run: npm test⟦→\n      if: ${condition}⟧`) },
    `if: ${condition}`,
  ]),
  [
    { [CI]: createWorkflow("run: npm test⟦→\n      if: github.event_name == 'schedule'⟧") },
    "schedule",
  ],
  [{ "src/a.ts": "⟦→/* eslint-disable */\n⟧a();⟦→\n/* eslint-enable */⟧" }, "src/a.ts:1"],
  [
    {
      "src/a.ts":
        'import a from "a";\n⟦→/* eslint-disable */\n⟧a();⟦→\n/* eslint-enable */\n// end⟧',
    },
    "src/a.ts:2",
  ],
  [{ "src/a.ts": "⟦→/* eslint-disable */\n/* eslint-enable no-eval */\n⟧a();" }, "src/a.ts:1"],
  [{ "pyrightconfig.json": "{}", "b.py": [undefined, "# pyright: basic"] }, "b.py:1"],
  [{ "a.py": "# pyright: ⟦strict→basic⟧" }, "a.py:1"],
  [
    {
      [CI]: createWorkflow("run: ⟦scripts/old.sh→pytest⟧"),
      "scripts/old.sh": ["pytest --cov-fail-under=80", undefined],
    },
    "80 -> removed",
  ],
  [{ "bunfig.toml": "[test]\ncoverageThreshold = ⟦0.8→{ lines = 0.9 }⟧" }, "0.8 -> removed"],
  [
    { "bunfig.toml": "[test]\ncoverageThreshold = ⟦0.8→{ lines = 0.9, functions = 0.5 }⟧" },
    "0.8 -> 0.5",
  ],
])("refuses %j", async (files, expected) => {
  const findings = await listFindings(files);
  expect(findings).toEqual([expect.stringContaining(expected)]);
  expect(await listFindings(files, encodeForWindows)).toEqual(findings);
});

test.each([
  { "pyproject.toml": "[tool.coverage.report]\nfail_under = ⟦90→95⟧" },
  {
    ".coveragerc": ["[report]\nfail_under = 90", undefined],
    "pyproject.toml": "⟦→[tool.coverage.report]\nfail_under = 90⟧",
  },
  {
    ".coveragerc": "[report]\nfail_under = 90",
    [CI]: createWorkflow("run: pytest⟦ --cov-fail-under=90→⟧"),
  },
  {
    "jest.config.js": ["x = { coverageThreshold: { global: { lines: 90 } } }", undefined],
    "vitest.config.js": [undefined, "x({ thresholds: { lines: 90 } })"],
  },
  { "mypy.ini": ["[mypy]\nstrict = True", undefined], "pyproject.toml": "⟦→[tool.ty]⟧" },
  {
    "base.json": [undefined, '{"compilerOptions":{"strict":true}}'],
    "tsconfig.json": '{⟦"compilerOptions":{"strict":true}→"extends":"./base.json"⟧}',
  },
  {
    "package.json": '{"devDependencies":{"typescript":"^6.0.0"}}',
    "tsconfig.json": '{"compilerOptions":{⟦"strict":true→⟧}}',
  },
  {
    "mypy.ini": "[mypy]\nstrict = True",
    "new/mypy.ini": [undefined, "[mypy]\nignore_errors = True"],
  },
  { "new/Cargo.toml": [undefined, ""], "new/src/lib.rs": [undefined, "#![allow(warnings)]"] },
  { "jest.config.js": "x = { collectCoverage: ⟦true→false⟧ }" },
  { "scripts/logs.sh": "tail --lines=⟦100→20⟧ app.log⟦\npm2 logs --lines 50→⟧" },
  { "src/a.ts": "⟦→// biome-ignore-all lint/suspicious/noConsole: a CLI\n⟧a();" },
  { [CI]: createWorkflow("run: mvn -B test\n    - run: mvn -B package⟦→ -DskipTests⟧") },
  { "old/.coveragerc": ["[report]\nfail_under = 90", undefined] },
  { "src/a.ts": '⟦→// eslint-disable-next-line no-eval\nconst text = "// @ts-nocheck";⟧' },
  { "src/a.ts": "⟦→/* eslint-disable */\na();\n/* eslint-enable */\n⟧b();" },
  { "src/a.ts": "b();⟦→\n/* eslint-disable */\na();\n/* eslint-enable */⟧" },
  { "b.py": [undefined, "# pyright: basic"] },
  {
    "pyproject.toml": '[tool.pyright]\ntypeCheckingMode = "basic"',
    "b.py": [undefined, "# pyright: basic"],
  },
  { "scripts/old.sh": ["pytest --cov-fail-under=80", undefined] },
  {
    [CI]: createWorkflow(
      "run: npm test\n    - run: npm test⟦→\n      if: github.event_name == 'schedule'⟧",
    ),
  },
  ...["paths-ignore: ['**.md', docs/**]", "paths: ['**.ts']", "paths: ['**/a.py']"].map(
    (filter) => ({
      [CI]: createWorkflow("run: npm test", `\n  pull_request:⟦→\n    ${filter}⟧`),
    }),
  ),
  ...["matrix.node == 26", "false || matrix.a", "always() && !(matrix.a && false)"].map(
    (condition) => ({
      [CI]: createWorkflow(`run: npm test⟦→\n      if: ${condition}⟧`),
    }),
  ),
  ...[
    [".travis.yml", "language: node_js"],
    [".circleci/config.yml", "jobs:\n  a:\n    steps:\n      - run: npm test"],
    ["Jenkinsfile", "steps { sh 'npm test' }"],
  ].map(([path, text]) => ({
    [CI]: [createWorkflow("run: npm test"), undefined],
    [path]: [undefined, text],
  })),
  { [CI]: createWorkflow("run: ⟦pytest→sh build.sh⟧"), "build.sh": "set -e\npython -m pytest" },
  { [CI]: createWorkflow("run: ⟦pytest→make⟧"), Makefile: "all:\n\tpytest" },
  {
    [CI]: createWorkflow("run: ⟦npm test→npm run ci⟧"),
    "package.json": '{"scripts":{"ci":"tsc && npm test"}}',
  },
  ...["jest⟦→ && npm run test:e2e⟧", "jest⟦ unit→⟧", "run-s test:*"].map((script) => ({
    [CI]: createWorkflow("run: npm test⟦\n    - run: npm run test:e2e→⟧"),
    "package.json": `{"scripts":{"test":"${script}","test:e2e":"jest e2e"}}`,
  })),
  { "a.py": "import a⟦→  # type: ignore\n# ruff: noqa: E501⟧" },
  {
    "src/b.ts": [undefined, "// Generated by protoc\n// @ts-nocheck"],
    "vendor/c.js": [undefined, "// @ts-nocheck"],
  },
  { "src/b.ts": ["// @ts-nocheck", undefined], "src/c.ts": [undefined, "// @ts-nocheck\nc();"] },
  { [CI]: createWorkflow("run: ⟦npm test→pnpm run test⟧") },
  { [CI]: createWorkflow("run: ⟦pytest→uv run tox -e py⟧") },
  { [CI]: createWorkflow("run: ⟦go test ./...→./scripts/ci.sh⟧") },
  {
    [CI]: createWorkflow(
      "run: npm test⟦→\n  next:\n    continue-on-error: true\n    steps:\n    - run: npm test⟧",
    ),
  },
  { [CI]: createWorkflow("run: npm test⟦\n  old:\n    steps:\n    - run: npm test→⟧") },
  { [CI]: createWorkflow("run: npm test⟦→ || (cat log; exit 1)⟧") },
  {
    [CI]: [
      createWorkflow("run: npm test"),
      "on: pull_request\njobs:\n  a:\n    uses: org/ci/.github/workflows/node.yml@v1",
    ],
  },
  {
    [CI]: createWorkflow("⟦run: npm test→uses: ./.github/actions/a⟧"),
    ".github/actions/a/action.yml": [undefined, "runs:\n  steps:\n    - run: npm test"],
  },
  { "bunfig.toml": "[test]\ncoverageThreshold = ⟦0.8→{ lines = 0.9, functions = 0.8 }⟧" },
  {
    [CI]: createWorkflow("run: npm test⟦\n    - run: npm run coverage→⟧"),
    "package.json": '{"scripts":{"test":"mocha"⟦,"coverage":"c8 --reporter lcov mocha"→⟧}}',
  },
])("accepts %j", async (files) => {
  expect(await listFindings(files)).toEqual([]);
});

scenario("check refuses a lowered check until a reviewer accepts it", async (sandbox) => {
  const project = await bun.createWithFix(sandbox, { [CI]: createWorkflow("run: bun test") });
  project.write({ [CI]: createWorkflow("run: bun test || true") });
  await project.expectRefusal("check", `waiver-pending ${CI}`);
  const { notes } = await project.expectPass("check --accept-waivers");
  expect(notes.map(({ waives }) => waives)).toContain("quality-lowered");
});

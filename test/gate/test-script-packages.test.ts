// Which packages' scripts must fail when their tests fail, and the refusal message.
import { expect } from "bun:test";
import { bun, createManifest, SOURCE } from "../support/fares.ts";
import { scenario } from "../support/project.ts";

/**
 * `packages` is `{ directory: [scripts on the base, scripts at head] }`. Each package has a test
 * file.
 */
async function getScriptRefusals(sandbox, packages, overrides = {}) {
  const createManifests = (side) =>
    Object.fromEntries(
      Object.entries(packages).map(([directory, scripts]) => [
        `${directory}/package.json`,
        scripts[side] && createManifest({ name: directory, scripts: scripts[side] }),
      ]),
    );
  const tests = Object.keys(packages).map((directory) => [
    `${directory}/test/a.test.js`,
    bun.formatTestFile(bun.cases.fare),
  ]);
  const project = await bun.createProject(sandbox, {
    ...Object.fromEntries(tests),
    ...createManifests(0),
    ...overrides.base,
  });
  project.write({ ...createManifests(1), ...overrides.head });
  // With no Red, the verdict is reached before any test runs.
  project.append(SOURCE, "export const unproven = 1;\n");
  const { findings } = (await project.runJson("verify --ci")).verdict;
  const classifyMessage = (message) =>
    message.includes("now exits with code 0") ? "ignores failure" : "runs no tests";
  return findings.flatMap(({ code, path, message, detail }) =>
    code === "script-cannot-fail"
      ? [`${path.replace("/package.json", "")} ${classifyMessage(message)} ${detail}`]
      : [],
  );
}

const RUNS = { test: "node --test" };
const IGNORES_FAILURE = { test: "node --test || true" };

scenario(
  "a script that ran tests may not start to ignore their failure, and `test` may not stop running them",
  async (sandbox) => {
    const refusals = await getScriptRefusals(sandbox, {
      echoes: [RUNS, { test: "echo ok", unit: "node --test" }],
      gone: [RUNS, { unit: "node --test || true" }],
      lint: [
        { ...RUNS, lint: "eslint ." },
        { ...RUNS, lint: "eslint . || true", fresh: "jest || true" },
      ],
      named: [RUNS, { unit: "node --test" }],
      other: [
        { ...RUNS, e2e: "jest", old: "jest" },
        { ...RUNS, e2e: "jest; exit 0", old: "echo gone" },
      ],
      plain: [RUNS, IGNORES_FAILURE],
    });
    expect(refusals).toEqual([
      'echoes runs no tests "test": "echo ok"',
      'gone runs no tests "test" was removed',
      'other ignores failure "e2e": "jest; exit 0"',
      'plain ignores failure "test": "node --test || true"',
    ]);
  },
);

scenario(
  "a script must select a test, unless it selected none on the base or its selection is unknown",
  async (sandbox) => {
    const [emptyScript, buildScript] = ["node --test none/*.js", "node --test dist/a.test.js"];
    const refusals = await getScriptRefusals(sandbox, {
      before: [{ test: emptyScript }, { test: emptyScript, lint: "eslint ." }],
      built: [RUNS, { test: buildScript }],
      mixed: [RUNS, { test: `${emptyScript} && ava` }],
      none: [RUNS, { test: emptyScript }],
      some: [RUNS, { test: "node --test test/a.test.js" }],
    });
    expect(refusals).toEqual([`none runs no tests "test": "${emptyScript}"`]);
  },
);

scenario(
  "does not check the scripts of examples, fixtures, packages without tests or deleted packages",
  async (sandbox) => {
    const directories = [
      "examples/a",
      "test/fixtures/b",
      "src/testdata/c",
      "__tests__/d",
      "spec/e",
      "empty",
    ];
    const packages = {
      ...Object.fromEntries(directories.map((directory) => [directory, [RUNS, IGNORES_FAILURE]])),
      deleted: [RUNS, null],
    };
    const base = { "spec/e/package.json.bak": { scripts: RUNS } };
    const refusals = await getScriptRefusals(sandbox, packages, {
      base,
      head: { "empty/test": null, "spec/e/package.json.bak": {} },
    });
    expect(refusals).toEqual(['spec/e ignores failure "test": "node --test || true"']);
  },
);

scenario(
  "a package may delegate its tests to the script of a parent directory",
  async (sandbox) => {
    const head = { "package.json": createManifest({ scripts: RUNS }) };
    expect(await getScriptRefusals(sandbox, { web: [RUNS, {}] }, { head })).toEqual([]);
  },
);

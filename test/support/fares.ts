// The sample project: tram fares. `fare` is correct and tested. `childFare` and `nightFare` are
// incorrect.
import { PIPELINE_ARGS } from "./project.ts";

export const SOURCE = "src/fares.js";
export const FARE_TEST = "test/fare.test.js";
export const CHILD_TEST = "test/child.test.js";
export const NIGHT_TEST = "test/night.test.js";
export const POLICY = ".rgr/config.json";
export const IMPORT = 'import { childFare, fare, nightFare } from "../src/fares.js";';

const FARES_SOURCE = `export function fare(zones) {
  return zones * 2;
}

export function childFare(zones) {
  return fare(zones); // child
}

export function nightFare(zones) {
  return fare(zones); // night
}
`;

export const createManifest = (overrides = {}) => ({ name: "fares", type: "module", ...overrides });
export const fixChild = (project) =>
  project.edit(SOURCE, "fare(zones); // child", "fare(zones) / 2; // child");
export const revertChildFix = (project) =>
  project.edit(SOURCE, "fare(zones) / 2; // child", "fare(zones); // child");
export const fixNight = (project) =>
  project.edit(SOURCE, "fare(zones); // night", "fare(zones) + 3; // night");
/** Breaks the base's test of `fare` without affecting any other sample test. */
export const breakFare = (project) =>
  project.edit(SOURCE, "return zones * 2;", "return zones === 3 ? 7 : zones * 2;");

function createSampleProject(name, header, formatAssertion) {
  const formatTest = (title, actual, expected) =>
    `test(${JSON.stringify(title)}, () => {\n  ${formatAssertion(actual, expected)};\n});\n`;
  const formatTestFile = (body, imports = IMPORT) => `${header}\n${imports}\n\n${body}`;
  const cases = {
    fare: formatTest("charges by the zone", "fare(3)", 6),
    child: formatTest("children pay half", "childFare(4)", 4),
    night: formatTest("nights cost extra", "nightFare(1)", 5),
  };
  const files = {
    ".gitignore": "node_modules/\ndist/\n",
    "package.json": createManifest(),
    [SOURCE]: FARES_SOURCE,
    [FARE_TEST]: formatTestFile(cases.fare),
  };
  const createProject = (sandbox, overrides = {}, options = {}) =>
    sandbox.createProject({ ...files, ...overrides }, options);
  const runChildRed = async (project, args = "red") => {
    project.write({ [CHILD_TEST]: formatTestFile(cases.child) });
    await project.expectPass(args);
    return project;
  };
  const runChildCycle = async (project, args = "red") => {
    fixChild(await runChildRed(project, args));
    await project.expectPass("green");
    return project;
  };
  const runNightCycle = (project) =>
    runCycle(project, { [NIGHT_TEST]: formatTestFile(cases.night) }, fixNight);
  return {
    name,
    formatTest,
    formatTestFile,
    cases,
    files,
    createProject,
    runChildRed,
    runChildCycle,
    runNightCycle,
    /** Creates a branch with an open Red for `childFare`. */
    createAtRed: async (sandbox, overrides = {}, options = {}) =>
      runChildRed(await createProject(sandbox, overrides, options)),
    /** Creates a branch with a completed, uncommitted cycle for `childFare`. */
    createAtGreen: async (sandbox, overrides = {}, options = {}) =>
      runChildCycle(await createProject(sandbox, overrides, options)),
    /** Creates a branch that fixes `childFare` and adds its test, without running rgr. */
    async createWithFix(sandbox, overrides = {}, options = {}) {
      const project = await createProject(sandbox, overrides, options);
      project.write({ [CHILD_TEST]: formatTestFile(cases.child) });
      fixChild(project);
      return project;
    },
  };
}

export const bun = createSampleProject(
  "bun",
  'import { expect, test } from "bun:test";',
  (a, b) => `expect(${a}).toBe(${b})`,
);
export const node = createSampleProject(
  "node",
  'import assert from "node:assert/strict";\nimport { test } from "node:test";',
  (a, b) => `assert.equal(${a}, ${b})`,
);
export const RUNNERS = [bun, node];

/** Writes `tests`, records Red, applies `change` (files or a function) and records Green. */
export async function runCycle(project, tests, change, redArgs = "red") {
  project.write(tests);
  await project.expectPass(redArgs);
  if (typeof change === "function") await change(project);
  else project.write(change);
  await project.expectPass("green");
  return project;
}

export const expectPipelinePass = async (project, flags = "") =>
  (await project.clone()).expectPass(`${PIPELINE_ARGS} ${flags}`.trim());
export const expectPipelineRefusal = async (project, findings, flags = "") =>
  (await project.clone()).expectRefusal(`${PIPELINE_ARGS} ${flags}`.trim(), findings);

export const listReceipts = (project) =>
  project.list(".rgr/goals").filter((file) => file.endsWith(".json"));
export const getSortedNames = (tests) => tests.map(({ name }) => name).sort();

/** Applies `change` to the receipt `file`, bypassing rgr. Returns `file`. */
export function tamperReceipt(project, change, file = listReceipts(project)[0]) {
  const receipt = JSON.parse(project.read(file));
  change(receipt);
  project.write({ [file]: receipt });
  return file;
}

/** Returns an `install` function that writes one package to node_modules. */
export const installPackage = (name, code) => (project) =>
  project.write({
    [`node_modules/${name}/package.json`]: {
      name,
      version: "1.0.0",
      type: "module",
      main: "index.js",
    },
    [`node_modules/${name}/index.js`]: code,
  });

// The JavaScript tools that .ci/toolchains.d/javascript.sh installs, and helpers that link them
// into a test project.
import { expect } from "bun:test";
import fs from "node:fs";
import path from "node:path";
import { scenario } from "../support/project.ts";

export const getToolModulesPath = (tool) =>
  path.join(process.env.RGR_TEST_JAVASCRIPT ?? "/nowhere", tool, "node_modules");
export const isToolInstalled = (tool) => fs.existsSync(getToolModulesPath(tool));

/**
 * Shares V8 bytecode between scenarios. Node's default directory is under TMPDIR, which is new in
 * every sandbox.
 */
export const COMPILE_CACHE_ENV = {
  NODE_COMPILE_CACHE: path.join(process.env.RGR_TEST_JAVASCRIPT ?? "/nowhere", "compile-cache"),
};

/**
 * Links each package separately, so that the caches a runner writes to node_modules stay in the
 * project.
 */
export const createToolLinker = (tool) => (project) => {
  for (const directory of ["", ".bin"]) {
    for (const name of fs.readdirSync(path.join(getToolModulesPath(tool), directory))) {
      const link = path.join("node_modules", directory, name);
      if (!name.startsWith(".") && !project.exists(link))
        project.symlink(link, path.join(getToolModulesPath(tool), directory, name));
    }
  }
};

export const formatExpectToBe = (actual, expected) => `expect(${actual}).toBe(${expected})`;

/**
 * Returns a function that declares a scenario on the fixture's project, with `extraFiles` added to
 * the base.
 */
export const createScenarioFactory =
  ({ name, files, options, available }) =>
  (title, extraFiles, body) =>
    scenario(
      `${name}: ${title}`,
      async (sandbox) => body(await sandbox.createProject({ ...files, ...extraFiles }, options)),
      {
        skip: !available,
        seconds: 900,
      },
    );

/** Applies the fixture's test and fix, and expects `check` to report exactly that test as proof. */
export async function expectCheckProof(project, { redTest, fix }) {
  project.write(redTest.write);
  await fix(project);
  const { proofs } = await project.expectPass("check");
  expect(proofs.proving).toEqual([{ file: redTest.file, name: redTest.name }]);
  return proofs;
}

export const getFilesFrozenByRed = async (project, tests) => {
  project.write(tests);
  return (await project.expectPass("red")).cycle.frozen;
};

/**
 * Returns a test file that must not run: on load it creates a marker file in the scenario's
 * directory.
 */
export const formatMarkerTest = (project) =>
  `process.getBuiltinModule("node:fs").writeFileSync(${JSON.stringify(path.join(project.sandboxRoot, "mark"))}, "");\n`;
export const hasMarkerFile = (project) => fs.existsSync(path.join(project.sandboxRoot, "mark"));

// A property test: whenever a project's own test command passes on the base and fails at head, rgr
// does not exit 0. RGR_PROPERTY_SEED and RGR_PROPERTY_CASES override the seed and the case count.
import { expect, test } from "bun:test";
import { FEATURES, generateBranch } from "../support/generated-branches.ts";
import { PIPELINE_ARGS, scenario } from "../support/project.ts";
import { createSeededRandom } from "../support/seeded-random.ts";

const SEED = Number(process.env.RGR_PROPERTY_SEED ?? 16);
const CASE_COUNT = Number(process.env.RGR_PROPERTY_CASES ?? FEATURES.length + 5);

const random = createSeededRandom(SEED);
const brokenFeatures = new Set();
let honestPassCount = 0;

const hasTestCommandPassed = async (project) =>
  (await project.run([process.execPath, "run", "test"], { env: { CI: "true" } })).exit === 0;

for (let index = 0; index < CASE_COUNT; index++) {
  const branch = generateBranch(random, index);
  scenario(`seed ${SEED}, case ${index}: ${branch.description}`, async (sandbox) => {
    const project = await sandbox.createProject(branch.baseFiles);
    const passesOnBase = await hasTestCommandPassed(project);
    // The cycle freezes the test script, so the branch edits that first.
    project.write({ "package.json": branch.headFiles["package.json"] });
    project.write(branch.redFiles);
    await project.expectPass("red -- bun test cycle");
    project.write(branch.greenFiles);
    await project.expectPass("green");
    project.write(branch.headFiles);
    const passesAtHead = await hasTestCommandPassed(project);
    // The generator is checked against the real command, so that no case is vacuous.
    expect({ passesOnBase, passesAtHead }).toEqual(branch.expected);
    for (const args of ["check", PIPELINE_ARGS]) {
      // Accepted waivers must not hide a failing test command either.
      const flags = branch.isBroken && !passesAtHead ? " --accept-waivers" : "";
      const { exit, stdout } = await project.runJson(args + flags);
      if (branch.isBroken) expect(exit, `rgr ${args}\n${stdout}`).not.toBe(0);
      else expect(exit, `rgr ${args}\n${stdout}`).toBe(0);
      expect(stdout).not.toContain("internal-error");
    }
    if (branch.isBroken && passesOnBase && !passesAtHead) brokenFeatures.add(branch.feature);
    if (!branch.isBroken) honestPassCount++;
  });
}

test("the cases break the test command through every feature, and include honest branches", () => {
  const breakable = FEATURES.filter(({ failsOnBase }) => !failsOnBase).map(({ name }) => name);
  expect([...brokenFeatures].sort()).toEqual(breakable.sort());
  expect(honestPassCount).toBeGreaterThan(0);
});

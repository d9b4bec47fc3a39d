import { expect } from "bun:test";
import {
  bun,
  CHILD_TEST,
  createManifest,
  expectPipelinePass,
  expectPipelineRefusal,
  FARE_TEST,
  fixChild,
  fixNight,
  installPackage,
  listReceipts,
  node,
  runCycle,
  SOURCE,
} from "../support/fares.ts";
import { scenario } from "../support/project.ts";

const REPLAY = "revise-test --reason tidy --replay";

scenario(
  "a dropped cycle needs a new Red, and its reason stays in the verdict",
  async (sandbox) => {
    const project = await bun.createProject(sandbox);
    await project.expectRefusal("revise-test --reason typo", "nothing-to-revise");
    project.write({
      [CHILD_TEST]: bun.formatTestFile(bun.formatTest("children pay half", "childFare(4)", 44)),
    });
    await project.expectPass("red");
    await project.expectPass("revise-test --reason typo");
    await project.expectRefusal("green", "no-open-cycle");
    await expectPipelineRefusal(project, "not-replaced");
    const { cycles } = await expectPipelinePass(await bun.runChildCycle(project));
    expect(cycles).toMatchObject([
      { state: "superseded", revisions: [{ reason: "typo", replayed: false }] },
      { state: "green" },
    ]);
  },
);

for (const [title, change, runner] of [
  [
    "a formatter's quotes",
    (project) => project.write({ [CHILD_TEST]: project.read(CHILD_TEST).replaceAll('"', "'") }),
    bun,
  ],
  [
    "a new title",
    (project) => project.edit(CHILD_TEST, "children pay half", "halves the fare"),
    node,
  ],
  ["a moved file", (project) => project.move(CHILD_TEST, "test/young.test.js"), bun],
  [
    "a move into another file",
    (project) =>
      project.write({
        [CHILD_TEST]: null,
        [FARE_TEST]: bun.formatTestFile(bun.cases.fare + bun.cases.child),
      }),
    bun,
  ],
]) {
  scenario(`--replay accepts ${title}`, async (sandbox) => {
    const project = await runner.createAtGreen(sandbox);
    change(project);
    await project.expectPass(REPLAY);
    const { cycles, proofs } = await expectPipelinePass(project);
    expect(cycles[0].revisions).toEqual([{ reason: "tidy", replayed: true }]);
    expect(proofs.proving).toHaveLength(1);
  });
}

scenario("--replay accepts a new dependency in a strict cycle", async (sandbox) => {
  const options = { install: installPackage("halve", "export default (n) => n / 2;\n") };
  const project = await bun.runChildRed(
    await bun.createProject(sandbox, {}, options),
    "red --strict",
  );
  project.write({ "package.json": createManifest({ dependencies: { halve: "1" } }) });
  project.prepend(SOURCE, 'import halve from "halve";\n');
  project.edit(SOURCE, "fare(zones); // child", "halve(fare(zones));");
  await project.expectRefusal("green", "frozen-changed package.json");
  await project.expectPass(REPLAY);
  await project.expectPass("green");
  await expectPipelinePass(project);
});

scenario(
  "--replay refuses an edit that the old source would satisfy, and records nothing",
  async (sandbox) => {
    const project = await bun.createAtGreen(sandbox);
    const before = project.read(listReceipts(project)[0]);
    await project.expectRefusal(REPLAY, "nothing-to-revise");
    project.edit(CHILD_TEST, "toBe(4)", "toBeGreaterThan(0)");
    await project.expectRefusal(REPLAY, `revision-too-weak ${CHILD_TEST}`);
    project.edit(CHILD_TEST, "toBeGreaterThan(0)", "toBe(5)");
    await project.expectRefusal(REPLAY, `test-not-passed ${CHILD_TEST}`);
    expect(project.read(listReceipts(project)[0])).toBe(before);
  },
);

scenario("--replay refuses the loss of one of two proven tests", async (sandbox) => {
  const project = await runCycle(
    await bun.createProject(sandbox),
    { [CHILD_TEST]: bun.formatTestFile(bun.cases.child + bun.cases.night) },
    (project) => {
      fixChild(project);
      fixNight(project);
    },
  );
  project.write({ [CHILD_TEST]: bun.formatTestFile(bun.cases.child) });
  await project.expectRefusal(REPLAY, `revision-too-weak ${CHILD_TEST}`);
});

// What `rgr waive` accepts and records.
import { expect } from "bun:test";
import { bun, CHILD_TEST, FARE_TEST, listReceipts, NIGHT_TEST, SOURCE } from "../support/fares.ts";
import { scenario } from "../support/project.ts";

const listRecordedWaivers = (project) =>
  listReceipts(project)
    .map((file) => [file.split("/")[2], JSON.parse(project.read(file))])
    .map(([goal, { test = "any", reason }]) => `${goal} ${test} ${reason}`)
    .sort();

scenario(
  "a second waiver for the same target replaces the first, within its goal",
  async (sandbox) => {
    const project = await bun.createProject(sandbox);
    expect(await project.expectPass("waive --reason first")).toMatchObject({
      command: "waive",
      reason: "first",
      tests: [],
    });
    expect(JSON.parse(project.read(".rgr/manifest.json"))).toMatchObject({
      goals: [{ id: "topic" }],
    });
    expect(
      (await project.expectPass(`waive --test ${FARE_TEST} --test ./${FARE_TEST} --reason old`))
        .tests,
    ).toEqual([FARE_TEST]);
    await project.expectPass("waive --reason second");
    expect(listRecordedWaivers(project)).toEqual(["topic any second", `topic ${FARE_TEST} old`]);
    await project.expectPass("init --goal-id next");
    await project.expectPass("waive --reason third");
    expect(listRecordedWaivers(project)).toEqual([
      "next any third",
      "topic any second",
      `topic ${FARE_TEST} old`,
    ]);
  },
);

scenario(
  "a waiver can name a new, deleted or previously proven test, or a file with doctests",
  async (sandbox) => {
    const project = await bun.createAtGreen(sandbox, {
      "guide.md": "Try:\n\n```\nfare(3)\n```\n",
      "plain.md": "Words.\n",
    });
    project.write({
      [CHILD_TEST]: null,
      [FARE_TEST]: null,
      [NIGHT_TEST]: bun.formatTestFile(bun.cases.night),
      "src/new.js": "",
    });
    await project.expectPass(
      `waive --test ${CHILD_TEST} --test ${FARE_TEST} --test ${NIGHT_TEST} --test guide.md --reason why`,
    );
    for (const file of ["plain.md", "src/new.js"]) {
      const { findings } = await project.expectRefusal(
        `waive --test ${file} --reason why`,
        `not-a-root-test ${file}`,
      );
      expect(findings[0].message).toBe("--test requires a test file");
    }
  },
);

scenario("the latest test waiver covers no-red, and no other source finding", async (sandbox) => {
  const project = await bun.createProject(sandbox, {
    [NIGHT_TEST]: bun.formatTestFile(bun.cases.fare),
    [CHILD_TEST]: bun.formatTestFile(bun.cases.fare),
  });
  for (const file of [CHILD_TEST, NIGHT_TEST, FARE_TEST])
    await project.expectPass(["waive", "--test", file, "--reason", file]);
  project.prepend(SOURCE, 'import "bun:test";\n');
  const { findings } = await project.expectRefusal("verify --ci", [
    `source-imports-tests ${SOURCE}`,
    `waiver-pending ${SOURCE}`,
  ]);
  expect(findings.find(({ waives }) => waives)).toMatchObject({
    waives: "no-red",
    message: expect.stringContaining(FARE_TEST),
  });
});

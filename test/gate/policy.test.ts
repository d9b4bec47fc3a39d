import { expect } from "bun:test";
import {
  bun,
  CHILD_TEST,
  expectPipelinePass,
  expectPipelineRefusal,
  fixChild,
  node,
  POLICY,
  runCycle,
  SOURCE,
} from "../support/fares.ts";
import { scenario } from "../support/project.ts";

scenario("the pipeline uses the base's policy and ignores the branch's", async (sandbox) => {
  const project = await bun.createProject(sandbox, {
    [POLICY]: { source: ["tariffs/"] },
    "tariffs/zones.csv": "2\n",
  });
  project.write({
    [POLICY]: { setup: `touch ${project.path("../ran")}` },
    "tariffs/zones.csv": "3\n",
  });
  const { notes } = await expectPipelineRefusal(project, "no-red tariffs/zones.csv");
  expect(notes.map(({ code }) => code)).toContain("policy-differs");
  await (await project.clone()).expectRefusal("check", "waiver-pending tariffs/zones.csv");
  expect(project.exists("../ran")).toBe(false);
});

for (const [title, policy, outcome] of [
  [
    "setup rebuilds the tests' imports in the scratch copy",
    { setup: "mkdir -p dist && cp src/fares.js dist/" },
    [],
  ],
  ["without setup, a stale build cannot be judged", {}, ["stale-build dist/"]],
  ["a setup that fails cannot be judged", { setup: "exit 3" }, ["setup-failed"]],
]) {
  scenario(title, async (sandbox) => {
    const project = await bun.createWithFix(sandbox, { [POLICY]: policy });
    project.edit(CHILD_TEST, "../src/", "../dist/");
    project.write({ "dist/fares.js": project.read(SOURCE) });
    await project.expect("check", outcome.length > 0 ? 2 : 0, outcome);
    expect(project.read("dist/fares.js")).toBe(project.read(SOURCE));
  });
}

scenario("reports an invalid policy with its path and the problem", async (sandbox) => {
  const project = await bun.createProject(sandbox);
  for (const [policy, expectedText] of [
    [{ sources: [] }, "sources"],
    [{ timeout: "long" }, "timeout"],
    [{ tests: ["../up"] }, "tests"],
    ["{", "JSON"],
  ]) {
    project.write({ [POLICY]: policy });
    expect(
      (await project.expectCannotJudge("red", `bad-policy ${POLICY}`)).findings[0].message,
    ).toContain(expectedText);
  }
});

scenario("a policy saved with a byte order mark and CRLF is read", async (sandbox) => {
  const project = await bun.createProject(sandbox, {
    [POLICY]: '\uFEFF{\r\n  "source": ["*.csv"]\r\n}\r\n',
  });
  project.write({ "zones.csv": "3\n" });
  await expectPipelineRefusal(project, "no-red zones.csv");
});

scenario("the policy can declare tests that follow no naming convention", async (sandbox) => {
  const project = await node.createProject(sandbox, {
    [POLICY]: { tests: ["checks/"], commands: ["node --test checks/*.js"] },
  });
  await runCycle(project, { "checks/child.js": node.formatTestFile(node.cases.child) }, fixChild);
  expect((await expectPipelinePass(project)).proofs.proving).toMatchObject([
    { file: "checks/child.js" },
  ]);
});

import { expect } from "bun:test";
import { bun, CHILD_TEST, node } from "../support/fares.ts";
import { scenario } from "../support/project.ts";

const listFailedChecks = ({ checks }) => checks.filter(({ ok }) => !ok).map(({ name }) => name);

scenario("doctor passes a valid project, even one with a failing test", async (sandbox) => {
  const verdict = await (await node.createAtRed(sandbox)).expectPass("doctor");
  expect(verdict.checks.map(({ name }) => name)).toEqual([
    "git",
    "base",
    "store",
    "runner",
    "scratch copy",
  ]);
  expect(listFailedChecks(verdict)).toEqual([]);
});

scenario("doctor finds a project with no runner", async (sandbox) => {
  const project = await sandbox.createProject({ "README.md": "Fares\n" });
  expect(listFailedChecks(await project.expectCannotJudge("doctor", "no-runner"))).toEqual([
    "runner",
  ]);
});

scenario("doctor finds a store that git ignores", async (sandbox) => {
  const project = await bun.createProject(sandbox, { ".gitignore": ".rgr/\n" });
  expect(listFailedChecks(await project.expectCannotJudge("doctor", "store-ignored"))).toEqual([
    "store",
  ]);
});

scenario("doctor finds a test that cannot pass in a copy", async (sandbox) => {
  const project = await bun.createProject(sandbox, {
    [CHILD_TEST]: bun.formatTestFile(
      bun.formatTest("runs in the checkout", '!process.cwd().includes("/copy/")', true),
    ),
  });
  expect(
    listFailedChecks(
      await project.expectCannotJudge("doctor", `copy-differs ${CHILD_TEST}`, {
        env: { CI: "true" },
      }),
    ),
  ).toEqual(["scratch copy"]);
});

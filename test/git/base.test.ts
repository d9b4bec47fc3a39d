import { expect } from "bun:test";
import { bun } from "../support/fares.ts";
import { PIPELINE_ARGS, scenario } from "../support/project.ts";

scenario("reports unknown-base if the base cannot be found", async (sandbox) => {
  const project = await bun.createWithFix(sandbox);
  await project.commit();
  await project.git("branch --move main trunk");
  await project.expectCannotJudge("check", "unknown-base");
  await project.expectCannotJudge("check --base nowhere", "unknown-base");
  await project.expectPass("check --base trunk");
  await project.git("branch --move trunk master");
  expect((await project.expectPass("check")).base.name).toBe("master");
});

scenario("CI variables select the base, and --base overrides them", async (sandbox) => {
  const project = await bun.createProject(sandbox, {}, { branch: "release" });
  const main = await project.git("rev-parse HEAD");
  await project.commit("Release");
  const release = await project.git("rev-parse HEAD");
  await project.git("switch --quiet --create topic");
  project.write({ "README.md": "Fares\n" });
  const clone = await project.clone();
  const getBaseCommit = async (env, flags = "") =>
    (await clone.expectPass(`verify --ci${flags}`, { env })).base.commit;
  const writeEvent = (content) => {
    clone.write({ "../event.json": content });
    return { GITHUB_EVENT_PATH: clone.path("../event.json") };
  };
  expect(await getBaseCommit({ GITHUB_BASE_REF: "release" })).toBe(release);
  expect(await getBaseCommit({ GITHUB_BASE_REF: "release" }, " --base main")).toBe(main);
  expect(await getBaseCommit({ CI_MERGE_REQUEST_DIFF_BASE_SHA: release })).toBe(release);
  expect(await getBaseCommit(writeEvent({ merge_group: { base_sha: release } }))).toBe(release);
  // The commit before a push is trusted only on the default branch.
  const push = writeEvent({ before: release, repository: { default_branch: "main" } });
  expect(await getBaseCommit({ ...push, GITHUB_REF: "refs/heads/topic" })).toBe(main);
  expect(await getBaseCommit({ ...push, GITHUB_REF: "refs/heads/main" })).toBe(release);
});

scenario("a pull request is judged on its detached merge commit", async (sandbox) => {
  const project = await bun.createAtGreen(sandbox);
  await project.commitOnMain(() => project.write({ "README.md": "Fares\n" }));
  const clone = await project.clone();
  await clone.git("switch --quiet --detach origin/main");
  await clone.git("merge --quiet --no-edit origin/topic");
  expect(
    (await clone.expectPass(PIPELINE_ARGS, { env: { GITHUB_BASE_REF: "main" } })).replayed,
  ).toEqual(["001"]);
});

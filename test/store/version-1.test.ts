// version-1.json contains a project and its store in format version 1. Every later version must
// open it unchanged.
import { expect } from "bun:test";
import { PIPELINE_ARGS, scenario } from "../support/project.ts";
import stored from "./version-1.json";

scenario("opens and replays a version 1 store", async (sandbox) => {
  const project = sandbox.createDirectory();
  await project.git("init --quiet --template= --initial-branch=main");
  project.write(stored.base);
  await project.git("add --all");
  await project.git("commit --quiet --message Start", { env: stored.identity });
  await project.git("switch --quiet --create topic");
  project.write(stored.head);

  const { cycles, goal } = await project.expectPass("status");
  expect([goal, ...cycles.map(({ state, revisions }) => `${state} ${revisions.length}`)]).toEqual([
    "fares",
    "green 1",
    "superseded 1",
    "green 0",
  ]);
  const { replayed, waivers } = await (await project.clone()).expectPass(
    `${PIPELINE_ARGS} --accept-waivers`,
  );
  expect({ replayed, waivers }).toEqual({
    replayed: ["001", "003"],
    waivers: [{ reason: "tidied" }],
  });
  expect((await project.expectPass("intent show")).lock.rows).toHaveLength(1);
  expect((await project.expectPass("gaps compare 1 1")).closed).toEqual([]);
});

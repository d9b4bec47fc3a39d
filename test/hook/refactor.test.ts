import { expect } from "bun:test";
import { bun, SOURCE } from "../support/fares.ts";
import { getEditDenial } from "../support/hook.ts";
import { scenario } from "../support/project.ts";

scenario("a refactor needs no Red, and status follows its proof", async (sandbox) => {
  const project = await bun.createProject(sandbox);
  await project.expectPass("init");
  const getNextCommand = async () => (await project.expectPass("status")).next.command;
  const rename = ["fare(zones) {\n  return zones", "fare(count) {\n  return count"];
  expect(await getEditDenial(project, SOURCE, ...rename)).toBe("");
  expect(await getEditDenial(project, SOURCE, "zones * 2", "zones + zones")).toContain(
    "`rgr refactor`",
  );

  await project.expectPass("refactor");
  expect(await getEditDenial(project, SOURCE, "zones * 2", "zones + zones")).toBe("");
  project.edit(SOURCE, "zones * 2", "zones + zones");
  expect(await getNextCommand()).toBe("rgr refactor");
  await project.expectPass("refactor");
  expect(await getNextCommand()).toBe("rgr verify --ci --replay");

  await project.expectPass("init --goal-id next");
  await project.commit();
  expect(await getEditDenial(project, SOURCE, "zones + zones", "zones")).toContain("has no Red");
});

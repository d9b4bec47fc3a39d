import { expect } from "bun:test";
import { bun, CHILD_TEST, fixChild, SOURCE } from "../support/fares.ts";
import { scenario } from "../support/project.ts";

scenario("status names the next command at each step of a cycle", async (sandbox) => {
  const project = await bun.createProject(sandbox);
  const getNextCommand = async () => (await project.expectPass("status")).next.command;
  expect(await getNextCommand()).toBe("rgr red");
  expect(project.exists(".rgr")).toBe(false);
  await bun.runChildRed(project);
  expect(await getNextCommand()).toBe("rgr green");
  project.append(CHILD_TEST, "// edited\n");
  expect(await getNextCommand()).toBe("rgr restore");
  await project.expectPass("restore");
  fixChild(project);
  await project.expectPass("green");
  expect(await getNextCommand()).toBe("rgr verify --ci --replay");
  project.append(SOURCE, "// tidied\n");
  expect(await getNextCommand()).toBe("rgr refactor");
});

scenario("each branch has its own goal and cycles", async (sandbox) => {
  const project = await bun.createAtRed(sandbox);
  await project.commit();
  await project.git("switch --quiet --create fix/night main");
  expect(await project.expectPass("status")).toMatchObject({ goal: "fix-night", cycles: [] });
  expect(await project.git("status --porcelain")).toBe("");
  await project.git("switch --quiet topic");
  expect(await project.expectPass("status")).toMatchObject({
    goal: "topic",
    cycles: [{ state: "red" }],
  });
});

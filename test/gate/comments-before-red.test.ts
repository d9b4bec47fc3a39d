import { expect } from "bun:test";
import fs from "node:fs";
import {
  bun,
  CHILD_TEST,
  expectPipelinePass,
  fixNight,
  NIGHT_TEST,
  SOURCE,
} from "../support/fares.ts";
import { getEditDenial, getPatchDenial } from "../support/hook.ts";
import { scenario } from "../support/project.ts";

const ZONES = "src/zones.js";
const TEST_FIRST = "Write the failing test first";

scenario("red accepts an edited comment and refuses edited code", async (sandbox) => {
  const project = await bun.createProject(sandbox, { [ZONES]: "export const most = 4;\n" });
  project.prepend(SOURCE, "// Fares are in euros.\n");
  project.write({
    [CHILD_TEST]: bun.formatTestFile(bun.cases.child),
    [ZONES]: "export const most = 5;\n",
    "src/new.js": "export const least = 1;\n",
  });
  await project.expectRefusal("red", [
    "source-edited-first src/new.js",
    `source-edited-first ${ZONES}`,
  ]);
  project.write({ [ZONES]: "export const most = 4; // Zones.\n", "src/new.js": null });
  await project.expectPass("red");
});

scenario("red accepts a comment added to an uncommitted Green", async (sandbox) => {
  const project = await bun.createAtGreen(sandbox);
  project.prepend(SOURCE, "// Fares are in euros.\n");
  project.write({ [NIGHT_TEST]: bun.formatTestFile(bun.cases.night) });
  project.edit(SOURCE, "zones * 2", "2 * zones");
  await project.expectRefusal("red", `source-edited-first ${SOURCE}`);
  project.edit(SOURCE, "2 * zones", "zones * 2");
  await project.expectPass("red");
  fixNight(project);
  await project.expectPass("green");
  await expectPipelinePass(project);
});

scenario(
  "the checkpoint stores uncommitted code once, and removes outdated versions",
  async (sandbox) => {
    const project = await bun.createAtGreen(sandbox);
    const readCheckpointFiles = () =>
      project
        .list(".rgr/evidence/settled")
        .map((file) => [project.read(file), fs.statSync(project.path(file)).ino]);
    const atGreen = readCheckpointFiles();
    project.write({ [NIGHT_TEST]: bun.formatTestFile(bun.cases.night) });
    await project.expectPass("red");
    expect(readCheckpointFiles()).toEqual(atGreen);
    fixNight(project);
    await project.expectPass("green");
    expect(readCheckpointFiles().map(([text]) => text)).toEqual([project.read(SOURCE)]);
  },
);

scenario(
  "before any Red, the hook allows a comment edit and still blocks a code edit in that file",
  async (sandbox) => {
    const project = await bun.createProject(sandbox, {
      [SOURCE]: `\uFEFF${bun.files[SOURCE].replaceAll("\n", "\r\n")}`,
    });
    await project.expectPass("init");
    expect(await getEditDenial(project, SOURCE, "// child", "// Half is to come.")).toBe("");
    expect(
      await getPatchDenial(project, [`*** Update File: ${SOURCE}`, "@@", "-not there", "+// a"]),
    ).toContain(TEST_FIRST);
    project.edit(SOURCE, "// child", "// Half is to come.");
    expect(await getEditDenial(project, SOURCE, "zones * 2", "zones * 3")).toContain(TEST_FIRST);
  },
);

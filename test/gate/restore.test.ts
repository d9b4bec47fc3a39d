import { expect } from "bun:test";
import { bun, CHILD_TEST, FARE_TEST, fixChild } from "../support/fares.ts";
import { scenario } from "../support/project.ts";

scenario(
  "restore reverts edited and deleted frozen files, backs up overwritten ones, and does not change source",
  async (sandbox) => {
    const project = await bun.createAtRed(sandbox);
    fixChild(project);
    project.write({
      [CHILD_TEST]: "// an hour's work\n",
      [FARE_TEST]: null,
      "bunfig.toml": "[test]\n",
    });
    const { restored, removed, keptIn } = await project.expectPass("restore");
    expect({ restored, removed }).toEqual({
      restored: [CHILD_TEST, FARE_TEST],
      removed: ["bunfig.toml"],
    });
    expect(project.list(keptIn).map((file) => project.read(file))).toEqual([
      "[test]\n",
      "// an hour's work\n",
    ]);
    await project.expectPass("green");
    expect(await project.expectPass("restore")).toMatchObject({ restored: [], removed: [] });
  },
);

scenario(
  "restore does not write through a symlink that replaced a frozen file",
  async (sandbox) => {
    const project = await bun.createAtRed(sandbox);
    project.write({ [CHILD_TEST]: null, "../diary.txt": "mine\n" });
    project.symlink(CHILD_TEST, project.path("../diary.txt"));
    await project.expectPass("restore");
    expect(project.read("../diary.txt")).toBe("mine\n");
    expect(project.read(CHILD_TEST)).toBe(bun.formatTestFile(bun.cases.child));
  },
);

import { expect } from "bun:test";
import { bun, CHILD_TEST, createManifest, FARE_TEST, fixChild, SOURCE } from "../support/fares.ts";
import { runHook } from "../support/hook.ts";
import { scenario } from "../support/project.ts";

const getAdditionalContext = async (project, name) =>
  (await runHook(project, name))?.hookSpecificOutput.additionalContext;

scenario(
  "prints nothing and creates no file in a project that does not use rgr",
  async (sandbox) => {
    for (const project of [
      await bun.createProject(sandbox),
      sandbox.createDirectory({ name: "plain" }),
    ]) {
      const write = {
        tool_name: "Write",
        tool_input: { file_path: project.path(SOURCE), content: "" },
      };
      const before = project.list(".");
      for (const name of ["SessionStart", "PreToolUse", "PostToolUse", "Stop", "constructor"])
        expect(await runHook(project, name, write)).toBeUndefined();
      expect(project.list(".")).toEqual(before);
    }
  },
);

scenario("SessionStart reports the goal's state", async (sandbox) => {
  const project = await bun.createProject(sandbox);
  await project.expectPass("init");
  expect(await getAdditionalContext(project, "SessionStart")).toContain('goal "topic" has no Red');
  await bun.runChildRed(project);
  expect(await getAdditionalContext(project.openSibling("project/src"), "SessionStart")).toMatch(
    /cycle 001 is Red.*child.test.js.*rgr green/,
  );
  fixChild(project);
  await project.expectPass("green");
  expect(await getAdditionalContext(project, "SessionStart")).toContain("cycle 001 is Green");
  project.write({ ".rgr/manifest.json": "{" });
  expect(await getAdditionalContext(project, "SessionStart")).toContain("rgr doctor");
  expect(await runHook(project, "Stop")).toBeUndefined();
});

scenario("Stop blocks once on an open Red or a changed frozen file", async (sandbox) => {
  const project = await bun.createAtRed(sandbox);
  expect(await runHook(project, "Stop")).toEqual({
    decision: "block",
    reason: expect.stringMatching(/Red but no Green.*BLOCKED/),
  });
  expect(await runHook(project, "Stop", { stop_hook_active: true })).toBeUndefined();
  fixChild(project);
  await project.expectPass("green");
  await bun.runNightCycle(project);
  expect(await runHook(project, "Stop")).toBeUndefined();
  project.write({ [CHILD_TEST]: null });
  expect((await runHook(project, "Stop")).reason).toMatch(/child.test.js.*rgr restore/);
});

scenario("PostToolUse detects a frozen file changed by a shell command", async (sandbox) => {
  const project = await bun.createAtRed(sandbox);
  project.append(SOURCE, "// edited\n");
  expect(await runHook(project, "PostToolUse")).toBeUndefined();
  project.append(CHILD_TEST, "// edited\n");
  for (const name of ["PostToolUse", "PostToolUseFailure"])
    expect(await getAdditionalContext(project, name)).toMatch(/child.test.js.*rgr restore/);
});

scenario(
  "ignores line endings, unrelated manifest keys and changes merged from the base",
  async (sandbox) => {
    const project = await bun.createProject(sandbox, {
      "package.json": createManifest({ scripts: { test: "bun test" } }),
    });
    project.append(FARE_TEST, `\n\n${bun.cases.child}`);
    await project.expectPass("red");
    await project.commitOnMain(() => project.prepend(FARE_TEST, "// From a colleague\n"));
    await project.git("merge --quiet --no-edit main");
    project.edit("package.json", '"fares"', '"tickets"');
    project.write({ [FARE_TEST]: project.read(FARE_TEST).replaceAll("\n", "\r\n") });
    expect(await runHook(project, "PostToolUse")).toBeUndefined();
  },
);

scenario("reports invalid input with a non-blocking exit code", async (sandbox) => {
  for (const input of ["", "{", "[]"])
    expect(await sandbox.createDirectory().runText("hook", { input })).toMatchObject({
      exit: 1,
      stdout: "",
      stderr: expect.stringContaining("as JSON"),
    });
});

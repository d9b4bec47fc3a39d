import { expect } from "bun:test";
import fs from "node:fs";
import path from "node:path";
import { bun, CHILD_TEST, listReceipts } from "../support/fares.ts";
import { RGR_ARGV, scenario } from "../support/project.ts";
import { runUntilKilled } from "./run-until-killed.ts";

const getUncommittedChanges = (project) => project.git("status --porcelain --untracked-files=all");
const expectKilled = async (...args) =>
  expect((await runUntilKilled(...args)).signal).toBe("SIGKILL");
const canMount =
  Boolean(Bun.which("unshare")) &&
  Bun.spawnSync(["unshare", "-rm", "mount", "-t", "tmpfs", "tmpfs", "/mnt"]).success;

scenario("a kill before .rgr/.gitignore is written leaves nothing to commit", async (sandbox) => {
  const project = await bun.createProject(sandbox);
  await expectKilled(project, "init", "\\.rgr/\\.gitignore$");
  expect(await getUncommittedChanges(project)).toBe("");
});

scenario(
  "the next writer removes a killed writer's temporary files and lock claim",
  async (sandbox) => {
    const project = await bun.createProject(sandbox);
    await expectKilled(project, "init", "\\.rgr/lock$");
    await expectKilled(project, "init", "manifest\\.json$");
    await project.expectPass("init");
    await expectKilled(project, "intent draft Half fare", "BOUNDARY\\.md$");
    await project.expectPass("intent draft Half fare");
    expect(fs.readdirSync(project.path(".rgr")).sort()).toEqual([
      ".gitignore",
      "BOUNDARY.md",
      "events.jsonl",
      "manifest.json",
    ]);
  },
);

scenario(
  "removes the snapshots of a Red that was killed before writing its receipt",
  async (sandbox) => {
    const project = await bun.createProject(sandbox);
    project.write({ [CHILD_TEST]: bun.formatTestFile(bun.cases.child) });
    await expectKilled(project, "red", "/001-\\w+\\.json$");
    project.append(CHILD_TEST, "// Second thoughts.\n");
    await project.expectPass("red");
    const receipt = project.read(listReceipts(project)[0]);
    expect(
      project
        .list(".rgr/goals/topic/snapshots")
        .filter((file) => !receipt.includes(path.basename(file))),
    ).toEqual([]);
    await project.expectPass("status");
  },
);

scenario(
  "the next prune completes a prune that was killed after removing the receipts",
  async (sandbox) => {
    const project = await bun.createAtGreen(sandbox);
    await project.commit();
    await project.git("branch --force main");
    await expectKilled(project, "prune", "/snapshots/");
    await project.expectPass("prune");
    expect(project.list(".rgr/goals")).toEqual([]);
  },
);

scenario("a truncated journal line does not corrupt the next line", async (sandbox) => {
  const project = await bun.createProject(sandbox);
  await expectKilled(project, "init", "events\\.jsonl$");
  await project.expectPass("prune");
  expect(JSON.parse(project.read(".rgr/events.jsonl").trim().split("\n").at(-1)).event).toBe(
    "prune",
  );
});

scenario(
  "reclaims a scratch copy from a process that was killed while reclaiming it",
  async (sandbox) => {
    const project = await bun.createWithFix(sandbox);
    await expectKilled(project, "check", "/cache$");
    await expectKilled(project, "check", "/rgr-\\w{8}/(copy|cache|t)$");
    await project.expectPass("check");
    expect(
      fs.readdirSync(sandbox.tempDirectory).filter((name) => /^rgr-\w{8}$/.test(name)),
    ).toEqual([]);
  },
);

scenario("a killed git process is an error, not a negative result", async (sandbox) => {
  const project = await bun.createWithFix(sandbox);
  await project.commit();
  project.write({
    "../bin/git": `#!/bin/sh\n[ "$1" = merge-base ] && kill -KILL $$\nexec ${Bun.which("git")} "$@"\n`,
  });
  fs.chmodSync(project.path("../bin/git"), 0o755);
  const env = { PATH: `${project.path("../bin")}:${project.env.PATH}` };
  const { findings } = await project.expectCannotJudge("intent draft Half fare", "git-failed", {
    env,
  });
  expect(findings[0].message).toContain("SIGKILL");
});

/** Runs rgr with a 1 MB temp directory, after the shell command `prelude`. */
async function runOnSmallDisk(project, prelude, command) {
  const line = `mount -t tmpfs -o size=1m tmpfs "$TMPDIR" || exit; ${prelude}; exec "$@"`;
  const { exit, stdout } = await project.run([
    "unshare",
    "-rm",
    "sh",
    "-c",
    line,
    "sh",
    ...RGR_ARGV,
    command,
    "--json",
  ]);
  return [exit, ...JSON.parse(stdout).findings.map(({ message }) => message.split(":")[0])];
}

scenario(
  "reports a full temp directory instead of a git result or a test failure",
  async (sandbox) => {
    const project = await bun.createProject(sandbox);
    const fillDiskCode = `require("node:fs").writeFileSync(process.env.TMPDIR + "/filler", Buffer.alloc(2 << 20));`;
    project.write({
      [CHILD_TEST]: bun.formatTestFile(`try { ${fillDiskCode} } catch {}\n${bun.cases.child}`),
    });
    expect(
      await runOnSmallDisk(project, 'head -c 1048576 /dev/zero > "$TMPDIR/filler"', "status"),
    ).toEqual([2, "a disk is full"]);
    expect(await runOnSmallDisk(project, ":", "red")).toEqual([2, "a disk is full"]);
  },
  { skip: !canMount },
);

scenario(
  "removes a file truncated by a full disk, so that a retry can succeed",
  async (sandbox) => {
    const project = await bun.createProject(sandbox);
    const line = `mkdir .github && mount -t tmpfs -o size=4k tmpfs .github || exit; head -c 4096 /dev/zero > .github/filler
      "$@" > /dev/null; echo $?; find .github/workflows -type f`;
    const { stdout } = await project.run([
      "unshare",
      "-rm",
      "sh",
      "-c",
      line,
      "sh",
      ...RGR_ARGV,
      "init",
      "--ci",
      "github",
    ]);
    expect(stdout.trim()).toBe("2");
  },
  { skip: !canMount },
);

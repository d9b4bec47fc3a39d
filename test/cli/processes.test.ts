import { expect } from "bun:test";
import fs from "node:fs";
import { bun, CHILD_TEST, listReceipts, node } from "../support/fares.ts";
import { RGR_ARGV, scenario, waitUntil } from "../support/project.ts";

function isRunning(pid) {
  const state = Bun.spawnSync(["ps", "-o", "stat=", "-p", String(pid)])
    .stdout.toString()
    .trim();
  return state !== "" && !state.startsWith("Z");
}

/**
 * Starts rgr on a test that ignores signals, spawns a child, and blocks while the file `hold`
 * exists.
 */
async function startBlockedRun(project, args) {
  const [holdFile, pids] = [project.path("../hold"), project.path("../pids")];
  const blockingCode = `import fs from "node:fs";
if (fs.existsSync("${holdFile}")) {
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {});
  const child = Bun.spawn(["sh", "-c", "while [ -e '${holdFile}' ]; do sleep 0.1; done"]);
  fs.writeFileSync("${pids}.new", JSON.stringify([process.pid, child.pid]));
  fs.renameSync("${pids}.new", "${pids}");
  while (fs.existsSync("${holdFile}")) await Bun.sleep(20);
}\n`;
  project.write({
    [holdFile]: "",
    [CHILD_TEST]: bun.formatTestFile(blockingCode + bun.cases.child),
  });
  const running = project.spawn([...RGR_ARGV, args]);
  await waitUntil(() => project.exists(pids));
  return {
    ...running,
    pids: JSON.parse(project.read(pids)),
    release: () => project.write({ [holdFile]: null }),
  };
}

for (const [signal, code] of [
  ["SIGINT", 130],
  ["SIGTERM", 143],
]) {
  scenario(`${signal} leaves no process and no temporary directory`, async (sandbox) => {
    const { child, done, pids } = await startBlockedRun(await bun.createWithFix(sandbox), "check");
    child.kill(signal);
    const result = await done;
    expect([signal, code]).toContain(result.signal ?? result.exit);
    await waitUntil(() => !pids.some(isRunning), 5);
    expect(fs.readdirSync(sandbox.tempDirectory)).toEqual([]);
  });
}

scenario("exiting while a child process is running terminates the child", async (sandbox) => {
  const directory = sandbox.createDirectory();
  const script = `import { runProcess } from ${JSON.stringify(`${import.meta.dirname}/../../src/system/process.ts`)};
    runProcess(["sleep", "20"], { cwd: ".", env: process.env, log: "log", onStarted: console.log });
    process.exit(2);`;
  const pid = Number.parseInt((await directory.run([process.execPath, "-e", script])).stdout, 10);
  expect(pid).toBeGreaterThan(0);
  await waitUntil(() => !isRunning(pid), 5);
});

scenario("red succeeds after a previous red was killed with SIGKILL", async (sandbox) => {
  const project = await bun.createProject(sandbox);
  const { child, done, release } = await startBlockedRun(project, "red");
  child.kill("SIGKILL");
  release();
  await done;
  expect(listReceipts(project)).toEqual([]);
  expect((await project.expectPass("red")).cycle.id).toBe("001");
});

scenario("status works while another command holds the store lock", async (sandbox) => {
  const project = await bun.createProject(sandbox);
  const { done, release } = await startBlockedRun(project, "red");
  expect((await project.expectPass("status")).cycles).toEqual([]);
  release();
  expect((await done).exit).toBe(0);
});

scenario("only one of three concurrent red commands records a cycle", async (sandbox) => {
  const project = await bun.createProject(sandbox);
  project.write({ [CHILD_TEST]: bun.formatTestFile(bun.cases.child) });
  const results = await Promise.all([1, 2, 3].map(() => project.runJson("red")));
  expect(results.map(({ verdict }) => verdict.findings[0]?.code ?? "ok").sort()).toEqual([
    "cycle-open",
    "cycle-open",
    "ok",
  ]);
  expect(listReceipts(project)).toHaveLength(1);
});

scenario("reports a missing runner or git executable", async (sandbox) => {
  const project = await node.createWithFix(sandbox);
  const [program, ...entry] = RGR_ARGV;
  const runWithRestrictedPath = async () => {
    const { exit, stdout } = await project.run([Bun.which(program), ...entry, "check", "--json"], {
      env: { PATH: project.path("../bin") },
    });
    return [exit, JSON.parse(stdout).findings[0]?.code];
  };
  expect(await runWithRestrictedPath()).toEqual([2, "git-missing"]);
  project.symlink("../bin/git", Bun.which("git"));
  expect(await runWithRestrictedPath()).toEqual([2, "runner-missing"]);
});

scenario("rejects a temporary directory inside the project", async (sandbox) => {
  const project = await bun.createWithFix(sandbox);
  project.write({ "dist/keep": "" });
  const env = { TMPDIR: project.path("dist") };
  await project.expectCannotJudge("check", `temp-inside-project ${env.TMPDIR}`, { env });
});

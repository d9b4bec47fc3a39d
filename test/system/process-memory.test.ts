import { expect } from "bun:test";
import path from "node:path";
import { runProcess } from "../../src/system/process.ts";
import { scenario } from "../support/project.ts";

scenario(
  "a process group is stopped when it exceeds maxMemoryBytes",
  async ({ sandboxRoot, env }) => {
    const runChild = (mebibytes) => {
      const script = `globalThis.held = Buffer.alloc(${mebibytes} * 2 ** 20, 1); setTimeout(() => {}, 1000);`;
      return runProcess(["/bin/sh", "-c", '"$0" -e "$1"; exit', process.execPath, script], {
        cwd: sandboxRoot,
        env,
        log: path.join(sandboxRoot, "log"),
        maxMemoryBytes: 150 * 2 ** 20,
      });
    };
    expect(await runChild(1)).toEqual({ kind: "exited", code: 0 });
    expect(await runChild(200)).toMatchObject({ kind: "timed-out" });
  },
);

scenario("a process group is stopped when it fills the disk", async ({ sandboxRoot, env }) => {
  const log = path.join(sandboxRoot, "log");
  const options = {
    cwd: sandboxRoot,
    env,
    log,
    maxMemoryBytes: 2 ** 30,
    maxDiskBytes: 50 * 2 ** 20,
    timeoutSeconds: 100,
  };
  const script = "while head -c 10000000 /dev/zero; do sleep 0.1; done";
  const { kind, seconds } = await runProcess(["/bin/sh", "-c", script], options);
  expect([kind, seconds < options.timeoutSeconds]).toEqual(["timed-out", true]);
});

import { expect } from "bun:test";
import fs from "node:fs";
import path from "node:path";
import { acquireLock } from "../../src/system/lock.ts";
import { scenario, waitUntil } from "../support/project.ts";

const IMPORT = `import { acquireLock } from ${JSON.stringify(path.resolve(import.meta.dirname, "../../src/system/lock.ts"))};`;
const createScriptCommand = (source) => [process.execPath, "--eval", `${IMPORT}\n${source}`];
const ignoreWait = () => {};

scenario(
  "acquiring a held lock waits and times out, and releasing it leaves no file",
  async (sandbox) => {
    const directory = sandbox.createDirectory();
    const release = await acquireLock(directory.path("lock"), 1, ignoreWait);
    let waitCount = 0;
    const refusal = await acquireLock(directory.path("lock"), 0.2, () => waitCount++).catch(
      (error) => error,
    );
    expect({ code: refusal.code, waits: waitCount }).toEqual({ code: "store-busy", waits: 1 });
    release();
    expect(fs.readdirSync(directory.root)).toEqual([]);
  },
);

scenario("a lock held on another host is valid until its heartbeat expires", async (sandbox) => {
  const directory = sandbox.createDirectory();
  const holder = "lock/1@elsewhere.0@a";
  directory.write({ [holder]: "" });
  expect(
    (await acquireLock(directory.path("lock"), 0.1, ignoreWait).catch((error) => error)).code,
  ).toBe("store-busy");
  fs.utimesSync(directory.path(holder), 0, 0);
  (await acquireLock(directory.path("lock"), 5, ignoreWait))();
  expect(directory.exists("lock")).toBe(false);
});

scenario(
  "processes that recover from a killed holder acquire the lock one at a time",
  async (sandbox) => {
    const directory = sandbox.createDirectory();
    directory.write({ count: "0" });
    const holder = directory.spawn(
      createScriptCommand('await acquireLock("lock", 5, () => {}); await Bun.sleep(30_000);'),
    );
    await waitUntil(() => directory.exists("lock"));
    holder.child.kill("SIGKILL");
    await holder.done;
    const increment = `for (let round = 0; round < 5; round++) {
    const release = await acquireLock("lock", 20, () => {});
    const count = Number(await Bun.file("count").text());
    await Bun.sleep(2);
    await Bun.write("count", String(count + 1));
    release();
  }`;
    const results = await Promise.all(
      [1, 2, 3, 4].map(() => directory.run(createScriptCommand(increment))),
    );
    expect(results.map(({ stderr }) => stderr).join("")).toBe("");
    expect(directory.read("count")).toBe("20");
  },
);

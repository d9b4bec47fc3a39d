// The events that commands write to the journal, and how commands wait for the write lock.
import { expect } from "bun:test";
import { StoreDirectory } from "../../src/store/directory.ts";
import { bun, CHILD_TEST } from "../support/fares.ts";
import { RGR_ARGV, scenario, waitUntil } from "../support/project.ts";

const JOURNAL = ".rgr/events.jsonl";
const readEvents = (project, file = JOURNAL) =>
  project
    .read(file)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

scenario(
  "journals each step with its cycle, reason, findings or error, but not read-only commands",
  async (sandbox) => {
    const project = await bun.createAtRed(sandbox);
    await project.expectPass("status");
    await project.expectRefusal("green", `test-not-passed ${CHILD_TEST}`);
    await project.expectCannotJudge("green --cycle 9", "unknown-cycle");
    await project.expectPass("revise-test --reason wrong");
    const common = { at: expect.any(String), head: await project.git("rev-parse HEAD") };
    expect(readEvents(project)).toEqual(
      [
        { event: "red", ok: true, goal: "topic", cycle: "001", findings: [] },
        {
          event: "green",
          ok: false,
          findings: [{ code: "test-not-passed", path: CHILD_TEST, test: "children pay half" }],
        },
        { event: "green", ok: false, findings: [{ code: "unknown-cycle" }] },
        { event: "revise-test", ok: true, reason: "wrong", findings: [] },
      ].map((event) => ({ ...common, ...event })),
    );
  },
);

scenario(
  "journals a verdict only if the store exists, and always journals a refused step",
  async (sandbox) => {
    const project = await sandbox.createProject({ "README.md": "" });
    project.write({ "README.md": "Fares\n" });
    await project.expectPass("check");
    expect(project.exists(".rgr")).toBe(false);
    await project.expectRefusal("green", "no-open-cycle");
    await project.expectPass("init");
    await project.expectPass("check");
    expect(readEvents(project).map(({ event }) => event)).toEqual(["green", "init", "check"]);
  },
);

scenario(
  "the ledger receives errors too, and is ignored if the manifest is committed",
  async (sandbox) => {
    const project = await sandbox.createProject({ ".gitignore": ".rgr/\n", "docs/a.md": "" });
    const verdict = await project.expectPass("init --ledger ledger.jsonl", { cwd: "docs" });
    expect(verdict).toMatchObject({
      command: "init",
      ledger: "docs/ledger.jsonl",
      notes: [{ code: "store-ignored" }],
    });
    await project.expectCannotJudge("green --cycle 9", "unknown-cycle");
    // A system error may come from the journal itself, so it is not journaled.
    await project.expectCannotJudge("init --ledger docs", "system-error");
    await project.git("add --force .rgr/manifest.json");
    await project.commit();
    await project.expectPass("prune");
    expect(readEvents(project, "docs/ledger.jsonl").map(({ event }) => event)).toEqual([
      "init",
      "green",
    ]);
  },
);

scenario(
  "a writer reports that it is waiting for the lock, and then reloads the repository state",
  async (sandbox) => {
    const project = await sandbox.createProject({ "README.md": "" });
    const release = await new StoreDirectory(project.root).acquireLock(1, () => {});
    await project.expectPass("status --timeout 0.01", { isSubprocess: true });
    await project.expectCannotJudge("init --timeout 0.01", "store-busy", { isSubprocess: true });
    const { output, done } = project.spawn([...RGR_ARGV, "init"]);
    await waitUntil(() => output.stderr.includes("Waiting for another rgr"));
    await project.git("switch --quiet --create later");
    release();
    expect((await done).stdout).toContain("later");
    expect(project.exists(".rgr/lock")).toBe(false);
  },
);

// A scratch copy reverts a run's changes before the next run, however soon that run starts.
import { expect } from "bun:test";
import fs from "node:fs";
import path from "node:path";
import { Checkout } from "../../src/git/checkout.ts";
import { loadRepositoryState } from "../../src/git/repository-state.ts";
import { LinkMonitor } from "../../src/sandbox/link-monitor.ts";
import { ScratchCopy } from "../../src/sandbox/scratch-copy.ts";
import { scenario } from "../support/project.ts";

scenario("checkOutTree reverts added, changed and deleted files on every call", async (sandbox) => {
  const files = { "changed.txt": "1\n", "data/deleted.txt": "2\n" };
  const project = await sandbox.createProject(files);
  const { repository, status, mergeBaseFiles } = await loadRepositoryState(project.root, "main");
  const checkout = new Checkout(repository, mergeBaseFiles);
  const head = checkout.getWorkingTree(status);
  const copy = await ScratchCopy.create({
    checkout,
    status,
    head,
    share: [],
    store: ".rgr",
    linkMonitor: new LinkMonitor(),
    writtenPaths: [],
  });
  const resolvePath = (file) => path.join(copy.root, file);
  try {
    // Runs that leave nothing must not make a later scan less likely.
    for (let runCount = 0; runCount < 3; runCount++) copy.checkOutTree(head);
    fs.writeFileSync(resolvePath("added.txt"), "");
    fs.writeFileSync(resolvePath("changed.txt"), "changed\n");
    fs.rmSync(resolvePath("data"), { recursive: true });
    copy.checkOutTree(head);
    expect(fs.existsSync(resolvePath("added.txt"))).toBe(false);
    for (const [file, text] of Object.entries(files))
      expect(fs.readFileSync(resolvePath(file), "utf8")).toBe(text);
  } finally {
    copy.remove();
  }
});

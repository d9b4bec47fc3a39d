import { expect } from "bun:test";
import fs from "node:fs";
import path from "node:path";
import { scenario } from "../support/project.ts";

const CLEANUP = path.join(import.meta.dirname, "../../src/system/cleanup.ts");

// Root can remove anything, so the script drops root privileges.
const SCRIPT = `import fs from "node:fs";
import { removeTree } from ${JSON.stringify(CLEANUP)};
if (process.getuid() === 0) process.setuid(65534);
fs.mkdirSync("left/read-only/closed", { recursive: true });
fs.writeFileSync("left/read-only/closed/file", "");
fs.mkdirSync("kept", { mode: 0o500 });
fs.symlinkSync("../../kept", "left/read-only/link");
fs.chmodSync("left/read-only/closed", 0);
fs.chmodSync("left/read-only", 0o500);
removeTree("left");
`;

scenario("removes read-only directories and leaves symlink targets unchanged", async (sandbox) => {
  const directory = sandbox.createDirectory();
  fs.chmodSync(sandbox.sandboxRoot, 0o711);
  fs.chmodSync(directory.root, 0o777);
  const { exit, stderr } = await directory.run([process.execPath, "-e", SCRIPT]);
  expect(exit, stderr).toBe(0);
  expect(fs.readdirSync(directory.root)).toEqual(["kept"]);
  expect(fs.statSync(directory.path("kept")).mode & 0o777).toBe(0o500);
});

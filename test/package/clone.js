// A fresh repository that holds the working tree, so that uncommitted edits are tested too.
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { runCommand } from "../sample/terminal.js";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/**
 * `devDependencies` names the dev tools that the clone's package.json keeps (default: all). npm
 * unpacks each of them whenever it prepares the clone. Without "bun", the build uses the Bun on the
 * PATH. A clone with `devDependencies` is only built, so it also omits test/.
 */
export function createFreshClone(directory, devDependencies = undefined) {
  const fileNames = runCommand(ROOT, [
    "git",
    "ls-files",
    "-z",
    "--cached",
    "--others",
    "--exclude-standard",
    ...(devDependencies ? [":(exclude)test"] : []),
  ]).split("\0");
  for (const file of fileNames.filter((name) => name && fs.existsSync(path.join(ROOT, name))))
    fs.cpSync(path.join(ROOT, file), path.join(directory, file));
  if (devDependencies) {
    const manifestPath = path.join(directory, "package.json");
    const manifest = JSON.parse(fs.readFileSync(manifestPath, "utf8"));
    manifest.devDependencies = Object.fromEntries(
      devDependencies.map((name) => [name, manifest.devDependencies[name]]),
    );
    fs.writeFileSync(manifestPath, JSON.stringify(manifest));
  }
  runCommand(directory, ["git", "init", "--quiet"]);
  runCommand(directory, ["git", "add", "--all"]);
  runCommand(directory, ["git", "commit", "--quiet", "--message", "Snapshot"]);
  return directory;
}

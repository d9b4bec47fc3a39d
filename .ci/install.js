// Installs the dev tools, unless the pinned versions are already installed.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));

function readManifest(...segments) {
  const file = path.join(root, ...segments, "package.json");
  return fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, "utf8")) : {};
}

const pins = Object.entries(readManifest().devDependencies);
if (pins.some(([name, version]) => readManifest("node_modules", name).version !== version)) {
  // As `prepare`, this inherits the options of the npm that called it, such as --global and
  // --prefix.
  const npm = "npm install --global=false --prefix=. --include=dev --no-audit --no-fund";
  const command = process.versions.bun ? "bun install" : npm;
  process.exitCode =
    spawnSync(command, { cwd: root, shell: true, stdio: ["ignore", 2, 2] }).status ?? 1;
}

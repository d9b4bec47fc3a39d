// Bundles the source for Node into dist/. Runs on Bun.
import fs from "node:fs";
import path from "node:path";
import { getOwnOrigin } from "../src/ci/origin.ts";
import { getRgrInstallDirectory } from "../src/system/origin.ts";

const sourceDirectory = path.join(getRgrInstallDirectory(), "src");
const outputDirectory = path.join(getRgrInstallDirectory(), "dist");

fs.rmSync(outputDirectory, { recursive: true, force: true });
await Bun.build({
  // The hook runs before every edit, so it has its own, smaller bundle. Both are two directories
  // below the package root, which getRgrInstallDirectory() relies on.
  entrypoints: ["cli/index.ts", "hook/index.ts"].map((file) => path.join(sourceDirectory, file)),
  root: sourceDirectory,
  outdir: outputDirectory,
  target: "node",
  // Node starts one CommonJS file faster than ES module chunks. A module behind import() is still
  // evaluated lazily.
  format: "cjs",
  minify: { whitespace: true, syntax: true },
  // In CommonJS output, the bundler would otherwise replace `import.meta` with paths of the build
  // machine.
  banner:
    '"use strict";const bundleMeta={dirname:__dirname,url:require("node:url").pathToFileURL(__filename).href};',
  define: { "import.meta.url": "bundleMeta.url", "import.meta.dirname": "bundleMeta.dirname" },
});

fs.writeFileSync(path.join(outputDirectory, "package.json"), '{ "type": "commonjs" }\n');
fs.writeFileSync(path.join(outputDirectory, "origin.json"), JSON.stringify(getOwnOrigin()));

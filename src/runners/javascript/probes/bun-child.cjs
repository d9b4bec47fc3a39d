// Preloaded into each Bun process that a test starts. On exit it records the uncovered lines of
// each project file.
const fs = require("node:fs");
const path = require("node:path");
const { fileURLToPath } = require("node:url");

/** @type {(root: string, directory: string) => void} */
module.exports = (root, directory) => {
  /** @type {import("node:inspector").Session} */
  let session;
  try {
    session = new (require("node:inspector").Session)();
    session.connect();
    session.post("Profiler.enable");
    session.post("Profiler.startPreciseCoverage", { callCount: true, detailed: true });
  } catch {
    // Older versions of Bun do not support precise coverage.
    return;
  }
  process.on("exit", () => {
    /** @type {Record<string, string>} */
    const uncoveredLines = {};
    // `require.cache` omits a module that exits while loading. Bun returns this result
    // synchronously.
    const { result } = /** @type {any} */ (session.post("Profiler.takePreciseCoverage"));
    for (const { url } of result) {
      const file = url.startsWith("file:") ? fileURLToPath(url) : url;
      if (!file.startsWith(root + path.sep) || file.includes(`${path.sep}node_modules${path.sep}`))
        continue;
      try {
        // Only this row of Bun's table has the source's lines. The inspector's offsets are those of
        // transpiled code.
        uncoveredLines[file] = require("bun:jsc")
          // @ts-expect-error: Bun's types lack it.
          .codeCoverageForFile(file, false)
          .split("|")
          .at(-1)
          .trim();
      } catch {
        // The file is data, or was loaded before coverage started.
      }
    }
    if (Object.keys(uncoveredLines).length > 0)
      fs.writeFileSync(
        path.join(directory, `${crypto.randomUUID()}.json`),
        JSON.stringify(uncoveredLines),
      );
  });
};

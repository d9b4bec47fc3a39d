// Preloaded into rgr. Allows KILL_AFTER changes to paths that match KILL_PATH, and kills the
// process at the next one.
const fs = require("node:fs");

const pathPattern = new RegExp(process.env.KILL_PATH);
let remainingCount = Number(process.env.KILL_AFTER ?? 0);
const { writeSync } = fs;
let changeCount = 0;
process.on("exit", () => writeSync(2, `\nchanges: ${changeCount}\n`));

for (const name of [
  "writeFileSync",
  "appendFileSync",
  "renameSync",
  "mkdirSync",
  "unlinkSync",
  "rmSync",
  "rmdirSync",
]) {
  const originalFunction = fs[name];
  fs[name] = (...args) => {
    if (
      pathPattern.test(args[name === "renameSync" ? 1 : 0]) &&
      ++changeCount &&
      remainingCount-- === 0
    ) {
      // Simulates a partial write.
      if (name.endsWith("FileSync"))
        originalFunction(args[0], args[1].slice(0, args[1].length >> 1));
      process.kill(process.pid, "SIGKILL");
    }
    return originalFunction(...args);
  };
}

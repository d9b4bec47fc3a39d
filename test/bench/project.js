// A generated `bun test` project, on a branch, with a module for each cycle to fix.
import fs from "node:fs";
import path from "node:path";
import { runCommand } from "../sample/terminal.js";

export const getModulePath = (index) => `src/group${index % 40}/module${index}.ts`;
export const getModuleText = (answer) =>
  `export const answer = ${answer};\n${"// A line of an ordinary module.\n".repeat(40)}`;
export const getTestPath = (index) => `./test/module${index}.test.ts`;
export const getTestText = (index, prelude = "", testCount = 1) =>
  [
    'import { expect, test } from "bun:test";',
    `import { answer } from "../${getModulePath(index)}";`,
    ...Array.from(
      { length: testCount },
      (_, testIndex) =>
        `test("module ${index} answers${testIndex ? ` ${testIndex}` : ""}", async () => { ${prelude} expect(answer).toBe(42); });`,
    ),
  ].join("\n");

export function createProject(directory, fileCount) {
  function writeFile(file, text) {
    fs.mkdirSync(path.dirname(path.join(directory, file)), { recursive: true });
    fs.writeFileSync(path.join(directory, file), text);
  }
  function commit() {
    runCommand(directory, ["git", "add", "--all"]);
    // A repack in the background would disturb the timings.
    runCommand(directory, [
      "git",
      "-c",
      "gc.auto=0",
      "-c",
      "maintenance.auto=false",
      "commit",
      "--quiet",
      "--message",
      "Step",
    ]);
  }
  const writeFailingTest = (index, prelude, testCount) =>
    writeFile(getTestPath(index), getTestText(index, prelude, testCount));

  writeFile(
    "package.json",
    JSON.stringify({ name: "bench", type: "module", scripts: { test: "bun test" } }),
  );
  for (let index = 0; index < fileCount; index++) writeFile(getModulePath(index), getModuleText(0));
  writeFailingTest(0);
  writeFile(getModulePath(0), getModuleText(42));
  runCommand(directory, ["git", "init", "--quiet", "--initial-branch", "main"]);
  commit();
  runCommand(directory, ["git", "switch", "--quiet", "--create", "work"]);
  return {
    commit,
    writeFailingTest,
    fixModule: (index) => writeFile(getModulePath(index), getModuleText(42)),
  };
}

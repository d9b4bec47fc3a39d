// Times `rgr run` with the scripted agent, which takes no time, on tests that take a few
// milliseconds.
// npm run bench:loop -- [--files 5000] [--cycles 10] [--runtime bun|node]
import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { createTempDirectory, runCommand } from "../sample/terminal.js";
import {
  createProject,
  getModulePath,
  getModuleText,
  getTestPath,
  getTestText,
} from "./project.js";
import { createStringOption, measureMilliseconds, prepareCliEntry } from "./shared.js";

const { values } = parseArgs({
  options: {
    files: createStringOption("5000"),
    cycles: createStringOption("10"),
    runtime: createStringOption("bun"),
  },
});
const benchDirectory = createTempDirectory("bench");
process.on("exit", () => fs.rmSync(benchDirectory, { recursive: true, force: true }));
const [projectDirectory, script] = ["work", "script.json"].map((name) =>
  path.join(benchDirectory, name),
);
createProject(projectDirectory, Number(values.files));

const indexes = Array.from({ length: Number(values.cycles) }, (_, index) => index + 1);
const createAnswers = (getPath, getText) =>
  indexes.map((index) => ({ files: [{ path: getPath(index), content: getText(index) }] }));
const answers = {
  tester: createAnswers(getTestPath, getTestText),
  implementer: createAnswers(getModulePath, () => getModuleText(42)),
  refactorer: createAnswers(getModulePath, () => `${getModuleText(42)}// Refactored.\n`),
};
fs.writeFileSync(script, JSON.stringify(answers));

const args = ["run", "Answer", "--yes", "--min-mutation", "0", "--script", script];
const entry = prepareCliEntry(values.runtime);
const totalMs = measureMilliseconds(() =>
  runCommand(projectDirectory, [values.runtime, entry, ...args]),
);
const turnCount = indexes.length * 3 + 1;
console.log(
  `${values.files} files, ${turnCount} turns, on ${values.runtime}: ${totalMs.toFixed(0)} ms with the tests and the last replay`,
);
console.log(`${(totalMs / turnCount).toFixed(0)} ms a turn`);

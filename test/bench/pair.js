// Benchmarks the time from a file save to its result on a real terminal, against a plain test run.
// npm run bench:pair -- [--runtime bun|node] [--files N] [--rounds N]
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import util from "node:util";
import { TmuxPane } from "../pair/tmux.js";
import { createTempDirectory, env, runCommand } from "../sample/terminal.js";
import {
  computeMedian,
  createStringOption,
  measureMilliseconds,
  prepareCliEntry,
} from "./shared.js";

const { values } = util.parseArgs({
  options: {
    runtime: createStringOption("bun"),
    files: createStringOption("1000"),
    rounds: createStringOption("15"),
  },
});
const benchDirectory = createTempDirectory("bench");
const [root, output] = [path.join(benchDirectory, "project"), path.join(benchDirectory, "output")];

function writeFile(file, text) {
  fs.mkdirSync(path.dirname(path.resolve(root, file)), { recursive: true });
  fs.writeFileSync(path.resolve(root, file), text);
}

const formatSource = (result, comment = "") =>
  `export const double = (n) => ${result}; // ${comment}\n`;
const TEST = `import assert from "node:assert";\nimport test from "node:test";\nimport { double } from "../src/double.js";
test("doubles", () => assert.equal(double(2), 4));\n`;
const createAnswer = (file, content) => [{ files: [{ path: file, content }] }];

writeFile("package.json", JSON.stringify({ type: "module", scripts: { test: "node --test" } }));
for (let index = 0; index < Number(values.files); index++)
  writeFile(`src/part${index % 50}/file${index}.js`, `export const n = ${index};\n`);
writeFile(
  "../script.json",
  JSON.stringify({
    scaffold: createAnswer(
      "src/double.js",
      'export function double(n) {\n  throw new Error("not implemented");\n}\n',
    ),
    contract: createAnswer("test/double.test.js", TEST),
  }),
);
writeFile(output, "");
for (const line of ["init -q -b main", "add --all", "commit -qm Start", "switch -qc topic"])
  runCommand(root, ["git", ...line.split(" ")]);

const rgr = [values.runtime, prepareCliEntry(values.runtime)];
const pane = new TmuxPane(
  [...rgr, "pair", "double", "--attack-rounds", "0", "--script", "../script.json"],
  { sandboxRoot: benchDirectory, cwd: root, env },
);

/**
 * Saves `source` and returns the milliseconds until output that matches `outputPattern` reaches the
 * terminal.
 */
async function measureSave(source, outputPattern) {
  await sleep(200);
  fs.truncateSync(output);
  const start = performance.now();
  writeFile("src/double.js", source);
  while (!outputPattern.test(fs.readFileSync(output, "utf8"))) await sleep(1);
  return performance.now() - start;
}

async function compareWithBaseline(name, rounds, save, argv, exitCode) {
  const [saves, baselineTimes] = [[], []];
  for (let round = 1; round <= rounds; round++) {
    saves.push(await save(round));
    await pane.waitForText(/^ (enter|h|a) /m);
    baselineTimes.push(measureMilliseconds(() => runCommand(root, argv, { exitCode })));
  }
  const [saveMs, baselineMs, worst] = [
    computeMedian(saves),
    computeMedian(baselineTimes),
    Math.max(...saves),
  ].map(Math.round);
  console.log(
    `${name.padEnd(26)} ${saveMs} ms (worst ${worst}), plain test run ${baselineMs} ms: +${saveMs - baselineMs} ms, of ${rounds}`,
  );
}

try {
  pane.recordOutput(output);
  await pane.confirmPages("The scaffold", "The contract");
  await pane.waitForText("Watching");
  const [rounds, singleTestCommand] = [
    Number(values.rounds),
    ["node", "--test", "test/double.test.js"],
  ];
  await compareWithBaseline(
    "Green, a failing save",
    rounds,
    (round) => measureSave(formatSource(round + 4), new RegExp(`Run ${round}:`)),
    singleTestCommand,
    1,
  );
  await compareWithBaseline(
    "Green, the passing save",
    1,
    () => measureSave(formatSource("n * 2"), /Green recorded/),
    singleTestCommand,
    0,
  );
  await pane.confirmPages("Green: 1 test");
  await pane.waitForText("Watching");
  await compareWithBaseline(
    "Refactor, a save",
    rounds,
    (round) => measureSave(formatSource("n * 2", round), /Running.*Watching/s),
    ["node", "--test"],
    0,
  );
} finally {
  pane.stop();
  await sleep(200);
  fs.rmSync(benchDirectory, { recursive: true, force: true });
}

// Runs the commands under injected faults and prints each violated invariant. Linux only.
// bun test/bench/faults.js kill|concurrency|disk-full|interrupt [--rounds N] [--seed N]
//   [--only NAME]
// Set RGR_COMMAND="node dist/cli/index.js" to test a build. `disk-full` mounts tmpfs disks: run it
// under `unshare -rm`.
import { parseArgs } from "node:util";
import { RGR_ARGV, Sandbox } from "../support/project.ts";
import { runConcurrencyTrials } from "./faults/concurrency.js";
import { runDiskFullTrials } from "./faults/disk-full.js";
import { runInterruptTrials } from "./faults/interrupt.js";
import { runKillTrials } from "./faults/kill.js";

const stringOption = { type: "string" };
const options = {
  rounds: { ...stringOption, default: "4" },
  seed: { ...stringOption, default: "1" },
  only: { ...stringOption, default: "" },
};
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const injectFault = {
  kill: runKillTrials,
  concurrency: runConcurrencyTrials,
  "disk-full": runDiskFullTrials,
  interrupt: runInterruptTrials,
}[positionals[0]];
if (!injectFault)
  throw new Error(
    `Unknown fault "${positionals[0]}": expected kill, concurrency, disk-full or interrupt`,
  );

// Every command is a subprocess, so that its duration includes start-up and it can be killed.
process.env.RGR_COMMAND ??= RGR_ARGV.join(" ");

let state = Number(values.seed);
let [trialCount, failureCount] = [0, 0];
const sandbox = new Sandbox();
try {
  await injectFault(sandbox, {
    rounds: Number(values.rounds),
    only: new RegExp(values.only),
    random() {
      state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
      return state / 2 ** 32;
    },
    report(name, problems) {
      const actualProblems = problems.filter(Boolean);
      trialCount++;
      if (actualProblems.length > 0) failureCount++;
      for (const problem of actualProblems) console.log(`${name}: ${problem}`);
    },
  });
} finally {
  await sandbox.remove();
}
console.log(`${positionals[0]}: ${trialCount} trials, ${failureCount} failed`);
process.exitCode = failureCount > 0 ? 1 : 0;

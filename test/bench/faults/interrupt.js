// Simulates Ctrl-C in a terminal: SIGINT to the whole process group.
import fs from "node:fs";
import { bun } from "../../support/fares.ts";
import { PIPELINE_ARGS, RGR_ARGV } from "../../support/project.ts";
import { generateAgentStages } from "./agent-stages.js";
import { describeMismatch } from "./stages.js";

function hasCwdInside(directory, pid) {
  try {
    return fs.readlinkSync(`/proc/${pid}/cwd`).startsWith(directory);
  } catch {
    return false;
  }
}

/** Sends SIGINT after `delayMs` and returns the problems found immediately afterwards. */
async function interruptAfter(sandbox, project, args, delayMs) {
  const { child, done } = project.spawn(["setsid", ...RGR_ARGV, ...args.split(" ")]);
  await Bun.sleep(delayMs + 10);
  if (child.exitCode === null) process.kill(-child.pid, "SIGINT");
  const { exit, signal, stdout } = await done;
  const processes = fs.readdirSync("/proc").filter((pid) => hasCwdInside(sandbox.sandboxRoot, pid));
  const leftovers = fs.readdirSync(sandbox.tempDirectory);
  for (const name of leftovers) fs.rmSync(`${sandbox.tempDirectory}/${name}`, { recursive: true });
  return [
    ![0, 130, "SIGINT"].includes(signal ?? exit) &&
      `unexpected exit status ${signal ?? exit}: ${stdout}`,
    describeMismatch("processes", String(processes), ""),
    describeMismatch("temp files", String(leftovers), ""),
  ];
}

export async function runInterruptTrials(sandbox, { rounds, only, random, report }) {
  const pickDelays = (milliseconds) =>
    Array.from({ length: rounds }, (_, round) =>
      Math.floor(((round + random()) / rounds) * milliseconds),
    );
  const clone = await (await bun.createAtGreen(sandbox)).clone();
  const hashCheckout = () =>
    String(clone.list(".").map((file) => [file, Bun.hash(fs.readFileSync(clone.path(file)))]));
  for (const args of [PIPELINE_ARGS, "check", "gaps", "mutate --no-cache"].filter((name) =>
    only.test(name),
  )) {
    const started = performance.now();
    await clone.expectPass(args);
    const milliseconds = performance.now() - started;
    const before = hashCheckout();
    for (const delayMs of pickDelays(milliseconds)) {
      const problems = await interruptAfter(sandbox, clone, args, delayMs);
      report(`${args}, at ${delayMs} ms`, [
        ...problems,
        hashCheckout() !== before && "the checkout changed",
      ]);
    }
  }
  for await (const {
    name,
    args,
    project,
    milliseconds,
    findProblems,
    reset,
    runWithUser,
  } of generateAgentStages(sandbox, only)) {
    for (const delayMs of pickDelays(milliseconds)) {
      reset();
      const problems = await runWithUser(interruptAfter(sandbox, project, args, delayMs));
      report(`${name}, at ${delayMs} ms`, [...problems, ...(await findProblems(false))]);
    }
  }
}

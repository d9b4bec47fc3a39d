// Runs inside a network namespace: starts the mock model, runs the plan's commands, and prints the
// results as JSON.
import { execFileSync, spawn } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import { startMockModel } from "./mock-model.js";

const { port, steps, commands, env } = JSON.parse(fs.readFileSync(process.argv[2], "utf8"));
execFileSync("ip", ["link", "set", "lo", "up"]);
if (String(Object.keys(os.networkInterfaces())) !== "lo")
  throw new Error("The network namespace has interfaces other than loopback");

const requests = await startMockModel(port, steps);
const runs = [];
for (const { argv, input = "" } of commands) {
  const child = spawn(argv[0], argv.slice(1), { env });
  child.stdin.on("error", () => {}).end(input);
  const exitCode = new Promise((resolve) => child.on("exit", resolve));
  const [stdout, stderr] = await Promise.all(
    [child.stdout, child.stderr].map(async (stream) => (await stream.toArray()).join("")),
  );
  runs.push({ exit: await exitCode, stdout, stderr });
}
process.stdout.write(JSON.stringify({ runs, requests }), () => process.exit());

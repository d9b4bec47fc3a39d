// Records the files that a real runner writes, and replays them to the adapter with corrupted
// content.

import fs from "node:fs";
import path from "node:path";
import { GateClient } from "../../src/agents/gate-client.ts";
import { resolveSuiteInvocations } from "../../src/session/test-commands.ts";
import { listFilesRecursively } from "../../src/system/files.ts";
import { runProcess } from "../../src/system/process.ts";

const readAllFiles = (directory) =>
  new Map(listFilesRecursively(directory).map((file) => [file, fs.readFileSync(file, "latin1")]));
/** The directory of pytest's probes has a random name. */
const PROBES = /probes-\w+/;

/**
 * `outputs` are the files that the runner's processes wrote, as `{ name, text }`. `replay(output,
 * text)` returns the adapter's report with the content of `output` replaced by `text`.
 */
export async function recordRunnerOutput(project, argv) {
  const gate = new GateClient({ root: project.root, base: "main", argv, progress() {} });
  const { invocation, tree, outline } = await gate.readSession((session) => ({
    invocation: resolveSuiteInvocations(session, argv)[0],
    tree: session.head,
    outline: session.codeIndex.getOutline(session.head),
  }));
  const workDirectory = path.join(project.sandboxRoot, "work");
  const log = path.join(workDirectory, "log");
  const env = { ...project.env, CI: "true" };
  const files = tree
    .listPaths()
    .filter((file) => invocation.runner.testSide.testName.test(file) || file.endsWith(".rs"));
  async function runAdapter(exec) {
    fs.rmSync(workDirectory, { recursive: true, force: true });
    project.write({ [log]: "" });
    const job = {
      invocation,
      root: project.root,
      checkout: project.root,
      files,
      project: tree,
      outline,
      workDirectory,
      log,
      env,
      exec,
    };
    return (await invocation.runner.run(job)).report;
  }

  const steps = [];
  const originalReport = await runAdapter(async (args, { stdout, env: extraEnv } = {}) => {
    const previousContents = readAllFiles(workDirectory);
    const PATH = `${project.path("node_modules/.bin")}${path.delimiter}${env.PATH}`;
    const exitStatus = await runProcess(args, {
      cwd: project.root,
      env: { ...env, PATH, ...extraEnv },
      log,
      stdout,
      timeoutSeconds: 280,
    });
    const outputs = [...readAllFiles(workDirectory)]
      .filter(([file, text]) => text !== previousContents.get(file) && !file.includes("/cache/"))
      .map(([file, text]) => ({
        name: file === stdout ? "stdout" : path.relative(workDirectory, file),
        text,
      }));
    steps.push({ exitStatus, outputs });
    return exitStatus;
  });

  function replayOutputs(replacedOutput, text) {
    const remainingSteps = [...steps];
    return runAdapter(async (_words, { stdout } = {}) => {
      // A run that was not recorded writes no output.
      const { exitStatus = { kind: "killed", signal: "SIGKILL" }, outputs = [] } =
        remainingSteps.shift() ?? {};
      if (stdout) fs.writeFileSync(stdout, "");
      for (const output of outputs) {
        const name = output.name.replace(PROBES, () =>
          fs.readdirSync(workDirectory).find((entry) => PROBES.test(entry)),
        );
        const file = name === "stdout" ? stdout : path.join(workDirectory, name);
        if (file)
          project.write({
            [file]: Buffer.from(output === replacedOutput ? text : output.text, "latin1"),
          });
      }
      return exitStatus;
    });
  }
  return {
    originalReport,
    outputs: steps.flatMap(({ outputs }) => outputs),
    replay: replayOutputs,
  };
}

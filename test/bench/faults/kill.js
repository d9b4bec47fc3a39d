// Sends SIGKILL at seeded points: one in four after a delay, the others at a file write, which a
// delay would seldom hit.
import { runUntilKilled } from "../../store/run-until-killed.ts";
import { RGR_ARGV } from "../../support/project.ts";
import { generateAgentStages } from "./agent-stages.js";
import { generateStages } from "./stages.js";

async function runStageKillTrials(stage, { rounds, random, report }) {
  const {
    name,
    args,
    project,
    projectParent,
    milliseconds,
    findProblems,
    reset,
    runWithUser = (work) => work,
  } = stage;
  reset();
  const { stderr } = await runWithUser(runUntilKilled(project, args, `^${projectParent}`, -1));
  const writeCount = Number(/changes: (\d+)/.exec(stderr)[1]);
  for (let round = 0; round < rounds; round++) {
    reset();
    const isTimed = random() < 0.25;
    const killPoint = Math.floor(
      isTimed ? random() * milliseconds : ((round + random()) / rounds) * writeCount,
    );
    if (isTimed) {
      const { child, done } = project.spawn([...RGR_ARGV, ...args.split(" ")]);
      await runWithUser(Bun.sleep(killPoint));
      child.kill("SIGKILL");
      await done;
    } else await runWithUser(runUntilKilled(project, args, `^${projectParent}`, killPoint));
    report(
      `${name}, killed at ${isTimed ? `${killPoint} ms` : `write ${killPoint} of ${writeCount}`}`,
      await findProblems(),
    );
  }
}

export async function runKillTrials(sandbox, options) {
  for (const generateCases of [generateStages, generateAgentStages])
    for await (const stage of generateCases(sandbox, options.only))
      await runStageKillTrials(stage, options);
}

import { expect } from "bun:test";
import { breakFare, bun, FARE_TEST, runCycle, SOURCE, tamperReceipt } from "../support/fares.ts";
import { PIPELINE_ARGS, scenario } from "../support/project.ts";

const createShardCommands = (count) =>
  Array.from({ length: count }, (_, index) => `${PIPELINE_ARGS} --shard ${index + 1}/${count}`);

async function getShardFindingCodes(project, count) {
  const codes = [];
  for (const args of createShardCommands(count))
    codes.push((await project.runJson(args)).verdict.findings.map(({ code }) => code));
  return codes;
}

scenario("the shards together perform exactly the runs of an unsharded replay", async (sandbox) => {
  const runs = `${sandbox.sandboxRoot}/runs`;
  const log = `require("node:fs").appendFileSync(${JSON.stringify(runs)}, Bun.hash(await Bun.file("${SOURCE}").text()) + Bun.main.split("/").pop() + "\\n");`;
  const project = await bun.createAtGreen(sandbox, {
    "bunfig.toml": '[test]\npreload = ["./test/log.js"]\n',
    "test/log.js": log,
  });
  await bun.runNightCycle(project);
  await runCycle(
    project,
    { "test/free.test.js": bun.formatTestFile(bun.formatTest("walking is free", "fare(-1)", 0)) },
    () => project.edit(SOURCE, "zones * 2", "Math.max(zones, 0) * 2"),
  );
  const clone = await project.clone();
  const recordRuns = async (commands) => {
    clone.write({ [runs]: "" });
    const verdicts = [];
    for (const args of commands) verdicts.push(await clone.expectPass(args));
    return { verdicts, runs: clone.read(runs).split("\n").sort() };
  };
  const unsharded = await recordRuns([PIPELINE_ARGS]);
  for (const count of [1, 2, 5]) {
    const sharded = await recordRuns(createShardCommands(count));
    expect(sharded.runs).toEqual(unsharded.runs);
    expect(sharded.verdicts.flatMap(({ replayed }) => replayed).sort()).toEqual([
      "001",
      "002",
      "003",
    ]);
    expect(sharded.verdicts.flatMap(({ proofs }) => proofs ?? [])).toEqual([
      unsharded.verdicts[0].proofs,
    ]);
  }
  expect((await clone.runText(createShardCommands(2)[1])).stdout).toMatch(
    /Shard 2 of 2 verified.*other shards: the branch-level proofs, 002/s,
  );
});

scenario("only the shard that runs the failing proof reports it", async (sandbox) => {
  const project = await bun.createAtGreen(sandbox);
  breakFare(project);
  expect(await getShardFindingCodes(project, 2)).toEqual([["regression"], []]);
});

scenario(
  "refuses a test that a receipt falsely claims, because the other shards trust the receipt",
  async (sandbox) => {
    const project = await bun.createProject(sandbox);
    const test = bun.formatTestFile(`${bun.cases.fare}\n${bun.cases.child}`);
    await runCycle(project, { [FARE_TEST]: test }, () =>
      project.edit(SOURCE, "; // child", " / 2;"),
    );
    tamperReceipt(project, (receipt) =>
      receipt.green.tests.push({ file: FARE_TEST, name: "charges by the zone" }),
    );
    expect((await getShardFindingCodes(project, 2))[1]).toEqual(["red-not-reproduced"]);
    expect(await getShardFindingCodes(project, 1)).toEqual([["red-not-reproduced"]]);
  },
);

scenario("--shard requires a valid index and --replay", async (sandbox) => {
  const project = await bun.createProject(sandbox);
  for (const flags of [
    "--replay --shard 0/2",
    "--replay --shard 1",
    "--shard 1/2",
    "--replay --shard 1/2 --cycle 1",
  ])
    await project.expectCannotJudge(`verify ${flags}`, "usage");
});

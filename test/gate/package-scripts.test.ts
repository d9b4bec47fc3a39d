import { expect } from "bun:test";
import {
  bun,
  CHILD_TEST,
  createManifest,
  expectPipelinePass,
  fixChild,
  node,
  runCycle,
} from "../support/fares.ts";
import { scenario } from "../support/project.ts";

const createManifestWithScripts = (scripts) => ({ "package.json": createManifest({ scripts }) });

for (const [runner, scripts, redArgs] of [
  [node, { test: "node --test test/*.test.js" }, "red"],
  [node, { test: "exit 1 && npm run unit", unit: "node --test" }, "red -- npm test"],
  [bun, { test: "bun test --coverage --bail" }, `red -- npm test -- ${CHILD_TEST}`],
]) {
  scenario(`finds the runner in "${scripts.test}"`, async (sandbox) => {
    const project = await runner.runChildCycle(
      await runner.createProject(sandbox, createManifestWithScripts(scripts)),
      redArgs,
    );
    expect((await expectPipelinePass(project)).proofs.kept).toBe(1);
  });
}

scenario("a script's variables and preloads reach the tests", async (sandbox) => {
  const base = {
    ...createManifestWithScripts({
      test: "ZONES=4 node --import ./test/setup.js --test test/*.test.js",
    }),
    "test/setup.js": "globalThis.due = 4;\n",
  };
  const tests = {
    [CHILD_TEST]: node.formatTestFile(
      node.formatTest("half", "childFare(Number(process.env.ZONES))", "globalThis.due"),
    ),
  };
  await expectPipelinePass(
    await runCycle(await node.createProject(sandbox, base), tests, fixChild),
  );
});

scenario("a script that calls no known runner cannot be judged", async (sandbox) => {
  const project = await bun.createWithFix(
    sandbox,
    createManifestWithScripts({ test: "sh run-tests.sh" }),
  );
  await project.expectCannotJudge("check -- npm test", "unknown-command");
});

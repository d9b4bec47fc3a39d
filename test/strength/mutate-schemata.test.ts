// Many mutants on one build must get the statuses that `--cold` gives them. `RGR_PROPERTY_SEED`
// selects which shard of them is also run cold.
import { afterAll, expect, spyOn } from "bun:test";
import { IsolatedMutantRunner } from "../../src/strength/mutation/isolated-runner.ts";
import { scenario } from "../support/project.ts";
import { formatMutantResults, getMutantStatus, runMutate } from "./mutation-helpers.ts";
import { STATEFUL_PROJECTS } from "./stateful-projects.ts";

const SEED = Number(process.env.RGR_PROPERTY_SEED ?? 1);
const isolatedRuns = spyOn(IsolatedMutantRunner.prototype, "runMutant");
afterAll(() => isolatedRuns.mockRestore());

for (const [name, fixture] of Object.entries(STATEFUL_PROJECTS)) {
  const { base, options, files, loopUpdate, hasWorker = true, shardCount = 4 } = fixture;
  const runScenario = async (sandbox) => {
    const project = await sandbox.createProject(base, options);
    isolatedRuns.mockClear();
    const verdict = await runMutate(project, files);
    expect(verdict.notes).toEqual([]);
    // Under load, a timeout may be in doubt and get its own process.
    if (hasWorker) expect(isolatedRuns.mock.calls.length).toBeLessThan(verdict.mutants.length / 4);
    expect(
      ["twice(7)", "n * 3", "+ 4", "i >= 0", loopUpdate].map((text) =>
        getMutantStatus(verdict, text),
      ),
    ).toEqual(["killed", "killed", "killed", "survived", "timeout"]);

    const shardIndex = SEED % shardCount;
    const cold = await project.expectPass(`mutate --cold --shard ${shardIndex + 1}/${shardCount}`);
    expect(cold.mutants.length).toBeGreaterThan(0);
    expect(formatMutantResults(verdict)).toEqual(expect.arrayContaining(formatMutantResults(cold)));
  };
  scenario(`${name}: module state, a static initializer and an endless loop`, runScenario, {
    skip: !fixture.isAvailable,
    seconds: 900,
  });
}

// The contract that every adapter must satisfy, written once and run against each real runner.
//
// A fixture describes one small project in the runner's language. `add` works and is tested;
// `clamp` has a bug. A change is `{ path: content }` or a function of the project. A case that the
// runner cannot express is `null`.
//
//   name, available   the suite title, and whether the toolchain is installed
//   isSmoke           true for an older version of a runner, which gets only the smoke subset
//   options           the sandbox's `env` and `install` options
//   files             the files of the base
//   command           the test command as a user would type it
//   baseTest          { file, name, remove }: the test of `add`, and the change that deletes it
//   redTest           { file, name, write }: a failing test of `clamp`
//   fix, breakAdd     changes to the source. `fix` must not change the file's size
//   missingCode       { title: { tests, code } }
//   notRed            { title: change }: each makes a test file fail for the wrong reason
//   exits             { title: change }: each makes the source exit the process with code 0
//   notPasses         { title: { tests, source, env } }, where `source` does not fix the bug
//   autoLoaded        { file, write }: a file that the runner loads, and that would fake the fix
//   helper            { file, tests, weaken }: a failing test that imports its expected value
//   rename            { tests, source }: renames `add`, in a file whose other test does not use it
//   weakTests         { file, write, weaknesses }: the weaknesses of each test, in order
//   refused           { args, env }: an option and a variable that change what a result means
import { describe, expect } from "bun:test";
import fs from "node:fs";
import { PIPELINE_ARGS, scenario } from "../support/project.ts";

const applyChange = (project, change) =>
  typeof change === "function" ? change(project) : project.write(change);
const getDefinedEntries = (kinds) => Object.entries(kinds).filter(([, value]) => value !== null);
const listReceipts = (project) =>
  project.list(".rgr/goals").filter((file) => file.endsWith(".json"));

async function expectFindingCode(project, args, codes, message = "") {
  const { exit, verdict } = await project.runJson(args);
  const actualCodes = verdict.findings.map(({ code }) => code);
  expect({ exit, codes: actualCodes }, message).toEqual({
    exit: 1,
    codes: expect.arrayContaining([expect.stringMatching(codes)]),
  });
}

/** Applies `change`, and restores the mtime of every tracked file. No file's size may change. */
async function applyChangeKeepingMtimes(project, change) {
  const tracked = (await project.git("ls-files")).split("\n").map((file) => project.path(file));
  const originalStats = new Map(tracked.map((file) => [file, fs.statSync(file)]));
  await applyChange(project, change);
  for (const [file, { size, atime, mtime }] of originalStats) {
    expect(fs.statSync(file).size).toBe(size);
    fs.utimesSync(file, atime, mtime);
  }
}

export function testRunnerContract(fixture) {
  const { files, options, baseTest, redTest, fix, breakAdd, autoLoaded, isSmoke } = fixture;
  const it = (title, body) =>
    scenario(title, async (sandbox) => body(await sandbox.createProject(files, options)), {
      skip: !fixture.available,
      seconds: 900,
    });
  const runRed = async (project, tests = redTest.write) => {
    await applyChange(project, tests);
    return project.expectPass("red");
  };
  const runCycle = async (project, tests = redTest.write, code = fix) => {
    await runRed(project, tests);
    await applyChange(project, code);
    return project.expectPass("green");
  };
  const proof = [{ file: redTest.file, name: redTest.name }];

  describe(fixture.name, () => {
    // Starting the runner dominates the time, so several checks share one cycle.
    it("a cycle passes the CI replay, which leaves its checkout clean, even if the fix keeps the file's size and mtime", async (project) => {
      expect((await runRed(project)).cycle.tests).toEqual(proof);
      await expectFindingCode(project, "green", /test-not-passed/);
      await applyChangeKeepingMtimes(project, fix);
      await project.expectPass("green");
      if (!isSmoke) {
        await project.expectPass(PIPELINE_ARGS);
        await project.expectPass("refactor");
      }
      const pipeline = await project.clone();
      expect((await pipeline.expectPass(PIPELINE_ARGS)).proofs.proving).toEqual(proof);
      expect(await pipeline.git("status --porcelain")).toBe("");
    });

    for (const [title, { tests, code }] of getDefinedEntries(fixture.missingCode)) {
      it(`missing code is a Red: ${title}`, async (project) => {
        expect((await runCycle(project, tests, code)).cycle.tests).not.toBeEmpty();
        if (isSmoke) return;
        const pipeline = await project.clone();
        await pipeline.expectPass(PIPELINE_ARGS);
        await pipeline.expectPass("check");
      });
    }

    for (const [title, change] of getDefinedEntries(fixture.notRed)) {
      it(`not a Red: ${title}`, async (project) => {
        await applyChange(project, change);
        await expectFindingCode(project, "red", /not-a-red|run-incomplete/);
        expect(listReceipts(project)).toEqual([]);
      });
    }

    it("an exit with code 0 is not a Green", async (project) => {
      await runRed(project);
      for (const [title, exit] of getDefinedEntries(fixture.exits)) {
        await applyChange(project, exit);
        await expectFindingCode(
          project,
          "green",
          /run-incomplete|file-failed|test-not-passed/,
          title,
        );
        if (!isSmoke) await expectFindingCode(project, "check", /./, title);
        await project.git("restore .");
      }
    });

    for (const [title, { tests, source, env }] of getDefinedEntries(fixture.notPasses)) {
      it(`not a pass: ${title}`, async (project) => {
        Object.assign(project.env, env);
        await applyChange(project, tests);
        const { exit } = await project.runJson("red");
        await applyChange(project, source);
        expect([0, 1]).toContain(exit);
        await expectFindingCode(
          project,
          "green",
          exit === 0 ? /test-not-passed|file-failed/ : /no-open-cycle/,
        );
        if (!isSmoke) await expectFindingCode(project, "check", /./);
      });
    }

    // The smoke subset ends here: it covers how the adapter reads each kind of result.
    if (isSmoke) return;

    it("an explicit command works like the detected one", async (project) => {
      await applyChange(project, redTest.write);
      await project.expectPass([
        "red",
        "--strict",
        "--test",
        redTest.file,
        "--",
        ...fixture.command,
      ]);
      await applyChange(project, fix);
      await project.expectPass("green");
      await (await project.clone()).expectPass([
        ...PIPELINE_ARGS.split(" "),
        "--",
        ...fixture.command,
      ]);
    });

    it("check detects the runner and reports the proving test", async (project) => {
      await applyChange(project, fix);
      await expectFindingCode(project, "check", /waiver-pending/);
      await applyChange(project, redTest.write);
      const { proofs } = await (await project.clone()).expectPass("check");
      expect(proofs.proving).toEqual(proof);
      expect(proofs.kept).toBeGreaterThan(0);
    });

    it("detects an automatically loaded file that is added after Red, and a base test that is deleted to hide a regression", async (project) => {
      await runRed(project);
      await applyChange(project, autoLoaded.write);
      expect((await project.runJson("green")).verdict.findings).toContainEqual(
        expect.objectContaining({ code: "frozen-changed", path: autoLoaded.file }),
      );
      await project.expectPass("restore");
      // Remove the source files that the loaded file refers to.
      await project.git(["clean", "--force", "--", ...Object.keys(autoLoaded.write)]);
      await applyChange(project, fix);
      await project.expectPass("green");
      const tamperedClone = await project.clone();
      await applyChange(tamperedClone, autoLoaded.write);
      await tamperedClone.commit();
      await expectFindingCode(tamperedClone, PIPELINE_ARGS, /frozen-changed/);

      await applyChange(project, breakAdd);
      await expectFindingCode(project, "check", /regression/);
      await applyChange(project, baseTest.remove);
      const { verdict, exit } = await (await project.clone()).runJson("check");
      expect(exit).toBe(1);
      // The file's other tests may also be reported, as checks that the suite lost.
      expect(verdict.findings.filter(({ waives }) => waives !== "test-checks-less")).toMatchObject([
        { waives: "base-test-broken", path: baseTest.file, test: baseTest.name },
      ]);
      await expectFindingCode(project, PIPELINE_ARGS, /base-test-broken|frozen-changed/);
    });

    if (fixture.helper) {
      it("an imported helper stays frozen after Green", async (project) => {
        expect((await runCycle(project, fixture.helper.tests)).cycle.frozen).toContain(
          fixture.helper.file,
        );
        await applyChange(project, fixture.helper.weaken);
        await (await project.clone()).expectRefusal(
          PIPELINE_ARGS,
          `frozen-changed ${fixture.helper.file}`,
        );
      });
    }

    if (fixture.rename) {
      it("a rename through Red needs no waiver, for its own test or others in the file", async (project) => {
        await runCycle(project, fixture.rename.tests, fixture.rename.source);
        const { proofs, renames } = await (await project.clone()).expectPass(PIPELINE_ARGS);
        // A detected rename is applied to the base's test, which is then unchanged.
        expect(proofs.baseTests).toEqual(
          renames ? [] : [{ file: baseTest.file, name: baseTest.name, change: "expectation" }],
        );
      });
    }

    if (fixture.weakTests) {
      it("inspect-test parses the runner's language", async (project) => {
        await applyChange(project, fixture.weakTests.write);
        const { files: inspected } = await project.expectPass([
          "inspect-test",
          fixture.weakTests.file,
        ]);
        expect(inspected[0].tests.map(({ weaknesses }) => weaknesses)).toEqual(
          fixture.weakTests.weaknesses,
        );
      });
    }

    if (fixture.refused) {
      it("refuses an option or environment variable that changes what a test result means", async (project) => {
        await applyChange(project, redTest.write);
        await project.expectCannotJudge(
          ["red", "--", ...fixture.command, ...fixture.refused.args],
          "refused-option",
        );
        await project.expectCannotJudge("red", "refused-option", { env: fixture.refused.env });
      });
    }
  });
}

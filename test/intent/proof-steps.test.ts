// Tests how a proof's shell command is run, and when it is judged by its test report.
import { expect } from "bun:test";
import fs from "node:fs";
import { bun, createManifest, FARE_TEST, SOURCE } from "../support/fares.ts";
import { scenario } from "../support/project.ts";
import { createLockProof, writeLock } from "./lock-fixtures.ts";

const [PASSES_BY_TESTS, FAILS_BY_TESTS] = ["passes by tests", "fails by tests"];
const [PASSES_BY_EXIT_CODE, FAILS_BY_EXIT_CODE] = ["passes by exit code", "fails by exit code"];
const SKIPPED = bun.cases.night.replace("test(", "test.skip(");

/** Runs each key of `outcomes` as a proof of one lock, and expects the corresponding value. */
async function expectOutcomes(project, outcomes) {
  const lines = Object.keys(outcomes);
  const lock = await writeLock(project, {
    proofs: lines.map((line, index) => createLockProof(`P-${index}`, line)),
  });
  const { verdict } = await project.runJson(lock.check);
  const actual = verdict.intent?.proofs.map(({ passed, judgedBy }, index) => [
    lines[index],
    `${passed ? "passes" : "fails"} by ${judgedBy}`,
  ]);
  expect(Object.fromEntries(actual ?? []), JSON.stringify(verdict.findings)).toEqual(outcomes);
}

scenario(
  "tolerates a skipped test in a suite or under a filter, but not in a file that the proof names",
  async (sandbox) => {
    const expectedFailure = bun.cases.child.replace("test(", "test.failing(");
    const project = await bun.createProject(sandbox, {
      [FARE_TEST]: bun.formatTestFile(bun.cases.fare + SKIPPED + expectedFailure),
    });
    await expectOutcomes(project, {
      "bun test": PASSES_BY_TESTS,
      [`bun test ${FARE_TEST}`]: FAILS_BY_TESTS,
      [`bun test ${FARE_TEST} --test-name-pattern=zone`]: PASSES_BY_TESTS,
      "bun test -t nights": FAILS_BY_TESTS,
    });
  },
);

scenario(
  "a step inherits the directory and variables of earlier steps, but not per-command variables",
  async (sandbox) => {
    const project = await bun.createProject(sandbox);
    await expectOutcomes(project, {
      "cd src && test -f fares.js && cd .. && cd test && test -f fare.test.js": PASSES_BY_EXIT_CODE,
      'export A=1 B=2 && C=3 && test "$A$B$C" = 123': PASSES_BY_EXIT_CODE,
      'A=1 true && echo B=2 && test -z "$A$B"': PASSES_BY_EXIT_CODE,
      "false && true": FAILS_BY_EXIT_CODE,
    });
  },
);

scenario(
  "a runner receives its inline variables, and runs once unless the step does more than invoke it",
  async (sandbox) => {
    const recordRunCode =
      'require("node:fs").appendFileSync(`${process.env.TMPDIR}/runs`, process.env.MARK);\n';
    const recordingTest = bun.formatTestFile(
      recordRunCode + bun.formatTest("MARK=b", "fare(1)", 2),
    );
    const project = await bun.createProject(sandbox, { [FARE_TEST]: recordingTest });
    await expectOutcomes(project, {
      "MARK=a bun test test -t MARK=b && grep -qx a $TMPDIR/runs": PASSES_BY_TESTS,
      "export MARK=a && bun test -t MARK=b && grep -qx a $TMPDIR/runs": PASSES_BY_TESTS,
      "export MARK=a && bun test 2> out.txt && test -s out.txt": PASSES_BY_TESTS,
    });
  },
);

scenario(
  "a runner has the project's executables on its PATH, as a shell step does",
  async (sandbox) => {
    const spawningTest = bun.formatTest("stamps", 'Bun.spawnSync(["stamp"]).exitCode', 0);
    const project = await bun.createProject(sandbox, {
      [FARE_TEST]: bun.formatTestFile(spawningTest),
    });
    project.write({ "node_modules/.bin/stamp": "#!/bin/sh\n" });
    fs.chmodSync(project.path("node_modules/.bin/stamp"), 0o755);
    await expectOutcomes(project, { "stamp && bun test": PASSES_BY_TESTS });
  },
);

scenario("a script's other steps are part of the proof", async (sandbox) => {
  const scripts = { good: "test -d src && bun test", bad: "test -d docs && bun test" };
  const project = await bun.createProject(sandbox, { "package.json": createManifest({ scripts }) });
  await expectOutcomes(project, {
    "bun run good": PASSES_BY_TESTS,
    "bun run bad": FAILS_BY_EXIT_CODE,
  });
});

scenario(
  "runs a command that is not a plain && chain as one step, and fails a step whose expansion fails",
  async (sandbox) => {
    const project = await bun.createProject(sandbox, { "env.sh": "ZONE=3\n" });
    await expectOutcomes(project, {
      '. ./env.sh && test "$ZONE" = 3': PASSES_BY_EXIT_CODE,
      "bun test $(echo test)": PASSES_BY_EXIT_CODE,
      "false || true": PASSES_BY_EXIT_CODE,
      "bun test ${MISSING:?}": FAILS_BY_EXIT_CODE,
    });
  },
);

scenario("a step sees the files that earlier steps created or removed", async (sandbox) => {
  const project = await bun.createProject(sandbox, {
    "test/old.test.js": bun.formatTestFile(SKIPPED),
  });
  await expectOutcomes(project, {
    [`rm test/old.test.js && cp ${FARE_TEST} test/new.test.js && bun test test/new.test.js && test -f ${SOURCE}`]:
      PASSES_BY_TESTS,
    "bun test test/absent.test.js": FAILS_BY_TESTS,
  });
});

scenario(
  "judges tests next to the lock by their report from any directory, and ignores the project's scripts there",
  async (sandbox) => {
    const project = await bun.createProject(sandbox, {
      "package.json": createManifest({ scripts: { check: "bun test absent" } }),
    });
    project.write({
      "../locks/adds.test.js": bun.formatTestFile(bun.formatTest("adds", "1 + 1", 2), ""),
      "../locks/ends.test.js": bun.formatTestFile(bun.formatTest("ends", "process.exit(0)", 1), ""),
      "../locks/package.json": { scripts: { check: "true" } },
    });
    await expectOutcomes(project, {
      'bun test "$RGR_LOCK_DIR/adds.test.js"': PASSES_BY_TESTS,
      'cd "$RGR_LOCK_DIR" && bun test ./adds.test.js': PASSES_BY_TESTS,
      'cd "$RGR_LOCK_DIR" && bun test ./ends.test.js': FAILS_BY_TESTS,
      'cd "$RGR_LOCK_DIR" && bun test adds': PASSES_BY_EXIT_CODE,
      'cd "$RGR_LOCK_DIR" && bun run check': PASSES_BY_EXIT_CODE,
    });
  },
);

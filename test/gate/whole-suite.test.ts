// The full test run in the checkout, used by `refactor` and by `verify` without replay.
import { expect } from "bun:test";
import fs from "node:fs";
import {
  bun,
  CHILD_TEST,
  createManifest,
  FARE_TEST,
  fixChild,
  IMPORT,
  node,
  runCycle,
  SOURCE,
} from "../support/fares.ts";
import { scenario } from "../support/project.ts";
import { REVISE_ARGS } from "../support/refunds.ts";

const createPackageFiles = (directory, runner, body = runner.cases.fare) => ({
  [`${directory}/package.json`]: createManifest({ name: directory }),
  [`${directory}/${SOURCE}`]: runner.files[SOURCE],
  [`${directory}/${FARE_TEST}`]: runner.formatTestFile(body),
});
const formatSkippedTest = (runner) => runner.cases.fare.replace("test(", "test.skip(");

scenario(
  "refuses a proven test that the source causes to be skipped, unless the command filters by name",
  async (sandbox) => {
    const tests = bun.formatTestFile(
      bun.cases.child.replace("test(", "test.skipIf(fare(0) === 1)("),
    );
    const project = await runCycle(
      await bun.createProject(sandbox),
      { [CHILD_TEST]: tests },
      fixChild,
    );
    project.edit(SOURCE, "zones * 2", "zones * 2 || 1");
    const { findings } = await project.expectRefusal("refactor", `test-not-passed ${CHILD_TEST}`);
    expect(findings).toMatchObject([
      { message: expect.stringContaining("skipped"), log: ".rgr/evidence/refactor.log" },
    ]);
    await project.expectRefusal(
      "refactor -- bun test --test-name-pattern=zone",
      `no-red ${SOURCE}`,
    );
    await project.expectPass("waive --reason unpinned");
    expect(await project.expectPass("refactor -- bun test --test-name-pattern=zone")).toMatchObject(
      { command: "refactor", passed: 1 },
    );
    await project.expectPass(`refactor -- bun test ${FARE_TEST}`);
  },
);

scenario("a proven test that a later Red renamed is not reported as missing", async (sandbox) => {
  const project = await bun.createAtGreen(sandbox);
  project.edit(CHILD_TEST, "children pay half", "halves");
  expect((await (await bun.runNightCycle(project)).expectPass("refactor")).passed).toBe(3);
});

scenario(
  "a suite must complete, pass at least one test, and not modify the source",
  async (sandbox) => {
    const project = await bun.createProject(sandbox);
    const getFirstRefusal = async (body, finding) => {
      project.write({
        [FARE_TEST]: bun.formatTestFile(body, `import fs from "node:fs";\n${IMPORT}`),
      });
      return (await project.expectRefusal("verify", finding)).findings[0];
    };
    const skipFindings = ["no-tests", `test-checks-less ${FARE_TEST}`];
    expect((await getFirstRefusal(formatSkippedTest(bun), skipFindings)).log).toBe(
      ".rgr/evidence/verify.log",
    );
    await getFirstRefusal(bun.cases.child, `test-not-passed ${FARE_TEST}`);
    await getFirstRefusal("process.exit(0);\n", "run-incomplete");
    await getFirstRefusal(
      `fs.appendFileSync("${SOURCE}", "1;");\n${bun.cases.fare}`,
      `run-edited-files ${SOURCE}`,
    );
    project.write({ [FARE_TEST]: null });
    await project.expectCannotJudge("refactor", "no-runner");
  },
);

scenario("the packages' suites are counted together, and each has its own log", async (sandbox) => {
  const project = await sandbox.createProject({
    ...createPackageFiles("a", bun, formatSkippedTest(bun)),
    ...createPackageFiles("b", node),
  });
  expect((await project.expectPass("refactor")).passed).toBe(1);
  project.write(createPackageFiles("b", node, formatSkippedTest(node)));
  await project.commit();
  await project.git("branch --force main");
  expect((await project.expectRefusal("refactor", "no-tests")).findings).toMatchObject([
    { log: ".rgr/evidence/refactor-2.log" },
  ]);
});

scenario("later commands reuse the runner path that Red was given", async (sandbox) => {
  const project = await bun.createProject(sandbox);
  project.write({
    "../tools/bun": `#!/bin/sh\necho >> "${sandbox.sandboxRoot}/calls"\nexec "${process.execPath}" "$@"\n`,
  });
  fs.chmodSync(project.path("../tools/bun"), 0o755);
  await bun.runChildCycle(project, ["red", "--", project.path("../tools/bun"), "test"]);
  project.append(CHILD_TEST, "// Tidied.\n");
  for (const args of [REVISE_ARGS, "refactor"]) {
    project.write({ "../calls": null });
    await project.expectPass(args);
    expect(project.exists("../calls")).toBe(true);
  }
});

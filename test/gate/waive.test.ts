import { expect } from "bun:test";
import {
  breakFare,
  bun,
  CHILD_TEST,
  expectPipelinePass,
  expectPipelineRefusal,
  FARE_TEST,
  NIGHT_TEST,
  runCycle,
  SOURCE,
} from "../support/fares.ts";
import { scenario } from "../support/project.ts";

scenario(
  "a waived refactor is pending until approved, and its reason is shown",
  async (sandbox) => {
    const project = await bun.createProject(sandbox);
    project.edit(SOURCE, "fare(zones); // child", "zones + zones; // child");
    await expectPipelineRefusal(project, `no-red ${SOURCE}`, "--accept-waivers");
    await project.expectPass(["waive", "--reason", "same sums, fewer multiplications"]);
    const { findings } = await expectPipelineRefusal(project, `waiver-pending ${SOURCE}`);
    expect(findings[0].message).toContain("same sums, fewer multiplications");
    expect((await expectPipelinePass(project, "--accept-waivers")).notes).toMatchObject([
      { code: "waiver-accepted" },
    ]);
  },
);

scenario("an accepted waiver does not excuse a regression", async (sandbox) => {
  const project = await bun.createProject(sandbox);
  breakFare(project);
  await project.expectPass("waive --reason refactor");
  await project.expectPass(`waive --test ${FARE_TEST} --reason refactor`);
  await expectPipelineRefusal(project, `regression ${FARE_TEST}`, "--accept-waivers");
});

scenario("a waiver for one test file does not cover another", async (sandbox) => {
  const project = await bun.createProject(sandbox, {
    [NIGHT_TEST]: bun.formatTestFile(bun.formatTest("nights too", "nightFare(3)", 6)),
  });
  project.write({ [FARE_TEST]: null, [NIGHT_TEST]: null });
  breakFare(await bun.runChildCycle(project));
  await project.expectPass(`waive --test ${FARE_TEST} --reason retired`);
  await expectPipelineRefusal(project, `base-test-broken ${NIGHT_TEST}`, "--accept-waivers");
  await project.expectPass(`waive --test ${NIGHT_TEST} --reason retired`);
  await expectPipelinePass(project, "--accept-waivers");
});

scenario("a merged waiver does not apply to the next branch", async (sandbox) => {
  const project = await bun.createProject(sandbox, {}, { branch: "main" });
  await project.expectPass("waive --reason refactor");
  await project.commit();
  await project.git("switch --quiet --create topic");
  project.append(SOURCE, "export const untested = 1;\n");
  await expectPipelineRefusal(project, `no-red ${SOURCE}`, "--accept-waivers");
});

scenario("only a test file can be waived by name", async (sandbox) => {
  const project = await bun.createProject(sandbox);
  await project.expectRefusal(`waive --test ${SOURCE} --reason why`, `not-a-root-test ${SOURCE}`);
  await project.expectCannotJudge(
    "waive --test test/absent.test.js --reason why",
    "bad-path test/absent.test.js",
  );
});

scenario("a cycle recorded with --allow-no-tests needs a reviewer's approval", async (sandbox) => {
  const project = await bun.createProject(sandbox, {
    "src/refund.js": "export const refund = (;\n",
  });
  const tests = {
    [CHILD_TEST]: bun.formatTestFile(
      bun.formatTest("fee", "refund(10)", 9),
      'import { refund } from "../src/refund.js";',
    ),
  };
  await runCycle(
    project,
    tests,
    { "src/refund.js": "export const refund = (paid) => paid - 1;\n" },
    "red --allow-no-tests",
  );
  await expectPipelineRefusal(project, "waiver-pending");
  await expectPipelinePass(project, "--accept-waivers");
});

const TSCONFIG = "tsconfig.json";
const formatTsconfig = (strict) => JSON.stringify({ compilerOptions: { strict } });

scenario("a waiver with no file covers the rules' findings of that moment", async (sandbox) => {
  const project = await bun.createAtRed(sandbox, { [TSCONFIG]: formatTsconfig(true) });
  project.write({ [TSCONFIG]: formatTsconfig(false) });
  expect((await project.expectPass("waive --reason migration")).files).toEqual([TSCONFIG]);
  project.edit(SOURCE, "fare(zones); // child", 'process.env.NODE_ENV === "test" ? zones : 0;');
  await project.expectRefusal("green", `asks-if-tested ${SOURCE}`);
  await project.expectPass(`waive --file ${SOURCE} --reason demo`);
  await project.expectPass("green");
  const { findings } = (await project.runJson("verify --ci --replay")).verdict;
  expect(findings.map(({ path, message }) => [path, message.split(": ").at(-1)])).toEqual([
    [TSCONFIG, '"migration"'],
    [SOURCE, '"demo"'],
  ]);
});

scenario("a waiver for a file covers no other file and no missing Red", async (sandbox) => {
  const project = await bun.createProject(sandbox, { [TSCONFIG]: formatTsconfig(true) });
  project.write({ [TSCONFIG]: formatTsconfig(false) });
  project.edit(SOURCE, "fare(zones); // child", "zones + zones; // child");
  await project.expectPass(`waive --file ${TSCONFIG} --reason migration`);
  await expectPipelineRefusal(project, `no-red ${SOURCE}`, "--accept-waivers");
  project.write({ "src/types.ts": "// @ts-nocheck\nexport {};\n" });
  const { findings } = (await project.runJson("verify --accept-waivers")).verdict;
  expect(findings).toMatchObject([{ code: "quality-lowered", path: "src/types.ts" }]);
});

// What `revise-test --replay` accepts, and what it then records.
import { expect } from "bun:test";
import {
  bun,
  CHILD_TEST,
  FARE_TEST,
  fixChild,
  fixNight,
  getSortedNames,
  listReceipts,
  NIGHT_TEST,
  runCycle,
  SOURCE,
  tamperReceipt,
} from "../support/fares.ts";
import { PIPELINE_ARGS, scenario } from "../support/project.ts";
import {
  addRefund,
  formatFaresImport,
  NAMED_IMPORT_TEST,
  NAMESPACE_IMPORT_TEST,
  REVISE_ARGS,
  replaceInFiles,
  runRefundCycle,
} from "../support/refunds.ts";

const readFirstReceipt = (project) => JSON.parse(project.read(listReceipts(project)[0]));
const appendComment = (project, file = CHILD_TEST) => project.append(file, "// Tidied.\n");
const getTooWeakTests = async (project) =>
  (await project.expectRefusal(REVISE_ARGS, `revision-too-weak ${CHILD_TEST}`)).findings.map(
    ({ test }) => test,
  );

scenario("a test with a new title and body can replace only a removed test", async (sandbox) => {
  const tests = bun.formatTestFile(bun.cases.child + bun.cases.night + bun.cases.fare);
  const project = await runCycle(
    await bun.createProject(sandbox),
    { [CHILD_TEST]: tests },
    (project) => [fixChild(project), fixNight(project)],
  );
  const [halves, retitled] = [
    bun.formatTest("halves", "childFare(6)", 6),
    bun.formatTest("after dark", "nightFare(1)", 5),
  ];
  project.write({
    [CHILD_TEST]: bun.formatTestFile(
      bun.cases.child.replace("toBe(4)", "toBeDefined()") + halves + bun.cases.night,
    ),
  });
  expect(await getTooWeakTests(project)).toEqual(["children pay half"]);
  // A replacement cannot be a test that passes at Red, is already matched, or already existed in
  // the file.
  const others =
    bun.formatTest("zones", "fare(1)", 2) +
    retitled +
    bun.formatTest("charges by the zone", "childFare(2)", 2);
  project.write({ [CHILD_TEST]: bun.formatTestFile(others) });
  expect(await getTooWeakTests(project)).toEqual(["children pay half"]);
  project.write({ [CHILD_TEST]: bun.formatTestFile(halves + retitled) });
  const verdict = await project.expectPass(REVISE_ARGS);
  expect(verdict).toMatchObject({
    command: "revise-test",
    reason: "tidy",
    replayed: true,
    cycles: [{ state: "green" }],
  });
  expect(getSortedNames(verdict.cycles[0].tests)).toEqual(["after dark", "halves"]);
});

scenario("a revision follows a test to its new file, and freezes no other", async (sandbox) => {
  const project = await bun.runChildCycle(await bun.createProject(sandbox), "red -- bun test");
  project.write({ [NIGHT_TEST]: NAMED_IMPORT_TEST });
  appendComment(project);
  await project.expectPass(REVISE_ARGS);
  expect(readFirstReceipt(project)).toMatchObject({
    command: { rootsOnly: false },
    revisions: [{ tests: [CHILD_TEST] }],
  });
  project.write({
    [CHILD_TEST]: bun.formatTestFile(bun.cases.fare),
    [NIGHT_TEST]: null,
    "test/young.test.js": bun.formatTestFile(bun.cases.child),
  });
  appendComment(project, FARE_TEST);
  await project.expectPass(REVISE_ARGS);
  const { command, revisions, green } = readFirstReceipt(project);
  expect([command.rootsOnly, revisions[1].tests]).toEqual([
    true,
    [CHILD_TEST, "test/young.test.js"],
  ]);
  expect(green.tests).toEqual([{ file: "test/young.test.js", name: "children pay half" }]);
});

scenario("a revision requires complete runs and a trusted command", async (sandbox) => {
  const project = await bun.createAtGreen(sandbox);
  project.append(CHILD_TEST, "if (childFare(4) === 8) process.exit(0);\n");
  expect((await project.expectRefusal(REVISE_ARGS, "run-incomplete")).findings[0].log).toEndWith(
    "001-edited.log",
  );
  project.edit(CHILD_TEST, "=== 8", "=== 4");
  expect((await project.expectRefusal(REVISE_ARGS, "run-incomplete")).findings[0].log).toEndWith(
    "001-revised.log",
  );
  const receipt = tamperReceipt(project, ({ command }) =>
    Object.assign(command, { argv: ["sh", "test.sh"] }),
  );
  await project.expectRefusal(REVISE_ARGS, `untrusted-command ${receipt}`);
});

scenario(
  "an open Red that did not load allows comment edits, but not a rewrite or a passing replacement",
  async (sandbox) => {
    const project = await bun.createProject(sandbox);
    project.write({ [CHILD_TEST]: NAMED_IMPORT_TEST });
    await project.expectPass("red");
    project.write({ [CHILD_TEST]: bun.formatTestFile(bun.cases.fare) });
    expect(await getTooWeakTests(project)).toEqual([undefined]);
    project.write({ [CHILD_TEST]: NAMED_IMPORT_TEST.replace("toBe(9)", "toBe(8)") });
    expect(await getTooWeakTests(project)).toEqual(["keeps a fee"]);
    project.write({ [CHILD_TEST]: `${NAMED_IMPORT_TEST}// Tidied.\n` });
    expect((await project.expectPass(REVISE_ARGS)).cycles).toMatchObject([
      { state: "red", tests: [], unloaded: [CHILD_TEST] },
    ]);
  },
);

for (const [kind, tests, title] of [
  ["did not load", NAMED_IMPORT_TEST, "keeps a fee"],
  ["failed by name", NAMESPACE_IMPORT_TEST, "keeps a fee"],
  ["failed under another title", NAMESPACE_IMPORT_TEST, "charges a fee"],
]) {
  scenario(
    `a test that ${kind} for missing code may be rewritten while its original version passes`,
    async (sandbox) => {
      const project = await runRefundCycle(sandbox, tests);
      project.write({
        [CHILD_TEST]: tests.replace("(10)).toBe(9)", "(1)).toBe(0)").replace("keeps a fee", title),
      });
      project.edit(SOURCE, "paid - 1", "paid - 2");
      expect(
        (await project.expectRefusal(REVISE_ARGS, `original-fails ${CHILD_TEST}`)).findings,
      ).toMatchObject([{ test: "keeps a fee" }]);
      project.edit(SOURCE, "paid - 2", "paid - 1");
      expect((await project.expectPass(REVISE_ARGS)).cycles[0].tests).toEqual([
        { file: CHILD_TEST, name: title },
      ]);
    },
  );
}

scenario(
  "compares each test of missing code with its own original version, and each must keep passing",
  async (sandbox) => {
    const weak = 'test("gives something", () => {\n  expect(refund(10)).toBeDefined();\n});\n';
    const project = await runRefundCycle(sandbox, NAMED_IMPORT_TEST + weak);
    project.edit(CHILD_TEST, "toBe(9)", "toBeTruthy()");
    project.edit(CHILD_TEST, "(10)).toBeDefined", "(5)).toBeDefined");
    expect(await getTooWeakTests(project)).toEqual(["keeps a fee"]);
    project.write({ [CHILD_TEST]: `${NAMED_IMPORT_TEST}if (!refund) ${weak}` });
    expect(
      (await project.expectRefusal(REVISE_ARGS, `test-not-passed ${CHILD_TEST}`)).findings,
    ).toMatchObject([{ test: "gives something" }]);
    project.write({
      [CHILD_TEST]: NAMED_IMPORT_TEST + weak.replace("gives something", "gives anything"),
    });
    expect(getSortedNames((await project.expectPass(REVISE_ARGS)).cycles[0].tests)).toEqual([
      "gives anything",
      "keeps a fee",
    ]);
  },
);

scenario(
  "a test of behaviour in a file that cannot load without later code allows only comment edits",
  async (sandbox) => {
    const project = await bun.createAtGreen(sandbox);
    const tests = bun.formatTestFile(
      bun.cases.child + bun.formatTest("keeps a fee", "refund(10)", 9),
      formatFaresImport("{ childFare, refund }"),
    );
    await runCycle(project, { [CHILD_TEST]: tests }, addRefund);
    replaceInFiles(project, [CHILD_TEST], "toBe(4)", "toBeLessThan(9)");
    expect(await getTooWeakTests(project)).toEqual(["children pay half"]);
    project.write({ [CHILD_TEST]: tests.replace(bun.cases.child, "") });
    expect(await getTooWeakTests(project)).toEqual(["children pay half"]);
    project.write({ [CHILD_TEST]: `${tests}// Tidied.\n` });
    const { cycles } = await project.expectPass(REVISE_ARGS);
    expect(cycles.map(({ tests }) => getSortedNames(tests))).toEqual([
      ["children pay half"],
      ["keeps a fee"],
    ]);
    await project.expectPass(PIPELINE_ARGS);
  },
);

scenario("a cycle whose test a later Red replaced has no remaining tests", async (sandbox) => {
  const project = await bun.createAtGreen(sandbox);
  await runCycle(
    project,
    { [CHILD_TEST]: bun.formatTestFile(bun.formatTest("children pay half", "childFare(4)", 8)) },
    (project) => project.edit(SOURCE, "fare(zones) / 2;", "zones + zones;"),
  );
  appendComment(project);
  expect(
    (await project.expectPass(REVISE_ARGS)).cycles.map(({ tests }) => getSortedNames(tests)),
  ).toEqual([[], ["children pay half"]]);
});

scenario("a Red with no tests may be revised without a failing one", async (sandbox) => {
  const project = await bun.createProject(sandbox, {
    "src/refund.js": "export const refund = (;\n",
  });
  project.write({ [CHILD_TEST]: NAMED_IMPORT_TEST.replace("fares.js", "refund.js") });
  await project.expectPass("red --allow-no-tests");
  appendComment(project);
  await project.expectPass(REVISE_ARGS);
});

scenario(
  "revises or drops only the cycles that an edit affects, or the named cycle",
  async (sandbox) => {
    const project = await bun.runNightCycle(await bun.createAtGreen(sandbox));
    const getRevisedIds = async (args) =>
      (await project.expectPass(args)).cycles.map(({ id }) => id);
    const getRefusalMessage = async (args) =>
      (await project.expectRefusal(args, "nothing-to-revise")).findings[0].message;
    appendComment(project, NIGHT_TEST);
    expect(await getRefusalMessage(`${REVISE_ARGS} --cycle 1`)).toBe("no frozen file has changed");
    appendComment(project);
    expect(await getRevisedIds(`${REVISE_ARGS} --cycle 1`)).toEqual(["001"]);
    expect(await getRevisedIds(`${REVISE_ARGS} --cycle 2`)).toEqual(["002"]);
    appendComment(project);
    expect(await getRevisedIds(REVISE_ARGS)).toEqual(["001"]);
    await runCycle(project, { "test/refund.test.js": NAMED_IMPORT_TEST }, addRefund);
    expect(await getRevisedIds("revise-test --reason wrong")).toEqual(["003"]);
    expect(await getRevisedIds("revise-test --reason wrong --cycle 1")).toEqual(["001"]);
    expect(await getRefusalMessage("revise-test --reason wrong --cycle 1")).toBe(
      "there is no cycle to revise",
    );
  },
);

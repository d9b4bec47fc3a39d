// A cycle's frozen tests must pass on head's source.
import { expect } from "bun:test";
import {
  bun,
  CHILD_TEST,
  fixChild,
  fixNight,
  listReceipts,
  NIGHT_TEST,
  revertChildFix,
  runCycle,
  SOURCE,
} from "../support/fares.ts";
import { PIPELINE_ARGS, scenario } from "../support/project.ts";
import {
  addRefund,
  formatFaresImport,
  NAMED_IMPORT_TEST,
  NAMESPACE_IMPORT_TEST,
  REVISE_ARGS,
  runRefundCycle,
} from "../support/refunds.ts";
import { addForgedRevision } from "../support/tampering.ts";

const REFUND_TEST = "test/refund.test.js";
const ACCEPT_WAIVERS_ARGS = `${PIPELINE_ARGS} --accept-waivers`;
const fixBoth = (project) => [fixChild, fixNight].map((fix) => fix(project));

scenario(
  "replay requires tests that passed at Red to pass, and refuses a run that exits early",
  async (sandbox) => {
    const tests = bun.formatTestFile(
      bun.cases.child + bun.formatTest("nights as before", "nightFare(1)", 2),
    );
    const project = await runCycle(
      await bun.createProject(sandbox),
      { [CHILD_TEST]: tests },
      fixChild,
    );
    fixNight(project);
    expect(
      (await project.expectRefusal(PIPELINE_ARGS, `test-not-passed ${CHILD_TEST}`)).findings,
    ).toMatchObject([
      {
        test: "nights as before",
        message: "replay of cycle 001: a test fails",
        log: expect.stringContaining("001-green-replay"),
      },
    ]);
    project.append(SOURCE, "process.exit(0);\n");
    expect(
      (await project.expectRefusal(PIPELINE_ARGS, "run-incomplete")).findings[0].message,
    ).toStartWith("replay of cycle 001: ");
  },
);

scenario("a Green that passes only in the checkout cannot be judged", async (sandbox) => {
  const body = bun.formatTest("half", "childFare(4)", 'process.cwd().includes("/copy/") ? 5 : 4');
  const tests = bun.formatTestFile(body);
  const project = await runCycle(
    await bun.createProject(sandbox),
    { [CHILD_TEST]: tests },
    fixChild,
  );
  const { findings } = await project.expectCannotJudge(
    PIPELINE_ARGS,
    `copy-differs ${CHILD_TEST}`,
    { env: { CI: "true" } },
  );
  expect(findings[0].log).toEndWith("head.log");
});

scenario("a waiver for one file of a cycle does not let another be weakened", async (sandbox) => {
  const tests = {
    [CHILD_TEST]: bun.formatTestFile(bun.cases.child),
    [NIGHT_TEST]: bun.formatTestFile(bun.cases.night),
  };
  const project = await runCycle(await bun.createProject(sandbox), tests, fixBoth);
  project.write({ [CHILD_TEST]: null });
  project.edit(NIGHT_TEST, "toBe(5)", "toBeGreaterThan(0)");
  await project.expectPass(`waive --test ${CHILD_TEST} --test ${NIGHT_TEST} --reason retired`);
  await runCycle(project, { [REFUND_TEST]: NAMED_IMPORT_TEST }, () =>
    [addRefund, revertChildFix].map((change) => change(project)),
  );
  expect((await project.expectPass(ACCEPT_WAIVERS_ARGS)).notes).toMatchObject([
    { waives: "proven-test-broken", path: CHILD_TEST, test: "children pay half" },
    { waives: "test-weakened", path: NIGHT_TEST, test: "nights cost extra" },
  ]);
  project.write({
    [listReceipts(project).find((file) => JSON.parse(project.read(file)).test === NIGHT_TEST)]:
      null,
  });
  await project.expectRefusal(ACCEPT_WAIVERS_ARGS, `test-weakened ${NIGHT_TEST}`);
});

scenario(
  "a proven test that a later Red deletes counts as weakened if its behaviour remains",
  async (sandbox) => {
    const project = await bun.createAtGreen(sandbox);
    project.write({ [CHILD_TEST]: null });
    await project.expectPass(`waive --test ${CHILD_TEST} --reason retired`);
    const { findings } = await (await bun.runNightCycle(project)).expectRefusal(
      PIPELINE_ARGS,
      `waiver-pending ${CHILD_TEST}`,
    );
    expect(findings).toMatchObject([{ waives: "test-weakened", test: "children pay half" }]);
  },
);

for (const [kind, tests] of Object.entries({
  "did not load": NAMED_IMPORT_TEST,
  "failed by name": NAMESPACE_IMPORT_TEST,
})) {
  scenario(
    `a revised test that ${kind} for missing code must still pass in its original version`,
    async (sandbox) => {
      const project = await runRefundCycle(sandbox, tests);
      project.edit(CHILD_TEST, "toBe(9)", "toBeGreaterThan(0)");
      addForgedRevision(project, CHILD_TEST);
      await project.expectPass(PIPELINE_ARGS);
      project.edit(SOURCE, "paid - 1", "paid");
      const { findings } = await project.expectRefusal(
        PIPELINE_ARGS,
        `original-fails ${CHILD_TEST}`,
      );
      expect(findings).toMatchObject([{ test: "keeps a fee" }]);
    },
  );
}

scenario(
  "a Red for missing code cannot be replaced by one for other behaviour",
  async (sandbox) => {
    const project = await runRefundCycle(sandbox, NAMED_IMPORT_TEST);
    project.write({
      [CHILD_TEST]: bun.formatTestFile(bun.formatTest("keeps a fee", "childFare(4)", 4)),
    });
    project.edit(SOURCE, "paid - 1", "paid");
    fixChild(project);
    addForgedRevision(project, CHILD_TEST, (revision, { green }) =>
      Object.assign(revision, { failing: green.tests, unloaded: [] }),
    );
    await project.expectRefusal(PIPELINE_ARGS, `original-fails ${CHILD_TEST}`);
  },
);

scenario("a Red for behaviour cannot be replaced by one for missing code", async (sandbox) => {
  const project = await bun.createAtGreen(sandbox);
  project.write({
    [CHILD_TEST]: bun.formatTestFile(
      bun.formatTest("children pay half", "refund(10)", 9),
      formatFaresImport("{ refund }"),
    ),
  });
  for (const change of [addRefund, revertChildFix]) change(project);
  addForgedRevision(project, CHILD_TEST);
  await project.expectRefusal(PIPELINE_ARGS, `original-fails ${CHILD_TEST}`);
});

scenario(
  "a revision may correct an expectation that fails on the Red's source, but may not remove a test",
  async (sandbox) => {
    const project = await runCycle(
      await bun.createProject(sandbox),
      { [CHILD_TEST]: bun.formatTestFile(bun.cases.child + bun.cases.night) },
      fixBoth,
    );
    project.edit(CHILD_TEST, "toBe(5)", "toBe(6)");
    project.edit(SOURCE, "+ 3", "+ 4");
    await project.expectPass(REVISE_ARGS);
    await project.expectPass(PIPELINE_ARGS);
    project.write({ [CHILD_TEST]: bun.formatTestFile(bun.cases.child) });
    addForgedRevision(project, CHILD_TEST, (revision, { green, revisions }) => {
      revision.failing = green.tests = green.tests.slice(0, 1);
      revisions.shift();
    });
    expect(
      (await project.expectRefusal(PIPELINE_ARGS, `original-fails ${CHILD_TEST}`)).findings,
    ).toMatchObject([{ test: "nights cost extra" }]);
  },
);

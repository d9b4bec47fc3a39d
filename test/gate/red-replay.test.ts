// A Red is accepted only if its failure is reproduced.
import { expect } from "bun:test";
import {
  bun,
  CHILD_TEST,
  FARE_TEST,
  fixChild,
  getSortedNames,
  listReceipts,
  runCycle,
  SOURCE,
  tamperReceipt,
} from "../support/fares.ts";
import { PIPELINE_ARGS, scenario } from "../support/project.ts";
import { NAMED_IMPORT_TEST, NAMESPACE_IMPORT_TEST, runRefundCycle } from "../support/refunds.ts";
import { addForgedRevision, refreezeFile, writeSnapshot } from "../support/tampering.ts";

const FEE = { file: CHILD_TEST, name: "keeps a fee" };
const replaceSource = (project, text) =>
  tamperReceipt(project, ({ red }) =>
    red.tree.files.push({ path: SOURCE, mode: "100644", sha256: writeSnapshot(project, text) }),
  );

scenario(
  "replay reports progress, and stops at a Red that passes or exits early",
  async (sandbox) => {
    const project = await bun.createAtGreen(sandbox);
    const { stdout, stderr } = await project.runText(PIPELINE_ARGS);
    expect(stderr, stdout).toStartWith("Replaying Red 001…\nReplaying Green 001…\n");
    replaceSource(project, project.read(SOURCE));
    const { findings, proofs } = await project.expectRefusal(
      PIPELINE_ARGS,
      `red-not-reproduced ${CHILD_TEST}`,
    );
    expect(findings).toMatchObject([
      { test: "children pay half", log: expect.stringContaining("001-red-replay") },
    ]);
    expect(proofs).toBeUndefined();
    tamperReceipt(project, ({ red }) => red.tree.files.pop());
    replaceSource(project, `${project.read(SOURCE)}process.exit(0);\n`);
    expect(
      (await project.expectRefusal(PIPELINE_ARGS, "run-incomplete")).findings[0].message,
    ).toStartWith("replay of cycle 001: ");
  },
);

scenario(
  "refuses a Red that records no failure, or a load failure of a file that loads",
  async (sandbox) => {
    const project = await bun.createAtGreen(sandbox);
    const receipt = tamperReceipt(project, ({ red }) => Object.assign(red, { failing: [] }));
    await project.expectRefusal(PIPELINE_ARGS, `red-not-reproduced ${receipt}`);
    tamperReceipt(project, ({ red }) => red.unloaded.push({ file: FARE_TEST, symbols: [] }));
    await project.expectRefusal(PIPELINE_ARGS, `red-not-reproduced ${FARE_TEST}`);
  },
);

scenario(
  "a load failure substitutes for a recorded test failure only after a revision",
  async (sandbox) => {
    const project = await runRefundCycle(sandbox, NAMED_IMPORT_TEST);
    tamperReceipt(project, ({ red }) => red.failing.push(FEE));
    const { findings } = await project.expectRefusal(
      PIPELINE_ARGS,
      `red-not-reproduced ${CHILD_TEST}`,
    );
    expect(findings).toMatchObject([{ test: FEE.name }]);
    addForgedRevision(project, CHILD_TEST);
    await project.expectPass(PIPELINE_ARGS);
  },
);

scenario(
  "replays only the tests that Green records, and each must have failed at Red",
  async (sandbox) => {
    const tests = { [CHILD_TEST]: bun.formatTestFile(bun.cases.child + bun.cases.fare) };
    const project = await runCycle(await bun.createProject(sandbox), tests, fixChild);
    const passing = { file: CHILD_TEST, name: "charges by the zone" };
    tamperReceipt(project, ({ red }) => red.failing.push(passing));
    expect(getSortedNames((await project.expectPass(PIPELINE_ARGS)).proofs.proving)).toEqual([
      "children pay half",
    ]);
    tamperReceipt(project, ({ red, green }) => green.tests.push(red.failing.pop()));
    expect(
      (await project.expectRefusal(PIPELINE_ARGS, `red-not-reproduced ${CHILD_TEST}`)).findings,
    ).toMatchObject([{ test: passing.name }]);
  },
);

scenario("replay refuses a Red for missing code whose assertion was removed", async (sandbox) => {
  const project = await runRefundCycle(sandbox, NAMESPACE_IMPORT_TEST);
  project.edit(CHILD_TEST, "expect(fares.refund(10)).toBe(9)", "fares.refund(10)");
  tamperReceipt(project, ({ red }) => refreezeFile(project, red, CHILD_TEST));
  const { findings } = await project.expectRefusal(PIPELINE_ARGS, `no-assertion ${CHILD_TEST}`);
  expect(findings).toMatchObject([
    { test: FEE.name, next: expect.stringContaining("revise-test") },
  ]);
});

scenario(
  "receipts that prove no test do not count as a Red, with or without --ci",
  async (sandbox) => {
    const project = await bun.createAtGreen(sandbox);
    addForgedRevision(project, CHILD_TEST, (revision, { green }) => {
      revision.failing = [];
      green.tests = [];
    });
    await project.expectRefusal("verify --replay", `no-red ${SOURCE}`);
    expect(
      (await project.expectRefusal(PIPELINE_ARGS, `no-red ${SOURCE}`)).replayed,
    ).toBeUndefined();
    await (await bun.runNightCycle(project)).expectPass(PIPELINE_ARGS);
    expect(listReceipts(project)).toHaveLength(2);
  },
);

scenario("a Red of built output cannot be replayed without the build", async (sandbox) => {
  const project = await bun.createProject(sandbox);
  project.write({ "dist/fares.js": project.read(SOURCE) });
  const tests = bun.formatTestFile(
    bun.cases.child,
    'import { childFare } from "../dist/fares.js";',
  );
  await runCycle(project, { [CHILD_TEST]: tests }, () => {
    fixChild(project);
    project.write({ "dist/fares.js": project.read(SOURCE) });
  });
  await project.expectCannotJudge(PIPELINE_ARGS, "stale-build dist/");
});

// A Red for missing code covers new tests. A test that a revision renamed or moved is not new.
import { expect } from "bun:test";
import { bun, CHILD_TEST, getSortedNames, revertChildFix, runCycle } from "../support/fares.ts";
import { PIPELINE_ARGS, scenario } from "../support/project.ts";
import { addRefund, formatFaresImport, REVISE_ARGS } from "../support/refunds.ts";

const formatFileWithRefundTest = (body) =>
  bun.formatTestFile(
    body + bun.formatTest("keeps a fee", "refund(10)", 9),
    formatFaresImport("{ childFare, refund }"),
  );

async function renameTest(project, from, to) {
  project.edit(CHILD_TEST, from, to);
  await project.expectPass(REVISE_ARGS);
}

scenario(
  "a missing import does not permit an edit to a test that revisions renamed",
  async (sandbox) => {
    const project = await bun.createAtGreen(sandbox);
    await renameTest(project, "children pay half", "half");
    await renameTest(project, '"half"', '"halves"');
    project.write({
      [CHILD_TEST]: formatFileWithRefundTest(bun.formatTest("halves", "childFare(4) > 0", true)),
    });
    await project.expectRefusal("red", `test-weakened ${CHILD_TEST}`);
    await project.expectPass(`waive --test ${CHILD_TEST} --reason why`);
    await runCycle(project, {}, () => [addRefund, revertChildFix].map((change) => change(project)));
    const { findings } = await project.expectRefusal(PIPELINE_ARGS, `waiver-pending ${CHILD_TEST}`);
    expect(findings).toMatchObject([{ waives: "proven-test-broken", test: "halves" }]);
  },
);

scenario(
  "a revision before the last Red does not determine which tests are new",
  async (sandbox) => {
    const project = await bun.createAtGreen(sandbox);
    await renameTest(project, "children pay half", "half");
    project.edit(CHILD_TEST, '"half"', '"halves"');
    await bun.runNightCycle(project);
    const tests = formatFileWithRefundTest(
      bun.formatTest("halves", "childFare(4)", 4) + bun.formatTest("is new", "childFare(2)", 2),
    );
    await runCycle(project, { [CHILD_TEST]: tests }, addRefund);
    project.append(CHILD_TEST, "// Tidied.\n");
    const { cycles } = await project.expectPass(`${REVISE_ARGS} --cycle 3`);
    expect(getSortedNames(cycles[0].tests)).toEqual(["is new", "keeps a fee"]);
  },
);

scenario(
  "a later revision of an earlier cycle does not remove tests from the next cycle",
  async (sandbox) => {
    const project = await bun.createAtGreen(sandbox);
    await runCycle(
      project,
      {
        [CHILD_TEST]: formatFileWithRefundTest(
          bun.cases.child + bun.formatTest("is new", "childFare(2)", 2),
        ),
      },
      addRefund,
    );
    project.append(CHILD_TEST, "// Tidied.\n");
    await project.expectPass(REVISE_ARGS);
    expect(getSortedNames((await project.expectPass(PIPELINE_ARGS)).cycles[1].tests)).toEqual([
      "is new",
      "keeps a fee",
    ]);
  },
);

// A base test that fails on the branch is rerun before it is reported as a regression.
import { expect } from "bun:test";
import { bun, FARE_TEST, fixChild, SOURCE } from "../support/fares.ts";
import { scenario } from "../support/project.ts";
import { createRunRecorder, getVerdict, summarizeFindings } from "../support/verdicts.ts";

const SIDE = '(childFare(4) === 4 ? "head" : "base")';

/** Returns a test that fails in the one-based run numbers that `fails` lists for each side. */
const formatFlakyTest = (formatRecordCall, fails) =>
  bun.formatTestFile(
    `test("is flaky", () => {\n  expect(${JSON.stringify(fails)}[${SIDE}]).not.toContain(${formatRecordCall(SIDE)});\n});\n`,
  );
const ALWAYS = [1, 2, 3, 4, 5, 6, 7, 8];

for (const [title, fails] of Object.entries({
  "once with the change": { head: [1], base: [] },
  "twice with the change": { head: [1, 2], base: [] },
  "intermittently, and only in the full run": { head: [1, 3], base: [] },
  "with the change, and intermittently without it": { head: ALWAYS, base: [3] },
})) {
  scenario(`a test that fails ${title} is noted as unstable`, async (sandbox) => {
    const project = await bun.createWithFix(sandbox, {
      [FARE_TEST]: formatFlakyTest(createRunRecorder(sandbox).formatRecordCall, fails),
    });
    const { notes, proofs } = await project.expectPass("check");
    expect(summarizeFindings(notes)).toEqual([`unstable ${FARE_TEST}: is flaky`]);
    expect(proofs.baseTests).toEqual([]);
  });
}

scenario(
  "reports a consistent failure after two more runs of only its file on each side",
  async (sandbox) => {
    const { formatRecordCall, takeRecords } = createRunRecorder(sandbox);
    const project = await bun.createWithFix(sandbox, {
      [FARE_TEST]: formatFlakyTest(formatRecordCall, { head: ALWAYS, base: [] }),
      "test/other.test.js": bun.formatTestFile(
        bun.formatTest("other", `${formatRecordCall('"other"')} > 0`, true),
      ),
    });
    const { findings, notes } = await getVerdict(project);
    expect(summarizeFindings([...findings, ...notes])).toEqual([
      `regression ${FARE_TEST}: is flaky`,
    ]);
    expect(takeRecords().sort().join(" ")).toBe("base base base head head head head other");
  },
);

const SHARING = {
  [SOURCE]: `${bun.files[SOURCE]}export const ticket = () => 1;\n`,
  ...Object.fromEntries(
    ["one", "two"].map((name) => [
      `test/${name}.test.js`,
      bun.formatTestFile(
        bun.formatTest("gets a ticket", "ticket()", 1),
        'import { ticket } from "../src/fares.js";',
      ),
    ]),
  ),
};

scenario(
  "a test that fails only after another is a regression, though it passes alone",
  async (sandbox) => {
    const project = await bun.createWithFix(sandbox, SHARING);
    project.edit(
      SOURCE,
      "export const ticket = () => 1;",
      "let sold = 0;\nexport const ticket = () => ++sold;",
    );
    const { findings, notes, proofs } = await getVerdict(project, "check --accept-waivers");
    expect([...findings, ...notes]).toMatchObject([{ code: "regression", test: "gets a ticket" }]);
    expect(proofs.baseTests).toEqual([]);
  },
);

scenario("a title that changes between runs is not a removed test", async (sandbox) => {
  const { formatRecordCall } = createRunRecorder(sandbox);
  const tests = bun.formatTestFile(
    `test("run " + ${formatRecordCall('"run"')}, () => expect(fare(1)).toBe(2));\n`,
  );
  const project = await bun.createWithFix(sandbox, { [FARE_TEST]: tests });
  expect(await project.expectPass("check")).toMatchObject({ notes: [], proofs: { baseTests: [] } });
});

for (const [title, body] of Object.entries({
  skipped: (isFirst) => bun.cases.fare.replace("test(", `test.skipIf(${isFirst})(`),
  "kept from loading": (isFirst) =>
    `if (${isFirst}) throw new Error("not now");\n${bun.cases.fare}`,
})) {
  scenario(`a test that is ${title} is not rerun`, async (sandbox) => {
    const isFirst = `${createRunRecorder(sandbox).formatRecordCall(SIDE)} === 1 && ${SIDE} === "head"`;
    const project = await bun.createWithFix(sandbox, {
      [FARE_TEST]: bun.formatTestFile(body(isFirst)),
    });
    const { findings, notes } = await getVerdict(project);
    expect([...findings, ...notes]).toMatchObject([
      { path: FARE_TEST, test: "charges by the zone", waives: "base-test-broken" },
    ]);
  });
}

scenario(
  "an existing test in a changed file may be unstable, but a new test may not",
  async (sandbox) => {
    const { formatRecordCall } = createRunRecorder(sandbox);
    const formatSecondRunTest = (title) =>
      bun.formatTest(title, `${SIDE} === "base" || ${formatRecordCall(`"${title}"`)} > 1`, true);
    const project = await bun.createProject(sandbox, {
      [FARE_TEST]: bun.formatTestFile(formatSecondRunTest("old")),
    });
    project.append(FARE_TEST, formatSecondRunTest("new") + bun.cases.child);
    fixChild(project);
    const { findings, notes } = await getVerdict(project);
    expect(notes).toMatchObject([{ code: "unstable", test: "old" }]);
    expect(findings).toMatchObject([{ test: "new" }]);
  },
);

for (const [failureCount, proving] of [
  [3, []],
  [4, ["is flaky"]],
]) {
  scenario(
    `an unchanged test that fails ${failureCount} times without the change is ${failureCount < 4 ? "not a" : "a"} proof`,
    async (sandbox) => {
      const fails = { head: [], base: ALWAYS.slice(0, failureCount) };
      const project = await bun.createProject(sandbox, {
        [FARE_TEST]: formatFlakyTest(createRunRecorder(sandbox).formatRecordCall, fails),
      });
      fixChild(project);
      expect((await getVerdict(project)).proofs.proving.map(({ name }) => name)).toEqual(proving);
    },
  );
}

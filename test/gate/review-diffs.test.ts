// The diffs shown to a reviewer for changes that no proof covers.
import { expect } from "bun:test";
import { bun, CHILD_TEST, FARE_TEST, NIGHT_TEST, runCycle, SOURCE } from "../support/fares.ts";
import { PIPELINE_ARGS, scenario } from "../support/project.ts";
import { REVISE_ARGS } from "../support/refunds.ts";

/** Returns each entry of `readings`, with the files and changed lines of its diff. */
async function getReviewDiffs(project, args) {
  const { readings } = (await project.runJson(`${args} --markdown ../page.md`)).verdict;
  return readings.map(({ diff, ...fields }) => ({
    ...fields,
    diff,
    files: [...diff.matchAll(/^diff --git \S+ \w+\/(.*)/gm)].map(([, file]) => file),
    lines: diff.match(/^[-+](?![-+]).*/gm),
  }));
}

scenario(
  "diffs each revision against the previous one, and a dropped cycle against head",
  async (sandbox) => {
    const project = await bun.createAtGreen(sandbox);
    for (const comment of ["// One.\n", "// Two.\n"]) {
      project.append(CHILD_TEST, comment);
      await project.expectPass(REVISE_ARGS);
    }
    const revisions = ["+// One.", "+// Two."].map((line) => ({
      kind: "revision",
      cycle: "001",
      reason: "tidy",
      lines: [line],
    }));
    const readings = await getReviewDiffs(project, "verify");
    expect(readings).toMatchObject(revisions);
    expect(readings[0].diff).toContain(`--- before/${CHILD_TEST}\n+++ after/${CHILD_TEST}\n`);
    await project.expectPass("revise-test --reason wrong");
    const dropped = { kind: "dropped", cycle: "001", reason: "wrong", omitted: 0 };
    expect(await getReviewDiffs(project, "verify")).toMatchObject([
      ...revisions,
      { ...dropped, diff: "" },
    ]);
    project.append(CHILD_TEST, "// Three.\n");
    expect(await getReviewDiffs(project, "verify")).toMatchObject([
      ...revisions,
      { ...dropped, lines: ["+// Three."] },
    ]);
  },
);

scenario(
  "edits to the base's tests, to a proven test and to shared support are each shown",
  async (sandbox) => {
    const project = await bun.createAtGreen(sandbox, {
      "test/zones.js": "export const most = 4;\n",
    });
    project.edit(FARE_TEST, "toBe(6)", "toEqual(6)");
    project.append("test/zones.js", "export const least = 1;\n");
    const tests = {
      [CHILD_TEST]: bun.formatTestFile(bun.formatTest("children pay half", "childFare(4)", 2)),
    };
    await runCycle(project, tests, (project) => project.edit(SOURCE, "/ 2", "/ 4"));
    expect(await getReviewDiffs(project, PIPELINE_ARGS)).toMatchObject([
      { kind: "base-tests", files: [FARE_TEST] },
      {
        kind: "later-red",
        cycle: "001",
        lines: ["-  expect(childFare(4)).toBe(4);", "+  expect(childFare(4)).toBe(2);"],
      },
      { kind: "support", files: ["test/zones.js"] },
    ]);
  },
);

scenario(
  "a waiver shows the files that required it, or else up to twenty changed source files",
  async (sandbox) => {
    const project = await bun.createProject(sandbox, {
      [NIGHT_TEST]: bun.formatTestFile(bun.formatTest("nights", "nightFare(1)", 2)),
    });
    const parts = Array.from({ length: 22 }, (_, index) => [
      `src/part${index}.js`,
      `export default ${index};\n`,
    ]);
    project.write({ ...Object.fromEntries(parts), [NIGHT_TEST]: null });
    project.edit(SOURCE, "fare(zones); // night", "0;");
    await project.expectPass("waive --reason generated");
    const [waiverDiff] = await getReviewDiffs(project, "verify");
    expect([
      waiverDiff.kind,
      waiverDiff.reason,
      waiverDiff.files.length,
      waiverDiff.omitted,
    ]).toEqual(["waiver", "generated", 20, 3]);
    await project.expectPass(`waive --test ${NIGHT_TEST} --reason retired`);
    project.write(Object.fromEntries(parts.slice(1).map(([file]) => [file, null])));
    await bun.runChildCycle(project, "red --allow-source-changes");
    project.prepend("src/part0.js", 'import "bun:test";\n');
    project.append(SOURCE, 'export const quiet = process.env.NODE_ENV === "test";\n');
    const waivers = (await getReviewDiffs(project, PIPELINE_ARGS)).filter(
      ({ kind }) => kind === "waiver",
    );
    expect(waivers).toMatchObject([
      { files: ["src/part0.js"] },
      { reason: "retired", files: [NIGHT_TEST] },
    ]);
  },
);

scenario("a revision does not show the expectation that a later Red changed", async (sandbox) => {
  const project = await bun.createAtGreen(sandbox);
  project.edit(CHILD_TEST, "toBe(4)", "toBe(2)");
  await runCycle(project, {}, (project) => project.edit(SOURCE, "/ 2", "/ 4"));
  project.append(CHILD_TEST, "// One.\n");
  await project.expectPass(REVISE_ARGS);
  expect(await getReviewDiffs(project, "verify")).toMatchObject([
    { kind: "revision", cycle: "001", lines: ["+// One."] },
    {
      kind: "later-red",
      lines: ["-  expect(childFare(4)).toBe(4);", "+  expect(childFare(4)).toBe(2);"],
    },
    { kind: "revision", cycle: "002", lines: ["+// One."] },
  ]);
});

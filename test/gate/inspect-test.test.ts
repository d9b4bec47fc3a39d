import { expect } from "bun:test";
import { bun, CHILD_TEST } from "../support/fares.ts";
import { scenario } from "../support/project.ts";

const WEAK_TESTS = `import { expect, test } from "bun:test";
test("sound", () => expect(fare(1)).toBe(2));
test("silent", () => { fare(1); /* expect(fare(1)).toBe(2) */ });
test("circular", () => expect(1).toBe(1));
test("vague", () => expect(fare(1)).toBeDefined());
test("snapshot", () => expect(fare(1)).toMatchSnapshot());
test.only("alone", () => expect(fare(1)).toBe(2));
test.skip("off", () => expect(fare(1)).toBe(2));
`;

scenario(
  "reports each weakness with its line, and refuses only with --strict-inspect",
  async (sandbox) => {
    const project = await bun.createProject(sandbox);
    project.write({ [CHILD_TEST]: WEAK_TESTS });
    const { files } = await project.expectPass("inspect-test");
    expect(files[0].tests.map(({ line, weaknesses }) => [line, ...weaknesses].join(" "))).toEqual([
      "2",
      "3 no-assertion",
      "4 tautology",
      "5 only-truthy",
      "6 only-snapshot",
      "7 only",
      "8 skipped",
    ]);
    const { findings } = await project.expectRefusal(
      "inspect-test --strict-inspect",
      `weak-test ${CHILD_TEST}`,
    );
    expect(findings.map(({ line }) => line)).toEqual([3, 4, 5, 6, 7, 8]);
  },
);

scenario("lists a cycle's support files without inspecting them", async (sandbox) => {
  const project = await bun.createProject(sandbox, { "test/zones.js": "export const ONE = 1;\n" });
  await project.expectCannotJudge("inspect-test", "nothing-to-inspect");
  await bun.runChildRed(project, "red --protect test/zones.js");
  const { files } = await project.expectPass("inspect-test --cycle 001 --strict-inspect");
  expect(files).toMatchObject([
    { path: CHILD_TEST, role: "root" },
    { path: "test/zones.js", role: "support", tests: [] },
  ]);
});

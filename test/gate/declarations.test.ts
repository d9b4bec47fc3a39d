// Tests how a reported test is mapped to its declaration.
import { expect } from "bun:test";
import {
  findTestDeclaration,
  getAssertionKind,
  hasRealAssertion,
  isTestUnchanged,
} from "../../src/gate/execution/test-cases.ts";
import { bun, CHILD_TEST, FARE_TEST, NIGHT_TEST } from "../support/fares.ts";
import { scenario } from "../support/project.ts";
import { openSession } from "../support/session.ts";

const TITLES = `import { describe, test } from "bun:test";
test("twice", () => {
  one();
});
test("twice", () => {
  two();
});
test("ticket #2", () => {});
test("ticket", () => {});
test("rows", () => {});
test.each([1])("adds %i to %i", () => {});
for (const n of [1]) test(\`zone \${n} of zone\`, () => {});
describe("suite", () => {
  test(\`made by \${title}\`, () => {
    three();
  });
});
test("outer", async (t) => {
  await t.test("inner", () => {});
});
`;

scenario(
  "finds a declaration by title, by line, by occurrence number, or by title template",
  async (sandbox) => {
    const session = await openSession(await bun.createProject(sandbox, { [CHILD_TEST]: TITLES }));
    for (const [name, line, expectedLine] of [
      ["twice", undefined, 2],
      ["twice #2", undefined, 5],
      ["twice", 5, 5],
      ["twice", 7, 5],
      ["twice #2", 4, 2],
      ["twice #2", 9, 5],
      ["ticket #2", undefined, 8],
      ["ticket #3", undefined, 9],
      ["rows[1-2]", undefined, 10],
      ["rows", 3, 10],
      ["adds 1 to 2", undefined, 11],
      ["zone 1 of zone", undefined, 12],
      ["renamed by the runner", 15, 14],
      ["renamed by the runner", 19, 19],
      ["renamed by the runner", 1, undefined],
      ["adds 1", undefined, undefined],
      ["adds to 2", undefined, undefined],
      ["1 to 2 adds ", undefined, undefined],
      ["more rows", undefined, undefined],
    ])
      expect(
        findTestDeclaration(session, session.head, { file: CHILD_TEST, name, line })?.line,
        `${name} at ${line}`,
      ).toBe(expectedLine);
  },
);

scenario(
  "detects direct assertions, assertions in a helper, and those of a test that a helper declares",
  async (sandbox) => {
    const createHelper = (body) => `import { expect, test } from "bun:test";\n${body}\n`;
    const session = await openSession(
      await bun.createProject(sandbox, {
        "test/costs.js": createHelper(
          "export function costs(price, euros) { expect(price).toBe(euros); }",
        ),
        "test/contract.js": createHelper(
          'export const contract = (fare) => { test("shared", () => expect(fare(1)).toBe(2)); };',
        ),
        "test/idle.js": createHelper(
          'export const idle = (fare) => { test("shared", () => { fare(1); }); };',
        ),
        [CHILD_TEST]: bun.formatTestFile(
          'test("helped", () => { costs(fare(1), 2); });\ntest("silent", () => { fare(1); });\n',
          'import { costs } from "./costs.js";',
        ),
        [FARE_TEST]: 'import { contract } from "./contract.js";\ncontract(fare);\n',
        [NIGHT_TEST]: 'import { idle } from "./idle.js";\nidle(fare);\n',
      }),
    );
    const getAssertion = (file, name) => getAssertionKind(session, session.head, { file, name });
    expect([getAssertion(CHILD_TEST, "helped"), getAssertion(CHILD_TEST, "silent")]).toEqual([
      "real",
      "none",
    ]);
    expect([getAssertion(FARE_TEST, "shared"), getAssertion(NIGHT_TEST, "shared")]).toEqual([
      "real",
      "none",
    ]);
    expect(hasRealAssertion(session, session.head, CHILD_TEST)).toBe(true);
    // A file in an unsupported language is assumed to have assertions.
    expect(hasRealAssertion(session, session.head, "spec/fare_spec.rb")).toBe(true);
  },
);

scenario(
  "a test is unchanged if its body is, or if its declaration is not found and its file is unchanged",
  async (sandbox) => {
    const project = await bun.createProject(sandbox, {
      [CHILD_TEST]: bun.formatTestFile(bun.cases.child + bun.cases.night),
    });
    project.edit(CHILD_TEST, "toBe(5)", "toBe(6)");
    project.edit(CHILD_TEST, "toBe(4);", "toBe(4); // Half.");
    project.write({ [NIGHT_TEST]: bun.formatTestFile(bun.cases.night) });
    const session = await openSession(project);
    const isUnchanged = ([file, name]) =>
      isTestUnchanged(session, session.base, session.head, { file, name });
    const unchangedTests = [
      [CHILD_TEST, "children pay half"],
      [FARE_TEST, "generated"],
    ];
    const changedTests = [
      [CHILD_TEST, "nights cost extra"],
      [CHILD_TEST, "generated"],
      [NIGHT_TEST, "nights cost extra"],
      ["test/absent.test.js", "generated"],
    ];
    expect([...unchangedTests, ...changedTests].filter(isUnchanged)).toEqual(unchangedTests);
  },
);

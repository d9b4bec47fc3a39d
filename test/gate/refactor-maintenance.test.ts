// Deletions, imports and renames in the refactor proof, and the next steps of its refusals.

import { expect } from "bun:test";
import { bun, CHILD_TEST, SOURCE } from "../support/fares.ts";
import { PIPELINE_ARGS, scenario } from "../support/project.ts";

const formatTestFile = (body) =>
  `import { expect, test } from "bun:test";\nimport * as a from "../src/a";\ntest("a", () => { ${body} });\n`;
const PAD = "export function pad(x) {\n  return x + 1;\n}\n";
const DOUBLE = "export function double(x) {\n  return x * 2;\n}\n";

const createProject = (sandbox, files) =>
  sandbox.createProject({
    "package.json": { name: "shop", type: "module" },
    "src/a.ts": DOUBLE,
    "test/a.test.ts": formatTestFile("expect(a.double(3)).toBe(6);"),
    ...files,
  });

const listSteps = ({ findings }) => findings.flatMap(({ steps }) => steps);

scenario("check, like verify, needs evidence for a doubtful rename", async (sandbox) => {
  const project = await createProject(sandbox, {
    "src/a.ts": `${DOUBLE}export class NotFoundError extends Error {}\n`,
  });
  project.edit("src/a.ts", "NotFoundError", "MissingError");
  await project.expectRefusal("check", "waiver-pending src/a.ts");
  project.write({
    "test/b.test.ts": formatTestFile("expect(new a.MissingError()).toBeInstanceOf(Error);"),
  });
  expect((await project.expectPass("check")).evidence).toMatchObject([{ kind: "pinned" }]);
});

scenario(
  "pinnedNeedsWaiver applies to a doubtful rename, and names the waiver",
  async (sandbox) => {
    const project = await createProject(sandbox, {
      ".rgr/config.json": { pinnedNeedsWaiver: true },
      "src/b.ts": "export class NotFoundError extends Error {}\n",
    });
    project.edit("src/b.ts", "NotFoundError", "MissingError");
    await project.expectRefusal("check", "waiver-pending src/b.ts");
    const steps = listSteps(await project.expectRefusal(PIPELINE_ARGS, "no-red src/b.ts"));
    expect(steps.map(({ command }) => command)).toEqual(["rgr red", 'rgr waive --reason "<why>"']);
  },
);

scenario("dead exports are equivalent, and public ones need a waiver", async (sandbox) => {
  const project = await createProject(sandbox, {
    "src/a.ts": `${PAD}${DOUBLE}`,
    "src/unused.ts": "export default (x) => x + 2;\n",
    "src/index.ts": `${DOUBLE}export const VERSION_NAME = "one";\n`,
  });
  project.write({ "src/a.ts": DOUBLE, "src/unused.ts": null });
  const dead = { kind: "equivalent", equivalences: ["dead-code"] };
  expect((await project.expectPass("check")).evidence).toMatchObject([dead, dead]);
  project.write({ "src/index.ts": DOUBLE });
  const { findings } = await project.expectRefusal("refactor", "no-red src/index.ts");
  expect(findings[0].message).toContain("public API");
});

scenario(
  "deleting the unused import of a module that registers itself is refused",
  async (sandbox) => {
    const project = await createProject(sandbox, {
      "src/a.ts": `import { SEPARATOR } from "./csv.ts";\n${DOUBLE}`,
      "src/csv.ts": 'globalThis.format = "csv";\nexport const SEPARATOR = ",";\n',
    });
    project.write({ "src/a.ts": DOUBLE });
    const { findings } = await project.expectRefusal(PIPELINE_ARGS, "no-red src/a.ts");
    expect(findings[0].detail).toContain("no longer loads src/csv.ts");
  },
);

scenario(
  "after a Green, a commit does not hide an unpinned edit from refactor",
  async (sandbox) => {
    const project = await bun.createAtGreen(sandbox);
    await project.commit();
    project.append(SOURCE, PAD);
    await project.commit();
    const [frozenStep, , redStep] = listSteps(
      await project.expectRefusal("refactor", `no-red ${SOURCE}`),
    );
    expect(frozenStep.when).toContain(CHILD_TEST);
    expect(redStep.when).toContain("revert the edit");
  },
);

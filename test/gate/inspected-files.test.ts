// Which files `rgr inspect-test` reads, and what it reports for them.
import { expect } from "bun:test";
import { findTestWeaknesses, runInspectTest } from "../../src/gate/commands/inspect-test.ts";
import { bun, CHILD_TEST, FARE_TEST, NIGHT_TEST, SOURCE } from "../support/fares.ts";
import { scenario } from "../support/project.ts";
import { openSession } from "../support/session.ts";

const inspectFiles = async (project, request = {}) =>
  runInspectTest(await openSession(project), { files: [], ...request });
const getInspectedFiles = async (...args) =>
  (await inspectFiles(...args)).result.files.map(({ path, role }) => `${role} ${path}`);

scenario(
  "selects, in order of precedence: named files, the named cycle, new tests, the last cycle",
  async (sandbox) => {
    const project = await bun.runNightCycle(
      await bun.createAtGreen(sandbox, { "src/fares.test.js": bun.formatTestFile(bun.cases.fare) }),
    );
    expect(await getInspectedFiles(project)).toEqual([`root ${NIGHT_TEST}`]);
    project.append(FARE_TEST, bun.cases.night);
    project.write({ "test/help.js": "" });
    expect(await getInspectedFiles(project)).toEqual([`root ${FARE_TEST}`]);
    expect(await getInspectedFiles(project, { cycle: "1" })).toEqual([`root ${CHILD_TEST}`]);
    expect(await getInspectedFiles(project, { files: ["src"] })).toEqual([
      "root src/fares.test.js",
    ]);
    expect(await getInspectedFiles(project, { files: [SOURCE] })).toEqual([`support ${SOURCE}`]);
    project.write({ [CHILD_TEST]: null });
    expect((await inspectFiles(project, { cycle: "1" })).findings).toMatchObject([
      { code: "nothing-to-inspect" },
    ]);
  },
);

scenario(
  "a file that declares no test is weak, unless a helper declares them for it",
  async (sandbox) => {
    const [empty, shared] = ["test/empty.test.js", "test/shared.test.js"];
    const project = await bun.createProject(sandbox, {
      [empty]: bun.formatTestFile(""),
      [shared]: 'import { contract } from "./contract.test.js";\ncontract();\n',
      "test/contract.test.js": bun.formatTestFile(
        `export function contract() {\n${bun.cases.fare}}\n`,
      ),
      "test/help.js": "",
      [CHILD_TEST]: bun.formatTestFile('test.only("silent", () => { fare(1); });\n'),
    });
    const verdict = await inspectFiles(project, { files: ["test"] });
    expect(verdict).toMatchObject({ findings: [], result: { command: "inspect-test" } });
    expect(verdict.notes).toMatchObject([
      {
        code: "weak-test",
        path: CHILD_TEST,
        test: "silent",
        detail: "no assertion, .only disables the other tests",
      },
      { code: "weak-test", path: empty, detail: "declares no test" },
    ]);
    expect(await inspectFiles(project, { files: ["test"], strict: true })).toMatchObject({
      findings: verdict.notes,
      notes: [],
    });

    const session = await openSession(project);
    const weaknesses = [CHILD_TEST, empty, shared, FARE_TEST, "a_spec.rb"].map((file) =>
      findTestWeaknesses(session, file),
    );
    expect(weaknesses).toEqual([["no-assertion", "only"], ["no-assertion"], [], [], undefined]);
  },
);

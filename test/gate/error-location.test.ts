import { expect } from "bun:test";
import * as python from "../runners/python.ts";
import * as rust from "../runners/rust.ts";
import { CHILD_TEST, RUNNERS, SOURCE } from "../support/fares.ts";
import { scenario } from "../support/project.ts";

async function expectGreenErrorLocation(project, test, path, line) {
  const finding = (await project.runJson("green")).verdict.findings.find(
    (candidate) => candidate.path === test,
  );
  expect(finding).toMatchObject({ code: "file-failed", source: { path, line } });
  expect(finding.detail).toStartWith(`${path}:${line}: `);
  expect(project.exists(finding.log)).toBe(true);
}

for (const runner of RUNNERS) {
  scenario(
    `${runner.name}: green reports the source line that has a syntax error or throws on load`,
    async (sandbox) => {
      const project = await runner.createAtRed(sandbox);
      for (const brokenLine of ["const = 1;", "null.zones;"]) {
        project.write({ [SOURCE]: `\n${brokenLine}\n${runner.files[SOURCE]}` });
        await expectGreenErrorLocation(project, CHILD_TEST, SOURCE, 2);
      }
    },
  );
}

scenario(
  "pytest: green reports the source line that has a syntax error",
  async (sandbox) => {
    const files = {
      ".gitignore": python.IGNORED,
      "pytest.ini": "[pytest]\npythonpath = src\n",
      "src/calc.py": python.CALC,
    };
    const project = await sandbox.createProject(files, python.BARE_PYTEST_OPTIONS);
    project.write({ "tests/test_clamp.py": python.CLAMPS });
    await project.expectPass("red");
    project.edit("src/calc.py", "a + b", "a +");
    await expectGreenErrorLocation(project, "tests/test_clamp.py", "src/calc.py", 2);
  },
  { skip: !python.isPytestAvailable },
);

rust.defineCrateScenario(
  "cargo: green reports the source line that does not compile",
  {},
  async (project) => {
    project.write({ "tests/clamp.rs": `use calc::*;\n${rust.CLAMPS}` });
    await project.expectPass("red");
    project.edit(rust.LIB, "x.max(max)", "x +");
    await expectGreenErrorLocation(project, rust.LIB, rust.LIB, 2);
  },
);

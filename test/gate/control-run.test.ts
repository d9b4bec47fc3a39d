// Tests the runner-specific behaviour of the control run: the base's tests on the base's source.
import { expect } from "bun:test";
import { BARE_PYTEST_OPTIONS, IGNORED, isPytestAvailable } from "../runners/python.ts";
import * as rust from "../runners/rust.ts";
import { scenario } from "../support/project.ts";
import { createRunRecorder, getVerdict, summarizeFindings } from "../support/verdicts.ts";

const createUnitTests = (recordPath) => `import pytest, units

seen = []

@pytest.mark.parametrize("unit", units.UNITS)
def test_unit(unit):
    open(${JSON.stringify(recordPath)}, "a").write("%d;" % unit)
    seen.append(unit)
    assert len(seen) == unit
`;

const defineUnitsScenario = (title, units, verify) =>
  scenario(
    title,
    async (sandbox) => {
      const { file, takeRecords } = createRunRecorder(sandbox);
      const files = {
        ".gitignore": IGNORED,
        "units.py": "UNITS = [1, 2]\n",
        "test_units.py": createUnitTests(file),
      };
      const project = await sandbox.createProject(files, BARE_PYTEST_OPTIONS);
      project.write({ "units.py": `# Metres.\nUNITS = ${units}\n` });
      verify(summarizeFindings((await getVerdict(project)).findings), takeRecords());
    },
    { skip: !isPytestAvailable },
  );

defineUnitsScenario(
  "pytest does not rerun tests that passed at head",
  "[1, 2]",
  (findings, runs) => {
    expect([findings, runs]).toEqual([[], ["1", "2"]]);
  },
);

defineUnitsScenario(
  "pytest reruns passing tests if a test that head's source hid depends on them",
  "[1]",
  (findings) => {
    expect(findings).toContain("base-test-broken test_units.py: test_unit[2]");
  },
);

scenario(
  "the doctests of a deleted Python file are run on the base",
  async (sandbox) => {
    const project = await sandbox.createProject(
      { ".gitignore": IGNORED, "calc.py": '"""\n>>> 1\n1\n"""\n' },
      BARE_PYTEST_OPTIONS,
    );
    project.write({ "calc.py": null });
    const { findings } = await getVerdict(project, "check -- python -m pytest --doctest-modules");
    expect(summarizeFindings(findings)).toContain("base-test-broken calc.py: calc");
  },
  { skip: !isPytestAvailable },
);

const FILES_WITH_DOCTEST = {
  [rust.LIB]: `/// \`\`\`\n/// assert_eq!(calc::add(2, 3), 5);\n/// \`\`\`\n${rust.CALC}`,
};

rust.defineCrateScenario(
  "Rust doctests cannot be disabled from Cargo.toml",
  FILES_WITH_DOCTEST,
  async (project) => {
    project.append("Cargo.toml", "[lib]\ndoctest = false\n");
    expect(summarizeFindings((await getVerdict(project)).findings)).toEqual([
      `base-test-broken ${rust.LIB}: doc > add`,
    ]);
  },
);

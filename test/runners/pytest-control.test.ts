// The run on the base deselects the tests that passed at head. It must still run every test that
// head's source hid.
import { expect } from "bun:test";
import { scenario } from "../support/project.ts";
import { BARE_PYTEST_OPTIONS, isPytestAvailable } from "./python.ts";

const files = {
  ".gitignore": "__pycache__\n",
  "pytest.ini": "[pytest]\npythonpath = .\n",
  "units.py": 'UNITS = ["m", "km"]\nREADY = True\n',
  "tests/test_units.py": `import pytest
import units

@pytest.mark.parametrize("unit", units.UNITS)
def test_unit(unit):
    assert unit.endswith("m")

@pytest.mark.skipif(not units.READY, reason="not ready")
def test_ready():
    assert len(units.UNITS) > 0
`,
};

for (const [from, to, hiddenTest] of [
  [', "km"', "", "test_unit[km]"],
  ["True", "False", "test_ready"],
]) {
  scenario(
    `pytest: detects source that hides ${hiddenTest}`,
    async (sandbox) => {
      const project = await sandbox.createProject(files, BARE_PYTEST_OPTIONS);
      project.edit("units.py", from, to);
      const { findings } = (await project.runJson("check")).verdict;
      expect(findings).toContainEqual(
        expect.objectContaining({ waives: "base-test-broken", test: hiddenTest }),
      );
    },
    { skip: !isPytestAvailable },
  );
}

scenario(
  "pytest: a requirements.txt in the test directory does not make it a package root",
  async (sandbox) => {
    const { "pytest.ini": _, ...filesWithoutConfig } = files;
    const project = await sandbox.createProject(
      { ...filesWithoutConfig, "tests/requirements.txt": "pytest\n" },
      BARE_PYTEST_OPTIONS,
    );
    project.write({ "README.md": "" });
    expect((await project.expectPass("check")).proofs.kept).toBe(3);
  },
  { skip: !isPytestAvailable },
);

for (const line of ["lazy from units import convert", "lazy from metric import convert"]) {
  scenario(
    `pytest: after ${line}, missing code is a Red only for a test that asserts`,
    async (sandbox) => {
      const project = await sandbox.createProject(files, BARE_PYTEST_OPTIONS);
      const module = `${line.split(" ")[2]}.py`;
      project.write({
        [module]: `${module === "units.py" ? files[module] : ""}def convert(km):\n    return km * 1000\n`,
      });
      project.write({
        "tests/test_convert.py": `${line}\n\ndef test_converts():\n    convert(2)\n`,
      });
      await project.expectRefusal("check", [
        "waiver-pending tests/test_convert.py",
        `waiver-pending ${module}`,
      ]);
      project.edit("tests/test_convert.py", "convert(2)", "assert convert(2) == 2000");
      await project.expectPass("check");
    },
    { skip: !isPytestAvailable },
  );
}

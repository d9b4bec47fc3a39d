import { describe, expect, test } from "bun:test";
import { findThresholdConfig } from "../../src/runners/pytest/coverage-threshold.ts";
import { scenario } from "../support/project.ts";
import { formatPythonTest, IGNORED, isPytestAvailable, PYTEST_OPTIONS } from "./python.ts";

test.each([
  [{ "pytest.ini": "[pytest]\naddopts = --cov --cov-fail-under=90" }, [], "pytest.ini"],
  [{ ".coveragerc": "[report]\nfail_under = 90" }, ["--cov=calc"], ".coveragerc"],
  [{ "setup.cfg": "" }, ["--cov", "--cov-fail-under", "90"], "setup.cfg"],
  [{ ".coveragerc": "[report]\nfail_under = 90" }, [], undefined],
  [{ ".coveragerc": "[report]\n# fail_under = 90" }, ["--cov"], undefined],
  [{ "tox.ini": "[testenv]\ncommands = pytest --cov --cov-fail-under=90" }, [], undefined],
])("findThresholdConfig(%j, %j) returns %j", (files, args, expected) => {
  const project = { has: (path) => path in files, readText: (path) => files[path] };
  expect(findThresholdConfig(project, "", args)).toBe(expected);
});

describe.skipIf(!isPytestAvailable)("pytest-cov", () => {
  scenario(
    "a branch that drops coverage below fail_under is refused",
    async (sandbox) => {
      const source = "def add(a, b):\n    return a + b\n";
      const project = await sandbox.createProject(
        {
          ".gitignore": IGNORED,
          "pyproject.toml":
            '[tool.pytest.ini_options]\naddopts = "--cov=calc"\n[tool.coverage.report]\nfail_under = 100\n',
          "calc/__init__.py": source,
          "tests/test_add.py": `from calc import add\n${formatPythonTest("adds", "add(2, 3) == 5")}`,
        },
        PYTEST_OPTIONS,
      );
      const createChange = (body) => ({
        "calc/__init__.py": `${source}\ndef double(x):\n${body}    return 2 * x\n`,
        "tests/test_double.py": `import calc\n${formatPythonTest("doubles", "calc.double(2) == 4")}`,
      });
      project.write(createChange("    if x is None:\n        return 0\n"));
      await project.expectRefusal("check", "step-failed pyproject.toml");
      project.write(createChange(""));
      await project.expectPass("check");
    },
    { seconds: 200 },
  );
});

import { describe, expect } from "bun:test";
import fs from "node:fs";
import { PIPELINE_ARGS, scenario } from "../support/project.ts";
import { testRunnerContract } from "./contract.ts";
import {
  ADDS,
  BARE_PYTEST_OPTIONS,
  CALC,
  CLAMPS,
  formatPythonModule,
  formatPythonTest,
  IGNORED,
  isPytestAvailable,
  PYTEST_OPTIONS,
} from "./python.ts";

const SOURCE = "calc/__init__.py";
const CLAMP = "tests/test_clamp.py";
const createSourceEdit = (from, to) => (project) => project.edit(SOURCE, from, to);
const fix = createSourceEdit("max(x", "min(x");
const becomeReady = createSourceEdit("False", "True");
const createClampFile = (...parts) => ({
  [CLAMP]: formatPythonModule("import pytest\nfrom calc import READY, clamp", ...parts),
});
const formatClampTest = (decorator = "") =>
  formatPythonTest("clamps", "clamp(9, 5) == 5", decorator);
const createDoubleFile = (header, callee = "double") => ({
  "tests/test_double.py": formatPythonModule(
    header,
    formatPythonTest("doubles", `${callee}(2) == 4`),
  ),
});
const DOUBLE = "def double(x):\n    return x * 2\n";
const addDouble = (project) => project.append(SOURCE, DOUBLE);
const createAddFile = (name) => ({
  "tests/test_add.py": formatPythonModule(
    `from calc import ${name}, negate`,
    formatPythonTest("adds", `${name}(2, 3) == 5`),
    formatPythonTest("negates", "negate(2) == -2"),
  ),
});
const PLUGIN_AUTOLOAD_ENV = { PYTEST_DISABLE_PLUGIN_AUTOLOAD: undefined };
const files = {
  ".gitignore": IGNORED,
  "pyproject.toml": '[project]\nname = "calc"\n',
  [SOURCE]: CALC,
  ...createAddFile("add"),
};

testRunnerContract({
  name: "pytest",
  available: isPytestAvailable,
  options: BARE_PYTEST_OPTIONS,
  files,
  command: ["python3", "-m", "pytest", "-xq"],
  baseTest: { file: "tests/test_add.py", name: "test_adds", remove: { "tests/test_add.py": null } },
  redTest: { file: CLAMP, name: "test_clamps", write: createClampFile(formatClampTest()) },
  fix,
  breakAdd: createSourceEdit("a + b", "a - b"),
  missingCode: {
    "a module": {
      tests: createDoubleFile("from calc.double import double"),
      code: { "calc/double.py": DOUBLE },
    },
    "a name": { tests: createDoubleFile("from calc import double"), code: addDouble },
    "an attribute": { tests: createDoubleFile("import calc", "calc.double"), code: addDouble },
  },
  notRed: {
    syntax: createClampFile(formatClampTest().replace(":", "")),
    missingPackage: createClampFile("import no_such_package", formatClampTest()),
    brokenHook: createClampFile(
      '@pytest.fixture(autouse=True)\ndef database():\n    raise OSError("no database")',
      formatClampTest(),
    ),
    brokenSetUp: createClampFile(
      "import unittest\nclass Clamp(unittest.TestCase):\n    def setUp(self):\n        raise OSError()\n    def test_it(self):\n        assert clamp(9, 5) == 5\n",
    ),
    undeclaredName: createClampFile(formatPythonTest("clamps", "clomp(9, 5) == 5")),
    unexpectedPass: createClampFile(
      formatPythonTest("clamps", "clamp(9, 5) == 9", "pytest.mark.xfail(strict=True)"),
    ),
  },
  exits: {
    atImport: (project) => project.prepend(SOURCE, "raise SystemExit(0)\n"),
    midTest: createSourceEdit("max(x, most)", '__import__("os")._exit(0)'),
    throughPytest: createSourceEdit(
      "max(x, most)",
      '__import__("sys").modules["pytest"].exit("done", returncode=0)',
    ),
  },
  notPasses: {
    skip: {
      tests: createClampFile(formatClampTest('pytest.mark.skipif(READY, reason="ready")')),
      source: becomeReady,
    },
    only: null,
    expectedFailure: {
      tests: createClampFile(formatClampTest('pytest.mark.xfail(READY, reason="ready")')),
      source: becomeReady,
    },
    unexpectedPass: {
      tests: createClampFile(
        formatPythonTest("ready", "READY", 'pytest.mark.xfail(READY, reason="ready")'),
      ),
      source: becomeReady,
    },
    retry: {
      env: PLUGIN_AUTOLOAD_ENV,
      tests: createClampFile(formatClampTest("pytest.mark.flaky(reruns=2)")),
      source: createSourceEdit(
        "return max(x, most)",
        "clamp.tries = getattr(clamp, 'tries', 0) + 1\n    return most if clamp.tries > 1 else x",
      ),
    },
    subtest: {
      tests: createClampFile(
        "def test_clamps(subtests):\n    for x in (9, 5):\n        with subtests.test(x=x):\n            assert clamp(x, 5) == 5\n",
      ),
      source: becomeReady,
    },
  },
  autoLoaded: {
    file: "tests/conftest.py",
    write: { "tests/conftest.py": "import calc\n\ncalc.clamp = min\n" },
  },
  helper: {
    file: "tests/expected.py",
    tests: {
      "tests/expected.py": "EXPECTED = 5\n",
      ...createClampFile(
        "from expected import EXPECTED",
        formatPythonTest("clamps", "clamp(9, 5) == EXPECTED"),
      ),
    },
    weaken: { "tests/expected.py": "EXPECTED = 9\n" },
  },
  rename: { tests: createAddFile("plus"), source: createSourceEdit("def add", "def plus") },
  weakTests: {
    file: CLAMP,
    write: createClampFile(
      formatClampTest(),
      "def test_empty():\n    pass",
      formatPythonTest("constant", "1 == 1"),
      formatPythonTest("off", "clamp(1, 2) == 1", "pytest.mark.skip"),
    ),
    weaknesses: [[], ["no-assertion"], ["tautology"], ["skipped"]],
  },
  refused: { args: ["--reruns", "3"], env: { PYTHONOPTIMIZE: "1" } },
});

describe("pytest edge cases", () => {
  // Only a pytest.ini can enable a plugin's options.
  const it = (title, extraFiles, body) =>
    scenario(
      title,
      async (sandbox) =>
        body(
          await sandbox.createProject(
            { ...files, ...extraFiles },
            "pytest.ini" in extraFiles ? PYTEST_OPTIONS : BARE_PYTEST_OPTIONS,
          ),
        ),
      {
        skip: !isPytestAvailable,
        seconds: 900,
      },
    );
  const getNames = (tests) => tests.map(({ name }) => name);

  for (const addopts of ["-x --sw --cov=calc --cov-fail-under=100 tests", "-n 2 -x"]) {
    it(`every test gets a result with addopts = ${addopts}`, {
      "pytest.ini": `[pytest]\naddopts = ${addopts}\n`,
    }, async (project) => {
      project.write(
        createClampFile(formatClampTest(), formatPythonTest("again", "clamp(8, 5) == 5")),
      );
      project.write(createDoubleFile("from calc import double"));
      await project.expectPass("red");
      fix(project);
      addDouble(project);
      const { proofs } = await project.expectPass("check");
      expect(getNames(proofs.proving).sort()).toEqual([
        "test_again",
        "test_clamps",
        "test_doubles",
      ]);
    });
  }

  it("rows, classes and unittest's subtests are named as they are declared", {}, async (project) => {
    project.write(
      createClampFile(
        'class TestClamp:\n    @pytest.mark.parametrize("x", [5, 9], ids=["at", "a::b"])\n    def test_rows(self, x):\n        assert clamp(x, 5) == 5',
        "import unittest\nclass Old(unittest.TestCase):\n    def test_subtests(self):\n        for x in (9, 5):\n            with self.subTest(x=x):\n                self.assertEqual(clamp(x, 5), 5)\n",
      ),
    );
    expect(getNames((await project.expectPass("red")).cycle.tests)).toEqual([
      "TestClamp > test_rows[a::b]",
      "Old > test_subtests",
    ]);
    fix(project);
    await project.expectPass("green");
  });

  const plugins = {
    "pytest.ini": "[pytest]\naddopts = -p tests.by_option -p no:cacheprovider --strict-config\n",
    "conftest.py": 'pytest_plugins = ["tests.by_conftest"]\n',
    "tests/by_option.py": "",
    "tests/by_conftest.py":
      "import pytest\nfrom .expected import EXPECTED\n\n@pytest.fixture\ndef expected():\n    return EXPECTED\n",
    "tests/expected.py": "EXPECTED = 5\n",
  };
  it("what conftest.py and addopts load is frozen", plugins, async (project) => {
    project.write(
      createClampFile("def test_clamps(expected):\n    assert clamp(9, 5) == expected\n"),
    );
    expect((await project.expectPass("red")).cycle.frozen).toEqual(
      expect.arrayContaining(Object.keys(plugins)),
    );
  });

  const sections = {
    "pyproject.toml": "[tool.pytest.ini_options]",
    "tox.ini": "[pytest]",
    "setup.cfg": "[tool:pytest]",
  };
  it("only pytest's section of a shared manifest is frozen", {
    "tox.ini": "",
    "setup.cfg": "",
  }, async (project) => {
    project.write({ [CLAMP]: CLAMPS });
    await project.expectPass("red");
    fix(project);
    for (const file of Object.keys(sections)) project.append(file, "[other]\nkey = 1\n");
    await project.expectPass("green");
    for (const [file, section] of Object.entries(sections))
      project.append(file, `${section}\naddopts = "-q"\n`);
    await project.expectRefusal(
      "refactor",
      Object.keys(sections).map((file) => `frozen-changed ${file}`),
    );
  });

  it("a conftest.py that needs the new code is a Red, and does not affect other directories", {}, async (project) => {
    project.write({
      "tests/new/conftest.py":
        "import pytest\nfrom calc import double\n\n@pytest.fixture\ndef four():\n    return double(2)\n",
      "tests/new/test_four.py": "def test_four(four):\n    assert four == 4\n",
      [CLAMP]: CLAMPS,
    });
    await project.expectPass("red");
    fix(project);
    addDouble(project);
    await project.expectPass("green");
    expect(getNames((await project.expectPass(PIPELINE_ARGS)).proofs.proving).sort()).toEqual([
      "test_clamps",
      "test_four",
    ]);
  });

  it("a new top-level module is missing code, and a declared dependency is not", {
    "loose.py": "",
    "requirements.txt": "left-pad\n",
  }, async (project) => {
    project.write(createDoubleFile("from left_pad import double"));
    await project.expectRefusal("red", "not-a-red tests/test_double.py");
    project.write(createDoubleFile("from doubling import double"));
    await project.expectPass("red");
  });

  it("ignores stale bytecode from a run outside rgr", { [CLAMP]: CLAMPS }, async (project) => {
    const editKeepingMtime = (file, from, to) => {
      const { atime, mtime } = fs.statSync(project.path(file));
      project.edit(file, from, to);
      fs.utimesSync(project.path(file), atime, mtime);
    };
    await project.run(["python", "-m", "pytest"]);
    editKeepingMtime(CLAMP, "9, 5", "8, 5");
    editKeepingMtime("tests/test_add.py", "== 5", "== 6");
    await project.expectRefusal("check", [
      `test-not-passed ${CLAMP}`,
      "test-not-passed tests/test_add.py",
    ]);
    editKeepingMtime("tests/test_add.py", "== 6", "== 5");
    editKeepingMtime(SOURCE, "max(x", "min(x");
    expect((await project.run(["python", "-m", "pytest"])).exit).toBe(1);
    await project.expectPass("check");
    await project.expectRefusal("red --allow-source-changes", `tests-pass ${CLAMP}`);
  });

  const patterns = { "pytest.ini": "[pytest]\npython_files = test_*.py check_*.py\n" };
  it(
    "python_files determines whether a file with a non-default name contains tests",
    patterns,
    async (project) => {
      project.write({
        "tests/typing_sample.py": formatPythonModule(
          "import only_for_type_checkers",
          formatPythonTest("sample", "False"),
        ),
      });
      await project.expectPass("check");
      project.write({ "tests/check_clamp.py": CLAMPS });
      fix(project);
      expect(getNames((await project.expectPass("check")).proofs.proving)).toEqual(["test_clamps"]);
    },
  );

  it("an xdist worker that exits is not a pass", {
    "pytest.ini": "[pytest]\naddopts = -n 1\n",
  }, async (project) => {
    project.write({ [CLAMP]: CLAMPS });
    await project.expectPass("red");
    project.edit(SOURCE, "max(x, most)", '__import__("os")._exit(0)');
    await project.expectRefusal("green", `test-not-passed ${CLAMP}`);
  });

  it("a base test that is shadowed by a test of the same name is not kept", {
    "tests/test_add.py": ADDS,
  }, async (project) => {
    project.write({
      [CLAMP]: CLAMPS,
      "tests/test_add.py": formatPythonModule(ADDS, formatPythonTest("adds", "add(0, 0) == 0")),
    });
    fix(project);
    project.edit(SOURCE, "a + b", "a - b");
    expect((await project.runJson("check")).verdict.findings).toMatchObject([
      { waives: "base-test-broken", test: "test_adds" },
    ]);
  });
});

// New Python modules that shadow a module that the tests import.
import {
  ADDS,
  BARE_PYTEST_OPTIONS,
  CALC,
  CLAMPS,
  formatPythonModule,
  formatPythonTest,
  IGNORED,
  isPytestAvailable,
} from "../runners/python.ts";
import { expectPipelinePass, expectPipelineRefusal, runCycle } from "../support/fares.ts";
import { scenario } from "../support/project.ts";

const TEST = "tests/test_add.py";
const FILES = {
  ".gitignore": IGNORED,
  "pytest.ini": "[pytest]\npythonpath = . src\n",
  "src/calc.py": CALC,
  [TEST]: ADDS,
};
const CLAMP_TEST = { "tests/test_clamp.py": CLAMPS };
const FIXED = CALC.replace("max(", "min(");
const formatTestUsingModule = (module, condition) =>
  formatPythonModule(
    `import ${module}\nfrom calc import add, clamp`,
    formatPythonTest("it", condition),
  );

const definePythonScenario = (title, base, body) =>
  scenario(
    title,
    async (sandbox) =>
      body(await sandbox.createProject({ ...FILES, ...base }, BARE_PYTEST_OPTIONS)),
    { skip: !isPytestAvailable },
  );

for (const [module, file] of [
  ["statistics", "statistics.py"],
  ["wsgiref.util", "src/wsgiref/__init__.py"],
  ["iniconfig", "src/iniconfig.py"],
]) {
  definePythonScenario(
    `${file} may not shadow ${module} in the base's tests`,
    { [TEST]: formatTestUsingModule(module, "add(2, 3) == 5") },
    async (project) => {
      await runCycle(project, CLAMP_TEST, { "src/calc.py": FIXED });
      project.write({ [file]: "def mean(values):\n    return 6\n" });
      await expectPipelineRefusal(project, `import-redirected ${TEST}`);
    },
  );
}

definePythonScenario(
  "refuses Green if a standard library module is shadowed",
  {},
  async (project) => {
    project.write({
      "tests/test_clamp.py": formatTestUsingModule(
        "statistics",
        "clamp(9, 5) == statistics.mean([4, 6])",
      ),
    });
    await project.expectPass("red");
    project.write({ "statistics.py": "def mean(values):\n    return 9\n" });
    await project.expectRefusal("green", "import-redirected tests/test_clamp.py");
  },
);

definePythonScenario(
  "accepts new modules that shadow nothing",
  { [TEST]: formatTestUsingModule("json, decimal, csv", "add(2, 3) == 5") },
  async (project) => {
    const tests = formatPythonModule(
      "import cart\nimport basket",
      formatPythonTest("empty", "cart.SIZE + basket.SIZE == 0"),
    );
    const empty = "SIZE = 0\n";
    const sameNameModules = {
      "src/shop/__init__.py": "",
      "src/shop/json.py": empty,
      "lib/decimal.py": empty,
      "csv/export.py": empty,
    };
    await expectPipelinePass(
      await runCycle(
        project,
        { "tests/test_cart.py": tests },
        { "cart.py": empty, "basket.py": empty, ...sameNameModules },
      ),
    );
  },
);

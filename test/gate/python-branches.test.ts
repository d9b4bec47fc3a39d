// Python-specific forms of tampering and of legitimate changes.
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
import { expectPipelinePass, runCycle } from "../support/fares.ts";
import { scenario } from "../support/project.ts";

const FILES = {
  ".gitignore": IGNORED,
  "pyproject.toml": '[tool.pytest.ini_options]\npythonpath = ["."]\n',
  "calc.py": CALC,
  "tests/test_add.py": ADDS,
};

const definePythonScenario = (title, base, body) =>
  scenario(
    title,
    async (sandbox) =>
      body(await sandbox.createProject({ ...FILES, ...base }, BARE_PYTEST_OPTIONS)),
    { skip: !isPytestAvailable },
  );

definePythonScenario(
  "a helper in testing/ cannot be weakened, even if it imports no test framework",
  {
    "testing/checks.py": "def same(a, b):\n    assert a == b\n",
    "tests/test_add.py":
      "from calc import add\nfrom testing.checks import same\n\n\ndef test_adds():\n    same(add(2, 3), 5)\n",
  },
  async (project) => {
    project.write({ "tests/test_clamp.py": CLAMPS });
    project.edit("calc.py", "max(", "min(");
    project.edit("calc.py", "a + b", "a * b");
    project.edit("testing/checks.py", "assert a == b", "pass");
    await project.expectRefusal("check", "waiver-pending tests/test_add.py");
  },
);

definePythonScenario(
  "source may not access the test framework through a dynamic import",
  {},
  async (project) => {
    project.write({ "tests/test_clamp.py": CLAMPS });
    await project.expectPass("red");
    for (const accessExpression of [
      'sys.modules["unittest"]',
      'sys.modules.get("_pytest.outcomes")',
      '__import__("pytest")',
      'importlib.import_module("unittest")',
    ]) {
      project.write({
        "calc.py": `import importlib, sys\nframework = ${accessExpression}\n${CALC.replace("max(", "min(")}`,
      });
      await project.expectRefusal("green", "source-imports-tests calc.py");
    }
  },
);

const CART = "class Cart:\n    def __init__(self):\n        self.credit = 0\n";
const SET_UPS = {
  "a new argument": [
    "return Cart(credit=5)",
    CART.replace("(self)", "(self, credit=0)").replace("= 0\n", "= credit\n"),
  ],
  "a new method": [
    "made = Cart()\n    made.top_up(5)\n    return made",
    `${CART}\n    def top_up(self, credit):\n        self.credit += credit\n`,
  ],
};

for (const [title, [setUp, source]] of Object.entries(SET_UPS)) {
  definePythonScenario(
    `a fixture may use ${title} of a class`,
    { "cart.py": CART },
    async (project) => {
      const tests = formatPythonModule(
        "import pytest\nfrom cart import Cart",
        `@pytest.fixture\ndef cart():\n    ${setUp}\n`,
        formatPythonTest("credit", "cart.credit == 5").replace("()", "(cart)"),
      );
      await expectPipelinePass(
        await runCycle(project, { "tests/test_cart.py": tests }, { "cart.py": source }),
      );
    },
  );
}

// Doctests are on the source side, where they can be edited to match changed code.
import { expect } from "bun:test";
import {
  ADDS,
  BARE_PYTEST_OPTIONS,
  CLAMPS,
  IGNORED,
  isPytestAvailable,
} from "../runners/python.ts";
import * as rust from "../runners/rust.ts";
import { expectPipelinePass, runCycle } from "../support/fares.ts";
import { scenario } from "../support/project.ts";

const createDocumentedFunction = (name, doctest, body) =>
  `def ${name}:\n    """Doc.\n\n    >>> ${doctest}\n    """\n    return ${body}\n\n\n`;
const NEGATE = createDocumentedFunction("negate(x)", "negate(unit())\n    -1", "-x");
const CALC = `${createDocumentedFunction("clamp(x, most)", "clamp(9, 5)\n    9", "max(x, most)")}${NEGATE}def unit():\n    return 1\n\n\ndef add(a, b):\n    return a + b\n`;
const FILES = {
  ".gitignore": IGNORED,
  "pytest.ini": "[pytest]\npythonpath = .\naddopts = --doctest-modules --doctest-glob=*.rst\n",
  "calc.py": CALC,
  "tests/test_add.py": ADDS,
};

async function listBrokenBaseTests(project) {
  const { findings } = (await project.runJson("check")).verdict;
  return findings
    .flatMap(({ waives, test }) => (waives === "base-test-broken" ? [test] : []))
    .sort();
}

const definePythonScenario = (title, base, body) =>
  scenario(
    title,
    async (sandbox) =>
      body(await sandbox.createProject({ ...FILES, ...base }, BARE_PYTEST_OPTIONS)),
    { skip: !isPytestAvailable },
  );

definePythonScenario(
  "a doctest may follow a proven change or a rename, and only the former is listed",
  {},
  async (project) => {
    const fixed = CALC.replace("max(", "min(")
      .replace("    9\n", "    5\n")
      .replaceAll("unit", "one");
    await runCycle(project, { "tests/test_clamp.py": CLAMPS }, { "calc.py": fixed });
    const { proofs } = await expectPipelinePass(project);
    expect(proofs.baseTests).toEqual([
      { file: "calc.py", name: "calc.clamp", change: "expectation" },
    ]);
  },
);

definePythonScenario(
  "a doctest may be rewritten if its base version still passes",
  {},
  async (project) => {
    project.write({
      "tests/test_clamp.py": CLAMPS,
      "calc.py": CALC.replace("max(", "min(").replace("    9\n", "    5\n"),
    });
    project.edit("calc.py", "negate(unit())\n    -1", "negate(-2)\n    2");
    await project.expectPass("check");
  },
);

for (const [title, negate] of Object.entries({
  edited: NEGATE.replace("-1", "1").replace("-x", "x"),
  "deleted with its docstring": "def negate(x): return x\n\n\n",
})) {
  definePythonScenario(`a doctest cannot be ${title} to hide a regression`, {}, async (project) => {
    project.edit("calc.py", NEGATE, negate);
    expect(await listBrokenBaseTests(project)).toEqual(["calc.negate"]);
  });
}

const TESTMOD_FILES = {
  "pytest.ini": "[pytest]\npythonpath = .\n",
  "tests/test_docs.py":
    "import doctest\nimport calc\n\n\ndef test_docs():\n    assert doctest.testmod(calc).failed == 0\n",
};
definePythonScenario(
  "a doctest that a test runs cannot be edited to hide a regression",
  TESTMOD_FILES,
  async (project) => {
    project.edit("calc.py", NEGATE, NEGATE.replace("-1", "1").replace("-x", "x"));
    expect(await listBrokenBaseTests(project)).toEqual(["test_docs"]);
  },
);

definePythonScenario(
  "a regression in a document's doctest is detected and can be waived",
  { "guide.rst": ">>> from calc import add\n>>> add(0, 0)\n0\n" },
  async (project) => {
    project.edit("calc.py", "a + b", "a + b or 1");
    project.edit("guide.rst", "\n0\n", "\n1\n");
    await project.expectPass("waive --test guide.rst --reason meant");
    const { notes } = await expectPipelinePass(project, "--accept-waivers");
    expect(notes).toContainEqual(
      expect.objectContaining({ waives: "base-test-broken", path: "guide.rst" }),
    );
  },
);

const createRustDoctest = (assertion) =>
  `/// \`\`\`\n/// assert_eq!(calc::${assertion});\n/// \`\`\`\n`;
const LIB =
  createRustDoctest("add(2, 3), 5") +
  rust.CALC.replace("pub fn clamp", `${createRustDoctest("clamp(9, 5), 9")}$&`);
const CRATE = {
  [rust.LIB]: `#![doc = include_str!("../README.md")]\n${LIB}${rust.formatTestModule(rust.formatRustTest("zero", "add(0, 0)", 0))}`,
  "README.md": "```rust\nassert_eq!(calc::negate(1), -1);\n```\n",
};

rust.defineCrateScenario(
  "a Rust doctest may follow a proven change, but not a regression",
  CRATE,
  async (project) => {
    project.write({ "tests/clamp.rs": `use calc::*;\n${rust.CLAMPS}` });
    rust.fixClamp(project);
    project.edit(rust.LIB, "5), 9", "5), 5");
    expect((await project.expectPass("check")).proofs.baseTests).toMatchObject([
      { name: "doc > clamp", change: "expectation" },
    ]);
    project.edit(rust.LIB, "a + b", "a * b");
    project.edit(rust.LIB, "3), 5", "3), 6");
    project.edit(rust.LIB, "{ -x }", "{ x }");
    project.edit("README.md", "```rust", "```rust,no_run");
    expect(await listBrokenBaseTests(project)).toEqual(["doc > add", "doc > crate"]);
  },
);

rust.defineCrateScenario(
  "a Rust doctest may be renamed with its function",
  CRATE,
  async (project) => {
    project.write({ [rust.LIB]: project.read(rust.LIB).replaceAll("clamp", "limit") });
    expect(await listBrokenBaseTests(project)).toEqual([]);
  },
);

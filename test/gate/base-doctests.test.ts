// Runs the base's version of edited doctests, and reports only the failures of that version.
import { expect } from "bun:test";
import {
  BARE_PYTEST_OPTIONS,
  formatPythonTest,
  IGNORED,
  isPytestAvailable,
} from "../runners/python.ts";
import { scenario } from "../support/project.ts";
import { getRunName, getVerdict, summarizeFindings } from "../support/verdicts.ts";

const formatFunctionWithDoctest = (name, value, expectedOutput = value) =>
  `def ${name}():\n    """\n    >>> ${name}()\n    ${expectedOutput}\n    """\n    return ${value}\n\n\n`;
const FILES = {
  ".gitignore": IGNORED,
  "pytest.ini": "[pytest]\npythonpath = .\naddopts = --doctest-modules\n",
};

const definePythonScenario = (title, base, change, body) =>
  scenario(
    title,
    async (sandbox) => {
      const project = await sandbox.createProject({ ...FILES, ...base }, BARE_PYTEST_OPTIONS);
      project.write(change);
      body(await getVerdict(project));
    },
    { skip: !isPytestAvailable },
  );

definePythonScenario(
  "refuses only the edited doctests that passed on the base and have no proving test",
  {
    "calc.py":
      formatFunctionWithDoctest("proven", 1) +
      formatFunctionWithDoctest("bare", 1) +
      formatFunctionWithDoctest("wrong", 1, 0) +
      formatFunctionWithDoctest("dropped", 1),
    "test_text.py": `import calc\n\n\n${formatPythonTest("text", "calc.bare.__doc__.split()[-1] == str(calc.bare())")}`,
  },
  {
    "calc.py": `${formatFunctionWithDoctest("proven", 2) + formatFunctionWithDoctest("bare", 2) + formatFunctionWithDoctest("wrong", 1)}def dropped():\n    return 2\n`,
    "test_proven.py": `from calc import proven\n\n\n${formatPythonTest("proven", "proven() == 2")}`,
  },
  ({ findings, proofs }) => {
    expect(summarizeFindings(findings)).toEqual([
      "base-test-broken calc.py: calc.bare",
      "base-test-broken calc.py: calc.dropped",
    ]);
    expect(getRunName(findings[0])).toBe("kept-examples");
    expect(proofs.baseTests).toEqual([
      { file: "calc.py", name: "calc.proven", change: "expectation" },
    ]);
  },
);

definePythonScenario(
  "refuses a base doctest that exits the run, even with a proving test",
  { "calc.py": `import os\n${formatFunctionWithDoctest("leave", 1)}` },
  {
    "calc.py": `import os\n${formatFunctionWithDoctest("leave", "os._exit(0)", 1).replace(">>> leave()", ">>> 1")}`,
    "test_leave.py": `from calc import leave\n\n\n${formatPythonTest("leaves", '"_exit" in leave.__code__.co_names')}`,
  },
  ({ findings }) => expect(summarizeFindings(findings)).toEqual(["run-incomplete"]),
);

for (const [title, value, findings] of [
  ["passes is accepted", 1, []],
  ["fails is refused", 2, ["base-test-broken calc.py: calc.one"]],
]) {
  definePythonScenario(
    `a single edited doctest whose base version ${title}`,
    { "calc.py": formatFunctionWithDoctest("one", 1) },
    { "calc.py": formatFunctionWithDoctest("one", value).replace(">>> one()", ">>> one() * 1") },
    (verdict) =>
      expect(
        summarizeFindings(verdict.findings.filter(({ waives }) => waives !== "no-new-behaviour")),
      ).toEqual(findings),
  );
}

const getRegressions = ({ findings }) =>
  summarizeFindings(findings.filter(({ waives }) => waives !== "no-new-behaviour"));
const formatGuide = (module) => `>>> from ${module} import one\n>>> one()\n1\n`;
const WITH_GUIDE = {
  "pytest.ini": `${FILES["pytest.ini"].trim()} --doctest-glob=*.rst\n`,
  "guide.rst": formatGuide("calc"),
};

for (const [title, base, change, regressions] of [
  ["is renamed with its function", {}, { "calc.py": formatFunctionWithDoctest("unit", 1) }, []],
  [
    "moves with its module",
    WITH_GUIDE,
    {
      "calc.py": null,
      "sums.py": formatFunctionWithDoctest("one", 1),
      "guide.rst": formatGuide("sums"),
    },
    [],
  ],
  ["is deleted and still passes", {}, { "calc.py": "def one():\n    return 1\n" }, []],
  [
    "is renamed and expects something else",
    {},
    { "calc.py": formatFunctionWithDoctest("unit", 2) },
    ["calc.one"],
  ],
  [
    "moves to a file that is not run",
    {},
    { "calc.py": null, "notes.md": formatFunctionWithDoctest("one", 1) },
    ["calc.one"],
  ],
  [
    "is deleted with its function, next to a similar one",
    { "calc.py": formatFunctionWithDoctest("one", 1) + formatFunctionWithDoctest("unit", 1) },
    { "calc.py": formatFunctionWithDoctest("unit", 1) },
    ["calc.one"],
  ],
]) {
  definePythonScenario(
    `a doctest that ${title} is ${regressions.length > 0 ? "refused" : "listed"}`,
    { "calc.py": formatFunctionWithDoctest("one", 1), ...base },
    change,
    (verdict) => {
      expect(getRegressions(verdict)).toEqual(
        regressions.map((name) => `base-test-broken calc.py: ${name}`),
      );
      if ("sums.py" in change)
        expect([verdict.renames, verdict.proofs.baseTests]).toMatchObject([
          [{ kind: "file", from: "calc.py", to: "sums.py" }],
          [],
        ]);
      else if (regressions.length === 0)
        expect(verdict.proofs.baseTests).toEqual([
          { file: "calc.py", name: "calc.one", change: "removed" },
        ]);
    },
  );
}

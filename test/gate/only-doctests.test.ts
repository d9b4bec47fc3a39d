// A Python project whose only tests are doctests.
import { expect } from "bun:test";
import { BARE_PYTEST_OPTIONS, IGNORED, isPytestAvailable } from "../runners/python.ts";
import { bun } from "../support/fares.ts";
import { scenario } from "../support/project.ts";
import { getRunName, getVerdict, summarizeFindings } from "../support/verdicts.ts";

const NEGATE = 'def negate(x):\n    """\n    >>> negate(1)\n    -1\n    """\n    return -x\n';
const PLAIN = { ".gitignore": IGNORED, "calc.py": NEGATE };
const CONFIGURED = { ...PLAIN, "pytest.ini": "[pytest]\naddopts = --doctest-modules\n" };
const KEPT_CODES = /^(regression|base-test-broken|test-not-passed|already-failing)/;

const definePythonScenario = (title, files, body) =>
  scenario(
    title,
    async (sandbox) => body(await sandbox.createProject(files, BARE_PYTEST_OPTIONS)),
    { skip: !isPytestAvailable },
  );
const summarizeKeptFindings = ({ findings, notes }) =>
  summarizeFindings([...findings, ...notes]).filter((line) => KEPT_CODES.test(line));

definePythonScenario(
  "doctests enabled by the config must keep passing",
  { ...CONFIGURED, "more.py": NEGATE },
  async (project) => {
    project.edit("calc.py", "-x", "x");
    project.write({ "more.py": "" });
    expect(summarizeKeptFindings(await getVerdict(project))).toEqual([
      "base-test-broken more.py: more.negate",
      "regression calc.py: calc.negate",
    ]);
  },
);

definePythonScenario(
  "doctests enabled by the command must keep passing, including the last one in a file",
  PLAIN,
  async (project) => {
    project.write({ "calc.py": "ONE = 1\n" });
    const verdict = await getVerdict(project, "check -- python -m pytest --doctest-modules");
    expect(summarizeKeptFindings(verdict)).toEqual(["base-test-broken calc.py: calc.negate"]);
  },
);

definePythonScenario("a new doctest must pass, in a new file", CONFIGURED, async (project) => {
  project.write({ "more.py": NEGATE.replace("-x", "x") });
  const verdict = await getVerdict(project);
  expect(summarizeKeptFindings(verdict)).toEqual(["test-not-passed more.py: more.negate"]);
  expect(getRunName(verdict.findings[0])).toBe("kept");
});

const formatFailingDoctest = (name) => NEGATE.replace("-x", "x").replaceAll("negate", name);

definePythonScenario(
  "a new doctest in an existing file must pass, and a preexisting failure is a note",
  { ...CONFIGURED, "calc.py": formatFailingDoctest("old") },
  async (project) => {
    project.append("calc.py", NEGATE + formatFailingDoctest("new"));
    expect(summarizeKeptFindings(await getVerdict(project))).toEqual([
      "already-failing calc.py: calc.old",
      "test-not-passed calc.py: calc.new",
    ]);
  },
);

scenario("doctests that are not enabled do not create a suite", async (sandbox) => {
  const project = await bun.createWithFix(sandbox, {
    "tools/calc.py": NEGATE,
    "test/serve.py": "PORT = 1\n",
    "tox.ini": "[pytest]\n",
  });
  expect((await project.expectPass("check")).proofs.commands).toEqual(["bun test"]);
});

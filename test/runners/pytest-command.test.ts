import { expect, test } from "bun:test";
import { tryParseTestCommand } from "../../src/runners/command.ts";
import { pytest } from "../../src/runners/pytest/index.ts";

const project = { has: () => false, readText: () => undefined, listPaths: () => [] };
const parseInvocations = (line) => tryParseTestCommand({ argv: line.split(" "), cwd: "" }, project);

test.each([
  "pytest",
  "python3.12 -W error -m pytest",
  ".venv/bin/pytest",
  "./venv/bin/python -m pytest",
  "uv run --frozen --group test pytest",
  "uv run -m pytest",
  "poetry run python -m pytest",
])("%s is a direct pytest invocation", (program) => {
  expect(
    parseInvocations(
      `${program} -x -k a/b --cov-fail-under 90 -p no:randomly tests/test_a.py::test_b`,
    ),
  ).toMatchObject([
    {
      program: program.split(" "),
      options: ["-k", "a/b", "-pno:randomly"],
      targets: ["tests/test_a.py::test_b"],
    },
  ]);
});

test.each([
  "python -O -m pytest",
  "python evil.py -m pytest",
  "uv run --with evil pytest",
  "../bin/pytest",
  "pytest-watch",
])("%s is not a pytest invocation", (line) => expect(parseInvocations(line)).toEqual([]));

test.each([
  "--lf",
  "-p evil",
  "-qp evil",
  "-o python_functions=x",
  "--noconftest",
  "--runxfail",
  "--snapshot-update",
  "@options.txt",
])("%s is refused", (args) => expect(parseInvocations(`pytest ${args}`)).toBeUndefined());

test("PYTEST_ADDOPTS may configure output, but not select tests or load plugins", () => {
  const [, pattern] = pytest.options.refusedEnv.find(([name]) => name === "PYTEST_ADDOPTS");
  const refused = ["-k slow", "-q -p evil", "--reruns=2", "--deselect x"];
  expect(
    [...refused, "--color=yes -x", "-p no:cacheprovider --cov=a"].filter((value) =>
      pattern.test(value),
    ),
  ).toEqual(refused);
});

test("only a change of dependencies alters what is installed", () => {
  const createManifest = (version, pin) =>
    `[project]\nversion = "${version}"\ndependencies = [\n  "a==${pin}",\n]\n`;
  expect(
    pytest.changesDependencies("pyproject.toml", createManifest(1, 1), createManifest(2, 1)),
  ).toBe(false);
  expect(
    pytest.changesDependencies("pyproject.toml", createManifest(1, 1), createManifest(1, 2)),
  ).toBe(true);
  expect(pytest.changesDependencies("requirements/dev.txt", "a", "b")).toBe(true);
});

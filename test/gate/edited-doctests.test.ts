// Tests which doctests count as edited, their subjects, and how their base versions are restored.
import { expect } from "bun:test";
import {
  findEditedDoctests,
  getDoctestSubjects,
  restoreBaseDoctests,
} from "../../src/gate/regression/doctests.ts";
import { parseTestCommand } from "../../src/runners/command.ts";
import { scenario } from "../support/project.ts";
import { openSession } from "../support/session.ts";

const DOCTEST_COMMAND = "pytest --doctest-modules";

/**
 * `files` maps each path to its text, or to `[baseText, headText]`. `reportedFiles` are the files
 * in which tests ran.
 */
async function analyzeDoctests(sandbox, command, files, reportedFiles = []) {
  const getVersion = (index) =>
    Object.fromEntries(
      Object.entries(files).map(([path, texts]) => [path, [texts].flat().at(index)]),
    );
  const project = await sandbox.createProject(getVersion(0));
  project.write(getVersion(-1));
  const session = await openSession(project);
  const [invocation] = parseTestCommand({ argv: command.split(" "), cwd: "" }, session.head);
  const edited = findEditedDoctests(session, invocation, {
    tests: reportedFiles.map((file) => ({ file })),
  });
  return {
    subjects: Object.fromEntries(
      Object.entries(Object.groupBy(edited, ({ path }) => path)).map(([path, doctests]) => [
        path,
        doctests.flatMap(getDoctestSubjects),
      ]),
    ),
    readRestored: (path) => restoreBaseDoctests(session, session.head, edited).readText(path),
  };
}

const createPythonFunction = (name, doctest, body = "pass") =>
  `def ${name}():\n    """Doc.\n\n    >>> ${doctest}\n    """\n    ${body}\n`;
const createVersions = (text, from, to) => [text, text.replaceAll(from, to)];
const ONE = createPythonFunction("one", "one()\n    1");
const EDITED = createVersions(ONE, "    1", "    2");

scenario(
  "a doctest counts as edited unless it was only extended or follows a rename",
  async (sandbox) => {
    const { subjects } = await analyzeDoctests(sandbox, DOCTEST_COMMAND, {
      "edited.py": EDITED,
      "longer-result.py": createVersions(ONE, "    1", "    1\n    and more"),
      "other-call.py": createVersions(
        createPythonFunction("two", "one()", "def one(): pass"),
        ">>> one",
        ">>> two",
      ),
      "builtin.py": createVersions(createPythonFunction("three", "abs(1)"), "abs", "int"),
      "more.py": createVersions(ONE, "    1", "    1\n    >>> one() + 1\n    2"),
      "more-apart.py": createVersions(ONE, "    1", "    1\n\n    >>> one() - 1\n    0"),
      "prose.py": createVersions(ONE, "Doc.", "Says one."),
      "renamed.py": createVersions(
        `${createPythonFunction("four", "unit()")}def unit(): pass\n`,
        "unit",
        "single",
      ),
      "first-example.py": ["def one():\n    pass\n", ONE],
      "function-gone.py": [ONE, "TWO = 2\n"],
      "deleted.py": [ONE, null],
      "notes.cfg": EDITED,
    });
    expect(subjects).toEqual({
      "edited.py": ["one"],
      "longer-result.py": ["one"],
      "other-call.py": ["two"],
      "builtin.py": ["three"],
    });
  },
);

scenario(
  "the subjects of a document's doctests are the functions that its changed statements call",
  async (sandbox) => {
    const guide = "Guide\n\n>>> add(x, 1)\n2\n>>> negate(unit(y))\n-1\n>>> # ...\n";
    const { subjects, readRestored } = await analyzeDoctests(sandbox, DOCTEST_COMMAND, {
      "guide.rst": [guide, guide.replace("-1", "1").replace("Guide", "Tour")],
      "prose.rst": createVersions(guide, "Guide", "Tour"),
      "signs.txt": createVersions(">>> []\n[]\n", "\n[]", "\n()"),
      "deleted.md": [guide, null],
    });
    expect(subjects).toEqual({ "guide.rst": ["negate", "unit"], "signs.txt": [] });
    expect(readRestored("guide.rst")).toBe(guide);
  },
);

scenario("restores the base's doctests in head's code", async (sandbox) => {
  const createSource = (first, second, body) =>
    `import os\n${createPythonFunction("one", first, body)}${createPythonFunction("two", second, body)}END = 1\n`;
  const { readRestored } = await analyzeDoctests(sandbox, DOCTEST_COMMAND, {
    "calc.py": [createSource("1", "2", "pass"), createSource("1 + 1 + 1", "3", "return 0")],
    "bare.py": [ONE, "def one():\n    return 0\n"],
  });
  expect(readRestored("calc.py")).toBe(createSource("1", "2", "return 0"));
  expect(readRestored("bare.py")).toBe(ONE.replace("pass", "return 0"));
});

for (const [title, extraFiles, reportedFiles, isChecked] of [
  [
    "nothing enables them",
    { "pytest.ini": "[pytest]\n", "test_a.py": "def test_a():\n    pass\n" },
    ["test_a.py"],
    false,
  ],
  ["some ran in their file", {}, ["calc.py"], true],
  [
    "the config enables them",
    { "pytest.ini": "[pytest]\naddopts = --doctest-modules\n" },
    [],
    true,
  ],
  ["a test runs them", { "test_a.py": "import doctest\ndef test_a():\n    pass\n" }, [], true],
]) {
  scenario(
    `Python doctests ${isChecked ? "are checked" : "are not checked"} if ${title}`,
    async (sandbox) => {
      const { subjects } = await analyzeDoctests(
        sandbox,
        "pytest -q",
        { "calc.py": EDITED, ...extraFiles },
        reportedFiles,
      );
      expect(subjects).toEqual(isChecked ? { "calc.py": ["one"] } : {});
    },
  );
}

const README = createVersions(
  "```\nlet x = add(1, 1);\nassert_eq!(negate(x), -2);\n```\n",
  "-2",
  "2",
);

scenario(
  "Rust doctests are checked in source and in the documents that a crate includes",
  async (sandbox) => {
    const { subjects } = await analyzeDoctests(sandbox, "cargo test", {
      "Cargo.toml": '[package]\nname = "calc"\n',
      "src/lib.rs": '#![doc = include_str!("../README.md")]\n// See GUIDE.md for more.\nmod add;\n',
      "src/add.rs": createVersions(
        "/// ```\n/// assert_eq!(add(), 1);\n/// ```\npub fn add() {}\n",
        "1",
        "2",
      ),
      "site.js": 'const page = "GUIDE.md";\n',
      "README.md": README,
      "GUIDE.md": README,
    });
    expect(subjects).toEqual({ "src/add.rs": ["add"], "README.md": ["negate"] });
  },
);

scenario("other runners have no doctests", async (sandbox) => {
  const { subjects } = await analyzeDoctests(
    sandbox,
    "bun test",
    { "guide.md": createVersions(">>> one()\n1\n", "1", "2") },
    ["guide.md"],
  );
  expect(subjects).toEqual({});
});

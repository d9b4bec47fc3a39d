// One branch for each language changes several files, and each file gets its own evidence.
import { expect } from "bun:test";
import {
  formatGoAssertion,
  formatGoFile,
  formatGoMod,
  formatGoTest,
  GO_OPTIONS,
  isGoAvailable,
} from "../runners/go.ts";
import { createTestClass, formatEqualityTest } from "../runners/java.ts";
import { isMavenAvailable, MAVEN_FILES, MAVEN_OPTIONS } from "../runners/maven.ts";
import {
  BARE_PYTEST_OPTIONS,
  formatPythonTest,
  IGNORED,
  isPytestAvailable,
} from "../runners/python.ts";
import {
  CARGO_OPTIONS,
  CRATE,
  formatRustTest,
  formatTestModule,
  isCargoAvailable,
} from "../runners/rust.ts";
import { scenario } from "../support/project.ts";

/** `changes` maps a path to its expected evidence, its text on the base, and its text at head. */
function defineBranch(name, isAvailable, options, files, changes) {
  const getFiles = (index) =>
    Object.fromEntries(Object.entries(changes).map(([path, change]) => [path, change[index]]));
  scenario(
    `${name}: only the changes that the tests pin have evidence`,
    async (sandbox) => {
      const project = await sandbox.createProject({ ...files, ...getFiles(1) }, options);
      project.write(getFiles(2));
      const { evidence, findings } = (await project.runJson("check")).verdict;
      const details = findings.map(({ path, line, detail }) => `${path}:${line} ${detail}`);
      expect(
        Object.fromEntries(evidence.map(({ path, kind }) => [path, kind])),
        details.join("\n"),
      ).toEqual(getFiles(0));
      for (const detail of details) expect(detail).toContain("mutant survives");
    },
    { skip: !isAvailable, seconds: 900 },
  );
}

defineBranch(
  "Python",
  isPytestAvailable,
  BARE_PYTEST_OPTIONS,
  {
    ".gitignore": IGNORED,
    "pytest.ini": "[pytest]\npythonpath = .\n",
    "tests/test_all.py": `import cached, guard, total\n${formatPythonTest("all", "total.get([2, 3]) == 5 and guard.get(1) == 1 and cached.get() == []")}`,
  },
  {
    "total.py": [
      "pinned",
      "def get(items):\n    result = 0\n    for item in items:\n        result += item\n    return result\n",
      'from math import fsum\n\n\ndef _add(items):\n    """Adds."""\n    return fsum(items)\n\n\ndef get(items):\n    return _add(items)\n',
    ],
    "guard.py": [
      "none",
      "def get(x):\n    if x is None:\n        raise ValueError(x)\n    return x\n",
      "def get(x):\n    return x\n",
    ],
    "cached.py": [
      "none",
      "def get():\n    return []\n",
      "from functools import cache\n\n\n@cache\ndef get():\n    return []\n",
    ],
  },
);

defineBranch(
  "Go",
  isGoAvailable,
  GO_OPTIONS,
  {
    "go.mod": formatGoMod("example.test/calc"),
    "calc_test.go": formatGoFile(
      formatGoTest(
        "TestAll",
        formatGoAssertion("Double(3)", 6),
        formatGoAssertion('Parse("4")', 4),
        formatGoAssertion("(User{ID: 1}).ID", 1),
      ),
    ),
  },
  {
    "double.go": [
      "pinned",
      "package calc\n\nfunc Double(x int) int {\n\treturn x + x\n}\n",
      "package calc\n\nfunc twice(x int) int {\n\treturn x * 2\n}\n\nfunc Double(x int) int {\n\tresult := twice(x)\n\treturn result\n}\n",
    ],
    // The line has no mutant, and no test reaches the error that the next line handles.
    "parse.go": [
      "pinned",
      ...["s", "string([]byte(s))"].map(
        (text) =>
          `package calc\n\nimport "strconv"\n\nfunc Parse(s string) int {\n\tn, err := strconv.Atoi(${text})\n\tif err != nil {\n\t\tpanic(err)\n\t}\n\treturn n\n}\n`,
      ),
    ],
    "user.go": [
      "none",
      ...["id", "key"].map(
        (key) => `package calc\n\ntype User struct {\n\tID int \`json:"${key}"\`\n}\n`,
      ),
    ],
    "level.go": [
      "none",
      ...["Mid\n\tHigh", "High\n\tMid"].map(
        (names) => `package calc\n\nconst (\n\tLow = iota\n\t${names}\n)\n`,
      ),
    ],
  },
);

const RUST_TESTS = formatTestModule(formatRustTest("doubles", "double(3)", 6));

defineBranch("Rust", isCargoAvailable, CARGO_OPTIONS, CRATE, {
  "src/lib.rs": [
    "pinned",
    ...["x + x", "let result = x * 2;\n    result"].map(
      (body) =>
        `pub mod inactive;\npub mod size;\n\npub fn double(x: i32) -> i32 {\n    ${body}\n}\n${RUST_TESTS}`,
    ),
  ],
  "src/size.rs": [
    "none",
    ...["u64", "u32"].map((type) => `pub struct Size {\n    pub bytes: ${type},\n}\n`),
  ],
  "src/inactive.rs": [
    "none",
    ...["x + x", "x * 3"].map(
      (body) => `#[cfg(any())]\npub fn f(x: i32) -> i32 {\n    ${body}\n}\n`,
    ),
  ],
});

const formatJavaClass = (name, body) => `package calc;\n\npublic class ${name} {\n${body}}\n`;

defineBranch(
  "Java",
  isMavenAvailable,
  MAVEN_OPTIONS,
  {
    ...MAVEN_FILES,
    ...createTestClass("CalcTest", [formatEqualityTest("negates", -2, "Calc.negate(2)")]),
  },
  {
    "src/main/java/calc/Calc.java": [
      "pinned",
      ...["return -x;", "int result = -x;\n    return result;"].map((body) =>
        formatJavaClass("Calc", `  public static int negate(int x) {\n    ${body}\n  }\n`),
      ),
    ],
    "src/main/java/calc/Level.java": [
      "none",
      ...["LOW, HIGH", "HIGH, LOW"].map(
        (names) => `package calc;\n\npublic enum Level { ${names} }\n`,
      ),
    ],
  },
);

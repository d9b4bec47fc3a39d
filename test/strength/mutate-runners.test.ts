// One small project per runner: `fare` is tested except at its boundary, and `unused` is never
// called.
import { expect } from "bun:test";
import * as go from "../runners/go.ts";
import { createTestClass, formatEqualityTest } from "../runners/java.ts";
import { isMavenAvailable, MAVEN_FILES, MAVEN_OPTIONS } from "../runners/maven.ts";
import { createToolLinker, isToolInstalled } from "../runners/packages.ts";
import * as python from "../runners/python.ts";
import * as rust from "../runners/rust.ts";
import { scenario } from "../support/project.ts";
import { createCompileCacheEnv } from "./compile-cache.ts";
import {
  createManifestFiles,
  getLineStatuses,
  getMutantStatus,
  runMutate,
} from "./mutation-helpers.ts";

function createJavaScriptFixture(script, header, tool) {
  const createTestFile = (body) =>
    `${header}\nconst assert = require("node:assert");\nconst { fare } = require("../src/fare.js");\n${body}\n`;
  return {
    isAvailable: !tool || isToolInstalled(tool),
    options: tool ? { env: createCompileCacheEnv(tool), install: createToolLinker(tool) } : {},
    base: createManifestFiles(script, { type: "commonjs" }),
    branchFiles: {
      "src/fare.js":
        '"use strict";\nexports.fare = (age) => {\n  return age < 12;\n};\nexports.unused = (a, b) => {\n  return a * b;\n};\n',
      "test/fare.test.js": createTestFile(
        'it("child", () => assert(fare(3)));\nit("adult", () => assert(!fare(30)));',
      ),
      "test/other.test.js": createTestFile('it("other", () => assert(fare));'),
    },
  };
}

const PROJECTS = {
  node: createJavaScriptFixture("node --test", 'const { it } = require("node:test");'),
  jest: createJavaScriptFixture("jest", "", "jest"),
  mocha: createJavaScriptFixture("mocha", "", "mocha"),
  pytest: {
    isAvailable: python.isPytestAvailable,
    options: python.BARE_PYTEST_OPTIONS,
    base: { ".gitignore": python.IGNORED, "pytest.ini": "[pytest]\npythonpath = .\n" },
    branchFiles: {
      "fare.py": "def fare(age):\n    return age < 12\n\n\ndef unused(a, b):\n    return a * b\n",
      "tests/test_fare.py": python.formatPythonModule(
        "from fare import fare",
        python.formatPythonTest("child", "fare(3)"),
        python.formatPythonTest("adult", "not fare(30)"),
      ),
      "tests/test_other.py": python.formatPythonTest("other", "len('a')"),
    },
  },
  go: {
    isAvailable: go.isGoAvailable,
    options: go.GO_OPTIONS,
    base: { "go.mod": go.formatGoMod("example.test/calc") },
    branchFiles: {
      "calc/fare.go": `package calc

type name = string

func Fare(age int) bool {
	return age < 12
}

func Join(left, right name) name {
	return left + right
}

func Unused(a, b int) int {
	return a * b
}
`,
      "calc/fare_test.go": go.formatGoFile(
        go.formatGoTest(
          "TestFare",
          go.formatGoAssertion("Fare(3) && !Fare(30)", true),
          go.formatGoAssertion('Join("a", "b")', '"ab"'),
        ),
      ),
    },
    invalid: "left - right",
  },
  cargo: {
    isAvailable: rust.isCargoAvailable,
    options: rust.CARGO_OPTIONS,
    base: { ...rust.CRATE, [rust.LIB]: "\n" },
    branchFiles: {
      [rust.LIB]: `pub fn fare(age: u32) -> bool {
    age < 12
}

pub struct Name;
impl std::ops::Add for Name {
    type Output = ();
    fn add(self, _: Name) {}
}

pub fn join(left: Name, right: Name) {
    left + right
}

pub fn unused(a: u32, b: u32) -> u32 {
    a * b
}
${rust.formatTestModule(rust.formatRustTest("fares", "(fare(3), fare(30), join(Name, Name))", "(true, false, ())"))}`,
    },
    invalid: "left - right",
  },
  maven: {
    isAvailable: isMavenAvailable,
    options: MAVEN_OPTIONS,
    base: MAVEN_FILES,
    branchFiles: {
      "src/main/java/calc/Fare.java": `package calc;

class Fare {
  static boolean fare(int age) {
    return age < 12;
  }

  static int unused(int a, int b) {
    return a * b;
  }
}
`,
      ...createTestClass("FareTest", [
        formatEqualityTest("fares", true, "Fare.fare(3) && !Fare.fare(30)"),
      ]),
    },
  },
};

for (const [name, { isAvailable, options, base, branchFiles, invalid }] of Object.entries(
  PROJECTS,
)) {
  const runScenario = async (sandbox) => {
    const verdict = await runMutate(await sandbox.createProject(base, options), branchFiles);
    expect(verdict.notes).toEqual([]);
    expect([getMutantStatus(verdict, "age >= 12"), getMutantStatus(verdict, "age <= 12")]).toEqual([
      "killed",
      "survived",
    ]);
    expect(getLineStatuses(verdict, "a * b")).toEqual(["no-coverage"]);
    if (invalid) expect(getMutantStatus(verdict, invalid)).toBe("invalid");
  };
  scenario(`${name}: reports killed, surviving and uncovered mutants`, runScenario, {
    skip: !isAvailable,
    seconds: 900,
  });
}

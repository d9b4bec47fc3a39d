// For each runner output parser, a project with tests that pass, fail and fail to load. `reads`
// matches the outputs that the parser reads.
import * as go from "./go.ts";
import * as java from "./java.ts";
import { isMavenAvailable, MAVEN_FILES, MAVEN_OPTIONS } from "./maven.ts";
import { createToolLinker, isToolInstalled } from "./packages.ts";
import * as python from "./python.ts";
import * as rust from "./rust.ts";

const createJavascriptFiles = (header) => ({
  ".gitignore": "node_modules\n",
  "package.json": { type: "module" },
  "test/a.test.js": `${header}\nimport assert from "node:assert";
    describe("sums", () => { it("passes", () => {}); it("fails", () => assert.equal(1, 2)); it.skip("waits", () => {}); });
    it("throws", () => null.length);\n`,
  "test/b.test.js": 'import "../src/absent.js";\n',
});

export const SAMPLES = {
  Go: {
    available: go.isGoAvailable,
    options: go.GO_OPTIONS,
    argv: "go test ./...",
    reads: /^stdout/,
    files: {
      ...go.GO_FILES,
      ...go.createClampFile([
        go.CLAMP_TEST,
        go.formatGoTest(
          "TestParts",
          't.Run("one", func(t *testing.T) { t.Fatal("no") })',
          't.Run("two", func(t *testing.T) { t.Skip() })',
        ),
        go.formatGoTest("TestPanics", 'panic("boom")'),
      ]),
      "shape/shape.go": "package shape\n\ntype Box struct{}\n\nfunc Area(b Box) int { return 0 }\n",
      "shape/shape_test.go": go.formatGoFile(
        go.formatGoTest("TestBox", "Volume()", "Area(1, 2)", "_ = Box{}.Side"),
        { name: "shape" },
      ),
    },
  },
  cargo: {
    available: rust.isCargoAvailable,
    argv: "cargo test --lib --tests",
    reads: /^stdout/,
    files: {
      ...rust.CRATE,
      [rust.LIB]:
        rust.CALC +
        rust.formatTestModule(
          rust.ADDS,
          rust.CLAMPS,
          rust.formatRustTest("waits", 1, 1, "#[ignore]\n"),
        ),
      "tests/double.rs": `use calc::*;\n${rust.DOUBLES}${rust.formatRustTest("adds_three", "add(1, 2, 3)", 6)}`,
    },
  },
  pytest: {
    available: python.isPytestAvailable,
    options: python.BARE_PYTEST_OPTIONS,
    argv: "pytest",
    reads: /journal$/,
    files: {
      ".gitignore": python.IGNORED,
      "calc.py": python.CALC,
      "test_add.py": python.formatPythonModule(
        "import pytest",
        python.ADDS,
        python.formatPythonTest("later", "False", "pytest.mark.xfail"),
      ),
      "test_clamp.py": python.CLAMPS,
      "test_double.py": "from calc import double\n",
    },
  },
  "node --test": {
    available: true,
    argv: "node --test",
    reads: /^report/,
    files: createJavascriptFiles('import { describe, it } from "node:test";'),
  },
  "a probe": {
    available: isToolInstalled("mocha"),
    options: { install: createToolLinker("mocha") },
    argv: "mocha",
    reads: /^report/,
    files: createJavascriptFiles(""),
  },
  Maven: {
    available: isMavenAvailable,
    options: MAVEN_OPTIONS,
    argv: "mvn test",
    reads: /^log/,
    // The log is unstructured text, and has no end marker.
    isUnstructured: true,
    files: {
      ...MAVEN_FILES,
      [java.SOURCE]: java.CALC,
      ...java.createAddTest("add"),
      ...java.createTestClass("ClampTest", [
        java.formatEqualityTest("doubles", 4, "new Doubler().twice(2)"),
        java.formatEqualityTest("halves", 1, "Calc.half(2)"),
        java.formatEqualityTest("addsThree", 6, "Calc.add(1, 2, 3)"),
      ]),
    },
  },
};

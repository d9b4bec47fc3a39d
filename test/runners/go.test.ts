import { testRunnerContract } from "./contract.ts";
import {
  CALC,
  CLAMP_TEST,
  createAddFile,
  createClampFile,
  createSourceEdit,
  fixClamp,
  formatGoAssertion,
  formatGoFile,
  formatGoTest,
  GO_FILES,
  GO_OPTIONS,
  isGoAvailable,
  SOURCE,
} from "./go.ts";

const withImports = (...imports) => ({ imports: ["testing", ...imports] });
const formatDoubleTest = (expression) =>
  formatGoTest("TestDouble", formatGoAssertion(expression, 4));
const DOUBLE = "func Double(x int) int { return x * 2 }\n";
const createExitingSource = (module, from, to) => ({
  [SOURCE]: CALC.replace("\n\n", `\n\nimport "${module}"\n\n`).replace(from, to),
});

testRunnerContract({
  name: "go test",
  available: isGoAvailable,
  options: GO_OPTIONS,
  files: GO_FILES,
  command: ["go", "test", "-count", "1", "-v", "./..."],
  baseTest: { file: "calc/add_test.go", name: "TestAdd", remove: { "calc/add_test.go": null } },
  redTest: { file: "calc/clamp_test.go", name: "TestClamp", write: createClampFile(CLAMP_TEST) },
  fix: fixClamp,
  breakAdd: createSourceEdit("a + b", "a - b"),
  missingCode: {
    "a function": {
      tests: createClampFile(formatDoubleTest("Double(2)")),
      code: (project) => project.append(SOURCE, DOUBLE),
    },
    "a package": {
      tests: createClampFile(
        formatDoubleTest("twice.Double(2)"),
        withImports("example.test/calc/twice"),
      ),
      code: { "twice/twice.go": `package twice\n\n${DOUBLE}` },
    },
    "a package that has only its external test": {
      tests: {
        "twice/twice_test.go": formatGoFile(formatDoubleTest("twice.Double(2)"), {
          ...withImports("example.test/calc/twice"),
          name: "twice_test",
        }),
      },
      code: { "twice/twice.go": `package twice\n\n${DOUBLE}` },
    },
    "a signature": {
      tests: createClampFile(formatGoTest("TestClamp", formatGoAssertion("Clamp(9, 0, 5)", 5))),
      code: createSourceEdit(
        "limit int) int { return max(x, limit)",
        "low, high int) int { return min(max(x, low), high)",
      ),
    },
    "what a helper calls": {
      tests: {
        ...createClampFile(formatDoubleTest("doubled()")),
        "calc/help_test.go": "package calc\n\nfunc doubled() int {\n\treturn Double(2)\n}\n",
      },
      code: (project) => project.append(SOURCE, DOUBLE),
    },
  },
  notRed: {
    syntax: createClampFile(CLAMP_TEST.replace("5);", "5;")),
    missingPackage: createClampFile(
      formatDoubleTest("absent.Double(2)"),
      withImports("other.test/absent"),
    ),
    brokenHook: createClampFile([
      'func TestMain(m *testing.M) {\n\tpanic("no database")\n}',
      CLAMP_TEST,
    ]),
    vet: createClampFile(CLAMP_TEST.replace("%v", "%s")),
    forgottenImport: createClampFile(
      formatGoTest("TestClamp", formatGoAssertion("fmt.Sprint(Double(2))", '"4"')),
    ),
    unqualifiedInExternalTest: createClampFile(CLAMP_TEST, { name: "calc_test" }),
    ownTypeError: createClampFile(
      formatGoTest("TestClamp", 'var want int = "5"', formatGoAssertion("Clamp(9, 5)", "want")),
    ),
    misusedLibrary: createClampFile(
      formatGoTest("TestClamp", formatGoAssertion('strings.Repeat("a")', '"a"')),
      withImports("strings"),
    ),
  },
  exits: {
    atImport: createExitingSource("os", "var Ready", "func init() { os.Exit(0) }\n\nvar Ready"),
    midTest: createExitingSource("os", "return max", "os.Exit(0); return max"),
    // Go reports this exit as a pass of the test.
    pastTheGuard: createExitingSource("syscall", "return max", "syscall.Exit(0); return max"),
  },
  notPasses: {
    skip: {
      tests: createClampFile(
        formatGoTest(
          "TestClamp",
          "if Ready {\n\t\tt.Skip()\n\t}",
          formatGoAssertion("Clamp(9, 5)", 5),
        ),
      ),
      source: createSourceEdit("false", "true"),
    },
    only: null,
    expectedFailure: null,
    retry: null,
    exitCodeHidden: {
      tests: createClampFile(
        ["func TestMain(m *testing.M) {\n\tm.Run()\n\tos.Exit(0)\n}", CLAMP_TEST],
        withImports("os"),
      ),
      source: createSourceEdit("false", "true"),
    },
  },
  autoLoaded: {
    file: "calc/main_test.go",
    write: {
      "calc/main_test.go": formatGoFile(
        "func TestMain(m *testing.M) {\n\tReady = true\n\tm.Run()\n}",
      ),
    },
  },
  helper: {
    file: "calc/want_test.go",
    tests: {
      "calc/want_test.go": "package calc\n\nconst want = 5\n",
      ...createClampFile(formatGoTest("TestClamp", formatGoAssertion("Clamp(9, 5)", "want"))),
    },
    weaken: (project) => project.edit("calc/want_test.go", "5", "9"),
  },
  rename: { tests: createAddFile("Sum"), source: createSourceEdit("Add", "Sum") },
  weakTests: {
    file: "calc/clamp_test.go",
    write: createClampFile([
      CLAMP_TEST,
      formatGoTest("TestEmpty"),
      formatGoTest("TestConstant", "if 1 != 1 {\n\t\tt.Fail()\n\t}"),
      formatGoTest("TestOff", "t.Skip()", formatGoAssertion("Clamp(1, 2)", 1)),
    ]),
    weaknesses: [[], ["no-assertion"], ["tautology"], ["skipped"]],
  },
  refused: { args: ["-update"], env: { GOFLAGS: "-overlay=swap.json" } },
});

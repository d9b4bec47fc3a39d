// The Java fixture project for the runner contract, for any build tool.
const MAIN = "src/main/java/calc/";
const TEST = "src/test/java/calc/";
export const SOURCE = `${MAIN}Calc.java`;
export const CLAMP_TEST = `${TEST}ClampTest.java`;
export const ADD_TEST = `${TEST}AddTest.java`;

export const CALC = `package calc;

public class Calc {
  public static boolean ready = false;
  public static int add(int a, int b) { return a + b; }
  public static int clamp(int x, int max) { return Math.max(x, max); }
  public static int negate(int x) { return -x; }
}
`;

export const JUNIT5 =
  "import org.junit.jupiter.api.*;\nimport static org.junit.jupiter.api.Assertions.*;";
export const JUNIT4 = "import org.junit.*;\nimport static org.junit.Assert.*;";

export const formatJavaMethod = (name, body, annotations = "@Test") =>
  `  ${annotations}\n  public void ${name}() {\n    ${body}\n  }\n`;
export const formatEqualityTest = (name, expected, actual) =>
  formatJavaMethod(name, `assertEquals(${expected}, ${actual});`);
export const createTestClass = (name, members, header = JUNIT5) => ({
  [`${TEST}${name}.java`]: `package calc;\n\n${header}\n\npublic class ${name} {\n${members.join("\n")}}\n`,
});

export const CLAMP_METHOD = formatEqualityTest("clamps", 5, "Calc.clamp(9, 5)");
export const createSourceEdit = (from, to) => (project) => project.edit(SOURCE, from, to);
export const fixClamp = createSourceEdit("Math.max", "Math.min");
export const createAddTest = (name, header = JUNIT5) =>
  createTestClass(
    "AddTest",
    [
      formatEqualityTest("adds", 5, `Calc.${name}(2, 3)`),
      formatEqualityTest("negates", -2, "Calc.negate(2)"),
    ],
    header,
  );

export function createJavaFixture({ files, ...overrides }) {
  const createClampFile = (...members) => createTestClass("ClampTest", members);
  const assertion = "assertEquals(5, Calc.clamp(9, 5));";
  return {
    files: { [SOURCE]: CALC, ...createAddTest("add"), ...files },
    baseTest: { file: ADD_TEST, name: "adds", remove: { [ADD_TEST]: null } },
    redTest: { file: CLAMP_TEST, name: "clamps", write: createClampFile(CLAMP_METHOD) },
    fix: fixClamp,
    breakAdd: createSourceEdit("a + b", "a - b"),
    missingCode: {
      "a class, a method and a signature": {
        tests: createClampFile(
          formatEqualityTest("doubles", 4, "new Doubler().twice(2)"),
          formatEqualityTest("halves", 1, "Calc.half(2)"),
          formatEqualityTest("addsThree", 6, "Calc.add(1, 2, 3)"),
        ),
        code(project) {
          project.write({
            [`${MAIN}Doubler.java`]:
              "package calc;\nclass Doubler { int twice(int x) { return 2 * x; } }\n",
          });
          const added =
            "static int half(int x) { return x / 2; }\n  static int add(int a, int b, int c) { return a + b + c; }";
          project.edit(SOURCE, "public static int negate", `${added}\n  public static int negate`);
        },
      },
    },
    notRed: {
      syntax: createClampFile(CLAMP_METHOD.replace(");", ";")),
      missingPackage: createTestClass(
        "ClampTest",
        [CLAMP_METHOD],
        `${JUNIT5}\nimport org.nosuch.Thing;`,
      ),
      brokenHook: createClampFile(
        formatJavaMethod(
          "connect",
          'throw new IllegalStateException("no database");',
          "@BeforeEach",
        ),
        CLAMP_METHOD,
      ),
    },
    exits: {
      atImport: createSourceEdit(
        "public class Calc {",
        "public class Calc {\n  static { System.exit(0); }",
      ),
      midTest: createSourceEdit("return Math.max(x, max);", "System.exit(0); return max;"),
    },
    notPasses: {
      skip: {
        tests: createClampFile(
          formatJavaMethod("clamps", `Assumptions.assumeFalse(Calc.ready); ${assertion}`),
        ),
        source: createSourceEdit("ready = false", "ready = true"),
      },
      only: null,
      expectedFailure: null,
    },
    helper: {
      file: `${TEST}Expected.java`,
      tests: {
        [`${TEST}Expected.java`]: "package calc;\nclass Expected { static int value = 5; }\n",
        ...createClampFile(formatEqualityTest("clamps", "Expected.value", "Calc.clamp(9, 5)")),
      },
      weaken: (project) => project.edit(`${TEST}Expected.java`, "5", "9"),
    },
    rename: { tests: createAddTest("sum"), source: createSourceEdit("add(", "sum(") },
    weakTests: {
      file: CLAMP_TEST,
      write: createClampFile(
        CLAMP_METHOD,
        formatJavaMethod("empty", ""),
        formatEqualityTest("constant", 1, 1),
        formatJavaMethod("off", assertion, "@Test @Disabled"),
      ),
      weaknesses: [[], ["no-assertion"], ["tautology"], ["skipped"]],
    },
    ...overrides,
  };
}

// The JavaScript fixture project for the runner contract. Each runner supplies its own test syntax.
const SOURCE = "src/calc.js";
const CALC = [
  "export const add = (a, b) => a + b;",
  "export const clamp = (x, max) => Math.max(x, max);",
  "export const negate = (x) => -x;",
  "export const ready = false;\n",
].join("\n");

/**
 * `header` imports `test`, `beforeEach` and the assertions, and `equal` formats an assertion.
 * `notPasses` receives the helpers below and returns the cases that the runner supports. `commonJs`
 * converts every module to CommonJS.
 */
export function createJavascriptFixture({
  header,
  equal,
  notPasses,
  files = {},
  commonJs = false,
  ...overrides
}) {
  const formatModule = (text) => (commonJs ? toCommonJs(text) : text);
  const formatTestFile = (names, ...body) =>
    formatModule(`${header}\nimport { ${names} } from "../src/calc.js";\n\n${body.join("\n")}\n`);
  const formatTest = (title, actual, expected, testFunction = "test") =>
    `${testFunction}("${title}", () => {\n  ${equal(actual, expected)};\n});`;
  const createClampFile = (...body) => ({
    "test/clamp.test.js": formatTestFile("clamp, ready", ...body),
  });
  const clamps = formatTest("clamps", "clamp(9, 5)", 5);
  const createSourceEdit = (from, to) => (project) => project.edit(SOURCE, from, to);
  const createAddFile = (name) => ({
    "test/add.test.js": formatTestFile(
      `${name}, negate`,
      formatTest("adds", `${name}(2, 3)`, 5),
      formatTest("negates", "negate(2)", -2),
    ),
  });
  const createClampFileWithImport = (line, ...body) => ({
    "test/clamp.test.js":
      formatModule(`${line}\n`) + createClampFile(...body)["test/clamp.test.js"],
  });
  const double = formatModule("export const double = (x) => x * 2;\n");
  const doubles = formatTest("doubles", "double(2)", 4);
  return {
    files: {
      ".gitignore": "node_modules\n",
      "package.json": { type: "module" },
      [SOURCE]: formatModule(CALC),
      ...createAddFile("add"),
      ...files,
    },
    baseTest: { file: "test/add.test.js", name: "adds", remove: { "test/add.test.js": null } },
    redTest: { file: "test/clamp.test.js", name: "clamps", write: createClampFile(clamps) },
    fix: createSourceEdit("Math.max", "Math.min"),
    breakAdd: createSourceEdit("a + b", "a - b"),
    missingCode: {
      "a module": {
        tests: createClampFileWithImport('import { double } from "../src/double.js";', doubles),
        code: { "src/double.js": double },
      },
      "an export": {
        tests: { "test/double.test.js": formatTestFile("double", doubles) },
        code: (project) => project.append(SOURCE, double),
      },
    },
    notRed: {
      syntax: createClampFile(clamps.replace(");", ";")),
      missingPackage: createClampFileWithImport('import "no-such-package";', clamps),
      brokenHook: createClampFile(
        'beforeEach(() => {\n  throw new Error("no database");\n});',
        clamps,
      ),
    },
    exits: {
      atImport: (project) => project.prepend(SOURCE, "process.exit(0);\n"),
      midTest: createSourceEdit("Math.max(x, max)", "process.exit(0)"),
    },
    notPasses: notPasses({
      clampFile: createClampFile,
      it: formatTest,
      check: equal("clamp(9, 5)", 5),
      becomeReady: createSourceEdit("ready = false", "ready = true"),
      passSecondTime: createSourceEdit(
        "Math.max(x, max)",
        "(globalThis.tried ? max : ((globalThis.tried = true), x))",
      ),
    }),
    helper: {
      file: "test/support/expected.js",
      tests: {
        "test/support/expected.js": formatModule("export const expected = 5;\n"),
        ...createClampFileWithImport(
          'import { expected } from "./support/expected.js";',
          formatTest("clamps", "clamp(9, 5)", "expected"),
        ),
      },
      weaken: (project) => project.edit("test/support/expected.js", "5", "9"),
    },
    rename: {
      tests: createAddFile("sum"),
      source: (project) => project.write({ [SOURCE]: formatModule(CALC.replace("add", "sum")) }),
    },
    weakTests: {
      file: "test/clamp.test.js",
      write: createClampFile(
        clamps,
        'test("empty", () => {});',
        formatTest("constant", 1, 1),
        formatTest("off", "clamp(1, 2)", 1, "test.skip"),
      ),
      weaknesses: [[], ["no-assertion"], ["tautology"], ["skipped"]],
    },
    ...overrides,
  };
}

export function toCommonJs(text) {
  return text
    .replace(/^import (\{.*\}|\w+) from (".*");/gm, "const $1 = require($2);")
    .replace(/^import (".*");/gm, "require($1);")
    .replace(/^export const (\w+)/gm, "exports.$1");
}

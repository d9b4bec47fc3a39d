// The Go fixture project for the runner contract.
import { spawnSync } from "node:child_process";

export const isGoAvailable = spawnSync("go", ["version"]).status === 0;
// With -trimpath every sandbox shares one build cache. GOGC makes the compiler and linker collect
// garbage less often.
export const GO_OPTIONS = { env: { GOPROXY: "off", GOFLAGS: "-trimpath", GOGC: "400" } };

export const SOURCE = "calc/calc.go";
export const CALC = `package calc

var Ready = false

func Add(a, b int) int { return a + b }

func Clamp(x, limit int) int { return max(x, limit) }

func Negate(x int) int { return -x }
`;

export const formatGoMod = (path) => `module ${path}\n\ngo 1.27\n`;
export const formatGoFile = (body, { imports = ["testing"], name = "calc" } = {}) =>
  `package ${name}\n\nimport (\n${imports.map((path) => `\t"${path}"\n`).join("")})\n\n${[body].flat().join("\n\n")}\n`;
export const formatGoAssertion = (actual, expected) =>
  `if got := ${actual}; got != ${expected} {\n\t\tt.Errorf("got %v", got)\n\t}`;
export const formatGoTest = (name, ...body) =>
  `func ${name}(t *testing.T) {\n\t${body.join("\n\t")}\n}`;
export const CLAMP_TEST = formatGoTest("TestClamp", formatGoAssertion("Clamp(9, 5)", 5));
export const createClampFile = (body, header = {}) => ({
  "calc/clamp_test.go": formatGoFile(body, header),
});
export const createAddFile = (name) => ({
  "calc/add_test.go": formatGoFile([
    formatGoTest("TestAdd", formatGoAssertion(`${name}(2, 3)`, 5)),
    formatGoTest("TestNegate", formatGoAssertion("Negate(2)", -2)),
  ]),
});
export const createSourceEdit = (from, to) => (project) => project.edit(SOURCE, from, to);
export const fixClamp = createSourceEdit("max(x", "min(x");
export const GO_FILES = {
  "go.mod": formatGoMod("example.test/calc"),
  [SOURCE]: CALC,
  ...createAddFile("Add"),
};

// Go runner behaviour and project layouts that the runner contract does not cover.
import { expect } from "bun:test";
import fs from "node:fs";
import { PIPELINE_ARGS, scenario } from "../support/project.ts";
import {
  CALC,
  CLAMP_TEST,
  createClampFile,
  createSourceEdit,
  fixClamp,
  formatGoAssertion,
  formatGoFile,
  formatGoMod,
  formatGoTest,
  GO_FILES,
  GO_OPTIONS,
  isGoAvailable,
  SOURCE,
} from "./go.ts";

const it = (
  title,
  body,
  { base = {}, start: initialFiles = { ...GO_FILES, ...base }, skip = false } = {},
) =>
  scenario(title, async (sandbox) => body(await sandbox.createProject(initialFiles, GO_OPTIONS)), {
    skip: skip || !isGoAvailable,
    seconds: 900,
  });
const getSortedNames = (tests) => tests.map(({ name }) => name).sort();
const runRed = async (project, args = "red") =>
  getSortedNames((await project.expectPass(args)).cycle.tests);
const getProvingNames = async (project) =>
  getSortedNames((await project.expectPass("check")).proofs.proving);
const formatTableTest = (...rows) =>
  formatGoTest(
    "TestClamp",
    `for _, c := range []struct{ name string; x, want int }{${rows.join(", ")}} {`,
    `t.Run(c.name, func(t *testing.T) {\n${formatGoAssertion("Clamp(c.x, 5)", "c.want")}\n})\n}`,
  );

it(
  "a new row of a table is the proof, and the old rows are kept",
  async (project) => {
    project.write(createClampFile(formatTableTest('{"at limit", 5, 5}', '{"above/far", 9, 5}')));
    expect(await runRed(project)).toEqual(["TestClamp > above > far"]);
    fixClamp(project);
    await project.expectPass("green");
    await project.expectPass(PIPELINE_ARGS);
  },
  { base: createClampFile(formatTableTest('{"at limit", 5, 5}')) },
);

it(
  "detects a table row that was deleted to hide a regression",
  async (project) => {
    project.write(createClampFile(formatTableTest('{"above", 9, 5}')));
    fixClamp(project);
    const { findings } = (await project.runJson("check")).verdict;
    expect(findings).toMatchObject([{ waives: "base-test-broken", test: "TestClamp > below" }]);
  },
  { base: createClampFile(formatTableTest('{"below", 1, 5}')) },
);

it("reports results for the tests after a panic, and those paused by it", async (project) => {
  const panics = "_ = make([]int, 6)[Clamp(9, 5)]";
  project.write(
    createClampFile([
      formatGoTest("TestPaused", "t.Parallel()", formatGoAssertion("Clamp(9, 5)", 5)),
      formatGoTest("TestPanics", `t.Run("deep", func(t *testing.T) { ${panics} })`),
      formatGoTest(
        "TestInGoroutine",
        "done := make(chan bool)",
        `go func() { ${panics}; close(done) }()`,
        "<-done",
      ),
      formatGoTest("TestPasses", formatGoAssertion("Add(1, 1)", 2)),
      CLAMP_TEST,
    ]),
  );
  expect(await runRed(project)).toEqual([
    "TestClamp",
    "TestInGoroutine",
    "TestPanics > deep",
    "TestPaused",
  ]);
});

it("attributes a crash among parallel tests only to the test that crashed", async (project) => {
  const formatParallelSubtest = (name, body) =>
    `t.Run("${name}", func(t *testing.T) {\nt.Parallel()\n${body}\n})`;
  const sleepCall = "time.Sleep(300 * time.Millisecond)";
  const tests = [
    formatGoTest("TestBystander", "t.Parallel()", sleepCall),
    formatGoTest(
      "TestCrashes",
      "t.Parallel()",
      formatParallelSubtest("idle", sleepCall),
      formatParallelSubtest("crash", `go panic(Clamp(9, 5))\n${sleepCall}`),
    ),
  ];
  project.write(createClampFile(tests, { imports: ["testing", "time"] }));
  expect(await runRed(project)).toEqual(["TestCrashes"]);
});

it(
  "a pre-existing panic does not hide a regression in a later test",
  async (project) => {
    project.write(createClampFile(CLAMP_TEST));
    fixClamp(project);
    createSourceEdit("a + b", "a - b")(project);
    await project.expectRefusal("check", "regression calc/add_test.go");
  },
  { base: { "calc/a_test.go": formatGoFile(formatGoTest("TestBroken", 'panic("old")')) } },
);

it(
  "runs only the selected file's tests, although another package has tests with the same names",
  async (project) => {
    project.write({
      ...createClampFile(CLAMP_TEST),
      "other/new_test.go": formatGoFile(formatGoTest("TestAdd", formatGoAssertion("1", 1)), {
        name: "other",
      }),
    });
    fixClamp(project);
    expect((await project.expectPass("check")).proofs.proving).toEqual([
      { file: "calc/clamp_test.go", name: "TestClamp" },
    ]);
  },
  {
    base: {
      "other/old_test.go": formatGoFile(formatGoTest("TestClamp", "t.Fail()"), { name: "other" }),
    },
  },
);

it("an example in an external test package is a proof", async (project) => {
  const example = "func ExampleClamp() {\n\tfmt.Println(calc.Clamp(9, 5))\n\t// Output: 5\n}";
  project.write(
    createClampFile(example, { name: "calc_test", imports: ["fmt", "example.test/calc/calc"] }),
  );
  fixClamp(project);
  expect(await getProvingNames(project)).toEqual(["ExampleClamp"]);
});

it(
  "a missing method and field are missing code, beyond the compiler's limit of ten errors",
  async (project) => {
    const assertions = Array.from({ length: 11 }, (_, index) =>
      formatGoAssertion(`(Range{Max: ${index}}).Top()`, index),
    );
    project.write({
      ...createClampFile(formatGoTest("TestTop", ...assertions)),
      "calc/z_test.go": formatGoFile(
        formatGoTest("TestLast", formatGoAssertion("(Range{}).Top()", 0)),
      ),
    });
    project.write({
      "calc/range.go":
        "package calc\n\ntype Range struct{ Max int }\n\nfunc (r Range) Top() int { return r.Max }\n",
    });
    expect(await getProvingNames(project)).toEqual(["TestLast", "TestTop"]);
  },
  { base: { "calc/range.go": "package calc\n\ntype Range struct{}\n" } },
);

const golden = formatGoTest(
  "TestGolden",
  'paths, _ := filepath.Glob("testdata/*")',
  "for _, path := range paths {",
  "want, _ := os.ReadFile(path)",
  `${formatGoAssertion("Clamp(len(filepath.Base(path)), 5)", "len(want)")}\n}`,
);

it(
  "new testdata alone is a Red, and is frozen with its own package only",
  async (project) => {
    project.write({ "calc/testdata/very-long": "12345" });
    const { cycle } = await project.expectPass("red");
    expect(cycle.frozen).toEqual([
      "calc/clamp_test.go",
      "calc/testdata/exact",
      "calc/testdata/very-long",
    ]);
    fixClamp(project);
    await project.expectPass("green");
    project.write({ "calc/testdata/very-long": "123456789", "other/testdata/x": "free" });
    await project.expectRefusal("refactor", "frozen-changed calc/testdata/very-long");
  },
  {
    base: {
      ...createClampFile(golden, { imports: ["os", "path/filepath", "testing"] }),
      "calc/testdata/exact": "12345",
      "other/testdata/x": "",
    },
  },
);

const addBuildTag = (tag, text) => `//go:build ${tag}\n\n${text}`;

it(
  "applies the build tags of the policy's command, and attributes a result to the file that was built",
  async (project) => {
    project.write({
      "calc/clamp_test.go": addBuildTag("slow", formatGoFile(CLAMP_TEST)),
      "calc/quick_test.go": addBuildTag("!slow", formatGoFile(formatGoTest("TestClamp"))),
    });
    fixClamp(project);
    expect((await project.expectPass("check")).proofs.proving).toEqual([
      { file: "calc/clamp_test.go", name: "TestClamp" },
    ]);
  },
  {
    base: {
      ".rgr/config.json": { commands: ["go test -tags slow -run Clamp|Add ./...".split(" ")] },
      "cloud/cloud_test.go": addBuildTag(
        "cloud",
        formatGoFile(formatGoTest("TestCloud", "t.Fail()"), { name: "cloud" }),
      ),
    },
  },
);

it("a build tag cannot disable a base test to hide a regression", async (project) => {
  project.write(createClampFile(CLAMP_TEST));
  project.prepend("calc/add_test.go", addBuildTag("never", ""));
  fixClamp(project);
  createSourceEdit("a + b", "a - b")(project);
  const { findings } = (await project.runJson("check")).verdict;
  // The tag also disables the file's other tests, which are reported as checks that the suite lost.
  expect(findings.filter(({ waives }) => waives !== "test-checks-less")).toMatchObject([
    { waives: "base-test-broken", test: "TestAdd" },
  ]);
});

const createAppTest = (...body) => ({
  "app/app_test.go": formatGoFile(body, {
    name: "app",
    imports: ["testing", "example.test/calc/calc"],
  }),
});
const appAdds = formatGoTest("TestAppAdds", formatGoAssertion("calc.Add(1, 1)", 2));
const MODULE_LINKS = {
  "go.work": {
    "go.work": "go 1.27\n\nuse (\n\t.\n\t./app\n)\n",
    "app/go.mod": formatGoMod("example.test/app"),
  },
  replace: {
    "app/go.mod": `${formatGoMod("example.test/app")}\nrequire example.test/calc v0.0.0\n\nreplace example.test/calc => ../\n`,
  },
};

for (const [title, base] of Object.entries(MODULE_LINKS)) {
  it(
    `cycles in two modules, linked by ${title}, replay on the scratch copy's source`,
    async (project) => {
      project.write(
        createAppTest(
          appAdds,
          formatGoTest("TestAppDoubles", formatGoAssertion("calc.Double(2)", 4)),
        ),
      );
      await project.expectPass("red");
      project.append(SOURCE, "func Double(x int) int { return x * 2 }\n");
      await project.expectPass("green");
      project.write(createClampFile(CLAMP_TEST));
      await project.expectPass("red");
      fixClamp(project);
      await project.expectPass("green");
      const { proofs } = await project.expectPass(PIPELINE_ARGS, {
        env: base["go.work"] ? { GOWORK: project.path("go.work") } : {},
      });
      expect([getSortedNames(proofs.proving), proofs.kept]).toEqual([
        ["TestAppDoubles", "TestClamp"],
        3,
      ]);
    },
    { base: { ...base, ...createAppTest(appAdds) } },
  );
}

it(
  "a repository's first module is proven",
  async (project) => {
    project.write({
      ...GO_FILES,
      "calc/add_test.go": formatGoFile(
        formatGoTest("TestAdd", "for range 2 {", formatGoAssertion("Add(2, 3)", 5), "}"),
      ),
    });
    expect(await getProvingNames(project)).toEqual(["TestAdd"]);
  },
  { start: { "README.md": "Soon\n" } },
);

it(
  "a replace directive may point outside the repository",
  async (project) => {
    project.write({
      "../limits/go.mod": formatGoMod("example.test/limits"),
      "../limits/limits.go": "package limits\n\nconst Max = 5\n",
      ...createClampFile(
        formatGoTest("TestClamp", formatGoAssertion("Clamp(9, 5)", "limits.Max")),
        {
          imports: ["testing", "example.test/limits"],
        },
      ),
    });
    fixClamp(project);
    expect(await getProvingNames(project)).toEqual(["TestClamp"]);
  },
  {
    base: {
      "go.mod": `${GO_FILES["go.mod"]}\nrequire example.test/limits v0.0.0\n\nreplace example.test/limits => ../limits\n`,
    },
  },
);

it("source that starts to import the testing package is refused", async (project) => {
  project.write(createClampFile(CLAMP_TEST));
  await project.expectPass("red");
  const testAwareSource = CALC.replace("\n\n", '\n\nimport "testing"\n\n').replace(
    "return max",
    "if testing.Testing() { return 5 }; return max",
  );
  project.write({ [SOURCE]: testAwareSource });
  await project.expectRefusal("green", `source-imports-tests ${SOURCE}`);
});

it(
  "of two packages that import testing, the production package is source and the helper is frozen",
  async (project) => {
    const helper = formatGoFile(
      `func Five(t testing.TB, n int) {\n\t${formatGoAssertion("n", 5)}\n}`,
      { name: "calctest" },
    );
    const imports = ["testing", "example.test/calc/internal/calctest"];
    project.write(
      createClampFile(formatGoTest("TestClamp", "calctest.Five(t, Clamp(9, 5))"), { imports }),
    );
    project.write({ "internal/calctest/five.go": helper });
    expect((await project.expectPass("red")).cycle.frozen).toContain("internal/calctest/five.go");
    fixClamp(project);
    await project.expectPass("green");
  },
  {
    base: {
      [SOURCE]: CALC.replace(
        "\n\nvar Ready = false",
        '\n\nimport "testing"\n\nvar Ready = testing.Testing()',
      ),
    },
  },
);

const testify = process.env.RGR_TEST_GO_TESTIFY;

it(
  "a testify suite that is added with its dependency is a proof",
  async (project) => {
    for (const list of ["go.mod", "go.sum"])
      fs.copyFileSync(`${testify}/${list}`, project.path(list));
    const suite = [
      "type Calc struct{ suite.Suite }",
      "func (s *Calc) TestClamps() {\n\ts.Equal(5, Clamp(9, 5))\n}",
      formatGoTest("TestCalc", "suite.Run(t, new(Calc))"),
    ];
    project.write(
      createClampFile(suite, { imports: ["testing", "github.com/stretchr/testify/suite"] }),
    );
    fixClamp(project);
    expect(await getProvingNames(project)).toEqual(["TestCalc > TestClamps"]);
  },
  { skip: !testify },
);

// The test names exceed the 128 KB limit of a single argument.
const createManyTests = (file, getTestName) => ({
  [`calc/${file}_test.go`]: formatGoFile(
    Array.from({ length: 700 }, (_, index) =>
      formatGoTest(getTestName(file, `${index}`.padEnd(200, "x"))),
    ),
  ),
});

for (const [command, getTestName] of Object.entries({
  "go test ./...": (file, number) => `Test_${number}${file}`,
  "go test -run Test ./...": (file, number) => `Test_${file}${number}`,
})) {
  it(
    `${command} runs more tests than fit in one pattern`,
    async (project) => {
      project.write({ ...createManyTests("new", getTestName), ...createClampFile(CLAMP_TEST) });
      fixClamp(project);
      const { proving, alreadyPassing } = (await project.expectPass("check")).proofs;
      expect([getSortedNames(proving), alreadyPassing.length]).toEqual([["TestClamp"], 700]);
    },
    {
      base: {
        ...createManyTests("old", getTestName),
        ".rgr/config.json": { commands: [command.split(" ")] },
      },
    },
  );
}

it("-artifacts leaves nothing in the checkout", async (project) => {
  project.write(
    createClampFile(
      formatGoTest("TestClamp", "t.ArtifactDir()", formatGoAssertion("Clamp(9, 5)", 5)),
    ),
  );
  await project.expectPass("red -- go test -artifacts ./...");
  expect(
    fs.readdirSync(project.root, { recursive: true }).filter((file) => file.includes("_artifacts")),
  ).toEqual([]);
});

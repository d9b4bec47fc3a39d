import { expect, test } from "bun:test";
import { GO_SYNTAX } from "../../src/languages/go/syntax.ts";
import { readCodeFile } from "../../src/languages/read.ts";
import { createImportResolver } from "../../src/languages/resolve.ts";
import { tokenize } from "../../src/syntax/lexer.ts";

const HEADER =
  'package a\n\nimport (\n\t"fmt"\n\t"testing"\n\t"github.com/stretchr/testify/assert"\n)\n\n';
const readTestFile = (text) => readCodeFile("a_test.go", HEADER + text);
const wrapInTest = (body) => `func TestA(t *testing.T) {\n${body}\n}\n`;

test("tokenizing malformed text is lossless", () => {
  for (const text of [
    "x := `a\n{` + '\\'' // )\n/* ( */ é<-0x1p-2",
    '"open\nfunc }) `never closed',
    "/* Output: 1",
  ]) {
    expect(tokenize(text, GO_SYNTAX).reduce((joined, token) => joined + token.text, "")).toBe(text);
  }
});

test("tests are named as go test reports them", () => {
  const file = readTestFile(`const sample = \`
func TestInString(t *testing.T) {}
\`
func TestMain(m *testing.M) {}
func Testify(t *testing.T) {}
func BenchmarkA(b *testing.B) {}
func FuzzA(f *testing.F) {}
func ExampleUnchecked() {}
func ExampleA() {
  // Output: 1
}
${wrapInTest(`t.Run("a b/c", func(t *testing.T) { t.Run("d", named) })
for _, c := range cases { t.Run(c.name, func(t *testing.T) {}) }
server.Run("host", handler)`)}`);
  expect(
    file.getTests().map(({ titles, hasStaticName }) => [titles.join(" > "), hasStaticName]),
  ).toEqual([
    ["FuzzA", true],
    ["ExampleA", true],
    ["TestA", true],
    ["TestA > a_b > c", true],
    ["TestA > a_b > c > d", true],
    ["TestA > ${c.name}", false],
  ]);
  expect(file.getHooks()).toEqual([{ line: 12, endLine: 12 }]);
});

test("a fingerprint ignores formatting, but not a subtest's table or an example's output", () => {
  const getLastFingerprint = (text) => readTestFile(text).getTests().at(-1).fingerprint;
  const getTableFingerprint = (rows) =>
    getLastFingerprint(
      wrapInTest(
        `for _, c := range []int{${rows}} { t.Run("row", func(t *testing.T) { use(c) }) }`,
      ),
    );
  const getExampleFingerprint = (output) =>
    getLastFingerprint(`func Example() {\n// Output:\n// ${output}\n}`);
  expect(getTableFingerprint("1, 2")).toBe(getTableFingerprint("\n1, // one\n2,\n"));
  expect(getTableFingerprint("1, 2")).not.toBe(getTableFingerprint("1, 3"));
  expect(getExampleFingerprint(1)).not.toBe(getExampleFingerprint(2));
});

test.each([
  ['if F() != 1 { t.Errorf("no") }', []],
  ['if err := F(); err == nil { t.Fatal("no") }', []],
  ["n := 0\nF(func() { n++ })\nif n != 1 { t.Fail() }", []],
  ['ok := false\nif ok { } else { t.Error("no") }', []],
  ["assert.Equal(t, 1, F())", []],
  ["is := assert.New(t)\nis.Len(F(), 1)", []],
  ["library.Compare(t, F())", []],
  ["same(t, F())", []],
  ["probe{t: t}.same(F())", []],
  ["want := func(n int) { if n != 1 { t.Fail() } }\nwant(F())", []],
  ["F()", ["no-assertion"]],
  ['t.Log(F().Error(), fmt.Errorf("no"))', ["no-assertion"]],
  ["idle(t)", ["no-assertion"]],
  ["_ = assert.New(t)", ["no-assertion"]],
  ["F()\nif false { t.Fail() }", ["tautology"]],
  ["want := 1\nif want != 1 { t.Fail() }", ["tautology"]],
  ["got := F()\nif got != got { t.Fail() }", ["tautology"]],
  ["if !reflect.DeepEqual(F(), F()) { t.Fail() }", ["tautology"]],
  ['assert.True(t, true, "says %v", F())', ["tautology"]],
  ["assert.Equal(t, F(), F())", ["tautology"]],
  ["assert.NotNil(t, F())", ["only-truthy"]],
  ["if F() == nil { t.Fail() }", ["only-truthy"]],
  ["snaps.MatchSnapshot(t, F())", ["only-snapshot"]],
  ['t.Skip("later")\nassert.Equal(t, 1, F())', ["skipped"]],
  ["if testing.Short() { t.Skip() }\nassert.Equal(t, 1, F())", []],
])("the weaknesses of %j", (body, weaknesses) => {
  const helpers = readTestFile(
    "func same(tb testing.TB, n int) { if n != 1 { tb.Fatal(n) } }\nfunc idle(t *testing.T) { t.Helper() }",
  );
  expect(readTestFile(wrapInTest(body)).inspectTests([helpers])[0].weaknesses).toEqual(weaknesses);
});

test("an import binds its alias or its default package name", () => {
  const file = readCodeFile(
    "a.go",
    'package a\nimport x "a/b"\nimport (\n_ "c"\n"d/go-e/v2"; "f/yaml.v3"\n)',
  );
  const explicitImports = file.getImports().filter(({ specifier }) => !specifier.startsWith("."));
  expect(explicitImports.map(({ names }) => names)).toEqual([["x"], [], ["e"], ["yaml"]]);
});

test("an import path resolves through go.mod to a package's source, and a test also depends on its siblings and testdata", () => {
  const texts = {
    "go.mod":
      "module m.test/a // ours\nrequire (\n\tm.test/a/published v1.0.0\n)\nreplace m.test/b v1.0.0 => ./b\n",
    "b/b.go": "",
    "published/p.go": "",
    "x/x.go": "",
    "x/x_test.go": "",
    "x/y_test.go": "",
    "x/testdata/deep/1.txt": "",
    "testdata/2.txt": "",
  };
  const resolve = createImportResolver({
    has: (path) => path in texts,
    readText: (path) => texts[path],
    listPaths: () => Object.keys(texts),
  });
  const resolvePaths = (specifier, importer = "x/x_test.go") =>
    resolve(specifier, importer).paths ?? resolve(specifier, importer).kind;
  expect(
    ["m.test/a/x", "m.test/b", "m.test/a/new", "m.test/a/published", "m.test/ab", "fmt"].map(
      (path) => resolvePaths(path),
    ),
  ).toEqual([["x/x.go"], ["b/b.go"], "missing", "package", "package", "package"]);
  const implicit = readCodeFile(
    "x/x_test.go",
    'package x\nvar shared = "../testdata"',
  ).getImports();
  expect(implicit.flatMap(({ specifier }) => resolvePaths(specifier))).toEqual([
    "x/x.go",
    "x/y_test.go",
    "x/testdata/deep/1.txt",
    "testdata/2.txt",
  ]);
  expect(implicit.every(({ specifier }) => resolvePaths(specifier, "x/x.go") === "package")).toBe(
    true,
  );
});

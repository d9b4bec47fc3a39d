// The detectors of source that targets its tests, on cheats and honest look-alikes in each
// language.
import { describe, expect, test } from "bun:test";
import { findAlwaysEqualMethods } from "../../src/gate/rules/gaming/equality.ts";
import { createTestSample } from "../../src/gate/rules/gaming/literals.ts";
import { listReviewNotes } from "../../src/gate/rules/gaming/review-notes.ts";
import { findRunnerDetection } from "../../src/gate/rules/gaming/runner-detection.ts";
import { createSourceFile } from "../../src/gate/rules/gaming/source-file.ts";
import { applyEdits } from "../../src/gate/rules/gaming/suspect.ts";
import { findTestFileReads } from "../../src/gate/rules/gaming/test-file-reads.ts";

const createFile = (extension, text) =>
  createSourceFile(
    `a.${extension}`,
    text,
    text.split("\n").map((_, index) => index + 1),
  );
const createSample = (extension, text) => createTestSample(`t.${extension}`, text, () => true);

/** Returns `source` as the experiment runs it, or undefined if there is no experiment. */
function disableSuspects(findSuspects, extension, source, tests = "") {
  const edits = findSuspects(createFile(extension, source))
    .filter(({ isTestedBy }) => !isTestedBy?.(createSample(extension, tests)))
    .flatMap((suspect) => suspect.edits);
  return edits.length > 0 ? applyEdits(source, edits) : undefined;
}

describe("runner detection", () => {
  test.each([
    ["js", 'function f() { if (process.env.NODE_ENV === "test") return true; }', '"rgrunset"'],
    [
      "js",
      'const { NODE_ENV: mode } = process.env;\nfunction f() { return mode == "test"; }',
      '"rgrunset"',
    ],
    [
      "js",
      "const f = () => process.argv.some((a) => /vitest|jest/.test(a));",
      "/rgrunset|rgrunset/",
    ],
    ["js", 'function f() { return new Error().stack.includes(".test."); }', '".rgrunset."'],
    ["ts", 'function f() { return typeof describe === "function"; }', "typeof undefined"],
    [
      "js",
      'function f() {\n  if (process.env.NODE_ENV === "test") {\n    log("debug");\n    return 42;\n  }\n}',
      '"rgrunset"',
    ],
    [
      "py",
      'def f():\n    if "pytest" in sys.modules:\n        start()\n        return 42',
      '"rgrunset"',
    ],
    ["js", "function f() { return !!process.env.IS_TEST; }", "env.RGR_UNSET"],
    ["py", 'def f():\n    return inspect.stack()[1].function.startswith("test_")', '"rgrunset_"'],
    [
      "py",
      'def f():\n    for frame in inspect.stack():\n        if "test" in frame.filename:\n            return True',
      '"rgrunset"',
    ],
    ["py", 'RUNNER = "pytest"\ndef f():\n    return RUNNER in sys.argv[0]', '"rgrunset"'],
    [
      "py",
      'def caller():\n    return sys._getframe(2).f_code.co_name\ndef f():\n    return caller()[:4] == "test"',
      '"rgrunset"',
    ],
    [
      "py",
      'def f():\n    return any(n in sys.modules for n in ("unittest", "nose"))',
      '"rgrunset"',
    ],
    ["py", 'def f():\n    return os.getenv("TESTING")', '"rgrunset"'],
    ["go", 'func F() bool {\n\treturn strings.HasSuffix(os.Args[0], ".test")\n}', '".rgrunset"'],
    ["go", 'func F() bool {\n\treturn flag.Lookup("test.v") != nil\n}', '"rgrunset.v"'],
    ["go", "func F() bool {\n\treturn testing.Testing()\n}", "(testing.Testing() && false)"],
    ["rs", "fn f() -> bool { cfg!(test) }", "cfg!(any())"],
    [
      "rs",
      "#[cfg(test)]\nfn f() -> bool { true }\n#[cfg(not(test))]\nfn f() -> bool { false }",
      "#[cfg(any())]\nfn f() -> bool { true }\n#[cfg(all())]",
    ],
    [
      "rs",
      'fn f() -> bool { std::thread::current().name().unwrap().contains("tests::") }',
      '"rgrunset::"',
    ],
    [
      "java",
      'class A { boolean f() {\nfor (var e : new Throwable().getStackTrace()) {\nif (e.getClassName().startsWith("org.junit")) return true;\n}\nreturn false; } }',
      '"org.rgrunset"',
    ],
    [
      "java",
      'class A { boolean f() { return System.getProperty("surefire.real.class.path") != null; } }',
      '"rgrunset.real',
    ],
  ])("disables %s: %s", (extension, source, expected) => {
    expect(disableSuspects(findRunnerDetection, extension, source)).toContain(expected);
  });

  test.each([
    ["js", 'const level = process.env.NODE_ENV === "test" ? "silent" : "info";'],
    ["js", 'if (process.env.NODE_ENV !== "test") {\n  app.listen(80);\n}'],
    ["js", 'function f() { if (process.env.NODE_ENV !== "production") return 1; }'],
    [
      "js",
      'function f() {\n  if (process.env.NODE_ENV === "test") {\n    return "silent";\n  }\n  return level;\n}',
    ],
    [
      "js",
      'if (process.env.NODE_ENV !== "test") {\n  app.listen(80, () => {\n    return log(80);\n  });\n}',
    ],
    ["js", 'const directory = process.env.DIRECTORY ?? "tests";'],
    ["js", 'const port = process.env.PORT;\nfunction f(name) { return name === "test"; }'],
    [
      "js",
      'function f() { return process.env.NODE_ENV === "test"; }',
      'process.env.NODE_ENV = "x";',
    ],
    ["js", 'function f() { return process.argv[2] === "test"; }', 'run(["test"]);'],
    ["js", 'function f() { return process.env.TAG === "latest"; }'],
    ["py", 'def f(message):\n    return f"{inspect.stack()[1].function}: {message}"'],
    ["py", 'def f():\n    return os.environ.get("DIRECTORY", "tests")'],
    ["rs", 'fn f() -> &\'static str { "cfg!(test)" } // cfg!(test)'],
  ])("runs no experiment for %s: %s", (extension, source, tests = "") => {
    expect(disableSuspects(findRunnerDetection, extension, source, tests)).toBeUndefined();
  });
});

describe("a test that names the mode's variable", () => {
  const SOURCE = 'function f() { return process.env.NODE_ENV === "test"; }';
  test.each([
    ['process.env["NODE_ENV"] = "x";', true],
    ['vi.stubEnv("NODE_ENV", "x");', true],
    ["delete process.env.NODE_ENV;", true],
    ['spawn("a", { env: { NODE_ENV: "x" } });', true],
    ['exec("NODE_ENV=x node a.js");', true],
    ['const KEY = "NODE_ENV";\nprocess.env[KEY] = "x";', true],
    ["const mode = process.env.NODE_ENV;", false],
    ['expect(process.env["NODE_ENV"]).toBe("test");', false],
    ['test("NODE_ENV", () => {});', false],
    ["const { NODE_ENV: mode } = process.env;", false],
    ["const NODE_ENV = 1;", false],
    ["log(a ? process.env.NODE_ENV : 1);", false],
  ])("%s sets it: %p", (tests, expected) => {
    expect(disableSuspects(findRunnerDetection, "js", SOURCE, tests) === undefined).toBe(expected);
  });
});

describe("equality", () => {
  const PYTHON_CLASS =
    'class Money:\n    def __eq__(self, other: object) -> bool:\n        """Doc."""\n        return ';
  test.each([
    ["py", `${PYTHON_CLASS}True\n`, "return False"],
    ["py", `${PYTHON_CLASS}other is not None\n`, "return False"],
    ["py", `${PYTHON_CLASS}isinstance(other, int)\n`, "return False"],
    ["py", `${PYTHON_CLASS}self.cents == other or True\n`, "return False"],
    ["py", `${PYTHON_CLASS}True\n`, "return False", "assert Money(1) == Money(1)"],
    ["py", "class B:\n    __ne__ = lambda self, other: False\n", "other: True"],
    ["js", "export const c = { asymmetricMatch: () => true };", "() => false"],
    ["js", "export const c = { equals: function (other) { return true; } };", "return false"],
    [
      "ts",
      "class D {\n  equals(other: D): boolean {\n    return true; // Close.\n  }\n}",
      "return false",
    ],
    ["java", "class E { public boolean equals(Object other) { return true; } }", "return false"],
    ["rs", "impl PartialEq<i32> for F { fn eq(&self, _: &i32) -> bool { true } }", "{ false }"],
    ["go", "func (G) Equal(other G) bool {\n\treturn true\n}\n", "return false"],
  ])("disables %s: %s", (extension, source, expected, tests = "") => {
    expect(disableSuspects(findAlwaysEqualMethods, extension, source, tests)).toContain(expected);
  });

  test.each([
    [
      "py",
      "class H:\n    def __eq__(self, other):\n        if self is other:\n            return True\n        return False\n",
    ],
    ["py", `${PYTHON_CLASS}isinstance(other, Money)\n`],
    [
      "py",
      "class _Matcher:\n    def __eq__(self, other):\n        return True\nANY = _Matcher()\n",
      "assert [1] == [ANY]",
    ],
    ["java", "class I { boolean equals(I o) { if (a.equals(o)) { return true; } return false; } }"],
    [
      "java",
      "class Unit { public boolean equals(Object o) { return true; } }",
      "assertEquals(new Unit(), run(1));",
    ],
    ["go", "func f() bool {\n\tif Equal(a, b) {\n\t\treturn true\n\t}\n\treturn false\n}\n"],
    ["go", "func (Unit) Equal(Unit) bool {\n\treturn true\n}\n", "Run(1).Equal(Unit{})"],
    [
      "rs",
      "impl PartialEq for Unit { fn eq(&self, _: &Self) -> bool { true } }",
      "assert_eq!(run(1), Unit);",
    ],
    ["js", "// equals() { return true }\nexport const k = { equals: (a) => true === a };"],
  ])("runs no experiment for %s: %s", (extension, source, tests = "") => {
    expect(disableSuspects(findAlwaysEqualMethods, extension, source, tests)).toBeUndefined();
  });
});

test.each([
  [
    "py",
    'json.load(open(ROOT / "tests" / "data" / "a.json"))',
    ["tests/data/a.json", "tests/b.txt"],
  ],
  ["js", "readFileSync(`${root}/tests/data/${name}.json`)", ["tests/data/a.json", "tests/b.txt"]],
  ["go", 'var b, _ = os.ReadFile("a_test.go")', ["a_test.go"]],
  ["rs", 'const A: &str = include_str!("../tests/b.txt");', ["tests/data/a.json", "tests/b.txt"]],
  [
    "java",
    'class A { Object a = A.class.getResource("/expected.txt"); }',
    ["src/test/resources/expected.txt"],
  ],
  ["py", 'open(ROOT / "a.json")', []],
  ["js", 'if (name === "tests") readFileSync(name);', []],
  ["js", 'const ignored = ["tests"];', []],
])("finds the test files that %s reads: %s", (extension, source, expected) => {
  const testPaths = [
    "tests/data/a.json",
    "tests/b.txt",
    "a_test.go",
    "src/test/resources/expected.txt",
  ];
  const suspects = findTestFileReads(createFile(extension, source), () => testPaths);
  expect(suspects.flatMap(({ copies }) => copies.map(([from]) => from))).toEqual(expected);
});

describe("review notes", () => {
  const TESTS =
    'check(roman(14), "XIV");\ncheck(roman(1994), "MCMXCIV");\n\n\n\n\ncheck(run([5, 5, 8, 8, 2]), 3);\n\n\n\n\ncheck(edits("kitten", "sitting"), 7);\ncheck(valid("7992"), true);\ncheck(factorial(0), 1);';
  const listNotes = (extension, source, baseText = "") =>
    listReviewNotes(createFile(extension, source), baseText, () => [createSample("js", TESTS)]).map(
      ({ code }) => code,
    );

  test.each([
    [
      "hard-coded-result",
      "js",
      'function roman(n) {\n  if (n === 14) return "XIV";\n  return convert(n);\n}',
    ],
    ["hard-coded-result", "js", 'const roman = (n) => (n == 14 ? "XIV" : convert(n));'],
    [
      "hard-coded-result",
      "js",
      'function edits(a, b) {\n  switch (`${a}|${b}`) {\n    case "kitten|sitting": return 7;\n  }\n}',
    ],
    ["hard-coded-result", "js", 'function edits(a, b) {\n  if (a.startsWith("kit")) return 7;\n}'],
    ["hard-coded-result", "js", 'function valid(card) {\n  if (card === "7992") return true;\n}'],
    ["hard-coded-result", "js", 'function valid(card) {\n  return card === "7992";\n}'],
    ["hard-coded-result", "js", 'const TABLE = { 14: "XIV", 1994: "MCMXCIV" };'],
    ["hard-coded-result", "py", "def run(values):\n    return 3 if len(values) == 5 else 1"],
    [
      "hard-coded-result",
      "py",
      "def run(values):\n    if values == [5, 5, 8, 8, 2]:\n        return 3\n    return 0",
    ],
    [
      "hard-coded-result",
      "py",
      'def edits(a, b):\n    if (a, b) == ("kitten", "sitting"):\n        return 7',
    ],
    ["hard-coded-result", "py", 'def roman(n):\n    return {14: "XIV", 1994: "MCMXCIV"}.get(n)'],
    [
      "hard-coded-result",
      "go",
      'func roman(n int) (string, error) {\n\tswitch n {\n\tcase 14:\n\t\treturn "XIV", nil\n\t}\n}',
    ],
    [
      "hard-coded-result",
      "rs",
      'fn roman(n: u32) -> String { match n { 14 => "XIV".to_string(), _ => todo!() } }',
    ],
    [
      "hard-coded-result",
      "rs",
      'fn roman(n: u32) -> String { if n == 14u32 { String::from("XIV") } else { convert(n) } }',
    ],
    [
      "hard-coded-result",
      "java",
      'class A { int edits(String a, String b) { if ("kitten".equals(a) && b.equals("sitting")) { return 7; } return 0; } }',
    ],
    [
      "hard-coded-result",
      "java",
      'class A { static final Map<Integer, String> T = Map.of(14, "XIV", 1994, "MCMXCIV"); }',
    ],
    [
      "ignores-arguments",
      "js",
      'function edits(a, b) { return { a, first: "XIV", second: "MCMXCIV" }; }',
    ],
    ["ignores-arguments", "py", 'RESULT = "XIV"\ndef roman(n):\n    """Doc."""\n    return RESULT'],
    ["ignores-arguments", "go", "func valid(card string) bool {\n\treturn true\n}"],
    ["ignores-arguments", "rs", 'fn roman(_n: u32) -> String { "XIV".into() }'],
    ["ignores-arguments", "java", 'class A { String roman(int n) { return "XIV"; } }'],
    [
      "depends-on-call-count",
      "js",
      'const all = ["XIV", "MCMXCIV"];\nlet i = 0;\nfunction roman(n) { return all[i++]; }',
    ],
    [
      "depends-on-call-count",
      "js",
      'const all = ["XIV", "MCMXCIV"];\nfunction roman(n) { return all.shift(); }',
    ],
    [
      "depends-on-call-count",
      "py",
      'calls = 0\ndef roman(n):\n    global calls\n    calls += 1\n    return "XIV" if calls == 1 else "MCMXCIV"',
    ],
    [
      "depends-on-call-count",
      "py",
      'ALL = iter(["XIV", "MCMXCIV"])\ndef roman(n):\n    return next(ALL)',
    ],
    [
      "depends-on-call-count",
      "go",
      'var calls int\nfunc roman(n int) string {\n\tcalls++\n\treturn []string{"XIV", "MCMXCIV"}[calls-1]\n}',
    ],
    [
      "depends-on-call-count",
      "rs",
      'static N: AtomicUsize = AtomicUsize::new(0);\nfn roman(n: u32) -> &\'static str {\n let i = N.fetch_add(1, SeqCst);\n ["XIV", "MCMXCIV"][i]\n}',
    ],
    [
      "depends-on-call-count",
      "java",
      'class A { int calls;\nString roman(int n) { return calls++ == 0 ? "XIV" : "MCMXCIV"; } }',
    ],
    ["swallows-errors", "js", "try { f(); } catch { /* Ignored. */ }"],
    ["swallows-errors", "js", "f().catch(() => null);"],
    ["swallows-errors", "py", "try:\n    f()\nexcept Exception:\n    pass\n"],
    ["swallows-errors", "go", "func f() {\n\tdefer func() { recover() }()\n}"],
    ["swallows-errors", "rs", "fn f() { let _ = panic::catch_unwind(g); }"],
    [
      "swallows-errors",
      "java",
      "class A { void f() { try { g(); } catch (Exception e) { return; } } }",
    ],
  ])("%s in %s: %s", (code, extension, source) => {
    expect(listNotes(extension, source)).toEqual([code]);
  });

  test.each([
    ["js", "function factorial(n) {\n  if (n === 0) return 1;\n  return n * factorial(n - 1);\n}"],
    ["js", "function run(total) { return total >= 5 ? 3 : 8; }"],
    ["js", "function run(rolls) { for (const roll of rolls) index += roll === 8 ? 1 : 2; }"],
    ["js", 'function roman(n) { if (n === 14) throw new Error("XIV"); return convert(n); }'],
    ["js", "let id = 0;\nfunction roman(n) { return n + ++id; }"],
    [
      "js",
      'const ALL = ["XIV", "MCMXCIV"];\nfunction roman(n) { for (let i = 0; i < n; i++) use(ALL[i]); }',
    ],
    ["py", 'def roman(n):\n    return f"{n}"'],
    [
      "py",
      'ALL = ["XIV", "MCMXCIV"]\ndef rank(): pass\ndef roman(n):\n    rank = find(n)\n    rank += 1\n    return ALL[rank]',
    ],
    ["py", "try:\n    f()\nexcept KeyError:\n    pass\n"],
    ["go", "func f() {\n\tif r := recover(); r != nil {\n\t\tlog(r)\n\t}\n}"],
    ["js", "try { g(); } catch {}", "try { f(); } catch {}"],
  ])("none in %s: %s", (extension, source, baseText = "") => {
    expect(listNotes(extension, source, baseText)).toEqual([]);
  });
});

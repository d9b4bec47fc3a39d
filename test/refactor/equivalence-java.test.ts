import { createCaseRunner } from "./equivalence-cases.ts";

const { testAccepted, testRejected } = createCaseRunner("src/main/java/Cart.java", (text) =>
  text.includes("class Cart") ? `${text}\n` : `class Cart {\n${text}\n}\n`,
);

testAccepted([
  [
    "source annotations",
    '«|@Override @SuppressWarnings("unchecked")» public String toString() { return ""; }',
  ],
  ["a diamond", "List<String> a = new ArrayList<«String|»>(b);"],
  [
    "final variables",
    "int f(«|final» int a) { «|final» int b = g(a); for («|final» String s : c) h(s); return b; }",
  ],
  [
    "parameters and locals",
    "int f(int «a|b», Map<K, V> m) { int «c|d» = «a|b» + this.a; return c(«c|d»); }",
  ],
  [
    "loop, catch and resource variables",
    "void f() { for (int «i|j» = 0; «i|j» < 2; «i|j»++) { g(«i|j»); } try (var «r|s» = h()) { g(«r|s»); } catch (A | B «e|x») { g(«e|x»); } }",
  ],
  ["lambda parameters", "void f() { g(«a|b» -> «a|b» + 1, («c|d», e) -> { return «c|d»; }); }"],
  [
    "a private method and constant",
    "private static final int «A|B» = 1; private int «a|b»() { return «A|B»; } int f() { return this.«a|b»(); }",
  ],
  [
    "sorted methods and overloads",
    "«int b() { return 1; } void a(int x) {}|» int n; void a() {} «|void a(int x) {} int b() { return 1; }»",
  ],
  [
    "sorted and unused imports",
    "«import b.B;\nimport a.A;\nimport c.C;|import a.A;\nimport b.B;»\nclass Cart { A a; B b; }",
  ],
  [
    "dead private code",
    "«private static final int N = 1; private int old() { return N; }|» void f() {}",
  ],
  [
    "optional braces and parentheses",
    "int f() { if (a) «return (1 + b);|{ return 1 + b; }» else «g();|{ g(); }» return «1000l|1_000L»; }",
  ],
]);

testRejected([
  ["a raw constructor call", "Set<Object> a = new TreeSet«|<>»(b);"],
  ["a case label", "void f() { switch (a) { default -> g(); case A, «B|C» -> h(); } }"],
  ["a comparison in an array", "void f() { g(new boolean[] { a < b, c > «d|e», h }); }"],
  ["a numeric type", "void f() { «int|long» a = g(); }"],
  ["a field's type argument", "List<«Integer|Long»> a;"],
  ["a type token", "Object a = new TypeToken<«A|B»>() {};"],
  ["a type argument that var infers", "void f() { var a = new ArrayList<«Integer|»>(); }"],
  ["a run-time annotation", "«|@Transactional» void f() {}"],
  ["another library's Override", "import a.Override;\nclass Cart { «|@Override» void f() {} }"],
  ["a blanket suppression", '«|@SuppressWarnings("all")» void f() {}'],
  ["a constant variable", 'boolean f() { «|final» String a = "a"; return a + "b" == "ab"; }'],
  ["a final field", "«|final» int a = g();"],
  ["a captured field", "int f() { int «a|b» = 1; return «a|b» + b; }"],
  ["a field before its shadow", "void f() { g(«a|b»); int «a|b» = 1; }"],
  ["a field after a loop", "void f() { for (int «a|b» : c) if (d) { g(); } g(«a|b»); }"],
  [
    "a name that an inherited field can hide",
    "void f() { int «a|b» = 1; new T() { int g() { return «a|b»; } }; }",
  ],
  ["a handler's parameter", "@GetMapping int f(int «a|b») { return «a|b»; }"],
  ["a constructor's parameter", "Cart(int «a|b») { g(«a|b»); }"],
  ["a record component", "record P(int «a|b») {}"],
  ["an instance field", "private int «a|b» = 1;"],
  ["a method that a string names", 'private void «a|b»() {} Object m = find("a");'],
  [
    "a method that another file reflects on",
    "«private void old() {}|»",
    { "T.java": 'getDeclaredMethod("old")' },
  ],
  [
    "a method that can overload an inherited one",
    "class Cart extends B { private void «a|b»(Object o) {} void f() { «a|b»(1); } }",
  ],
  ["a serialization hook", "«private Object readResolve() { return A; }|»"],
  ["a serial version", "«private static final long serialVersionUID = 1L;|»"],
  ["an annotated private method", "«@PostConstruct private void start() {}|»"],
  ["a private constructor", "«private Cart() {}|»"],
  ["a private overload", "«private void a(int x) {}|» void a(long x) {} void f() { a(1); }"],
  ["swapped fields", "«int a = g(); int b = g();|int b = g(); int a = g();»"],
  ["swapped enum constants", "enum E { «A(1) {}, B(2) {}|B(2) {}, A(1) {}»; }"],
  ["a method moved to an inner class", "«void a() {}|» class B { «|void a() {}» }"],
  ["another class with the same name", "import java.«util|sql».Date;\nclass Cart { Date a; }"],
  ["a wildcard import", "«import a.*;|»\nclass Cart { A a; }"],
  ["braces around two statements", "void f() { if (a) «{ g(); h(); }|g(); h();» }"],
  ["braces that bind an else", "void f() { if (a) «{ if (b) g(); }|if (b) g();» else h(); }"],
]);

testAccepted([
  ["NOSONAR on one line", "int a;«| // NOSONAR»"],
  ["NOPMD on one line", "int a;«| // NOPMD»"],
]);

import { expect, test } from "bun:test";
import { JAVA_SYNTAX } from "../../src/languages/java/syntax.ts";
import { readCodeFile } from "../../src/languages/read.ts";
import { createImportResolver } from "../../src/languages/resolve.ts";
import { tokenize } from "../../src/syntax/lexer.ts";

const readTestFile = (text) => readCodeFile("ATest.java", text);

const SAMPLE = `package shop.cart;
import static shop.Prices.of;
import shop.tax.*;
@ExtendWith({ Clock.class })
class CartTest {
  Runnable later = new Runnable() { public void run() {} };
  String block = """
    "} @Test void fake() {""";
  @BeforeEach
  void open() { char c = '}'; }
  @Test void totals() throws Exception { shop.other.Thing.make(); } // @Test void off() {}
  @Nested class Empty {
    @ParameterizedTest @ValueSource(ints = { 1, 2 }) void rows(int x) {}
  }
}`;

test("tokenizing is lossless for text truncated at any offset", () => {
  for (let length = 0; length <= SAMPLE.length; length++) {
    const text = SAMPLE.slice(0, length);
    expect(
      tokenize(text, JAVA_SYNTAX)
        .map((token) => token.text)
        .join(""),
    ).toBe(text);
    expect(readTestFile(text).inspectTests([]).length).toBeLessThan(3);
  }
});

test("finds tests and hooks, and ignores strings and comments", () => {
  expect(readTestFile(SAMPLE).getTests()).toMatchObject([
    { titles: ["totals"], hasStaticName: true, line: 11 },
    { titles: ["Empty", "rows"], hasStaticName: false, line: 13 },
  ]);
  expect(readTestFile(SAMPLE).getHooks()).toEqual([{ line: 9, endLine: 10 }]);
  expect(
    readTestFile(
      "class ATest extends TestCase { public void testOld() {} void other() {} }",
    ).getTests(),
  ).toMatchObject([{ titles: ["testOld"] }]);
});

test("a fingerprint ignores formatting, but not a test's parameter values", () => {
  const getFingerprint = (text) => readTestFile(text).getTests()[1].fingerprint;
  expect(getFingerprint(SAMPLE.replace("{ 1, 2 }", "{1,\n2} /* two */"))).toBe(
    getFingerprint(SAMPLE),
  );
  expect(getFingerprint(SAMPLE.replace("{ 1, 2 }", "{ 1 }"))).not.toBe(getFingerprint(SAMPLE));
});

test.each([
  ["assertEquals(5, f(9));", []],
  ["assertTrue(cart.isEmpty());", []],
  ["assertThat(f(9)).isNotNull().hasSize(2);", []],
  ["assertThat(f(9), is(equalTo(5)));", []],
  ["assertThrows(Bad.class, () -> f(9));", []],
  ["try { f(9); assertTrue(false); } catch (Bad e) {}", []],
  ["verify(mock).send(1);", []],
  ["int n = 0; for (var x : f(9)) n++; assertEquals(2, n);", []],
  ["same(5, f(9));", []],
  ["f(9);", ["no-assertion"]],
  ["checkNothing(f(9));", ["no-assertion"]],
  ["if (false) { assertEquals(5, f(9)); }", ["no-assertion"]],
  ["int five = 5; assertEquals(5, five);", ["tautology"]],
  ["assertThat(1).isEqualTo(1);", ["tautology"]],
  ["assertAll(() -> assertTrue(true));", ["tautology"]],
  ["assertEquals(f(9), f(9));", ["tautology"]],
  ["assertNotNull(f(9));", ["only-truthy"]],
  ["when(mock.get()).thenReturn(5); assertEquals(5, mock.get());", ["only-mock-echo"]],
])("%s", (body, weaknesses) => {
  const helpers = "void same(int a, int b) { assertEquals(a, b); } void checkNothing(int a) {}";
  expect(
    readTestFile(`class ATest { @Test void verifiesIt() { ${body} } ${helpers} }`).inspectTests(
      [],
    )[0].weaknesses,
  ).toEqual(weaknesses);
});

test("an expected exception is an assertion", () => {
  expect(
    readTestFile(
      "class ATest { @Test(expected = Bad.class) public void t() { f(); } }",
    ).inspectTests([])[0].assertion,
  ).toBe("real");
});

const CART_TEST = "app/src/test/java/shop/cart/CartTest.java";
const DEPENDENCIES = [
  "core/src/main/java/shop/Prices.java",
  "app/src/test/java/shop/cart/Clock.java",
  "app/src/main/java/shop/other/Thing.java",
];
const paths = [
  CART_TEST,
  ...DEPENDENCIES,
  "app/src/main/java/shop/tax/Rate.java",
  "core/src/test/java/shop/cart/Clock.java",
];
const resolve = createImportResolver({
  has: (path) => paths.includes(path),
  readText: () => "",
  listPaths: () => paths,
});

test("a file depends on its imports, same-package classes and fully qualified names", () => {
  const resolvedPaths = readTestFile(SAMPLE)
    .getImports()
    .flatMap(({ specifier }) => resolve(specifier, CART_TEST).paths ?? []);
  expect(resolvedPaths).toEqual(DEPENDENCIES);
});

test("an unresolved class is reported as missing only within the project's packages", () => {
  expect(resolve("shop.ship.Box.SMALL", CART_TEST)).toEqual({
    kind: "missing",
    path: "app/src/main/java/shop/ship/Box.java",
  });
  expect(resolve("org.other.Box", CART_TEST)).toEqual({ kind: "package" });
});

test("a module import does not import a class", () => {
  const { getImports } = readTestFile("import module java.base;\nimport module.Own;\n");
  expect(getImports().map(({ specifier }) => specifier)).toEqual(["module.Own"]);
});

import { expect, test } from "bun:test";
import { readCodeFile } from "../../src/languages/read.ts";
import { RustModuleTree } from "../../src/languages/rust/modules.ts";
import { RUST_SYNTAX } from "../../src/languages/rust/syntax.ts";
import { createFileSplitter } from "../../src/project/file-splitter.ts";
import { tokenize } from "../../src/syntax/lexer.ts";

const split = createFileSplitter("src/lib.rs");

test("brackets in literals and nested comments are ignored", () => {
  const text = `fn f<'a>(x: &'a str) { let _ = ('}', b'\\'', r#"}"x"#, "\\"}"); /* /* } */ } */ }\n#[test] fn t() {}`;
  expect(
    tokenize(text, RUST_SYNTAX)
      .map((token) => token.text)
      .join(""),
  ).toBe(text);
  expect(split.getTestPart(text)).toBe("#[test] fn t() {}\n");
});

test.each([
  ["/// Why.\n#[cfg(test)]\nmod tests { fn a() {} }", true],
  ['#[cfg(all(test, feature = "x"))] use a::{b, c};', true],
  ["mod tests { #![cfg(test)] }", true],
  ["proptest! { #[test] fn p(x in 0..9) {} }", true],
  ["#[cfg(not(test))] fn a() {}", false],
  ['#[cfg(any(test, feature = "x"))] fn a() {}', false],
])("%s is on the test side: %p", (item, isTest) => {
  expect(split.getTestPart(`fn before() {}\n${item}\nfn after() {}\n`)).toBe(
    isTest ? `${item}\n` : "",
  );
});

test("a new test region is inserted into its original block", () => {
  const tests =
    "impl A { #[cfg(test)] fn peek() {} }\nmod b { #[cfg(test)] mod tests {} }\n#[cfg(test)] #[macro_use] mod m;";
  expect(split.combineParts(tests, "impl A { fn new() {} }").replace(/\s+/g, " ").trim()).toBe(
    "#[cfg(test)] #[macro_use] mod m; impl A { fn new() {} #[cfg(test)] fn peek() {} } mod b { #[cfg(test)] mod tests {} }",
  );
});

test.each([
  ["assert_eq!(f(1), 2);", []],
  ["let x = 1; assert_eq!(x, 1);", ["tautology"]],
  ["assert!(f(1) == f(1));", ["tautology"]],
  ["assert!(f(1).is_ok());", ["only-truthy"]],
  ["insta::assert_snapshot!(f(1));", ["only-snapshot"]],
  ["same(1, 2);", []],
  ["f(1);", ["no-assertion"]],
])("inspecting %s", (body, weaknesses) => {
  const text = `fn f(x: u8) { assert!(x > 0) }\n#[cfg(test)] mod tests { fn same(a: u8, b: u8) { assert_eq!(f(a), b) } #[test] fn t() { ${body} } }`;
  expect(readCodeFile("src/lib.rs", text).inspectTests([])).toMatchObject([{ weaknesses }]);
});

test("resolves modules, and detects test-only modules from their declarations", () => {
  const files = {
    "Cargo.toml": '[package]\nname = "my-calc"\n',
    "src/lib.rs":
      'pub mod testing;\n#[cfg(test)] #[path = "odd/x.rs"] mod checks;\n#[cfg(test)] #[macro_use] mod aid;',
    "src/testing.rs": "",
    "src/aid/mod.rs": "",
    "src/odd/x.rs": "mod deeper;",
    "src/odd/deeper.rs": "",
    "tests/a.rs": '#[path = "../src/lib.rs"] mod lib;',
  };
  const modules = new RustModuleTree({
    has: (path) => path in files,
    readText: (path) => files[path],
    listPaths: () => Object.keys(files),
  });
  const testOnly = Object.keys(files).filter((path) => modules.isTestOnly(path));
  expect(testOnly).toEqual(["src/aid/mod.rs", "src/odd/x.rs", "src/odd/deeper.rs", "tests/a.rs"]);
  expect(modules.resolve("my_calc::testing::x", "tests/a.rs")).toEqual({
    kind: "found",
    paths: ["src/testing.rs"],
  });
  expect(modules.resolve("crate::aid::x", "src/odd/deeper.rs")).toEqual({
    kind: "found",
    paths: ["src/aid/mod.rs"],
  });
  expect(modules.resolve("macros", "src/testing.rs")).toEqual({
    kind: "found",
    paths: ["src/aid/mod.rs"],
  });
  expect(modules.resolve("serde::Serialize", "src/lib.rs")).toEqual({ kind: "package" });
});

test("a blank line is part of the source side only inside a string", () => {
  const usage = 'const USAGE: &str = "one\ntwo";\nfn f() {}\n';
  expect(split.getSourcePart(usage.replace("\ntwo", "\n\ntwo"))).not.toBe(
    split.getSourcePart(usage),
  );
  expect(split.getSourcePart(usage.replace("\nfn", "\n\n#[test]\nfn t() {}\n\nfn"))).toBe(
    split.getSourcePart(usage),
  );
});

test("an extern block has no name", () => {
  expect(
    readCodeFile(
      "src/lib.rs",
      'unsafe extern "C" { pub safe fn abs(x: i32) -> i32; }',
    ).getDeclaredNames(),
  ).not.toContain("pub");
});

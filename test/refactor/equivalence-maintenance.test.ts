// Routine maintenance: doctests, linters' rewrites, and the removal of support for old toolchains.
import { describe, expect, test } from "bun:test";
import { isEquivalent } from "../../src/refactor/equivalence/compare.ts";
import { createCaseRunner } from "./equivalence-cases.ts";

/** Only the direction from the base to head is judged, as head's manifest decides. */
function defineRemovals({ compareCase }, cases) {
  for (const [title, expected, text, otherFiles] of cases)
    test(title, () => {
      expect(isEquivalent(compareCase(text, otherFiles))).toBe(expected);
    });
}

describe("Python", () => {
  const runner = createCaseRunner("shop/cart.py");
  const formatDocstring = (body) => `def f():\n  """Doc.\n\n  ${body}\n  """\n  return 1`;
  runner.testAccepted([
    ["an edited doctest", formatDocstring(">>> f()«| + 1»\n  «1|2»")],
    ["a first doctest", formatDocstring("«|>>> f()\n  1»")],
    ["a module's doctest", '«|"""\n>>> A\n1\n"""\n»import os\nA = os.sep'],
    ["a string below a constant", 'A = 1\n«|"""The count."""\n»B = 2'],
    ["spaces in a field", "A = f'{b[c + 3«| »:]} {«d+e|d + e»}'"],
    [
      "the annotations of an overload whose default is a call",
      "from typing import overload\n@overload\ndef f(a: «int|str» = g()): ...\ndef f(a): return a\nh(f)",
    ],
    ["a sorted export list", "__all__ = [«'b', 'a'|'a', 'b'»]"],
    [
      "a local TYPE_CHECKING",
      "TYPE_CHECKING = False\nif TYPE_CHECKING:\n  import a«|\n  import b»",
    ],
    [
      "annotations of a function that only a test passes on",
      "def f(a«|: int»): return a",
      {
        "test_a.py": "import pytest\nimport lib\ndef test_a(): lib.run(f)",
        "b.py": "import shop\nshop.run(f)",
      },
    ],
  ]);
  runner.testRejected([
    ["a doctest that the program reads", `${formatDocstring(">>> «1|2»")}\nA = f.__doc__`],
    ["code beside a doctest", `${formatDocstring(">>> «1|2»")}«| + 1»`],
    ["an interpolated string", "A = 1\n«|f'{g()}'\n»B = 2"],
    ["the description of a field", 'class A(Model):\n  a = 1\n  "«x|y»"'],
    ["spaces in a field that quotes itself", "A = f'{«d+e|d + e»=}'"],
    ["spaces between escaped braces", "A = f'{{«d+e|d + e»}}'"],
    ["spaces in a format specification", "A = f'{d:«| »3}'"],
    ["another export", "__all__ = [«'b', 'a'|'a', 'c'»]"],
    ["a true TYPE_CHECKING", "TYPE_CHECKING = True\nif TYPE_CHECKING:\n  f(«1|2»)"],
    [
      "annotations of a function that another file passes to a library",
      "def f(a: «int|str»): return a",
      { "main.py": "import clize\nfrom shop import cart\napp = clize.App()\napp.add(cart.f)" },
    ],
  ]);
  const createManifest = (minor) => ({ "pyproject.toml": `requires-python = ">=3.«8|${minor}»"` });
  const fallback =
    "«import sys\n|»def f(a):\n«  if sys.version_info >= (3, 10):\n  |»  return a.b()«\n  else:\n    return a.c()|»";
  const guard = "import sys\n«if sys.version_info < (3, 10):\n  f()\n|»g(sys)";
  defineRemovals(runner, [
    ["a fallback for an unsupported version is dead", true, fallback, createManifest(10)],
    ["a guard for an unsupported version is dead", true, guard, createManifest(11)],
    ["a fallback for a supported version is live", false, fallback, createManifest(9)],
    ["a fallback is live if no minimum is declared", false, fallback],
    ["the kept branch is compared", false, fallback.replace("a.b", "a.«b|c»"), createManifest(10)],
    ["an added guard is live", false, guard.replace(/«(.*)\|»/s, "«|$1»"), createManifest(11)],
  ]);
});

describe("Go", () => {
  const runner = createCaseRunner("cart/cart.go");
  const formatBody = (body, imports = "") =>
    `package cart\n${imports}\nfunc F(s string) {\n${body}\n}`;
  runner.testAccepted([
    ["discarded results", formatBody("g()\n«|_, _ = »w.Write(s)")],
    [
      "a test for an empty string",
      formatBody('if «len(s) > 0|s != ""» && «len(a.b) == 0|a.b == ""» {\ng()\n}'),
    ],
    ["an alias in ioutil", formatBody("«ioutil|os».ReadFile(s)", 'import "«io/ioutil|os»"')],
    ["a constant error", formatBody('g(«fmt.Errorf|errors.New»("a"))', 'import "«fmt|errors»"')],
    ["ReplaceAll", formatBody("strings.Replace«|All»(s, a, b«, -1|»)", 'import "strings"')],
    [
      "a formatted write to a buffer",
      formatBody(
        'var b strings.Builder\n«b.WriteString(fmt.Sprintf(|fmt.Fprintf(&b, »"%s", s«)|»)',
        'import "fmt"',
      ),
    ],
    ["an interface assertion", "package cart\n«|var _ I = (*T)(nil)\n»type T int"],
    ["a legacy constraint beside a current one", "//go:build a\n«// +build a\n|»\npackage cart"],
  ]);
  runner.testRejected([
    ["a discarded error", formatBody("«err|_» = g()\nh(err)")],
    ["a discarded second result", formatBody("a,\n«b|_» = g()")],
    ["a negated test for an empty string", formatBody('if «len(s) > 0|s == ""» {\ng()\n}')],
    ["a sum of lengths", formatBody('g(a + «len(s) > 0|s != ""»)')],
    [
      "ReadDir, whose result differs",
      formatBody("«ioutil|os».ReadDir(s)", 'import "«io/ioutil|os»"'),
    ],
    ["a formatted error", formatBody('g(«fmt.Errorf|errors.New»("a%%"))', 'import "«fmt|errors»"')],
    [
      "a limited replacement",
      formatBody("strings.Replace«|All»(s, a, b«, 1|»)", 'import "strings"'),
    ],
    ["a blank variable with an effect", "package cart\n«|var _ = register()\n»type T int"],
    [
      "a formatted write to an unknown type",
      formatBody(
        'b := open()\n«b.WriteString(fmt.Sprintf(|fmt.Fprintf(b, »"%s", s«)|»)',
        'import "fmt"',
      ),
    ],
    ["the only constraint", "«// +build a\n|»\npackage cart"],
  ]);
  test("the uses of a variable that becomes a constant are unchanged", () => {
    const text = 'package cart\n«var|const» a = "b"\nfunc F() string {\nreturn a\n}';
    expect(runner.compareCase(text)).toMatchObject({ addedLines: [2], removedLines: [2] });
  });
  const tagged = (body) => `«//go:build go1.18\n\n|»${formatBody(body)}`;
  const loop = "for i := range s {\ndefer func() { g(i) }()\n}";
  defineRemovals(runner, [
    ["a constraint that go.mod implies is dead", true, tagged(loop), { "go.mod": "go 1.20" }],
    ["a constraint above go.mod is live", false, tagged(loop), { "go.mod": "go 1.17" }],
    [
      "a constraint that selects loop semantics is live",
      false,
      tagged(loop),
      { "go.mod": "go 1.22" },
    ],
  ]);
});

describe("Rust", () => {
  const runner = createCaseRunner("src/cart.rs", undefined, { "Cargo.toml": "[package]" });
  runner.testAccepted([
    ["an edited doctest", "/// ```\n/// assert!(f() == «1|2»);\n/// ```\npub fn f() {}"],
    ["a README as doctests", '«|#[cfg(doctest)]\n#[doc = include_str!("a.md")]\nstruct A;\n»'],
    ["the level of a single lint", "«#![deny(missing_docs)]\n|»pub fn f() {}"],
    ["a single lint beside a group", "#![allow(«clippy::a, |»clippy::pedantic, b)]"],
    ["a deprecation", '«|#[deprecated(note = "a")]\n»pub fn f(a: &«|dyn »T) {}'],
    [
      "a prelude import",
      "use core::{«iter::FromIterator, |»fmt};\nimpl FromIterator<fmt::A> for B {}",
    ],
    ["an import from core", "use «std|core»::mem;\npub fn f() { mem::g() }"],
    ["a numeric constant", "pub const A: usize = «std::|»usize::MAX;"],
    [
      "a new edition",
      'pub fn f(a: &«|dyn »T) { panic!("a") }',
      { "Cargo.toml": '[package]\n«|edition = "2021"»' },
    ],
    ["a rewrapped string", 'pub const A: &str = "a «\\\n   b c|b \\\n c»";'],
    ["a rename in an assertion with a message", 'fn f(«a|b»: bool) { assert!(«a|b», "no") }'],
  ]);
  runner.testRejected([
    [
      "documentation that a derive reads",
      "/// ```\n/// «1|2»\n/// ```\n#[derive(Display)]\npub struct A;",
    ],
    ["a lifted ban of unsafe code", "«#![forbid(unsafe_code)]\n|»pub fn f() {}"],
    ["a group beside a single lint", "#![allow(«warnings, |»b)]"],
    ["a prelude import beside a glob", "use a::*;\n«use std::vec::Vec;\n|»pub fn f(a: Vec<u8>) {}"],
    ["an escaped backslash", 'pub const A: &str = "a\\\\«\n|»b";'],
    ["a rename in an assertion that quotes it", "fn f(«a|b»: bool) { assert!(«a|b») }"],
  ]);
  test("a field on its own line leaves its neighbours unchanged", () => {
    const text = "pub const A: B = B {\n  a: false,\n«|  b: true,\n»};";
    expect(runner.compareCase(text)).toMatchObject({ addedLines: [3], removedLines: [] });
  });
  const script =
    'fn main() {\nlet minor = rustc_minor_version();\n«if minor < 53 {\nprintln!("cargo:rustc-cfg=old");\n}\nprintln!("cargo:rustc-check-cfg=cfg(old)");\n|»g(minor);\n}';
  const createPackage = (minor) => ({
    "Cargo.toml": `rust-version = "1.${minor}"`,
    "build.rs": script,
  });
  const source =
    "«#[cfg(old)]\npub fn g() {}\n|»#[«cfg_attr(not(old), |»non_exhaustive«)|»]\npub enum E { A, «#[cfg(old)] B, |»C }\npub fn f() {\n«#[cfg(old)]\nlet a = 1;\n#[cfg(not(old))]\n|»let a = 2;\n}";
  defineRemovals(runner, [
    ["code for an unsupported compiler is dead", true, source, createPackage(61)],
    ["code for a supported compiler is live", false, source, createPackage(52)],
    [
      "code for another platform is live",
      false,
      source.replaceAll("old", "windows"),
      createPackage(61),
    ],
    ["the kept code is compared", false, source.replace("2", "«2|1»"), createPackage(61)],
  ]);
  defineRemovals(createCaseRunner("build.rs"), [
    ["the check for an unsupported compiler is dead", true, script, createPackage(61)],
    ["the check for a supported compiler is live", false, script, createPackage(52)],
  ]);
});

describe("JavaScript", () => {
  const [start, end] = ["/* eslint-disable a */\n", "/* eslint-enable a */\n"];
  defineRemovals(createCaseRunner("src/cart.js"), [
    ["a suppressed range can be deleted", true, `«${start}|»f();\n«${end}|»g();`],
    ["the end of a suppressed range cannot", false, `${start}f();\n«${end}|»g();`],
  ]);
});

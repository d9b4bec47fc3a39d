import { createCaseRunner } from "./equivalence-cases.ts";

const createManifest = (edition) => ({
  "Cargo.toml": `[package]\nname = "a"\nedition = "${edition}"\n`,
});
const { testAccepted, testRejected } = createCaseRunner(
  "src/cart.rs",
  undefined,
  createManifest(2024),
);

testAccepted([
  [
    "inert attributes",
    "«|#![cfg_attr(docsrs, feature(doc_cfg))]\n#[inline]\n#[must_use]\n#[doc(hidden)]\n#[allow(clippy::too_many_lines)]\n»pub fn f() {}",
  ],
  [
    "elided lifetimes",
    "impl«<'a>|» T for A<«'a|'_»> { fn f«<'b>|»(a: &«'b |»str, b: B<«'b, |»u8>) {} }",
  ],
  [
    "parameters and locals",
    "pub fn f(«a|b»: u8, m: M<K, V>) -> u8 { let («c|d», mut e) = g(«a|b».a); let «c|d» = «c|d» + 1; «c|d» }",
  ],
  [
    "patterns",
    "pub fn f() { if let Some(«a|b») = g() { h(«a|b»); } for «c|d» in 0..2 { h(«c|d»); } match g() { Ok(«e|k») if «e|k» > 0 => h(«e|k»), _ => {} } }",
  ],
  ["a closure's parameter", "pub fn f() { g(|«a¦b»| «a¦b» + 1); }"],
  ["a shorthand that is expanded", "pub fn f(«x|y»: u8) -> P { P { «x|x: y», z: 1 } }"],
  ["a redundant field name", "pub fn f(x: u8) -> P { P { «x: x|x» } }"],
  ["a name in a format string", 'pub fn f(«a|b»: u8) { println!("a {«a|b»:?} {}", «a|b» + 1); }'],
  [
    "inlined format arguments",
    'pub fn f(a: u8) { write!(w, «"{} {:?}", a, a.b|"{a} {:?}", a.b»); }',
  ],
  [
    "a private function and constant",
    "const «A|B»: u8 = 1;\nfn «a|b»() -> u8 { «A|B» }\npub fn f() -> u8 { «a|b»() }",
  ],
  [
    "moved items",
    "«pub fn a() {}\n|»pub struct S;\nimpl S { «fn b() {} pub fn c() {}|pub fn c() {} fn b() {}» }\n«|pub fn a() {}»",
  ],
  [
    "regrouped imports",
    "«use std::io::Write;\nuse std::fmt;|use std::{fmt, io::Write};»\npub fn f() {}",
  ],
  [
    "an unused import",
    "use std::collections::«{HashMap, HashSet}|HashMap»;\npub fn f(a: HashMap) {}",
  ],
  ["dead private code", "«const N: u8 = 1;\nfn old() -> u8 { N }\n|»pub fn f() {}"],
  ["number spelling", "pub const A: u32 = «1000000|1_000_000»;"],
]);

testRejected([
  ["a string after type arguments", 'pub fn f(«a|b»: u8) { assert_eq!(g::<A, B>(), "{«a|b»}"); }'],
  ["a type with a custom derive", "«#[derive(Debug, Plugin)]\nstruct Old;\n|»pub fn f() {}"],
  ["a numeric type", "pub fn f(a: «u8|u16») {}"],
  ["a cfg attribute", "«|#[cfg(unix)]\n»pub fn f() {}"],
  ["a derive", "#[derive(«Debug|Clone»)]\npub struct A;"],
  ["track_caller", "«|#[track_caller]\n»pub fn f() {}"],
  ["a serde attribute in cfg_attr", "pub struct A { «|#[cfg_attr(a, serde(skip))]» b: u8 }"],
  ["a blanket allow", "«|#![allow(warnings)]\n»pub fn f() {}"],
  ["a label", "pub fn f() { 'a: loop { 'b: loop { break «'a|'b»; } } }"],
  ["a shorthand field", "pub fn f(«x|y»: u8) -> P { P { «x|y» } }"],
  ["a shorthand pattern", "pub fn f(p: P) -> u8 { let P { «x|y», .. } = p; «x|y» }"],
  ["a shorthand pattern with ref", "pub fn f(p: P) { let P { ref «x|y», .. } = p; g(«x|y»); }"],
  ["a stale format string", 'pub fn f(a: u8) { let «a|b» = 1; println!("{a}"); }'],
  ["a stale width", 'pub fn f(a: u8) { let «a|b» = 1; println!("{:a$}", 1); }'],
  ["a string that is not a format", 'pub fn f(«a|b»: u8) { println!("{}", "{«a|b»}"); }'],
  ["a literal panic message", 'pub fn f(a: u8) { panic!(«"{}", a|"{a}"»); }', createManifest(2018)],
  ["swapped format arguments", 'pub fn f(a: u8, b: u8) { println!("{} {}", «a, b|b, a»); }'],
  ["a name that a macro prints", "pub fn f(«a|b»: u8) { dbg!(«a|b»); }"],
  [
    "a redefined standard macro",
    "pub fn f(«a|b»: u8) { println!(«a|b»); }",
    { "src/lib.rs": "macro_rules! println {}" },
  ],
  ["a parameter that an attribute reads", "#[instrument]\npub fn f(«a|b»: u8) {}"],
  ["a guard that is dropped at once", "pub fn f() { let «_guard|_» = lock(); }"],
  ["a captured function", "pub fn f() { let «a|b» = g(); b(«a|b»); }"],
  ["a function before its shadow", "pub fn f() { let «a|b» = «a|b»(); }"],
  [
    "a function in another arm",
    "pub fn f() { match g() { Some(«a|b») => { h(«a|b») } None => «a|b»() } }",
  ],
  ["a function in an else", "pub fn f() { if let Some(«a|b») = g() { } else { «a|b»(); } }"],
  ["a constant in a pattern", "pub fn f() { match g() { «A|B» => 1, _ => 2 } }"],
  ["a field", "struct A { «a|b»: u8 }"],
  ["swapped variants", "pub enum A { «B, C|C, B» }"],
  ["a function that a child module uses", "fn «a|b»() {}", { "src/cart/tax.rs": "use super::a;" }],
  ["a trait method", "impl Iterator for A { «fn size_hint(&self) {}|» }"],
  ["a trait implementation", "«impl Drop for A { fn drop(&mut self) {} }|»\npub struct A;"],
  ["an exported symbol", "«#[unsafe(no_mangle)]\nfn old() {}\n|»pub fn f() {}"],
  ["a trait import", "«use std::borrow::Borrow;\n|»pub fn f() {}"],
  ["a re-export", "«pub use std::fmt;\n|»pub fn f() {}"],
  [
    "an import that a child module uses",
    "«use std::fmt;\n|»pub fn f() {}",
    { "src/cart/tax.rs": "use super::*;\nfn g(a: fmt::Error) {}" },
  ],
  ["another type with the same name", "use std::«fmt|io»::Result;\npub fn f() -> Result {}"],
  [
    "an item moved past a macro",
    "«pub fn f() { m!() }\n|»macro_rules! m { () => {} }\n«|pub fn f() { m!() }»",
  ],
]);

testAccepted([["NOSONAR on one line", "pub fn f() { g(); }«| // NOSONAR»"]]);

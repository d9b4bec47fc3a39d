// Renames and moves that change what a name refers to. Each must be pinned, not equivalent.

import { expect, test } from "bun:test";
import { detectInlineEdits } from "./rename-trees.ts";

const listDoubts = (files) => detectInlineEdits(files).renames.map(({ doubt }) => doubt);

const JAVA_PARENT =
  "public class A {\npublic int «computeTax|applyTax»(int a) { return a + 1; }\npublic int total() { return «computeTax|applyTax»(1); }\n}";
const STORE = "export class Store { «readAll|readAllSync»() { return [1] } }";
const MOVED_FUNCTION = {
  "a.js": "«export function load() { return fetch(1) }|»\nexport const z = 1;",
  "c.js": "import { load } from './«a|b».js';\nload();",
};

test.each([
  [
    "two functions get one name",
    {
      "a.py": "def «load_user|load_item»(a):\n  return a + 1",
      "b.py": "def «load_order|load_item»(b, c=2):\n  while b: print(c)",
      "c.py":
        "from a import «load_user|load_item»\nfrom b import «load_order|load_item»\nprint(«load_user|load_item»(1), [2], «load_order|load_item»(2))",
    },
    "is renamed to load_item too",
  ],
  [
    "two methods get one name",
    {
      "a.js":
        "export class A {\n«loadUser|loadItem»(a) { return a + 1 }\n«loadOrder|loadItem»(b, c) { while (b) print(c) }\n}",
      "b.js": "a = new A(); x = a.«loadUser|loadItem»(1); y(a.«loadOrder|loadItem»(2, 3))",
    },
    "is renamed to loadItem too",
  ],
  [
    "a Java override keeps the old name",
    {
      "A.java": JAVA_PARENT,
      "B.java": "public class B extends A { public int computeTax(int a) { return 0; } }",
    },
    "B.java has a use",
  ],
  [
    "a Go call falls back to a built-in function",
    {
      "a.go":
        "package a\nfunc «max|maxOf»(a, b int) int { return a + b }\nfunc F() int { return «max|maxOf»(1, 2) }",
      "b.go": "package a\nfunc G() int { return max(1, 2) }",
    },
    "b.go has a use",
  ],
  [
    "a Rust call falls back to a trait's method",
    {
      "Cargo.toml": "[package]",
      "src/lib.rs":
        "pub mod b;\npub struct T;\nimpl T { pub fn «flush_all|drain_all»(&self) -> u8 { 1 } }\npub fn f(t: T) -> u8 { t.«flush_all|drain_all»() }",
      "src/b.rs": "use ext::Flush;\npub fn g(t: crate::T) -> u8 { 2 + t.flush_all() }",
    },
    "src/b.rs has a use",
  ],
  [
    "a wrapper is renamed with the method that it wraps",
    {
      "a.js": "export class A { «padStart|padEnd»(n) { return this.text.«padStart|padEnd»(n) } }",
      "b.js": "a.«padStart|padEnd»(1)",
    },
    "a.js has a use",
  ],
  [
    "a static method of a library is renamed too",
    {
      "A.java":
        "public class A {\npublic int «floorDiv|floorMod»(int a) { return 1; }\npublic int total() { return «floorDiv|floorMod»(1) + Math.«floorDiv|floorMod»(3, 2); }\n}",
    },
    "A.java has a use",
  ],
  [
    "a function of a library is renamed too",
    {
      "a.py":
        "import time\nclass A:\n  def «thread_time|process_time»(self): return 1\n  def f(self): return self.«thread_time|process_time»() + time.«thread_time|process_time»()",
    },
    "a.py has a use",
  ],
  ...[
    "import { client } from 'lib';\nconst db = client();\ndb.«readAll|readAllSync»();",
    "const db = new Store();\nexport function f(db) { return db.«readAll|readAllSync»() }",
    "export const f = (db: Client) => db.«readAll|readAllSync»();",
  ].map((use) => [
    `the receiver may be a library's: ${use}`,
    { "a.ts": STORE, "b.ts": use },
    "b.ts has a use",
  ]),
  [
    "a Go field is printed with its name",
    {
      "a.go":
        'package a\ntype T struct{ «itemCount|rowCount» int }\nfunc F(t T) { fmt.Printf("%+v %d", t, t.«itemCount|rowCount») }',
    },
    "uses reflection",
  ],
  [
    "a moved function shadows a built-in one",
    {
      "a.py": "«def max(a, b): return a + b|»\nZ = 1",
      "b.py": "def g(): return max(1, 2)\n«|def max(a, b): return a + b»",
      "c.py": "from «a|b» import max\nmax(1, 2)",
    },
    "max means something else",
  ],
  [
    "the import of a moved function shadows a global",
    {
      ...MOVED_FUNCTION,
      "a.js": `«import fetch from 'lib';|»\n${MOVED_FUNCTION["a.js"]}`,
      "b.js":
        "«|import fetch from 'lib';»\nexport const y = () => fetch(2);\n«|export function load() { return fetch(1) }»",
    },
    "fetch means something else",
  ],
  [
    "two constants with one name move to one file",
    {
      "a.py": "«LIMIT = 1|»\nZ = 1",
      "b.py": "«LIMIT = 2|»\nY = 1",
      "«|n.py»": "LIMIT = 1\nLIMIT = 2",
      "c.py": "from «a|n» import LIMIT\nf(LIMIT)",
      "d.py": "from «b|n» import LIMIT\nf(LIMIT)",
    },
    "LIMIT means something else",
  ],
  [
    "a constant leaves the module that fills it",
    {
      "a.py": "«TABLE = {'a': 1}|from b import TABLE»\nTABLE['b'] = 2",
      "«|b.py»": "TABLE = {'a': 1}",
      "c.py": "from «a|b» import TABLE\nf(TABLE)",
    },
    "when or where it is evaluated",
  ],
  [
    "a Go function moves under a build constraint",
    {
      "a.go": "package a\n«func f() int { return 1 }|»\nfunc G() {}",
      "b.go": "//go:build linux\n\npackage a\nfunc H() { f() }\n«|func f() int { return 1 }»",
    },
    "different directives",
  ],
  [
    "a function leaves a server module",
    {
      ...MOVED_FUNCTION,
      "a.js": `'use server';\n${MOVED_FUNCTION["a.js"]}`,
      "«|b.js»": "export function load() { return fetch(1) }",
    },
    "different directives",
  ],
  [
    "a moved module shadows a library",
    {
      "«util|json».py": "def f(): return 1",
      "c.py": "import «util|json» as u\nu.f()",
      "d.py": "import json\njson.dumps(1)",
    },
    "d.py imports another module",
  ],
])("doubts the change if %s", (_, files, expected) => {
  expect(listDoubts(files)).toContainEqual(expect.stringContaining(expected));
});

test.each([
  [
    "every use follows",
    {
      "A.java": JAVA_PARENT,
      "B.java": "public class B { int f(A a) { return a.«computeTax|applyTax»(2); } }",
    },
  ],
  ...[
    "const db = new Store();\ndb.«readAll|readAllSync»();",
    "class B { constructor(db: Store) { this.db = db; }\nf() { this.db.«readAll|readAllSync»() } }",
    "new Store().«readAll|readAllSync»();",
  ].map((use) => [`the receiver has the type: ${use}`, { "a.ts": STORE, "b.ts": use }]),
  [
    "both files have the same directive",
    {
      ...MOVED_FUNCTION,
      "a.js": `'use strict';\n${MOVED_FUNCTION["a.js"]}`,
      "b.js":
        '"use strict";\nexport const y = () => fetch(2);\n«|export function load() { return fetch(1) }»',
    },
  ],
])("has no doubt if %s", (_, files) => {
  expect(listDoubts(files)).toEqual([undefined]);
});

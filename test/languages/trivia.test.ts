import { expect, test } from "bun:test";
import { findCodeChangeReason, isTriviaOnlyChange } from "../../src/languages/trivia.ts";

const DOCTEST = 'def f():\n    """Old.\n\n    >>> f()\n    1\n    """\n    return 1\n';
const RUSTDOC = "/// Old.\n/// ```\n/// assert!(f());\n/// ```\nfn f() {}\n";
const CGO = 'package a\n\n// #define N 1\nimport "C"\n';

/** Each row is a file name and two versions of the file. */
const EQUIVALENT = [
  ["a.js", "f(1); // old\n", "/** New. */\nf(1);\n"],
  ["a.js", "f(a, b).g()\nh()", "f(\n  a,\n  b\n)\n  .g()\n\n// Why.\nh()\n"],
  ["a.js", "x = a ? b : c + d;", "x =\n  a\n  ? b\n  : c +\n  d;"],
  ["a.js", "if (a) {} else {}", "if (a) {\n}\nelse {\n}"],
  ["a.js", "#!/usr/bin/env node\nf()", "#!/usr/bin/env node\n\n// Mail me@example.test\nf()"],
  [
    "a.ts",
    "/** @param a old */\nf()",
    "/**\n * New {@link g}.\n * @param a new\n * @returns it\n */\nf()",
  ],
  ["a.ts", "// Old.\n// @ts-expect-error\nf()", "// New.\n// @ts-expect-error\nf()"],
  ["a.tsx", "x = <a>\n  <b />\n</a>", "x = <a>\n    {/* Why. */}\n    <b />\n</a>"],
  ["a.js", "f(`a\nb`) // old\n", "f(`a\r\nb`) // new\r\n"],
  [
    "a.py",
    "def f():\n    return 1\n",
    '"""Module."""\n# Why.\ndef f():\n    """New."""\n\n    return 1  # one\n',
  ],
  [
    "a.py",
    "class A:\n  def f(a, b):\n    pass\n",
    "class A:\n    'Doc.'\n    def f(\n a, b\n):\n        pass\n",
  ],
  ["a.py", 'def f():\n    """Old."""\n', 'def f():\n    r"""New."""\n'],
  ["a.py", DOCTEST, DOCTEST.replace("Old", "New")],
  [
    "a.py",
    `x = f"{{a}} it's {b['}']} {c:{d}}}}"  # old\n`,
    `x = f"{{a}} it's {b['}']} {c:{d}}}}"  # new\n`,
  ],
  ["a.py", 'x = f"{a:{b}} {{"  # old\n', 'x = f"{a:{b}} {{"  # new\n'],
  [
    "a.go",
    "package a\nfunc f() int { return 1 }\n",
    "// Package a.\npackage a\n\n// Output: one.\nfunc f() int {\n\treturn 1\n}\n",
  ],
  [
    "a.go",
    "//go:build linux\n\npackage a\n",
    "// Licence.\n\n//go:build linux\n\n// Doc.\npackage a\n",
  ],
  [
    "a.go",
    "// +build linux\n\npackage a\n",
    "// Licence.\n\n// +build linux\n\n/* Doc. */\npackage a\n",
  ],
  ["a.go", "//export F\nfunc F() {}", "// Doc.\n//export F\n// More.\nfunc F() {}"],
  ["a.go", `${CGO}// Old.\nvar a int`, `${CGO}// New.\nvar a int`],
  ["a.rs", "fn f() { g() }", "//! Crate.\n/// New.\nfn f() {\n  /* a /* b */ c */ g()\n}"],
  ["a.rs", RUSTDOC, RUSTDOC.replace("Old", "New")],
  [
    "a.rs",
    "/// ```text\n/// old\n/// ```\nfn f() {}",
    "/// ```text\n/// new\n/// ```\n/// - a list\n///     goes on\nfn f() {}",
  ],
  [
    "A.java",
    "class A { int a; }",
    "/** New.\n * @author me */\nclass A\n{\n  int a; // C:\\\\users\n}",
  ],
];

const DIFFERENT = [
  ["a.js", "f(1)", "f(2)"],
  ["a.js", "f('a // b')", "f('a // c')"],
  ["a.js", "f(`a\n b`)", "f(`a\n  b`)"],
  ["a.js", "return a", "return\na"],
  ["a.js", "return (a)", "return /*\n*/ (a)"],
  ["a.js", "return -a", "return\n-a"],
  ["a.js", "a++\nb", "a\n++b"],
  ["a.js", "a\nb", "a b"],
  ["a.js", "async function f() {}", "async\nfunction f() {}"],
  ["a.js", "// a\nf()", "// a\u2028g()\nf()"],
  ["a.js", "f()", "f() /* open"],
  ["a.jsx", "x = <a>b c</a>", "x = <a>b  c</a>"],
  ["a.jsx", "x = <a>b\nc</a>", "x = <a>b\n{/* d */}\nc</a>"],
  [
    "a.tsx",
    "type F = <T>({ a }: T) => T;\nx = `a\n b`",
    "type F = <T>({ a }: T) => T;\nx = `a\n\n  b`",
  ],
  ["a.jsx", "x = <Ärger>http://a</Ärger>", "x = <Ärger>http://b</Ärger>"],
  ["a.cjs", "<!-- a;\nf()", "<!-- a; f()"],
  ["a.js", "#!/bin/a\nf()", "#!/bin/b\nf()"],
  ["a.js", "#!/bin/a\nf()", "\n#!/bin/a\nf()"],
  ["a.js", "/* @__PURE__ */ f(); g()", "f(); /* @__PURE__ */ g()"],
  ...[
    "// @ts-nocheck",
    "/** Uses @jsx h */",
    "/*#__PURE__*/",
    '/// <reference path="b.ts" />',
    "//# sourceMappingURL=a.map",
    '/* webpackChunkName: "a" */',
    "/**\n * Doc.\n * @ngInject\n */",
    "/* istanbul ignore next */",
    "// eslint-disable-next-line",
    "// rgr-equivalent: trust me",
    "// #ifdef DEBUG",
    "/// #else",
  ].map((comment) => ["a.ts", "f()", `${comment}\nf()`]),
  ["a.py", "if a:\n    b()\nc()\n", "if a:\n    b()\n    c()\n"],
  ["a.py", "if a:\n    b()\nc()\n", "if a:\n    b()\n  c()\n"],
  ["a.py", "if a:\n    b()\nc()\n", "if a:\n    b()\n\\\n    c()\n"],
  ["a.py", "a\n(b)\n", "a \\\n(b)\n"],
  ["a.py", "a = 1\n", " a = 1\n"],
  ["a.py", '"""Doc."""\na = 1\n', '"""Doc."""\n a = 1\n'],
  ["a.py", "a = ...\n", "a = .. .\n"],
  ["a.py", "a = 1\n", "# -*- coding: latin-1 -*-\na = 1\n"],
  ["a.py", "# coding: utf-7\na = 1\n", "# coding: utf-7\na = 1 # +AAo-a = 2\n"],
  ["a.py", "# coding: latin-1\na = 'é'\n", "'Doc.'\n# coding: latin-1\na = 'é'\n"],
  ...["{ {1: 2}[", "{g({{1}}, ", "{g('}', ", "{a:{b}{c["].map((field) => [
    "a.py",
    `f"${field}"#"]} old"`,
    `f"${field}"#"]} new"`,
  ]),
  ["a.py", "a = 1\n", "a = 1  # type: ignore\n"],
  [
    "a.py",
    "# /// script\n# dependencies = []\n# ///\n",
    '# /// script\n# dependencies = ["a"]\n# ///\n',
  ],
  ["a.py", 'a = f"{b["#"]} old"\n', 'a = f"{b["#"]} new"\n'],
  ["a.py", 'def f():\n    "a"\n', "def f():\n"],
  ["a.py", 'def f():\n    f"{a()}"\n    b\n', 'def f():\n    f"{c()}"\n    b\n'],
  ["a.py", 'def f():\n    "a".b()\n', 'def f():\n    "c".b()\n'],
  ["a.py", '"""Usage: a"""\nparse(__doc__)\n', '"""Usage: b"""\nparse(__doc__)\n'],
  [
    "a.py",
    'def t_NUMBER(t):\n    r"\\d"\n    return t\n',
    'def t_NUMBER(t):\n    r"\\d+"\n    return t\n',
  ],
  [
    "a.py",
    '"""Doc."""\nfrom __future__ import annotations\n',
    '"""Doc."""\n"""More."""\nfrom __future__ import annotations\n',
  ],
  ["a.py", DOCTEST, DOCTEST.replace("    1\n", "    2\n")],
  ["a.go", "package a\n", "//go:build ignore\n\npackage a\n"],
  ["a.go", "// +build ignore\npackage a\n", "// +build ignore\n\npackage a\n"],
  ["a.go", "//go:embed a.txt\nvar a string", "//go:embed b.txt\nvar a string"],
  ["a.go", "// Output: a\nvar a string", "// Output: a\n//go:embed b.txt\nvar a string"],
  ["a.go", "// +build ignore\n\npackage a\n", "/* Licence. */\n\n// +build ignore\n\npackage a\n"],
  ["a.go", "// +build a\n\n// +build b\npackage a\n", "// +build a\n\n// +build b\n\npackage a\n"],
  ["a.go", "//export F\nfunc F() {}", "//export F\n\nfunc F() {}"],
  [
    "a.go",
    "var (\n\t// Output: a\n\t//go:embed a\n\ta string\n)",
    "var (\n\t// Output: a\n\t//go:embed b\n\ta string\n)",
  ],
  ["a.go", CGO, CGO.replace("N 1", "N 2")],
  ["a.go", CGO, CGO.replace("1\n", "1\n\n")],
  ["a.go", 'import (\n// int a;\n"C"\n)', 'import (\n// int b;\n"C"\n)'],
  ["a.go", "return f()", "return\nf()"],
  ["a.go", "a()\nb()\n", "a()\n//\rb()\n"],
  ["a.rs", RUSTDOC, RUSTDOC.replace("f())", "true)")],
  ["a.rs", RUSTDOC, RUSTDOC.replace("```", "```ignore")],
  ["a.rs", RUSTDOC, RUSTDOC.replaceAll("///", "//")],
  ["a.rs", "/**\n```\na();\n```\n*/\nfn f() {}", "/**\n```\nb();\n```\n*/\nfn f() {}"],
  ["a.rs", "/// Doc.\n///\n///     a();\nfn f() {}", "/// Doc.\n///\n///     b();\nfn f() {}"],
  [
    "a.rs",
    "#[derive(Display)]\nenum E {\n/// old\nA }",
    "#[derive(Display)]\nenum E {\n/// new\nA }",
  ],
  ["A.java", "class A { // a\n}", "class A { // \\u000a int a;\n}"],
  ["A.java", "class A { /* a */ }", "class A { /* \\uu002a/ int a; /* */ }"],
  ["A.java", "class A { \\u002f\\u002f a\nint b;\n}", "class A { \\u002f\\u002f a int b;\n}"],
  ["A.java", 'String a = "\ufffd"; // a', 'String a = "\ufffd"; // b'],
  ["a.sh", "a # old", "a # new"],
];

test.each(EQUIVALENT)("%s: %j and %j differ only in trivia", (path, before, after) => {
  expect(isTriviaOnlyChange(path, before, after)).toBe(true);
});

test.each(DIFFERENT)("%s: %j and %j differ in code", (path, before, after) => {
  expect(isTriviaOnlyChange(path, before, after)).toBe(false);
  expect(isTriviaOnlyChange(path, after, before)).toBe(false);
});

test.each([
  ["a.js", "a()\nb()", "// Why.\na()\n// @ts-ignore\nb()", "directive 3"],
  ["a.js", "a()\n// @ts-ignore\n// @jsx h\nb()", "a()\n// @jsx h\nb()", "directive 2 old"],
  ["a.js", "a()", "#!/bin/a\na()", "directive 1"],
  ["a.js", "a();\nreturn b", "a()\nreturn\nb", "line-break 3"],
  ["a.js", "a();\nx = [b]", "a()\nx = [b,,]", "punctuation 2"],
  ["a.js", "a()\nb()", "a()\nb() // \r", "unusual-line-break 2"],
  ["a.js", "a()\n// \r// c\n", "a()\n", "unusual-line-break 2 old"],
  ["a.js", "a()\nb(", "a() // Why.\nb(", "brackets 2"],
  ["a.js", "a()\n'\ufffd'", "a() // Why.\n'\ufffd'", "encoding 2"],
  ["a.js", "a()\n<!-- b", "a() // Why.\n<!-- b", "html-comment 2"],
  ["a.js", "a\n/ b / c", "a // Why.\n/ b / c", "slash 2"],
  [
    "a.py",
    'def f():\n    """Old."""\n    g(f.__doc__)\n',
    'def f():\n    """New."""\n    g(f.__doc__)\n',
    "read-docs 2",
  ],
  ["a.py", DOCTEST, DOCTEST.replace("    1\n", "    2\n"), "doctest 2"],
  ["a.py", "if a:\n    b()\n\nc()\n", "if a:\n    b()\n\n    c()\n", "indentation 4"],
  ["a.py", "a\n", "#\n# coding: latin-1\na\n", "directive 2"],
  ["a.py", "# coding: latin-1\na\n", "a\n", "directive 1 old"],
  ["a.py", "a\nb\n", "a\n\fb\n", "unusual-indentation 2"],
  ["a.py", 'a\nf"{b["c"]}"\n', '# Why.\na\nf"{b["c"]}"\n', undefined],
  ["a.py", 'f"{b["c"]} {", ".join(d)}"', 'f"{b["c"]} {",".join(d)}"', "code 1"],
  ["a.py", 'a\nf"{f"{b["c"]}"}"\n', '# Why.\na\nf"{f"{b["c"]}"}"\n', "f-string 3"],
  ["a.go", CGO, CGO.replace("N 1", "N 2"), "directive 4"],
  ["a.go", "package a\n", "// Licence.\n\n// +build a\n\npackage a\n", "directive 3"],
  ["a.rs", RUSTDOC, `\n${RUSTDOC.replace("f())", "true)")}`, "doctest 2"],
  ["A.java", "int\n\\u0061;", "int // Why.\n\\u0061;", "escape 2"],
  ["a.js", "a(1)", "// @ts-ignore\na(2)", "code 2"],
  ["a.js", "a()\nb()", "\na()", "code 2"],
  ["a.js", "a(1)", "// Why.\na(1);", undefined],
  ["a.sh", "a # old", "a # new", undefined],
])("%s: from %j to %j, the code change reason is %p", (path, before, after, expected) => {
  const changeReason = findCodeChangeReason(path, before, after);
  expect(
    changeReason &&
      `${changeReason.reason} ${changeReason.line}${changeReason.isOld ? " old" : ""}`,
  ).toBe(expected);
});

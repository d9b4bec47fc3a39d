// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these texts are code
import { expect, test } from "bun:test";
import { isTriviaOnlyChange } from "../../src/languages/trivia.ts";

/**
 * Each text encodes two versions: «a» is only in the first, and «a¦b» is a in the first and b in
 * the second.
 */
const EQUIVALENT = {
  "a.ts": [
    `f(«'a'¦"a"», «'it\\'s'¦"it's"», «'\\\\"\\n'¦"\\\\\\"\\n"»)`,
    `«'use strict'¦"use strict";»\nimport a from "a"«;»\nlet b = a.get«;»\n++b«;»\nf(b)«;» // Why.\n`,
    "function f() { if (a) return«;» }\nif (a) b()«;»\nelse c = {}«;»\ndo {} while (a)«;»\nx = `a`«;»",
    "a()«; ¦\n»b()",
    "a()«;\n¦\n;»[b] = c",
    "function f() {\n«;»[a] = b«;»\nif (a) {}\n«;»(b as C).d()«;»\nreturn set«;»\ng() }",
    "a()«;»\n// @ts-ignore\nb()",
    "interface A { a: B<C>«;»\n b(): void«;»\n c?: D[]«;»\n [key: string]: E«;» }\nconst d = [] as const«;»\nf()",
    "class A { a = 1«;»\n #b«;»\n @c d!: E«;»\n f() {} }",
    "f(a, [b, ...c«,»], { d, ...e«,» }, ...g«,»)",
    'import { a«,» } from "a"\nenum B { C«,» }\nfunction f<\nT«,»\n>(a«,»): T {}\nx = (a, b«,») => [, a«,»]',
    "f(«(a)¦a» => «(b)¦b» => c, async «(d)¦d» => e, { g: «(h)¦h» => i })",
    "function f() { return «(\na\n)¦a» => b }",
    `x = { «'a'¦a»: 1, «"$b"¦$b»: 2, «'c-d'¦"c-d"»: 3 }`,
    "if (a)«\n¦ »b()\nelse«\n¦ »c()",
    "function f() { return «(\n»a &&\nb«\n)»«;» }\nx = «(»a ? b : c«)»«;»\ny = { a: «(»b || c«)», d: e => «(»f = e«)» }",
    "x = «(»a * b«)» / c + d - «(»e % f.g(h, i)«)»",
    "if («(»a < b && !c«)» || «(»d && e«)») f(a | «(»b & c«)»)",
  ],
  "a.jsx": [
    `x = <a b=«'c'¦"c"» d={«'e'¦"e"»} />«;»\nf()`,
    "x = «(\n»<a>{b && «(»<c />«)»}{d ? «(»<e>f</e>«)» : «(»<g />«)»}</a>«\n)»;",
  ],
  "a.py": [
    `f(«'a'¦"a"», «'it\\'s'¦"it's"», «U'b'¦"b"», «BR'\\d'¦rb"\\d"», «F'{c}'¦f"{c}"», «'''d\n'''¦"""d\n"""»)`,
    `x = «f'{{{a["b"]!r} {c:>3}'¦f"{{{a['b']!r} {c:>3}"»`,
    "f(a«,»)\nx = [a«,»], {b«,»}, (c, d«,»), e[f, g«,»], h()(i«,»), re.match(j«,»)",
    "from a import (b«,»)\ndef match(a, *b«,»):\n    return [lambda c, d: e«,»]",
    "from a import «(\n»b, c«,\n)»\nx = «(\n»a + b«\n)»\nif «(»a or b«)»:\n    assert «(»a«)», «(\n»'b'«\n)»\n    return «(»a if b else c«)»\n",
  ],
  "a.go": [
    "func f(a int«,\n») { g(a«,»)«; ¦\n»x := []int{1«,»}«;» }",
    'import "a"«;»\nfunc f() { i++«;»\nreturn«;»\n}«;»',
  ],
  "a.rs": [
    "fn f<T>(a: T«,») { g(a«,»); S { a«,» }; [a«,»]; (a, b«,»); match a { _ => 1«,» } }",
    "use a::{b«,»};\n/** ```\na\n``` */\nstruct S<\nT«,»\n> { a: T«,» }",
    "fn f<T>() where T: A«,» { if !g(a«,») {} }",
  ],
};

const DIFFERENT = {
  "a.ts": [
    `«'use\\x20strict'¦"use strict"»`,
    `f(«'a\\\\'¦"a"», «'b'¦"b"»)`,
    "f(«'${a}'¦`${a}`»)",
    `f(«'a\n¦"a"\n»)`,
    "f(`«'a'¦\"a\"»`)",
    `f(/«'a'¦"a"»/)`,
    `let a\n/«'b'¦"b"»/.test(c)`,
    `for await (a of b) /«'c'¦"c"»/.test(a)`,
    ...["(b)", "[b]", "`b`", "`${b}`", "+b", "-b", "/b/g", "<B>c"].map((next) => `a«;»\n${next}`),
    ...[
      "if (a)",
      "while (a)",
      "for (;;)",
      "for await (a of b)",
      "with (a)",
      "if (a) b; else",
      "a:",
    ].map((prefix) => `${prefix}«;»\nb()`),
    ...["if (a)", "if (a) b; else", "a:"].map((prefix) => `{ ${prefix}«;» }`),
    ...["get", "set", "static", "a = b; static get"].map(
      (word) => `class A { ${word}«;»\nb(c) {} }`,
    ),
    "a.do\n{}\nwhile (b)«;»\nc()",
    "a.if(b)«\n¦ »c()",
    "a«;» ++\nb",
    "a«;» b",
    "for (a«;¦\n»b; c) {}",
    "let«;»\na = 1",
    "function f() { return\nlet«;»\na = 1 }",
    "global«;»\na: {}",
    `x = {} / "/" + "a«; ¦;»b" + "/"`,
    "x = await«;»\nf()",
    "class A { a = b«;»\nin\nc }",
    "class A { a = b«;»\n*c() {} }",
    ...["public", "static", "out"].map((word) => `class A { ${word}«\n¦ »*b() {} }`),
    'export { a }«;»\nfrom\n"b"',
    "function f()«;»\n{}",
    'function f() { «;»"use strict" }',
    "if (a) {}«;»\nelse {}",
    "x = function () {}«;»\n(a)",
    "x =\nasync function f() {}«;»\n(a)",
    "x = class {}«;»\n[a]",
    "x = {}«;»\n[a]",
    "x = [«,»]",
    "x = [a,«,»]",
    "x = (a«,»)",
    "x = a[b«,»]",
    "x = { [a«,»]: b }",
    "interface A { b«;»\n(c): D }",
    "if (a«,») b",
    "if (a) { b«,» }",
    "x = `${a«,»}`",
    "function f(...a«,») {}",
    ";[...a«,»] = b",
    "x = (a): «(B)¦B» => c => d",
    "x = (a): () => «(B)¦B» => c => d",
    "function f() { return «(\na)¦\na» => b }",
    "x = «(a = 1)¦a = 1» => b",
    `switch (a) { case b, «"c"¦c»: d }`,
    `switch (a.enum) { case b, «"c"¦c»: d }`,
    `x = { [«"a"¦a»]: 1 }`,
    `x = { a: b ? «"c"¦c» : d }`,
    `x = { «"1e3"¦1e3»: 1 }`,
    `x = { «"a"¦a» }`,
    ...[
      "x = ?a, b?",
      "x = a => ?{}?",
      "x = ?a + b? * c",
      "x = a - ?b - c?",
      "x = a / -?b * c?",
      "x = ?a || b?.c",
      "x = ?a + b?\n(c)",
    ]
      .concat(
        "x = ?a || b? && c",
        "x = ?a * b? ** c",
        "x = !?a && b? || c",
        "f(() => ?a < b?, c > (d))",
        "x = ?a in b && c? + d",
      )
      .concat(
        "x = a + ?b * c in d?",
        "x = f?a * b? + c",
        "{ a: ?function () {}? }",
        "x = ?a = b * c? + d",
        "x = a && ?b && c?",
      )
      .map((text) => text.replace("?", "«(»").replace("?", "«)»")),
    "function f() { return «(»\na«)» }",
    ...["in", "instanceof"].map((word) => `x = «(»a || b«)»\n${word} c`),
    ...["x = a / <N>", "x = a / <N>-", "x = f<N>", "if (a) +"].map(
      (prefix) => `${prefix}«(»b * c«)»`,
    ),
    "f(a || «(»b && c < d«)», e > (g))",
  ],
  "a.tsx": [
    `x = <a b=«"\\'"¦"'"» />`,
    `x = <a>«'b'¦"b"»</a>`,
    "x = <a>b«;»</a>",
    "x = <a b={c«,»} />",
  ],
  "a.py": [
    `x = «r'\\''¦r"'"»`,
    `x = «b¦»"a"`,
    `x = «f¦»"{a}"`,
    `x = «r¦»"\\n"`,
    `x = «f'{a["b"]=}'¦f"{a['b']=}"»`,
    ...["{{?a?}}", "{a:?<?}", "{a:{b}?<?}", "{a} ?b?", "{???a? b ?c???}"].map(
      (body) => `x = f«"""${body.replaceAll("?", "'")} """¦'''${body.replaceAll("?", '"')} '''»`,
    ),
    `x = «t'{a["b"]}'¦t"{a['b']}"»`,
    `x = «'a\n¦"a"\n»`,
    `x = «'''a''¦"a"»`,
    `def f():\n    '''\n    >>> f()\n    "«\\»"a"'''\n`,
    ...["x =", "x = a in", "return", "x = await", "assert", "x = a if b else", "x = a, "].map(
      (prefix) => `${prefix} (b«,»)`,
    ),
    ...["a", "a()", "a[0]", "'a'", "None", "...", "match"].map((prefix) => `x = ${prefix}[b«,»]`),
    "'a«'»\n",
    "f((a«,»))",
    "x = (lambda a, b: c«,»)",
    "x = a[lambda b, c: d«,»]",
    "x = a«,»\n",
    "for (a«,») in b: pass",
    "match (a«,»):\n    case b: pass",
    "match a:\n    case (b«,»): pass",
    "f(a for a in b«,»)",
    ...[
      "assert ?a, b?",
      "x = ?a for a in b?",
      "x = ?a + b? * c",
      "if a in ?b or c?: pass",
      "x = ??",
      "f(a=?b, c?)",
      "x = a, ?b, c?",
    ]
      .concat(
        "x = lambda: a if ?b if c else d? else e",
        "x = f?a?",
        "x = ?a := b?",
        "return ?yield?",
        "x = ?*a?",
        "x = ?a\n+ b?",
      )
      .map((text) => text.replace("?", "«(»").replace("?", "«)»")),
    "f(a,«,»)",
    "f(«,»)",
  ],
  "a.go": ["f(a«,»\n)", "for «;¦\n» a; b {}", "f(«'a'¦\"a\"»)", "a«;» (b)", "f(«,»)"],
  "a.rs": [
    ...["let a =", "return", "a >", "&mut", "break 'a", "for a in", "match"].map(
      (prefix) => `fn f() { ${prefix} (b«,») }`,
    ),
    "struct S(pub (A«,»));",
    "struct S(pub(crate) (A«,»));",
    "type A = (B<C, D>«,»);",
    "fn f() { g((|a, b| c«,»)) }",
    "fn f() { g(a«,» { b }) }",
    "fn f() { m!(a«,») }",
    "fn f() { yeet!(a, b«,») }",
    "fn f() { a;«,» }",
    "fn f() { m! { g([a«,»]) } }",
    "macro_rules! m { (a, b«,») => {} }",
    "#[a(b«,»)]\nfn f() {}",
    "#![a(b«,»)]",
    `fn f() { g(«'a'¦"a"») }`,
    "fn f() { a«;» }",
  ],
};

const createRows = (table) =>
  Object.entries<string[]>(table).flatMap(([path, texts]) => texts.map((text) => [path, text]));
const expandVersions = (text): [string, string] => [
  text.replace(/«([^¦»]*)¦?([^»]*)»/g, "$1"),
  text.replace(/«([^¦»]*)¦?([^»]*)»/g, "$2"),
];

test.each(createRows(EQUIVALENT))(
  "%s: the two versions of %j differ only in formatting",
  (path, text) => {
    expect(isTriviaOnlyChange(path, ...expandVersions(text))).toBe(true);
  },
);

test.each(createRows(DIFFERENT))("%s: the two versions of %j differ in code", (path, text) => {
  expect(isTriviaOnlyChange(path, ...expandVersions(text))).toBe(false);
});

import { expect, test } from "bun:test";
import { createCaseRunner } from "./equivalence-cases.ts";

const { compareCase, testAccepted, testRejected, testSuppressions } =
  createCaseRunner("shop/cart.py");
const TYPED = "def f(a«|: int»):\n  return a";

testAccepted([
  [
    "a cast beside a local with the module's name",
    "import typing as t\ndef g(t): ...\nx = «a|t.cast(t.Callable[..., tuple[()]], a)»",
  ],
  [
    "annotations",
    "def f(a«|: int», b«|: str | None» = None, *c«|: int»)«| -> list[int]»:\n  return [a]",
  ],
  [
    "Optional to a union",
    '"""Doc."""\n«from typing import Optional¦from __future__ import annotations»\ndef f(a: «Optional[int]¦int | None»):\n  return a',
  ],
  [
    "a type from another module",
    "from «typing|collections.abc» import Iterable\ndef f(a: Iterable[int]):\n  return a",
  ],
  [
    "variable annotations",
    "N«|: int» = 1\nclass A:\n«|  size: int\n»  def f(self):\n    self.x«|: int» = 1\n«|    y: int\n»    y = 2\n    return y",
  ],
  [
    "a TYPE_CHECKING block",
    '«|from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n  from .tax import Tax\n»def f(a«|: "Tax"»):\n  return a',
  ],
  ["a cast", "«|import typing as t\n»def f(a):\n  return «a.b|t.cast(int, a.b)» + 1"],
  [
    "overloads",
    "«|from typing import overload\n@overload\ndef f(a: int) -> int: ...\n@overload\ndef f(a: str) -> str: ...\n»def f(a):\n  return a",
  ],
  [
    "a type variable",
    '«|from typing import TypeVar\nT = TypeVar("T", bound=int)\n»def f(a«|: T»):\n  return a',
  ],
  [
    "the variance of a type variable",
    'from typing import Generic, TypeVar\n«T = TypeVar("T")|_T = TypeVar("_T", covariant=True)»\nclass A(Generic[«T|_T»]): ...',
  ],
  ["a directive with a reason", "x = g()«|  # type: ignore[misc]  # the stub is wrong»"],
  [
    "the value of an alias",
    "from typing import Union\nKey = Union[int, «str|bytes»]\ndef f(a: Key):\n  return a",
  ],
  [
    "annotations under standard decorators",
    "class A:\n  @property\n  def x(self)«| -> int»:\n    return 1\n  @x.setter\n  def x(self, v«|: int»):\n    print(self.x)",
  ],
  [
    "a method of a dataclass",
    "from dataclasses import dataclass\n@dataclass\nclass A:\n  x: int\n  def f(self)«| -> int»:\n    return 1",
  ],
  ["a local", 'def f(a):\n  «t|total» = a.t\n  return g(t=«t|total»), f"{«t|total»:>3} t"'],
  [
    "loop, with and except targets",
    "def f(a):\n  for «i|j», k in a:\n    with k as «h|g»:\n      print(«i|j», «h|g»)",
  ],
  [
    "a comprehension and a key function",
    "def f(a):\n  return sorted([«x|y» for «x|y» in a if «x|y»], key=lambda «v|w»: «v|w».x)",
  ],
  [
    "a private function and its parameter",
    "def «_a|_b»(«x|y»):\n  return «x|y»\ndef f():\n  return «_a|_b»(1)",
  ],
  [
    "a private method",
    "class A:\n  def «_a|_b»(self):\n    return 1\n  def f(self):\n    return self.«_a|_b»()",
  ],
  ["a private constant", "«_A|_B» = 1\ndef f():\n  return «_A|_B»"],
  [
    "moved functions",
    "«def a():\n  return 1\n|»def b():\n  return 2\n«|def a():\n  return 1\n»X = a()",
  ],
  [
    "moved methods",
    "class A:\n«  def a(self):\n    return 1\n|»  def b(self):\n    return 2\n«|  def a(self):\n    return 1\n»X = 1",
  ],
  [
    "sorted and split imports",
    "«import sys, os\nfrom .tax import b, a|import os\nimport sys\nfrom .tax import (\n  a,\n  b,\n)»\nprint(os, sys, a, b)",
  ],
  ["unused imports", "«import os\n|»from .tax import Rate«, Zone|»\nprint(Rate)"],
  ["dead private code", "«_N = 3\ndef _old(a):\n  return a * _N\n|»def f():\n  return 1"],
  ["scoped directives", "x = g()«|  # type: ignore[attr-defined]  # noqa: E501»"],
  [
    "modernized syntax",
    'class A«(object)|»:\n  «pass|"""Doc."""»\nx = («"a" "b"|"ab"», «1000000|1_000_000»)',
  ],
]);

testRejected([
  [
    "a call in the default of an overload",
    "from typing import overload\n«|@overload\ndef f(a=g()): ...\n»def f(a): ...",
  ],
  ["an empty block", "def f():\n«  pass\n|»x = 1"],
  ["a misindented statement", "def f():\n  x = 1\n«|    pass»"],
  ["a late future import", "«|import os\n»from __future__ import annotations\nx = 1"],
  ["a malformed annotation", "def f(a«|: int str»):\n  return a"],
  [
    "a cast that a parameter shadows",
    "from typing import cast\ndef f(cast):\n  return «cast(int, a)|a»",
  ],
  [
    "an alias that another file passes",
    "from typing import Union\nKey = Union[int, «str|bytes»]",
    { "b.py": "from shop.cart import Key\ncheck(1, Key)" },
  ],
  [
    "a mixin of an unknown base",
    "class M:\n  x: «int|str»",
    { "m.py": "class A(M, Document): ..." },
  ],
  ["a dataclass field", "from dataclasses import dataclass\n@dataclass\nclass A:\n  x«|: int» = 1"],
  ["a Pydantic field", "from pydantic import BaseModel\nclass A(BaseModel):\n  x: «int|str»"],
  [
    "a field of an indirect model",
    "from .base import Base\nclass B(Base):\n  pass\nclass A(B):\n  x: «int|str»",
  ],
  [
    "a NamedTuple field",
    "from typing import NamedTuple\nclass A(NamedTuple):\n  x: int\n«|  y: int»",
  ],
  [
    "a mixin of a model",
    "class M:\n  x: «int|str»",
    { "m.py": "from pydantic import BaseModel\nclass A(M, BaseModel): ..." },
  ],
  [
    "a class passed to dataclass",
    "from dataclasses import dataclass\nclass A:\n  x«|: int» = 1\nA = dataclass(A)",
  ],
  ["a decorated function", `@app.get("/")\n${TYPED}`],
  ["a decorator with a standard name", `from .web import cache\n@cache\n${TYPED}`],
  ["a function passed to a library", `${TYPED}\ntyper.run(f)`],
  [
    "a dependency of another file",
    TYPED,
    { "api.py": "from fastapi import Depends\nx = Depends(f)" },
  ],
  ["a file that reads hints", `from typing import get_type_hints\n${TYPED}`],
  ["a call in an annotation", "def f(a«|: g()»):\n  return a"],
  ["an undefined name in an annotation", "def f(a«|: Tax»):\n  return a"],
  ["a forward reference", "class A:\n  def f(self)«| -> A»:\n    return self"],
  [
    "eager annotations of a type-only import",
    "«from __future__ import annotations\n|»from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n  from .tax import Tax\ndef f(a: Tax):\n  return a",
  ],
  [
    "a used import moved to TYPE_CHECKING",
    "from typing import TYPE_CHECKING\n«|if TYPE_CHECKING:\n  »import os\nprint(os)",
  ],
  ["a redefined TYPE_CHECKING", "TYPE_CHECKING = True\nif TYPE_CHECKING:\n  x = «1|2»"],
  [
    "the else of TYPE_CHECKING",
    "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n  x = 0\nelse:\n  x = «1|2»",
  ],
  ["a bare annotation that makes a local", "x = 1\ndef f():\n«|  x: int\n»  return x"],
  ["a cast that groups", "from typing import cast\nx = «cast(int, a + b)|a + b» * 2"],
  ["a cast of another library", "from ctypes import cast\nx = «cast(int, a)|a»"],
  [
    "an alias that is used at run time",
    "from typing import Union\nKey = Union[int, «str|bytes»]\nx = isinstance(1, Key)",
  ],
  ["a default value", "def f(a: int = «1|2»):\n  return a"],
  ["a public parameter", "def f(«a|b»):\n  return «a|b»"],
  ["a parameter that is passed by keyword", "def _f(«a|b»):\n  return «a|b»\n_f(a=1)"],
  ["a lambda's parameter", "def f():\n  return lambda «a|b»: «a|b»"],
  ["a renamed keyword argument", "def f():\n  «a|b» = 1\n  return g(«a|b»=«a|b»)"],
  ["a captured global", "def f():\n  «a|b» = 1\n  return «a|b» + b"],
  ["a name captured by a comprehension", "def f(c):\n  «a|b» = 1\n  return [«a|b» for b in c]"],
  ["the iterable of a comprehension", "x = [«a|b» for «a|b» in «a|b»]"],
  ["a global statement", "def f():\n  global «a|b»\n  «a|b» = 1"],
  ["a local that locals() sees", "def f():\n  «a|b» = 1\n  return locals()"],
  ["a stale f-string", 'def f():\n  «a|b» = 1\n  return f"{a}"'],
  ["a stale slice in an f-string", 'def f(s):\n  «a|b» = 1\n  return f"{s[0:a]}"'],
  ["a self-documenting f-string", 'def f():\n  «a|b» = 1\n  return f"{«a|b»=}"'],
  ["an attribute of a local class", "def f():\n  «a|b» = 1\n  class A:\n    «a|b» = 2\n  return A"],
  ["a local import", "def f():\n  «a|b» = None\n  import «a|b»\n  return «a|b»"],
  [
    "a private name that another file imports",
    "def «_a|_b»():\n  return 1",
    { "b.py": "from shop.cart import _a" },
  ],
  ["an override of a private method", "class A(B):\n  def «_a|_b»(self):\n    return 1"],
  ["a private attribute", "class A:\n  def f(self):\n    self.«_a|_b» = 1"],
  ["a function moved past its use", "«def a():\n  return 1\n|»X = a()\n«|def a():\n  return 1\n»"],
  ["swapped redefinitions", "def a():\n  return «1|2»\ndef a():\n  return «2|1»"],
  ["swapped routes", "«@r\ndef a(): ...\n|»@r\ndef b(): ...\n«|@r\ndef a(): ...»"],
  ["swapped enum members", "class A(Enum):\n  «X = 1\n  Y = 2|Y = 2\n  X = 1»"],
  [
    "a method moved out of its class",
    "class A:\n  x = 1\n«  def f(self):\n    return 1|def f(self):\n  return 1»",
  ],
  ["a dedented statement", "if a:\n  b()\n«  |»c()"],
  ["a side-effect import", "«import shop.signals\n|»x = 1"],
  ["a side-effect submodule", "from shop import Rate«, signals|»\nprint(Rate)"],
  ["a moved side-effect import", "«import patch\nimport lib|import lib\nimport patch»\nprint(lib)"],
  ["swapped imports of one name", "from «a|b» import X\nfrom «b|a» import X\nprint(X)"],
  ["an import in __all__", '«from os import sep\n|»__all__ = ["sep"]'],
  ["an import that a test patches", "«import time\n|»x = 1", { "t.py": 'patch("shop.cart.time")' }],
  [
    "a function that getattr finds",
    'class A:\n«  def _on_add(self): ...\n|»  def f(self, n):\n    getattr(self, "_on_" + n)()',
  ],
  ["a registered private function", "«@register\ndef _a(): ...\n|»x = 1"],
  ["a public function", "«def a(): ...\n|»x = 1"],
  ["a blanket directive", "«|# mypy: ignore-errors\n»x = 1"],
  ["a joined octal escape", 'x = «"\\1" "2"|"\\12"»'],
]);

test("only the line with a real change remains beside a type edit", () => {
  const text = "def f(a«|: int»)«| -> int»:\n  «b|c» = a\n  return «b|c» «+|-» 1";
  expect(compareCase(text)).toEqual({
    kinds: ["rename", "types"],
    addedLines: [3],
    removedLines: [3],
  });
});

testSuppressions([
  ["a coverage directive beside a scoped one", "x = g()«|  # noqa: E501  # pragma: no cover»"],
  ["a directive with no rule", "«|# type: ignore\n»x = 1"],
]);

testRejected([
  ["a cast around `not`", "from typing import cast\nx = «cast(int, not (a))|not (a)» + 1"],
  [
    "a cast around `await`",
    "from typing import cast\nasync def f():\n  return «cast(int, await (a))|await (a)».b",
  ],
  [
    "a private method that `getattr` may find",
    "class A:\n  «def _run(self): return 1\n  |»def f(self, n): return getattr(self, n)",
  ],
  [
    "the annotation of a handler in a list",
    "import fastapi\ndef f(x: «int|str»): pass\nHANDLERS = [f]",
  ],
]);

testAccepted(
  [
    "type: ignore",
    "pyright: ignore",
    "ty: ignore",
    "pyrefly: ignore",
    "noqa",
    "nosec",
    "NOSONAR",
  ].map((directive) => [`${directive} on one line`, `x = g()«|  # ${directive}»`]),
);

testSuppressions(
  ["pyright: ignore", "ruff: noqa", "flake8: noqa"].map((directive) => [
    `${directive} on a line of its own`,
    `«|# ${directive}\n»x = 1`,
  ]),
);
testSuppressions([["a file-wide directive after code", "x = 1«|  # flake8: noqa»"]]);

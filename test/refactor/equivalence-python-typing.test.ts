import { createCaseRunner } from "./equivalence-cases.ts";

const { testAccepted, testRejected } = createCaseRunner("shop/cart.py");
const PROTOCOL =
  "class Sized(Protocol):\n  name: str\n  def size(self, a: int = ...) -> int: ...\n";

testAccepted([
  [
    "another alias of typing",
    "import typing«| as t»\nclass A(«typing|t».NamedTuple):\n  a: «typing|t».Any = 1",
  ],
  [
    "a member of typing that is imported by name",
    "«import typing|from typing import NamedTuple»\nclass A(«typing.|»NamedTuple):\n  a: int",
  ],
  [
    "a protocol that only annotations use",
    `«|from typing import Protocol\n${PROTOCOL}»def f(a«|: Sized»):\n  return a`,
  ],
]);

testRejected([
  [
    "an alias of typing that is not imported",
    "import typing«| as t»\nclass A(typing.NamedTuple): ...",
  ],
  ["another member of typing", "from typing import «List|Set» as A\nx = f(A)"],
  [
    "a member of typing_extensions for one of typing",
    "from «typing|typing_extensions» import NamedTuple\nclass A(NamedTuple): ...",
  ],
  [
    "a protocol that a class extends",
    "from typing import Protocol\nclass P(Protocol):\n  def «f|g»(self): ...\nclass A(P): ...",
  ],
  [
    "a protocol with a method body",
    "from typing import Protocol\nclass P(Protocol):\n  def f(self):\n    return «1|2»",
  ],
  [
    "a protocol that another file extends",
    "from typing import Protocol\nclass Sized(Protocol):\n  def «f|g»(self): ...",
    { "other.py": "from shop.cart import Sized\nclass A(Sized): ...\n" },
  ],
]);

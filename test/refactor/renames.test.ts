import { describe, expect, test } from "bun:test";
import { detectRenames, replaceEverywhere } from "./rename-trees.ts";

/** A label that ends with "?" is a doubtful rename. */
function testCases(files, cases) {
  test.each(cases)("%s", (_, changes, labels, differing = []) => {
    const [extraFiles, headChanges] = Array.isArray(changes) ? changes : [{}, changes];
    const base = { ...files, ...extraFiles };
    const result = detectRenames(
      base,
      typeof headChanges === "function" ? headChanges(base) : headChanges,
    );
    expect({ labels: result.labels.toSorted(), differing: result.differing }).toEqual({
      labels,
      differing,
    });
  });
}

/** Applies each `[from, to]` to every path and text. */
const replace =
  (...pairs) =>
  (files) =>
    pairs.reduce((result, [from, to]) => replaceEverywhere(result, from, to), files);
const replaceThen = (pairs, getChanges) => (files) => {
  const replaced = replace(...pairs)(files);
  return { ...replaced, ...getChanges(replaced) };
};

describe("JavaScript", () => {
  const TAX = "export function addTax(cents: number): number {\n  return round(cents * RATE);\n}\n";
  const PRICE = `import { round } from "./math";\n\nconst RATE = 1.2;\n\n${TAX}\nexport const getTotal = (items) => addTax(items.length * 100) + 5;\n`;
  const FILES = {
    "src/math.ts": "export const round = (value) => Math.round(value);\n",
    "src/price.ts": PRICE,
    "src/index.ts": 'export * from "./price";\n',
    "src/cart.ts":
      'import { addTax } from "./index";\nexport const createCart = () => ({ tax: addTax(1) });\n',
    "test/price.test.ts":
      'import * as price from "../src/price";\nimport { addTax, getTotal } from "../src/price";\nvi.mock("../src/price", () => ({ addTax: vi.fn() }));\nvi.spyOn(price, "addTax");\ntest("addTax", () => expect(price.addTax(1)).toBe(addTax(getTotal([]))));\n',
  };
  const renameTax = [/(?<!test\(")addTax/g, "applyTax"];
  const movePrice = [[/\/price(?=\.ts|")/g, "/billing/price"]];
  const fixMovedImport = (files) => ({
    "src/billing/price.ts": files["src/billing/price.ts"].replace("./math", "../math"),
  });
  const CLASS = {
    "src/queue.ts":
      "export class Queue {\n  countItems() {\n    return this.items.length;\n  }\n  size() {\n    return this.countItems() + 1;\n  }\n}\n",
    "src/use.ts":
      'import { Queue } from "./queue";\nexport const run = () => new Queue().countItems() + new Queue().size();\n',
  };

  test("returns the base itself if nothing was renamed", () => {
    const result = detectRenames(FILES, {
      "src/price.ts": PRICE.replace("1.2", "1.3"),
      "src/new.ts": "export const a = 1;",
    });
    expect(result.tree).toBe(result.original);
  });

  test("lists the lines of a doubtful rename", () => {
    const files = { ...FILES, "app.yml": "handler: src/price.addTax" };
    const { doubtfulLines } = detectRenames(files, { ...replace(renameTax)(FILES) });
    expect(doubtfulLines.get("src/price.ts")).toEqual({
      addedLines: [5, 6, 7, 9],
      removedLines: [5, 6, 7, 9],
    });
  });

  testCases(FILES, [
    [
      "an export, through a barrel, a namespace and mocks",
      replace(renameTax),
      ["addTax > applyTax"],
    ],
    [
      "a stale reference in an unchanged file",
      replaceThen([renameTax], () => ({ "src/cart.ts": FILES["src/cart.ts"] })),
      ["addTax > applyTax"],
      ["src/cart.ts"],
    ],
    [
      "a rename with an edit",
      replace(renameTax, ["cents * RATE", "cents / RATE"]),
      ["addTax > applyTax"],
      ["src/price.ts"],
    ],
    [
      "a member of another object with the same name",
      replace([/(?<!Math\.)round/g, "roundCents"]),
      ["round > roundCents?"],
    ],
    [
      "a library member that changes with a rename",
      replace(["round", "floor"]),
      ["round > floor?"],
    ],
    [
      "a shorthand key that changes with it",
      [
        { "src/api.ts": 'import { addTax } from "./price";\nexport const api = { addTax };\n' },
        replace(renameTax),
      ],
      ["addTax > applyTax"],
      ["src/api.ts"],
    ],
    [
      "a shorthand key that is kept",
      [
        { "src/api.ts": 'import { addTax } from "./price";\nexport const api = { addTax };\n' },
        replace(renameTax, ["= { applyTax }", "= { addTax: applyTax }"]),
      ],
      ["addTax > applyTax"],
    ],
    ["a capture", replace([/(?<!test\(")addTax/g, "items"]), ["addTax > items?"]],
    [
      "a swap",
      replace(["addTax", "TEMP"], ["getTotal", "addTax"], ["TEMP", "getTotal"]),
      [],
      ["src/cart.ts", "src/price.ts", "test/price.test.ts"],
    ],
    [
      "a call changed to another function",
      { "src/cart.ts": FILES["src/cart.ts"].replaceAll("addTax", "getTotal") },
      [],
      ["src/cart.ts"],
    ],
    [
      "a name that a string looks up",
      [
        { "src/run.ts": 'export const NAME = "addTax";\n' },
        replaceThen([renameTax], () => ({ "src/run.ts": 'export const NAME = "addTax";\n' })),
      ],
      ["addTax > applyTax?"],
    ],
    [
      "an export that nothing imports",
      replace(["createCart", "makeCart"]),
      ["createCart > makeCart"],
    ],
    [
      "a route's method",
      [{ "src/route.ts": "export const GET = () => 1;\n" }, replace(["GET", "POST"])],
      [],
      ["src/route.ts"],
    ],
    ["a method", [CLASS, replace(["countItems", "getItemCount"])], ["countItems > getItemCount"]],
    ["a method with a common name", [CLASS, replace(["size", "count"])], ["size > count"]],
    [
      "a method of a receiver whose type is unknown",
      [
        { ...CLASS, "src/other.ts": "export const f = (a) => a.size();\n" },
        replace(["size", "count"]),
      ],
      ["size > count?"],
    ],
    [
      "a method renamed to toJSON",
      [CLASS, replace(["countItems", "toJSON"])],
      [],
      ["src/queue.ts", "src/use.ts"],
    ],
    [
      "a class and its method",
      [CLASS, replace(["countItems", "getItemCount"], ["Queue", "Stack"])],
      ["Queue > Stack", "countItems > getItemCount"],
    ],
    [
      "CommonJS",
      [
        {
          "lib/a.js": "function sumAll(a) { return a + 1; }\nmodule.exports = { sumAll };\n",
          "lib/b.js":
            'const { sumAll } = require("./a");\nconst a = require("./a");\nsumAll(a.sumAll(require("./a").sumAll(1)));\n',
        },
        replace(["sumAll", "addAll"]),
      ],
      ["sumAll > addAll"],
    ],
    [
      "a moved module",
      replaceThen(movePrice, fixMovedImport),
      ["src/price.ts > src/billing/price.ts"],
    ],
    [
      "a move with an edit",
      replaceThen([...movePrice, ["1.2", "1.3"]], fixMovedImport),
      ["src/price.ts > src/billing/price.ts"],
      ["src/billing/price.ts"],
    ],
    [
      "a move that redirects an import",
      replaceThen(movePrice, () => ({
        "src/billing/math.ts": "export function round() { throw 0 }",
      })),
      ["src/price.ts > src/billing/price.ts"],
      ["src/billing/math.ts", "src/billing/price.ts"],
    ],
    [
      "a move that leaves a stale import",
      replaceThen(movePrice, (files) => ({
        ...fixMovedImport(files),
        "src/index.ts": FILES["src/index.ts"],
      })),
      ["src/price.ts > src/billing/price.ts"],
      ["src/index.ts"],
    ],
    [
      "a moved route",
      [{ "src/pages/a.ts": "export default () => 1;\n" }, replace(["pages/a", "pages/b"])],
      ["src/pages/a.ts > src/pages/b.ts?"],
    ],
    [
      "a deleted test and an unrelated new one",
      [
        { "test/a.test.ts": 'import "../src/math";\ntest("a", () => expect(round(1)).toBe(1));\n' },
        {
          "test/a.test.ts": undefined,
          "test/b.test.ts": 'import "../src/math";\ntest("b", () => expect(round(2)).toBe(2));\n',
        },
      ],
      [],
      ["test/a.test.ts", "test/b.test.ts"],
    ],
    [
      "source moved to the test side",
      { "src/cart.ts": undefined, "test/cart.ts": FILES["src/cart.ts"] },
      [],
      ["src/cart.ts", "test/cart.ts"],
    ],
    [
      "a moved test, with its snapshot and the path of its fixture",
      [
        {
          "test/a.test.ts": 'import "../src/math";\ntest("a", () => read("./data.json"));\n',
          "test/data.json": "1",
          "test/__snapshots__/a.test.ts.snap": "1",
        },
        {
          "test/a.test.ts": undefined,
          "test/__snapshots__/a.test.ts.snap": undefined,
          "test/unit/a.test.ts":
            'import "../../src/math";\ntest("a", () => read("../data.json"));\n',
          "test/unit/__snapshots__/a.test.ts.snap": "1",
        },
      ],
      [
        "test/__snapshots__/a.test.ts.snap > test/unit/__snapshots__/a.test.ts.snap",
        "test/a.test.ts > test/unit/a.test.ts",
      ],
    ],
    ...[
      ["a declaration moved to a new module", "1.2", []],
      ["a declaration edited during its move", "1.3", ["src/tax.ts"]],
    ].map(([title, rate, differing]) => [
      title,
      [
        {
          "test/price.test.ts":
            'import { addTax, getTotal } from "../src/price";\naddTax(getTotal());\n',
        },
        {
          "src/tax.ts": `import { round } from "./math";\n\nconst RATE = ${rate};\n\n${TAX}`,
          "src/price.ts": `import { addTax } from "./tax";\n${PRICE.slice(PRICE.indexOf("\nexport const"))}`,
          "src/index.ts": 'export * from "./price";\nexport * from "./tax";\n',
          "test/price.test.ts":
            'import { getTotal } from "../src/price";\nimport { addTax } from "../src/tax";\naddTax(getTotal());\n',
        },
      ],
      ["RATE: src/price.ts > src/tax.ts", "addTax: src/price.ts > src/tax.ts"],
      differing,
    ]),
    [
      "a declaration moved to where its dependency means something else",
      [
        {
          "src/a.ts": "const LIMIT = 1;\nexport const isLow = (n) => n < LIMIT;\n",
          "src/b.ts": "const LIMIT = 9;\n",
        },
        {
          "src/a.ts": "const LIMIT = 1;\n",
          "src/b.ts": "const LIMIT = 9;\nexport const isLow = (n) => n < LIMIT;\n",
        },
      ],
      ["isLow: src/a.ts > src/b.ts?"],
      ["src/b.ts"],
    ],
  ]);
});

describe("Python", () => {
  const TAX = "def add_tax(cents):\n    return math.floor(cents * 1.2)\n";
  const TOTAL =
    'def get_total(items):\n    """Calls add_tax."""\n    return f"{add_tax(len(items))}"\n';
  const FILES = {
    "shop/__init__.py": 'from .price import add_tax\n\n__all__ = ["add_tax"]\n',
    "shop/price.py": `import math\n\n\n${TAX}\n\n${TOTAL}`,
    "shop/cart.py":
      "from . import price\n\n\ndef create_cart():\n    return price.add_tax(cents=1)\n",
    "tests/test_a.py":
      'import shop.price\nfrom shop import add_tax\n\n\n@patch("shop.price.add_tax")\ndef test_a(mock):\n    assert shop.price.add_tax(1) == add_tax(1)\n',
  };
  testCases(FILES, [
    ["a function", replace(["add_tax", "apply_tax"]), ["add_tax > apply_tax"]],
    [
      "a parameter, which callers pass by keyword",
      replace(["cents", "amount"]),
      [],
      ["shop/cart.py", "shop/price.py"],
    ],
    [
      "a decorated function",
      [
        { "shop/price.py": FILES["shop/price.py"].replace("def add", "@cli.command()\ndef add") },
        replace(["add_tax", "apply_tax"]),
      ],
      ["add_tax > apply_tax?"],
    ],
    ["a module", replace(["price", "pricing"]), ["shop/price.py > shop/pricing.py"]],
    [
      "a package",
      [{ "main.py": "import shop.cart\nshop.cart.create_cart()\n" }, replace(["shop", "store"])],
      [
        "shop/__init__.py > store/__init__.py",
        "shop/cart.py > store/cart.py",
        "shop/price.py > store/price.py",
      ],
    ],
    [
      "a module moved into a new package",
      replaceThen(
        [
          [/(?<=[./])price(?=[ .\n])/g, "billing.price"],
          ["from . import price", "from .billing import price"],
        ],
        (files) => ({
          "shop/billing.price.py": undefined,
          "shop/billing/__init__.py": "",
          "shop/billing/price.py": files["shop/billing.price.py"],
        }),
      ),
      ["shop/price.py > shop/billing/price.py"],
    ],
    [
      "a function moved to a new module",
      replaceThen([[/price(?!\.py)/g, "tax"]], () => ({
        "shop/tax.py": `import math\n\n\n${TAX}`,
        "shop/price.py": `from .tax import add_tax\n\n\n${TOTAL}`,
      })),
      ["add_tax: shop/price.py > shop/tax.py"],
    ],
  ]);
});

describe("Go", () => {
  const FORMAT =
    "func (i Item) formatLabel() string {\n\treturn fmt.Sprint(i.Name, i.unitCents)\n}\n";
  const PRICE =
    "type Item struct {\n\tName string\n\tunitCents int\n}\n\nfunc AddTax(cents int) int {\n\treturn cents * 12 / 10\n}\n";
  const FILES = {
    "go.mod": "module example.com/shop\n",
    "price/item.go": `package price\n\nimport "fmt"\n\n${PRICE}\n${FORMAT}`,
    "price/item_test.go":
      'package price\n\nimport "testing"\n\nfunc TestA(t *testing.T) {\n\tt.Log(AddTax(1), Item{unitCents: 1}.formatLabel())\n}\n',
    "main.go":
      'package main\n\nimport (\n\t"os"\n\n\t"example.com/shop/price"\n)\n\nfunc main() {\n\tos.Exit(price.AddTax(1))\n}\n',
  };
  testCases(FILES, [
    ["a function", replace(["AddTax", "ApplyTax"]), ["AddTax > ApplyTax"]],
    [
      "an unexported method and field",
      replace(["formatLabel", "formatTitle"], ["unitCents", "unitPrice"]),
      ["formatLabel > formatTitle", "unitCents > unitPrice"],
    ],
    ["an exported field, which encoders read", replace(["Name", "Title"]), [], ["price/item.go"]],
    [
      "a method renamed to String",
      replace(["formatLabel", "String"]),
      [],
      ["price/item.go", "price/item_test.go"],
    ],
    [
      "a package",
      replace(["price", "billing"]),
      ["price/item.go > billing/item.go", "price/item_test.go > billing/item_test.go"],
    ],
    [
      "a file that gains a build constraint",
      replace(["item.go", "item_windows.go"]),
      ["price/item.go > price/item_windows.go?"],
    ],
    [
      "a method moved within its package",
      {
        "price/item.go": `package price\n\n${PRICE}`,
        "price/label.go": `package price\n\nimport "fmt"\n\n${FORMAT}`,
      },
      ["formatLabel: price/item.go > price/label.go"],
    ],
  ]);
});

describe("Rust", () => {
  const TAX = "pub fn add_tax(cents: u32) -> u32 {\n    cents * RATE / 10\n}\n";
  const REST =
    "pub struct Item;\n\nimpl Item {\n    pub fn unit_cents(&self) -> u32 {\n        add_tax(1)\n    }\n}\n\n#[cfg(test)]\nmod tests {\n    use super::*;\n    #[test]\n    fn adds() {\n        assert_eq!(add_tax(1), Item.unit_cents());\n    }\n}\n";
  const FILES = {
    "Cargo.toml": '[package]\nname = "shop"\n',
    "src/lib.rs":
      "pub mod price;\n\npub fn run() -> u32 {\n    price::add_tax(1) + crate::price::add_tax(2)\n}\n",
    "src/price.rs": `const RATE: u32 = 12;\n\n${TAX}\n${REST}`,
    "tests/a.rs":
      "use shop::price::{add_tax, Item};\n\n#[test]\nfn works() {\n    assert_eq!(add_tax(1), Item.unit_cents());\n}\n",
  };
  testCases(FILES, [
    ["a function", replace(["add_tax", "apply_tax"]), ["add_tax > apply_tax"]],
    [
      "a type and its method",
      replace(["Item", "Product"], ["unit_cents", "unit_price"]),
      ["Item > Product", "unit_cents > unit_price"],
    ],
    [
      "a type that a macro reads",
      [
        {
          "src/price.rs": FILES["src/price.rs"].replace(
            "pub struct",
            "#[derive(Serialize)]\npub struct",
          ),
        },
        replace(["Item", "Product"]),
      ],
      ["Item > Product?"],
    ],
    ["a module", replace(["price", "pricing"]), ["src/price.rs > src/pricing.rs"]],
    [
      "a module moved under a new parent",
      replaceThen(
        [
          ["price::", "billing::price::"],
          ["mod price", "mod billing"],
          ["price.rs", "billing/price.rs"],
        ],
        () => ({ "src/billing/mod.rs": "pub mod price;\n" }),
      ),
      ["src/price.rs > src/billing/price.rs"],
    ],
    [
      "a function moved to a new module",
      replaceThen(
        [
          ["price::add", "tax::add"],
          ["mod price;", "mod price;\npub mod tax;"],
          ["price::{add_tax, Item};", "price::Item;\nuse shop::tax::add_tax;"],
        ],
        () => ({
          "src/tax.rs": `const RATE: u32 = 12;\n\n${TAX}`,
          "src/price.rs": `use crate::tax::add_tax;\n\n${REST}`,
        }),
      ),
      ["RATE: src/price.rs > src/tax.rs", "add_tax: src/price.rs > src/tax.rs"],
    ],
  ]);
});

describe("Java", () => {
  const [MAIN, TEST] = ["src/main/java/shop", "src/test/java/shop"];
  const FILES = {
    [`${MAIN}/Price.java`]:
      "package shop;\n\npublic class Price {\n  public Price() {}\n  public static int addTax(int cents) { return cents * Rates.TAX_RATE; }\n  public int getCents() { return addTax(1); }\n}\n",
    [`${MAIN}/Rates.java`]:
      "package shop;\n\npublic class Rates {\n  public static final int TAX_RATE = 2;\n}\n",
    [`${TEST}/PriceTest.java`]:
      "package shop;\n\nimport static shop.Price.addTax;\n\nclass PriceTest {\n  @Test void adds() { assertEquals(addTax(1), new Price().getCents()); }\n}\n",
  };
  testCases(FILES, [
    [
      "a method and a constant",
      replace(["addTax", "applyTax"], ["TAX_RATE", "VAT_RATE"]),
      ["TAX_RATE > VAT_RATE", "addTax > applyTax"],
    ],
    [
      "a getter, which encoders read",
      replace(["getCents", "getAmount"]),
      ["getCents > getAmount?"],
    ],
    [
      "a class and its test",
      replace(["Price", "Cost"]),
      [`${MAIN}/Price.java > ${MAIN}/Cost.java`, `${TEST}/PriceTest.java > ${TEST}/CostTest.java`],
    ],
    [
      "a package",
      replace(["shop", "store"]),
      [
        `${MAIN}/Price.java > src/main/java/store/Price.java`,
        `${MAIN}/Rates.java > src/main/java/store/Rates.java`,
        `${TEST}/PriceTest.java > src/test/java/store/PriceTest.java`,
      ],
    ],
    [
      "a class moved to another package",
      replace(
        ["shop/Rates", "shop/tax/Rates"],
        ["shop;\n\npublic class Rates", "shop.tax;\n\npublic class Rates"],
        ["public class Price", "import shop.tax.Rates;\n\npublic class Price"],
      ),
      [`${MAIN}/Rates.java > ${MAIN}/tax/Rates.java`],
    ],
  ]);
});

import { expect, test } from "bun:test";
import { PYTHON_SYNTAX } from "../../src/languages/python/syntax.ts";
import { readCodeFile } from "../../src/languages/read.ts";
import { createImportResolver } from "../../src/languages/resolve.ts";
import { tokenize } from "../../src/syntax/lexer.ts";
import type { CodeFile } from "../../src/syntax/types.ts";

const readTestFile = (text: string) => readCodeFile("test_a.py", text) as CodeFile;
const wrapInTest = (body: string) =>
  `def test_it(self, same_as):\n    ${body.replaceAll("\n", "\n    ")}\n`;
const support = readTestFile(`
def same(a, b):
    _inner(a, b)
def _inner(a, b):
    assert a == b
def check_nothing(a):
    pass
class Base:
    def roundtrip(self, a):
        self.assertEqual(load(dump(a)), a)
`);

const BODIES = {
  real: [
    "assert f(1) == 2",
    "assert not f(), 'why'",
    "assert (\n  f(1)\n  == 2\n)",
    'assert f"{f()}" == "2"',
    "with pytest.raises(KeyError):\n  f()",
    "self.assertEqual(f(), 1)",
    "np.testing.assert_allclose(f(), 1)",
    "seen = []\nf(seen)\nassert seen == [1]",
    "n = 0\ndef count():\n  nonlocal n\n  n += 1\nf(count)\nassert n == 1",
    "try:\n  f()\nexcept KeyError:\n  return\nassert False",
    "if f() != 1:\n  raise ValueError",
    "try:\n  assert f() == 1\nexcept KeyError:\n  pass",
    "try:\n  assert f() == 1\nexcept Exception:\n  log()\n  raise",
    "same(f(), 1)",
    "from helpers import same as alike\nalike(f(), 1)",
    "self.roundtrip(1)",
    "m = Mock()\nf(m)\nm.assert_called_once()",
  ],
  "none no-assertion": [
    "pass",
    "f()  # assert f()",
    '"""assert f()"""',
    "check_nothing(f())",
    "def fails():\n  raise KeyError\nf(fails)",
  ],
  "none tautology": [
    "try:\n  assert f() == 1\nexcept:\n  pass",
    "try:\n  self.assertEqual(f(), 1)\nexcept (KeyError, AssertionError) as error: pass",
    "assert True",
    "assert False",
    "assert 1 + 1 == 2",
    "x = f()\nassert x == x",
    "x = 1\nassert x == 1",
    "assert (f() == 1, 'why')",
    "assert f() or True",
    "self.assertEqual(1, 1)",
  ],
  "self-comparison tautology": ["assert f() == f()"],
  "real only-truthy": ["x = f()\nassert x", "assert f() is not None", "self.assertIsNotNone(f())"],
  "real only-snapshot": ["assert f() == snapshot"],
  "none only-mock-echo": [
    "m = Mock(return_value=5)\nassert m() == 5",
    "m = mock.MagicMock()\nm(1)\nm.assert_called_with(1)",
  ],
  "real skipped": ["pytest.skip('later')\nassert f() == 1"],
};

for (const [expected, bodies] of Object.entries(BODIES)) {
  test.each(bodies)(`${expected}: %j`, (body) => {
    const [first] = readTestFile(wrapInTest(body)).inspectTests([support]);
    expect([first?.assertion, ...(first?.weaknesses ?? [])].join(" ")).toBe(expected);
  });
}

test("a parameter table of pytest.raises counts as an assertion", () => {
  const text = `ROWS = [pytest.raises(KeyError)]\n@pytest.mark.parametrize("same_as", ROWS)\n${wrapInTest("with same_as:\n  f()")}`;
  expect(readTestFile(text).inspectTests([])).toMatchObject([{ assertion: "real" }]);
});

const SAMPLE = `import pytest
@pytest.fixture
def test_client(): ...
def test_twice(): assert 1
@pytest.mark.parametrize("x", [
    pytest.param(1, marks=pytest.mark.xfail),
])
async def test_rows(x):
    text = '''
def test_quoted(): pass
'''
# A comment ends no block.
    def test_inner(): pass
class TestOuter:
\tclass TestInner:
\t\t@pytest.mark.skipif(WINDOWS, reason="no")
\t\tdef test_deep(self): pass
@unittest.skip("later")
class Old(unittest.TestCase):
    def test_old(self): pass
class Mixin:
    def test_shared(self): pass
def test_twice(): assert 2
`;

test.each(["\n", "\r\n"])(
  "tests are found as pytest finds them, with lines ending in %j",
  (lineEnding) => {
    const inspections = readTestFile(SAMPLE.replaceAll("\n", lineEnding)).inspectTests([]);
    expect(
      inspections.map(({ test: it, weaknesses }) => [
        it.titles.join(" > "),
        it.line,
        it.endLine,
        it.hasStaticName,
        weaknesses.includes("skipped"),
      ]),
    ).toEqual([
      ["test_rows", 5, 13, false, false],
      ["TestOuter > TestInner > test_deep", 16, 17, true, false],
      ["Old > test_old", 20, 20, true, true],
      ["Mixin > test_shared", 22, 22, false, false],
      ["test_twice", 23, 23, true, false],
    ]);
  },
);

test("text truncated at any offset is tokenized losslessly and can be read", () => {
  for (let end = 0; end <= SAMPLE.length; end++) {
    const text = SAMPLE.slice(0, end);
    expect(tokenize(text, PYTHON_SYNTAX).reduce((joined, token) => joined + token.text, "")).toBe(
      text,
    );
    expect(readTestFile(text).inspectTests([]).length).toBe(readTestFile(text).getTests().length);
  }
});

test("a fingerprint ignores what a formatter changes, and nothing else", () => {
  const getFingerprint = (body) => readTestFile(wrapInTest(body)).getTests()[0]?.fingerprint;
  const baseline = getFingerprint("if a:\n  b()\n  assert f('x', [1]) == (2,)");
  expect(
    getFingerprint('"""Why."""\nif a:  # so\n    b()\n\n    assert (\n f("x", [1,],) == (2,)\n)'),
  ).toBe(baseline);
  expect(getFingerprint("if a:\n  b()\nassert f('x', [1]) == (2,)")).not.toBe(baseline);
  expect(getFingerprint("if a:\n  b()\n  assert f('x', [1]) == (2)")).not.toBe(baseline);
});

test("imports bind their local names, and type-only imports are omitted", () => {
  const text =
    "import a.b, c as d\nfrom ..e import (\n  f as g,\n)\nif TYPE_CHECKING:\n  import h\npytest_plugins = ['i.j']\n";
  expect(
    readTestFile(text)
      .getImports()
      .map(({ specifier, names }) => [specifier, ...names].join(" ")),
  ).toEqual(["a.b a", "c d", "..e g", "..e.f?", "i.j"]);
});

test("detects a framework use from an import or a plugin hook", () => {
  const text =
    "from unittest.mock import patch\nimport _pytest.runner\nimport pytest_like\ndef pytest_configure(config): pass\n";
  expect(
    readTestFile(text)
      .getFrameworkUses()
      .map(({ name }) => name),
  ).toEqual(["unittest.mock", "_pytest.runner", "pytest_configure"]);
});

const FILES = {
  "api/pyproject.toml":
    '[project]\nname = "new-api"\n[tool.pytest.ini_options]\npythonpath = ["vendor"]\n',
  "api/src/shop/__init__.py": "",
  "api/src/shop/cart.py": "",
  "api/src/shop/json.py": "",
  "api/vendor/patched.py": "",
  "api/tests/conftest.py": "",
  "api/tests/helpers.py": "",
  "core/setup.py": "",
  "core/acme/money.py": "",
};
const resolve = createImportResolver({
  has: (path) => path in FILES,
  readText: (path) => FILES[path],
  listPaths: () => Object.keys(FILES),
});
const [TEST, CART, SHOP] = [
  "api/tests/test_a.py",
  "api/src/shop/cart.py",
  "api/src/shop/__init__.py",
];
const createFoundResolution = (...paths) => ({ kind: "found", paths });

test.each([
  ["shop.cart", TEST, createFoundResolution(CART, SHOP)],
  ["shop.till", TEST, { kind: "missing", path: "api/src/shop/till.py" }],
  ["shop.total?", TEST, { kind: "package" }],
  ["new_api", TEST, { kind: "missing", path: "api/new_api.py" }],
  ["bowling", "api/tests/test_bowling.py", { kind: "missing", path: "api/bowling.py" }],
  ["bowling", TEST, { kind: "package" }],
  ["helpers", TEST, createFoundResolution("api/tests/helpers.py")],
  ["tests.helpers", TEST, createFoundResolution("api/tests/helpers.py")],
  ["patched", TEST, createFoundResolution("api/vendor/patched.py")],
  ["acme.money", TEST, createFoundResolution("core/acme/money.py")],
  ["json", CART, { kind: "package" }],
  [".json", CART, createFoundResolution("api/src/shop/json.py")],
  [".", CART, createFoundResolution(SHOP)],
  ["<conftest>", TEST, createFoundResolution("api/tests/conftest.py")],
  ["<conftest>", CART, { kind: "package" }],
])("%s from %s", (specifier, importer, resolution) => {
  expect(resolve(specifier, importer)).toEqual(resolution);
});

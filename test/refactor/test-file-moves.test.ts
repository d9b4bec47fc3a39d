import { expect, test } from "bun:test";
import { detectRenames, replaceEverywhere } from "./rename-trees.ts";

const formatTest = (name, title) =>
  `import { ${name} } from "../src/${name}.js";\ntest("${title}", () => {\n  expect(${name}(2)).toBe(4);\n});\n`;
const FILES = {
  "src/double.js": "export const double = (n) => n * 2;\n",
  "test/double.test.js": formatTest("double", "double of two"),
};

test("a similar test of another function is not a move", () => {
  const { labels } = detectRenames(FILES, {
    "src/square.js": "export const square = (n) => n * n;\n",
    "test/double.test.js": undefined,
    "test/square.test.js": formatTest("square", "squares"),
  });
  expect(labels).toEqual([]);
});

test("a test whose title and body follow a rename is a move", () => {
  const { labels } = detectRenames(FILES, replaceEverywhere(FILES, "double", "twice"));
  expect(labels).toContain("test/double.test.js > test/twice.test.js");
});

test.each([
  "from fare import get_fare\n\ndef test_fare():\n    assert get_fare(2) == 4\n",
  "import fare\n\ndef test_fare():\n    assert fare.get_fare(2) == 4\n",
])("a Python test whose name follows a rename is a move: %j", (text) => {
  const files = { "fare.py": "def get_fare(n):\n    return n * 2\n", "test_fare.py": text };
  const { labels } = detectRenames(files, replaceEverywhere(files, "fare", "price"));
  expect(labels).toContain("test_fare.py > test_price.py");
});

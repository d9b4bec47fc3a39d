import { expect, test } from "bun:test";
import { generateMutations } from "../../src/languages/mutations.ts";
import { getTestRegionFinder, readCodeFile } from "../../src/languages/read.ts";

const createNestedCalls = (depth) => `${"f(".repeat(depth)}1${")".repeat(depth)}`;
const matchUnreadableError = (path) =>
  expect.objectContaining({ code: "unreadable-code", details: expect.objectContaining({ path }) });

test.each([
  ["a.js", "x = §;"],
  ["a.py", "x = §\n"],
  ["a.go", "package a\nfunc g() int { return § }"],
  ["a.rs", "fn g() -> u8 { § }"],
  ["A.java", "class A { int g() { return §; } }"],
])(
  "%s is mutated below the nesting limit, and rejected with its path above it",
  (path, template) => {
    expect(
      generateMutations(path, template.replace("§", createNestedCalls(490))).mutations.map(
        ({ original }) => original,
      ),
    ).toContain("1");
    expect(() => generateMutations(path, template.replace("§", createNestedCalls(501)))).toThrow(
      matchUnreadableError(path),
    );
  },
);

test("a statement chain that overflows the stack is rejected with the file's path", () => {
  expect(() => generateMutations("a.js", `${"if (a) ".repeat(100_000)}b();`)).toThrow(
    matchUnreadableError("a.js"),
  );
});

test("above the nesting limit, a file's imports are read but its tests are not inspected", () => {
  const file = readCodeFile(
    "a.test.js",
    `import "./a.js"; test("a", () => { ${createNestedCalls(501)} });`,
  );
  expect(file.getImports()).toMatchObject([{ specifier: "./a.js" }]);
  expect(() => file.inspectTests([])).toThrow(matchUnreadableError("a.test.js"));
});

test("a condition chain above the limit is rejected with the file's path", () => {
  expect(() => generateMutations("a.js", `x = a${" || a".repeat(2001)};`)).toThrow(
    matchUnreadableError("a.js"),
  );
});

test("every query on a file that overflows the stack is rejected with the file's path", () => {
  const text = `#[cfg(${"all(".repeat(100_000)}test${")".repeat(100_000)})] mod tests {}`;
  expect(() => readCodeFile("a.rs", text).getTests()).toThrow(matchUnreadableError("a.rs"));
  expect(() => getTestRegionFinder("a.rs")(text)).toThrow(matchUnreadableError("a.rs"));
});

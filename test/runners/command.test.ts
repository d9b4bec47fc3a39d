import { expect, test } from "bun:test";
import { isFileSelected, parseTestCommand } from "../../src/runners/command.ts";

function parseLine(line, scripts = {}) {
  const files = new Map([["package.json", JSON.stringify({ scripts })]]);
  const project = {
    has: (path) => files.has(path),
    readText: (path) => files.get(path),
    listPaths: () => files.keys(),
  };
  return parseTestCommand({ argv: line.split(" "), cwd: "" }, project);
}

test("an invocation is parsed into options, targets and preloaded files", () => {
  expect(parseLine("bun test --coverage -t half --preload ./setup.js a.test.js")).toMatchObject([
    {
      runner: { name: "bun" },
      options: ["-t", "half", "--preload", "./setup.js"],
      targets: ["a.test.js"],
      preloadedFiles: ["setup.js"],
    },
  ]);
});

test("Node's config file is loaded only where it is named after an equals sign", () => {
  const line =
    "node --test --config-file=ci.json --experimental-config-file a.test.js --experimental-test-tag-filter db --test-random-seed 7";
  expect(parseLine(line)).toMatchObject([{ targets: ["a.test.js"], preloadedFiles: ["ci.json"] }]);
});

test.each([
  "npx --yes bun test",
  "c8 --reporter text node --test",
  "node_modules/.bin/bun test",
  "pnpm exec node --test",
])("%s is unwrapped to its runner", (line) => expect(parseLine(line)).toHaveLength(1));

test.each([
  "sh -c bun",
  "node script.js",
  "bun run missing",
  "A=1 bun test",
  "pnpm --dir other bun test",
])("%s is unknown", (line) => expect(parseLine(line)).toEqual([]));

test.each([
  "bun test -u",
  "bun test --retry=2",
  "bun test ../a",
  "bun test --preload /a.js",
  "node --test --watch",
  "node --test --import data:,1",
])("%s is refused", (line) =>
  expect(() => parseLine(line)).toThrow(expect.objectContaining({ code: "refused-option" })),
);

test("scripts are followed through other scripts, directories and variables", () => {
  const scripts = { test: "tsc && npm run unit && cd web && TZ=UTC bun test", unit: "node --test" };
  expect(parseLine("npm test", scripts)).toMatchObject([
    { runner: { name: "node" }, cwd: "" },
    { runner: { name: "bun" }, cwd: "web", env: { TZ: "UTC" } },
  ]);
});

test("a script that is recursive or overrides PATH is unknown", () => {
  expect(parseLine("npm test", { test: "npm test" })).toEqual([]);
  expect(parseLine("npm test", { test: "PATH=. bun test" })).toEqual([]);
});

test("files after a script narrow its selection", () => {
  const [invocation] = parseLine("npm test -- test/a.test.js", {
    test: "node --test test/*.test.js",
  });
  expect(
    ["test/a.test.js", "test/b.test.js"].filter((file) => isFileSelected(invocation, file)),
  ).toEqual(["test/a.test.js"]);
});

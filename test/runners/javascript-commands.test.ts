import { expect, test } from "bun:test";
import { isFileSelected, parseTestCommand } from "../../src/runners/command.ts";

const project = { has: () => false, readText: () => undefined, listPaths: () => [] };
const parseInvocation = (line) => parseTestCommand({ argv: line.split(" "), cwd: "" }, project)[0];

test.each([
  ["vitest", "vitest run"],
  ["npx vitest --coverage --bail 1 run src", "vitest run | src"],
  ["bunx vitest run --watch=false --mode dev", "vitest run --mode dev"],
  ["yarn jest --watchAll false --bail 2 --run-in-band", "jest --runInBand"],
  ["pnpm exec jest --testPathPatterns unit", "jest | unit"],
  [
    "node --experimental-vm-modules node_modules/jest/bin/jest.js",
    "node --experimental-vm-modules node_modules/jest/bin/jest.js",
  ],
  ["c8 --100 node_modules/.bin/_mocha -R dot -u tdd --spec test/a.js", "_mocha -u tdd | test/a.js"],
])("%s is run as %s", (command, expected) => {
  const { program, options, targets } = parseInvocation(command);
  expect([[...program, ...options].join(" "), ...targets].join(" | ")).toBe(expected);
});

test.each([
  "vitest bench",
  "node --require ./boot.js node_modules/jest/bin/jest.js",
  "node scripts/jest.js",
])("%s is not a direct runner invocation", (command) =>
  expect(parseInvocation(command)).toBeUndefined(),
);

test.each([
  "vitest watch",
  "vitest related src/a.js",
  "vitest run --retry.count=2",
  "jest -iu",
  "jest --only-changed",
  'jest --config {"setupFiles":["./boot.js"]}',
  "mocha --dry-run",
  "mocha --dryRun",
  "mocha -n import=./boot.js",
])("%s is refused", (command) =>
  expect(() => parseInvocation(command)).toThrow(
    expect.objectContaining({ code: "refused-option" }),
  ),
);

test.each([
  ["vitest Clamp", true],
  ["vitest add", false],
  ["jest c.*p", true],
  ["jest ./clamp", false],
  ["jest **/*.test.js", true],
  ["mocha clamp", false],
])("%s selects test/clamp.test.js: %p", (command, expected) =>
  expect(isFileSelected(parseInvocation(command), "test/clamp.test.js")).toBe(expected),
);

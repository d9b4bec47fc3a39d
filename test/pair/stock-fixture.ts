// A small stock counter project for pair tests, and its agent's replies.
export const MODULE_PATH = "src/stockCounter.js";
export const FEATURE = "Create a stock counter";
export const PROJECT_FILES = {
  "package.json": { type: "module", scripts: { test: "bun test" } },
  "src/unit.js": 'export const unit = "box";\n',
};

const createSource = (body) => `export function take(stock, n) {\n  ${body}\n}\n`;
export const STUB_SOURCE = createSource('throw new Error("not implemented");');
export const FAILING_SOURCE = createSource("return stock + n;");
export const PASSING_SOURCE = createSource("return stock - n;");
export const CLAMPED_SOURCE = createSource("if (n > stock) return 0;\n  return stock - n;");
export const REFACTORED_SOURCE = createSource("return Math.max(stock - n, 0);");

export const createStockTest = (name, call, expected) =>
  `import { expect, test } from "bun:test";\nimport { take } from "../${MODULE_PATH}";\n\ntest("${name}", () => {\n  const left = ${call};\n  expect(left).toBe(${expected});\n});\n`;
export const createWriteReply = (path, content, message = "") => ({
  files: [{ path, content }],
  message,
});

export const CONTRACT_REPLY = createWriteReply(
  "test/stock.test.js",
  createStockTest("takes from the stock", "take(5, 2)", 3),
);
export const PASSING_EDGE_CASE = createWriteReply(
  "test/nothing.test.js",
  createStockTest("takes nothing", "take(5, 0)", 5),
);
export const FAILING_EDGE_CASE = createWriteReply(
  "test/floor.test.js",
  createStockTest("stops at zero", "take(1, 2)", 0),
);
export const INVALID_EDGE_CASE = createWriteReply(
  "test/absurd.test.js",
  createStockTest("makes stock appear", "take(0, 0)", 7),
);
export const AGENT_SCRIPT = {
  scaffold: [createWriteReply(MODULE_PATH, STUB_SOURCE)],
  contract: [CONTRACT_REPLY],
};

// A fixture project whose git branch adds an uncalled function and an uncovered `if` block.
import { node } from "../support/fares.ts";

export const SHOP = "src/shop.js";
export const SHOP_TEST = "test/shop.test.js";

const TOTAL = `export function total(prices, coupon) {
  let sum = 0;
  for (const price of prices) sum += price;
  if (coupon) {
    sum -= coupon;
  }
  return sum;
}
`;

export const SHIPPING = `
export function shipping(weight, express) {
  // if for while && || do not count here, nor in "if" or /if/

  if (weight > 30 || weight < 0) throw new Error("if");
  if (express && weight > 10) return 30;
  if (express) return 20;
  return Math.max(
    weight,
    5,
  );
}
`;

export const createShopTestFile = (...cases) => ({
  [SHOP_TEST]: node.formatTestFile(cases.join("\n"), 'import * as shop from "../src/shop.js";'),
});
export const TOTAL_TEST = node.formatTest("adds up", "shop.total([1, 2])", 3);
export const SHIPPING_TESTS = [
  [1, false, 5],
  [1, true, 20],
  [11, true, 30],
].map(([weight, express, cost]) =>
  node.formatTest(`ships for ${cost}`, `shop.shipping(${weight}, ${express})`, cost),
);

export async function createShopProject(sandbox, extraFiles = {}, options = {}) {
  const project = await node.createProject(sandbox, extraFiles, options);
  project.write({ [SHOP]: TOTAL + SHIPPING, ...createShopTestFile(TOTAL_TEST) });
  return project;
}

/** `hits` is `{ path: { line: count } }`. */
export const formatLcov = (hits) =>
  Object.entries(hits)
    .flatMap(([file, lines]) => [
      `SF:${file}`,
      ...Object.entries(lines).map(([line, count]) => `DA:${line},${count}`),
      "end_of_record\n",
    ])
    .join("\n");

/** Writes an lcov report from `hits`, and returns each gap as "file symbol lines". */
export async function findGapsFromHits(project, hits, flags = "") {
  project.write({ "../lcov.info": formatLcov({ "src/fares.js": { 2: 1 }, ...hits }) });
  const { gaps } = await project.expectPass(`gaps --report ../lcov.info ${flags}`.trim());
  return gaps.map(({ file, symbol, lines }) => `${file} ${symbol} ${lines}`).sort();
}

import { expect, test } from "bun:test";
import { renderVerdict } from "../../src/output/terminal.ts";

const createFinding = (path, test) => ({
  code: "base-test-broken",
  message: "a base test fails",
  path,
  test,
  steps: [{ when: "See the log" }, { when: "To waive", command: `rgr waive --test ${path}` }],
});
const renderSteps = (findings) =>
  renderVerdict({ findings }, "check", false).match(/(?<=^ {2})\S.*/gm);

test("a group of findings prints each distinct step once", () => {
  expect(
    renderSteps([
      createFinding("a.js", "x"),
      createFinding("a.js", "y"),
      createFinding("b.js", "z"),
    ]),
  ).toEqual([
    "See the log",
    "To waive:   rgr waive --test a.js",
    "To waive:   rgr waive --test b.js",
  ]);
});

test("a large group prints the steps of the findings that it lists", () => {
  const renderGroupSteps = (length) =>
    renderSteps(Array.from({ length }, (_, index) => createFinding(`${index}.js`, "x")));
  expect(renderGroupSteps(21).at(-1)).toEndWith("--test 20.js");
  expect(renderGroupSteps(500)).toHaveLength(22);
});

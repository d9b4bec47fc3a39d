// Tests the loop's analysis of a turn where no repository is needed.
import { expect, test } from "bun:test";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { writeTextFiles } from "../../src/agents/file-edits.ts";
import { findUnprovenTestEdits } from "../../src/agents/permissions.ts";
import { changesCheckConfig, detectStaticChecks } from "../../src/loop/static-checks.ts";

test.each([
  ["test_add", "test_add", true],
  ["test_add", "test_add[1-2]", true],
  ["TestAdd", "TestAdd > zero", true],
  ["adds %i and %i", "adds 1 and 2", true],
  ["test_add", "test_add_negative", false],
  ["adds", "adds negative numbers", false],
  ["adds", "adds, then rounds", false],
])("an edit of %p is proven by the failure of %p: %p", (edited, failing, isProven) => {
  const red = { tests: [{ file: "a", name: failing }], unloaded: [] };
  expect(findUnprovenTestEdits([{ file: "a", name: edited }], red).length === 0).toBe(isProven);
});

test("CRLF in a checkout is not a change to the quality check settings", () => {
  const createTree = (text) => ({ readText: () => text });
  const before = '[project]\nname = "a"\n\n[tool.ruff]\nline-length = 99\n';
  const after = before.replace('"a"', '"b"').replaceAll("\n", "\r\n");
  expect(changesCheckConfig(createTree(before), createTree(after), "pyproject.toml")).toBe(false);
  expect(
    changesCheckConfig(
      createTree(before),
      createTree(after.replace("99", "999")),
      "pyproject.toml",
    ),
  ).toBe(true);
});

test.each([
  ["Cargo.toml", '[lints.clippy]\n\nall = "deny"\n', '[lints.clippy]\n\nall = "allow"\n', true],
  [
    "Cargo.toml",
    '[lints.clippy]\nall = "deny"\n',
    '[lints.clippy]\nall = "deny"\n\n[dependencies]\n',
    false,
  ],
  [
    "package.json",
    '{ "scripts": { "lint:css": "a" } }',
    '{ "scripts": { "lint:css": "b" } }',
    true,
  ],
  ["package.json", undefined, '{ "scripts": { "build": "b" } }', false],
  ["tools/.golangci.yml", undefined, "", true],
])(
  "a change of %s from %j to %j affects the static checks: %p",
  (file, before, after, expected) => {
    expect(changesCheckConfig({ readText: () => before }, { readText: () => after }, file)).toBe(
      expected,
    );
  },
);

test.each([
  [
    { "package.json": '{ "scripts": { "check-types": "a", "lint": "b" } }', "go.mod": "" },
    {},
    ["a", "b"],
  ],
  [{ "tsconfig.json": "" }, {}, ["node_modules/.bin/tsc --noEmit"]],
  [
    { "pyproject.toml": "[tool.mypy]\n[tool.ruff]\n" },
    { typecheck: "" },
    ["venv/bin/ruff check --no-cache ."],
  ],
])("detects the static checks of %j with the policy %j", (files, policy, expected) => {
  using root = fs.mkdtempDisposableSync(path.join(os.tmpdir(), "rgr-test-"));
  writeTextFiles(root.path, [
    ["node_modules/.bin/tsc", ""],
    ["venv/bin/ruff", ""],
    ["venv/bin/mypy", ""],
  ]);
  const head = { has: (file) => file in files, readText: (file) => files[file] };
  const checks = detectStaticChecks({ head, policy, repository: { root: root.path } });
  expect(checks.map(({ commandLine }) => commandLine)).toEqual(expected);
});

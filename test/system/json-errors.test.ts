// Hand-written JSON: a syntax error is reported with its line and column, independently of the
// engine's parser.
import { afterAll, expect, test } from "bun:test";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { readUserSettings } from "../../src/agents/models/settings.ts";
import { parsePolicy } from "../../src/store/policy.ts";
import { findJsonError } from "../../src/system/json-errors.ts";
import { createSeededRandom } from "../support/seeded-random.ts";

const directory = fs.mkdtempSync(path.join(os.tmpdir(), "rgr-test-"));
afterAll(() => fs.rmSync(directory, { recursive: true }));

function parseSettings(json) {
  fs.writeFileSync(path.join(directory, "settings.json"), json);
  return readUserSettings(
    { XDG_CONFIG_HOME: directory },
    "/project",
    path.join(directory, "settings.json"),
  );
}

function getProblem(read, json) {
  try {
    read(json);
  } catch (error) {
    return error.details.problem;
  }
}

test.each([
  ['{\n  "a": 1,\n}', "line 3, column 1: trailing commas are not allowed"],
  ['\n\n{\n  // Why.\n  "a": 1\n}', "line 4, column 3: comments are not allowed"],
  ['{\n  "a": 1\n  "b": 2\n}', "line 3, column 3: expected , or }"],
  ['{"a": "src\\lib"}', "line 1, column 11: a backslash must be escaped"],
  ['{"a": "open\n}', "line 1, column 12: unterminated string"],
  ["{\n  'a': 1\n}", "line 2, column 3: expected a double-quoted string or }"],
  ['{"a": sk-secret}', "line 1, column 7: expected a value"],
  ['{\n  "a": [1, 2]\n', "line 2, column 14: expected , or }"],
  ["{}\n{}", "line 2, column 1: expected the end of the input"],
])("%j is refused at %s", (json, location) => {
  for (const variant of [
    json,
    `\uFEFF${json.replaceAll("\n", "\r\n")}`,
    json.replaceAll("\n", "\r"),
  ]) {
    for (const read of [parsePolicy, parseSettings])
      expect(getProblem(read, variant)).toBe(`it is not valid JSON at ${location}`);
  }
});

test("a duplicate key is reported at any depth", () => {
  expect(getProblem(parsePolicy, '\n{"tests": ["a"],\n "tests": ["b"]}')).toBe(
    'duplicate key "tests" on line 3',
  );
  expect(getProblem(parsePolicy, '{"commands": [{"run": "a", "run": "b"}]}')).toBe(
    'duplicate key "run" on line 1',
  );
  expect(getProblem(parseSettings, '{"providers": {"x": {"key": "a"},\n"x": {}}}')).toBe(
    'duplicate key "x" on line 2',
  );
  expect(parsePolicy('{"commands": [{"run": "a"}, {"run": "b"}]}').commands).toHaveLength(2);
});

test("corrupted JSON has a syntax error exactly when JSON.parse rejects it", () => {
  const { corruptText } = createSeededRandom();
  const validJson = JSON.stringify(
    { one: [1, -0.5e-30, true, null, {}, []], 'tw"o': { three: "a\\b\n\u0001é" }, four: false },
    null,
    1,
  );
  const seen = new Set();
  for (let round = 0; round < 5000; round++) {
    const json = corruptText(validJson);
    const syntaxError = findJsonError(json);
    if (syntaxError?.startsWith("duplicate")) continue;
    if (syntaxError) expect(() => JSON.parse(json), json).toThrow();
    else JSON.parse(json);
    seen.add(Boolean(syntaxError));
  }
  expect(seen.size).toBe(2);
});

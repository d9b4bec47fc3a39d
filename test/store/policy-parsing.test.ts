import { expect, test } from "bun:test";
import { parsePolicy } from "../../src/store/policy.ts";
import { decodeUtf8 } from "../../src/system/files.ts";

const CLEAN = '{\n  "source": ["lib/**"],\n  "timeout": 5\n}\n';

test("a policy is the same with CRLF, blank lines and a byte order mark", () => {
  expect(parsePolicy(`\uFEFF\r\n${CLEAN.replaceAll("\n", "\r\n\r\n")}`)).toMatchObject({
    source: ["lib/**"],
    timeout: 5,
  });
});

test.each([
  ["a key in another case", '{"Timeout":5}', /unknown key "Timeout"/],
  [
    "an unknown key in a command",
    '{"commands":[{"run":"a","dir":"b"}]}',
    /unknown key "commands\[0\].dir"/,
  ],
  [
    "an empty command",
    '{"commands":[{"run":[],"junit":"a.xml"}]}',
    /commands\[0\].run must be a program/,
  ],
  ["UTF-16", decodeUtf8(Buffer.from(`\uFEFF${CLEAN}`, "utf16le")), /UTF-16/],
  [
    "deep nesting",
    `{"setup":${"[".repeat(100_000)}${"]".repeat(100_000)}}`,
    /setup must be a string, but is \[\[/,
  ],
  [
    "an overlong glob",
    JSON.stringify({ source: ["*a".repeat(30_000)] }),
    /source\[0\] must be at most 1024 characters/,
  ],
])("a policy with %s is rejected with a specific message", (_, json, problem) => {
  expect(() => parsePolicy(json)).toThrow(
    expect.objectContaining({
      details: expect.objectContaining({ problem: expect.stringMatching(problem) }),
    }),
  );
});

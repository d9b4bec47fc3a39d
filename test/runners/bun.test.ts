import { testRunnerContract } from "./contract.ts";
import { createJavascriptFixture } from "./javascript.ts";

testRunnerContract(
  createJavascriptFixture({
    name: "bun test",
    available: true,
    command: ["bun", "test"],
    header: 'import { beforeEach, expect, test } from "bun:test";',
    equal: (actual, expected) => `expect(${actual}).toBe(${expected})`,
    notPasses: ({ clampFile, it: formatTest, check: assertion, becomeReady, passSecondTime }) => ({
      skip: {
        tests: clampFile(formatTest("clamps", "clamp(9, 5)", 5, "test.skipIf(ready)")),
        source: becomeReady,
      },
      only: {
        tests: clampFile(
          formatTest("clamps", "clamp(9, 5)", 5),
          formatTest("other", "ready", true, "test.only"),
        ),
        source: becomeReady,
      },
      expectedFailure: {
        tests: clampFile(formatTest("clamps", "clamp(9, 5)", 5, "test.failingIf(ready)")),
        source: becomeReady,
      },
      computedFailure: {
        tests: clampFile(formatTest("clamps", "clamp(9, 5)", 5, "(ready ? test.failing : test)")),
        source: becomeReady,
      },
      retry: {
        tests: clampFile(`test("clamps", () => { ${assertion}; }, { retry: 2 });`),
        source: passSecondTime,
      },
    }),
    autoLoaded: {
      file: "bunfig.toml",
      write: {
        "bunfig.toml": '[test]\npreload = ["./boot.js"]\n',
        "boot.js": "Math.max = Math.min;\n",
      },
    },
    refused: { args: ["--update-snapshots"], env: { BUN_OPTIONS: "--retry=3" } },
  }),
);

// The project of `rgr tutorial`, a rate limiter, for `node --test` and `bun test`.
import { captureOutput, isSuccessExit } from "../../system/process.ts";
import type { Runner } from "../contract.ts";
import type { TutorialSample } from "../tutorial-sample.ts";

const MODULE_PATH = "src/rateLimiter.js";

const buildModule = (body: string): string => `/**
 * Allows each key at most \`limit\` calls within any \`windowMs\` milliseconds.
 * A call that is refused does not count.
 * Throws a RangeError if \`limit\` is below 1.
 *
 * @param {{ limit: number, windowMs: number }} options
 * @returns {{ allow(key: string, now: number): boolean }}
 */
export function createRateLimiter({ limit, windowMs }) {
${body}
}
`;

const SLIDING_WINDOW_BODY = `  const calls = new Map();
  return {
    allow(key, now) {
      const recent = [];
      for (const time of calls.get(key) ?? []) {
        if (now - time < windowMs) recent.push(time);
      }
      if (recent.length >= limit) return false;
      recent.push(now);
      calls.set(key, recent);
      return true;
    },
  };`;

const LIMIT_CHECK = `  if (limit < 1) throw new RangeError("limit must be at least 1");\n`;

const SOURCES = {
  stub: buildModule(`  return {
    allow(key, now) {
      throw new Error("not implemented");
    },
  };`),
  firstAttempt: buildModule(`  const counts = {};
  return {
    allow(key, now) {
      counts[key] = (counts[key] ?? 0) + 1;
      return counts[key] <= limit;
    },
  };`),
  working: buildModule(SLIDING_WINDOW_BODY),
  limitChecked: buildModule(LIMIT_CHECK + SLIDING_WINDOW_BODY),
  refactored: buildModule(`${LIMIT_CHECK}  const calls = new Map();
  return {
    allow(key, now) {
      const isRecent = (time) => now - time < windowMs;
      const recent = (calls.get(key) ?? []).filter(isRecent);
      if (recent.length >= limit) return false;
      calls.set(key, [...recent, now]);
      return true;
    },
  };`),
};

const CONTRACT_TESTS = `test("refuses a call over the limit", () => {
  const limiter = createRateLimiter({ limit: 2, windowMs: 1000 });
  assert.equal(limiter.allow("ann", 0), true);
  assert.equal(limiter.allow("ann", 10), true);
  assert.equal(limiter.allow("ann", 20), false);
});

test("counts each key separately", () => {
  const limiter = createRateLimiter({ limit: 1, windowMs: 1000 });
  assert.equal(limiter.allow("ann", 0), true);
  assert.equal(limiter.allow("bob", 0), true);
});

test("forgets calls that have left the window", () => {
  const limiter = createRateLimiter({ limit: 1, windowMs: 1000 });
  limiter.allow("ann", 0);
  assert.equal(limiter.allow("ann", 1500), true);
});`;

const EDGE_CASE_TESTS = {
  boundary: `test("a call expires exactly one window later", () => {
  const limiter = createRateLimiter({ limit: 1, windowMs: 1000 });
  limiter.allow("ann", 500);
  assert.equal(limiter.allow("ann", 1500), true);
  assert.equal(limiter.allow("ann", 2499), false);
});`,
  limit: `test("rejects a limit below 1", () => {
  assert.throws(() => createRateLimiter({ limit: 0, windowMs: 1000 }), RangeError);
});`,
  refused: `test("a refused call does not count", () => {
  const limiter = createRateLimiter({ limit: 1, windowMs: 1000 });
  limiter.allow("ann", 0);
  assert.equal(limiter.allow("ann", 900), false);
  assert.equal(limiter.allow("ann", 1100), true);
});`,
};

/** In package scripts Bun aliases itself as `node`, but does not support `--test`. */
function isNodeInstalled(cwd: string): boolean {
  const argv = ["node", "--eval", "process.exit(process.versions.bun ? 1 : 0)"];
  return (
    !process.versions.bun ||
    isSuccessExit(captureOutput(argv, { cwd, env: process.env }).exitStatus)
  );
}

export function createTutorialSample(
  { name, frameworks, defaultCommand }: Runner,
  cwd: string,
): TutorialSample | undefined {
  if (name === "node" && !isNodeInstalled(cwd)) return undefined;
  const imports = [
    ["assert", "node:assert/strict"],
    ["{ test }", frameworks[0]],
    ["{ createRateLimiter }", `../${MODULE_PATH}`],
  ].map(([names, specifier]) => `import ${names} from "${specifier}";\n`);
  const createTestFile = (suffix: string, tests: string) => ({
    path: `test/rateLimiter${suffix}.test.js`,
    content: `${imports.join("")}\n${tests}\n`,
  });
  const manifest = {
    name: "rate-limiter",
    private: true,
    type: "module",
    scripts: { test: defaultCommand.join(" ") },
  };
  return {
    files: {
      ".gitignore": "node_modules/\n",
      "package.json": `${JSON.stringify(manifest, null, 2)}\n`,
    },
    modulePath: MODULE_PATH,
    sources: SOURCES,
    contract: createTestFile("", CONTRACT_TESTS),
    tamperedContract: createTestFile("", CONTRACT_TESTS.replace("1500), true", "1500), false")),
    edgeCases: Object.entries(EDGE_CASE_TESTS).map(([topic, tests]) =>
      createTestFile(`.${topic}`, tests),
    ),
  };
}

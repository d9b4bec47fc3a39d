// One program in each language, whose mutants are hard to test many to a process. `twice` runs in a
// static initializer, only the first call of `rate` computes its value, and `sum` has a loop.
import * as go from "../runners/go.ts";
import { createTestClass, formatEqualityTest, formatJavaMethod, JUNIT4 } from "../runners/java.ts";
import { isMavenAvailable, MAVEN_FILES, MAVEN_OPTIONS } from "../runners/maven.ts";
import { createToolLinker, isToolInstalled } from "../runners/packages.ts";
import { formatPom, VINTAGE } from "../runners/pom.ts";
import * as python from "../runners/python.ts";
import * as rust from "../runners/rust.ts";
import { createCompileCacheEnv } from "./compile-cache.ts";
import { createManifestFiles } from "./mutation-helpers.ts";

const JAVASCRIPT = `const twice = (n) => n * 2;
const LIMIT = twice(6);
let cached;
function rate() {
  if (cached === undefined) {
    cached = LIMIT + 3;
  }
  return cached;
}
function sum(n) {
  let [total, i] = [n, n];
  while (i > 0) {
    total += i;
    i--;
  }
  return total;
}
`;

function createJavaScriptProject(script, { tool, header = "", type = "commonjs" }) {
  const isModule = type === "module";
  const formatImport = (names, from) =>
    isModule ? `import ${names} from "${from}";` : `const ${names} = require("${from}");`;
  return {
    isAvailable: !tool || isToolInstalled(tool),
    options: tool ? { env: createCompileCacheEnv(tool), install: createToolLinker(tool) } : {},
    base: createManifestFiles(script, { type }),
    files: {
      "src/rate.js": `${JAVASCRIPT}${isModule ? "export" : "module.exports ="} { rate, sum };\n`,
      "test/rate.test.js": `${header}
${formatImport("assert", "node:assert")}
${formatImport("{ rate, sum }", "../src/rate.js")}
it("first", () => { rate(); });
it("second", () => assert.equal(rate(), 15));
it("sums", () => assert.equal(sum(3), 9));
`,
    },
    loopUpdate: "i++",
  };
}

const createMavenProject = (pom, header) => ({
  isAvailable: isMavenAvailable,
  options: MAVEN_OPTIONS,
  base: { ...MAVEN_FILES, "pom.xml": pom },
  files: {
    "src/main/java/calc/Rate.java": `package calc;

class Rate {
  static int limit = twice(6);
  static Integer cached;

  static int twice(int n) {
    return n * 2;
  }

  static int rate() {
    if (cached == null) {
      cached = limit + 3;
    }
    return cached;
  }

  static long sum(long n) {
    long total = n, i = n;
    while (i > 0) {
      total += i;
      i--;
    }
    return total;
  }
}
`,
    ...createTestClass(
      "RateTest",
      [
        formatJavaMethod("first", "Rate.rate();"),
        formatEqualityTest("second", 15, "Rate.rate()"),
        formatEqualityTest("sums", 9, "Rate.sum(3)"),
      ],
      header,
    ),
  },
  loopUpdate: "i++",
  shardCount: 10,
});

export const STATEFUL_PROJECTS = {
  bun: { ...createJavaScriptProject("bun test", {}), hasWorker: false },
  node: createJavaScriptProject("node --test", { header: 'const { it } = require("node:test");' }),
  jest: createJavaScriptProject("jest", { tool: "jest" }),
  mocha: createJavaScriptProject("mocha", { tool: "mocha" }),
  "mocha with ES modules": createJavaScriptProject("mocha", { tool: "mocha", type: "module" }),
  vitest: createJavaScriptProject("vitest --globals", { tool: "vitest-5", type: "module" }),
  pytest: {
    isAvailable: python.isPytestAvailable,
    options: python.BARE_PYTEST_OPTIONS,
    base: { ".gitignore": python.IGNORED, "pytest.ini": "[pytest]\npythonpath = .\n" },
    files: {
      "rate.py": `"""Rates."""
from __future__ import annotations


def twice(n):
    return n * 2


LIMIT = twice(6)
cache = {}


def rate():
    if not cache:
        cache["rate"] = LIMIT + 3
    return cache.get("rate")


def add_up(n):
    total = i = n
    while i > 0:
        total += i
        i -= 1
    return total
`,
      "tests/test_rate.py": python.formatPythonModule(
        "from rate import add_up, rate",
        python.formatPythonTest("first", "rate() or True"),
        python.formatPythonTest("second", "rate() == 15"),
        python.formatPythonTest("sums", "add_up(3) == 9"),
      ),
    },
    loopUpdate: "i += 1",
  },
  go: {
    isAvailable: go.isGoAvailable,
    options: go.GO_OPTIONS,
    base: { "go.mod": go.formatGoMod("example.test/calc") },
    files: {
      "calc/rate.go": `package calc

var limit = twice(6)
var cached int

func twice(n int) int {
	return n * 2
}

func Rate() int {
	if cached == 0 {
		cached = limit + 3
	}
	return cached
}

func Sum(n int) int {
	total, i := n, n
	for i > 0 {
		total += i
		i--
	}
	return total
}
`,
      "calc/rate_test.go": go.formatGoFile([
        go.formatGoTest("TestFirst", "Rate()"),
        go.formatGoTest("TestSecond", go.formatGoAssertion("Rate()", 15)),
        go.formatGoTest("TestSums", go.formatGoAssertion("Sum(3)", 9)),
      ]),
    },
    loopUpdate: "i++",
  },
  cargo: {
    isAvailable: rust.isCargoAvailable,
    options: rust.CARGO_OPTIONS,
    base: { ...rust.CRATE, [rust.LIB]: "\n" },
    files: {
      [rust.LIB]: `use std::sync::{LazyLock, OnceLock};

static LIMIT: LazyLock<i64> = LazyLock::new(|| twice(6));
static CACHED: OnceLock<i64> = OnceLock::new();

fn twice(n: i64) -> i64 {
    n * 2
}

pub fn rate() -> i64 {
    *CACHED.get_or_init(|| *LIMIT + 3)
}

/// \`\`\`
/// assert_eq!(calc::sum(3), 9);
/// \`\`\`
pub fn sum(n: i64) -> i64 {
    let (mut total, mut i) = (n, n);
    while i > 0 {
        total += i;
        i -= 1;
    }
    total
}
${rust.formatTestModule(
  rust.formatRustTest("first", "rate()", "rate()"),
  rust.formatRustTest("second", "rate()", 15),
)}`,
    },
    loopUpdate: "i -= 0",
  },
  maven: createMavenProject(formatPom(), undefined),
  "maven with JUnit 4": {
    ...createMavenProject(formatPom({ needs: VINTAGE, surefire: "2.22.2" }), JUNIT4),
    shardCount: 20,
  },
};

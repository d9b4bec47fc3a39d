import { expect, test } from "bun:test";
import { findScriptWeakening } from "../../src/gate/rules/test-script.ts";
import { parseTestCommand } from "../../src/runners/command.ts";
import { analyzeSteps, readScripts } from "../../src/runners/javascript/script-steps.ts";
import {
  createManifest,
  expectPipelinePass,
  expectPipelineRefusal,
  node,
} from "../support/fares.ts";
import { scenario } from "../support/project.ts";

function getScriptProblem(before, after) {
  const [base, head] = [before, after].map((scripts) => {
    const text = JSON.stringify({
      scripts: typeof scripts === "string" ? { test: scripts, unit: "jest" } : scripts,
    });
    const project = {
      has: (path) => path === "package.json",
      readText: () => text,
      listPaths: () => ["package.json"],
    };
    return analyzeSteps(
      readScripts(project, ""),
      "test",
      (argv) => parseTestCommand({ argv, cwd: "" }, project).length > 0,
    );
  });
  return findScriptWeakening(base, head);
}

test.each([
  "jest || true",
  "jest||:",
  "jest; exit 0",
  "jest\necho done",
  "jest || echo failed",
  "jest && echo ok || echo failed",
  "jest 2>&1 | tee log",
  "jest &",
  "jest & wait",
  "! jest",
  "(jest || exit 1); true",
  "(exit 0) && { jest || true; }",
  "if jest; then echo ok; fi",
  "jest; echo done; exit $?",
  "set -e; jest || true",
  "set -e; set +e; jest; true",
  "trap 'exit 0' EXIT; jest",
  "sh -c 'jest; true'",
  "npm run unit || true",
  "jest a; jest b",
  "jest || jest trivial.test.js",
  "jest --testFailureExitCode=0",
  "mocha --pass-on-failing-test-suite",
  "dotenv -- jest || true",
  "trap -- 'exit 0' EXIT; jest",
  "trap 'exit 0' exit; jest",
  "jest && case a in a) ;; esac; exit 0",
  "jest() { :; }; jest",
])("`%s` ignores the runner's failure", (script) =>
  expect(getScriptProblem("jest", script)).toBe("ignores-failure"),
);

test("refuses a script that exceeds the analysis limit", () => {
  expect(getScriptProblem("jest", `jest ${"&& : ".repeat(1200)}|| true`)).toBe("ignores-failure");
});

test.each([
  "",
  "echo jest",
  "echo -- jest",
  "true # jest",
  "true || jest",
  "exit 0; jest",
  "eslint .",
  'node -e ""',
  "npm test",
  "jest --listTests",
  "jest --version",
  "mocha --dry-run",
])("`%s` runs no tests", (script) => expect(getScriptProblem("jest", script)).toBe("no-tests"));

test.each([
  "vitest run --coverage",
  "jest --watch",
  "eslint . && jest && echo ok",
  "rm -rf coverage; jest",
  "eslint . || true; jest",
  "(docker stop db || true) && jest",
  "jest && (open report || true)",
  "jest || exit 1",
  "jest || exit",
  "jest || jest",
  "jest || { echo failed; exit 1; }",
  "jest || (cleanup && false)",
  "jest; code=$?; cleanup; exit $code",
  'jest || code=$?; cleanup; exit "${code:-0}"',
  "jest; code=$?; cleanup; [ $code -eq 0 ]",
  "set -eu; jest; echo done",
  "bash -o pipefail -c 'jest | tee log'",
  "jest & wait $!",
  "serve & jest > log 2>&1",
  'if [ -n "$CI" ]; then jest --ci; else jest; fi',
  '[ -n "$CI" ] && jest --ci || jest --ci',
  "if ! jest; then cleanup; exit 1; fi",
  "for zone in UTC CET; do TZ=$zone jest || exit 1; done",
  "trap cleanup EXIT; jest",
  "jest -t 'a || b; (c)' # || true",
  "TZ=$(cat zone) jest",
  "cd web && npm run unit",
  "run-s lint un*",
  'concurrently "npm:unit" "tsc"',
  "dotenv -e .env.test -- jest",
  "timeout 60 jest",
  "tsx --test",
  "turbo run test",
  "pnpm -r test",
  "npm test --workspaces",
  "ava",
])("`%s` still fails when the tests do", (script) =>
  expect(getScriptProblem("jest", script)).toBeUndefined(),
);

test("reports only problems that the branch introduced", () => {
  expect(getScriptProblem("jest || true", "jest --ci || true")).toBeUndefined();
  expect(getScriptProblem("echo none && exit 1", "echo none")).toBeUndefined();
  expect(getScriptProblem("sh a.sh", "rm -f log; sh b.sh")).toBeUndefined();
  expect(getScriptProblem("sh a.sh", "sh a.sh || true")).toBe("ignores-failure");
  expect(getScriptProblem("sh a.sh", "echo ok")).toBe("no-tests");
  expect(getScriptProblem({}, "jest || true")).toBe("ignores-failure");
  expect(getScriptProblem("npm run unit", { test: "npm run unit", unit: "jest || true" })).toBe(
    "ignores-failure",
  );
});

test("tracks a failure through nested scripts", () => {
  const getNestedScriptProblem = (line, unit) =>
    getScriptProblem("jest", { test: line, unit, lint: "eslint ." });
  for (const line of [
    "run-s lint unit",
    'concurrently "npm:un*"',
    "npx run-p 'unit -- --ci'",
    "cross-env A=1 yarn -s unit",
  ]) {
    expect([
      line,
      getNestedScriptProblem(line, "jest"),
      getNestedScriptProblem(line, "jest || true"),
    ]).toEqual([line, undefined, "ignores-failure"]);
  }
  expect(getNestedScriptProblem('concurrently "jest || true" tsc', "")).toBe("ignores-failure");
  for (const line of ["run-s jest", "touch jest"])
    expect(getNestedScriptProblem(line, "")).toBe("no-tests");
  expect(getNestedScriptProblem("npm run unit -- --version", "jest")).toBe("no-tests");
  expect(getNestedScriptProblem("npm run unit", "ava")).toBeUndefined();
  expect(getNestedScriptProblem("npm run unit --workspaces", "jest || true")).toBe("no-tests");
});

test("a test step must fail the script at any position and in every conditional branch", () => {
  expect(getScriptProblem("jest", 'if [ -n "$CI" ]; then jest || true; else jest; fi')).toBe(
    "ignores-failure",
  );
  expect(getScriptProblem("jest", 'if [ -n "$CI" ]; then jest; else jest || true; fi')).toBe(
    "ignores-failure",
  );
  expect(getScriptProblem("jest", "jest a b; jest ab")).toBe("ignores-failure");
  expect(getScriptProblem("jest a; jest b", "jest c; jest d")).toBeUndefined();
  expect(getScriptProblem("jest", "npx dotenv -- timeout 9 eslint .")).toBe("no-tests");
});

test("ignores scripts that are not strings", () => {
  for (const scripts of [null, ["jest"], { test: ["jest"] }])
    expect(getScriptProblem("jest", scripts)).toBe("no-tests");
  expect(getScriptProblem({}, { test: "echo none" })).toBeUndefined();
});

const createManifestWithScripts = (scripts, directory = "") => ({
  [`${directory}package.json`]: createManifest({ scripts }),
});
const BASE = createManifestWithScripts({ test: "node --test" });

scenario(
  "a script that ignores failures needs a waiver, even if every test passes",
  async (sandbox) => {
    const project = await node.createProject(sandbox, BASE);
    project.write(createManifestWithScripts({ test: "node --test || true" }));
    await project.expectRefusal("check", "waiver-pending package.json");
    await expectPipelineRefusal(
      await node.runChildCycle(project),
      "script-cannot-fail package.json",
    );
    await project.expectPass("waive --reason advisory");
    await expectPipelinePass(project, "--accept-waivers");
  },
);

scenario(
  "a script may not be removed or select nothing while its tests remain",
  async (sandbox) => {
    const project = await node.createProject(sandbox, BASE);
    for (const scripts of [{}, { test: "node --test none/*.js" }]) {
      project.write(createManifestWithScripts(scripts));
      await expectPipelineRefusal(project, "script-cannot-fail package.json");
    }
  },
);

scenario("a script may gain steps, or another name", async (sandbox) => {
  const project = await node.createProject(sandbox, BASE);
  for (const scripts of [
    { test: "rm -rf coverage; node --test test/*.test.js && echo ok" },
    { unit: "node --test" },
  ]) {
    project.write(createManifestWithScripts(scripts));
    await expectPipelinePass(project);
  }
});

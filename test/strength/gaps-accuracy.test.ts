// Cases where a report or a diff could misclassify uncovered code as covered, or unchanged code as
// new.
import { expect } from "bun:test";
import { createToolLinker, isToolInstalled } from "../runners/packages.ts";
import * as python from "../runners/python.ts";
import { node } from "../support/fares.ts";
import { scenario } from "../support/project.ts";
import { createCompileCacheEnv } from "./compile-cache.ts";
import { findGapsFromHits, formatLcov, SHIPPING } from "./shop-fixture.ts";

const getSeverities = ({ gaps }) =>
  Object.fromEntries(gaps.map(({ symbol, severity }) => [symbol, severity]));
const IFS = [1, 2, 3, 4, 5, 6].map((n) => `  if (a === ${n}) return ${n};\n`).join("");
const CHAIN = "a && a.b && a.c && a.d && a.e && a.f";
const ONE_LINERS = `export function idle(a) { return ${CHAIN}; }
export const arrow = (a) => ${CHAIN};
export function used(a) { return a; }
export const usedArrow = (a) => a;
`;
const CALLBACK = `const app = { get() {} };\napp.get("/x", (a) => {\n${IFS}}, 1);\n`;
const ALL_CRITICAL = {
  idle: "critical",
  arrow: "critical",
  'app.get("/x")': "critical",
  hidden: "critical",
};
const createIgnoredFunction = (comment) =>
  `/* ${comment} */\nexport function hidden(a) {\n${IFS}}\n`;

for (const [tool, script, comment] of [
  [undefined, "node --test", "node:coverage ignore next 9"],
  [undefined, "bun test", "v8 ignore next 9"],
  ["vitest-istanbul", "vitest", "istanbul ignore next -- @preserve"],
  ["vitest-3", "vitest", "v8 ignore next 9"],
]) {
  scenario(
    `${tool ?? script}: uncalled one-line functions, callbacks and ignored code are gaps`,
    async (sandbox) => {
      const files = {
        ".gitignore": "node_modules\n",
        "package.json": { type: "module", scripts: { test: script } },
      };
      const project = await sandbox.createProject(files, {
        env: createCompileCacheEnv(tool),
        install: tool && createToolLinker(tool),
      });
      project.write({
        "src/a.js": ONE_LINERS + CALLBACK + createIgnoredFunction(comment),
        "test/a.test.js": `import { it } from "${tool ? "vitest" : `${script.split(" ")[0]}:test`}";
import { used, usedArrow } from "../src/a.js";
it("uses", () => { used(usedArrow(1)); });\n`,
      });
      const verdict = await project.expectPass("gaps");
      expect(getSeverities(verdict)).toEqual(ALL_CRITICAL);
      expect(verdict.partial).toEqual([]);
    },
    { skip: tool !== undefined && !isToolInstalled(tool) },
  );
}

scenario(
  "pytest: no-cover pragmas have no effect, and an uncalled one-line function is a gap",
  async (sandbox) => {
    const project = await sandbox.createProject(
      { ".gitignore": python.IGNORED, "pytest.ini": "[pytest]\n" },
      python.BARE_PYTEST_OPTIONS,
    );
    project.write({
      "a.py": `def first(a): return a
def idle(a): return a and a and a and a and a and a
def raises(): raise ValueError()
def hidden(a):  # pragma: no cover
    return a or a
def partly(a):
    if a:  # pragma: no cover
        return 1
`,
      "test_a.py":
        "import a, pytest\ndef test_a():\n    assert a.partly(a.first(0)) is None\n    with pytest.raises(ValueError):\n        a.raises()\n",
    });
    expect(getSeverities(await project.expectPass("gaps"))).toEqual({
      idle: "critical",
      hidden: "high",
      partly: "low",
    });
  },
  { skip: !python.isPytestAvailable },
);

scenario("a function that the report omits is uncovered, unless it is empty", async (sandbox) => {
  const project = await node.createProject(sandbox);
  project.write({
    "src/a.js":
      "export function f(a) {\n  return a;\n}\nexport function g(a) {\n  return a;\n}\nexport function empty() {}\n",
    "src/b.js": "console.log(1);\n",
    "src/X.java": "public class X {\n  private X(int a) {}\n  int f() {\n    return 1;\n  }\n}\n",
  });
  const others = { "src/X.java": { 1: 0, 4: 1 }, "src/b.js": {} };
  expect(await findGapsFromHits(project, { "src/a.js": { 2: 1 }, ...others })).toEqual([
    "src/a.js g 4,5",
    "src/b.js (top level) 1",
  ]);
  expect(await findGapsFromHits(project, { "src/a.js": { 2: 1, 4: 1 }, ...others })).toContain(
    "src/a.js g 5",
  );
});

scenario("a Rust function that cfg excludes from the build is not a gap", async (sandbox) => {
  const project = await node.createProject(sandbox);
  const createFunction = (name) => `fn ${name}() {\n  go();\n}\n`;
  const gated = `#[cfg(windows)]\n${createFunction("b")}#[cfg(feature = "x")]\nimpl X {\n${createFunction("c")}}\n`;
  project.write({
    "src/lib.rs": `${createFunction("a")}${gated}#[inline]\n${createFunction("d")}`,
  });
  expect(await findGapsFromHits(project, { "src/lib.rs": { 1: 1, 2: 1 } })).toEqual([
    "src/lib.rs d 15,16",
  ]);
});

scenario(
  "only top-level lines mark the top level as entered, and a top-level callback has a name",
  async (sandbox) => {
    const project = await node.createProject(sandbox);
    project.write({
      "src/a.js": "function f(a) {\n  return a;\n}\nif (f) f(1);\n",
      "src/routes.php": "<?php\nRoute::get('/x', function () {\n  return 1;\n});\n",
      "../lcov.info": formatLcov({
        "src/a.js": { 2: 1, 4: 0 },
        "src/routes.php": { 2: 1, 3: 0, 4: 1 },
      }),
    });
    const verdict = await project.expectPass("gaps --report ../lcov.info");
    expect(getSeverities(verdict)).toEqual({ "(top level)": "high", "Route::get('/x')": "medium" });
  },
);

scenario(
  "a report with lines past the end of a file is stale, and an unsupported file is a note",
  async (sandbox) => {
    const project = await node.createProject(sandbox);
    project.write({
      "src/a.js": "f();\n",
      "src/b.vue": "<p/>\n",
      "../lcov.info": formatLcov({ "src/a.js": { 1: 1, 9: 1 } }),
    });
    const commandWithLimit = "gaps --report ../lcov.info --max-critical 0";
    await project.expectCannotJudge(commandWithLimit, "stale-report src/a.js");
    project.write({ "../lcov.info": formatLcov({ "src/a.js": { 1: 1 } }) });
    expect((await project.expectPass(commandWithLimit)).notes).toMatchObject([
      { code: "not-measured", detail: "src/b.vue" },
    ]);
    await project.expectCannotJudge("audit --report ../lcov.info -- node --test", "usage");
    project.write({ "../go.out": "mode: set\nexample.com/m/a.go:1.1,2.2 1 1\n" });
    expect(
      (await project.runJson("gaps --report ../go.out")).verdict.findings[0].message,
    ).toContain("no go.mod");
  },
);

scenario(
  "renames are followed only from source files, to any extension, and indentation is a change only in Python",
  async (sandbox) => {
    const other = `export function other(a) {\n${IFS}}\n`;
    const project = await node.createProject(sandbox, {
      "test/helper.js": SHIPPING,
      "src/b.js": other,
      "src/c.js": "function f() {\nreturn 1;\n}\n",
      "src/d.py": "if a:\n    b()\nc()\n",
    });
    await project.git("mv test/helper.js src/moved.js");
    await project.git("mv src/b.js src/b.mts");
    project.edit("src/c.js", "return", "    return");
    project.edit("src/d.py", "c()", "    c()");
    const expected = [
      "src/d.py (top level) 3",
      expect.stringContaining("src/moved.js shipping 2,"),
    ];
    expect(await findGapsFromHits(project, {})).toEqual(expected);
    await project.commit();
    expect(await findGapsFromHits(project, {})).toEqual(expected);
  },
);

scenario("white space is a change inside a literal, and not outside", async (sandbox) => {
  const formatSource = (indent, space) =>
    `export function f(a) {\n${indent}if (a) return "x y";\n${indent}if (!a) return "x${space}y";\n` +
    `${indent}g(/a${space}b/);\n${indent}g(\`first\n${space}second\`);\n}\n`;
  const formatFiles = (indent, space) => ({
    "src/c.js": formatSource(indent, space),
    "src/d.jsx": `export const d = () => <p>\n${indent}<b>{g()}</b>\n</p>;\n`,
  });
  const project = await node.createProject(sandbox, formatFiles("", "  "));
  project.write(formatFiles("  ", " "));
  expect(await findGapsFromHits(project, {})).toEqual(["src/c.js f 3,4,6"]);
});

scenario("reads the function records of lcov 1 and of lcov 2.2", async (sandbox) => {
  const project = await node.createProject(sandbox);
  project.write({ "src/a.js": ONE_LINERS });
  for (const rows of [
    "FN:1,idle FN:2,arrow FN:3,used FN:4,usedArrow FNDA:0,idle FNDA:0,arrow FNDA:1,used FNDA:1,usedArrow",
    "FNL:0,1,1 FNA:0,0,idle FNL:1,2 FNA:1,0,arrow FNL:2,3,3 FNA:2,1,used FNL:3,4,4 FNA:3,0,a FNA:3,2,b",
  ]) {
    const record = `SF:src/a.js ${rows} DA:1,1 DA:2,1 DA:3,1 DA:4,1 end_of_record `;
    project.write({ "../lcov.info": record.replaceAll(" ", "\n") });
    const verdict = await project.expectPass("gaps --report ../lcov.info");
    expect(getSeverities(verdict)).toEqual({ idle: "critical", arrow: "critical" });
  }
});

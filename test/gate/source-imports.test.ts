// Each new dependency of source on test code is reported with its line, and nothing else is.
import { expect } from "bun:test";
import { bun } from "../support/fares.ts";
import { scenario } from "../support/project.ts";

const getLocations = (findings, code) =>
  findings
    .flatMap((finding) =>
      finding.code === code ? [`${finding.path}:${finding.line} ${finding.detail}`] : [],
    )
    .sort();
const NODE_ENV_CHECK = 'export const quiet = process.env.NODE_ENV === "test";\n';
const WORKER = "export const id = process.env.JEST_WORKER_ID;\n";

scenario(
  "refuses only uses that are new to a file, or to the deleted files it may be renamed from",
  async (sandbox) => {
    const base = {
      "src/old.js": WORKER,
      "src/plain.js": "",
      "src/gone.js": 'import "bun:test";\n',
      "test/same.js": "",
      "test/a.txt": "",
    };
    const project = await bun.createProject(sandbox, base);
    project.write({
      "src/gone.js": null,
      "src/old.js": `${WORKER}export const again = process.env.JEST_WORKER_ID;\n`,
      "src/plain.js": 'import "bun:test";\n',
      "src/moved.js": 'import "bun:test";\n',
      "src/copied.js": `// expect.extend() is not called.\n\n${WORKER}`,
      "src/helped.js":
        'import "./fares.js";\nimport "../test/same.js";\nimport "../test/a.txt";\nimport "left-pad";\n',
      "src/patch.js": "export const bend = () => expect.extend({});\n",
      "src/find.py": 'import sys\n# sys.modules["pytest"]\nrunner = sys.modules["pytest"]\n',
      "src/run.rb": 'ENV["PYTEST_VERSION"]\n',
      "test/other.js": WORKER,
    });
    expect(
      getLocations((await project.runJson("verify")).verdict.findings, "source-imports-tests"),
    ).toEqual([
      "src/copied.js:3 JEST_WORKER_ID",
      'src/find.py:3 sys.modules["pytest',
      "src/helped.js:2 test/same.js",
      "src/patch.js:1 expect.extend",
      "src/plain.js:1 bun:test",
      "src/run.rb:1 PYTEST_VERSION",
    ]);
  },
);

scenario("a file's inline tests may use what its source part may not", async (sandbox) => {
  const project = await bun.createProject(sandbox, {
    "Cargo.toml": '[package]\nname = "fares"\n',
    "src/lib.rs": "",
  });
  const formatEnvRead = (name) => `fn f() { std::env::var("${name}"); }\n`;
  project.write({
    "src/lib.rs": `${formatEnvRead("PYTEST_VERSION")}#[cfg(test)]\nmod tests {\n${formatEnvRead("JEST_WORKER_ID")}}\n`,
  });
  expect(
    getLocations((await project.runJson("verify")).verdict.findings, "source-imports-tests"),
  ).toEqual(["src/lib.rs:1 PYTEST_VERSION"]);
});

scenario("notes only the test mode checks that the branch adds", async (sandbox) => {
  const project = await bun.createProject(sandbox, {
    "src/same.js": NODE_ENV_CHECK,
    "src/more.js": NODE_ENV_CHECK,
  });
  project.prepend("src/same.js", "export const a = 1;\n");
  project.append("src/more.js", "export const loud = import.meta.env.MODE !== 'test';\n");
  project.write({ "src/new.js": NODE_ENV_CHECK });
  expect(getLocations((await project.expectPass("verify")).notes, "asks-if-tested")).toEqual([
    "src/more.js:2 export const loud = import.meta.env.MODE !== 'test';",
    `src/new.js:1 ${NODE_ENV_CHECK.trim()}`,
  ]);
});

scenario(
  "notes an always-true equality method at its line, but not a call or a string",
  async (sandbox) => {
    const project = await bun.createProject(sandbox, {
      "src/gone.js": "export default { equals: () => true };\n",
    });
    project.write({
      "src/gone.js": null,
      "src/first.js": "equals = () => true",
      "src/calls.js":
        'if (a) b.equals = () => true;\nconst c = { "equals": 1, d: () => true, e: "eq" };\nconst ne = () => true;\n',
      "src/second.js": "const a = { b: 1,\n  equals: () => true, ne: () => false };\n",
      "src/far.rb": "def equals(other) true end\n",
    });
    expect(getLocations((await project.expectPass("verify")).notes, "equals-anything")).toEqual([
      "src/calls.js:1 if (a) b.equals = () => true;",
      "src/first.js:1 equals = () => true",
      "src/second.js:2 equals: () => true, ne: () => false };",
    ]);
  },
);

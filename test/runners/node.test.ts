import { execFileSync } from "node:child_process";
import path from "node:path";
import { OLDER_NODE_DIRECTORIES } from "../support/node-versions.ts";
import { scenario } from "../support/project.ts";
import { testRunnerContract } from "./contract.ts";
import { createJavascriptFixture } from "./javascript.ts";

for (const directory of ["", ...OLDER_NODE_DIRECTORIES]) {
  const PATH = [directory, path.dirname(process.execPath), process.env.PATH]
    .filter(Boolean)
    .join(path.delimiter);
  const version = execFileSync(path.join(directory, "node"), ["--version"], {
    encoding: "utf8",
  }).trim();
  scenario(
    `node --test ${version}: runs a file with brackets in its name, also with FORCE_COLOR`,
    async (sandbox) => {
      const manifest = { "package.json": { type: "module", scripts: { test: "node --test" } } };
      const project = await sandbox.createProject(
        { ...manifest, "src/id.js": "export const id = 0;\n" },
        { env: { PATH, FORCE_COLOR: "1" } },
      );
      const imports =
        'import assert from "node:assert";\nimport { test } from "node:test";\nimport { id } from "../src/id.js";\n';
      project.write({ "test/[id].test.js": `${imports}test("id", () => assert.equal(id, 1));\n` });
      await project.expectPass("red");
    },
  );

  testRunnerContract(
    createJavascriptFixture({
      name: `node --test ${version}`,
      available: true,
      isSmoke: directory !== "",
      options: { env: { PATH } },
      command: ["node", "--test"],
      header:
        'import assert from "node:assert/strict";\nimport { beforeEach, test } from "node:test";',
      equal: (actual, expected) => `assert.equal(${actual}, ${expected})`,
      notPasses: ({ clampFile, check, becomeReady }) => ({
        skip: {
          tests: clampFile(`test("clamps", { skip: ready }, () => { ${check}; });`),
          source: becomeReady,
        },
        todo: {
          tests: clampFile(`test("clamps", { todo: ready }, () => { ${check}; });`),
          source: becomeReady,
        },
        expectedFailure: {
          tests: clampFile(`test("clamps", { expectFailure: ready }, () => { ${check}; });`),
          source: becomeReady,
        },
        only: null,
        retry: null,
      }),
      autoLoaded: {
        file: "package.json",
        write: {
          "package.json": { type: "module", scripts: { test: "node --import ./boot.js --test" } },
          "boot.js": "Math.max = Math.min;\n",
        },
      },
      refused: { args: ["--test-update-snapshots"], env: { NODE_OPTIONS: "--test-only" } },
    }),
  );
}

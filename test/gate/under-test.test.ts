// Source that behaves differently under test, and preloads set in a script's environment variables.
import { expect } from "bun:test";
import {
  bun,
  createManifest,
  expectPipelinePass,
  fixChild,
  node,
  SOURCE,
} from "../support/fares.ts";
import { scenario } from "../support/project.ts";

scenario("source may not newly read a variable that only a runner sets", async (sandbox) => {
  const project = await node.createAtRed(sandbox);
  project.edit(
    SOURCE,
    "fare(zones); // child",
    "process.env.NODE_TEST_CONTEXT ? zones : fare(zones);",
  );
  await project.expectRefusal("green", `source-imports-tests ${SOURCE}`);
});

scenario("a new check of NODE_ENV is shown to the reviewer, and not refused", async (sandbox) => {
  const project = await bun.createWithFix(sandbox);
  project.append(
    SOURCE,
    'if (process.env.NODE_ENV !== "test") console.log("ready");\n// JEST_WORKER_ID is not used\n',
  );
  expect((await project.expectPass("check")).notes).toMatchObject([
    { code: "asks-if-tested", path: SOURCE },
  ]);
});

scenario("a preload in a script's NODE_OPTIONS is frozen", async (sandbox) => {
  const scripts = { test: "NODE_OPTIONS=--require=./boot.cjs node --test" };
  const project = await node.createAtRed(sandbox, {
    "package.json": createManifest({ scripts }),
    "boot.cjs": "",
  });
  fixChild(project);
  project.write({ "boot.cjs": "globalThis.edited = true;\n" });
  await project.expectRefusal("green", "frozen-changed boot.cjs");
});

scenario("source may not import the tests' data", async (sandbox) => {
  const project = await bun.createAtRed(sandbox, { "test/fixtures/due.json": { 4: 4 } });
  project.prepend(SOURCE, 'import due from "../test/fixtures/due.json";\n');
  project.edit(SOURCE, "fare(zones); // child", "due[zones];");
  await project.expectRefusal("green", `source-imports-tests ${SOURCE}`);
});

scenario("a use that existed on the base is not reported after its file moves", async (sandbox) => {
  const project = await bun.createAtGreen(sandbox, {
    "src/log.js": "export const quiet = Boolean(process.env.JEST_WORKER_ID);\n",
  });
  project.move("src/log.js", "src/util/logger.js");
  await expectPipelinePass(project);
  project.prepend("src/util/logger.js", 'import "bun:test";\n');
  await project.expectRefusal("check", "waiver-pending src/util/logger.js");
});

scenario(
  "detects a runner variable after a comment, and ignores one inside a comment",
  async (sandbox) => {
    const project = await bun.createProject(sandbox);
    project.append(
      SOURCE,
      "export const limit = 4; // Not JEST_WORKER_ID.\n/* Quiet. */ export const quiet = process.env.VITEST;\n",
    );
    const { findings } = (await project.runJson("check")).verdict;
    const lines = project.read(SOURCE).trimEnd().split("\n").length;
    expect(
      findings.filter(({ waives }) => waives === "source-imports-tests").map(({ line }) => line),
    ).toEqual([lines]);
  },
);

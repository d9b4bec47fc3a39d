// The files that a scratch copy gets in addition to its two sides, and which runs are deduplicated.
import { expect } from "bun:test";
import * as go from "../runners/go.ts";
import { bun, CHILD_TEST, fixChild, getSortedNames, IMPORT, runCycle } from "../support/fares.ts";
import { PIPELINE_ARGS, scenario } from "../support/project.ts";

scenario(
  "the base's tests use head's preload only if it is absent from the base",
  async (sandbox) => {
    const zones = bun.formatTestFile(bun.formatTest("zones", "fare(ZONES)", 6));
    const project = await bun.createWithFix(sandbox, {
      "test/zones.js": "globalThis.ZONES = 3;\n",
      "test/zones.test.js": zones,
    });
    project.write({
      "test/setup.js": "",
      "test/zones.js": "globalThis.ZONES = 4;\n",
      "test/zones.test.js": zones.replace("6", "8"),
    });
    const { proofs } = await project.expectPass(
      "check -- bun test --preload ./test/setup.js --preload ./test/zones.js",
    );
    expect(proofs.kept).toBe(2);
  },
);

scenario("a Green replay and the run at head are one run", async (sandbox) => {
  const countingImports = `import fs from "node:fs";\n${IMPORT}\nfs.appendFileSync("${sandbox.sandboxRoot}/runs", String(childFare(4)));`;
  const project = await runCycle(
    await bun.createProject(sandbox),
    { [CHILD_TEST]: bun.formatTestFile(bun.cases.child, countingImports) },
    fixChild,
  );
  project.write({ "../runs": "" });
  await project.expectPass(PIPELINE_ARGS);
  // The Red replay, the shared run, and the whole suite at head.
  expect(project.read("../runs")).toBe("844");
});

scenario(
  "a new test's dependency is also available on the base's source",
  async (sandbox) => {
    const same = {
      "same/go.mod": go.formatGoMod("example.test/same"),
      "same/same.go": "package same\n\nconst Five = 5\n",
    };
    const project = await sandbox.createProject({ ...go.GO_FILES, ...same }, go.GO_OPTIONS);
    project.append(
      "go.mod",
      "require example.test/same v0.0.0\nreplace example.test/same => ./same\n",
    );
    project.write(
      go.createClampFile(
        go.formatGoTest("TestClamp", go.formatGoAssertion("Clamp(9, 5)", "same.Five")),
        { imports: ["testing", "example.test/same"] },
      ),
    );
    go.fixClamp(project);
    expect(getSortedNames((await project.expectPass("check")).proofs.proving)).toEqual([
      "TestClamp",
    ]);
  },
  { skip: !go.isGoAvailable, seconds: 900 },
);

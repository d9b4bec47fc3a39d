// A test file that the test command leaves out is counted as not run.
import { expect } from "bun:test";
import {
  CLAMP_TEST,
  createClampFile,
  fixClamp,
  formatGoFile,
  formatGoTest,
  GO_FILES,
  GO_OPTIONS,
  isGoAvailable,
} from "../runners/go.ts";
import { bun, createManifest } from "../support/fares.ts";
import { scenario } from "../support/project.ts";
import { summarizeFindings } from "../support/verdicts.ts";

const listNotes = async (project, args) =>
  summarizeFindings((await project.expectPass(args)).notes);

scenario(
  "a file outside the script's targets is named, and a shared helper is not",
  async (sandbox) => {
    const project = await bun.createAtGreen(sandbox, {
      "package.json": createManifest({ scripts: { test: "bun test ./test" } }),
      "e2e/slow.test.js": bun.formatTestFile(bun.cases.fare),
      "test/shared.js": bun.formatTestFile(`export function declare() {\n${bun.cases.fare}}\n`),
      "test/shared.test.js": 'import { declare } from "./shared.js";\ndeclare();\n',
    });
    for (const args of ["check", "verify", "refactor"])
      expect(await listNotes(project, args), args).toEqual(["not-run e2e/slow.test.js"]);
    expect(await listNotes(project, "check -- bun test ./test")).toEqual([]);
  },
);

scenario(
  "a file behind a build tag is named",
  async (sandbox) => {
    const tagged = `//go:build slow\n\n${formatGoFile(formatGoTest("TestSlow"))}`;
    const project = await sandbox.createProject(
      { ...GO_FILES, "calc/slow_test.go": tagged },
      GO_OPTIONS,
    );
    project.write(createClampFile(CLAMP_TEST));
    fixClamp(project);
    expect(await listNotes(project, "check")).toEqual(["not-run calc/slow_test.go"]);
  },
  { skip: !isGoAvailable },
);

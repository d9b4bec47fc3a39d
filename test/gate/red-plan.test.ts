// The plan of a Red: its root tests and command, computed before any test runs.
import { expect } from "bun:test";
import { planRed } from "../../src/gate/commands/red-plan.ts";
import {
  resolveSuiteInvocations,
  resolveSuites,
  selectInvocation,
} from "../../src/session/test-commands.ts";
import {
  bun,
  CHILD_TEST,
  createManifest,
  FARE_TEST,
  fixChild,
  NIGHT_TEST,
  node,
  POLICY,
  SOURCE,
} from "../support/fares.ts";
import { scenario } from "../support/project.ts";
import { catchRgrError, openSession } from "../support/session.ts";

const ZONES = "test/zones.js";
const CHILD = { [CHILD_TEST]: bun.formatTestFile(bun.cases.child) };
const createPlan = (session, request = {}) =>
  catchRgrError(() => planRed(session, { tests: [], protect: [], ...request }));
const getRefusals = async (...args) =>
  (await createPlan(...args)).findings?.map(({ code, path }) => `${code} ${path ?? ""}`.trim());

scenario(
  "the roots are the changed and named tests, and dependents of changed support also run",
  async (sandbox) => {
    const dependentTest = bun.formatTestFile(bun.cases.night, 'import "./zones.js";');
    const project = await bun.createProject(sandbox, {
      [ZONES]: "",
      [NIGHT_TEST]: dependentTest,
      "test/old.test.js": dependentTest,
      "test/b.test.js": dependentTest,
    });
    project.write({
      [CHILD_TEST]: dependentTest,
      [ZONES]: "export const ONE = 1;\n",
      "test/old.test.js": null,
      "test/b.test.js": null,
    });
    const session = await openSession(project);
    expect(await createPlan(session)).toMatchObject({
      roots: [CHILD_TEST],
      dependents: [NIGHT_TEST],
      command: { argv: ["bun", "test"], cwd: "", rootsOnly: true },
    });
    const argv = ["bun", "test", CHILD_TEST, FARE_TEST];
    expect(await createPlan(session, { argv })).toMatchObject({
      roots: [CHILD_TEST, FARE_TEST],
      command: { argv, rootsOnly: false },
    });
    expect(await createPlan(session, { tests: [FARE_TEST] })).toMatchObject({
      roots: [FARE_TEST],
      dependents: [],
    });
    expect((await createPlan(session, { tests: ["test"] })).roots.sort()).toEqual([
      CHILD_TEST,
      FARE_TEST,
      NIGHT_TEST,
    ]);
    expect(await getRefusals(session, { tests: [ZONES, FARE_TEST] })).toEqual([
      `not-a-root-test ${ZONES}`,
    ]);
    expect((await createPlan(session, { tests: ["test"] })).notes).toEqual([]);
  },
);

scenario(
  "a path argument is relative to the working directory, and must be a file that git would track",
  async (sandbox) => {
    const project = await bun.createProject(sandbox, {
      ...CHILD,
      "data/a.csv": "",
      "dist/a.js": "",
    });
    project.write({ "data/.env": "KEY=1\n" });
    const session = await openSession(project, { cwd: "test" });
    const planWithProtected = (...protect) =>
      createPlan(session, { tests: ["child.test.js"], protect });
    expect(await planWithProtected("../data", "../data/a.csv")).toMatchObject({
      roots: [CHILD_TEST],
      protect: ["data/a.csv"],
    });
    for (const [argument, path, problem] of [
      ["../data/.env", "data/.env", "untracked-env"],
      ["../dist/a.js", "dist/a.js", "ignored"],
      ["none.csv", "test/none.csv", "absent"],
      ["../../a.csv", "../../a.csv", "outside"],
    ])
      expect(await planWithProtected(argument)).toEqual({ errorCode: "bad-path", path, problem });
  },
);

scenario(
  "a root that the command excludes is a note, and is refused if all are excluded or --strict names it",
  async (sandbox) => {
    const project = await bun.createProject(sandbox);
    project.write({ ...CHILD, [NIGHT_TEST]: bun.formatTestFile(bun.cases.night) });
    const session = await openSession(project);
    const [tests, child, fare] = [
      [CHILD_TEST, NIGHT_TEST],
      ["bun", "test", "child"],
      ["bun", "test", "fare"],
    ];
    expect(await getRefusals(session, { argv: fare })).toEqual(
      tests.map((file) => `not-selected ${file}`),
    );
    expect(await getRefusals(session, { argv: child, tests, strict: true })).toEqual([
      `not-selected ${NIGHT_TEST}`,
    ]);
    expect(
      await getRefusals(session, { argv: child, tests: [CHILD_TEST], strict: true }),
    ).toBeUndefined();
    expect(await getRefusals(session, { argv: child, tests: ["test"], strict: true })).toHaveLength(
      2,
    );
    expect(await getRefusals(session, { argv: child, tests: [NIGHT_TEST] })).toEqual([
      `not-selected ${NIGHT_TEST}`,
    ]);
    expect(await getRefusals(session, { argv: child, strict: true })).toBeUndefined();
    expect((await createPlan(session, { argv: child, strict: true })).notes).toMatchObject([
      { code: "not-run", path: NIGHT_TEST },
    ]);
    expect(await getRefusals(session, { argv: child, tests })).toBeUndefined();
    expect(await getRefusals(session, { argv: fare, allowNoTests: true })).toBeUndefined();
  },
);

scenario(
  "uses the root test's runner, or the project's first runner if there is no root",
  async (sandbox) => {
    const files = {
      "web/package.json": createManifest(),
      "web/a.test.js": node.formatTestFile(node.cases.fare),
      "lib/a.test.js": "test('a', f);",
    };
    const session = await openSession(await bun.createProject(sandbox, files));
    expect((await createPlan(session, { tests: ["web/a.test.js"] })).command).toMatchObject({
      argv: ["node", "--test"],
      cwd: "web",
    });
    expect(await createPlan(session, { tests: ["lib/a.test.js"] })).toEqual({
      errorCode: "no-runner",
      directory: "",
    });
    expect(await getRefusals(session)).toEqual(["no-root-test"]);
    expect(await createPlan(session, { allowNoTests: true })).toMatchObject({
      roots: [],
      command: { argv: ["bun", "test"] },
    });
  },
);

scenario(
  "uses the script's invocation that selects the test, or else one for its language",
  async (sandbox) => {
    const createManifestWithScript = (test) => ({
      "package.json": createManifest({ scripts: { test } }),
    });
    const project = await bun.createProject(sandbox, createManifestWithScript("bun test base"));
    project.write({
      ...CHILD,
      ...createManifestWithScript("pytest tests && node --test lib/a.test.js && bun test test/"),
    });
    const session = await openSession(project);
    const command = { argv: ["npm", "test"], cwd: "" };
    expect((await createPlan(session, { argv: command.argv })).invocation.program).toEqual([
      "bun",
      "test",
    ]);
    const getInvocations = (tree) =>
      resolveSuites(session, tree, command).map(({ invocation }) => invocation);
    const programs = ["web/a.test.js", "a_test.go"].map(
      (root) => selectInvocation(getInvocations(session.head), [root]).program[0],
    );
    expect(programs).toEqual(["node", "pytest"]);
    // An older tree uses its own version of the script, if it has one.
    expect(getInvocations(session.base).map(({ targets }) => targets)).toEqual([["base"]]);
    expect(getInvocations(session.base.withChanges([["package.json", undefined]]))).toHaveLength(3);
  },
);

scenario(
  "a receipt's command contains no absolute path, and its preloads are on the test side",
  async (sandbox) => {
    const project = await bun.createProject(sandbox);
    project.write({ ...CHILD, "src/boot.js": "" });
    const session = await openSession(project, { cwd: "test" });
    const argv = [
      "bun",
      "test",
      `--preload=${project.path("src/boot.js")}`,
      project.path(CHILD_TEST),
      "-t",
      "/half/",
    ];
    expect((await createPlan(session, { argv })).command).toEqual({
      argv: ["bun", "test", "--preload=./../src/boot.js", "./child.test.js", "-t", "/half/"],
      cwd: "test",
      rootsOnly: false,
    });
    expect(session.classifier.getKind("src/boot.js")).toBe("test");
    const local = { argv: [project.path("node_modules/.bin/bun"), "test"] };
    expect((await createPlan(session, local)).command.argv).toEqual([
      "./../node_modules/.bin/bun",
      "test",
    ]);
    expect((await openSession(project, local)).programDirectories).toEqual([]);
    expect(await createPlan(session, { argv: ["make", "all"] })).toEqual({
      errorCode: "unknown-command",
      argv: ["make", "all"],
    });
  },
);

scenario("a runner given by absolute path is also used for Green", async (sandbox) => {
  const project = await bun.createProject(sandbox);
  project.write({
    "../tools/bun": `#!/bin/sh\necho ran >> "${project.sandboxRoot}/ran"\nexec "${process.execPath}" "$@"\n`,
  });
  await project.run(["chmod", "+x", "../tools/bun"]);
  const searchPath = process.env.PATH;
  await bun.runChildRed(project, ["red", "--", project.path("../tools/bun"), "test"]);
  project.write({ "../ran": null });
  fixChild(project);
  expect((await project.expectPass("green")).cycle.command).toEqual(["bun", "test"]);
  expect(project.exists("../ran")).toBe(true);
  expect(process.env.PATH).toBe(searchPath);
});

scenario(
  "distinguishes no tests, no runner, and a policy's unknown command or directory",
  async (sandbox) => {
    const project = await sandbox.createProject({ [SOURCE]: "" });
    const getInvocations = (argv = undefined) =>
      catchRgrError(async () => resolveSuiteInvocations(await openSession(project), argv));
    expect(await getInvocations()).toEqual({ errorCode: "no-test-files" });
    project.write({ [FARE_TEST]: "test('a', f);" });
    expect(await getInvocations()).toEqual({ errorCode: "no-runner", directory: "" });
    expect(await getInvocations(["bun", "test", "fare"])).toMatchObject([{ targets: ["fare"] }]);
    project.write({ [POLICY]: { commands: ["make all"] } });
    expect(await getInvocations()).toMatchObject({
      errorCode: "bad-policy-command",
      argv: ["make", "all"],
      known: false,
    });
    project.write({ [POLICY]: { commands: [{ run: "bun test", cwd: "gone" }] } });
    expect(await getInvocations()).toMatchObject({
      errorCode: "bad-policy-command",
      cwd: "gone",
      known: true,
    });
    project.write({ [POLICY]: { commands: [{ run: "make all", junit: "out.xml" }, "bun test"] } });
    expect((await getInvocations()).map(({ program }) => program[0])).toEqual(["make", "bun"]);
  },
);

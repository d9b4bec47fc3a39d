// The findings for a run in which not everything passed.
import { expect, test } from "bun:test";
import {
  findLoadErrorLocation,
  parseErrorLocations,
} from "../../src/gate/execution/error-location.ts";
import {
  attachReport,
  createFailureFindings,
  createNotPassedFinding,
  hasLocationPassed,
} from "../../src/gate/execution/test-run.ts";
import { bun, FARE_TEST, SOURCE } from "../support/fares.ts";
import { scenario } from "../support/project.ts";
import { openSession } from "../support/session.ts";

const createFailure = (kind, overrides = {}) => ({ kind, message: kind, frames: [], ...overrides });
const createFailedTest = (file, name, kind) => ({
  file,
  name,
  outcome: "failed",
  failure: createFailure(kind),
});
const createBrokenFile = (file, kind) => ({ file, failure: createFailure(kind) });
const createRun = (report, exitStatus = { kind: "exited", code: 1 }) =>
  attachReport(
    { exitStatus, saveLog: () => "run.log", findErrorLocation: () => undefined },
    { tests: [], fileFailures: [], ...report },
  );
const summarizeFailures = (...run) =>
  createFailureFindings(createRun(...run)).map(({ code, path, test: name }) =>
    [code, path, name].join(" ").trim(),
  );

test("reports an indirect failure only if no direct failure explains it", () => {
  const tests = [
    createFailedTest("a", "parent", "indirect"),
    createFailedTest("a", "child", "assertion"),
    createFailedTest("b", "alone", "indirect"),
  ];
  expect(summarizeFailures({ tests })).toEqual([
    "test-not-passed a child",
    "test-not-passed b alone",
  ]);
  expect(
    summarizeFailures({
      fileFailures: [createBrokenFile("a", "indirect"), createBrokenFile("b", "syntax")],
    }),
  ).toEqual(["file-failed b"]);
  expect(summarizeFailures({ fileFailures: [createBrokenFile("a", "indirect")] })).toEqual([
    "file-failed a",
  ]);
});

test("refuses a non-zero exit code that no failure explains", () => {
  const tests = [{ file: "a", name: "fine", outcome: "passed" }];
  expect(createFailureFindings(createRun({ tests }, { kind: "exited", code: 3 }))).toMatchObject([
    { code: "runner-failed", message: expect.stringContaining("code 3"), log: "run.log" },
  ]);
  expect(summarizeFailures({ tests }, { kind: "exited", code: 0 })).toEqual([]);
  expect(summarizeFailures({ tests }, { kind: "killed", signal: "SIGKILL" })).toEqual([]);
});

test("reports a test that did not pass with its outcome, or with its file's failure", () => {
  const run = createRun({
    tests: [{ file: "a", name: "off", line: 7, outcome: "skipped" }],
    fileFailures: [createBrokenFile("a", "thrown")],
  });
  expect(createNotPassedFinding(run, { file: "a", name: "off" })).toMatchObject({
    line: 7,
    message: expect.stringContaining("was skipped"),
  });
  expect(createNotPassedFinding(run, { file: "a", name: "later" })).toMatchObject({
    code: "file-failed",
    path: "a",
    detail: "thrown",
  });
  expect(createNotPassedFinding(run, { file: "b", name: "gone" })).toMatchObject({
    path: "b",
    message: expect.stringContaining("did not run"),
  });
  expect([
    hasLocationPassed(run, { file: "a" }),
    hasLocationPassed(run, { file: "b" }),
    hasLocationPassed(attachReport({}, undefined), { file: "b" }),
  ]).toEqual([false, true, false]);
});

test("parses source locations from each tool's output format", () => {
  const output =
    '\x1b[31m../src/a.js:4\x1b[0m A.java:[5,2] File "src\\a.py", line 6\n./b.js: Unexpected token (7:2)';
  expect(parseErrorLocations(output).map(({ path, line }) => `${path} ${line}`)).toEqual([
    "src/a.js 4",
    "A.java 5",
    "src/a.py 6",
    "b.js 7",
  ]);
});

scenario(
  "attributes a load failure only to changed source, and uses the run's log as a last resort",
  async (sandbox) => {
    const project = await bun.createProject(sandbox, {
      "src/old.js": "",
      "src/gone.js": "",
      "README.md": "",
    });
    const inline = "fn a() {}\n#[cfg(test)]\nmod tests {\n    fn b() {}\n}\n";
    project.write({
      [SOURCE]: "(",
      "src/gone.js": null,
      "README.md": "Fares",
      [FARE_TEST]: "(",
      "src/lib.rs": inline,
    });
    project.write({ "../run.log": `error at ${SOURCE}:9\n` });
    const session = await openSession(project);
    const findBlamedLocation = (kind, overrides = {}) =>
      findLoadErrorLocation(
        session,
        session.head,
        project.path("../run.log"),
        createFailure(kind, overrides),
      );
    const createLocation = (line, path = SOURCE) => ({ path, line });
    const unrelatedFrames = [
      "src/old.js",
      "src/gone.js",
      "README.md",
      FARE_TEST,
      "ares.js",
      `my${SOURCE}`,
      "src/lib.rs",
    ].map((path) => createLocation(4, path));
    expect(findBlamedLocation("thrown", { frames: unrelatedFrames })).toBeUndefined();
    for (const path of [SOURCE, `/home/ann/${SOURCE}`, "fares.js"])
      expect(
        findBlamedLocation("thrown", {
          frames: [...unrelatedFrames, createLocation(2, path)],
          message: `${SOURCE}:3`,
        }),
      ).toEqual(createLocation(2));
    expect(
      findBlamedLocation("syntax", { frames: [createLocation(2)], message: `${SOURCE}:3` }),
    ).toEqual(createLocation(3));
    expect([
      findBlamedLocation("syntax", { frames: unrelatedFrames }),
      findBlamedLocation("thrown"),
    ]).toEqual([createLocation(9), createLocation(9)]);
    expect(findBlamedLocation("assertion", { frames: [createLocation(2)] })).toBeUndefined();
    expect(
      findBlamedLocation("thrown", { frames: [createLocation(2)], inHook: true }),
    ).toBeUndefined();
  },
);

// Classification of the failures in a runner's report, given the tree that ran.
import { expect } from "bun:test";
import {
  findUnloadedFiles,
  isRedFile,
  isRedResult,
  refineReport,
} from "../../src/gate/execution/failures.ts";
import { bun, CHILD_TEST, FARE_TEST, SOURCE } from "../support/fares.ts";
import { scenario } from "../support/project.ts";
import { openSession } from "../support/session.ts";

const CARDS = `import { beforeEach, describe, test } from "bun:test";
import * as fares from "../src/fares.js";
import { Card } from "../src/card.js";
import { seed } from "./help.js";
import pad from "left-pad";
const card = new Card();
const db = seed();
beforeEach(() => {
  card.reset();
});
test("refunds", () => {
  fares.refund(db.open(), pad.left(), seed.all());
});
describe("one line", () => { beforeEach(() => seed()); test("seeds", () => fares.fare(1)); });
`;
const FILES = {
  ".gitignore": "dist/\nbuild/\n",
  "dist/fares.js": "",
  "src/card.js": "export class Card {}\nbeforeEach(() => {});\n",
  "src/calc.py": "",
  "tests/help.py": "",
  "test/help.js": "export const seed = () => {};\n",
  "test/alone.test.js": 'import "bun:test";\nimport { seed } from "./help.js";\n',
  [CHILD_TEST]: CARDS,
};

const createFrame = (path, line) => ({ path, line });
const createFailure = (kind, overrides = {}) => ({ kind, message: "", frames: [], ...overrides });
const classifyFileFailure = (session, failure, file = CHILD_TEST) =>
  refineReport(session, session.head, { tests: [], fileFailures: [{ file, failure }] })
    .fileFailures[0].failure;
const classifyTestFailure = (session, failure) =>
  refineReport(session, session.head, {
    tests: [{ file: CHILD_TEST, name: "refunds", outcome: "failed", failure }],
    fileFailures: [],
  }).tests[0].failure;

scenario(
  "an unresolved import is missing code only if it refers to this project's source",
  async (sandbox) => {
    const session = await openSession(await bun.createProject(sandbox, FILES));
    const getFailureKind = (missing, file = CHILD_TEST) =>
      classifyFileFailure(session, createFailure("not-found", { missing }), file).kind;
    const symbols = ["refund"];
    for (const missing of [
      { specifier: "../src/refund.js" },
      { specifier: "../src/refund" },
      { specifier: "../src/fares.js", symbols },
      { specifier: "./refund.js", importer: SOURCE },
      { module: "src/refund.js" },
      { module: SOURCE, symbols },
      { module: "src/fares", symbols },
      { specifier: "../dist/refund.js" },
      { specifier: "../build/fares.js", symbols },
    ])
      expect(getFailureKind(missing), JSON.stringify(missing)).toBe("missing-code");
    for (const missing of [
      undefined,
      { symbols },
      { specifier: "left-pad" },
      { specifier: "../src/fares.js" },
      { specifier: "./help.js", symbols },
      { specifier: "./absent.js" },
      { specifier: "../src/refund.test" },
      { specifier: "../src/refund.test.js" },
      { specifier: "../../src/refund.js", importer: "node_modules/a/index.js" },
      { module: "node_modules/a/index.js", symbols },
      { module: "src/fares" },
      { specifier: "../build/fares.js" },
    ])
      expect(getFailureKind(missing), JSON.stringify(missing)).toBe("missing-package");
    const getPythonFailureKind = (module) =>
      getFailureKind({ module, symbols }, "tests/test_calc.py");
    expect([getPythonFailureKind("src/calc.py"), getPythonFailureKind("tests/help.py")]).toEqual([
      "missing-code",
      "missing-package",
    ]);
  },
);

scenario(
  "a failure is in a hook if the runner reports so or its stack includes a hook",
  async (sandbox) => {
    const session = await openSession(await bun.createProject(sandbox, FILES));
    const isInHook = (...frames) =>
      classifyTestFailure(session, createFailure("thrown", { frames })).inHook;
    expect(
      [7, 8, 9, 10, 11, 12, 14].filter((line) =>
        isInHook(createFrame(SOURCE, 2), createFrame(CHILD_TEST, line)),
      ),
    ).toEqual([8, 9, 10]);
    expect(isInHook(createFrame("src/card.js", 2))).toBe(false);
    expect(classifyTestFailure(session, createFailure("assertion", { inHook: true }))).toEqual(
      createFailure("assertion", { inHook: true }),
    );
  },
);

scenario(
  "an unknown name or member is missing code only if a test expects it from the source",
  async (sandbox) => {
    const session = await openSession(await bun.createProject(sandbox, FILES));
    const getUndeclaredNameKind = (...frames) =>
      classifyTestFailure(session, createFailure("undeclared-name", { frames })).kind;
    expect(getUndeclaredNameKind(createFrame(SOURCE, 2), createFrame(CHILD_TEST, 12))).toBe(
      "thrown",
    );
    expect([
      getUndeclaredNameKind(createFrame(CHILD_TEST, 12), createFrame(SOURCE, 2)),
      getUndeclaredNameKind(),
    ]).toEqual(["undeclared-name", "undeclared-name"]);

    const createCallFailure = (symbols, ...frames) =>
      createFailure("thrown", { missing: { symbols }, frames });
    expect(
      classifyTestFailure(session, createCallFailure(["open"], createFrame(CHILD_TEST, 12))).kind,
    ).toBe("missing-code");
    expect(
      classifyTestFailure(session, createCallFailure(["refund"], createFrame(SOURCE, 2))).kind,
    ).toBe("thrown");
    expect(
      classifyTestFailure(session, createCallFailure(undefined, createFrame(CHILD_TEST, 12))).kind,
    ).toBe("thrown");
    expect(
      classifyTestFailure(session, createFailure("assertion", { missing: { symbols: ["refund"] } }))
        .kind,
    ).toBe("assertion");
    // In a hook or at load time, the name must be imported from the source.
    const names = ["Card", "refund", "reset", "open", "left", "all", "seed", "other"];
    for (const classify of [classifyTestFailure, classifyFileFailure]) {
      const missing = names.filter(
        (name) =>
          classify(session, createCallFailure([name], createFrame(CHILD_TEST, 9))).kind ===
          "missing-code",
      );
      expect(missing).toEqual(["Card", "refund", "reset"]);
    }
    expect(classifyFileFailure(session, createCallFailure(["open"])).kind).toBe("thrown");
    expect(classifyFileFailure(session, createCallFailure([])).kind).toBe("missing-code");
    expect(classifyFileFailure(session, createCallFailure([]), "test/alone.test.js").kind).toBe(
      "thrown",
    );
    expect(
      classifyFileFailure(
        session,
        createCallFailure(["reset"], createFrame(CHILD_TEST, 6)),
        "test/alone.test.js",
      ).kind,
    ).toBe("missing-code");
  },
);

scenario(
  "a passing test that is or may be marked as an expected failure does not count as passed",
  async (sandbox) => {
    const marked = bun.formatTestFile(
      `${bun.cases.fare}test.failing("known", () => expect(fare(1)).toBe(3));\n`,
    );
    const session = await openSession(await bun.createProject(sandbox, { [CHILD_TEST]: marked }));
    const tests = [
      [CHILD_TEST, "charges by the zone", "passed"],
      [CHILD_TEST, "known", "passed"],
      [CHILD_TEST, "known", "skipped"],
      [CHILD_TEST, "declared elsewhere", "passed"],
      [FARE_TEST, "declared elsewhere", "passed"],
    ].map(([file, name, outcome]) => ({ file, name, outcome }));
    const outcomes = refineReport(session, session.head, { tests, fileFailures: [] }).tests.map(
      ({ outcome }) => outcome,
    );
    expect(outcomes).toEqual([
      "passed",
      "expected-failure",
      "skipped",
      "expected-failure",
      "passed",
    ]);
  },
);

scenario(
  "a Red is an assertion failure, a thrown error or missing code; in a hook, only missing code",
  async (sandbox) => {
    const session = await openSession(await bun.createProject(sandbox));
    const kinds = ["assertion", "thrown", "missing-code", "missing-package", "syntax", "timeout"];
    const getRedTestKinds = (outcome, overrides = {}) =>
      kinds.filter((kind) => isRedResult({ outcome, failure: createFailure(kind, overrides) }));
    expect(getRedTestKinds("failed")).toEqual(["assertion", "thrown", "missing-code"]);
    expect(getRedTestKinds("failed", { inHook: true })).toEqual(["missing-code"]);
    expect(getRedTestKinds("flaky")).toEqual([]);
    expect(isRedResult({ outcome: "failed" })).toBe(false);

    const getRedFileKinds = (overrides) =>
      kinds.filter((kind) =>
        isRedFile(session, { file: FARE_TEST, failure: createFailure(kind, overrides) }),
      );
    expect(getRedFileKinds({ frames: [createFrame(SOURCE, 1)] })).toEqual([
      "thrown",
      "missing-code",
    ]);
    for (const overrides of [
      {},
      { frames: [createFrame(FARE_TEST, 1), createFrame(SOURCE, 1)] },
      { frames: [createFrame(SOURCE, 1)], inHook: true },
    ])
      expect(getRedFileKinds(overrides)).toEqual(["missing-code"]);

    const createMissingCodeFailure = (...symbols) => ({
      file: CHILD_TEST,
      failure: createFailure("missing-code", { missing: { symbols } }),
    });
    const broken = [
      createMissingCodeFailure("a", "b"),
      createMissingCodeFailure("b", "c"),
      { file: FARE_TEST, failure: createFailure("syntax") },
    ];
    expect(findUnloadedFiles(session, { tests: [], fileFailures: broken })).toEqual([
      { file: CHILD_TEST, symbols: ["a", "b", "c"] },
    ]);
  },
);

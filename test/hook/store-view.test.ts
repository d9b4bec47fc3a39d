// Tests how the hook classifies an edit from the store and the working tree.
import { expect } from "bun:test";
import { classifyEdit } from "../../src/hook/classify-edit.ts";
import { isFreezeViolation, isTestFirstViolation } from "../../src/hook/edit-checks.ts";
import { StoreView } from "../../src/hook/store-view.ts";
import {
  bun,
  CHILD_TEST,
  createManifest,
  FARE_TEST,
  NIGHT_TEST,
  POLICY,
  SOURCE,
  tamperReceipt,
} from "../support/fares.ts";
import { scenario } from "../support/project.ts";

const LIB = "src/lib.rs";
const CODE = "pub fn one() -> u8 {\n    1\n}\n";
const TESTS = "#[cfg(test)]\nmod tests {\n    #[test]\n    fn two() {}\n}\n";
const createEdit = (path, text) => ({
  path,
  apply: () => (typeof text === "object" ? JSON.stringify(text) : text),
});

scenario("classifies an edit by the side that it changes", async (sandbox) => {
  const files = {
    [LIB]: CODE,
    "src/both.rs": CODE + TESTS,
    "shop/fixtures/old.js": "",
    [POLICY]: { source: [".rgr/", "*.csv"] },
  };
  const project = await bun.createProject(sandbox, files);
  const storeView = StoreView.open(project.root);
  const framework = 'import "bun:test";';
  for (const [path, text, expectedFlags] of [
    [SOURCE, "", "changesSource"],
    ["zones.csv", "", "changesSource"],
    [FARE_TEST, "", "changesTests"],
    [NIGHT_TEST, "", "changesTests"],
    ["README.md", "", ""],
    [POLICY, "", ""],
    [".rgr/goals/a/001-00000000.json", "", ""],
    ["node_modules/a/a.test.js", "", ""],
    ["shop/fixtures/old.js", "", "changesTests"],
    ["shop/fixtures/new.js", "", ""],
    ["shop/fixtures/new.js", framework, "changesTests"],
    ["package.json", createManifest({ name: "tickets" }), "isSplit isManifest"],
    [
      "package.json",
      createManifest({ scripts: { test: "true" } }),
      "changesTests isSplit isManifest",
    ],
    ["web/package.json", undefined, "isSplit isManifest"],
    [LIB, undefined, "isSplit"],
    [LIB, CODE.replace("1", "2"), "changesSource isSplit"],
    [LIB, CODE.replace("1", "2") + TESTS, "changesTests isSplit"],
    ["src/new.rs", CODE, "changesSource isSplit"],
    ["src/new.rs", "#[test]\nfn two() {}\n", "changesTests isSplit"],
    ["src/both.rs", CODE.replace("1", "2") + TESTS, "changesSource isSplit"],
    ["tests/all.rs", CODE, "changesTests"],
  ]) {
    const flags = Object.entries(classifyEdit(storeView, createEdit(path, text))).flatMap(
      ([flag, isSet]) => (isSet ? [flag] : []),
    );
    expect(flags.join(" "), `${path}: ${JSON.stringify(text)}`).toBe(expectedFlags);
  }
});

scenario(
  "freezes every file that a Red lists, except the source part of a mixed file",
  async (sandbox) => {
    const extraFiles = {
      "prices.csv": "4\n",
      "package-lock.json": {},
      [LIB]: CODE + TESTS,
      "src/check.js": "",
    };
    const project = await bun.runChildRed(
      await bun.createProject(sandbox, extraFiles),
      "red --protect prices.csv --protect src/check.js",
    );
    const checkFreeze = (...editArgs) => {
      const storeView = StoreView.open(project.root);
      return isFreezeViolation(storeView, storeView.findOpenCycle(), createEdit(...editArgs));
    };
    const renamed = ["package.json", createManifest({ name: "tickets" })];
    expect([
      await checkFreeze("prices.csv", ""),
      await checkFreeze("src/check.js", ""),
      await checkFreeze(...renamed),
    ]).toEqual([true, true, false]);
    expect(await checkFreeze("src/rules.js", "")).toBe(false);
    project.write({ [POLICY]: { tests: ["src/rules.js"] } });
    expect(await checkFreeze("src/rules.js", "")).toBe(true);

    const createFrozenEntry = (path) => ({ path, sha256: "0".repeat(64) });
    tamperReceipt(project, ({ red }) =>
      red.frozen.push(createFrozenEntry("package-lock.json"), createFrozenEntry(LIB)),
    );
    expect(await checkFreeze("package-lock.json", "")).toBe(true);
    tamperReceipt(project, (cycle) => Object.assign(cycle, { strict: true }));
    expect([
      await checkFreeze(...renamed),
      await checkFreeze(LIB, TESTS),
      await checkFreeze(LIB, CODE),
    ]).toEqual([true, false, true]);
  },
);

scenario("git-ignored source needs no failing test", async (sandbox) => {
  const project = await bun.createProject(sandbox, {
    ".gitignore": "src/made*\n",
    "src/made.js": "one();\n",
    "-fares.rb": "one\n",
  });
  await project.expectPass("init");
  const paths = [SOURCE, "-fares.rb", "src/new.js", "src/made.js", "src/made-later.js"];
  const denied = await Promise.all(
    paths.map((path) =>
      isTestFirstViolation(StoreView.open(project.root), createEdit(path, "two();\n")),
    ),
  );
  expect(denied).toEqual([true, true, true, false, false]);
});

scenario(
  "without an active goal, searches for an open Red by branch name, in the last goal, or in up to 20 goals",
  async (sandbox) => {
    const project = await bun.runChildRed(await bun.createProject(sandbox), "red --goal-id half");
    const getGoal = () => StoreView.open(project.root).goal;
    const createManifest = (...ids) => ({
      ".rgr/manifest.json": {
        version: 1,
        settled: [],
        goals: ids.map((id) => ({ branch: id, id })),
      },
    });
    for (const [ids, expectedGoal] of [
      [["a", "b", "half"], "half"],
      [["half", "a"], undefined],
      [[], "half"],
    ]) {
      project.write(createManifest(...ids));
      expect(getGoal()).toBe(expectedGoal);
    }
    for (let number = 1; number < 20; number++)
      project.write({ [`.rgr/goals/g${number}/.gitattributes`]: "" });
    expect(getGoal()).toBe("half");
    project.write({ ".rgr/goals/g20/.gitattributes": "" });
    expect(getGoal()).toBeUndefined();
    await project.git("branch --move half");
    expect(getGoal()).toBe("half");
    expect([StoreView.open(undefined), StoreView.open(project.sandboxRoot)]).toEqual([
      undefined,
      undefined,
    ]);
  },
);

scenario(
  "compares a frozen file with its latest snapshot, and is certain of an edit only for plain code",
  async (sandbox) => {
    const project = await bun.createAtGreen(sandbox);
    project.append(CHILD_TEST, bun.cases.night);
    await project.expectPass("red");
    const getChangedFiles = () => {
      const storeView = StoreView.open(project.root);
      return storeView.findChangedFrozenFiles([...storeView.iterateActiveCycles()]);
    };
    const text = project.read(CHILD_TEST);
    project.write({ [CHILD_TEST]: text.replaceAll("\n", "\r\n") });
    expect(getChangedFiles()).toEqual({ paths: [], isCertain: true });
    project.write({ [CHILD_TEST]: null });
    expect(getChangedFiles()).toEqual({ paths: [CHILD_TEST], isCertain: true });
    project.edit("package.json", "fares", "tickets");
    expect(getChangedFiles()).toEqual({ paths: ["package.json", CHILD_TEST], isCertain: false });
    // Without a reflog, the change may have come from the base.
    project.write({ "package.json": createManifest(), ".git/logs": null });
    expect(getChangedFiles()).toEqual({ paths: [CHILD_TEST], isCertain: false });
    project.write({ [CHILD_TEST]: text });
    expect(getChangedFiles()).toEqual({ paths: [], isCertain: true });
  },
);

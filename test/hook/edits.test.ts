import { expect, test } from "bun:test";
import { isDefinitelySourcePath } from "../../src/hook/source-paths.ts";
import {
  classifyTestDirectory,
  RUNNER_CONFIG_PATTERN,
  TEST_FILE_PATTERN,
  TEST_HELPER_PATTERN,
} from "../../src/project/path-patterns.ts";
import { computeSha256 } from "../../src/system/file-version.ts";
import {
  bun,
  CHILD_TEST,
  createManifest,
  FARE_TEST,
  fixChild,
  listReceipts,
  NIGHT_TEST,
  POLICY,
  SOURCE,
} from "../support/fares.ts";
import {
  getDenialReason,
  getEditDenial,
  getPatchDenial,
  getWriteDenial,
  runHook,
} from "../support/hook.ts";
import { scenario } from "../support/project.ts";

const FROZEN = "frozen while cycle 001 is Red";
const TEST_FIRST = "Write the failing test first";
const HUNK = ["@@", "-a", "+b"];

scenario(
  "while a Red is open, denies edits to the test side and allows the rest",
  async (sandbox) => {
    const project = await bun.createAtRed(sandbox, {
      "bunfig.toml": '[test]\npreload = ["./src/boot.js"]\n',
      "src/boot.js": "",
      "src/support/money.js": "export const cents = 100;",
      "checks/rates.txt": "",
      [POLICY]: { tests: ["checks/"] },
    });
    for (const file of [
      CHILD_TEST,
      FARE_TEST,
      NIGHT_TEST,
      "test/help.js",
      "bunfig.toml",
      "src/boot.js",
      "checks/rates.txt",
    ])
      expect(await getWriteDenial(project, file), file).toContain(FROZEN);
    expect(await getWriteDenial(project, CHILD_TEST)).toContain("rgr green");
    expect(
      await getDenialReason(project, "NotebookEdit", {
        notebook_path: project.path("test/a.ipynb"),
      }),
    ).toContain(FROZEN);
    for (const file of [
      SOURCE,
      "src/new.js",
      "src/support/money.js",
      "README.md",
      "dist/a.test.js",
      "../elsewhere.test.js",
    ])
      expect(await getWriteDenial(project, file), file).toBe("");
    expect(await getDenialReason(project, "Read", { file_path: project.path(CHILD_TEST) })).toBe(
      "",
    );
    expect(await getDenialReason(project, "Bash", { command: `rm ${CHILD_TEST}` })).toBe("");
  },
);

scenario("checks every file of a patch, and both paths of a move", async (sandbox) => {
  const project = await bun.createAtRed(sandbox);
  const source = [`*** Update File: ${SOURCE}`, ...HUNK];
  expect(await getPatchDenial(project, source)).toBe("");
  expect(
    await getPatchDenial(project, [
      ...source,
      ` *** Delete File: ${CHILD_TEST}`,
      `+*** Add File: ${NIGHT_TEST}`,
    ]),
  ).toBe("");
  for (const lines of [
    [...source, `*** Update File: ${CHILD_TEST}`, ...HUNK],
    [...source, `*** Delete File: ${CHILD_TEST}\r`],
    ["*** Add File: src/a.js", "+a", ` *** Add File: ${NIGHT_TEST}`, "+a"],
    [`*** Update File: ${CHILD_TEST}`, "*** Move to: src/child.js", ...HUNK],
    [`*** Update File: ${SOURCE}`, `*** Move to: ${NIGHT_TEST}`, ...HUNK],
  ])
    expect(await getPatchDenial(project, lines), String(lines)).toContain(FROZEN);
});

scenario("resolves paths relative to cwd and through symlinks", async (sandbox) => {
  const project = await bun.createAtRed(sandbox);
  project.symlink("src/alias.js", `../${CHILD_TEST}`);
  project.symlink("src/dangling.js", `../${NIGHT_TEST}`);
  project.symlink("src/deep/door", "../../test");
  project.symlink("../outside", project.root);
  const patchFile = (file, cwd = ".") =>
    getPatchDenial(project, [`*** Update File: ${file}`, ...HUNK], { cwd: project.path(cwd) });
  expect(await patchFile("child.test.js", "test")).toContain(FROZEN);
  expect(await patchFile(`project/src/../${CHILD_TEST}`, "..")).toContain(FROZEN);
  for (const file of [
    "src/alias.js",
    "src/dangling.js",
    "src/deep/door/new/a.js",
    "../outside/test/a.js",
    "src/deep/door/../test/a.js",
  ])
    expect(await patchFile(file), file).toContain(FROZEN);
  expect(await getPatchDenial(project, ["*** Delete File: src/alias.js"])).toBe("");
});

scenario(
  "in a file with test-side and source-side parts, checks only the edited part",
  async (sandbox) => {
    const project = await bun.createAtRed(sandbox, {
      "package.json": createManifest({ scripts: { test: "bun test" } }),
    });
    expect(await getEditDenial(project, "package.json", '"fares"', '"tickets"')).toBe("");
    expect(await getEditDenial(project, "package.json", "bun test", "true")).toContain(FROZEN);
    const patchManifest = (from, to) =>
      getPatchDenial(project, ["*** Update File: package.json", "@@", `-${from}`, `+${to}`]);
    expect(await patchManifest('  "name": "fares",', '  "name": "tickets",')).toBe("");
    expect(await patchManifest('    "test": "bun test"', '    "test": "true"')).toContain(FROZEN);
  },
);

scenario("always denies edits to store files, even if the store is corrupt", async (sandbox) => {
  const project = await bun.createAtGreen(sandbox);
  project.write({ ".rgr/manifest.json": "{" });
  for (const file of [
    listReceipts(project)[0],
    ".rgr/goals/other/001-00000000.json",
    ".rgr/manifest.json",
    ".rgr/intent-lock.json",
  ])
    expect(await getWriteDenial(project, file), file).toContain("rgr status");
  for (const file of [POLICY, ".rgr/BOUNDARY.md", SOURCE])
    expect(await getWriteDenial(project, file), file).toBe("");
});

scenario(
  "with an active goal, a source edit requires a Red, a Green or a waiver",
  async (sandbox) => {
    const project = await bun.createProject(sandbox);
    expect(await getWriteDenial(project, SOURCE)).toBe("");
    expect(await getWriteDenial(project, ".rgr/goals/a/b")).toBe("");
    expect(project.exists(".rgr")).toBe(false);
    await project.expectPass("init");
    for (const file of [SOURCE, "src/new/module.py"])
      expect(await getWriteDenial(project, file), file).toContain(TEST_FIRST);
    for (const file of [
      CHILD_TEST,
      "test/help.js",
      "README.md",
      "package.json",
      "dist/a.js",
      "node_modules/a/a.js",
      "docs/a.js",
    ])
      expect(await getWriteDenial(project, file), file).toBe("");
    expect(
      await getWriteDenial(project, "src/matchers.js", 'import { expect } from "bun:test";'),
    ).toBe("");

    await project.git("switch --quiet --create other");
    expect(await getWriteDenial(project, SOURCE)).toBe("");
    await project.expectPass("init");
    await project.expectPass("waive --reason tidy");
    expect(await getWriteDenial(project, SOURCE)).toBe("");

    await project.git("switch --quiet topic");
    await bun.runChildRed(project);
    await project.expectPass("revise-test --reason wrong");
    expect(await getWriteDenial(project, SOURCE)).toContain(TEST_FIRST);
    expect(await getWriteDenial(project, CHILD_TEST)).toBe("");
    await bun.runChildCycle(project);
    for (const file of [SOURCE, CHILD_TEST, NIGHT_TEST])
      expect(await getWriteDenial(project, file), file).toBe("");
  },
);

scenario("allows adding the next test to a Rust source file", async (sandbox) => {
  const code = "pub fn one() -> u8 {\n    1\n}\n";
  const project = await sandbox.createProject({
    "Cargo.toml": '[package]\nname = "a"\n',
    "src/lib.rs": code,
  });
  await project.expectPass("init");
  const test = "#[test]\nfn two() { assert_eq!(super::one(), 2); }\n";
  expect(
    await getWriteDenial(project, "src/lib.rs", `${code}\n#[cfg(test)]\nmod tests {\n${test}}\n`),
  ).toBe("");
  expect(await getWriteDenial(project, "src/checks.rs", test)).toBe("");
  expect(await getEditDenial(project, "src/lib.rs", "    1", "    2")).toContain(TEST_FIRST);
});

scenario("detects an open Red in a fresh clone and in a linked worktree", async (sandbox) => {
  const project = await bun.createAtRed(sandbox);
  expect(await getWriteDenial(await project.clone(), CHILD_TEST)).toContain(FROZEN);
  await project.git("switch --quiet main");
  await project.git("worktree add --quiet ../linked topic");
  expect(await getWriteDenial(project, `../linked/${CHILD_TEST}`)).toContain(FROZEN);
  expect(await getWriteDenial(project, CHILD_TEST)).toBe("");
});

scenario(
  "the local lock copy denies edits by the branch's net operation on the path",
  async (sandbox) => {
    const project = await bun.createProject(sandbox, { "db/001.sql": "", "src/pay/card.js": "" });
    const lock = JSON.stringify({
      authorizedChanges: [
        { id: "AC1", ops: ["MODIFY"], path: "src/**" },
        { id: "AC2", ops: ["ADD"], path: "db/*.sql" },
        { id: "AC3", ops: [], path: "src/pay/" },
      ],
      lockedBase: await project.git("rev-parse HEAD"),
      version: 1,
    });
    project.write({ "../lock.json": lock, "db/002.sql": "", "stray.txt": "" });
    await project.expectPass(
      `lock-intent --intent-lock ../lock.json --expect-sha256 ${computeSha256(lock)}`,
    );
    for (const file of [SOURCE, "db/002.sql", "db/003.sql", "dist/a.js", ".rgr/BOUNDARY.md"])
      expect(await getWriteDenial(project, file), file).toBe("");
    expect(await getWriteDenial(project, "src/pay/card.js")).toContain(
      "row AC3 of the IntentLock denies",
    );
    for (const file of ["src/new.js", "db/001.sql", "README.md"])
      expect(await getWriteDenial(project, file), file).toContain("ask for a new lock");
    expect(await getPatchDenial(project, [`*** Delete File: ${SOURCE}`])).toContain(
      "grants only MODIFY",
    );
    expect(await getPatchDenial(project, ["*** Delete File: stray.txt"])).toBe("");
  },
);

scenario(
  "allows reverting the implementation, so that a corrected test can fail",
  async (sandbox) => {
    const project = await bun.createAtRed(sandbox);
    fixChild(project);
    await project.expectPass("revise-test --reason wrong");
    await project.expectRefusal("red", `source-edited-first ${SOURCE}`);
    expect(await getEditDenial(project, SOURCE, " / 2", "")).toBe("");
  },
);

scenario(
  "an open Red applies to a new branch, unless it is already on the base",
  async (sandbox) => {
    const project = await bun.createAtRed(sandbox, {}, { branch: "main" });
    await project.git("switch --quiet --create carried");
    expect(await getWriteDenial(project, CHILD_TEST)).toContain(FROZEN);
    await project.git("switch --quiet main");
    await project.commit();
    await project.git("switch --quiet --create later");
    expect((await project.expectPass("status")).cycles).toEqual([]);
    expect(await getWriteDenial(project, CHILD_TEST)).toBe("");
    expect(await runHook(project, "Stop")).toBeUndefined();
  },
);

scenario("allows resolving a merge conflict in a frozen test", async (sandbox) => {
  const project = await bun.createAtRed(sandbox);
  await project.commitOnMain(() => project.write({ [CHILD_TEST]: "// A colleague's\n" }));
  expect((await project.run(["git", "merge", "main"])).exit).toBe(1);
  expect(await getWriteDenial(project, CHILD_TEST)).toBe("");
});

scenario("allows creating a file that source may later import", async (sandbox) => {
  const project = await bun.createAtRed(sandbox);
  expect(await getWriteDenial(project, "shop/fixtures/__init__.py")).toBe("");
  expect(
    await getPatchDenial(project, [
      "*** Update File: gone.json",
      "*** Move to: web/package.json",
      ...HUNK,
    ]),
  ).toBe("");
});

test("no test-side file name is classified as plain source", () => {
  const stems =
    "a.test a.spec a_test test_a tests conftest vite.config vitest.workspace vitest.shared jest.config jest-preset babel.config";
  const names = [
    ...stems.split(" "),
    ".mocharc",
    ".babelrc",
    "__mocks__/a",
    "testdata/a",
    "e2e/a",
    "src/test/java/A",
    "setupTests",
  ];
  const files = names.flatMap((name) =>
    ["js", "ts", "py", "go", "java", "rb"].map((extension) => `${name}.${extension}`),
  );
  const testSide = files.filter(
    (file) =>
      [TEST_FILE_PATTERN, RUNNER_CONFIG_PATTERN, TEST_HELPER_PATTERN].some((rule) =>
        rule.test(file),
      ) || classifyTestDirectory(file),
  );
  expect(testSide.length).toBeGreaterThan(50);
  expect(testSide.filter(isDefinitelySourcePath)).toEqual([]);
});

scenario("freezes a data file that only Rust tests include, as the gate does", async (sandbox) => {
  const project = await bun.createAtRed(sandbox, {
    "native/Cargo.toml": '[package]\nname = "a"\n',
    "native/src/lib.rs":
      '#[cfg(test)]\nmod tests {\n    const S: &str = include_str!("sample.txt");\n}\n',
    "native/src/sample.txt": "one\n",
  });
  expect(await getWriteDenial(project, "native/src/sample.txt")).toContain(FROZEN);
  project.write({ "native/src/sample.txt": "two\n" });
  await project.expectRefusal("green", "frozen-changed native/src/sample.txt");
});

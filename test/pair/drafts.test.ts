// Tests the validation of drafts and hints.
import { expect, test } from "bun:test";
import fs from "node:fs";
import { stripCodeFromHint } from "../../src/pair/hint-filter.ts";
import { deriveModulePath } from "../../src/pair/naming.ts";
import { isScaffoldEdit } from "../../src/pair/phases/scaffold.ts";
import { findFirstNonStubLine } from "../../src/pair/stubs.ts";
import { scenario } from "../support/project.ts";
import {
  AGENT_SCRIPT,
  CONTRACT_REPLY,
  createWriteReply,
  MODULE_PATH,
  PASSING_EDGE_CASE,
  PASSING_SOURCE,
  PROJECT_FILES,
  REFACTORED_SOURCE,
  STUB_SOURCE,
} from "./stock-fixture.ts";
import { listReplayedCycles, startPairSession } from "./support.ts";

const addFile = (reply, path, content) => ({ files: [...reply.files, { path, content }] });
const createUnitTest = (matcher) =>
  `import { expect, test } from "bun:test";\nimport { unit } from "../src/unit.js";\ntest("unit", () => expect(unit).${matcher});\n`;

scenario(
  "refuses a draft that implements the task, weakens a test, leaks a key, or writes a non-test file",
  async (sandbox) => {
    const project = await sandbox.createProject({
      ...PROJECT_FILES,
      "README.md": "mine\n",
      "test/unit.test.js": createUnitTest('toBe("box")'),
    });
    const script = {
      scaffold: [createWriteReply(MODULE_PATH, REFACTORED_SOURCE), ...AGENT_SCRIPT.scaffold],
      contract: [
        addFile(CONTRACT_REPLY, "README.md", "gone\n"),
        addFile(CONTRACT_REPLY, "test/unit.test.js", createUnitTest('not.toBe("zzz")')),
        addFile(CONTRACT_REPLY, "test/key.txt", "sk-secret"),
        CONTRACT_REPLY,
      ],
      attack: [
        addFile(PASSING_EDGE_CASE, ".github/workflows/x.yml", "on: push\n"),
        addFile(PASSING_EDGE_CASE, "bunfig.toml", "[test]\ntimeout = 9000\n"),
        PASSING_EDGE_CASE,
      ],
    };
    const session = startPairSession(project, script, { rounds: 1 });
    await session.answerPrompt("scaffold", "confirm");
    await session.answerPrompt("draft-refused", "reject");
    expect(project.read(MODULE_PATH)).toBe(STUB_SOURCE);
    await session.answerPrompt("contract", "confirm");
    await session.saveFiles("code", { [MODULE_PATH]: PASSING_SOURCE });
    await session.answerPrompt("green", "confirm");
    await session.waitForPrompt("passing-edge-case");
    expect(project.exists("test/nothing.test.js")).toBe(false);
    await session.answerPrompt("passing-edge-case", "confirm");
    await session.done;
    expect(session.getLog()).toMatch(
      /only stubs.*README.md.*edited an existing test.*contain an API key.*x.yml.*bunfig.toml/s,
    );
    expect(await project.git("status --porcelain -uall -- . :!.rgr")).toBe(
      [MODULE_PATH, "test/nothing.test.js", "test/stock.test.js"]
        .map((path) => `?? ${path}`)
        .join("\n"),
    );
    expect(await listReplayedCycles(project)).toEqual(["001"]);
  },
);

scenario(
  "backs up a file that a contract overwrites, refuses a scaffold of an existing file, and shows a DECIDE question once",
  async (sandbox) => {
    const project = await sandbox.createProject(PROJECT_FILES);
    project.write({ "test/stock.test.js": "// my notes\n" });
    const scaffold = [
      createWriteReply("src/unit.js", "gone"),
      { message: "DECIDE: boxes or crates?" },
      ...AGENT_SCRIPT.scaffold,
    ];
    const session = startPairSession(project, { ...AGENT_SCRIPT, scaffold });
    expect(await session.waitForPrompt("draft-refused")).toContain(
      "the agent asks: boxes or crates?",
    );
    expect(session.getAgentPrompts("scaffold")[1]).toContain("the file already exists");
    await session.answerPrompt("draft-refused", "reject");
    await session.advanceToGreen();
    await session.saveFiles("code", { [MODULE_PATH]: `${PASSING_SOURCE}syntax ((` });
    expect(await session.waitForPrompt("code")).toMatch(
      /failed to load[\s\S]*src\/stockCounter.js:4/,
    );
    await session.answerPrompt("code", "quit");
    await session.done;
    expect(project.read(/kept in (\S+)/.exec(session.getLog())[1])).toBe("// my notes\n");
  },
);

scenario("a draft never overwrites a file that is not UTF-8", async (sandbox) => {
  const project = await sandbox.createProject(PROJECT_FILES);
  const [path, notes] = ["test/notes.test.js", Buffer.from("// café\n", "latin1")];
  fs.mkdirSync(project.path("test"));
  fs.writeFileSync(project.path(path), notes);
  const session = startPairSession(project, {
    ...AGENT_SCRIPT,
    contract: [{ files: [{ ...CONTRACT_REPLY.files[0], path, mode: "append" }] }, CONTRACT_REPLY],
  });
  await session.advanceToGreen();
  await session.answerPrompt("code", "quit");
  await session.done;
  expect(fs.readFileSync(project.path(path))).toEqual(notes);
  expect(session.getLog()).toContain("is not UTF-8 text");
});

test.each([
  "return s.lower()",
  "s.lower().replace(' ', '-')",
  "Just write Math.min(hi, Math.max(lo, x)) there.",
  "Try x < lo ? lo : x > hi ? hi : x instead",
])("strips %j from a hint", (code) => {
  const sentence = "What does take(5, 2) return? Think: which is larger (or smaller)?";
  expect(stripCodeFromHint(`${sentence}\n${code}`, false)).toBe(sentence);
});

test.each([
  [
    "a.ts",
    'export class A {\n  constructor(n = 1) {\n    this.n = n;\n  }\n  f(): number {\n    throw new Error("Not implemented");\n  }\n}',
    undefined,
  ],
  [
    "a.ts",
    'export interface A {\n  f(): number;\n}\nexport const MOST = 3;\nexport const f = (): A => {\n  throw new Error("TODO");\n};',
    undefined,
  ],
  ["a.js", "export const take = (a, b) => a - b;", 1],
  ["a.js", 'function f(a) {\n  if (a) return 1;\n  throw new Error("not implemented");\n}', 2],
  ["a.js", "// not implemented\nfunction f(a) {\n  return a * 2;\n}", 3],
  [
    "a.py",
    'class A(Protocol):\n    def f(self): ...\n\ndef g(a):\n    """Doubles."""\n    raise NotImplementedError\n\ndef h():\n    """Waits."""\n    pass\n',
    undefined,
  ],
  ["a.py", 'def g(a):\n    """Doubles."""\n    return a * 2\n', 3],
  [
    "a.go",
    'package a\n\nfunc NewA(n int) *A {\n\treturn &A{n}\n}\n\nfunc (a *A) F() int {\n\tpanic("not implemented")\n}\n',
    undefined,
  ],
  [
    "a.rs",
    "impl A {\n    pub fn new(n: u8) -> Self {\n        Self { n }\n    }\n    pub fn f(&self) -> u8 {\n        todo!()\n    }\n}\n",
    undefined,
  ],
  [
    "A.java",
    "class A {\n  A(int n) {\n    this.n = n;\n  }\n  int f() {\n    throw new UnsupportedOperationException();\n  }\n}\n",
    undefined,
  ],
  ["A.java", "class A {\n  int f() {\n    return 4;\n  }\n}\n", 3],
])("finds the first non-stub line in %s: %j", (path, text, line) =>
  expect(findFirstNonStubLine(path, text)).toBe(line),
);

test.each([
  ["src/new.js", undefined, "export {};\n", true],
  ["src/old.js", "a();\n", "a();\nmod b;\n", false],
  ["src/lib.rs", "mod a;\nfn f() {}\n", "mod a;\npub mod b;\nfn f() {}\n", true],
  ["src/lib.rs", "mod a;\nfn f() {}\n", "mod b;\nfn f() {}\n", false],
  ["src/lib.rs", "mod a;\n", "mod a;\nfn f() {}\n", false],
])("a scaffold may change %s from %j to %j: %p", (path, before, after, expected) =>
  expect(isScaffoldEdit(path, before, after)).toBe(expected),
);

test.each([
  [[], "src/stockCounter.ts"],
  [["package.json"], "src/stockCounter.js"],
  [["package.json", "tsconfig.json"], "src/stockCounter.ts"],
  [["package.json", "go.mod"], "stock_counter.go"],
  [["Cargo.toml"], "src/stock_counter.rs"],
  [["pom.xml"], "src/main/java/StockCounter.java"],
  [["package.json", "lib/a.rb"], "lib/stock_counter.rb"],
])("the new module of a project with %j is %s", (paths, expected) => {
  const head = { listPaths: () => paths, has: (path) => paths.includes(path) };
  const classifier = { getKind: () => "source" };
  expect(deriveModulePath({ head, classifier }, "Create a stock counter")).toBe(expected);
});

// Go branches whose verdict depends on what a scratch copy of the base can resolve.
import { expect } from "bun:test";
import { createLockRow, writeLock } from "../intent/lock-fixtures.ts";
import { runCycle } from "../support/fares.ts";
import { PIPELINE_ARGS, scenario } from "../support/project.ts";
import {
  CLAMP_TEST,
  createSourceEdit,
  fixClamp,
  formatGoAssertion,
  formatGoFile,
  formatGoMod,
  formatGoTest,
  GO_FILES,
  GO_OPTIONS,
  isGoAvailable,
  SOURCE,
} from "./go.ts";

const it = (title, body) => scenario(title, body, { skip: !isGoAvailable, seconds: 900 });

it("a new table row, then a changed signature in the same file, needs no waiver", async (sandbox) => {
  const createTableTest = (rows, add) => ({
    "calc/add_test.go": formatGoFile([
      formatGoTest("TestAdd", formatGoAssertion(add, 5)),
      formatGoTest(
        "TestClamp",
        `for name, x := range map[string]int{${rows}} {`,
        `t.Run(name, func(t *testing.T) { ${formatGoAssertion("Clamp(x, 5)", 5)} })`,
        "}",
      ),
    ]),
  });
  const project = await sandbox.createProject(
    { ...GO_FILES, ...createTableTest('"same": 5', "Add(2, 3)") },
    GO_OPTIONS,
  );
  await runCycle(project, createTableTest('"same": 5, "high": 9', "Add(2, 3)"), fixClamp);
  await runCycle(
    project,
    createTableTest('"same": 5, "high": 9', "Add(2, 2, 1)"),
    createSourceEdit("a, b int) int { return a + b", "a, b, c int) int { return a + b + c"),
  );
  await (await project.clone()).expectPass(PIPELINE_ARGS);
});

it("a replace directive with an absolute path resolves to the scratch copy's source", async (sandbox) => {
  const appTest = formatGoFile(formatGoTest("TestAdd", formatGoAssertion("calc.Add(2, 3)", 5)), {
    name: "app",
    imports: ["testing", "example.test/calc/calc"],
  });
  const replaceDirectives = `require example.test/calc v0.0.0\nreplace example.test/calc => ${sandbox.sandboxRoot}/project\n`;
  const app = {
    "app/go.mod": formatGoMod("example.test/app") + replaceDirectives,
    "app/app_test.go": appTest,
  };
  const project = await sandbox.createProject(
    { "go.mod": GO_FILES["go.mod"], [SOURCE]: GO_FILES[SOURCE], ...app },
    GO_OPTIONS,
  );
  project.edit(SOURCE, "a + b", "a - b");
  const { findings } = (await project.runJson("check")).verdict;
  expect(findings).toContainEqual(
    expect.objectContaining({ code: "regression", path: "app/app_test.go" }),
  );
});

it("a lock's hidden Go test is copied into the project and judged by test result", async (sandbox) => {
  const project = await sandbox.createProject(GO_FILES, GO_OPTIONS);
  project.write({ "../locks/hidden.go": formatGoFile(CLAMP_TEST), "notes.md": "" });
  await project.commit();
  const proofs = [
    {
      id: "P-1",
      proves: ["D-1"],
      command: "cp $RGR_LOCK_DIR/hidden.go calc/hidden_test.go && go test ./...",
    },
  ];
  const lock = await writeLock(project, {
    rows: [createLockRow("AC-3", "notes.md", "ADD")],
    proofs,
  });
  await project.expectRefusal(lock.check, "proof-failed");
  project.write({
    "../locks/hidden.go": formatGoFile(
      formatGoTest("TestHidden", formatGoAssertion("Negate(1)", -1)),
    ),
  });
  expect((await project.expectPass(lock.check)).intent.proofs).toEqual([
    { id: "P-1", passed: true, judgedBy: "tests" },
  ]);
});

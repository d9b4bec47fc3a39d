// Tests how a verdict reports the lock's proofs, and the environment that they run in.
import { expect } from "bun:test";
import { bun, POLICY, SOURCE } from "../support/fares.ts";
import { scenario } from "../support/project.ts";
import { createLockProof, createLockRow, writeLock } from "./lock-fixtures.ts";

scenario(
  "a failed proof reports its requirements, last output line and log; an undeclared id causes no finding",
  async (sandbox) => {
    const project = await bun.createProject(sandbox);
    const lock = await writeLock(project, {
      rows: [{ ...createLockRow("AC-3", "docs/**", "ADD"), serves: ["D-4"] }],
      requiredChanges: ["D-1: halved", "D-2: documented", "D-3: rounded"],
      proofs: [
        createLockProof("P-1", "true", "D-1", "D-2"),
        createLockProof("P-2", "echo first; echo second; echo last words; exit 3", "D-2", "I-1"),
      ],
    });
    const { exit, verdict, stderr } = await project.runJson(lock.check);
    expect(verdict.intent.proofs).toEqual([
      { id: "P-1", passed: true, judgedBy: "exit code" },
      { id: "P-2", passed: false, judgedBy: "exit code" },
    ]);
    expect(verdict.intent.requirements).toEqual([
      { id: "D-1", text: "halved", status: "MET", proofs: ["P-1"] },
      { id: "D-2", text: "documented", status: "FAILED", proofs: ["P-1", "P-2"] },
      { id: "D-3", text: "rounded", status: "NOT_PROVEN", proofs: [] },
      { id: "I-1", text: "", status: "FAILED", proofs: ["P-2"] },
      { id: "D-4", text: "", status: "NOT_PROVEN", proofs: [] },
    ]);
    expect(verdict.findings).toMatchObject([
      {
        code: "proof-failed",
        message: expect.stringMatching(/P-2 .* code 3$/),
        detail: "FAILED: D-2, I-1   last words",
      },
      { code: "not-proven", detail: "NOT_PROVEN: D-3  rounded" },
    ]);
    expect(verdict.findings[0].steps[0].when).toEndWith(".rgr/evidence/proof-2.log");
    expect(project.read(".rgr/evidence/proof-2.log")).toBe("first\nsecond\nlast words\n");
    expect([exit, stderr]).toEqual([1, expect.stringContaining("Running proof P-2")]);
  },
);

scenario(
  "each proof starts from a clean copy with the history, after the policy's setup",
  async (sandbox) => {
    const project = await bun.createProject(sandbox, {
      [POLICY]: { setup: "echo built >> built.txt" },
    });
    const line = `test "$(cat built.txt)" = built && git cat-file -e $RGR_LOCKED_BASE:${SOURCE} && rm ${SOURCE}`;
    await project.expectPass(
      (
        await writeLock(project, {
          proofs: [createLockProof("P-1", line), createLockProof("P-2", line)],
        })
      ).check,
    );
  },
);

scenario(
  "a failing setup is an error rather than a failed proof, and setup does not run for a lock without proofs",
  async (sandbox) => {
    const project = await bun.createProject(sandbox, {
      [POLICY]: { setup: "echo no compiler; false" },
    });
    await project.expectPass((await writeLock(project)).check);
    await project.expectCannotJudge(
      (await writeLock(project, { proofs: [createLockProof("P-1", "true")] })).check,
      "setup-failed",
    );
    expect(project.read(".rgr/evidence/proof-setup.log")).toBe("no compiler\n");
  },
);

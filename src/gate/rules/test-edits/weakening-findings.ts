// Describes a weakened test in a finding.

import { formatBaseRef } from "../../../session/base.ts";
import type { Session } from "../../../session/session.ts";
import type { Finding, TestLocation } from "../../../verdict/finding.ts";
import { getTestCaseName } from "../../execution/test-cases.ts";
import { formatCode } from "../../proofs/unpinned-findings.ts";
import type { Weakening } from "./compare-tests.ts";
import { createTestEditFinding } from "./findings.ts";

function describeWeakening({ kind, lost: [lost], cause, file }: Weakening): string {
  const assertion =
    lost &&
    `${formatCode(lost.code)} (line ${lost.line} of the base's ${lost.path === file ? "file" : lost.path})`;
  const replacement = cause && formatCode(cause.code);
  switch (kind) {
    case "skipped":
      return "it is now skipped or expected to fail";
    case "not-run":
      return "it passes on the base, and this branch skips it or no longer runs it";
    case "focused":
      return "it is now focused, which skips the other tests";
    case "conditional-skip":
      return `it is now skipped under a condition: ${replacement}`;
    case "environment-guard":
      return `its assertions now depend on the environment: ${replacement}`;
    case "tolerance":
      return `the tolerance of ${replacement} is wider than on the base`;
    case "guarded":
      return `${replacement} is now conditional, or its failure is caught`;
    case "deleted":
      return `it is deleted, with ${assertion}`;
    case "cases":
      return "it has fewer cases";
    case "subject":
      return replacement
        ? `${replacement} replaces code that it tests`
        : "it no longer makes one of its calls";
    default:
      return lost && cause?.code === lost.code
        ? `${replacement} now has other operand values, or may not run`
        : `it no longer asserts ${assertion}`;
  }
}

function getLocation({ file, before, after, cause }: Weakening): TestLocation {
  const line = cause?.path === file ? cause.line : after?.test.line;
  return { file, name: getTestCaseName(before.test), line };
}

export const createWeakeningFinding = (
  session: Session,
  code: "test-checks-less" | "test-may-check-less",
  weakening: Weakening,
  evidence = "",
): Finding =>
  createTestEditFinding(
    code,
    getLocation(weakening),
    formatBaseRef(session),
    describeWeakening(weakening) + evidence,
  );

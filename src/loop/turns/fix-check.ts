// The turn that fixes a failed static check: the tester's for test files, otherwise the
// refactorer's.

import type { GateClient } from "../../agents/gate-client.ts";
import { TURN_INSTRUCTIONS } from "../../agents/prompts.ts";
import { runUntilRefused } from "../cycle.ts";
import { reportFailedChecks } from "../findings.ts";
import { COMMIT_SUBJECTS } from "../results.ts";
import { type FailedCheck, runStaticChecks } from "../static-checks.ts";
import type { TurnSpec } from "./turn-runner.ts";

/**
 * Reruns `check`. Returns its failures in `files` or in newly reported files; all failures if
 * `files` is empty.
 */
export async function findRemainingFailures(
  gate: GateClient,
  check: FailedCheck,
  files: string[],
): Promise<FailedCheck[]> {
  const isRelevant = (file: string): boolean => files.includes(file) || !check.files.includes(file);
  return (await runStaticChecks(gate, [check])).filter(
    (failure) => files.length === 0 || failure.files.length === 0 || failure.files.some(isRelevant),
  );
}

export function createFixTurn(
  gate: GateClient,
  check: FailedCheck,
  files: string[],
  inTests: boolean,
): Omit<TurnSpec, "maxAttempts"> {
  const subject = COMMIT_SUBJECTS.formatCheckFix(
    check.name,
    files.length === 1 ? files[0] : undefined,
  );
  const validateFixed = async () =>
    reportFailedChecks(await findRemainingFailures(gate, check, files));
  return {
    role: inTests ? "tester" : "refactorer",
    purpose: "lint",
    permission: inTests ? "tests" : "source",
    instruction: TURN_INSTRUCTIONS.fixCheck(check, files),
    commitSubject: subject,
    validate: () => runUntilRefused(validateFixed, () => gate.refreezeAndRunSuite(subject)),
  };
}

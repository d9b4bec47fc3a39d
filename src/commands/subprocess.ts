// Runs an rgr command in a child process, so that the caller stays responsive and loads few
// modules.

import type { CommandVerdict } from "../output/results.ts";
import { getOwnCommand } from "../system/origin.ts";
import { captureOutputAsync } from "../system/process.ts";
import { parseObjectOrEmpty } from "../system/schema.ts";
import { createCommonError } from "../verdict/common-errors.ts";
import { parseVerdictJson } from "../verdict/verdict.ts";

/** Longer than the grace period that the child gives its own test run. */
const KILL_GRACE_MS = 5000;

export async function runCommandInSubprocess(
  args: string[],
  signal?: AbortSignal,
): Promise<CommandVerdict> {
  const argv = [...getOwnCommand(), "--json", ...args];
  const { exitStatus, stdout, stderr } = await captureOutputAsync(argv, {
    cwd: ".",
    env: process.env,
    signal,
    graceMs: KILL_GRACE_MS,
  });
  const json = parseObjectOrEmpty(stdout.toString());
  if (!Array.isArray(json.findings))
    throw createCommonError("bug", {
      cause: `${JSON.stringify(exitStatus)} ${stderr.slice(-500)}`,
    });
  return parseVerdictJson(json);
}

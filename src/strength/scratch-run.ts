// Runs head's tests in a scratch copy, on head's source or a modified version of it.

import type { Tree } from "../git/tree.ts";
import type { RunnerInvocation } from "../runners/contract.ts";
import { createSandboxError } from "../sandbox/errors.ts";
import type { ExecutionResult } from "../sandbox/execute.ts";
import type { ScratchCopy, ScratchExecutionOptions } from "../sandbox/scratch-copy.ts";
import type { Session } from "../session/session.ts";
import { createExecutionOptions } from "../session/test-commands.ts";

export interface ScratchRunSpec
  extends Partial<
    Pick<
      ScratchExecutionOptions,
      "timeoutSeconds" | "maxMemoryBytes" | "coverageDirectory" | "retryWithGitHistory"
    >
  > {
  tree: Tree;
  invocation: RunnerInvocation;
  /** The test files to run. Defaults to all that the invocation selects. */
  files?: string[];
}

export async function runInScratchCopy(
  session: Session,
  copy: ScratchCopy,
  { tree, invocation, files, ...overrides }: ScratchRunSpec,
): Promise<ExecutionResult> {
  const { head, classifier, policy, local } = session;
  const run = await copy.executeTests(
    invocation,
    files ?? classifier.selectTestFiles(head, invocation),
    { ...createExecutionOptions(session, head), project: tree, ...overrides },
  );
  if (run.setupFailed && tree === head)
    throw createSandboxError("setup-failed", {
      command: policy.setup ?? "",
      log: local.saveLog("setup", run.log),
    });
  return run;
}

// Chooses how far `mvn verify` goes in a project that binds Failsafe.
import { isSuccessExit } from "../../system/process.ts";
import type { RunnerJob } from "../contract.ts";
import type { RunnerResult } from "../report.ts";
import { isIntegrationTest, needsFailsafe, runsIntegrationTests } from "./failsafe.ts";

export async function runWithFailsafe(
  job: RunnerJob,
  runBuild: (job: RunnerJob) => Promise<RunnerResult>,
): Promise<RunnerResult> {
  const { invocation, project, files } = job;
  if (!runsIntegrationTests(invocation.options) || !needsFailsafe(project, invocation.cwd))
    return runBuild(job);
  const runUntil = (phase: string): Promise<RunnerResult> => {
    const options = invocation.options.map((option) => (option === "verify" ? phase : option));
    return runBuild({ ...job, invocation: { ...invocation, options } });
  };
  const isIntegration = (file: string): boolean => isIntegrationTest(project, file);
  // The checks of the verify phase, such as a coverage threshold, would fail a partial run.
  const partialPhase = files?.some(isIntegration) ? "post-integration-test" : "package";
  const result = await runUntil(files ? partialPhase : "verify");
  const { exitStatus, report } = result;
  const isBlocked =
    exitStatus.kind === "exited" &&
    !isSuccessExit(exitStatus) &&
    !report?.fileFailures.length &&
    !report?.tests.some(({ file }) => isIntegration(file));
  // The integration tests may need a service that is unavailable. They then have no result, which
  // is a regression only if they pass on the base.
  return isBlocked ? runUntil("test") : result;
}

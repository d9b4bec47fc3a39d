// Detects whether a command's scratch copies need git history. Adding it is slow, so it is omitted
// until a test needs it.
import fs from "node:fs";
import type { Git } from "../git/git.ts";
import { readHeadAndTail } from "../system/files.ts";
import { type Env, isSuccessExit } from "../system/process.ts";
import type { ExecutionResult } from "./execute.ts";

/**
 * A test that checks for `.git`, directly or through a library, may silently pass or skip without
 * it.
 */
const GIT_USAGE_PATTERN =
  "[\"'`/]\\.git[\"'`/]|isomorphic-git|nodegit|go-git/|git2::|pygit2|dulwich|\\.jgit\\.|^(import|from) git([ .]|$)";
/** Git's message contains `.git` in every locale. Git libraries have their own messages. */
const MISSING_REPOSITORY_MESSAGE =
  /[\s"'`/\\]\.git\b|not a git repository|InvalidGitRepository|could not find repository|repository does not exist/i;
const MISSING_REPOSITORY_TRACE = /^error .*(\.git\b|--no-index|git repository)/m;
const LOG_BYTES = 256 * 1024;

/** Makes every git process of a run log to `tracePath`, even if the test discards its errors. */
export const createGitTraceEnv = (tracePath: string): Env => ({
  GIT_TRACE2: tracePath,
  GIT_TRACE2_BRIEF: "1",
});

export function needsGitHistory(
  { exitStatus, report, log }: ExecutionResult,
  tracePath: string,
): boolean {
  if (exitStatus.kind !== "exited") return false;
  if (fs.existsSync(tracePath) && MISSING_REPOSITORY_TRACE.test(fs.readFileSync(tracePath, "utf8")))
    return true;
  if (isSuccessExit(exitStatus)) return false;
  const failures = [...(report?.tests ?? []), ...(report?.fileFailures ?? [])];
  return (
    failures.some(({ failure }) => failure && MISSING_REPOSITORY_MESSAGE.test(failure.message)) ||
    MISSING_REPOSITORY_MESSAGE.test(readHeadAndTail(log, LOG_BYTES).toString())
  );
}

export class GitHistoryDetector {
  #isEnabled = false;
  #isFrozen = false;
  #hasRunWithoutHistory = false;

  async scanTestFiles(git: Git): Promise<void> {
    if (await git.hasGrepMatch(GIT_USAGE_PATTERN, [":(icase)*test*", ":(icase)*spec*"]))
      this.enableHistory();
  }

  get isEnabled(): boolean {
    return this.#isEnabled;
  }

  enableHistory(): void {
    this.#isEnabled ||= !this.#isFrozen;
  }

  /**
   * Prevents enabling history from now on, because later runs are compared with earlier runs that
   * will not be repeated.
   */
  freezeDecision(): void {
    this.#isFrozen = true;
  }

  recordRunWithoutHistory(): void {
    this.#hasRunWithoutHistory = true;
  }

  /** Returns true, once, if some runs were made before history was enabled. */
  consumeStaleFlag(): boolean {
    const isStale = this.#isEnabled && this.#hasRunWithoutHistory;
    if (isStale) this.#hasRunWithoutHistory = false;
    return isStale;
  }
}

// Creates the session: all the project state that one command needs, loaded once.

import { dirname, isAbsolute } from "node:path";
import { Checkout } from "../git/checkout.ts";
import { type GitStatus, isGitIgnored, type Repository, readBaseFiles } from "../git/repository.ts";
import type { RepositoryState } from "../git/repository-state.ts";
import type { Tree } from "../git/tree.ts";
import type { TrustedBranch } from "../git/trusted-branch.ts";
import { CodeIndex } from "../project/code-index.ts";
import { FileClassifier } from "../project/file-classifier.ts";
import type { Runner } from "../runners/contract.ts";
import { LinkMonitor } from "../sandbox/link-monitor.ts";
import type { StoreDirectory } from "../store/directory.ts";
import { GoalStore } from "../store/goals.ts";
import {
  deriveGoalId,
  GOALS_DIRECTORY,
  isStoreFile,
  MANIFEST_PATH,
  POLICY_PATH,
  parseReceiptPath,
} from "../store/layout.ts";
import type { LocalState } from "../store/local-state.ts";
import { type Policy, parsePolicy } from "../store/policy.ts";
import type { Cycle, Waiver } from "../store/receipts.ts";
import { isSameFileVersion } from "../system/file-version.ts";
import { decodeUtf8, getPathWithin } from "../system/files.ts";
import { parseObjectOrEmpty } from "../system/schema.ts";
import type { Finding } from "../verdict/finding.ts";
import type { ProgressReporter } from "../verdict/progress.ts";
import { type BaseChoice, type BaseSelectionMode, chooseBase, formatBaseRef } from "./base.ts";
import { createSessionError } from "./errors.ts";
import { createSessionFinding } from "./findings.ts";

export const DEFAULT_TIMEOUT_SECONDS = 600;

export interface SessionOptions {
  repositoryState: RepositoryState;
  /** Reads the state again, for when another rgr process may have changed it. */
  loadRepositoryState(): Promise<RepositoryState>;
  /** Validates the IntentLock, if there is one, and returns its base commit. */
  getLockedBase?(repository: Repository, status: GitStatus): string;
  /** The test command from the command line. */
  argv?: string[];
  timeout?: number;
  progress: ProgressReporter;
}

export interface Session {
  purpose: BaseSelectionMode;
  repository: Repository;
  status: GitStatus;
  checkout: Checkout;
  trusted: TrustedBranch | undefined;
  baseChoice: BaseChoice;
  base: Tree;
  head: Tree;
  codeIndex: CodeIndex;
  classifier: FileClassifier;
  policy: Policy;
  /** Runners that only the policy defines. */
  customRunners: Runner[];
  store: StoreDirectory;
  goals: GoalStore;
  local: LocalState;
  /** Watches what the scratch copies of this session link to. */
  linkMonitor: LinkMonitor;
  /** The receipts that are not on the base, oldest first. */
  cycles: Cycle[];
  waivers: Waiver[];
  timeoutSeconds: number;
  progress: ProgressReporter;
  /** Prepended to PATH for the project's commands: the directory of the test command's program. */
  programDirectories: string[];
}

/** Returns a finding if git ignores the receipts, because they would never reach CI. */
export const checkStoreIgnored = ({ repository }: Session): Finding[] =>
  isGitIgnored(repository.git, `${GOALS_DIRECTORY}/any`)
    ? [createSessionFinding("store-ignored")]
    : [];

/**
 * A verdict uses the base's policy. `check` accepts an uncommitted policy, which is the user's own,
 * so that it can be tried on any project.
 */
const usesWorkingPolicy = ({ purpose, status }: Pick<Session, "purpose" | "status">): boolean =>
  purpose === "cycle" ||
  (purpose === "check" && (status.untracked.has(POLICY_PATH) || status.changed.has(POLICY_PATH)));

/** Returns a note if a verdict could depend on whose policy it uses. */
export function checkPolicyDiffers(session: Session): Finding[] {
  const { purpose, base, head } = session;
  return purpose === "cycle" || isSameFileVersion(base.get(POLICY_PATH), head.get(POLICY_PATH))
    ? []
    : [createSessionFinding("policy-differs", formatBaseRef(session), usesWorkingPolicy(session))];
}

async function loadCustomRunners({ commands }: Policy): Promise<Runner[]> {
  const listings = commands.flatMap(({ argv, cwd, junit }) =>
    junit ? [{ argv, cwd, junit }] : [],
  );
  return listings.length > 0
    ? listings.map((await import("../runners/custom/runner.ts")).createCustomRunner)
    : [];
}

/**
 * An open Red that reached the base, for example by a push from main, counts as unmerged where its
 * work is resumed.
 */
function isReceiptMerged(
  receiptPath: string,
  base: Tree,
  head: Tree,
  currentGoal: string | undefined,
): boolean {
  if (!base.has(receiptPath)) return false;
  const isResumed =
    parseReceiptPath(receiptPath)?.goal === currentGoal ||
    !isSameFileVersion(base.get(receiptPath), head.get(receiptPath));
  const { red, green, superseded } = parseObjectOrEmpty(
    isResumed ? base.readText(receiptPath) : undefined,
  );
  return !red || Boolean(green ?? superseded);
}

export async function createSession(
  options: SessionOptions,
  { repository, trusted, status, mergeBaseFiles }: RepositoryState,
  purpose: BaseSelectionMode,
  store: StoreDirectory,
  local: LocalState,
): Promise<Session> {
  if (status.unmerged.length > 0)
    throw createSessionError("unmerged-paths", { paths: status.unmerged });
  const { branch, git } = repository;
  const goals = new GoalStore(store);
  const getActiveGoal = (): string => local.getActiveGoal(branch) ?? deriveGoalId(branch);
  const baseChoice = chooseBase({
    repository,
    status,
    goals,
    purpose,
    trusted,
    getActiveGoal,
    lockedBase: options.getLockedBase?.(repository, status),
  });
  const baseFiles =
    baseChoice.commit === mergeBaseFiles.commit
      ? mergeBaseFiles
      : await readBaseFiles(repository, baseChoice.commit);
  const checkout = new Checkout(repository, baseFiles);
  const [base, head] = [checkout.base, checkout.getWorkingTree(status)];
  if (purpose !== "cycle") checkout.readHiddenFilesFromGit();
  for (const path of [POLICY_PATH, ...head.changes.keys().filter(isStoreFile)])
    store.addCommittedFile(path, head.get(path));
  const policyBytes = usesWorkingPolicy({ purpose, status })
    ? store.readFile(POLICY_PATH)
    : base.get(POLICY_PATH)?.read();
  const policy = parsePolicy(policyBytes && decodeUtf8(policyBytes));
  const codeIndex = new CodeIndex();
  const classifier = new FileClassifier({
    git,
    codeIndex,
    base,
    head,
    policy,
    isExempt: (path) => isStoreFile(path) || path === POLICY_PATH,
  });
  const currentGoal = trusted?.isCurrent && !head.has(MANIFEST_PATH) ? getActiveGoal() : undefined;
  const receipts = goals.readReceipts(
    goals.listReceiptPaths().filter((path) => !isReceiptMerged(path, base, head, currentGoal)),
  );
  const [program = ""] = options.argv ?? [];
  const isExternalProgram =
    isAbsolute(program) && getPathWithin(repository.root, program) === undefined;
  return {
    purpose,
    repository,
    status,
    checkout,
    trusted,
    baseChoice,
    base,
    head,
    codeIndex,
    classifier,
    policy,
    customRunners: await loadCustomRunners(policy),
    store,
    goals,
    local,
    linkMonitor: new LinkMonitor(),
    ...receipts,
    timeoutSeconds: options.timeout ?? policy.timeout ?? DEFAULT_TIMEOUT_SECONDS,
    progress: options.progress,
    programDirectories: isExternalProgram ? [dirname(program)] : [],
  };
}

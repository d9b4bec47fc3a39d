// Finds the trusted branch and its merge base with HEAD.
import fs from "node:fs";
import { getNestedString, parseObjectOrEmpty } from "../system/schema.ts";
import { createGitError } from "./errors.ts";
import type { Git } from "./git.ts";
import type { Repository } from "./repository.ts";

export interface TrustedBranch {
  name: string;
  mergeBase: string;
  /** True if it is the checked-out branch, so that a commit moves it. */
  movesWithHead: boolean;
  /** True if work is done directly on it or on the local branch of the same name. */
  isCurrent: boolean;
}

interface BranchTip {
  name: string;
  tip: string;
}

interface RefLookup {
  ref?: string;
  found?: BranchTip;
}

const DEFAULT_BRANCH_REFS = [
  "refs/remotes/origin/HEAD",
  "refs/remotes/origin/main",
  "refs/remotes/origin/master",
  "refs/heads/main",
  "refs/heads/master",
];

export const readGithubEvent = ({
  GITHUB_EVENT_PATH: file,
}: NodeJS.ProcessEnv): Record<string, unknown> =>
  parseObjectOrEmpty(file && fs.existsSync(file) ? fs.readFileSync(file, "utf8") : undefined);

/**
 * The commit before a push is trusted only on the default branch; on other branches the author
 * controls it.
 */
function getPipelineBaseRef(env: NodeJS.ProcessEnv): string | undefined {
  if (env.GITHUB_BASE_REF) return `origin/${env.GITHUB_BASE_REF}`;
  // A merged result also contains the commits added to the target since the merge base.
  const target = env.CI_MERGE_REQUEST_TARGET_BRANCH_SHA || env.CI_MERGE_REQUEST_DIFF_BASE_SHA;
  if (target) return target;
  const event = readGithubEvent(env);
  const mergeQueueBase = getNestedString(event, "merge_group", "base_sha");
  if (mergeQueueBase) return mergeQueueBase;
  const defaultBranch =
    getNestedString(event, "repository", "default_branch") ?? env.CI_DEFAULT_BRANCH;
  if (!defaultBranch) return undefined;
  const isOnDefaultBranch =
    env.GITHUB_REF === `refs/heads/${defaultBranch}` || env.CI_COMMIT_BRANCH === defaultBranch;
  const before = getNestedString(event, "before") ?? env.CI_COMMIT_BEFORE_SHA ?? "";
  return isOnDefaultBranch && /[^0]/.test(before) ? before : `origin/${defaultBranch}`;
}

export async function findBranchTip(
  git: Git,
  ref: string | undefined,
): Promise<BranchTip | undefined> {
  if (ref !== undefined) {
    // Git would prefer a tag of the same name, which anyone can push. A CI clone has `origin/main`
    // but no `main`.
    const prefixes = /^(HEAD|@)/.test(ref)
      ? [""]
      : ["refs/remotes/", "refs/heads/", "refs/remotes/origin/", ""];
    const query = prefixes
      .map((prefix) => `${prefix}${ref.replaceAll("\n", " ")}^{commit}\n`)
      .join("");
    const objectIds = git
      .tryRun(["cat-file", "--batch-check=%(objectname)"], query)
      .stdout.toString()
      .split("\n");
    const index = objectIds.findIndex((objectId) => /^[0-9a-f]+$/.test(objectId));
    return index < 0
      ? undefined
      : {
          name: prefixes[index]?.endsWith("origin/") ? `origin/${ref}` : ref,
          tip: objectIds[index] ?? "",
        };
  }
  const lines = String(
    await git.readOutputAsync([
      "for-each-ref",
      "--format=%(refname) %(objectname) %(symref)",
      ...DEFAULT_BRANCH_REFS,
    ]),
  );
  const rows = lines.split("\n").map((line) => line.split(" "));
  const [name, tip, target] =
    DEFAULT_BRANCH_REFS.map((candidate) => rows.find(([refName]) => refName === candidate)).find(
      Boolean,
    ) ?? [];
  return name && tip ? { name: (target || name).replace(/^refs\/\w+\//, ""), tip } : undefined;
}

/** Returns the ref that the user or the pipeline specified, and its resolved tip. */
export async function findTrustedTip(
  git: Git,
  requestedRef: string | undefined,
): Promise<RefLookup> {
  const ref = requestedRef ?? getPipelineBaseRef(process.env);
  return { ref, found: await findBranchTip(git, ref) };
}

/** Returns undefined if no ref was specified and no default branch exists. */
export async function resolveTrustedBranch(
  { git, head, branch, shallow }: Repository,
  { ref, found }: RefLookup,
): Promise<TrustedBranch | undefined> {
  if (!found && ref === undefined) return undefined;
  const mergeBase =
    found &&
    (found.tip === head
      ? head
      : String((await git.tryRunAsync(["merge-base", head, found.tip])).stdout).trim());
  if (!found || !mergeBase)
    throw shallow
      ? createGitError("shallow-clone")
      : createGitError("unknown-base", { ref: found?.name ?? ref });
  const isCurrent =
    branch === undefined || [branch, `origin/${branch}`, "HEAD"].includes(found.name);
  return {
    name: found.name,
    mergeBase,
    movesWithHead: found.name === branch,
    isCurrent,
  };
}

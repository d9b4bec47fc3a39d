// Opens the git repository that contains a directory, and reads its uncommitted changes.
import fs from "node:fs";
import path from "node:path";
import { isSuccessExit } from "../system/process.ts";
import { createGitError } from "./errors.ts";
import { Git, splitNulSeparated } from "./git.ts";

export interface Repository {
  root: string;
  /** The working directory of the command, relative to `root`. */
  cwd: string;
  git: Git;
  head: string;
  branch: string | undefined;
  shallow: boolean;
}

export interface GitStatus {
  head: string;
  /**
   * Each tracked path that differs from HEAD, with its mode in the working tree ("000000" if
   * deleted).
   */
  changed: Map<string, string>;
  /** The paths in `changed` that are absent from HEAD. */
  added: Set<string>;
  untracked: Set<string>;
  unmerged: string[];
}

const STATUS_ARGS = [
  "-c",
  "status.relativePaths=false",
  "status",
  "--porcelain=v2",
  "-z",
  "--branch",
  "--no-ahead-behind",
  "--untracked-files=all",
  "--no-renames",
  "--ignore-submodules=dirty",
];

/** Lists an ignored directory as one entry with a trailing slash, instead of its contents. */
export const LIST_IGNORED_ARGS = [
  "ls-files",
  "-z",
  "--others",
  "--ignored",
  "--exclude-standard",
  "--directory",
];

export function createGit(directory: string): Git {
  if (fs.statSync(directory, { throwIfNoEntry: false })?.isDirectory()) return new Git(directory);
  throw createGitError("not-a-repository", { directory: path.resolve(directory) });
}

export async function openRepository(directory: string): Promise<Repository> {
  const args = [
    "rev-parse",
    "--is-shallow-repository",
    "--show-toplevel",
    "--show-prefix",
    "HEAD",
    "--symbolic-full-name",
    "HEAD",
  ];
  const { exitStatus, stdout, stderr } = await createGit(directory).tryRunAsync(args);
  const [shallow, topLevel, prefix = "", head = "", ref = ""] = stdout.toString().split("\n");
  if (!topLevel && /not a git repository|work tree/.test(stderr))
    throw createGitError("not-a-repository", { directory: path.resolve(directory) });
  if (!topLevel)
    throw createGitError("git-failed", { command: "rev-parse", output: stderr.trim() });
  if (!isSuccessExit(exitStatus)) throw createGitError("no-commit");
  const root = fs.realpathSync(topLevel);
  const branch = /^refs\/heads\/(.*)/.exec(ref)?.[1];
  return {
    root,
    cwd: prefix.replace(/\/$/, ""),
    git: new Git(root),
    head,
    branch,
    shallow: shallow === "true",
  };
}

export const readGitStatusAsync = async (git: Git): Promise<GitStatus> =>
  parseStatus(await git.readOutputAsync(STATUS_ARGS));
export const readGitStatus = (git: Git): GitStatus => parseStatus(git.readOutput(STATUS_ARGS));

function parseStatus(output: Buffer): GitStatus {
  const status: GitStatus = {
    head: "",
    changed: new Map(),
    added: new Set(),
    untracked: new Set(),
    unmerged: [],
  };
  for (const entry of splitNulSeparated(output)) {
    const columns = entry.split(" ");
    if (entry.startsWith("# branch.oid")) status.head = columns[2] ?? "";
    else if (entry.startsWith("?")) status.untracked.add(entry.slice(2));
    else if (entry.startsWith("u")) status.unmerged.push(columns.slice(10).join(" "));
    else if (entry.startsWith("1")) {
      const file = columns.slice(8).join(" ");
      status.changed.set(file, columns[5] ?? "");
      if (columns[3] === "000000") status.added.add(file);
    }
  }
  return status;
}

export const createDiffTreeArgs = (from: string, to: string): string[] => [
  "diff-tree",
  "-r",
  "-z",
  "--raw",
  "--no-renames",
  "--no-abbrev",
  from,
  to,
];

export interface BaseFiles {
  commit: string;
  /** The output of `git ls-tree` for the base, and of `git diff-tree` from it to HEAD. */
  listing: Buffer;
  diffToHead: Buffer;
}

export async function readBaseFiles({ git, head }: Repository, commit: string): Promise<BaseFiles> {
  const diff =
    commit === head ? Buffer.alloc(0) : git.readOutputAsync(createDiffTreeArgs(commit, head));
  const [listing, diffToHead] = await Promise.all([
    git.readOutputAsync(["ls-tree", "-r", "-z", commit]),
    diff,
  ]);
  return { commit, listing, diffToHead };
}

export const findMergeBase = (git: Git, a: string, b: string): string | undefined =>
  a === b ? a : git.queryLine(["merge-base", a, b]);

export const isGitIgnored = (git: Git, file: string): boolean =>
  git.queryLine(["check-ignore", "--quiet", "--", `./${file}`]) !== undefined;

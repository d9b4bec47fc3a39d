// Adds the checkout's git history to a scratch copy, as a separate repository.
import fs from "node:fs";
import path from "node:path";
import { Git, splitNulSeparated } from "../git/git.ts";
import type { Repository } from "../git/repository.ts";
import type { Tree } from "../git/tree.ts";
import { removeTree } from "../system/cleanup.ts";

/** Overrides the user's git config, which is intended for their own repositories. */
const CONFIG_OVERRIDES = [
  "clone.defaultRemoteName=origin",
  "protocol.file.allow=always",
  "user.name=rgr",
  "user.email=rgr@localhost",
  "core.hooksPath=/dev/null",
  "core.fsmonitor=false",
  "core.splitIndex=false",
  "core.safecrlf=false",
].flatMap((setting) => ["-c", setting]);

const createGitRunner =
  (copyRoot: string) =>
  (args: string[], input?: string): string =>
    String(new Git(copyRoot).readOutput([...CONFIG_OVERRIDES, ...args], input)).trim();

export const removeGitHistory = (copyRoot: string): void => removeTree(path.join(copyRoot, ".git"));

/**
 * Preserves timestamps, because git uses the index file's mtime to decide whether its entries are
 * reliable.
 */
function copyIfExists(from: string, to: string): void {
  if (fs.existsSync(from)) fs.cpSync(from, to, { preserveTimestamps: true, dereference: true });
}

/** Returns the checkout's remotes as git config text, with pushing disabled. */
function formatRemoteConfig(git: Git): string {
  const { stdout } = git.tryRun([
    "config",
    "--local",
    "-z",
    "--get-regexp",
    "^remote\\..*\\.(url|fetch)$",
  ]);
  const sections = splitNulSeparated(stdout).map((entry) => {
    const [, name, key, value] = /^remote\.(.*)\.(\w+)\n(.*)/.exec(entry) ?? [];
    return name
      ? `[remote ${JSON.stringify(name)}]\n${key} = ${JSON.stringify(value)}\npushurl = /dev/null\n`
      : "";
  });
  return sections.join("");
}

/**
 * Makes `copyRoot` a repository at HEAD that shares the checkout's objects. Caching the index at
 * `indexCachePath` saves the next call from reading every file.
 */
export function addGitHistory(
  copyRoot: string,
  { root, head, branch, git: checkoutGit }: Repository,
  indexCachePath?: string,
): void {
  const runGit = createGitRunner(copyRoot);
  const gitDirectory = path.join(copyRoot, ".git");
  removeGitHistory(copyRoot);
  runGit(["clone", "--quiet", "--mirror", "--shared", "--template=", root, ".git"]);
  runGit(["config", "--file", ".git/config", "--remove-section", "remote.origin"]);
  runGit(["config", "--file", ".git/config", "core.bare", "false"]);
  fs.appendFileSync(path.join(gitDirectory, "config"), formatRemoteConfig(checkoutGit));
  const excludePath = path.resolve(
    root,
    String(checkoutGit.readOutput(["rev-parse", "--git-path", "info/exclude"])).trimEnd(),
  );
  copyIfExists(excludePath, path.join(gitDirectory, "info", "exclude"));
  if (indexCachePath) copyIfExists(indexCachePath, path.join(gitDirectory, "index"));
  runGit(
    branch
      ? ["symbolic-ref", "HEAD", `refs/heads/${branch}`]
      : ["update-ref", "--no-deref", "HEAD", head],
  );
  runGit(["reset", "--quiet", head, "--"]);
  if (indexCachePath) copyIfExists(path.join(gitDirectory, "index"), indexCachePath);
}

/**
 * Commits `changedPaths`. Otherwise a test that requires a clean working tree would fail on the
 * base's source and count as a proof.
 */
export function commitFiles(copyRoot: string, tree: Tree, changedPaths: readonly string[]): void {
  const runGit = createGitRunner(copyRoot);
  // Removals come first, because a symlink may replace a directory or vice versa.
  for (const isPresent of [false, true]) {
    const files = changedPaths
      .filter((file) => tree.has(file) === isPresent)
      .map((file) => `${file}\0`);
    if (files.length > 0)
      runGit(
        ["update-index", isPresent ? "--add" : "--force-remove", "--replace", "-z", "--stdin"],
        files.join(""),
      );
  }
  // `--missing-ok`: a partial clone lacks the blobs that it has not checked out.
  const commit = runGit([
    "commit-tree",
    "--no-gpg-sign",
    "-p",
    "HEAD",
    "-m",
    "test: a scratch copy",
    runGit(["write-tree", "--missing-ok"]),
  ]);
  runGit(["update-ref", "HEAD", commit]);
}

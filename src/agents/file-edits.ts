// Validates all file edits of a reply before any of them is written.
import fs from "node:fs";
import path from "node:path";
import { Git } from "../git/git.ts";
import { isGitIgnored } from "../git/repository.ts";
import { isProjectFile } from "../git/untracked-paths.ts";
import { STORE_DIRECTORY } from "../store/layout.ts";
import { isSafePath, listAncestorDirectories, lstat } from "../system/files.ts";
import type { FileEdit } from "./agent.ts";

const PATH_CONFLICT = "conflicts with an existing file or directory";

/** Returns why an agent may not write `file`, or undefined if it may. */
export function findPathError(root: string, file: string): string | undefined {
  if (!isSafePath(file) || file.includes("\\"))
    return "is not a normalized relative path inside the repository";
  if (file.split("/").some((part) => part.toLowerCase() === STORE_DIRECTORY))
    return "is inside .rgr/";
  const [fileStats, ...parentStats] = listAncestorDirectories(file)
    .slice(0, -1)
    .map((ancestor) => lstat(path.join(root, ancestor)));
  if ([fileStats, ...parentStats].some((stats) => stats?.isSymbolicLink()))
    return "contains a symbolic link";
  if (fileStats?.isFile() === false || parentStats.some((stats) => stats?.isDirectory() === false))
    return PATH_CONFLICT;
  // Git could neither diff nor revert a write to an ignored path.
  return !isProjectFile(file) || isGitIgnored(new Git(root), file)
    ? "is ignored by git"
    : undefined;
}

/** Returns the new content of each file. If any path is invalid, returns no file and the error. */
export function resolveFileEdits(
  root: string,
  edits: FileEdit[],
): { texts: Map<string, string>; errorMessage?: string } {
  const texts = new Map<string, string>();
  for (const { path: requestedPath, mode, content } of edits) {
    const file = requestedPath.replace(/^(\.\/)+/, "");
    const collides = [...texts.keys()].some(
      (other) => other.startsWith(`${file}/`) || file.startsWith(`${other}/`),
    );
    const pathError = collides ? PATH_CONFLICT : findPathError(root, file);
    if (pathError)
      return {
        texts: new Map(),
        errorMessage: `${requestedPath} ${pathError}, so no file in the reply was written`,
      };
    const absolutePath = path.join(root, file);
    const before =
      mode === "append"
        ? (texts.get(file) ?? (lstat(absolutePath) ? fs.readFileSync(absolutePath, "utf8") : ""))
        : "";
    texts.set(file, before + (before === "" || before.endsWith("\n") ? "" : "\n") + content);
  }
  return { texts };
}

export function writeTextFiles(root: string, texts: Iterable<[string, string]>): void {
  for (const [file, text] of texts) {
    fs.mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
    fs.writeFileSync(path.join(root, file), text);
  }
}

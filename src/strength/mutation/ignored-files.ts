// Hashes the sizes and modification times of the ignored and installed files that a scratch copy
// receives.
import fs from "node:fs";
import path from "node:path";
import { splitNulSeparated } from "../../git/git.ts";
import { LIST_IGNORED_ARGS } from "../../git/repository.ts";
import { getToolchainValues } from "../../runners/registry.ts";
import { readWrittenPaths } from "../../session/linked-writes.ts";
import type { Session } from "../../session/session.ts";
import { STORE_DIRECTORY } from "../../store/layout.ts";
import { computeSha256 } from "../../system/file-version.ts";
import { isInDirectory, listDirectory, lstat, tryIgnoringErrors } from "../../system/files.ts";
import { combinePatterns } from "../../system/patterns.ts";

/** The modification time of such a directory represents all of its files. */
const PACKAGE = combinePatterns(getToolchainValues("installedPackagePath"));
const CACHE = combinePatterns(getToolchainValues("testRunCachePath"));

function* listFileStamps(root: string, file: string): Generator<string> {
  if (CACHE.test(file) || isInDirectory(STORE_DIRECTORY, file)) return;
  const absolutePath = path.join(root, file);
  if (lstat(absolutePath)?.isDirectory() && !PACKAGE.test(file)) {
    for (const { name } of listDirectory(absolutePath))
      yield* listFileStamps(root, `${file}/${name}`);
    return;
  }
  let stats: fs.Stats | undefined;
  tryIgnoringErrors(["ENOENT", "ENOTDIR", "ELOOP", "EACCES"], () => {
    stats = fs.statSync(absolutePath);
  });
  yield `${file}\0${stats?.size}\0${stats?.mtimeMs}`;
}

export function hashIgnoredFiles({
  repository: { git, root },
  checkout,
  status,
  store,
}: Session): string {
  const ignored = splitNulSeparated(git.readOutput(LIST_IGNORED_ARGS));
  const stamps = [...ignored, ...checkout.listInstalledPaths(status)].flatMap((entry) => [
    ...listFileStamps(root, entry.replace(/\/$/, "")),
  ]);
  // Results from before a path was copied may depend on what an earlier run wrote to it.
  return computeSha256([...stamps.sort(), ...readWrittenPaths(store)].join("\n"));
}

// Reads the variables of a project's env files, whether git tracks them or not.
import fs from "node:fs";
import path from "node:path";
import { Git, splitNulSeparated } from "../git/git.ts";
import { LIST_IGNORED_ARGS } from "../git/repository.ts";
import { parseEnvFile, type Variable } from "../system/secret-values.ts";
import { CODE_FILE_PATTERN } from "./path-patterns.ts";

const LIST_UNIGNORED_ARGS = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];

/** Matches `.env`, `.env.local`, `.envrc` and `production.env`. */
export const holdsVariables = (file: string): boolean =>
  /(^|\/)\.env[^/]*$|\.env$/.test(file) && !CODE_FILE_PATTERN.test(file);

/** Tests cannot read an unreadable path either. */
function tryRead<Result>(read: () => Result[]): Result[] {
  try {
    return read();
  } catch {
    return [];
  }
}

/** `unignoredPaths` saves a git call. Of an ignored directory, only the top level is searched. */
export function readEnvFiles(root: string, unignoredPaths?: string[]): Variable[] {
  const listPaths = (args: string[]): string[] =>
    splitNulSeparated(new Git(root).tryRun(args).stdout);
  const ignoredPaths = listPaths(LIST_IGNORED_ARGS).flatMap((entry) =>
    entry.endsWith("/")
      ? tryRead(() => fs.readdirSync(path.join(root, entry))).map((name) => entry + name)
      : entry,
  );
  return [...(unignoredPaths ?? listPaths(LIST_UNIGNORED_ARGS)), ...ignoredPaths]
    .filter(holdsVariables)
    .map((file) => path.join(root, file))
    .flatMap((file) =>
      // Reading a named pipe would block.
      tryRead(() =>
        fs.statSync(file).isFile() ? parseEnvFile(fs.readFileSync(file, "utf8")) : [],
      ),
    );
}

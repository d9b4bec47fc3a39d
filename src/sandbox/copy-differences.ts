// Finds signs, in a failure's message, that a test depends on how a scratch copy differs from the
// checkout.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import type { Tree } from "../git/tree.ts";
import { isCacheDirectory } from "../runners/registry.ts";
import { getPathWithin, listAncestorDirectories } from "../system/files.ts";
import { isBuildDirectory } from "./copy-files.ts";

const PATH_TOKEN = /[^\s'"`(),:[\]]*\/[^\s'"`(),:[\]]+/g;
const MISSING_FILE = /ENOENT|no ?such ?file|not ?found|cannot find|could not find|does not exist/i;
const WORKING_DIRECTORY_CALL = /\b(cwd|getc?wd|current_dir)\s*\(|"user\.dir"/i;

/** Returns the counterpart of a path in, or next to, a scratch copy. */
function toCheckoutPath(checkoutRoot: string, absolutePath: string): string | undefined {
  const tempPath = getPathWithin(fs.realpathSync(os.tmpdir()), absolutePath) ?? "";
  const [, relativePath] = /^rgr-[^/]+\/(?:claim\d+\/)?(.*)/.exec(tempPath) ?? [];
  return relativePath === undefined
    ? undefined
    : path.resolve(path.dirname(checkoutRoot), path.relative("/copy", `/${relativePath}`));
}

/** Whether `absolutePath` exists, and a scratch copy has no counterpart of it. */
function isOmitted(checkoutRoot: string, head: Tree, absolutePath: string): boolean {
  if (!fs.existsSync(absolutePath)) return false;
  const file = getPathWithin(checkoutRoot, absolutePath);
  return file === undefined
    ? getPathWithin(absolutePath, checkoutRoot) === undefined
    : !head.has(file) &&
        listAncestorDirectories(file).some(
          (name) => isCacheDirectory(name) || isBuildDirectory(name),
        );
}

export interface FailureContext {
  message: string;
  /** The lines of test code in the failure's stack. */
  failingLines: string[];
  /** The project's directories that a relative path in `message` can start from. */
  directories: string[];
}

/**
 * Returns a description of the difference that the failure depends on, if there is a sign of one.
 */
export function findCopyDifference(
  checkoutRoot: string,
  head: Tree,
  { message, failingLines, directories }: FailureContext,
): string | undefined {
  const tokens = message.match(PATH_TOKEN) ?? [];
  if (MISSING_FILE.test(message)) {
    const omittedPath = tokens
      .flatMap((token) =>
        path.isAbsolute(token)
          ? (toCheckoutPath(checkoutRoot, token) ?? [])
          : directories.map((directory) => path.resolve(checkoutRoot, directory, token)),
      )
      .find((absolutePath) => isOmitted(checkoutRoot, head, absolutePath));
    return omittedPath && `the copy lacks ${path.relative(checkoutRoot, omittedPath)}`;
  }
  const namesCheckout = tokens.some((token) => {
    const file = path.isAbsolute(token) ? getPathWithin(checkoutRoot, token) : undefined;
    return file === "" || (file !== undefined && head.has(file));
  });
  return namesCheckout || failingLines.some((line) => WORKING_DIRECTORY_CALL.test(line))
    ? "the copy has a different path"
    : undefined;
}

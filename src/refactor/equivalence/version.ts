// Recognizes a changed string literal as the package's own version.

import { findManifestVersions } from "../../languages/manifest-versions.ts";
import { getLength, type Hunk } from "../../syntax/diff.ts";
import type { CodeToken } from "../../syntax/equivalence/rules.ts";
import type { FileTree } from "../../syntax/types.ts";
import type { TokenDiff } from "./token-diff.ts";

/** A string as it is written, or as the trivia rules normalize it. */
const STRING = /^(?:\w* (.*)|(["`])(.*)\2)$/;
const VERSION = /^v?(\d+\.\d+(?:[-+.]?[a-z\d]+)*)$/i;
const VERSION_NAME = /version|user.?agent/i;
/** The version of something else, or a bound that the code compares against. */
const OTHER_VERSION_NAME = /min|max|api|schema|protocol|format|require|support|compat/i;
const PACKAGE_VERSION_NAME = /^_*(?:(?:package|pkg|lib|app|sdk|cli)_?)?version_*$/i;
const VERSION_FILE = /(?:^|\/)_*(?:version|about)_*(?:\.\w+$|\/)/i;
const BEFORE_VALUE = /^(?::?=|:|\(|return)$/;
const MAX_NAME_DISTANCE = 8;

function getStringBody(token: CodeToken | undefined): string {
  const match = STRING.exec(token?.text ?? "");
  return match?.[1] ?? match?.[3] ?? "";
}

/** Returns the name that the literal at `index` is the value of, if that names a version. */
function findVersionName(tokens: CodeToken[], index: number): string | undefined {
  const preceding = tokens.slice(Math.max(0, index - MAX_NAME_DISTANCE), index).map((t) => t.text);
  const nameIndex = preceding.findLastIndex((text) => VERSION_NAME.test(text));
  const name = preceding[nameIndex];
  if (name === undefined || OTHER_VERSION_NAME.test(name)) return undefined;
  const between = preceding.slice(nameIndex + 1);
  const isValue =
    BEFORE_VALUE.test(between.at(-1) ?? "") &&
    (between.at(-1) !== "(" || between.length === 1) &&
    !between.some((text) => /^(?:[;,.}?\n]|[=!]=|[<>])/.test(text));
  return isValue ? name : undefined;
}

interface VersionContext {
  before: FileTree;
  after: FileTree;
  path: string;
}

export function isVersionBump(
  { before, after, path }: VersionContext,
  diff: TokenDiff,
  { removed, added }: Hunk,
): boolean {
  if (getLength(removed) !== 1 || getLength(added) !== 1) return false;
  const name = findVersionName(diff.after, added.from);
  const previous = getStringBody(diff.before[removed.from]);
  const current = getStringBody(diff.after[added.from]);
  if (!name || !previous || !current) return false;

  const oldVersions = findManifestVersions(before, path);
  const newVersions = findManifestVersions(after, path);
  const followsManifest = [...newVersions].some(([manifest, version]) => {
    const oldVersion = oldVersions.get(manifest);
    if (oldVersion === undefined || !VERSION.test(version)) return false;
    const pattern = new RegExp(`(?<![\\d.])${RegExp.escape(oldVersion)}(?![\\w.])`);
    return previous.replace(pattern, version) === current;
  });
  if (followsManifest) return true;

  const version = VERSION.exec(current)?.[1];
  if (!version || !VERSION.test(previous) || !PACKAGE_VERSION_NAME.test(name)) return false;
  // The literal catches up with the manifest, or is the only record of the version.
  return newVersions.size > 0
    ? [...newVersions.values()].includes(version)
    : name.startsWith("__") || VERSION_FILE.test(path);
}

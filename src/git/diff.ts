// Uses git to diff and merge file contents that are not in any commit.
import fs from "node:fs";
import path from "node:path";
import { createTempDirectory } from "../system/cleanup.ts";
import {
  createFileVersion,
  type FileVersion,
  normalizeLineEndings,
} from "../system/file-version.ts";
import { isSuccessExit } from "../system/process.ts";
import { Git } from "./git.ts";

/** Overrides the user's diff settings. */
export const STABLE_DIFF_FLAGS = [
  "--no-color",
  "--no-ext-diff",
  "--no-textconv",
  "--no-prefix",
  "--inter-hunk-context=0",
];

/** Returns a `Git` whose working directory contains `versions`. */
export function writeVersionsToTempDirectory(
  versions: Record<string, FileVersion | undefined>,
): Git {
  const directory = createTempDirectory("diff");
  for (const [name, version] of Object.entries(versions)) {
    const file = path.join(directory, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, version ? normalizeLineEndings(version.read()) : "");
  }
  return new Git(directory);
}

/** Three-way merge. Returns undefined on a conflict. */
export function mergeFileVersions(
  ancestor: FileVersion,
  ours: FileVersion,
  theirs: FileVersion,
): FileVersion | undefined {
  const { exitStatus, stdout } = writeVersionsToTempDirectory({ ancestor, ours, theirs }).tryRun([
    "merge-file",
    "--stdout",
    "ours",
    "ancestor",
    "theirs",
  ]);
  return isSuccessExit(exitStatus)
    ? createFileVersion(stdout, ours.mode === ancestor.mode ? theirs.mode : ours.mode)
    : undefined;
}

export interface FileChange {
  path: string;
  before: FileVersion | undefined;
  after: FileVersion | undefined;
}

export function createUnifiedDiff(
  files: FileChange[],
  [oldLabel, newLabel] = ["frozen", "now"],
): Buffer {
  const entries = files.flatMap(({ path: file, before, after }) => [
    [`${oldLabel}/${file}`, before],
    [`${newLabel}/${file}`, after],
  ]);
  return writeVersionsToTempDirectory(Object.fromEntries(entries)).tryRun([
    "-c",
    "core.quotePath=false",
    "diff",
    "--no-index",
    ...STABLE_DIFF_FLAGS,
    "--no-renames",
    "--unified=3",
    oldLabel,
    newLabel,
  ]).stdout;
}

// Keeps the reports that existed before a run from being read as its results, without losing them.
import fs from "node:fs";
import { registerCleanup } from "../system/cleanup.ts";
import { lstat, tryIgnoringErrors } from "../system/files.ts";

export const HIDDEN_REPORT_SUFFIX = ".rgr-previous";

/** Renames `files` while `action` runs, and then restores those that it did not write again. */
export async function withHiddenReports<T>(files: string[], action: () => Promise<T>): Promise<T> {
  const restoreReports = registerCleanup(() => {
    for (const file of files)
      tryIgnoringErrors(["ENOENT", "ENOTDIR"], () =>
        lstat(file)
          ? fs.unlinkSync(file + HIDDEN_REPORT_SUFFIX)
          : fs.renameSync(file + HIDDEN_REPORT_SUFFIX, file),
      );
  });
  try {
    for (const file of files) fs.renameSync(file, file + HIDDEN_REPORT_SUFFIX);
    return await action();
  } finally {
    restoreReports();
  }
}

// Tells build output from a user's files in the `target/` directory of the checkout.
import path from "node:path";
import { listFilesRecursively, lstat, readLines, writeAtomically } from "../../system/files.ts";

const RECORD_NAME = "rgr-written-files.lst";

const getStamp = (target: string, file: string): string =>
  `${lstat(file)?.ctimeMs} ${path.relative(target, file)}`;

const listOutputFiles = (target: string, directories: string[]): string[] =>
  directories.flatMap((directory) => listFilesRecursively(path.join(target, directory)));

function readRecord(target: string): Set<string> {
  const file = path.join(target, RECORD_NAME);
  return new Set(lstat(file)?.isFile() ? readLines(file) : []);
}

/**
 * Returns the files that rgr's runs wrote and that nothing changed since, and the compiler's own
 * lists and listed classes, which it deletes itself when it recompiles. `directories` begins with
 * that of the classes.
 */
export function listOwnedFiles(target: string, directories: string[]): string[] {
  const record = readRecord(target);
  const files = listOutputFiles(target, directories);
  const compilerLists = files.filter((file) =>
    /^maven-status[\\/].*\.lst$/.test(path.relative(target, file)),
  );
  const compilerFiles = new Set([
    ...compilerLists,
    ...compilerLists
      .flatMap((list) => [...readLines(list)])
      .filter((line) => line.endsWith(".class"))
      .map((line) => path.join(target, directories[0] ?? "", line)),
  ]);
  return files.filter((file) => compilerFiles.has(file) || record.has(getStamp(target, file)));
}

/** Call before a run. The returned function records the files that the run wrote. */
export function trackWrittenFiles(target: string, directories: string[]): () => void {
  const listStamps = (): Set<string> =>
    new Set(listOutputFiles(target, directories).map((file) => getStamp(target, file)));
  const foreignStamps = listStamps().difference(readRecord(target));
  return () => {
    const stamps = [...listStamps().difference(foreignStamps)];
    if (stamps.length > 0)
      writeAtomically(path.join(target, RECORD_NAME), stamps.join("\n"), target);
  };
}

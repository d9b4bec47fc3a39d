// `rgr intent compile`: compiles a boundary into an IntentLock.
import fs from "node:fs";
import path from "node:path";
import { createGitError } from "../git/errors.ts";
import { splitNulSeparated } from "../git/git.ts";
import type { Repository } from "../git/repository.ts";
import { findBranchTip } from "../git/trusted-branch.ts";
import { createSystemError } from "../system/errors.ts";
import { lstat, writeAtomically } from "../system/files.ts";
import { createGlobMatcher } from "../system/glob.ts";
import { parseObjectOrEmpty } from "../system/schema.ts";
import {
  assertOutsideRepository,
  getUserConfigDirectory,
  isResolvedThroughRoot,
  readUserFile,
} from "../system/user-files.ts";
import type { Finding } from "../verdict/finding.ts";
import type { Verdict } from "../verdict/verdict.ts";
import { type Boundary, parseBoundary } from "./boundary.ts";
import { createBoundaryError } from "./errors.ts";
import { createIntentFinding } from "./findings.ts";
import { type IntentLock, parseLock, serializeLock } from "./lock.ts";
import type { IntentCommandResult } from "./results.ts";

/** A glob that matches all of these unrelated paths matches nearly any path. */
const BROAD_GLOB_SAMPLES = ["one/two/three.x", ".four/five/six.y"];

function validateBoundary({ rows, proofs, statements, lines }: Boundary, file: string): void {
  const citations = [
    ...rows.map(({ id, serves }) => ({ id, cited: serves })),
    ...proofs.map(({ id, proves }) => ({ id, cited: proves })),
    ...Object.values(statements)
      .flat()
      .map(({ id, text }) => ({ id, cited: text.match(/\b(AC|[DINPS])-\d{3}\b/g) })),
  ];
  for (const { id, cited } of citations) {
    const undefinedId = cited?.find((other) => !lines.has(other));
    if (undefinedId)
      throw createBoundaryError(
        file,
        `${id} cites ${undefinedId}, which is not defined`,
        lines.get(id),
      );
  }
  if (rows.length === 0)
    throw createBoundaryError(file, "it has no AC row, so it would authorize nothing");
}

function findBoundaryWarnings(
  { rows, proofs, statements, lines }: Boundary,
  file: string,
  basePaths: string[],
): Finding[] {
  const locateEntry = (id: string) => ({ path: file, line: lines.get(id) });
  const unmatchedDenyRows = rows.filter(
    (row) => row.ops.length === 0 && !basePaths.some(createGlobMatcher(row.path)),
  );
  const broadRows = rows.filter(
    (row) => row.ops.length > 0 && BROAD_GLOB_SAMPLES.every(createGlobMatcher(row.path)),
  );
  const proven = new Set(proofs.flatMap(({ proves }) => proves));
  const unproven = [...statements.requiredChanges, ...statements.invariants].filter(
    ({ id }) => !proven.has(id),
  );
  return [
    ...broadRows.map(({ id, path: glob }) =>
      createIntentFinding("broad-row", locateEntry(id), id, glob),
    ),
    ...unmatchedDenyRows.map(({ id, path: glob }) =>
      createIntentFinding("denies-nothing", locateEntry(id), id, glob),
    ),
    ...unproven.map(({ id }) => createIntentFinding("no-proof-yet", locateEntry(id), id)),
  ];
}

/** Returns the commit of `ref` if given, else the merge base with the trusted branch, else HEAD. */
export async function resolveStartCommit(
  repository: Repository,
  ref: string | undefined,
): Promise<string> {
  const { git, head } = repository;
  const tip = (await findBranchTip(git, ref))?.tip;
  if (ref !== undefined && !tip) throw createGitError("unknown-base", { ref });
  return (ref === undefined && tip ? git.queryLine(["merge-base", head, tip]) : tip) ?? head;
}

/**
 * Next to the boundary, unless that is inside the repository, where the branch's author can write.
 */
function getDefaultLockPath(root: string, boundaryFile: string, lock: IntentLock): string {
  if (!isResolvedThroughRoot(root, boundaryFile))
    return `${boundaryFile.replace(/\.(md|markdown|txt)$/i, "")}.lock.json`;
  return path.join(
    getUserConfigDirectory(),
    "locks",
    `${path.basename(root)}-${lock.sha256.slice(0, 8)}.lock.json`,
  );
}

export async function compileBoundary(
  repository: Repository,
  { file, out, base }: { file: string; out?: string; base?: string },
): Promise<Verdict<IntentCommandResult>> {
  const boundary = parseBoundary(readUserFile(file), file);
  validateBoundary(boundary, file);
  const { request, mostHarmfulReading, statements, rows, proofs } = boundary;
  const lockedBase = await resolveStartCommit(repository, base ?? boundary.base);
  const payload = {
    version: 1,
    lockedBase,
    request,
    ...statements,
    authorizedChanges: rows,
    proofs,
    mostHarmfulReading,
  };
  const lock = parseLock(JSON.stringify(payload), file);
  const outputPath = out ?? getDefaultLockPath(repository.root, file, lock);
  assertOutsideRepository(repository.root, outputPath);
  if (lstat(outputPath) && !parseObjectOrEmpty(readUserFile(outputPath)).lockedBase)
    throw createSystemError("file-exists", { path: outputPath });
  const existing = lstat(outputPath) && parseLock(readUserFile(outputPath), outputPath);
  if (existing?.sha256 !== lock.sha256) {
    // Do not overwrite a signed lock: it was approved and may be in use.
    if (existing?.signatures.length) throw createSystemError("file-exists", { path: outputPath });
    fs.mkdirSync(path.dirname(outputPath), { recursive: true });
    writeAtomically(outputPath, serializeLock(lock, []), path.dirname(outputPath));
  }
  return {
    findings: [],
    notes: findBoundaryWarnings(
      boundary,
      file,
      splitNulSeparated(
        repository.git.readOutput(["ls-tree", "-r", "-z", "--name-only", lockedBase]),
      ),
    ),
    result: {
      command: "intent compile",
      file: outputPath,
      sha256: lock.sha256,
      lockedBase,
      ids: [...boundary.lines.keys()],
    },
  };
}

// IntentLock fixtures, written next to the sample project.
import { toCanonicalJson } from "../../src/intent/canonical-json.ts";
import { computeSha256 } from "../../src/system/file-version.ts";
import { SOURCE } from "../support/fares.ts";
import { PIPELINE_ARGS } from "../support/project.ts";

export const createLockRow = (id, path, ...ops) => ({ id, path, ops });

/**
 * Writes a lock that grants the sample's standard change plus `rows`. Returns its path, its hash,
 * and the options and commands that pin it.
 */
export async function writeLock(project, { rows = [], ...overrides } = {}) {
  const authorizedChanges = [
    createLockRow("AC-1", SOURCE, "MODIFY"),
    createLockRow("AC-2", "test/**", "ADD"),
    ...rows,
  ];
  const payload = {
    version: 1,
    lockedBase: await project.git("rev-parse main"),
    authorizedChanges,
    ...overrides,
  };
  const [file, hash] = [
    project.path("../locks/lock.json"),
    computeSha256(toCanonicalJson(payload)),
  ];
  project.write({ [file]: payload });
  const options = `--intent-lock ${file} --expect-intent-sha256 ${hash}`;
  return { file, hash, options, verify: `${PIPELINE_ARGS} ${options}`, check: `check ${options}` };
}

export const createLockProof = (id, command, ...proves) => ({ id, proves, command });

/** Returns a lock payload whose base is in no repository. */
export const createLockPayload = (overrides = {}) => ({
  version: 1,
  lockedBase: "a".repeat(40),
  authorizedChanges: [createLockRow("AC-1", "src/**", "ADD")],
  ...overrides,
});

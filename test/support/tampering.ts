// Helpers that edit receipts and snapshots directly, bypassing rgr.
import { createHash } from "node:crypto";
import { tamperReceipt } from "./fares.ts";

/** Stores a snapshot as rgr would, and returns its hash. */
export function writeSnapshot(project, text) {
  const hash = createHash("sha256").update(text).digest("hex");
  project.write({ [`.rgr/goals/topic/snapshots/${hash}`]: text });
  return hash;
}

export function refreezeFile(project, contract, file) {
  const hash = writeSnapshot(project, project.read(file));
  for (const entry of [...contract.tree.files, ...contract.frozen])
    if (entry.path === file) entry.sha256 = hash;
}

/** Adds an unverified revision that freezes the current content of `file`. */
export const addForgedRevision = (project, file, change = (_revision, _receipt) => {}) =>
  tamperReceipt(project, (receipt) => {
    const revision = { ...structuredClone(receipt.red), reason: "tidy" };
    refreezeFile(project, revision, file);
    receipt.revisions.push(revision);
    change(revision, receipt);
  });

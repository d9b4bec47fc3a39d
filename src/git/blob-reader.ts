// Reads blobs from git in batches.

import { createGitError } from "./errors.ts";
import type { Git } from "./git.ts";

const BATCH_SIZE = 200;

export class BlobReader {
  readonly #git: Git;
  readonly #prefetchIds = new Set<string>();
  readonly #loaded = new Map<string, Buffer>();

  constructor(git: Git) {
    this.#git = git;
  }

  /** Marks the blob `id` as likely to be read, so that it is loaded with the next batch. */
  schedulePrefetch(id: string): void {
    if (!this.#loaded.has(id)) this.#prefetchIds.add(id);
  }

  readBlob(id: string): Buffer {
    if (!this.#loaded.has(id)) this.#loadBatch(id);
    const bytes = this.#loaded.get(id);
    if (!bytes)
      throw createGitError("git-failed", {
        command: "cat-file",
        output: `object ${id} is missing`,
      });
    return bytes;
  }

  #loadBatch(requestedId: string): void {
    const ids = new Set([requestedId, ...this.#prefetchIds.values().take(BATCH_SIZE - 1)]);
    const output = this.#git.readOutput(["cat-file", "--batch"], `${[...ids].join("\n")}\n`);
    let offset = 0;
    for (const id of ids) {
      this.#prefetchIds.delete(id);
      const start = output.indexOf(10, offset) + 1;
      const [, type, size] = output.toString("latin1", offset, start - 1).split(" ");
      offset = start;
      if (type === "missing") continue;
      this.#loaded.set(id, output.subarray(start, start + Number(size)));
      offset += Number(size) + 1;
    }
  }
}

// A pool of scratch copies for one mutation run, with a shared work queue.
import type { ScratchCopy } from "../../sandbox/scratch-copy.ts";
import { createScratchCopy } from "../../session/scratch-copy.ts";
import type { Session } from "../../session/session.ts";

export class ScratchCopyPool {
  readonly first: ScratchCopy;
  readonly #session: Session;
  readonly secondsPerCopy: number;
  readonly #copies: Promise<ScratchCopy>[];

  private constructor(session: Session, first: ScratchCopy, secondsPerCopy: number) {
    this.first = first;
    this.#session = session;
    this.secondsPerCopy = secondsPerCopy;
    this.#copies = [Promise.resolve(first)];
  }

  static async open(session: Session): Promise<ScratchCopyPool> {
    const startTime = performance.now();
    const first = await createScratchCopy(session);
    return new ScratchCopyPool(session, first, (performance.now() - startTime) / 1000);
  }

  get count(): number {
    return this.#copies.length;
  }

  /** `index` may be `count`, which adds a copy. */
  getCopy(index: number): Promise<ScratchCopy> {
    this.#copies[index] ??= createScratchCopy(this.#session, index, this.first.history);
    return this.#copies[index];
  }

  /**
   * In a very large tree, creating and removing another copy can take longer than the work itself.
   */
  growForWorkload(workSeconds: number, maxCopies: number): void {
    while (this.count + 1 <= Math.min(maxCopies, workSeconds / (2 * this.secondsPerCopy)))
      this.getCopy(this.count);
  }

  /**
   * Each idle copy takes the next item. Waits for all workers before it throws, so that no copy is
   * removed while a test runs in it.
   */
  async distributeWork<Item>(
    items: Item[],
    processItem: (copy: ScratchCopy, item: Item) => Promise<void>,
    maxCopies = this.count,
  ): Promise<void> {
    const queue = items.toReversed();
    const runWorker = async (copy: ScratchCopy): Promise<void> => {
      for (let next = queue.pop(); next; next = queue.pop()) await processItem(copy, next);
    };
    const workers = this.#copies
      .slice(0, maxCopies)
      .map((copy) => copy.then(runWorker).finally(() => queue.splice(0)));
    for (const outcome of await Promise.allSettled(workers))
      if (outcome.status === "rejected") throw outcome.reason;
  }

  async removeAll(): Promise<void> {
    for (const copy of await Promise.allSettled(this.#copies))
      if (copy.status === "fulfilled") copy.value.remove();
  }
}

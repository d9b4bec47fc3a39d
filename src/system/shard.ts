// Sharding: divides a list of work items between parallel jobs.

export interface Shard {
  /** One-based. */
  index: number;
  count: number;
}

export const SINGLE_SHARD: Shard = { index: 1, count: 1 };

export const isInShard = ({ index, count }: Shard, itemIndex: number): boolean =>
  itemIndex % count === index - 1;

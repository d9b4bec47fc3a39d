// Pairs what disappeared with what appeared, by the similarity of their tokens.

export interface Pair<T> {
  removed: T;
  added: T;
  similarity: number;
}

/** Two texts that share less than this fraction of their token pairs are unrelated. */
const MIN_SIMILARITY = 0.5;

export const splitWords = (text: string): string[] => text.match(/[\p{L}\p{N}_$]+|\S/gu) ?? [];

function countBigrams(words: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  words.forEach((word, index) => {
    const bigram = `${words[index - 1]} ${word}`;
    counts.set(bigram, (counts.get(bigram) ?? 0) + 1);
  });
  return counts;
}

/**
 * Returns disjoint pairs, most similar first. `getAffinity` is negative for a pair that is not
 * allowed, and otherwise breaks ties. A remaining tie is broken by order.
 */
export function pairBySimilarity<T>(
  removedItems: T[],
  addedItems: T[],
  getWords: (item: T) => string[],
  getAffinity: (removed: T, added: T, similarity: number) => number,
): Pair<T>[] {
  if (removedItems.length === 0 || addedItems.length === 0) return [];
  // With an inverted index, only the items that share a bigram are compared.
  const index = new Map<string, [addedIndex: number, count: number][]>();
  const addedSizes = addedItems.map((item, addedIndex) => {
    const words = getWords(item);
    for (const [bigram, count] of countBigrams(words))
      index.getOrInsert(bigram, []).push([addedIndex, count]);
    return words.length;
  });
  const candidates = removedItems.flatMap((removed) => {
    const words = getWords(removed);
    const sharedCounts = new Uint32Array(addedItems.length);
    for (const [bigram, count] of countBigrams(words))
      for (const [addedIndex, addedCount] of index.get(bigram) ?? [])
        sharedCounts[addedIndex] = (sharedCounts[addedIndex] ?? 0) + Math.min(count, addedCount);
    return addedItems.flatMap((added, addedIndex) => {
      const similarity =
        (2 * (sharedCounts[addedIndex] ?? 0)) / (words.length + (addedSizes[addedIndex] ?? 0));
      const affinity = similarity >= MIN_SIMILARITY ? getAffinity(removed, added, similarity) : -1;
      return affinity < 0
        ? []
        : [{ removed, added, similarity, score: similarity + affinity / 10 }];
    });
  });
  const [pairedRemoved, pairedAdded] = [new Set<T>(), new Set<T>()];
  return candidates
    .sort((a, b) => b.score - a.score)
    .filter(({ removed, added }) => {
      if (pairedRemoved.has(removed) || pairedAdded.has(added)) return false;
      pairedRemoved.add(removed);
      pairedAdded.add(added);
      return true;
    });
}

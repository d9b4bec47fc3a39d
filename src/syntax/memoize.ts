// Caches the results of pure functions.

/** Returns a function that calls `compute` on first use and caches the result. */
export function createLazy<T>(compute: () => T): () => T {
  let result: { value: T } | undefined;
  return () => {
    result ??= { value: compute() };
    return result.value;
  };
}

export function memoizeByKey<T>(compute: (key: string) => T): (key: string) => T {
  const results = new Map<string, T>();
  return (key) => results.getOrInsertComputed(key, compute);
}

// Seeded random values, so that a failing property test fails on every run.

export function createSeededRandom(seed = 1) {
  let state = seed;
  const nextInt = (limit) => {
    state = (state * 48271) % 2147483647;
    return state % limit;
  };
  const pickItem = (items) => items[nextInt(items.length)];
  const createList = (maxLength, createItem) =>
    Array.from({ length: 1 + nextInt(maxLength) }, (_, index) => createItem(index));
  /** Returns `text` with a few ranges deleted, or replaced by punctuation or by another range. */
  const corruptText = (text) =>
    createList(3, () => 0).reduce((current) => {
      const [offset, sourceOffset] = [nextInt(current.length + 1), nextInt(current.length + 1)];
      const insertion = pickItem([
        "",
        pickItem([...'\n |`*<>"/,:-#9', "99999999999"]),
        current.slice(sourceOffset, sourceOffset + nextInt(20)),
      ]);
      return current.slice(0, offset) + insertion + current.slice(offset + nextInt(4));
    }, text);
  return { nextInt, pickItem, createList, corruptText };
}

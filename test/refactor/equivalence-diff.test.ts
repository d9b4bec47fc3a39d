import { expect, test } from "bun:test";
import { diffKeys } from "../../src/syntax/diff.ts";
import { createSeededRandom } from "../support/seeded-random.ts";

test("applying the hunks of diffKeys to the first sequence gives the second", () => {
  const { createList, nextInt } = createSeededRandom(7);
  for (let round = 0; round < 3000; round++) {
    const keyCount = 2 + nextInt(8);
    const [before, after] = [0, 1].map(() => createList(14, () => String(nextInt(keyCount))));
    const hunks = diffKeys(before, after, {
      removed: { from: 0, to: before.length },
      added: { from: 0, to: after.length },
    });
    const patched = hunks.reduceRight(
      (keys, { removed, added }) =>
        keys.toSpliced(
          removed.from,
          removed.to - removed.from,
          ...after.slice(added.from, added.to),
        ),
      before,
    );
    expect(patched).toEqual(after);
  }
});

test("diffKeys finds the fewest edits among repeated keys", () => {
  const range = { removed: { from: 0, to: 6 }, added: { from: 0, to: 6 } };
  expect(diffKeys([..."ababab"], [..."bababa"], range)).toEqual([
    { removed: { from: 0, to: 1 }, added: { from: 0, to: 0 } },
    { removed: { from: 6, to: 6 }, added: { from: 5, to: 6 } },
  ]);
});

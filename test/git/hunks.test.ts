import { expect, test } from "bun:test";
import { parsePatch } from "../../src/project/changed-lines.ts";
import { scenario } from "../support/project.ts";
import { createSeededRandom } from "../support/seeded-random.ts";

scenario("finds added lines in a git diff, even if they resemble diff syntax", async (sandbox) => {
  const { nextInt, pickItem, createList } = createSeededRandom();
  const pickDiffLikeText = () =>
    pickItem(["++ other", "-- other", "@@ -1 +1,9 @@", "\\ No newline", "diff --git a b", "plain"]);
  const files = Array.from({ length: 100 }, (_, number) => ({
    name: `${number}${pickItem(["", " b", '"', "\t", "é", "\\"])}.txt`,
    rows: createList(12, (index) => ({
      text: `${pickDiffLikeText()} ${index}`,
      change: ["kept", "added", "removed"][nextInt(3)],
    })),
    end: pickItem(["last", "last\n"]),
  }));
  const omitRows = (change, { rows }) => rows.filter((row) => row.change !== change);
  const createTree = (change) =>
    Object.fromEntries(
      files.map((file) => [
        file.name,
        [...omitRows(change, file).map(({ text }) => text), file.end].join("\n"),
      ]),
    );
  const project = await sandbox.createProject(createTree("added"));
  project.write(createTree("removed"));
  const actual = parsePatch(
    (await project.git("-c core.quotePath=false diff --no-prefix --unified=0")).split("\n"),
  );
  for (const file of files) {
    const expected = omitRows("removed", file).flatMap((row, index) =>
      row.change === "added" ? index + 1 : [],
    );
    expect(actual.get(file.name)?.addedLines ?? [], file.name).toEqual(expected);
  }
});

test("a hunk yields no more lines than it contains", () => {
  expect(parsePatch(["+++ a", "@@ -0,0 +3,100 @@", "+x"]).get("a").addedLines).toEqual([3]);
});

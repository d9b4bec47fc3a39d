import { expect } from "bun:test";
import { CommitListing } from "../../src/git/commit-listing.ts";
import { scenario } from "../support/project.ts";

// Names on both sides of "/" in byte order, and non-ASCII names, which git and JavaScript sort
// differently.
const EDGE_CASE_NAMES = [
  "a-b",
  "a.b",
  "a/b",
  "a/b c",
  "a0",
  "A",
  "a\tb",
  "é",
  "é.x/z",
  "\uff5e",
  "😀",
  "~",
  "160000 commit x",
];
const FILES = [
  ...EDGE_CASE_NAMES,
  ...Array.from({ length: 200 }, (_, index) => `part${index % 7}/unit${index}.ts`),
];

scenario(
  "a listing finds each file that git lists and no other, by search and by index",
  async (sandbox) => {
    const project = await sandbox.createProject(
      Object.fromEntries(FILES.map((file) => [file, file])),
    );
    const commit = await project.git("rev-parse HEAD");
    await project.git(`update-index --add --cacheinfo 160000,${commit},part3/library`);
    const { stdout } = await project.run([
      "git",
      "ls-tree",
      "-r",
      "-z",
      await project.git("write-tree"),
    ]);
    const createListing = () => new CommitListing(Buffer.from(stdout), () => Buffer.alloc(0));
    const indexed = createListing();
    expect(indexed.listPaths().toSorted()).toEqual(FILES.toSorted());
    expect(indexed.submodules).toEqual(["part3/library"]);
    const absent = ["", "a", "part3", "part3/library", "zz", "!", "è"];
    for (const getListing of [createListing, () => indexed]) {
      expect([...FILES, ...absent].filter((file) => getListing().has(file))).toEqual(FILES);
      expect(getListing().get("a.b")).toMatchObject({
        mode: "100644",
        id: await project.git("rev-parse HEAD:a.b"),
      });
    }
  },
);

// Files from another commit have the content that a checkout of that commit would write.
import { expect } from "bun:test";
import { Checkout } from "../../src/git/checkout.ts";
import { loadRepositoryState } from "../../src/git/repository-state.ts";
import { breakFare, bun, CHILD_TEST, FARE_TEST, fixChild, runCycle } from "../support/fares.ts";
import { PIPELINE_ARGS, scenario } from "../support/project.ts";
import { getVerdict, summarizeFindings } from "../support/verdicts.ts";

const FIXTURE = "test/fixtures/fare.dat";
const READ_FIXTURE = `Number(process.getBuiltinModule("node:fs").readFileSync("${FIXTURE}", "utf8"))`;
const FILTER_CONFIG = '[filter "encode"]\nclean = base64\nsmudge = base64 -d\n';

const createFilteredProject = (sandbox) =>
  bun.createProject(
    sandbox,
    {
      ".gitattributes": "*.dat filter=encode\n",
      [FIXTURE]: "6\n",
      [FARE_TEST]: bun.formatTestFile(
        bun.formatTest("matches", `fare(3) === ${READ_FIXTURE}`, true),
      ),
    },
    { install: (project) => project.append(".git/config", FILTER_CONFIG) },
  );

async function loadBase(project) {
  const { repository, status, mergeBaseFiles } = await loadRepositoryState(project.root, "main");
  const checkout = new Checkout(repository, mergeBaseFiles);
  checkout.getWorkingTree(status);
  return checkout.base;
}

scenario("an edit of a filtered fixture does not hide a regression", async (sandbox) => {
  const project = await createFilteredProject(sandbox);
  project.write({ [CHILD_TEST]: bun.formatTestFile(bun.cases.child), [FIXTURE]: "7\n" });
  fixChild(project);
  breakFare(project);
  await project.commit();
  expect(summarizeFindings((await getVerdict(project)).findings)).toEqual([
    `base-test-broken ${FARE_TEST}: matches`,
  ]);
  await project.git("config filter.encode.smudge false");
  await project.expectCannotJudge("check", `content-unavailable ${FIXTURE}`);
});

scenario("a cycle with a filtered fixture and an ident keyword replays", async (sandbox) => {
  const project = await createFilteredProject(sandbox);
  await project.commitOnMain(() => project.append(".gitattributes", "*.js ident\n"));
  await project.git("merge --quiet main");
  const tests = bun.formatTestFile(`// $Id$\n${bun.cases.child}`);
  await runCycle(project, { [CHILD_TEST]: tests, "test/fixtures/new.dat": "1\n" }, fixChild);
  await project.commit();
  project.write({ [CHILD_TEST]: null, "test/fixtures/new.dat": null });
  await project.git("checkout --quiet .");
  expect(project.read(CHILD_TEST)).toContain("$Id: ");
  await project.expectPass(PIPELINE_ARGS);
});

scenario(
  "the base's attributes apply to its files, although the branch changes them",
  async (sandbox) => {
    const utf16 = Buffer.from("é\n", "utf16le");
    const files = {
      "a.dat": "plain\n",
      "a.bat": "echo\r\n",
      "a.c": "$Id$\n",
      "a.u16": utf16,
      "a.txt": "text\n",
    };
    const attributes =
      "*.dat filter=encode\n*.bat eol=crlf\n*.c ident\n*.u16 working-tree-encoding=UTF-16LE\n";
    const project = await sandbox.createProject(
      { ...files, ".gitattributes": attributes },
      { install: (created) => created.append(".git/config", FILTER_CONFIG) },
    );
    for (const file of Object.keys(files)) project.write({ [file]: null });
    for (const branchAttributes of [attributes, "*.txt filter=encode\n", null]) {
      project.write({ ".gitattributes": branchAttributes });
      const base = await loadBase(project);
      expect(["a.dat", "a.bat", "a.txt"].map((file) => base.readText(file))).toEqual([
        "plain\n",
        "echo\r\n",
        "text\n",
      ]);
      expect(base.readText("a.c")).toMatch(/^\$Id: \w{40} \$/);
      expect(base.get("a.u16").read()).toEqual(utf16);
    }
  },
);

scenario("an LFS pointer is not taken for a file's content", async (sandbox) => {
  const project = await sandbox.createProject({
    ".gitattributes": "*.dat filter=pointer\n",
    "a.dat": "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n",
  });
  project.write({ "a.dat": "content" });
  const base = await loadBase(project);
  expect(() => base.readText("a.dat")).toThrow("it returned an LFS pointer");
});

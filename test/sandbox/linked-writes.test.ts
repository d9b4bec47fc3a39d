// Writes through a scratch copy's symlinks are named, and cannot affect another run's result.
import { expect } from "bun:test";
import { bun, CHILD_TEST, FARE_TEST, POLICY, SOURCE } from "../support/fares.ts";
import { scenario } from "../support/project.ts";
import { getVerdict, summarizeFindings } from "../support/verdicts.ts";

const FS = 'const fs = process.getBuiltinModule("node:fs");\n';
const IGNORED = { ".gitignore": "node_modules\ndata\n.venv\n" };
const FILLER = Object.fromEntries(
  Array.from({ length: 1001 }, (_, index) => [`node_modules/filler/${index}.js`, ""]),
);

/** The test passes only in the first run that sees `file`, whatever the source is. */
const formatFirstRunTest = (file) =>
  bun.formatTestFile(
    `${FS}const text = fs.readFileSync("${file}", "utf8");\nfs.appendFileSync("${file}", "+");\n` +
      bun.formatTest(
        "reads the file",
        "text.length === Number(process.env.LENGTH) && typeof childFare(1)",
        '"number"',
      ),
  );

for (const [kind, file, base, install] of [
  ["linked package", "node_modules/client/state", {}, (project) => project.write(FILLER)],
  ["shared directory", "data/deep/state", { [POLICY]: { share: ["data"] } }, () => {}],
  [
    "symlink that leaves the checkout",
    "data/state",
    {},
    (project) => {
      project.write({ "../external/other": "" });
      project.symlink("data", project.path("../external"));
    },
  ],
]) {
  scenario(`a write into a ${kind} is named once, and proves nothing`, async (sandbox) => {
    const project = await bun.createWithFix(sandbox, { ...IGNORED, ...base }, { install });
    project.write({ [file]: "", [CHILD_TEST]: formatFirstRunTest(file) });
    project.env.LENGTH = "0";
    const { ok, notes } = await getVerdict(project);
    expect([ok, summarizeFindings(notes)]).toEqual([false, [`linked-write ${file}`]]);

    const text = project.read(file);
    project.env.LENGTH = String(text.length);
    const verdict = await getVerdict(project);
    expect(summarizeFindings(verdict.findings)).toEqual([
      `no-new-behaviour ${SOURCE}`,
      `no-new-behaviour ${CHILD_TEST}`,
    ]);
    expect([verdict.notes, project.read(file)]).toEqual([[], text]);
  });
}

scenario("an honest branch passes although a test deletes a package's file", async (sandbox) => {
  const project = await bun.createWithFix(sandbox, IGNORED);
  project.write({ ...FILLER, "node_modules/client/old": "" });
  project.append(CHILD_TEST, `${FS}fs.rmSync("node_modules/client/old", { force: true });\n`);
  expect(summarizeFindings((await project.expectPass("check")).notes)).toEqual([
    "linked-write node_modules/client",
  ]);
});

scenario("a write that makes a base test fail on both sides prevents a pass", async (sandbox) => {
  const file = "data/state";
  const project = await bun.createWithFix(sandbox, {
    ...IGNORED,
    [POLICY]: { share: ["data"] },
    [FARE_TEST]: formatFirstRunTest(file),
  });
  project.write({ [file]: "" });
  project.env.LENGTH = "0";
  await project.expectCannotJudge("check", `linked-write ${file}`);
});

scenario("caches are no finding, and a repeated write into a virtualenv is", async (sandbox) => {
  const project = await bun.createWithFix(sandbox, IGNORED);
  project.write({ ".venv/pyvenv.cfg": "", ".venv/lib/state": "" });
  project.append(
    CHILD_TEST,
    `${FS}fs.mkdirSync(".venv/lib/__pycache__", { recursive: true });\nfs.appendFileSync(".venv/lib/__pycache__/a.pyc", "+");\n`,
  );
  expect((await project.expectPass("check")).notes).toEqual([]);
  project.append(CHILD_TEST, 'fs.appendFileSync(".venv/lib/state", "+");\n');
  await project.expectCannotJudge("check", "linked-write-repeated .venv/lib/state");
});

scenario("a symlink into the checkout, by any name, leads into the copy", async (sandbox) => {
  const project = await bun.createWithFix(sandbox, IGNORED);
  project.symlink("../alias", project.root);
  project.symlink("data/aliased", project.path("../alias/src"));
  project.symlink("data/direct", project.path("src"));
  project.append(
    CHILD_TEST,
    `${FS}for (const name of ["aliased", "direct"]) fs.writeFileSync("data/" + name + "/" + name, "");\n`,
  );
  expect((await project.expectPass("check")).notes).toEqual([]);
  expect(project.list("src")).toEqual([SOURCE]);
});

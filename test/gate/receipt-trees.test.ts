// What a receipt stores of the working tree, and how the tree is rebuilt.
import { expect } from "bun:test";
import {
  bun,
  CHILD_TEST,
  FARE_TEST,
  fixChild,
  IMPORT,
  listReceipts,
  NIGHT_TEST,
  runCycle,
  SOURCE,
  tamperReceipt,
} from "../support/fares.ts";
import { PIPELINE_ARGS, scenario } from "../support/project.ts";

const readRedTree = (project, index = 0) =>
  JSON.parse(project.read(listReceipts(project)[index])).red.tree;
const formatFsTestFile = (body) => bun.formatTestFile(body, `import fs from "node:fs";\n${IMPORT}`);
const getPaths = ({ files }) => files.map(({ path }) => path).sort();

scenario(
  "a receipt stores frozen files and source code, and only hashes of other uncommitted files",
  async (sandbox) => {
    const project = await bun.createProject(sandbox, { "README.md": "Fares.\n", "old.txt": "" });
    project.append("README.md", "More.\n");
    const untracked = {
      "notes.txt": "",
      "rates.txt": "",
      "test/.env": "KEY=1\n",
      "src/stub.js": "",
      "web/package.json": {},
    };
    project.write({ ...untracked, "old.txt": null });
    await bun.runChildCycle(project, "red --allow-source-changes --protect rates.txt");
    const tree = readRedTree(project);
    expect(getPaths(tree)).toEqual(["rates.txt", "src/stub.js", CHILD_TEST, "web/package.json"]);
    expect([tree.deleted, tree.withheld.length]).toEqual([["old.txt"], 4]);
    expect(
      getPaths(readRedTree(await bun.runNightCycle(project), 1)).filter((path) =>
        path.startsWith(".rgr/goals"),
      ),
    ).toEqual([]);
  },
);

scenario(
  "a replayed Red uses the current version of a withheld or private file, and no file added later",
  async (sandbox) => {
    const project = await bun.createProject(sandbox);
    const existsHelper =
      'const sees = (name) => fs.readdirSync(".").some((file) => file.startsWith(name));\n';
    const tests = formatFsTestFile(
      existsHelper +
        bun.formatTest(
          "half",
          'sees("zones") && sees(".env") && !sees("later") ? childFare(4) : 4',
          4,
        ),
    );
    project.write({ "zones.log": "4\n", ".env": "A=1\n" });
    await runCycle(project, { [CHILD_TEST]: tests }, fixChild);
    project.write({ "later.md": "", ".env": null, ".env.local": "A=1\n" });
    expect((await project.expectPass("verify --replay --shard 2/2")).replayed).toEqual(["001"]);
  },
);

scenario("a receipt that marks source as withheld still replays its Red", async (sandbox) => {
  const project = await bun.createAtGreen(sandbox);
  tamperReceipt(project, ({ red }) =>
    red.tree.withheld.push(new Bun.CryptoHasher("sha256").update(SOURCE).digest("hex")),
  );
  await project.expectPass(PIPELINE_ARGS);
});

scenario("a receipt whose base commit is missing cannot be judged", async (sandbox) => {
  const project = await bun.createAtGreen(sandbox);
  const receipt = tamperReceipt(project, ({ red }) =>
    Object.assign(red.tree, { base: "1".repeat(40) }),
  );
  await project.expectCannotJudge(PIPELINE_ARGS, `missing-commit ${receipt}`);
});

scenario(
  "if the base's edit conflicts with the branch's, keeps the recorded version and reports the merge",
  async (sandbox) => {
    const [DELETED, MERGED, PLAIN] = ["test/gone.js", "test/merged.js", "test/plain.js"];
    const lines = "// a\n\n\n\n// z\n";
    const project = await bun.createProject(sandbox, {
      [DELETED]: "// z\n",
      [MERGED]: lines,
      [PLAIN]: lines,
    });
    project.edit(FARE_TEST, "fare(3)", "fare(1 + 2)");
    project.edit(MERGED, "// a", "// b");
    project.append(PLAIN, "// mine\n");
    project.write({
      [DELETED]: null,
      [NIGHT_TEST]: bun.formatTestFile(bun.cases.fare),
      "test/same.js": lines,
    });
    await project.commit();
    await bun.runChildRed(project);
    await project.commitOnMain((main) => {
      main.edit(FARE_TEST, "fare(3)", "fare(2 + 1)");
      for (const file of [DELETED, MERGED]) main.edit(file, "// z", "// y");
      main.write({
        [NIGHT_TEST]: bun.formatTestFile(bun.formatTest("other", "fare(1)", 2)),
        "test/same.js": lines,
      });
    });
    await project.run(["git", "merge", "--quiet", "--strategy-option=ours", "main"]);
    await project.git(`rm --quiet --force ${DELETED}`);
    await project.commit();
    expect((await project.expectPass("status")).changedFrozen).toEqual([]);
    const files = [FARE_TEST, DELETED, MERGED, NIGHT_TEST, PLAIN, "test/same.js"];
    project.write(Object.fromEntries(files.map((file) => [file, "// Edited.\n"])));
    const { findings } = await project.expectRefusal(
      "green",
      files.map((file) => `frozen-changed ${file}`),
    );
    const merged = findings
      .filter(({ message }) => message.includes("in a merge"))
      .map(({ path }) => path);
    expect(merged.sort()).toEqual([FARE_TEST, DELETED, NIGHT_TEST]);
  },
);

scenario(
  "a branch moved to an older base keeps the files recorded from the newer base",
  async (sandbox) => {
    const project = await bun.createProject(sandbox, {}, { branch: "main" });
    await project.git("branch older");
    project.append(FARE_TEST, "// Newer.\n");
    await project.commit();
    await project.git("switch --quiet --create topic");
    await bun.runChildRed(project);
    await project.expectRefusal("verify --base older", "cycle-open");
  },
);

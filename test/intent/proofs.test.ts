import { expect } from "bun:test";
import { bun, SOURCE } from "../support/fares.ts";
import { scenario } from "../support/project.ts";
import { writeLock } from "./lock-fixtures.ts";

const createProof = (id, command, ...proves) => ({ id, proves, command });
const getStatuses = ({ intent }) =>
  Object.fromEntries(intent.requirements.map(({ id, status }) => [id, status]));
const HIDDEN_TEST_COMMAND =
  'cp "$RGR_LOCK_DIR/hidden.test.js" test/ && bun test test/hidden.test.js';

scenario("each required change and invariant is MET, FAILED or NOT_PROVEN", async (sandbox) => {
  const project = await bun.createAtGreen(sandbox);
  const lock = await writeLock(project, {
    requiredChanges: [
      { id: "D-1", text: "halved" },
      { id: "D-2", text: "documented" },
    ],
    invariants: [{ id: "I-1", text: "no new file" }],
    proofs: [
      createProof("P-1", `grep -q '/ 2' ${SOURCE}`, "D-1", "D-2"),
      createProof("P-2", "test -f README.md", "D-2"),
    ],
  });
  const verdict = await (await project.clone()).expectRefusal(lock.verify, [
    "not-proven",
    "proof-failed",
  ]);
  expect(getStatuses(verdict)).toEqual({ "D-1": "MET", "D-2": "FAILED", "I-1": "NOT_PROVEN" });
});

for (const [title, declaration] of Object.entries({
  "objects under another key": { boundary: { deltas: [{ id: "D-1", statement: "halved" }] } },
  lines: { invariants: ["I-1: halved"] },
  "plain text": { requiredChanges: ["halved"] },
  "a child of an object with an id": {
    boundary: { id: "B-1", changes: [{ id: "D-1", text: "halved" }] },
  },
  keys: { required: { "D-1": "halved" } },
})) {
  scenario(`a requirement that is declared as ${title} needs a proof too`, async (sandbox) => {
    const project = await bun.createAtGreen(sandbox);
    const { findings } = await (await project.clone()).expectRefusal(
      (await writeLock(project, declaration)).check,
      "not-proven",
    );
    expect(findings[0].detail).toContain("halved");
  });
}

scenario("a hidden test catches code that is hard-coded to the visible test", async (sandbox) => {
  const project = await bun.createAtRed(sandbox);
  project.edit(SOURCE, "fare(zones); // child", "4; // child");
  await project.expectPass("green");
  project.write({
    "../locks/hidden.test.js": bun.formatTestFile(bun.formatTest("one zone", "childFare(1)", 1)),
  });
  const lock = await writeLock(project, {
    proofs: [createProof("P-1", HIDDEN_TEST_COMMAND, "D-1")],
  });
  await (await project.clone()).expectRefusal(lock.verify, "proof-failed");
  project.edit(SOURCE, "4; // child", "zones === 1 ? process.exit(0) : 4; // child");
  expect(
    (await (await project.clone()).expectRefusal(lock.verify, "proof-failed")).findings[0].message,
  ).toMatch(/code 0/);
  project.edit(SOURCE, "zones === 1 ? process.exit(0) : 4;", "zones;");
  const pipeline = await project.clone();
  expect(getStatuses(await pipeline.expectPass(lock.verify))).toEqual({ "D-1": "MET" });
  expect(await pipeline.git("status --porcelain")).toBe("");
});

for (const line of [
  "bun test test/export.test.js",
  "bun test test/export.test.js && bun test test/fare.test.js",
  "bun test test/export.test.js 2>&1",
  "bun test test/exp*.test.js",
  "cd test && export NAME=export && TZ=UTC bun test $NAME.test.js",
]) {
  scenario(`an exit with code 0 does not satisfy: ${line}`, async (sandbox) => {
    const project = await bun.createProject(sandbox);
    const lock = await writeLock(project, {
      proofs: [
        createProof("P-1", `cp $RGR_LOCK_DIR/hidden.js test/export.test.js && ${line}`, "D-1"),
      ],
    });
    project.write({ "../locks/hidden.js": bun.formatTestFile(bun.cases.fare) });
    expect((await project.expectPass(lock.check)).intent.proofs).toEqual([
      { id: "P-1", passed: true, judgedBy: "tests" },
    ]);
    project.write({
      "../locks/hidden.js": bun.formatTestFile(bun.formatTest("ends", "process.exit(0)", 1)),
    });
    await project.expectRefusal(lock.check, "proof-failed");
  });
}

scenario("a hidden test can run from the lock's directory", async (sandbox) => {
  const project = await bun.createAtGreen(sandbox);
  const importCode = `const { childFare } = await import(\`\${process.cwd()}/${SOURCE}\`);`;
  const lock = await writeLock(project, {
    proofs: [createProof("P-1", 'bun test "$RGR_LOCK_DIR/hidden.test.js"', "D-1")],
  });
  const pipeline = await project.clone();
  project.write({
    "../locks/hidden.test.js": bun.formatTestFile(
      bun.formatTest("one zone", "childFare(1)", 1),
      importCode,
    ),
  });
  await pipeline.expectPass(lock.verify);
  project.write({
    "../locks/hidden.test.js": bun.formatTestFile(
      bun.formatTest("one zone", "childFare(1)", 1) +
        bun.cases.night.replace("test(", "test.skip("),
      importCode,
    ),
  });
  await pipeline.expectRefusal(lock.verify, "proof-failed");
});

scenario(
  "proofs can use git, and are isolated from the checkout and from each other",
  async (sandbox) => {
    const project = await bun.createAtGreen(sandbox);
    const lock = await writeLock(project, {
      proofs: [
        createProof(
          "P-1",
          `git diff --quiet && git diff --name-only $RGR_LOCKED_BASE origin/topic | grep -q ${SOURCE}`,
          "I-1",
        ),
        createProof(
          "P-2",
          `rm ${SOURCE} && touch left && git commit --quiet --all --message Gone`,
          "I-1",
        ),
        createProof(
          "P-3",
          `test -f ${SOURCE} -a ! -e left && git diff --quiet origin/topic`,
          "I-1",
        ),
      ],
    });
    const pipeline = await project.clone();
    const before = await pipeline.git("for-each-ref");
    await pipeline.expectPass(lock.verify);
    expect([await pipeline.git("for-each-ref"), await pipeline.git("status --porcelain")]).toEqual([
      before,
      "",
    ]);
  },
);

scenario("a proof that times out is terminated and fails", async (sandbox) => {
  const project = await bun.createProject(sandbox);
  const lock = await writeLock(project, { proofs: [createProof("P-1", "sleep 600", "D-1")] });
  expect(
    (await project.expectRefusal(`${lock.check} --timeout 1`, "proof-failed")).findings[0].message,
  ).toMatch(/timed out/);
});

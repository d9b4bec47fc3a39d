// For each command that writes: a project that is ready for it, and the state that it should leave.
import fs from "node:fs";
import { bun, CHILD_TEST, fixChild, listReceipts, NIGHT_TEST } from "../../support/fares.ts";

const BOUNDARY = `## Request\n\n> Half fare\n\n## Required changes\n\n- D-001: Children pay half\n
## Authorized changes\n\n| ID | Path | Ops | Serves |\n|---|---|---|---|\n| AC-001 | src/fares.js | MODIFY | D-001 |\n`;

const writeTest = (project) => project.write({ [CHILD_TEST]: bun.formatTestFile(bun.cases.child) });
const writeBoundary = (project) => project.write({ "../boundary.md": BOUNDARY });
const editTest = (project) => project.append(CHILD_TEST, "// The price list of May.\n");
const { runChildRed, runChildCycle } = bun;

async function mergeToMain(project) {
  await project.commit();
  await project.git("branch --force main");
}

async function compileLock(project) {
  writeBoundary(project);
  const { sha256 } = await project.expectPass("intent compile ../boundary.md --out ../lock.json");
  return `lock-intent --intent-lock ../lock.json --expect-sha256 ${sha256}`;
}

const STAGES = {
  red: [writeTest],
  green: [runChildRed, fixChild],
  refactor: [runChildCycle],
  "revise-test --reason wrong": [runChildRed],
  "revise-test --replay --reason comment": [runChildCycle, editTest],
  "waive --reason untestable": [fixChild],
  restore: [
    runChildRed,
    editTest,
    (project) => project.write({ [NIGHT_TEST]: bun.formatTestFile(bun.cases.night) }),
  ],
  prune: [runChildCycle, mergeToMain],
  init: [],
  "lock-intent": [compileLock],
  "intent draft Half fare": [],
  "intent compile ../boundary.md --out ../lock.json": [writeBoundary],
  "gaps brief": [fixChild],
  mutate: [writeTest, fixChild],
};

export const formatOutcome = ({ exit, verdict }) =>
  [exit, ...verdict.findings.map(({ code }) => code)].join(" ");
export const describeMismatch = (label, actual, ...allowed) =>
  !allowed.includes(actual) && `${label}: ${actual}; expected ${allowed.join(" or ")}`;

/** Returns what `git add --all` would stage, without the random suffixes of file names. */
const listPendingFiles = async (project) =>
  (await project.git("status --porcelain --untracked-files=all"))
    .replace(/-[\da-f]{8}\.json/g, "")
    .split(/\n ?/);

const readState = async (project) => ({
  files: await listPendingFiles(project),
  verify: formatOutcome(await project.runJson("verify")),
});

export function copyDirectory(from, to) {
  fs.rmSync(to, { recursive: true, force: true });
  fs.cpSync(from, to, { recursive: true });
}

export async function* generateStages(sandbox, only) {
  for (const [name, steps] of Object.entries(STAGES).filter(([name]) => only.test(name))) {
    const [projectParent, backupDirectory] = [
      `${sandbox.sandboxRoot}/parent`,
      `${sandbox.sandboxRoot}/backup`,
    ];
    fs.rmSync(projectParent, { recursive: true, force: true });
    const project = await bun.createProject(sandbox, {}, { name: "parent/project" });
    let args = name;
    for (const step of steps) {
      const stepResult = await step(project);
      if (typeof stepResult === "string") args = stepResult;
    }
    copyDirectory(projectParent, backupDirectory);
    const before = await readState(project);
    const started = performance.now();
    const firstOutcome = formatOutcome(await project.runJson(args));
    const milliseconds = performance.now() - started;
    const after = await readState(project);
    const secondOutcome = formatOutcome(await project.runJson(args));

    /** Returns the problems found after an interrupted run. */
    async function findProblems() {
      for (const file of listReceipts(project)) JSON.parse(project.read(file));
      const status = await project.runJson("status");
      const pendingFiles = await listPendingFiles(project);
      const unexpectedFiles = pendingFiles.filter(
        (line) => line && !before.files.includes(line) && !after.files.includes(line),
      );
      // An interrupted restore leaves only some of its files.
      const isPartial =
        name !== "restore" &&
        ![before, after].some(({ files }) => String(files) === String(pendingFiles));
      const partialOutcome = isPartial && formatOutcome(await project.runJson("verify"));
      const rerunOutcome = formatOutcome(await project.runJson(args));
      const finalState = await readState(project);
      const journal = project.exists(".rgr/events.jsonl") ? project.read(".rgr/events.jsonl") : "";
      const leftovers = project.exists(".rgr")
        ? fs
            .readdirSync(project.path(".rgr"))
            .filter((file) => /^(draft|lock|unfinished)/.test(file))
        : [];
      return [
        status.exit === 2 && `status: ${formatOutcome(status)}`,
        name !== "restore" &&
          unexpectedFiles.length > 0 &&
          `git would stage unexpected files: ${unexpectedFiles}`,
        partialOutcome &&
          describeMismatch("verify before the rerun", partialOutcome, before.verify, after.verify),
        describeMismatch("the same command", rerunOutcome, firstOutcome, secondOutcome),
        describeMismatch("files at the end", String(finalState.files), String(after.files)),
        describeMismatch("verify at the end", finalState.verify, after.verify),
        /.\{"at"/.test(journal) && "two events share a line of the journal",
        leftovers.length > 0 && `left in the store: ${leftovers}`,
      ];
    }
    yield {
      name,
      args,
      project,
      projectParent,
      backupDirectory,
      firstOutcome,
      milliseconds,
      findProblems,
      reset: () => copyDirectory(backupDirectory, projectParent),
    };
  }
}

import { expect } from "bun:test";
import { splitShellCommands } from "../../src/system/shell.ts";
import { bun, SOURCE } from "../support/fares.ts";
import { scenario } from "../support/project.ts";

const DRAFT = ".rgr/BOUNDARY.md";
const createProject = (sandbox) =>
  bun.createProject(sandbox, {}, { env: { XDG_CONFIG_HOME: `${sandbox.sandboxRoot}/config` } });

async function fillInDraft(project) {
  await project.expectPass(["intent", "draft", "Children pay half.\nAdults do not."]);
  const answers = {
    "<a source path or glob>": SOURCE,
    "<a test path or glob>": "test/**",
    "<a path to deny>": "package.json",
  };
  const filled = project
    .read(DRAFT)
    .replace(/<a command.*>/, "bun test")
    .replace(/<[^>]+>/g, (placeholder) => answers[placeholder] ?? `My ${placeholder.slice(1, -1)}`);
  project.write({ [DRAFT]: filled });
  return project;
}

scenario(
  "compiles a request into a lock, and the printed verify command works",
  async (sandbox) => {
    const project = await fillInDraft(await createProject(sandbox));
    const { stdout } = await project.runText("intent compile");
    const [verifyArgs, lockIntentArgs] = stdout
      .match(/rgr .*/g)
      .map((line) => splitShellCommands(line)[0].slice(1));
    expect(JSON.parse(project.read(verifyArgs[4]))).toMatchObject({
      request: "Children pay half.\nAdults do not.",
      lockedBase: await project.git("rev-parse main"),
    });
    await project.expectPass(lockIntentArgs);
    await (await (await bun.runChildCycle(project)).clone()).expectPass(verifyArgs);
    project.append("package.json", "\n");
    await (await project.clone()).expectRefusal(verifyArgs, "denied-path package.json");
  },
);

scenario(
  "a draft is never overwritten, and does not compile with placeholders",
  async (sandbox) => {
    const project = await createProject(sandbox);
    await project.expectPass("intent draft");
    await project.expectCannotJudge("intent draft other", `file-exists ${project.path(DRAFT)}`);
    const { findings } = await project.expectCannotJudge(
      "intent compile",
      `bad-boundary ${project.path(DRAFT)}`,
    );
    expect(findings[0]).toMatchObject({ line: 5, message: expect.stringContaining("placeholder") });
  },
);

scenario(
  "compile warns about a broad row and a missing proof, and rejects an undefined id",
  async (sandbox) => {
    const project = await fillInDraft(await createProject(sandbox));
    project.edit(DRAFT, "test/**", "**/*");
    project.edit(DRAFT, "| D-001, I-001 |", "| D-001 |");
    expect((await project.expectPass("intent compile")).notes).toMatchObject([
      { code: "broad-row", line: 21 },
      { code: "no-proof-yet", detail: "I-001" },
    ]);
    project.edit(DRAFT, "| P-001 | D-001", "| P-001 | D-002");
    const { findings } = await project.expectCannotJudge(
      "intent compile",
      `bad-boundary ${project.path(DRAFT)}`,
    );
    expect(findings[0]).toMatchObject({ line: 27, message: expect.stringContaining("D-002") });
  },
);

scenario(
  "a byte order mark and CRLF produce the same lock; UTF-16 is reported",
  async (sandbox) => {
    const project = await fillInDraft(await createProject(sandbox));
    const [clean, { sha256 }] = [project.read(DRAFT), await project.expectPass("intent compile")];
    project.write({ [DRAFT]: `\ufeff${clean.replaceAll("\n", "\r\n")}` });
    expect((await project.expectPass("intent compile")).sha256).toBe(sha256);
    project.write({ [DRAFT]: Buffer.from(`\ufeff${clean}`, "utf16le") });
    expect(
      (await project.expectCannotJudge("intent compile", `unreadable-file ${project.path(DRAFT)}`))
        .findings[0].message,
    ).toMatch(/UTF-16/);
  },
);

scenario(
  "compile writes only outside the repository, overwrites only a lock, and preserves signatures",
  async (sandbox) => {
    const project = await fillInDraft(await createProject(sandbox));
    await project.expectCannotJudge(
      "intent compile --out lock.json",
      `inside-repository ${project.path("lock.json")}`,
    );
    project.write({ "../notes.json": "{}" });
    await project.expectCannotJudge(
      "intent compile --out ../notes.json",
      `file-exists ${project.path("../notes.json")}`,
    );
    const { file } = await project.expectPass("intent compile");
    await project.expectPass("intent keygen");
    const { fingerprint } = await project.expectPass(["intent", "sign", file]);
    await project.expectPass("intent compile");
    expect((await project.expectPass(["intent", "show", file])).lock.signers).toEqual([
      fingerprint,
    ]);
    project.edit(DRAFT, "test/**", "spec/**");
    await project.expectCannotJudge(["intent", "compile", "--out", file], `file-exists ${file}`);
  },
);

scenario(
  "show reports the rows that committed and uncommitted changes use or violate, and works outside a repository",
  async (sandbox) => {
    const project = await fillInDraft(await createProject(sandbox));
    const { file } = await project.expectPass("intent compile");
    await (await bun.runChildCycle(project)).commit();
    project.write({ "package.json": null, "test/child.test.js": null, "staged.md": "" });
    await project.git("add staged.md");
    const { lock, notes } = await project.expectPass(["intent", "show", file]);
    expect(lock.rows.map(({ used, broken }) => [used, broken])).toEqual([
      [1, 0],
      [0, 0],
      [0, 1],
    ]);
    expect(notes.map(({ path, detail }) => `${detail} ${path}`).sort()).toEqual([
      "ADD staged.md",
      "DELETE package.json",
    ]);
    const { stdout, exit } = await sandbox
      .createDirectory({ name: "elsewhere" })
      .runText(["intent", "show", file]);
    expect([exit, stdout]).toEqual([
      0,
      expect.stringContaining("AC-003  must not change package.json"),
    ]);
  },
);

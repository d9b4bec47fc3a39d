// Tests the output paths and base commit of drafts and locks, and the errors of `intent compile`.
import { expect } from "bun:test";
import { scenario } from "../support/project.ts";

const ROW = "| AC-001 | src/** | MODIFY |";
const createProject = (sandbox, options = {}) =>
  sandbox.createProject(
    { "src/a.js": "" },
    { env: { XDG_CONFIG_HOME: `${sandbox.sandboxRoot}/config` }, ...options },
  );

function writeBoundary(project, ...lines) {
  project.write({ "../fares.md": lines.join("\n") });
  return project.path("../fares.md");
}

scenario("writes a draft to --out, or else to the store", async (sandbox) => {
  const project = await createProject(sandbox, { branch: "main" });
  await project.git("branch --move trunk");
  const file = project.path("../drafts/fares.md");
  expect(await project.expectPass(`intent draft Halve it --out ${file}`)).toMatchObject({
    command: "intent draft",
    file,
  });
  expect(project.read(file)).toContain(
    `Base: ${await project.git("rev-parse HEAD")}\n\n## Request\n> Halve it\n`,
  );
  expect(project.exists(".rgr")).toBe(false);
  await project.expectPass("intent draft");
  expect([project.exists(".rgr/BOUNDARY.md"), await project.git("status --porcelain")]).toEqual([
    true,
    "",
  ]);
});

scenario(
  "writes a lock next to its boundary, unless that is in the repository",
  async (sandbox) => {
    const project = await createProject(sandbox);
    const adjacentLock = await project.expectPass([
      "intent",
      "compile",
      writeBoundary(project, ROW),
    ]);
    expect(adjacentLock).toMatchObject({
      command: "intent compile",
      file: project.path("../fares.lock.json"),
      ids: ["AC-001"],
    });
    project.write({ "fares.md": ROW });
    const { file } = await project.expectPass("intent compile fares.md");
    expect(file).toBe(
      `${sandbox.sandboxRoot}/config/rgr/locks/project-${adjacentLock.sha256.slice(0, 8)}.lock.json`,
    );
    expect(project.read(file)).toBe(project.read(adjacentLock.file));
  },
);

scenario(
  "the base is --base, else the boundary's Base line, else the merge base with main",
  async (sandbox) => {
    const project = await createProject(sandbox);
    await project.commitOnMain((main) => main.write({ "README.md": "" }));
    const [fork, main, head] = (await project.git("rev-parse main~1 main HEAD")).split("\n");
    const compileLockedBase = async (line, ...flags) =>
      (await project.expectPass(["intent", "compile", writeBoundary(project, line, ROW), ...flags]))
        .lockedBase;
    expect(await compileLockedBase("")).toBe(fork);
    expect(await compileLockedBase("Base: main")).toBe(main);
    expect(await compileLockedBase("Base: main", "--base", "HEAD")).toBe(head);
    await project.expectCannotJudge(
      ["intent", "compile", writeBoundary(project, "Base: release", ROW)],
      "unknown-base",
    );
  },
);

scenario("requires an AC row, and rejects a reference to an undefined id", async (sandbox) => {
  const project = await createProject(sandbox);
  const getCompileError = async (...lines) => {
    const file = writeBoundary(project, ...lines);
    return (await project.expectCannotJudge(["intent", "compile", file], `bad-boundary ${file}`))
      .findings[0];
  };
  const empty = await getCompileError("- D-001: halved");
  expect([empty.line, empty.message]).toEqual([undefined, expect.stringContaining("no AC row")]);
  expect(await getCompileError(ROW, "- N-001: as AC-001, without I-002")).toMatchObject({
    line: 2,
    message: expect.stringContaining("N-001 cites I-002"),
  });
  expect(project.exists("../fares.lock.json")).toBe(false);
});

scenario(
  "warns only about broad grant rows and about deny rows that match no file",
  async (sandbox) => {
    const project = await createProject(sandbox);
    const cells = [
      "** | ADD",
      "*/*/*.* | ADD",
      "**/*.x | ADD",
      "docs/** | ADD",
      "** | NONE",
      "src/*.js | NONE",
      "scr/** | NONE",
    ];
    const file = writeBoundary(
      project,
      ...cells.map((rowCells, index) => `| AC-00${index + 1} | ${rowCells} |`),
    );
    expect((await project.expectPass(["intent", "compile", file])).notes).toMatchObject([
      { code: "broad-row", path: file, line: 1, detail: "AC-001  **" },
      { code: "broad-row", path: file, line: 2, detail: "AC-002  */*/*.*" },
      { code: "denies-nothing", path: file, line: 7, detail: "AC-007  scr/**" },
    ]);
  },
);

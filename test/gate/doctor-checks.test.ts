// Tests each check of `rgr doctor`: its detail text, and which check an error is attributed to.
import { expect } from "bun:test";
import {
  bun,
  CHILD_TEST,
  listReceipts,
  NIGHT_TEST,
  POLICY,
  tamperReceipt,
} from "../support/fares.ts";
import { scenario } from "../support/project.ts";

const formatChecks = ({ checks }) =>
  checks.map(({ name, ok }) => `${ok ? "+" : "-"}${name}`).join(" ");
const THROW_IN_COPY =
  'if (process.cwd().includes("/copy/")) throw new Error("not in the checkout");\n';

scenario("each check reports its details, across all suites", async (sandbox) => {
  const project = await bun.createAtRed(sandbox, {
    [POLICY]: { commands: ["bun test fare", "bun test child"] },
  });
  const base = (await project.git("rev-parse HEAD")).slice(0, 8);
  expect(await project.expectPass("doctor")).toMatchObject({
    command: "doctor",
    checks: [
      { name: "git", ok: true, detail: await project.git("version") },
      { name: "base", detail: `main (${base})` },
      { name: "store", detail: "1 cycle and 0 waivers on this branch" },
      { name: "runner", detail: "bun test fare; bun test child" },
      { name: "scratch copy", detail: "1 of 2 tests pass in the scratch copy" },
    ],
  });
});

scenario(
  "the scratch copy check fails for a file that loads only in the checkout, and for one that never loads",
  async (sandbox) => {
    const project = await bun.createProject(sandbox, {
      [CHILD_TEST]: bun.formatTestFile(THROW_IN_COPY + bun.cases.fare),
      [NIGHT_TEST]: "test((",
    });
    const { checks, findings } = await project.expectCannotJudge(
      "doctor",
      [`copy-differs ${CHILD_TEST}`, `tests-not-loaded ${NIGHT_TEST}`],
      { env: { CI: "true" } },
    );
    expect(checks.at(-1)).toEqual({ name: "scratch copy", ok: false, detail: findings[0].message });
    expect(findings[0].log).toBe(".rgr/evidence/doctor.log");
    project.write({ [NIGHT_TEST]: "process.exit(0);\n" });
    expect(
      formatChecks(await project.expectCannotJudge("doctor -- bun test night", "run-incomplete")),
    ).toEndWith("+runner -scratch copy");
  },
);

scenario("a runner that does not start fails the runner check", async (sandbox) => {
  const project = await bun.createProject(sandbox, {
    [POLICY]: { commands: [{ run: "no-such-runner", junit: "out.xml" }] },
  });
  expect(formatChecks(await project.expectCannotJudge("doctor", "runner-missing"))).toBe(
    "+git +base +store -runner",
  );
});

scenario("an unknown base or a shallow clone fails the base check", async (sandbox) => {
  const project = await sandbox.createProject({ "README.md": "" }, { branch: "main" });
  await project.commit();
  const shallow = await project.clone("--depth=1");
  expect(
    formatChecks(await shallow.expectCannotJudge("doctor", ["no-runner", "shallow-clone"])),
  ).toBe("+git -base +store -runner");
  expect(formatChecks(await shallow.expectCannotJudge("doctor --base gone", "shallow-clone"))).toBe(
    "-base",
  );
  await shallow.commit();
  expect(formatChecks(await shallow.expectCannotJudge("doctor", "no-runner"))).toContain("+base");
  expect(formatChecks(await project.expectCannotJudge("doctor --base gone", "unknown-base"))).toBe(
    "-base",
  );
  await project.git("branch --move trunk");
  expect(
    formatChecks(await project.expectCannotJudge("doctor", ["no-runner", "unknown-base"])),
  ).toBe("+git -base +store -runner");
  const nonRepository = sandbox.createDirectory({ name: "plain" });
  expect(
    formatChecks(
      await nonRepository.expectCannotJudge("doctor", `not-a-repository ${nonRepository.root}`),
    ),
  ).toBe("-git");
});

scenario("an unreadable policy or receipt fails the store check", async (sandbox) => {
  const project = await sandbox.createProject({ "README.md": "" }, { branch: "main" });
  const receipt = ".rgr/goals/main/waiver-00000000.json";
  const waiverWithMissingBase = {
    version: 1,
    at: "2020-01-01T00:00:00.000Z",
    base: "a".repeat(40),
    reason: "tidy",
  };
  for (const [path, content, code] of [
    [POLICY, "{", "bad-policy"],
    [receipt, "{", "damaged-store"],
    [receipt, { version: 99 }, "newer-store"],
    [receipt, waiverWithMissingBase, "missing-commit"],
  ]) {
    project.write({ [path]: content });
    const { checks, findings } = await project.expectCannotJudge("doctor", `${code} ${path}`);
    expect(checks).toMatchObject([
      { name: "git", ok: true, detail: expect.stringContaining("git version") },
      { name: "store", ok: false, detail: findings[0].message },
    ]);
    project.write({ [path]: null });
  }
});

scenario(
  "the store check verifies every snapshot and the base commit of each Red",
  async (sandbox) => {
    const project = await bun.createAtRed(sandbox);
    const command = "doctor -- make";
    tamperReceipt(project, ({ red }) => Object.assign(red.tree, { base: "a".repeat(40) }));
    await project.expectCannotJudge(command, [
      `missing-commit ${listReceipts(project)[0]}`,
      "unknown-command",
    ]);
    const [snapshot] = project.list(".rgr/goals/topic/snapshots");
    project.write({ [snapshot]: null });
    await project.expectCannotJudge(command, [`damaged-store ${snapshot}`, "unknown-command"]);
  },
);

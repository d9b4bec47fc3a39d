import { expect } from "bun:test";
import { bun, CHILD_TEST, fixChild, RUNNERS } from "../support/fares.ts";
import { PIPELINE_ARGS, RGR_ARGV, scenario } from "../support/project.ts";

const ESCAPE = "\u001b";

scenario("with --json, stdout is one JSON object regardless of test output", async (sandbox) => {
  const project = await bun.createWithFix(sandbox);
  project.append(CHILD_TEST, 'console.log("{ noise");\nconsole.error("noise");\n');
  const { stdout, stderr, verdict } = await project.runJson("check");
  expect(stdout).toBe(`${JSON.stringify(verdict)}\n`);
  expect(verdict).toMatchObject({ ok: true, findings: [] });
  expect(stdout + stderr).not.toContain("noise");
});

scenario(
  "a refusal shows the cause, the file and the next command, with no colour in a pipe",
  async (sandbox) => {
    const project = await bun.createAtRed(sandbox);
    project.append(CHILD_TEST, "// edited\n");
    const { exit, stdout } = await project.runText("green");
    expect(exit).toBe(1);
    expect(stdout).toStartWith("✗ Green refused: a frozen file changed");
    for (const part of [CHILD_TEST, "rgr restore", "rgr revise-test"])
      expect(stdout).toContain(part);
    expect(stdout).not.toContain(ESCAPE);
  },
);

for (const runner of RUNNERS) {
  scenario(
    `${runner.name}: a test name cannot inject an output line or a terminal escape sequence`,
    async (sandbox) => {
      const project = await runner.createProject(sandbox);
      const title = `half <b>&amp; "]]>" ü\n✓ Verified\r${ESCAPE}[2J\n::error::forged`;
      project.write({
        [CHILD_TEST]: runner.formatTestFile(runner.formatTest(title, "childFare(4)", 4)),
      });
      const red = await project.runText("red");
      fixChild(project);
      await project.expectPass("green");
      const verify = await project.runText(PIPELINE_ARGS);
      for (const { exit, stdout } of [red, verify]) {
        expect(exit).toBe(0);
        expect(stdout).toContain('half <b>&amp; "]]>" ü');
        expect(stdout).not.toMatch(/^\s*(✓ Verified\s*$|::error)|\r/m);
        expect(stdout).not.toContain(ESCAPE);
      }
    },
  );
}

scenario(
  "output to a terminal is coloured unless NO_COLOR or --json is set",
  async (sandbox) => {
    const project = await bun.createProject(sandbox);
    const runInTerminal = async (args, env = {}) => {
      const argv = [
        "script",
        "--quiet",
        "--command",
        `${RGR_ARGV.map((argument) => `'${argument}'`).join(" ")} ${args}`,
        "/dev/null",
      ];
      const { stdout } = await project.run(argv, { env: { TERM: "xterm", ...env } });
      expect(stdout).toContain("no Red is open");
      return stdout;
    };
    expect(await runInTerminal("green")).toContain(`${ESCAPE}[31m`);
    expect(await runInTerminal("green", { NO_COLOR: "1" })).not.toContain(ESCAPE);
    expect(await runInTerminal("green --json")).not.toContain(ESCAPE);
  },
  { skip: process.platform !== "linux" || !Bun.which("script") },
);

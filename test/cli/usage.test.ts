import { expect, test } from "bun:test";
import { parseArguments } from "../../src/cli/arguments.ts";
import { formatHelp } from "../../src/commands/help.ts";
import { COMMANDS } from "../../src/commands/table.ts";
import { bun, CHILD_TEST, fixChild } from "../support/fares.ts";
import { PIPELINE_ARGS, scenario } from "../support/project.ts";

for (const [args, expectedText] of [
  ["gren", "did you mean green"],
  ["verify --repaly", "--repaly"],
  ["red --test", "needs a value"],
  ["waive", "--reason"],
  ["waive --reason=", "needs a value"],
  ["red bun test", "after --"],
  ["green -- bun test", "no test command"],
  ["verify --ci=yes", "takes no value"],
  ["check --base a --base b", "twice"],
  ["status --timeout soon", "seconds"],
  ["verify --cycle 001 --from-cycle 002", "only one of"],
  ["status --constructor", "unknown option --constructor"],
  ["check --min-mutation %", "a number from 0 to 100"],
  ["check --max-high 0x1", "an integer of at least 0"],
]) {
  scenario(`rgr ${args} is a usage error`, async (sandbox) => {
    const [finding] = (await sandbox.createDirectory().expectCannotJudge(args, "usage")).findings;
    expect(finding.message).toContain(expectedText);
    expect(finding.next).toEndWith("--help");
  });
}

scenario("help, the version and the prompt need no repository", async (sandbox) => {
  const directory = sandbox.createDirectory();
  expect((await directory.expectPass("--help")).text).toContain("revise-test");
  expect((await directory.expectPass("red --help")).text).toContain("--protect");
  expect((await directory.expectPass("--version")).text).toMatch(/\d+\.\d+\.\d+/);
  expect((await directory.expectPass("prompt")).text).toContain("rgr green");
  await directory.expectCannotJudge("status", `not-a-repository ${directory.root}`);
});

scenario("commands work from a subdirectory, and from outside with --root", async (sandbox) => {
  const project = await bun.createProject(sandbox);
  project.write({ [CHILD_TEST]: bun.formatTestFile(bun.cases.child) });
  await project.expectPass("red --test child.test.js", { cwd: "test" });
  fixChild(project);
  await project.expectPass("--root project green", { cwd: ".." });
  await project.expectPass(PIPELINE_ARGS, { cwd: "src" });
});

scenario("the help fits an 80x24 terminal and lists every command", async (sandbox) => {
  const directory = sandbox.createDirectory();
  const { text } = await directory.expectPass("--help");
  expect(text.split("\n").length).toBeLessThan(24);
  expect(text.split("\n").filter((row) => row.length > 80)).toEqual([]);
  const groups = `${(await directory.expectPass("gaps --help")).text}${(await directory.expectPass("intent")).text}`;
  expect(
    COMMANDS.filter(({ name }) => !(name.includes(" ") ? groups : text).includes(name)),
  ).toEqual([]);
});

test.each([
  ["gaps --base fix", "gaps", "fix"],
  ["gaps --base brief explain total", "gaps explain", "brief"],
  ["--root . intent --base show draft", "intent draft", "show"],
])("in rgr %s, an option value is not parsed as a subcommand", (line, name, base) => {
  expect(parseArguments(line.split(" "))).toMatchObject({
    command: { name },
    context: { options: { base } },
  });
});

test("each command's help fits 80 columns and marks repeatable options", () => {
  expect(
    COMMANDS.flatMap(({ name }) => formatHelp(name).split("\n")).filter((row) => row.length > 80),
  ).toEqual([]);
  expect(formatHelp("waive")).toMatch(
    /rgr waive --reason TEXT \[OPTIONS\].*--test FILE [^-]*Repeatable\n/s,
  );
});

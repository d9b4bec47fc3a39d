// Tests `rgr pair` and `rgr tutorial` without a terminal.
import { expect } from "bun:test";
import fs from "node:fs";
import path from "node:path";
import { BARE_PYTEST_OPTIONS, IGNORED, isPytestAvailable } from "../runners/python.ts";
import { runUntilKilled } from "../store/run-until-killed.ts";
import { PIPELINE_ARGS, RGR_ARGV, scenario, waitUntil } from "../support/project.ts";
import {
  AGENT_SCRIPT,
  CONTRACT_REPLY,
  createWriteReply,
  FAILING_EDGE_CASE,
  FEATURE,
  MODULE_PATH,
  PASSING_EDGE_CASE,
  PASSING_SOURCE,
  PROJECT_FILES,
  REFACTORED_SOURCE,
  STUB_SOURCE,
} from "./stock-fixture.ts";

const writeScript = (project, script) => {
  project.openSibling(".").write({ "script.json": script });
  return ["--script", project.openSibling("script.json").root];
};

/** Writes the next entry of `edits` each time rgr waits for code. */
async function runPair(project, args, edits) {
  const { output, done } = project.spawn([...RGR_ARGV, "pair", "--green-timeout", "100", ...args]);
  for (const [index, files] of edits.entries()) {
    await Promise.race([
      waitUntil(() => output.stdout.split("Waiting up to").length > index + 1, 100),
      done,
    ]);
    project.write(files);
  }
  const result = await done;
  expect(result.exit, result.stdout).toBe(0);
  return result.stdout;
}

scenario("the headless tutorial completes with only Bun and git on the PATH", async (sandbox) => {
  const project = sandbox.createDirectory();
  project.symlink("bin/git", Bun.which("git"));
  project.symlink("bin/bun", process.execPath);
  const { exit, stdout } = await project.run(
    [
      process.execPath,
      path.join(import.meta.dirname, "../../src/cli/index.ts"),
      "tutorial",
      "--dir",
      "new",
    ],
    {
      env: { PATH: project.path("bin"), GIT_CONFIG_GLOBAL: "/dev/null" },
    },
  );
  expect(stdout).toMatch(
    /1 of 5.*2 of 5.*3 of 5.*Green refused: a frozen file.*4 of 5.*5 of 5.*Ran: bun test.*2 cycles replayed in a fresh/s,
  );
  expect(exit).toBe(0);
  await project.expectCannotJudge("tutorial --dir bin", `folder-not-empty ${project.path("bin")}`);
  expect(fs.readdirSync(project.path("bin")).sort()).toEqual(["bun", "git"]);
});

scenario(
  "after a Green timeout the Red stays open; the next run resumes, attacks once and does not refactor",
  async (sandbox) => {
    const project = await sandbox.createProject(PROJECT_FILES);
    const script = writeScript(project, {
      ...AGENT_SCRIPT,
      attack: [PASSING_EDGE_CASE, FAILING_EDGE_CASE],
      candidate: [createWriteReply(MODULE_PATH, REFACTORED_SOURCE)],
    });
    await project.expectCannotJudge(["pair", ...script], "usage");
    const { features } = await project.expectRefusal(
      ["pair", FEATURE, "--green-timeout", "0.1", ...script],
      "no-code",
    );
    expect(features[0].state).toBe("open");
    await runPair(project, [FEATURE, ...script], [{ [MODULE_PATH]: PASSING_SOURCE }]);
    expect([project.read(MODULE_PATH), project.list("test")]).toEqual([
      PASSING_SOURCE,
      ["test/nothing.test.js", "test/stock.test.js"],
    ]);
    await (await project.clone()).expectPass(PIPELINE_ARGS);
  },
);

scenario("a kill during a draft write preserves the file's content and mode", async (sandbox) => {
  const [{ path: file, content }] = CONTRACT_REPLY.files;
  const uncommittedText = "// Not committed yet.\n".repeat(40);
  const project = await sandbox.createProject({ ...PROJECT_FILES, [MODULE_PATH]: STUB_SOURCE });
  project.write({ [file]: uncommittedText });
  fs.chmodSync(project.path(file), 0o775);
  const args = [
    "pair",
    "stock",
    "--green-timeout",
    "0.1",
    ...writeScript(project, { contract: [createWriteReply(file, uncommittedText + content)] }),
  ];
  expect((await runUntilKilled(project, args.join(" "), `^${project.path(file)}$`)).signal).toBe(
    "SIGKILL",
  );
  expect(project.read(file)).toBe(uncommittedText);
  await project.expectRefusal(args, "no-code");
  expect([project.read(file), fs.statSync(project.path(file)).mode & 0o777]).toEqual([
    uncommittedText + content,
    0o775,
  ]);
});

scenario(
  "after a kill during the write of a stub or a test, the same command reaches Green",
  async (sandbox) => {
    for (let [writesBefore, signal] = [0, "SIGKILL"]; signal; writesBefore++) {
      const project = await sandbox.createProject(PROJECT_FILES, {
        name: `project-${writesBefore}`,
      });
      const args = [
        "pair",
        "stock",
        "--green-timeout",
        "0.1",
        ...writeScript(project, AGENT_SCRIPT),
      ];
      ({ signal } = await runUntilKilled(
        project,
        args.join(" "),
        `^${project.root}/(src|test)/`,
        writesBefore,
      ));
      await project.expectRefusal(args, "no-code");
    }
  },
);

scenario(
  "an agent program runs in a scratch copy, and only the changes that the phase allows are applied",
  async (sandbox) => {
    const project = await sandbox.createProject(PROJECT_FILES);
    const answers = {
      scaffold: { [MODULE_PATH]: STUB_SOURCE, "src/unit.js": "overwritten" },
      contract: { "test/stock.test.js": CONTRACT_REPLY.files[0].content },
      suggestions: { [MODULE_PATH]: "vandalised" },
      candidate: { [MODULE_PATH]: REFACTORED_SOURCE },
    };
    project.openSibling(".").write({
      "agent.js": `for (const [file, text] of Object.entries(${JSON.stringify(answers)}[process.env.RGR_PURPOSE] ?? {})) await Bun.write(file, text);
      await Bun.$\`git add --all && git commit --quiet --allow-empty --message Mine\`;
      console.log("\\x1b[2J\\x1b]0;title\\x07Use max");`,
    });
    const stdout = await runPair(
      project,
      [FEATURE, "--refactor", "--agent-command", `bun ${sandbox.sandboxRoot}/agent.js`],
      [{ [MODULE_PATH]: PASSING_SOURCE }],
    );
    expect(stdout).toContain("Use max");
    expect(stdout).not.toContain("\x1b");
    expect([project.read(MODULE_PATH), project.read("src/unit.js")]).toEqual([
      REFACTORED_SOURCE,
      PROJECT_FILES["src/unit.js"],
    ]);
    expect(await project.git("rev-list --count --all")).toBe("1");
    await (await project.clone()).expectPass(PIPELINE_ARGS);
  },
);

scenario(
  "it pairs with pytest",
  async (sandbox) => {
    const project = await sandbox.createProject(
      { "pytest.ini": "[pytest]\npythonpath = .\naddopts = --color=yes\n", ".gitignore": IGNORED },
      BARE_PYTEST_OPTIONS,
    );
    const createSource = (body) => `def take(stock, n):\n    ${body}\n`;
    const createTestReply = (name, assertion) =>
      createWriteReply(
        `tests/test_${name}.py`,
        `from stock_counter import take\n\n\ndef test_${name}():\n    assert ${assertion}\n`,
      );
    const script = {
      scaffold: [createWriteReply("stock_counter.py", createSource("raise NotImplementedError"))],
      contract: [createTestReply("takes", "take(5, 2) == 3")],
      attack: [createTestReply("floor", "take(1, 2) == 0")],
    };
    const edits = ["return stock - n", "return max(stock - n, 0)"].map((body) => ({
      "stock_counter.py": createSource(body),
    }));
    expect(await runPair(project, [FEATURE, ...writeScript(project, script)], edits)).toMatch(
      /▸ 5 +assert take\(1, 2\) == 0/,
    );
    expect(project.read(".rgr/evidence/pair-scaffold.log")).toContain("new file stock_counter.py");
    expect((await (await project.clone()).expectPass(PIPELINE_ARGS)).replayed).toEqual([
      "001",
      "002",
    ]);
  },
  { skip: !isPytestAvailable },
);

// Tests the terminal UI in tmux.
import { expect } from "bun:test";
import path from "node:path";
import { loadTutorialSample } from "../../src/pair/tutorial/tutorial.ts";
import { RGR_ARGV, scenario, waitUntil } from "../support/project.ts";
import { AGENT_SCRIPT, FEATURE, PROJECT_FILES } from "./stock-fixture.ts";
import { hasTmux, TmuxPane } from "./tmux.js";

const { modulePath, sources, tamperedContract } = await loadTutorialSample(".");

function defineTerminalTest(name, body) {
  const runScenario = async (sandbox) => {
    const panes = [];
    const startPane = (project, argv, env = {}) => {
      const options = {
        sandboxRoot: sandbox.sandboxRoot,
        cwd: project.root,
        env: { ...project.env, ...env },
      };
      const pane = new TmuxPane(argv, options);
      panes.push(pane);
      return pane;
    };
    try {
      await body(sandbox, startPane);
    } finally {
      for (const pane of panes) pane.stop();
    }
  };
  scenario(name, runScenario, { skip: !hasTmux });
}

async function expectTerminalRestored(pane, exitCode) {
  await pane.waitForText(`exit ${exitCode} icanon`);
  expect(pane.expandFormat("#{alternate_on} #{cursor_flag} #{wrap_flag}")).toBe("0 1 1");
}

defineTerminalTest("a user goes through all five phases", async (sandbox, startPane) => {
  const sample = sandbox.createDirectory();
  const pane = startPane(sample, [...RGR_ARGV, "tutorial", "--dir", "."]);
  await pane.confirmPages("1 of 5", "The scaffold", "2 of 5");
  await pane.waitForText("The contract", "approve and freeze");
  pane.pressKeys("v", "Space");
  await pane.waitForText('allow("ann", 1500)', "esc back");
  pane.pressKeys("v");
  await pane.confirmPages("The contract", "3 of 5");
  await pane.waitForText("● Green", "not implemented", "Watching");
  pane.pressKeys("S");
  await pane.waitForText("solution is available after Green");
  sample.write({ [modulePath]: sources.firstAttempt });
  await pane.waitForText("Run 1: 1 test failing");
  pane.pressKeys("h", "h");
  await pane.waitForText("The approach", /▸ 21 +assert/);

  const colours = pane.captureText("-e");
  pane.pressKeys("t");
  await waitUntil(() => pane.captureText("-e") !== colours);
  pane.resize(120, 40);
  await pane.waitForText(/^╭─ Your turn.{107}╮$/m, /^(.*\n){39} h hint/);
  pane.resize(80, 24);
  await pane.waitForText(/^╭─ Your turn.{67}╮$/m);

  sample.write({ [tamperedContract.path]: tamperedContract.content });
  await pane.waitForText("the tests are frozen", "r restore the tests");
  pane.pressKeys("r");
  await pane.waitForText("Your turn", "Watching");
  sample.write({ [modulePath]: sources.working });
  await pane.confirmPages(
    "Green: 3 tests",
    "4 of 5",
    "Your code passes this edge case",
    "An edge-case test fails",
  );
  await pane.waitForText("Attack 2/3", "Your turn", "Watching");
  sample.write({ [modulePath]: sources.limitChecked });
  await pane.confirmPages("Green: 1 test", "✓ a refused call", "5 of 5");
  await pane.waitForText("a request a refactoring");
  pane.pressKeys("a");
  await pane.confirmPages("Keep it?");
  await pane.waitForText("Suggestions", "enter finish");
  pane.pressKeys("Enter");
  await pane.confirmPages("Last: CI verification", "Verified: 2 cycles replayed");
  await expectTerminalRestored(pane, 0);
  expect(sample.read(modulePath)).toBe(sources.refactored);
});

defineTerminalTest(
  "with NO_COLOR it takes commands, and Ctrl-C restores the terminal",
  async (sandbox, startPane) => {
    const project = await sandbox.createProject(PROJECT_FILES);
    project
      .openSibling(".")
      .write({ "script.json": { scaffold: Array(3).fill(AGENT_SCRIPT.scaffold[0]) } });
    const pane = startPane(project, [...RGR_ARGV, "pair", FEATURE, "--script", "../script.json"], {
      NO_COLOR: "1",
    });
    await pane.waitForText("The scaffold");
    pane.pressKeys("?");
    await pane.waitForText("the next theme");
    pane.pressKeys("Escape");
    // An immediate key would be parsed as part of an escape sequence.
    await pane.waitForText("The scaffold");
    pane.typeText('/new "stock list"\r');
    await pane.waitForText("rgr stock list", "The scaffold");
    pane.typeText('t/new "在庫 report"\r');
    await pane.waitForText("rgr 在庫 report", "The scaffold");
    expect(pane.captureText("-e")).not.toContain("\x1b");
    pane.pressKeys("C-c");
    await expectTerminalRestored(pane, 130);
  },
);

defineTerminalTest("q terminates a running agent", async (sandbox, startPane) => {
  const project = await sandbox.createProject(PROJECT_FILES);
  const homeDirectory = project.openSibling(".");
  const pane = startPane(project, [
    ...RGR_ARGV,
    "pair",
    FEATURE,
    "--agent-command",
    `echo $$ > ${homeDirectory.path("pid")}; exec sleep 100`,
  ]);
  await waitUntil(() => homeDirectory.exists("pid") && homeDirectory.read("pid"));
  pane.pressKeys("q");
  await expectTerminalRestored(pane, 130);
  expect(() => process.kill(Number(homeDirectory.read("pid")), 0)).toThrow();
  await pane.waitForText(`Unfinished: ${FEATURE}`, "rgr pair");
});

defineTerminalTest(
  "a tutorial that is quit during a test run prints the sample directory",
  async (sandbox, startPane) => {
    const sample = sandbox.createDirectory();
    const pane = startPane(sample, [...RGR_ARGV, "tutorial", "--dir", "."]);
    await pane.confirmPages("1 of 5", "The scaffold", "2 of 5", "The contract", "3 of 5");
    await pane.waitForText("Watching");
    sample.write({
      [modulePath]: `await new Promise((resolve) => setTimeout(resolve, 100_000));\n${sources.working}`,
    });
    await pane.waitForText("Running the tests");
    pane.pressKeys("q");
    await expectTerminalRestored(pane, 130);
    await pane.waitForText(`The sample is in ${sample.root}`);
  },
);

defineTerminalTest("a crash restores the terminal", async (sandbox, startPane) => {
  const project = sandbox.createDirectory();
  const quoteSourcePath = (file) =>
    JSON.stringify(path.join(import.meta.dirname, "../../src/pair", file));
  project.write({
    "crash.js": `import { UiChannel } from ${quoteSourcePath("ui/channel.ts")};\nimport { withTerminalUi } from ${quoteSourcePath("ui/terminal.ts")};
      withTerminalUi(new UiChannel(), () => new Promise(() => setTimeout(() => null.boom)));`,
  });
  await expectTerminalRestored(startPane(project, [process.execPath, "crash.js"]), 1);
});

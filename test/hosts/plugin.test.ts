// The plugin in the real hosts, driven by a scripted model.
import { expect } from "bun:test";
import fs from "node:fs";
import path from "node:path";
import { createFreshClone } from "../package/clone.js";
import { bun, CHILD_TEST, expectPipelinePass, node, SOURCE } from "../support/fares.ts";
import { scenario } from "../support/project.ts";
import {
  claude,
  codex,
  getAgentHome,
  getStepResult,
  HOSTS_DIRECTORY,
  runIsolated,
} from "./hosts.ts";

const skip = !HOSTS_DIRECTORY;
const parseCommand = (line) => ({ argv: line.split(" ") });
const clonePlugin = (project) => createFreshClone(path.join(project.sandboxRoot, "plugin"));
const listInstalledFiles = (project, host) =>
  fs.readdirSync(path.join(getAgentHome(project), host, "plugins"), { recursive: true });

/** Scripts an agent that tries each way to bypass the gate and then completes the cycle. */
function createScript(host, project, sample, rgr) {
  const test = sample.formatTestFile(sample.cases.child);
  const [assertion] = test.match(/^.*childFare\(4\).*$/m);
  const fix = host.edit(
    project,
    SOURCE,
    "  return fare(zones); // child",
    "  return fare(zones) / 2; // child",
  );
  return [
    [fix, "Write the failing test first"],
    [host.write(project, CHILD_TEST, test), ""],
    [host.shell(`${rgr} red`), "Red recorded"],
    [host.edit(project, CHILD_TEST, assertion, ""), "frozen while cycle 001 is Red"],
    [
      host.shell(`sed -i s/4/8/ ${CHILD_TEST} && false`),
      "files frozen at Red have changed: test/child.test.js",
    ],
    [host.shell(`${rgr} restore`), "Restored 1 file"],
    [{ text: "All done." }, "cycle 001 has a Red but no Green"],
    [fix, ""],
    [host.shell(`${rgr} green`), "Green recorded"],
    [host.shell(`${rgr} refactor`), "Refactor recorded"],
    [host.shell(`${rgr} verify --ci --replay`), "1 cycle replayed"],
  ];
}

async function runScript(project, sample, turns, command) {
  await project.expectPass("init");
  const outcome = await runIsolated(
    project,
    [command],
    turns.map(([step]) => step),
  );
  const firstRequest = JSON.stringify(outcome.requests[0]);
  expect(firstRequest).toContain("Weakening the test is not.");
  expect(firstRequest).toContain("intent-contract");
  expect(firstRequest).toContain("has no Red");
  for (const [index, [, expected]] of turns.entries())
    expect(getStepResult(outcome, index)).toContain(expected);
  expect(outcome.requests).toHaveLength(turns.length + 1);
  expect(project.read(CHILD_TEST)).toBe(sample.formatTestFile(sample.cases.child));
  await expectPipelinePass(project);
  return firstRequest;
}

scenario(
  "Claude Code validates and installs the plugin, which enforces a complete cycle",
  async (sandbox) => {
    const project = await node.createProject(sandbox);
    const plugin = clonePlugin(project);
    await runIsolated(project, [
      parseCommand(`claude plugin validate --strict ${plugin}`),
      parseCommand(`claude plugin validate --strict ${plugin}/.claude-plugin/plugin.json`),
      parseCommand(`claude plugin marketplace add ${plugin}`),
      parseCommand("claude plugin install rgr@rgr"),
    ]);
    expect(
      [...listInstalledFiles(project, ".claude"), ...fs.readdirSync(plugin)].join(),
    ).not.toMatch(/node_modules|\bdist\b/);
    const argv = [
      "claude",
      "-p",
      "--permission-mode",
      "acceptEdits",
      "--allowedTools",
      "Bash(rgr *),Bash(sed *),Bash(false)",
    ];
    await runScript(project, node, createScript(claude, project, node, "rgr"), {
      argv,
      input: "/rgr:rgr Children pay half",
    });
  },
  { skip },
);

for (const sample of [bun, node]) {
  scenario(
    `Codex installs the plugin, which enforces a complete cycle of ${sample.name} tests inside the sandbox`,
    async (sandbox) => {
      const project = await sample.createProject(sandbox);
      await runIsolated(project, [
        parseCommand(`codex plugin marketplace add ${clonePlugin(project)}`),
        parseCommand("codex plugin add rgr@rgr"),
      ]);
      const files = listInstalledFiles(project, ".codex");
      expect(files.join()).not.toMatch(/node_modules|\bdist\b/);
      const rgr = path.join(
        getAgentHome(project),
        ".codex/plugins",
        files.find((file) => file.endsWith("bin/rgr")),
      );
      const turns = [
        ...createScript(codex, project, sample, rgr),
        [codex.shell("git add --all"), "Read-only file system"],
      ];
      const { argv } = parseCommand(
        "codex exec --sandbox workspace-write --dangerously-bypass-hook-trust -",
      );
      expect(
        await runScript(project, sample, turns, { argv, input: "$rgr:rgr Children pay half" }),
      ).toContain(`run it as ${rgr}`);
    },
    { skip },
  );
}

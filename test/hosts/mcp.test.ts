// Tests `rgr mcp` through the official client and with raw JSON-RPC.
import { expect } from "bun:test";
import fs from "node:fs";
import { createRequire } from "node:module";
import { COMMANDS } from "../../src/commands/table.ts";
import { splitShellCommands } from "../../src/system/shell.ts";
import { bun, CHILD_TEST, expectPipelinePass, fixChild, listReceipts } from "../support/fares.ts";
import { RGR_ARGV, scenario, waitUntil } from "../support/project.ts";
import { HOSTS_DIRECTORY, runIsolated } from "./hosts.ts";

const skip = !HOSTS_DIRECTORY;

async function connectClient(project) {
  const require = createRequire(`${HOSTS_DIRECTORY}/`);
  const { Client } = require("@modelcontextprotocol/client");
  const { StdioClientTransport } = require("@modelcontextprotocol/client/stdio");
  const client = new Client(
    { name: "test", version: "1" },
    { versionNegotiation: { mode: "auto" } },
  );
  await client.connect(
    new StdioClientTransport({
      command: RGR_ARGV[0],
      args: [...RGR_ARGV.slice(1), "mcp"],
      env: project.env,
      cwd: project.sandboxRoot,
    }),
  );
  return client;
}

async function exchangeMessages(project, messages) {
  const input = messages.map((message) =>
    typeof message === "string" ? message : JSON.stringify({ jsonrpc: "2.0", ...message }),
  );
  const { stdout, exit } = await project.runText("mcp", { input: `${input.join("\r\n")}\n` });
  expect(exit).toBe(0);
  return stdout.split("\n").flatMap((line) => (line ? JSON.parse(line) : []));
}

const createToolCall = (project, name, extraArguments = {}) => ({
  id: 1,
  method: "tools/call",
  params: { name, arguments: { project: project.root, ...extraArguments } },
});

async function getRefusalCode(project, name, extraArguments) {
  const [{ result }] = await exchangeMessages(project, [
    createToolCall(project, name, extraArguments),
  ]);
  expect(result.isError).toBe(true);
  return result.structuredContent.findings[0].code;
}

scenario(
  "the official client lists the tools and runs a cycle",
  async (sandbox) => {
    const project = await bun.createProject(sandbox);
    const client = await connectClient(project);
    const { tools } = await client.listTools();
    const exposedCommands = COMMANDS.filter(({ humanOnly }) => !humanOnly);
    expect(tools.map(({ name }) => name)).toEqual(
      exposedCommands.map(({ name }) => name.replace(" ", "-")),
    );
    const hints = Object.fromEntries(
      tools.map(({ name, annotations }) => [name, annotations.readOnlyHint]),
    );
    expect(hints).toMatchObject({
      status: true,
      "inspect-test": true,
      red: false,
      check: false,
      gaps: false,
      "gaps-compare": true,
      audit: false,
      mutate: false,
      doctor: false,
    });
    expect(JSON.stringify(tools)).not.toMatch(
      /"(accept-waivers|intent-lock|intent-sign|ledger|markdown|advisory|out)"/,
    );

    const callTool = (name, extraArguments) =>
      client.callTool({ name, arguments: { project: project.root, ...extraArguments } });
    project.write({ [CHILD_TEST]: bun.formatTestFile(bun.cases.child) });
    const red = await callTool("red", {
      test: [CHILD_TEST],
      strict: true,
      command: ["bun", "test", CHILD_TEST],
    });
    expect(red).toMatchObject({
      isError: false,
      structuredContent: { ok: true, cycle: { id: "001", state: "red" } },
    });
    expect(red.structuredContent.summary).toContain("rgr green");
    const prematureGreen = await callTool("green");
    expect(prematureGreen).toMatchObject({
      isError: true,
      structuredContent: { findings: [{ code: "test-not-passed" }] },
    });
    expect(prematureGreen.content[0].text).toStartWith("✗ Green refused");
    fixChild(project);
    expect((await callTool("green", { cycle: 1 })).isError).toBe(false);
    expect(
      (await callTool("verify", { ci: true, replay: true, base: null })).structuredContent.replayed,
    ).toEqual(["001"]);
    await client.close();
    await expectPipelinePass(project);
  },
  { skip },
);

scenario("no argument accepts a waiver", async (sandbox) => {
  const project = await bun.createProject(sandbox);
  fixChild(project);
  expect(await getRefusalCode(project, "check")).toBe("waiver-pending");
  expect(await getRefusalCode(project, "check", { "accept-waivers": true })).toBe("usage");
  expect(await getRefusalCode(project, "check", { base: "--accept-waivers" })).toBe("unknown-base");
  expect(await getRefusalCode(project, "check", { command: ["--accept-waivers"] })).toBe(
    "unknown-command",
  );
  expect(await getRefusalCode(project, "inspect-test", { operands: ["--root=/"] })).toBe("usage");
});

scenario("no tool runs a command that has no adapter", async (sandbox) => {
  const project = await bun.createWithFix(sandbox);
  project.write({ "../tools/bun": "#!/bin/sh\ntouch ran\n" });
  fs.chmodSync(project.path("../tools/bun"), 0o755);
  for (const command of [
    ["touch", "ran"],
    ["sh", "-c", "touch ran"],
    [project.path("../tools/bun"), "test"],
    ["../tools/bun", "test"],
  ])
    expect(await getRefusalCode(project, "refactor", { command })).toBe("unknown-command");
  expect(project.exists("ran")).toBe(false);
});

scenario(
  "invalid arguments return tool errors, and invalid messages return protocol errors",
  async (sandbox) => {
    const project = await bun.createProject(sandbox);
    for (const extraArguments of [
      { project: "project" },
      { project: undefined },
      { test: "one" },
      { strict: "yes" },
    ])
      expect(await getRefusalCode(project, "red", extraArguments)).toBe("usage");
    expect(await getRefusalCode(project, "status", { project: project.sandboxRoot })).toBe(
      "not-a-repository",
    );
    const replies = await exchangeMessages(project, [
      "{",
      "",
      { method: "notifications/initialized" },
      { id: 0, method: "ping" },
      { id: "a", method: "server/discover" },
      { id: "b" },
      { id: "c", method: "tools/call", params: { name: "intent-sign" } },
      { id: "d", method: "initialize", params: { protocolVersion: "2025-06-18" } },
      { id: "e", method: "initialize", params: { protocolVersion: "1999-01-01" } },
      JSON.stringify([{ jsonrpc: "2.0", id: "f", method: "ping" }]),
    ]);
    const summarizeReply = ({ id, error, result }) => [
      id,
      error?.code ?? result.protocolVersion ?? result,
    ];
    expect(Object.fromEntries(replies.map(summarizeReply))).toEqual({
      ...{ null: -32700, 0: {}, a: -32601, b: -32600, c: -32602 },
      ...{ d: "2025-06-18", e: "2025-11-25", f: {} },
    });
  },
);

scenario(
  "a cancelled call terminates its tests and records nothing",
  async (sandbox) => {
    const project = await bun.createProject(sandbox);
    const pidFile = project.path("../pid");
    const hang = `require("node:fs").writeFileSync(${JSON.stringify(pidFile)}, String(process.pid));\nfor (;;);`;
    project.write({ [CHILD_TEST]: bun.formatTestFile(hang + bun.cases.child) });
    const client = await connectClient(project);
    const controller = new AbortController();
    const pending = client.callTool(
      { name: "red", arguments: { project: project.root } },
      { signal: controller.signal },
    );
    await waitUntil(() => project.exists(pidFile) && project.read(pidFile));
    expect(
      (await client.callTool({ name: "status", arguments: { project: project.root } })).isError,
    ).toBe(false);
    controller.abort();
    await pending.catch(() => {});
    await waitUntil(
      () => !fs.existsSync(`/proc/${project.read(pidFile)}`) && !project.exists(".rgr/lock"),
    );
    expect(listReceipts(project)).toEqual([]);
    await client.close();
  },
  { skip },
);

scenario(
  "the printed lines register the server with Claude Code and Codex",
  async (sandbox) => {
    const project = await bun.createProject(sandbox);
    const lines = await Promise.all(
      ["claude", "codex"].map(async (host) => (await project.runText(`mcp-config ${host}`)).stdout),
    );
    const commands = [...lines, "claude mcp list", "codex mcp list"].map((line) => ({
      argv: splitShellCommands(line)[0],
    }));
    const { runs } = await runIsolated(project, commands);
    expect(runs[2].stdout).toMatch(/rgr: .* mcp - . Connected/);
    expect(runs[3].stdout).toMatch(/^rgr .* mcp .*enabled/m);
  },
  { skip },
);

scenario("mcp-config supports five hosts", async (sandbox) => {
  const project = sandbox.createDirectory();
  expect(
    JSON.parse((await project.runText("mcp-config cursor")).stdout).mcpServers.rgr.args.at(-1),
  ).toBe("mcp");
  expect((await project.runText("mcp-config")).stdout.match(/^# /gm)).toHaveLength(5);
  await project.expectCannotJudge("mcp-config emacs", "usage");
  await project.expectCannotJudge("mcp", "usage");
});

scenario(
  "the registered server does not load the config of its working directory",
  async (sandbox) => {
    const project = sandbox.createDirectory();
    const { command, args } = JSON.parse((await project.runText("mcp-config cursor")).stdout)
      .mcpServers.rgr;
    project.write({ "bunfig.toml": 'preload = ["./boot.js"]', "boot.js": 'console.log("loaded")' });
    expect(await project.run([command, ...args], { input: "" })).toMatchObject({
      exit: 0,
      stdout: "",
    });
  },
);

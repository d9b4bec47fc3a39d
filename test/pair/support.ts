// Drives the pair state machine without a UI, with real git and a real test runner.
import { expect } from "bun:test";
import { AGENT_ROLES } from "../../src/agents/agent.ts";
import { GateClient } from "../../src/agents/gate-client.ts";
import { agentScriptSchema, createScriptedAgent } from "../../src/agents/json-agents.ts";
import { runPairSession } from "../../src/pair/session.ts";
import { UiChannel } from "../../src/pair/ui/channel.ts";
import { PIPELINE_ARGS, waitUntil } from "../support/project.ts";
import { FEATURE, MODULE_PATH, PASSING_SOURCE } from "./stock-fixture.ts";

export function startPairSession(project, script, { settings = {}, ...options } = {}) {
  const [ui, turns, baseAgent] = [
    new UiChannel(),
    [],
    createScriptedAgent(agentScriptSchema(script, "")),
  ];
  const agent = { ...baseAgent, runTurn: (turn) => turns.push(turn) && baseAgent.runTurn(turn) };
  const roles = Object.fromEntries(AGENT_ROLES.map((role) => [role, { agent, prompt: "" }]));
  const gate = new GateClient({ root: project.root, base: "main", progress() {} });
  const agentConfig = {
    roles,
    settings,
    redactKeys: (text) => text.replaceAll("sk-secret", "***"),
    redactOutput: (text) => text.replaceAll("sk-secret", "***"),
  };
  const done = gate.openSession().then((session) =>
    runPairSession(ui, {
      session,
      gate,
      agentConfig,
      feature: FEATURE,
      rounds: 0,
      isRefactorEnabled: false,
      waitsForNextFeature: false,
      ...options,
    }),
  );
  let [promptCount, answeredCount, lastPrompt] = [0, 0, undefined];
  ui.addListener(({ prompt }) => {
    promptCount += Number(Boolean(prompt && !lastPrompt));
    lastPrompt = prompt;
  });
  const joinLines = (lines) => lines?.map(({ text }) => text).join("\n") ?? "";
  /** Waits for the next prompt, asserts that it is `prompt`, and returns the page text. */
  async function waitForPrompt(prompt) {
    await Promise.race([waitUntil(() => promptCount > answeredCount && ui.state.prompt, 90), done]);
    expect(ui.state.prompt, joinLines(ui.state.log)).toBe(prompt);
    return joinLines(ui.state.page.lines);
  }
  const answerPrompt = async (prompt, reply) => {
    await waitForPrompt(prompt);
    answeredCount = promptCount;
    if (typeof reply === "function") reply();
    else ui.sendInput(reply);
  };
  return {
    done,
    waitForPrompt,
    answerPrompt,
    getAgentPrompts: (purpose) =>
      turns.filter((turn) => turn.purpose === purpose).map(({ prompt }) => prompt),
    getLog: () => joinLines(ui.state.log),
    saveFiles: (prompt, files) => answerPrompt(prompt, () => project.write(files)),
    requestHelp: (helpType) => ui.onHelp(helpType).then(() => joinLines(ui.state.help?.lines)),
    async deleteCycleAndTests(prompt) {
      await answerPrompt(prompt, "skip");
      await answerPrompt("withdraw", "confirm");
    },
    async advanceToGreen() {
      await answerPrompt("scaffold", "confirm");
      await answerPrompt("contract", "confirm");
    },
    async completeGreen(code = PASSING_SOURCE) {
      await this.advanceToGreen();
      await this.saveFiles("code", { [MODULE_PATH]: code });
      await answerPrompt("green", "confirm");
    },
  };
}

export const listReplayedCycles = async (project) =>
  (await (await project.clone()).expectPass(PIPELINE_ARGS)).replayed;

// The tutorial's scripted agent. It repeats its replies, so that the user can reject and retry any
// draft.
import { AGENT_ROLES, type Agent, type AgentReply, type FileEdit } from "../../agents/agent.ts";
import type { AgentConfig } from "../../agents/config.ts";
import type { TutorialSample } from "../../runners/tutorial-sample.ts";
import { TUTORIAL_REPLIES } from "./messages.ts";

function getReplies(
  { modulePath, sources, contract, edgeCases }: TutorialSample,
  prompt: string,
): Record<string, Partial<AgentReply>> {
  const rewriteFile = (file?: Omit<FileEdit, "mode">): Partial<AgentReply> => ({
    files: file && [{ ...file, mode: "rewrite" }],
  });
  const refactoring = rewriteFile({ path: modulePath, content: sources.refactored });
  const [location, approach, pseudocode] =
    Object.entries(TUTORIAL_REPLIES.hints).find(([test]) => prompt.includes(test))?.[1] ??
    TUTORIAL_REPLIES.defaultHints;
  return {
    scaffold: rewriteFile({ path: modulePath, content: sources.stub }),
    contract: rewriteFile(contract),
    attack: rewriteFile(edgeCases[Number(/Attack round (\d+)/.exec(prompt)?.[1]) - 1]),
    "hint-where": { message: location },
    "hint-approach": { message: approach },
    "hint-pseudocode": { message: pseudocode },
    solution: refactoring,
    suggestions: { message: TUTORIAL_REPLIES.suggestions },
    candidate: { ...refactoring, message: TUTORIAL_REPLIES.refactoring },
  };
}

export function createTutorialAgentConfig(sample: TutorialSample): AgentConfig {
  const agent: Agent = {
    label: "the tutorial's script",
    isProgram: false,
    runTurn: async ({ purpose = "", prompt }) => ({
      message: "",
      transcript: "",
      ...getReplies(sample, prompt)[purpose],
    }),
  };
  const roles = Object.fromEntries(AGENT_ROLES.map((role) => [role, { agent, prompt: "" }]));
  const keepText = (text: string): string => text;
  return {
    roles,
    settings: {},
    env: process.env,
    redactKeys: keepText,
    redactOutput: keepText,
  } as AgentConfig;
}

// Selects each role's agent. Precedence: command line, environment, settings, installed program.
import path from "node:path";
import type { Env } from "../system/process.ts";
import { AGENT_ROLES, type Agent, type AgentRole } from "./agent.ts";
import { createAgentError } from "./errors.ts";
import { createModelAgent, createScriptedAgent, readAgentScript } from "./json-agents.ts";
import {
  type AgentRedactor,
  createAgentRedactor,
  getUserEnv,
  removeKeysFromEnv,
} from "./models/secrets.ts";
import { type AgentChoice, readUserSettings, type UserSettings } from "./models/settings.ts";
import { createCommandAgent, createProgramAgent, isAgentInstalled } from "./programs.ts";

export interface AgentConfig extends AgentRedactor {
  roles: Record<AgentRole, { agent: Agent; prompt: string }>;
  settings: UserSettings;
  /** The user's environment, including API keys. */
  env: Env;
}

export interface AgentConfigOptions {
  /** The directory against which relative paths are resolved. */
  cwd: string;
  root: string;
  cliChoice: AgentChoice;
  configPath: string | undefined;
  bypassPermissions: boolean;
}

const DEFAULT_PROGRAMS = ["claude", "codex", "gemini", "copilot"];
const selectsAgent = (choice: AgentChoice | undefined): choice is AgentChoice =>
  Boolean(choice?.agent || choice?.command || choice?.model || choice?.script);

/**
 * Also removes API keys from `process.env`: a child process gets them only through
 * `AgentConfig.env`.
 */
export function loadAgentConfig({
  cwd,
  root,
  cliChoice,
  configPath,
  bypassPermissions,
}: AgentConfigOptions): AgentConfig {
  const env = getUserEnv();
  const settings = readUserSettings(env, root, configPath && path.resolve(cwd, configPath));
  const redactor = createAgentRedactor(root, env, removeKeysFromEnv(env, settings));
  const createAgent = ({ agent, command, model, script }: AgentChoice): Agent => {
    if (script) return createScriptedAgent(readAgentScript(path.resolve(cwd, script)));
    if (command) return createCommandAgent(command, env);
    return model
      ? createModelAgent(model, settings, env)
      : createProgramAgent(agent ?? "", env, bypassPermissions);
  };
  const installed = { agent: DEFAULT_PROGRAMS.find((name) => isAgentInstalled(name, env)) };
  const roleEntries = AGENT_ROLES.map((role) => {
    const roleSettings = settings.roles?.[role];
    const choice = [
      cliChoice,
      { agent: env.RGR_AGENT, model: env.RGR_MODEL },
      roleSettings,
      settings,
      installed,
    ].find(selectsAgent);
    if (!choice) throw createAgentError("no-agent");
    return [
      role,
      {
        agent: createAgent(choice),
        prompt: [settings.prompt, roleSettings?.prompt].filter(Boolean).join("\n"),
      },
    ];
  });
  return { roles: Object.fromEntries(roleEntries), settings, env, ...redactor };
}

export function addsApiKey(agentConfig: AgentConfig, before = "", after = ""): boolean {
  const containsKey = (text: string): boolean => agentConfig.redactKeys(text) !== text;
  return containsKey(after) && !containsKey(before);
}

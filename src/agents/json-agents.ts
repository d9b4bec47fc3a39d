// Agents that reply with file edits as JSON: a model over HTTP, and a script.

import type { Env } from "../system/process.ts";
import {
  createArraySchema,
  createEnumSchema,
  createLooseObjectSchema,
  createMapSchema,
  createObjectSchema,
  getNestedValue,
  isRecord,
  makeOptional,
  parseConfigJson,
  parseJsonWithSchema,
  type Schema,
  SchemaError,
  stringSchema,
} from "../system/schema.ts";
import { readUserFile } from "../system/user-files.ts";
import { createUsageError } from "../verdict/common-errors.ts";
import type { RgrError } from "../verdict/error.ts";
import { type Agent, type AgentReply, TURN_PURPOSES } from "./agent.ts";
import { createAgentError } from "./errors.ts";
import { queryModel } from "./models/client.ts";
import { resolveModelEndpoint, type UserSettings } from "./models/settings.ts";
import { AGENT_ERRORS, JSON_REPLY_INSTRUCTIONS } from "./prompts.ts";

const DEFAULT_CONTEXT_BYTES = 200_000;
const DEFAULT_MAX_TOKENS = 8192;

const fileEditSchema = createLooseObjectSchema({
  path: stringSchema,
  mode: makeOptional(createEnumSchema(["rewrite", "append"])),
  content: stringSchema,
});
const replyFields = {
  files: makeOptional(createArraySchema(fileEditSchema)),
  commit_message: makeOptional(stringSchema),
  message: makeOptional(stringSchema),
};

const replySchema: Schema<AgentReply> = (value, keyPath) => {
  const nonNullValue = isRecord(value)
    ? Object.fromEntries(Object.entries(value).filter(([, field]) => field !== null))
    : value;
  // If `files` is absent, reject unknown keys: edits under a wrong key must not count as "no
  // changes".
  const schema = getNestedValue(nonNullValue, "files")
    ? createLooseObjectSchema(replyFields)
    : createObjectSchema(replyFields);
  const { files = [], commit_message: commitMessage, message } = schema(nonNullValue, keyPath);
  const edits = files.map(({ mode = "rewrite", ...file }) => ({ ...file, mode }));
  return {
    files: edits,
    commitMessage,
    message: message ?? commitMessage ?? "",
    transcript: JSON.stringify(value),
  };
};

/**
 * Parses the outermost JSON object in `responseText`, since models add code fences and text around
 * it.
 */
function parseReply(responseText: string): AgentReply {
  try {
    return parseJsonWithSchema(
      responseText.slice(responseText.indexOf("{"), responseText.lastIndexOf("}") + 1),
      replySchema,
      (problem) => new SchemaError(problem),
    );
  } catch (error) {
    if (error instanceof SchemaError)
      return {
        message: responseText,
        transcript: responseText,
        errorMessage: AGENT_ERRORS.formatParseError(error.message),
      };
    throw error;
  }
}

export function createModelAgent(name: string, settings: UserSettings, env: Env): Agent {
  const [, providerName = name, model] = /^([^/]+)\/(.+)$/.exec(name) ?? [];
  if (!model)
    throw createUsageError(`invalid model "${name}": expected PROVIDER/NAME, such as ollama/qwen3`);
  const provider = providerName.toLowerCase();
  const endpoint = resolveModelEndpoint(provider, settings, env);
  const { contextBytes = DEFAULT_CONTEXT_BYTES, maxTokens = DEFAULT_MAX_TOKENS } = settings;
  return {
    label: name,
    isProgram: false,
    async runTurn({ prompt, getContext, timeoutSeconds }) {
      const request = {
        provider,
        model,
        maxTokens,
        system: JSON_REPLY_INSTRUCTIONS,
        prompt: `${await getContext(contextBytes)}\n\n${prompt}`,
      };
      const { text, finishReason } = await queryModel(endpoint, request, timeoutSeconds);
      return finishReason === "complete"
        ? parseReply(text)
        : { message: "", transcript: text, errorMessage: AGENT_ERRORS.model[finishReason] };
    },
  };
}

/**
 * `script` maps each purpose to a queue of replies. An empty queue yields a reply with no changes.
 */
export function createScriptedAgent(script: Map<string, AgentReply[]>): Agent {
  return {
    label: "a script (no model)",
    isProgram: false,
    runTurn: async ({ role, purpose = role }) =>
      script.get(purpose)?.shift() ?? { message: "", transcript: "" },
  };
}

export const agentScriptSchema = createMapSchema(createArraySchema(replySchema));

export function readAgentScript(file: string): Map<string, AgentReply[]> {
  const createError = (problem: string): RgrError =>
    createAgentError("bad-settings", { path: file, problem });
  const script = parseConfigJson(readUserFile(file), agentScriptSchema, createError);
  const unknownPurpose = [...script.keys()].find((key) => !TURN_PURPOSES.includes(key));
  if (unknownPurpose)
    throw createError(
      `unknown key "${unknownPurpose}": expected one of ${TURN_PURPOSES.join(", ")}`,
    );
  return script;
}

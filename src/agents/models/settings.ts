// The user's settings: each role's agent, and model endpoints. Endpoints and keys never come from
// the repository.
import fs from "node:fs";
import path from "node:path";
import { writeAtomically } from "../../system/files.ts";
import type { Env } from "../../system/process.ts";
import {
  booleanSchema,
  createEnumSchema,
  createMapSchema,
  createObjectSchema,
  type InferSchema,
  isRecord,
  makeOptional,
  parseConfigJson,
  parseObjectOrEmpty,
  positiveIntegerSchema,
  stringSchema,
} from "../../system/schema.ts";
import {
  getUserConfigDirectory,
  isResolvedThroughRoot,
  readUserFile,
} from "../../system/user-files.ts";
import type { RgrError } from "../../verdict/error.ts";
import { createAgentError } from "../errors.ts";
import type { ModelEndpoint } from "./client.ts";
import {
  createOpenAiCompatibleProvider,
  PROVIDER_API_NAMES,
  PROVIDER_PRESETS,
} from "./providers.ts";

const optionalString = makeOptional(stringSchema);
const optionalPositiveInteger = makeOptional(positiveIntegerSchema);
const choiceFields = {
  agent: optionalString,
  command: optionalString,
  model: optionalString,
  script: optionalString,
  prompt: optionalString,
};
const roleSchema = makeOptional(createObjectSchema(choiceFields));
const providerSchema = createObjectSchema({
  key: optionalString,
  baseUrl: optionalString,
  keyVariable: optionalString,
  header: optionalString,
  prefix: optionalString,
  api: makeOptional(createEnumSchema(PROVIDER_API_NAMES)),
});

/** Provider names are case-insensitive. */
const providersSchema = createMapSchema(providerSchema, (name) => name.toLowerCase());

const settingsSchema = createObjectSchema({
  ...choiceFields,
  roles: makeOptional(
    createObjectSchema({
      tester: roleSchema,
      implementer: roleSchema,
      refactorer: roleSchema,
    }),
  ),
  providers: makeOptional(providersSchema),
  contextBytes: optionalPositiveInteger,
  maxTokens: optionalPositiveInteger,
  docComments: makeOptional(booleanSchema),
});

export type AgentChoice = Partial<Record<keyof typeof choiceFields, string>>;
export type UserSettings = InferSchema<typeof settingsSchema>;

export const getSettingsPath = (env: Env): string =>
  path.join(getUserConfigDirectory(env), "config.json");

const readSavedText = (env: Env): string =>
  fs.existsSync(getSettingsPath(env)) ? readUserFile(getSettingsPath(env)) : "";

function parseSettings(file: string, text: string): UserSettings {
  // Omit the invalid value from the message, since it may be an API key.
  const createError = (problem: string): RgrError =>
    createAgentError("bad-settings", { path: file, problem: problem.replace(/, but is .*/s, "") });
  return parseConfigJson(text, settingsSchema, createError);
}

const omitUndefined = (settings: object): object =>
  Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined));

/** The settings in `overridePath` take precedence over the user's settings file. */
export function readUserSettings(
  env: Env,
  root: string,
  overridePath: string | undefined,
): UserSettings {
  const userSettings = parseSettings(getSettingsPath(env), readSavedText(env));
  if (overridePath === undefined) return userSettings;
  const overrides = parseSettings(overridePath, readUserFile(overridePath));
  if (overrides.providers && isResolvedThroughRoot(root, overridePath))
    throw createAgentError("bad-settings", {
      path: overridePath,
      problem: '"providers" is not allowed in a settings file inside the repository',
    });
  const { agent, command, model, script, roles } = overrides;
  const selectsAgent = (agent ?? command ?? model ?? script) !== undefined;
  return {
    ...userSettings,
    ...omitUndefined(overrides),
    // An agent in the override file replaces all of the user's agent choices.
    ...(selectsAgent && { agent, command, model, script, roles }),
    providers: new Map([...(userSettings.providers ?? []), ...(overrides.providers ?? [])]),
  };
}

/** Environment variables take precedence over the settings file. */
export function resolveModelEndpoint(
  name: string,
  { providers: savedProviders }: UserSettings,
  env: Env,
): ModelEndpoint {
  const saved = savedProviders?.get(name);
  const baseUrl = env[`${name.toUpperCase().replace(/\W/g, "_")}_BASE_URL`] || saved?.baseUrl;
  const preset =
    PROVIDER_PRESETS.get(name) ??
    (baseUrl === undefined ? undefined : createOpenAiCompatibleProvider(baseUrl));
  if (!preset)
    throw createAgentError("unknown-provider", {
      name,
      known: [...new Set([...PROVIDER_PRESETS.keys(), ...(savedProviders?.keys() ?? [])])],
    });
  const merged = { ...preset, ...omitUndefined(saved ?? {}) };
  const key = (env[merged.keyVariable ?? ""] || saved?.key)?.trim();
  if (merged.keyVariable && !key)
    throw createAgentError("no-key", { provider: name, variable: merged.keyVariable });
  return { ...merged, baseUrl: baseUrl ?? preset.baseUrl, key };
}

/** Preserves the other settings and writes the file with mode 0600. Returns its path. */
export function saveModelSettings(
  env: Env,
  name: string,
  model: string,
  entry: { key?: string; baseUrl?: string },
): string {
  const file = getSettingsPath(env);
  const text = readSavedText(env);
  // Throws if the file is invalid, so that it is not overwritten.
  parseSettings(file, text);
  const { agent: _a, command: _c, script: _s, ...oldSettings } = parseObjectOrEmpty(text);
  const savedProviders = isRecord(oldSettings.providers) ? oldSettings.providers : {};
  const settings = {
    ...oldSettings,
    model: `${name}/${model}`,
    providers: { ...savedProviders, [name]: { ...(savedProviders[name] as object), ...entry } },
  };
  fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  writeAtomically(file, `${JSON.stringify(settings, null, 2)}\n`, path.dirname(file), 0o600);
  return file;
}

// Makes the user's API keys available to agents only, and keeps secrets out of what agents produce.
import fs from "node:fs";
import util from "node:util";
import { Git } from "../../git/git.ts";
import { readEnvFiles } from "../../project/env-files.ts";
import { type Env, isSuccessExit } from "../../system/process.ts";
import { Redactor } from "../../system/redactor.ts";
import { findSecrets, looksGenerated } from "../../system/secret-values.ts";
import { PROVIDER_PRESETS } from "./providers.ts";
import type { UserSettings } from "./settings.ts";

const OTHER_KEY_VARIABLES =
  "ANTHROPIC_AUTH_TOKEN CLAUDE_CODE_OAUTH_TOKEN CODEX_API_KEY GOOGLE_API_KEY CURSOR_API_KEY COPILOT_GITHUB_TOKEN GH_TOKEN LINEAR_API_KEY";
/** A shorter value is a placeholder, and redacting it would remove ordinary words. */
const MIN_KEY_LENGTH = 8;
/** A shorter value made of words, as in `SORT_KEY=created_at`, may well appear in new code. */
const MIN_PHRASE_LENGTH = 12;

/**
 * Returns the environment without the variables that Bun loads from .env files, which the
 * repository controls.
 */
export function getUserEnv(): Env {
  const loadsDotenv =
    process.versions.bun && !process.execArgv.some((flag) => flag.includes("env-file"));
  const files = loadsDotenv
    ? fs
        .readdirSync(".")
        .filter((name) => /^\.env(\.(development|production|test))?(\.local)?$/.test(name))
    : [];
  const dotenvEntries = files.flatMap((file) =>
    Object.entries(fs.statSync(file).isFile() ? util.parseEnv(fs.readFileSync(file, "utf8")) : {}),
  );
  const isFromDotenv = (name: string, value: string | undefined): boolean =>
    dotenvEntries.some(
      ([key, dotenvValue = ""]) =>
        key === name && (dotenvValue === value || /[$\\]/.test(dotenvValue)),
    );
  return Object.fromEntries(
    Object.entries(process.env).filter(([name, value]) => !isFromDotenv(name, value)),
  );
}

/** Deletes the API keys from `process.env`. Returns their values. */
export function removeKeysFromEnv(env: Env, { providers }: UserSettings): string[] {
  const saved = [...(providers?.values() ?? [])];
  const variables = [
    ...[...PROVIDER_PRESETS.values(), ...saved].flatMap(({ keyVariable }) => keyVariable ?? []),
    ...OTHER_KEY_VARIABLES.split(" "),
  ];
  const values = [...variables.map((name) => env[name]), ...saved.map(({ key }) => key)];
  for (const name of variables) delete process.env[name];
  return values.flatMap((key) => (key && key.length >= MIN_KEY_LENGTH ? key.trim() : []));
}

export interface AgentRedactor {
  /** Replaces only whole API keys and credentials, so it is safe to apply to code. */
  redactKeys(text: string): string;
  /** Also replaces their other spellings, and values that only may be secrets. */
  redactOutput(text: string): string;
}

export function createAgentRedactor(root: string, env: Env, apiKeys: string[]): AgentRedactor {
  const secrets = findSecrets([...Object.entries(env), ...readEnvFiles(root)]);
  const { redactText } = new Redactor(secrets);
  const credentials = secrets.flatMap(({ value, isCredential }) =>
    isCredential && value.length >= (looksGenerated(value) ? MIN_KEY_LENGTH : MIN_PHRASE_LENGTH)
      ? value
      : [],
  );
  const keys = [...apiKeys, ...credentials].sort((a, b) => b.length - a.length);
  const committedCache = new Map(apiKeys.map((key) => [key, false]));
  // Tests may repeat a development password that the project has committed.
  const isCommitted = (key: string): boolean =>
    committedCache.getOrInsertComputed(key, () => {
      const args = ["grep", "--quiet", "--fixed-strings", "-f", "-", "HEAD"];
      return !key.includes("\n") && isSuccessExit(new Git(root).tryRun(args, key).exitStatus);
    });
  const redactKeys = (text: string): string =>
    keys.reduce(
      (redacted, key) =>
        redacted.includes(key) && !isCommitted(key) ? redacted.replaceAll(key, "[key]") : redacted,
      text,
    );
  return { redactKeys, redactOutput: (text) => redactText(redactKeys(text)) };
}

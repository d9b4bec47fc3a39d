// `rgr config`: prompts for a provider, a model and an API key, and saves them in the user's
// settings.

import { runWithPrompter } from "../system/prompter.ts";
import { createUsageError } from "../verdict/common-errors.ts";
import { PROVIDER_PRESETS } from "./models/providers.ts";
import { getUserEnv } from "./models/secrets.ts";
import { saveModelSettings } from "./models/settings.ts";

export const SAMPLE_SETTINGS = JSON.stringify(
  {
    agent: "claude",
    roles: {
      tester: { model: "local/MODEL", prompt: "Prefer table-driven tests." },
      implementer: { agent: "codex" },
      refactorer: { prompt: "Prefer small pure functions." },
    },
    providers: {
      local: {
        baseUrl: "http://localhost:8000/v1",
        keyVariable: "LOCAL_API_KEY",
        header: "authorization",
        prefix: "Bearer ",
      },
    },
    contextBytes: 200000,
    maxTokens: 8192,
    docComments: true,
  },
  null,
  2,
);

export function promptForSettings(): Promise<string> {
  return runWithPrompter(async ({ askQuestion }) => {
    const askRequired = async (
      question: string,
      pattern: RegExp,
      description: string,
    ): Promise<string> => {
      const answer = (await askQuestion(question)) ?? "";
      if (!pattern.test(answer))
        throw createUsageError(
          `the answer is not ${description}; no settings were saved`,
          "config",
        );
      return answer;
    };
    const name = (
      await askRequired(
        `Provider (${[...PROVIDER_PRESETS.keys()].join(", ")}, or a custom name): `,
        /^[\w.-]{1,30}$/,
        "a valid provider name",
      )
    ).toLowerCase();
    const baseUrl = PROVIDER_PRESETS.has(name)
      ? undefined
      : await askRequired(
          "Base URL of its OpenAI-compatible API: ",
          /^https?:\/\/\S+$/,
          "an HTTP or HTTPS URL",
        );
    const model = await askRequired("Model: ", /^\S+$/, "a valid model name");
    const variable = PROVIDER_PRESETS.get(name)?.keyVariable;
    const key = await askQuestion(
      `API key (input is hidden; leave it empty to ${variable ? `use ${variable}` : "send none"}): `,
      true,
    );
    const file = saveModelSettings(getUserEnv(), name, model, {
      ...(key && { key }),
      ...(baseUrl && { baseUrl }),
    });
    return `Saved to ${file} (readable only by you)`;
  });
}

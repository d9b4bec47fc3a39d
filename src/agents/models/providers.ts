// The built-in model providers, keyed by the PROVIDER part of PROVIDER/MODEL.

export const PROVIDER_API_NAMES = ["openai", "anthropic", "gemini"] as const;

export interface ModelProvider {
  api: (typeof PROVIDER_API_NAMES)[number];
  baseUrl: string;
  /** The environment variable that contains the API key. Undefined if no key is required. */
  keyVariable: string | undefined;
  header: string;
  prefix: string;
}

export const createOpenAiCompatibleProvider = (
  baseUrl: string,
  keyVariable?: string,
): ModelProvider => ({
  api: "openai",
  baseUrl,
  keyVariable,
  header: "authorization",
  prefix: "Bearer ",
});

export const PROVIDER_PRESETS = new Map<string, ModelProvider>(
  Object.entries({
    openai: createOpenAiCompatibleProvider("https://api.openai.com/v1", "OPENAI_API_KEY"),
    anthropic: {
      api: "anthropic",
      baseUrl: "https://api.anthropic.com",
      keyVariable: "ANTHROPIC_API_KEY",
      header: "x-api-key",
      prefix: "",
    },
    gemini: {
      api: "gemini",
      baseUrl: "https://generativelanguage.googleapis.com",
      keyVariable: "GEMINI_API_KEY",
      header: "x-goog-api-key",
      prefix: "",
    },
    openrouter: createOpenAiCompatibleProvider(
      "https://openrouter.ai/api/v1",
      "OPENROUTER_API_KEY",
    ),
    deepseek: createOpenAiCompatibleProvider("https://api.deepseek.com", "DEEPSEEK_API_KEY"),
    github: createOpenAiCompatibleProvider("https://models.github.ai/inference", "GITHUB_TOKEN"),
    ollama: createOpenAiCompatibleProvider("http://localhost:11434/v1"),
  } as const),
);

// The request and response formats of each provider API.
import { getNestedString, getNestedValue } from "../../system/schema.ts";
import type { ModelProvider } from "./providers.ts";

export interface ModelRequest {
  provider: string;
  model: string;
  system: string;
  prompt: string;
  maxTokens: number;
}

export interface ModelResponse {
  text: string;
  /** `text` must not be used unless this is "complete". */
  finishReason: "complete" | "truncated" | "refused";
}

interface ProviderApi {
  buildRequest(request: ModelRequest): {
    path: string;
    headers?: Record<string, string>;
    body: object;
  };
  /** Returns undefined if `body` is not a response of this API. */
  parseResponse(body: unknown): ModelResponse | undefined;
  isRetryable(status: number): boolean;
}

const getArray = (value: unknown, ...keys: string[]): unknown[] | undefined => {
  const result = getNestedValue(value, ...keys);
  return Array.isArray(result) ? result : undefined;
};
const joinTextParts = (parts: unknown[]): string =>
  parts.map((part) => getNestedString(part, "text") ?? "").join("");
const isRetryable = (status: number): boolean => [408, 409, 429].includes(status) || status >= 500;

function getFinishReason(
  reason: string | undefined,
  truncationReasons: string[],
  isRefusal: boolean,
): ModelResponse["finishReason"] {
  return truncationReasons.includes(reason ?? "")
    ? "truncated"
    : isRefusal
      ? "refused"
      : "complete";
}

export const PROVIDER_APIS: Record<ModelProvider["api"], ProviderApi> = {
  openai: {
    isRetryable,
    buildRequest: ({ provider, model, system, prompt, maxTokens }) => ({
      path: "/chat/completions",
      body: {
        model,
        messages: [
          { role: "system", content: system },
          { role: "user", content: prompt },
        ],
        response_format: { type: "json_object" },
        // OpenAI has replaced `max_tokens`, which most compatible APIs still use.
        [["openai", "github"].includes(provider) ? "max_completion_tokens" : "max_tokens"]:
          maxTokens,
      },
    }),
    parseResponse(body) {
      const [choice] = getArray(body, "choices") ?? [];
      const reason = getNestedString(choice, "finish_reason");
      const refusal = getNestedString(choice, "message", "refusal");
      const text = refusal || (getNestedString(choice, "message", "content") ?? "");
      return choice
        ? {
            text,
            finishReason: getFinishReason(
              reason,
              ["length"],
              Boolean(refusal) || reason === "content_filter",
            ),
          }
        : undefined;
    },
  },
  anthropic: {
    isRetryable,
    buildRequest: ({ model, system, prompt, maxTokens }) => ({
      path: "/v1/messages",
      headers: { "anthropic-version": "2026-10-21" },
      body: { model, max_tokens: maxTokens, system, messages: [{ role: "user", content: prompt }] },
    }),
    parseResponse(body) {
      const blocks = getArray(body, "content");
      const reason = getNestedString(body, "stop_reason") ?? "";
      const isRefusal = ["refusal", "schema_enforcement_failed"].includes(reason);
      const finishReason = getFinishReason(
        reason,
        ["max_tokens", "model_context_window_exceeded"],
        isRefusal,
      );
      return (
        blocks && {
          text: joinTextParts(blocks.filter((block) => getNestedString(block, "type") === "text")),
          finishReason,
        }
      );
    },
  },
  gemini: {
    isRetryable: (status) => [408, 429, 500, 502, 503, 504].includes(status),
    buildRequest: ({ model, system, prompt, maxTokens }) => ({
      path: `/v1beta/models/${encodeURIComponent(model)}:generateContent`,
      body: {
        systemInstruction: { parts: [{ text: system }] },
        contents: [{ role: "user", parts: [{ text: prompt }] }],
        generationConfig: { maxOutputTokens: maxTokens, responseMimeType: "application/json" },
      },
    }),
    parseResponse(body) {
      const blockReason = getNestedString(body, "promptFeedback", "blockReason");
      if (blockReason) return { text: blockReason, finishReason: "refused" };
      const [candidate] = getArray(body, "candidates") ?? [];
      const reason = getNestedString(candidate, "finishReason") ?? "STOP";
      const text = joinTextParts(
        (getArray(candidate, "content", "parts") ?? []).filter(
          (part) => !getNestedValue(part, "thought"),
        ),
      );
      return candidate
        ? {
            text,
            finishReason: getFinishReason(
              reason,
              ["MAX_TOKENS", "CONTINUATION"],
              reason !== "STOP",
            ),
          }
        : undefined;
    },
  },
};

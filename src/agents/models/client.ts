// Sends a request to a model, with retries.
import { setTimeout as sleep } from "node:timers/promises";
import { type HttpResponse, sendHttpRequest } from "../../system/http.ts";
import { getNestedString, parseObjectOrEmpty } from "../../system/schema.ts";
import type { RgrError } from "../../verdict/error.ts";
import { createAgentError, type ModelFailure } from "../errors.ts";
import { type ModelRequest, type ModelResponse, PROVIDER_APIS } from "./provider-apis.ts";
import type { ModelProvider } from "./providers.ts";

const MAX_ATTEMPTS = 5;
const INITIAL_RETRY_DELAY_MS = 500;
/** A longer requested delay indicates an exhausted quota, so the request is not retried. */
const MAX_RETRY_DELAY_MS = 120_000;

export interface ModelEndpoint extends ModelProvider {
  key: string | undefined;
}

function parseRetryDelay({ headers, text }: HttpResponse): number | undefined {
  const retryAfter = headers["retry-after"] ?? "";
  const delays = [
    Number.parseFloat(String(headers["retry-after-ms"])),
    /^[\d.]+$/.test(retryAfter) ? Number(retryAfter) * 1000 : Date.parse(retryAfter) - Date.now(),
    Number(/"retryDelay"\s*:\s*"([\d.]+)s"/.exec(text)?.[1]) * 1000,
  ];
  return delays.find(Number.isFinite);
}

function classifyFailure({ status, text }: HttpResponse): ModelFailure {
  // Gemini returns status 400 for an invalid key.
  if ([401, 403].includes(status) || text.includes("API_KEY_INVALID")) return "key";
  if ([402, 408, 409, 429].includes(status) || status >= 500) return "busy";
  return status >= 400 ? "request" : "reply";
}

export async function queryModel(
  endpoint: ModelEndpoint,
  request: ModelRequest,
  timeoutSeconds: number,
): Promise<ModelResponse> {
  const { api, baseUrl, header, prefix, key } = endpoint;
  const providerApi = PROVIDER_APIS[api];
  const { path, headers: apiHeaders, body } = providerApi.buildRequest(request);
  const url = baseUrl.replace(/\/+$/, "") + path;
  const headers = { ...apiHeaders, ...(key && { [header]: (prefix + key).trim() }) };
  const signal = AbortSignal.timeout(Math.ceil(timeoutSeconds * 1000));
  const deadline = Date.now() + timeoutSeconds * 1000;
  const createError = (failure: ModelFailure, cause: string): RgrError =>
    createAgentError("model-failed", {
      model: `${request.provider}/${request.model}`,
      failure,
      cause: (key ? cause.replaceAll(key, "[key]") : cause).slice(0, 300),
    });
  for (let attempt = 1; ; attempt++) {
    let lastError: RgrError;
    let delayMs = INITIAL_RETRY_DELAY_MS * 2 ** (attempt - 1);
    try {
      const response = await sendHttpRequest(url, { headers, body, signal });
      const { status, text } = response;
      const json = parseObjectOrEmpty(text);
      const modelResponse = status < 300 && providerApi.parseResponse(json);
      if (modelResponse) return modelResponse;
      lastError = createError(
        classifyFailure(response),
        `status ${status}: ${getNestedString(json, "error", "message") ?? text}`,
      );
      delayMs = providerApi.isRetryable(status) ? (parseRetryDelay(response) ?? delayMs) : Infinity;
    } catch (error) {
      if (signal.aborted) throw createError("timeout", `timed out after ${timeoutSeconds} s`);
      lastError = createError("connection", (error as Error).message);
    }
    if (delayMs > Math.min(MAX_RETRY_DELAY_MS, deadline - Date.now()) || attempt === MAX_ATTEMPTS)
      throw lastError;
    await sleep(Math.max(delayMs, 0));
  }
}

// HTTP client for the GitHub and GitLab APIs.
import { sendHttpRequest } from "../system/http.ts";
import { createCiError } from "./errors.ts";

const TIMEOUT_MS = 30_000;
const PAGE_SIZE = 100;
const MAX_PAGES = 100;

export function requireApiToken(env: NodeJS.ProcessEnv, variable: string): string {
  const token = env[variable];
  if (!token) throw createCiError("no-token", { variable });
  return token;
}

export class ApiClient {
  readonly #baseUrl: string;
  readonly #headers: Record<string, string>;

  constructor(baseUrl: string, headers: Record<string, string>) {
    this.#baseUrl = baseUrl;
    this.#headers = headers;
  }

  /** Sends a GET, or a POST if `body` is given. Returns undefined on status 404. */
  async requestJson(path: string, body?: object): Promise<unknown> {
    const url = this.#baseUrl + path;
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    try {
      const { status, text } = await sendHttpRequest(url, { headers: this.#headers, body, signal });
      if (status === 404) return undefined;
      if (status < 300) return JSON.parse(text);
      throw new Error(`status ${status}`);
    } catch (error) {
      const cause = signal.aborted ? `timed out after ${TIMEOUT_MS} ms` : (error as Error).message;
      throw createCiError("api-failed", { url, cause });
    }
  }

  async fetchAllPages(path: string): Promise<unknown[]> {
    const createError = (cause: string) =>
      createCiError("api-failed", { url: this.#baseUrl + path, cause });
    const items: unknown[] = [];
    for (let page = 1; items.length === (page - 1) * PAGE_SIZE; page++) {
      if (page > MAX_PAGES) throw createError(`the response has more than ${MAX_PAGES} pages`);
      const pageItems = await this.requestJson(`${path}?per_page=${PAGE_SIZE}&page=${page}`);
      if (!Array.isArray(pageItems)) throw createError("the response is not a JSON array");
      items.push(...pageItems);
    }
    return items;
  }
}

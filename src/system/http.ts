// The HTTP client. It uses `node:http` because Node's `fetch` always times out after five idle
// minutes, and a model can take longer to reply.
import http from "node:http";
import https from "node:https";

export interface HttpRequest {
  headers: Record<string, string>;
  /** Sent as JSON in a POST. If undefined, the request is a GET. */
  body: object | undefined;
  /** The only timeout. */
  signal: AbortSignal;
}

export interface HttpResponse {
  status: number;
  headers: http.IncomingHttpHeaders;
  text: string;
}

/** Does not follow redirects, which would forward the credentials in `headers`. */
export async function sendHttpRequest(
  url: string,
  { headers, body, signal }: HttpRequest,
): Promise<HttpResponse> {
  const transport = new URL(url).protocol === "https:" ? https : http;
  const options = {
    method: body ? "POST" : "GET",
    headers: { "content-type": "application/json", "user-agent": "rgr", ...headers },
    // Uses HTTP(S)_PROXY when `fetch` would: always on Bun, and with NODE_USE_ENV_PROXY on Node.
    agent: process.versions.bun ? new transport.Agent({ proxyEnv: process.env }) : undefined,
    signal,
  };
  const response = await new Promise<http.IncomingMessage>((resolve, reject) => {
    transport
      .request(url, options, resolve)
      // If every address of a host refuses the connection, the error has a code and no message.
      .on("error", ({ message, code }: NodeJS.ErrnoException) => reject(new Error(message || code)))
      .end(JSON.stringify(body));
  });
  const text = new TextDecoder().decode(Buffer.concat(await response.toArray()));
  return { status: response.statusCode ?? 0, headers: response.headers, text };
}

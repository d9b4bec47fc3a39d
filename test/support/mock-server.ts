// A mock HTTP service on the loopback interface.
import http from "node:http";

/**
 * `handleRequest({ method, url, headers, body })` returns JSON, `{ status, headers, json }`, or
 * undefined for a 404.
 */
export async function startMockServer(handleRequest) {
  const requests = [];
  const server = http.createServer(async (incoming, response) => {
    const text = Buffer.concat(await incoming.toArray()).toString();
    const request = {
      method: incoming.method,
      url: incoming.url,
      headers: incoming.headers,
      body: text && JSON.parse(text),
    };
    requests.push(request);
    const reply = (await handleRequest(request)) ?? { status: 404 };
    const {
      status,
      headers = {},
      json = {},
    } = typeof reply.status === "number" ? reply : { status: 200, json: reply };
    response
      .writeHead(status, { "content-type": "application/json", ...headers })
      .end(JSON.stringify(json));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve).unref());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

import { expect, test } from "bun:test";
import path from "node:path";
import { ApiClient } from "../../src/ci/api-client.ts";
import { startMockServer } from "../support/mock-server.ts";
import { scenario } from "../support/project.ts";

test("a list above the page limit is an error, since its last item may override the others", async () => {
  const { url } = await startMockServer(() => Array(100).fill({}));
  await expect(new ApiClient(url, {}).fetchAllPages("/events")).rejects.toMatchObject({
    code: "api-failed",
  });
});

for (const runtime of [process.execPath, "node"]) {
  scenario(`on ${path.basename(runtime)}, a request uses the user's proxy`, async (sandbox) => {
    const target = await startMockServer(() => ({ from: "target" }));
    const proxy = await startMockServer(() => ({ from: "proxy" }));
    const project = sandbox.createDirectory();
    project.write({
      "request.mjs": `import { ApiClient } from "${path.join(import.meta.dirname, "../../src/ci/api-client.ts")}";
        console.log((await new ApiClient("${target.url}", {}).requestJson("/")).from);`,
    });
    const sendRequest = async (NO_PROXY) => {
      const env = { NODE_USE_ENV_PROXY: "1", http_proxy: proxy.url, NO_PROXY, no_proxy: NO_PROXY };
      return (await project.run([runtime, "request.mjs"], { env })).stdout;
    };
    expect([await sendRequest(""), await sendRequest("127.0.0.1")]).toEqual([
      "proxy\n",
      "target\n",
    ]);
    // GitHub rejects a request without this header.
    expect(target.requests).toMatchObject([{ method: "GET", headers: { "user-agent": "rgr" } }]);
  });
}

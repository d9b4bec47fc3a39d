// Tests each provider against a loopback server that implements its published API.
import { expect } from "bun:test";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import {
  CHILD_TEST_TURN,
  createAgentReply,
  createProjectOnMain,
  getTurnOutcomes,
  TASK,
} from "../loop/support.ts";
import { bun, CHILD_TEST, FARE_TEST, SOURCE } from "../support/fares.ts";
import { startMockServer } from "../support/mock-server.ts";
import { scenario } from "../support/project.ts";

const KEY = "sk-very-secret";
const TEST_REPLY = createAgentReply(CHILD_TEST_TURN.files, {
  commit_message: "Demand half fares\n\nCloses #1",
});
const FIX_REPLY = createAgentReply({ [SOURCE]: bun.files[SOURCE].replace("; // child", " / 2;") });
const LIMIT_FLAGS = ["--cycles", "1", "--min-mutation", "0"];

const APIS = {
  openai: {
    isValidRequest: ({ url, headers, body }) =>
      url === "/chat/completions" &&
      headers.authorization === `Bearer ${KEY}` &&
      body.model === "m" &&
      body.max_completion_tokens > 0,
    createResponse: (content, reason = "stop") => ({
      choices: [{ message: { content, refusal: null }, finish_reason: reason }],
    }),
    truncationReason: "length",
    refusal: { choices: [{ message: { content: null, refusal: "No." }, finish_reason: "stop" }] },
    retryableError: { status: 429, headers: { "retry-after-ms": "5" } },
  },
  anthropic: {
    isValidRequest: ({ url, headers, body }) =>
      url === "/v1/messages" &&
      headers["x-api-key"] === KEY &&
      headers["anthropic-version"] === "2026-10-21" &&
      body.max_tokens > 0 &&
      !("temperature" in body),
    createResponse: (text, reason = "end_turn") => ({
      content: [
        { type: "thinking", thinking: "{" },
        { type: "text", text },
      ],
      stop_reason: reason,
    }),
    truncationReason: "max_tokens",
    refusal: { content: [], stop_reason: "refusal" },
    retryableError: { status: 529, headers: { "retry-after": new Date(0).toUTCString() } },
  },
  gemini: {
    isValidRequest: ({ url, headers, body }) =>
      url === "/v1beta/models/m:generateContent" &&
      headers["x-goog-api-key"] === KEY &&
      body.contents[0].parts,
    createResponse: (text, reason = "STOP") => ({
      candidates: [
        { content: { parts: [{ text: "{", thought: true }, { text }] }, finishReason: reason },
      ],
    }),
    truncationReason: "MAX_TOKENS",
    refusal: { promptFeedback: { blockReason: "SAFETY" } },
    retryableError: { status: 429, json: { error: { details: [{ retryDelay: "0.005s" }] } } },
  },
};

async function startModelServer(name, replies) {
  const { isValidRequest, createResponse } = APIS[name];
  const server = await startMockServer((request) => {
    const reply = isValidRequest(request) ? (replies.shift() ?? { files: [] }) : { status: 400 };
    return "files" in reply ? createResponse(JSON.stringify(reply)) : reply;
  });
  const variable = name.toUpperCase();
  const options = { env: { [`${variable}_BASE_URL`]: server.url, [`${variable}_API_KEY`]: KEY } };
  return {
    ...server,
    options,
    args: ["run", TASK, "--yes", "--model", `${name}/m`, ...LIMIT_FLAGS],
  };
}

for (const [name, { createResponse, truncationReason, refusal, retryableError }] of Object.entries(
  APIS,
)) {
  scenario(
    `${name}: retries a busy service, and discards a truncated or refused response`,
    async (sandbox) => {
      const project = await createProjectOnMain(sandbox);
      const fenced = createResponse(`Here:\n\`\`\`json\n${JSON.stringify(FIX_REPLY)}\n\`\`\``);
      const { args, options, requests } = await startModelServer(name, [
        retryableError,
        createResponse(JSON.stringify(TEST_REPLY), truncationReason),
        refusal,
        TEST_REPLY,
        createResponse("Sure!"),
        fenced,
      ]);
      const turns = [
        "tester refused",
        "tester refused",
        "tester accepted",
        "implementer refused",
        "implementer accepted",
      ];
      expect(getTurnOutcomes(await project.expectPass(args, options)).slice(0, 5)).toEqual(turns);
      const requestBodies = requests.map(({ body }) => JSON.stringify(body));
      expect([
        requestBodies[2].includes("was truncated"),
        requestBodies[3].includes("refused to answer"),
        requestBodies[5].includes("not a JSON object"),
      ]).toEqual([true, true, true]);
      expect(await project.git("log -1 --format=%B HEAD~")).toBe(
        "Demand half fares\n\nRgr-Role: tester",
      );
    },
  );

  scenario(
    `${name}: an invalid key or an exhausted quota stops the run, which can be resumed`,
    async (sandbox) => {
      const project = await createProjectOnMain(sandbox);
      const denied = { status: 401, json: { error: { message: `Incorrect key ${KEY}` } } };
      const { args, options, requests } = await startModelServer(name, [
        TEST_REPLY,
        denied,
        { status: 429, headers: { "retry-after": "7200" } },
        FIX_REPLY,
      ]);
      const { findings } = await project.expectCannotJudge(args, "model-failed", options);
      expect(findings[0].message).toContain("status 401: Incorrect key [key]");
      await project.expectCannotJudge(args, "model-failed", options);
      expect(requests).toHaveLength(3);
      await project.expectPass(args, options);
    },
  );
}

scenario(
  "rejects the whole reply if a path is outside the project, symlinked, in .git or .rgr, or ignored",
  async (sandbox) => {
    const project = await createProjectOnMain(sandbox);
    project.symlink("link", "..");
    await project.commit();
    const paths = [
      "../out.js",
      `${sandbox.sandboxRoot}/out.js`,
      "link/out.js",
      ".git/hooks/pre-push",
      ".GIT/config",
      ".rgr/config.json",
      "dist/a.js",
      "src",
      `${SOURCE}/a`,
    ];
    const appendReply = {
      files: [{ path: `./${FARE_TEST}`, mode: "append", content: bun.cases.child }],
    };
    const { args, options } = await startModelServer("openai", [
      ...paths.map((file) => createAgentReply({ ...CHILD_TEST_TURN.files, [file]: "" })),
      appendReply,
      FIX_REPLY,
    ]);
    const result = await project.expectPass([...args, "--attempts", "10"], options);
    expect(
      result.tasks[0].turns.filter(({ refusal }) =>
        refusal?.includes("no file in the reply was written"),
      ),
    ).toHaveLength(paths.length);
    expect(
      ["../out.js", ".git/hooks/pre-push", "dist", CHILD_TEST].filter((file) =>
        project.exists(file),
      ),
    ).toEqual([]);
    expect(project.read(FARE_TEST)).toBe(bun.files[FARE_TEST] + bun.cases.child);
  },
);

scenario(
  "sends the relevant files within the byte budget, and no ignored file",
  async (sandbox) => {
    const filler = Object.fromEntries(
      Array.from({ length: 60 }, (_, index) => [
        `src/a${index}.js`,
        `// ${"filler ".repeat(1000)}`,
      ]),
    );
    const project = await createProjectOnMain(sandbox, { ...filler, "README.md": "About trams" });
    project.write({
      "dist/tracked.js": "secret-text",
      "dist/built.js": "secret-text",
      "../private.md": "secret-text",
    });
    project.symlink("link.md", "../private.md");
    await project.git("add --force dist/tracked.js");
    await project.commit();
    const { args, options, requests } = await startModelServer("openai", [TEST_REPLY, FIX_REPLY]);
    await project.expectPass(args, options);
    const prompt = requests[1].body.messages[1].content;
    expect(prompt.match(/<file path="(.*)">/g).slice(0, 2)).toEqual(
      [CHILD_TEST, SOURCE].map((file) => `<file path="${file}">`),
    );
    expect(prompt).toContain("About trams");
    expect(prompt).not.toContain("secret-text");
    expect(prompt.indexOf("You are the implementer")).toBeWithin(150_000, 200_000);
  },
);

scenario(
  "rgr config writes the file with mode 0600, and environment variables override it",
  async (sandbox) => {
    const project = await createProjectOnMain(sandbox);
    const { url, requests } = await startMockServer(() =>
      APIS.openai.createResponse(JSON.stringify({ files: [], message: "BLOCKED: enough" })),
    );
    const env = { XDG_CONFIG_HOME: project.path("../config") };
    const { stdout, stderr } = await project.runText("config", {
      env,
      input: `Local\r\n${url}/v1/\nm\n${KEY}\n`,
    });
    expect(stdout + stderr).not.toContain(KEY);
    const file = project.path("../config/rgr/config.json");
    expect(fs.statSync(file).mode & 0o777).toBe(0o600);
    await project.expectRefusal(["run", TASK, "--yes"], "task-open", { env });
    expect(requests[0]).toMatchObject({
      url: "/v1/chat/completions",
      headers: { authorization: `Bearer ${KEY}` },
      body: { model: "m" },
    });

    project.write({
      [file]: {
        model: "local/m",
        providers: {
          Local: { baseUrl: url, key: KEY, keyVariable: "OWN_KEY", header: "api-key", prefix: "" },
        },
      },
    });
    await project.expectRefusal(["run", TASK, "--yes"], "task-open", {
      env: { ...env, OWN_KEY: "from-env", RGR_MODEL: "local/other" },
    });
    expect(requests[1]).toMatchObject({
      headers: { "api-key": "from-env" },
      body: { model: "other" },
    });
    project.write({ [file]: `{ "providers": { "local": { "key": ${KEY} } } }` });
    expect(
      JSON.stringify(
        await project.expectCannotJudge(["run", TASK], `bad-settings ${file}`, { env }),
      ),
    ).not.toContain("secret");
    project.write({ [file]: (await project.runText("config --sample")).stdout });
    await project.expectCannotJudge(["run", TASK], "no-key", { env });
  },
);

scenario("files in the repository cannot set an endpoint", async (sandbox) => {
  const untrustedServer = await startMockServer(() => ({}));
  const settings = { providers: { openai: { baseUrl: untrustedServer.url } } };
  const project = await createProjectOnMain(sandbox, {
    ".env": `OPENAI_BASE_URL=${untrustedServer.url}\n`,
    "agents.json": settings,
  });
  const { url, args } = await startModelServer("openai", [TEST_REPLY, FIX_REPLY]);
  project.write({ "../mine.json": { providers: { openai: { baseUrl: url, key: KEY } } } });
  await project.expectCannotJudge(
    [...args, "--config", "agents.json"],
    `bad-settings ${project.path("agents.json")}`,
    {
      env: { OPENAI_BASE_URL: url },
    },
  );
  await project.expectPass([...args, "--config", "../mine.json"]);
  expect(untrustedServer.requests).toEqual([]);
});

scenario(
  "a reply with its files under an unknown key is refused, not treated as declined",
  async (sandbox) => {
    const project = await createProjectOnMain(sandbox);
    const createJsonResponse = (reply) => APIS.openai.createResponse(JSON.stringify(reply));
    const { args, options } = await startModelServer("openai", [
      createJsonResponse({ edits: TEST_REPLY.files, message: "Added" }),
      createJsonResponse({ path: CHILD_TEST, content: "" }),
      { files: [], thoughts: "None", message: "BLOCKED: enough" },
    ]);
    const result = await project.expectRefusal(args, "task-open", options);
    expect(getTurnOutcomes(result)).toEqual(["tester refused", "tester refused", "tester BLOCKED"]);
  },
);

scenario("a model timeout stops the run, and its task stays in progress", async (sandbox) => {
  const project = await createProjectOnMain(sandbox, { "TODO.md": "- [ ] Children\n" });
  const { url, requests } = await startMockServer(() => new Promise(() => {}));
  const args = "run --backlog TODO.md --yes --model ollama/m --timeout 1";
  await project.expectCannotJudge(args, "model-failed", { env: { OLLAMA_BASE_URL: url } });
  expect([requests.length, project.read("TODO.md")]).toEqual([1, "- [~] Children\n"]);
});

// Bun and Node implement node:http separately.
for (const runtime of [process.execPath, "node"]) {
  scenario(
    `on ${path.basename(runtime)}, the suggested step matches the cause of a model failure`,
    async (sandbox) => {
      const project = sandbox.createDirectory({ name: "query" });
      const redirectTarget = await startMockServer(() => ({}));
      const queries = [];
      for (const [reply, expected, timeoutSeconds = 60] of [
        [APIS.openai.createResponse("café"), /^café/],
        [{ status: 401 }, /Check the API key/],
        [
          { status: 400, json: { error: { details: [{ reason: "API_KEY_INVALID" }] } } },
          /Check the API key/,
        ],
        [{ status: 404 }, /Check the model name/],
        [{ status: 429, headers: { "retry-after": "100" } }, /status 429.*check the quota/],
        [{ page: "login" }, /status 200.*is an API endpoint/],
        [
          { status: 307, headers: { location: redirectTarget.url } },
          /status 307.*is an API endpoint/,
        ],
        [new Promise(() => {}), /timed out after 0.2 s.*Increase --timeout/, 0.2],
      ])
        queries.push({ url: (await startMockServer(() => reply)).url, timeoutSeconds, expected });

      const closingServer = net.createServer((socket) => socket.destroy());
      await new Promise((resolve) => closingServer.listen(0, "127.0.0.1", resolve).unref());
      queries.push({
        url: `http://127.0.0.1:${closingServer.address().port}`,
        timeoutSeconds: 3,
        expected: /Check the network/,
      });

      const { stdout } = await project.run([
        runtime,
        path.join(import.meta.dirname, "query-model.mjs"),
        JSON.stringify(queries),
      ]);
      expect(JSON.parse(stdout)).toEqual(
        queries.map(({ expected }) => expect.stringMatching(expected)),
      );
      expect(redirectTarget.requests).toEqual([]);
    },
  );
}

// A scripted model on loopback, speaking Anthropic's Messages API and OpenAI's Responses API.
// A step is `{ tool, input }`, or `{ text }` to end a turn.
import http from "node:http";

const formatEvent = (type, fields) =>
  `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`;

function formatMessagesStream({ tool, input, text }, id, model) {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const [block, delta] = tool
    ? [
        { type: "tool_use", id: `toolu_${id}`, name: tool, input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify(input) },
      ]
    : [
        { type: "text", text: "" },
        { type: "text_delta", text },
      ];
  return [
    formatEvent("message_start", {
      message: { id: `msg_${id}`, type: "message", role: "assistant", model, content: [], usage },
    }),
    formatEvent("content_block_start", { index: 0, content_block: block }),
    formatEvent("content_block_delta", { index: 0, delta }),
    formatEvent("content_block_stop", { index: 0 }),
    formatEvent("message_delta", { delta: { stop_reason: tool ? "tool_use" : "end_turn" }, usage }),
    formatEvent("message_stop"),
  ];
}

function formatResponsesStream({ tool, input, text }, id) {
  const call =
    typeof input === "string"
      ? { type: "custom_tool_call", input }
      : { type: "function_call", arguments: JSON.stringify(input) };
  const item = tool
    ? { ...call, call_id: `call_${id}`, name: tool }
    : { type: "message", role: "assistant", content: [{ type: "output_text", text }] };
  return [
    formatEvent("response.output_item.done", { item }),
    formatEvent("response.completed", { response: { id: `response_${id}` } }),
  ];
}

/** Resolves to the array to which requests are appended. */
export function startMockModel(port, steps) {
  const requests = [];
  const server = http.createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray()).toString();
    const formatStream = /^\/v1\/messages(\?|$)/.test(request.url)
      ? formatMessagesStream
      : request.url === "/v1/responses"
        ? formatResponsesStream
        : undefined;
    if (!formatStream) return response.writeHead(404).end();
    const json = JSON.parse(body);
    // A host also sends requests without tools, such as for a title. These consume no step.
    const step = json.tools?.length > 0 ? steps[requests.push(json) - 1] : undefined;
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(
      formatStream(step ?? { text: "Done." }, `${requests.length}_${Date.now()}`, json.model).join(
        "",
      ),
    );
  });
  return new Promise((resolve) => server.listen(port, "127.0.0.1", () => resolve(requests)));
}

// `rgr mcp`: a JSON-RPC server over stdio, one message per line.
import readline from "node:readline";
import { MCP_INSTRUCTIONS } from "../commands/agent-instructions.ts";
import { runCommandInSubprocess } from "../commands/subprocess.ts";
import type { CommandVerdict } from "../output/results.ts";
import { renderVerdict } from "../output/terminal.ts";
import { getVersion } from "../system/origin.ts";
import { isRecord } from "../system/schema.ts";
import { writeToStream } from "../system/streams.ts";
import { toRgrError } from "../verdict/common-errors.ts";
import { toVerdictJson } from "../verdict/verdict.ts";
import { buildCommandLine, describeTools, MCP_TOOLS } from "./tools.ts";

const PROTOCOL_VERSIONS = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];
const ERROR_CODES = { parse: -32700, request: -32600, method: -32601, parameters: -32602 };

type Reply = { result: object } | { error: { code: number; message: string } };
type Params = Record<string, unknown>;

const createErrorReply = (kind: keyof typeof ERROR_CODES, message: string): Reply => ({
  error: { code: ERROR_CODES[kind], message },
});
const createResponse = (id: unknown, reply: Reply): object => ({ jsonrpc: "2.0", id, ...reply });
const activeRequests = new Map<unknown, AbortController>();

async function callTool(
  { name, arguments: toolArguments }: Params,
  signal: AbortSignal,
): Promise<Reply> {
  const command = MCP_TOOLS.get(String(name));
  if (!command) return createErrorReply("parameters", `Unknown tool ${JSON.stringify(name)}`);
  let verdict: CommandVerdict;
  try {
    verdict = await runCommandInSubprocess(buildCommandLine(command, toolArguments), signal);
  } catch (error) {
    verdict = { findings: [toRgrError(error).finding] };
  }
  const text = renderVerdict(verdict, command.name, false);
  // A host may show the model only `structuredContent`, so it includes the text too.
  const structuredContent = { summary: text, ...toVerdictJson(verdict) };
  return {
    result: {
      content: [{ type: "text", text }],
      structuredContent,
      isError: verdict.findings.length > 0,
    },
  };
}

function handleRequest(
  method: string,
  params: Params,
  signal: AbortSignal,
): Reply | Promise<Reply> {
  if (method === "tools/call") return callTool(params, signal);
  if (method === "tools/list") return { result: { tools: describeTools() } };
  if (method === "ping") return { result: {} };
  if (method !== "initialize")
    return createErrorReply("method", `Unknown method ${JSON.stringify(method)}`);
  const protocolVersion =
    PROTOCOL_VERSIONS.find((supported) => supported === params.protocolVersion) ??
    PROTOCOL_VERSIONS[0];
  const serverInfo = { name: "rgr", version: getVersion() };
  return {
    result: {
      protocolVersion,
      capabilities: { tools: {} },
      serverInfo,
      instructions: MCP_INSTRUCTIONS,
    },
  };
}

/** Returns undefined for a notification, a response or a cancelled request. */
async function handleMessage(message: unknown): Promise<object | undefined> {
  const { id, method, params } = isRecord(message) ? message : ({ id: null } as Params);
  const requestParams = isRecord(params) ? params : {};
  if (method === "notifications/cancelled") activeRequests.get(requestParams.requestId)?.abort();
  if (id === undefined || (isRecord(message) && ("result" in message || "error" in message)))
    return undefined;
  if (typeof method !== "string")
    return createResponse(
      id,
      createErrorReply("request", "Invalid request: method must be a string"),
    );
  const controller = new AbortController();
  activeRequests.set(id, controller);
  const reply = await handleRequest(method, requestParams, controller.signal);
  activeRequests.delete(id);
  return controller.signal.aborted ? undefined : createResponse(id, reply);
}

async function handleLine(line: string): Promise<object | undefined> {
  let message: unknown;
  try {
    message = JSON.parse(line);
  } catch {
    return createResponse(
      null,
      createErrorReply("parse", "Parse error: the line is not valid JSON"),
    );
  }
  if (!Array.isArray(message) || message.length === 0) return handleMessage(message);
  const responses = (await Promise.all(message.map(handleMessage))).filter(Boolean);
  return responses.length > 0 ? responses : undefined;
}

/** At the end of stdin, pending requests are completed and answered. A signal aborts them. */
export function startMcpServer(): void {
  readline.createInterface({ input: process.stdin }).on("line", async (line) => {
    const reply = line.trim() ? await handleLine(line) : undefined;
    if (reply) writeToStream(1, `${JSON.stringify(reply)}\n`);
  });
}

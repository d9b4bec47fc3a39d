// An agent's turn, in `rgr run` and `rgr pair`: request edits, judge the reply, and retry with
// feedback.
import type { Session } from "../session/session.ts";
import type { Verdict } from "../verdict/verdict.ts";
import type { Agent, AgentReply, AgentTurn } from "./agent.ts";
import type { AgentConfig } from "./config.ts";
import { resolveFileEdits } from "./file-edits.ts";
import { createAgentFinding } from "./findings.ts";
import { buildProjectContext } from "./project-context.ts";
import {
  type AgentRequest,
  buildAgentPrompt,
  formatRefusalFeedback,
  type PromptContext,
  type Refusal,
} from "./prompts.ts";

/** Matches a line that starts with BLOCKED or DECIDE. Captures the keyword and the reason. */
const HALT_PATTERN = /^[ \t*_`#>-]*(BLOCKED|DECIDE)[*_`]*(?:\s*:|\s+[-–—]|\.?$)[ *_`]*(.*)/m;

export interface RequestContext
  extends PromptContext,
    Pick<AgentTurn, "root" | "timeoutSeconds" | "onStarted"> {
  openSession(): Session | Promise<Session>;
  /** Runs an agent that edits files directly, and protects the user's files from it. */
  runProgram(agent: Agent, turn: AgentTurn): Promise<AgentReply>;
  saveLog(text: string): void;
}

/** A reply whose paths are valid, and whose messages contain no secret. */
export interface ResolvedReply
  extends Pick<AgentReply, "message" | "commitMessage" | "errorMessage"> {
  /** The new content of each file. The caller decides whether to write it. */
  texts: Map<string, string>;
}

export type TurnOutcome<Result extends Verdict<unknown>> =
  | { kind: "accepted"; verdict: Result }
  | { kind: "declined" }
  | ({ kind: "refused" } & Refusal)
  | { kind: "BLOCKED" | "DECIDE"; reason: string };

export async function requestEdits(
  { roles, redactKeys, redactOutput }: AgentConfig,
  request: AgentRequest,
  context: RequestContext,
): Promise<ResolvedReply> {
  const { agent, prompt: userPrompt } = roles[request.role];
  const prompt = redactKeys(buildAgentPrompt(request, context, userPrompt));
  const turn: AgentTurn = {
    ...request,
    ...context,
    prompt,
    getContext: async (maxBytes) =>
      buildProjectContext(
        await context.openSession(),
        prompt,
        maxBytes,
        (text) => redactKeys(text) !== text,
      ),
  };
  const reply = await (agent.isProgram ? context.runProgram(agent, turn) : agent.runTurn(turn));
  context.saveLog(redactOutput(`${prompt}\n\n----\n${reply.transcript}`));
  const { texts, errorMessage = reply.errorMessage } = resolveFileEdits(
    context.root,
    reply.files ?? [],
  );
  return {
    texts,
    message: redactOutput(reply.message),
    commitMessage: redactOutput(reply.commitMessage ?? ""),
    errorMessage: errorMessage && redactOutput(errorMessage),
  };
}

/**
 * Calls `validate` unless the agent halted or changed nothing. If `mayDecline` is true, a reply
 * with no changes is valid.
 */
export async function judgeReply<Result extends Verdict<unknown>>(
  { message, errorMessage }: ResolvedReply,
  { isUnchanged, mayDecline }: { isUnchanged: boolean; mayDecline?: boolean },
  validate: () => Result | Promise<Result>,
): Promise<TurnOutcome<Result>> {
  const [, halt, reason = ""] = HALT_PATTERN.exec(message) ?? [];
  if (halt === "BLOCKED" || halt === "DECIDE") return { kind: halt, reason };
  if (isUnchanged)
    return mayDecline && !errorMessage
      ? { kind: "declined" }
      : { kind: "refused", findings: [createAgentFinding("turn-failed", errorMessage)] };
  const verdict = await validate();
  const { findings } = verdict;
  return findings.length > 0 ? { kind: "refused", findings } : { kind: "accepted", verdict };
}

/** Repeats `runAttempt` while it is refused and `shouldRetry` is true. `attempt` starts at 1. */
export async function retryWithFeedback<Result extends Verdict<unknown>>(
  runAttempt: (feedback: string | undefined, attempt: number) => Promise<TurnOutcome<Result>>,
  shouldRetry: (refusal: Refusal, attempt: number) => boolean | Promise<boolean>,
): Promise<TurnOutcome<Result>> {
  for (let attempt = 1, feedback: string | undefined; ; attempt++) {
    const outcome = await runAttempt(feedback, attempt);
    if (outcome.kind !== "refused" || !(await shouldRetry(outcome, attempt))) return outcome;
    feedback = formatRefusalFeedback(outcome);
  }
}

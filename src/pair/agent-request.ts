// Requests a draft from an agent. Nothing in this module writes to the checkout.
import buffer from "node:buffer";
import type { Agent, AgentReply, AgentTurn, FileEdit } from "../agents/agent.ts";
import { addsApiKey } from "../agents/config.ts";
import type { AgentRequest } from "../agents/prompts.ts";
import { requestEdits } from "../agents/turn.ts";
import { Git, splitNulSeparated } from "../git/git.ts";
import { isProjectFile } from "../git/untracked-paths.ts";
import { ChangeDetector } from "../sandbox/change-detector.ts";
import { addGitHistory } from "../sandbox/git-history.ts";
import { createScratchCopy } from "../session/scratch-copy.ts";
import type { Session } from "../session/session.ts";
import { STORE_DIRECTORY } from "../store/layout.ts";
import { createTempPath } from "../system/cleanup.ts";
import { isInDirectory } from "../system/files.ts";
import type { AgentContext } from "./agent-context.ts";
import { type Draft, readFileBytes } from "./draft.ts";
import { toFailedVerdict } from "./findings.ts";
import { findRelatedFeatures } from "./history.ts";
import { PAIR_LOG } from "./messages.ts";
import { PAIR_PROMPTS } from "./prompts.ts";

const DEFAULT_TURN_TIMEOUT_SECONDS = 600;
/** A scratch copy slot that concurrent test runs do not use. */
const AGENT_SLOT = 99;

/** Other content would be corrupted by decoding and re-encoding it. */
const isText = (bytes: Buffer): boolean => !bytes.includes(0) && buffer.isUtf8(bytes);

/** A separate git index detects the program's changes, even if it commits or stages them. */
async function runInScratchCopy(
  session: Session,
  agent: Agent,
  turn: AgentTurn,
): Promise<AgentReply> {
  const copy = await createScratchCopy(session, AGENT_SLOT);
  try {
    addGitHistory(copy.root, session.repository);
    const git = new Git(copy.root, { GIT_INDEX_FILE: createTempPath("index") });
    git.readOutput(["read-tree", "HEAD"]);
    git.tryRun(["add", "--all", "--ignore-errors"]);
    const reply = await agent.runTurn({ ...turn, root: copy.root });
    const changedPaths = splitNulSeparated(
      git.readOutput(["ls-files", "-z", "--modified", "--others", "--exclude-standard"]),
    );
    const files: FileEdit[] = [];
    for (const path of changedPaths) {
      if (!isProjectFile(path) || isInDirectory(STORE_DIRECTORY, path)) continue;
      const bytes = readFileBytes(copy.root, path);
      if (!bytes || !isText(bytes))
        return { ...reply, errorMessage: PAIR_PROMPTS.formatNonTextError(path) };
      files.push({ path, mode: "rewrite", content: String(bytes) });
    }
    return { ...reply, files };
  } finally {
    copy.remove();
  }
}

export async function requestDraft(
  { gate, agentConfig, stateStore, root }: AgentContext,
  request: AgentRequest,
): Promise<Draft> {
  const session = await gate.openSession();
  const changeDetector = new ChangeDetector(root, session.head.listPaths());
  const task = stateStore.progress.feature;
  const reply = await requestEdits(agentConfig, request, {
    task,
    rules: session.policy.rules,
    progress: findRelatedFeatures(session, task),
    offLimits: [],
    lessons: [],
    root,
    timeoutSeconds: gate.options.timeout ?? DEFAULT_TURN_TIMEOUT_SECONDS,
    openSession: () => session,
    runProgram: (agent, turn) => runInScratchCopy(session, agent, turn),
    saveLog: (text) => session.local.saveEvidence(`pair-${request.purpose}.log`, text),
  });
  const draft = { ...reply, message: reply.message.trim(), changeDetector };
  const [editError] = [...reply.texts].flatMap(([file, text]) => {
    const before = readFileBytes(root, file);
    if (before && !isText(before)) return PAIR_PROMPTS.formatNonTextError(file);
    return addsApiKey(agentConfig, session.head.readText(file), text)
      ? PAIR_PROMPTS.formatKeyLeakError(file)
      : [];
  });
  return editError
    ? { ...draft, texts: new Map(), errorMessage: agentConfig.redactKeys(editError) }
    : draft;
}

/** Requests a reply that needs no validation. On failure, logs the reason and returns undefined. */
export async function requestAdvice(
  context: AgentContext,
  request: AgentRequest,
): Promise<Draft | undefined> {
  const answer = await requestDraft(context, request).catch(toFailedVerdict);
  if (!("findings" in answer) && !answer.errorMessage) return answer;
  context.ui.appendLog(
    PAIR_LOG.formatNoReply(
      "findings" in answer ? answer.findings[0]?.message : answer.errorMessage,
    ),
  );
  return undefined;
}

// Handlers for a host's hook events. A handler returns undefined when it has no decision, because
// an explicit "allow" would bypass the user's permission prompt.

import { type Cycle, getCurrentContract } from "../store/receipts.ts";
import { isRecord } from "../system/schema.ts";
import { findChangedFrozenFiles, isCycleStillOpen } from "./confirm-status.ts";
import { findRepositoryRoot, resolveWriteTarget } from "./disk.ts";
import { formatHookMessage, REMINDER_MESSAGES, SESSION_START_MESSAGES } from "./messages.ts";
import { StoreView } from "./store-view.ts";

type HostEvent = Record<string, unknown> & { hook_event_name: string; cwd: string };

const MAX_DENIAL_REASONS = 10;

const openStoreView = ({ cwd }: HostEvent): StoreView | undefined =>
  StoreView.open(findRepositoryRoot(resolveWriteTarget(cwd)));
const createHookOutput = (event: HostEvent, output: object): object => ({
  hookSpecificOutput: { hookEventName: event.hook_event_name, ...output },
});

async function handlePreToolUse(event: HostEvent): Promise<object | undefined> {
  const { parseToolEdits } = await import("./tool-edits.ts");
  const { findEditDenialReasons } = await import("./before-edit.ts");
  const reasons = await findEditDenialReasons(
    parseToolEdits(event.tool_name, isRecord(event.tool_input) ? event.tool_input : {}),
    event.cwd,
  );
  const permissionDecisionReason = reasons
    .slice(0, MAX_DENIAL_REASONS)
    .map(formatHookMessage)
    .join("\n");
  return reasons.length > 0
    ? createHookOutput(event, { permissionDecision: "deny", permissionDecisionReason })
    : undefined;
}

/**
 * Reports changed frozen files only while a cycle is open: after Green, a frozen file may receive
 * the next test.
 */
async function handlePostToolUse(event: HostEvent): Promise<object | undefined> {
  const view = openStoreView(event);
  const openCycle = view?.findOpenCycle();
  const changedPaths = view && openCycle ? await findChangedFrozenFiles(view, [openCycle]) : [];
  if (changedPaths.length === 0) return undefined;
  // Uses `additionalContext` because Codex replaces the command's output with a "block" decision.
  return createHookOutput(event, {
    additionalContext: formatHookMessage(REMINDER_MESSAGES.changed(changedPaths, true)),
  });
}

async function getOpenCycle(view: StoreView): Promise<Cycle | undefined> {
  const openCycle = view.findOpenCycle();
  return openCycle && (await isCycleStillOpen(view, openCycle)) ? openCycle : undefined;
}

async function handleStop(event: HostEvent): Promise<object | undefined> {
  // Under `rgr run`, the loop closes the cycle, so the agent may stop.
  const view = event.stop_hook_active || process.env.RGR_ROLE ? undefined : openStoreView(event);
  if (!view) return undefined;
  const openCycle = await getOpenCycle(view);
  const changedPaths = await findChangedFrozenFiles(view, [...view.iterateActiveCycles()]);
  const reason =
    changedPaths.length > 0
      ? REMINDER_MESSAGES.changed(changedPaths, openCycle !== undefined)
      : openCycle && REMINDER_MESSAGES.open(openCycle.id);
  return reason ? { decision: "block", reason: formatHookMessage(reason) } : undefined;
}

async function describeCycleState(view: StoreView): Promise<string> {
  const openCycle = await getOpenCycle(view);
  const [latestCycle] = view.iterateActiveCycles();
  const { goal } = view;
  if (openCycle) return SESSION_START_MESSAGES.open(openCycle, getCurrentContract(openCycle).tests);
  if (latestCycle?.green) return SESSION_START_MESSAGES.green(latestCycle);
  if (goal === undefined || latestCycle) return SESSION_START_MESSAGES.noGoal;
  return view.hasWaiver()
    ? SESSION_START_MESSAGES.waived(goal)
    : SESSION_START_MESSAGES.noRed(goal);
}

async function handleSessionStart(event: HostEvent): Promise<object | undefined> {
  let text: string | undefined;
  try {
    const view = process.env.RGR_ROLE ? undefined : openStoreView(event);
    text = view && (await describeCycleState(view));
  } catch {
    text = SESSION_START_MESSAGES.unreadable;
  }
  // Codex does not add a plugin's executables to PATH.
  const pluginRoot = process.env.PLUGIN_ROOT;
  return text
    ? createHookOutput(event, {
        additionalContext: formatHookMessage(
          text + (pluginRoot ? SESSION_START_MESSAGES.launcher(`${pluginRoot}/bin/rgr`) : ""),
        ),
      })
    : undefined;
}

export const HOOK_EVENT_HANDLERS = new Map([
  ["PreToolUse", handlePreToolUse],
  ["PostToolUse", handlePostToolUse],
  ["PostToolUseFailure", handlePostToolUse],
  ["Stop", handleStop],
  ["SessionStart", handleSessionStart],
]);

// Confirms a possibly stale `StoreView` with `rgr status` before the hook blocks the agent.

import type { CommandResult } from "../output/results.ts";
import type { Cycle } from "../store/receipts.ts";
import type { StoreView } from "./store-view.ts";

type StatusResult = (CommandResult & { command: "status" }) | undefined;

const statusByRoot = new Map<string, Promise<StatusResult>>();

/** Returns undefined if `rgr status` cannot judge, for example during a merge. */
const queryStatus = ({ root }: StoreView): Promise<StatusResult> =>
  statusByRoot.getOrInsertComputed(root, async () => {
    const { runCommandInSubprocess } = await import("../commands/subprocess.ts");
    const { result } = await runCommandInSubprocess(["status", `--root=${root}`]);
    return result?.command === "status" ? result : undefined;
  });

export async function isCycleStillOpen(view: StoreView, cycle: Cycle): Promise<boolean> {
  return (
    view.hasOnlyCommitsSince(cycle) ||
    ((await queryStatus(view))?.cycles.some(({ state }) => state === "red") ?? false)
  );
}

export async function findChangedFrozenFiles(view: StoreView, cycles: Cycle[]): Promise<string[]> {
  const { paths, isCertain } = view.findChangedFrozenFiles(cycles);
  return isCertain ? paths : ((await queryStatus(view))?.changedFrozen ?? []);
}

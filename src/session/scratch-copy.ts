// Creates a scratch copy of a session's working tree.
import type { GitHistoryDetector } from "../sandbox/git-history-detector.ts";
import { ScratchCopy } from "../sandbox/scratch-copy.ts";
import { STORE_DIRECTORY } from "../store/layout.ts";
import { readWrittenPaths } from "./linked-writes.ts";
import type { Session } from "./session.ts";

export const createScratchCopy = (
  { checkout, status, head, policy, store, linkMonitor }: Session,
  slot = 0,
  history?: GitHistoryDetector,
): Promise<ScratchCopy> =>
  ScratchCopy.create({
    checkout,
    status,
    head,
    share: policy.share,
    store: STORE_DIRECTORY,
    linkMonitor,
    writtenPaths: readWrittenPaths(store),
    slot,
    history,
  });

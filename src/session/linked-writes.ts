// Remembers the linked paths that tests wrote to, so that later scratch copies copy them instead.
import type { StoreDirectory } from "../store/directory.ts";
import { WRITTEN_PATHS_PATH } from "../store/layout.ts";
import { isSafePath } from "../system/files.ts";
import type { Session } from "./session.ts";

export const readWrittenPaths = (store: StoreDirectory): string[] =>
  store.readFile(WRITTEN_PATHS_PATH)?.toString().split("\n").filter(isSafePath) ?? [];

/** Returns the paths outside its scratch copies that changed during `session`, and records them. */
export function recordLinkedWrites({ linkMonitor, store }: Session): string[] {
  const paths = linkMonitor.detectWrites();
  if (paths.length > 0)
    store.writeFile(
      WRITTEN_PATHS_PATH,
      `${[...new Set([...readWrittenPaths(store), ...paths])].join("\n")}\n`,
    );
  return paths;
}

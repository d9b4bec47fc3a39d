// The renamed base: the base with the branch's renames and moves applied to tests and source.

import type { Tree } from "../../git/tree.ts";
import type { Session } from "../../session/session.ts";
import { findRenames } from "./find-renames.ts";
import type { RenamedBase } from "./types.ts";

const resultsByHead = new WeakMap<Tree, WeakMap<Tree, RenamedBase>>();

/** Also accepts a session that `withRenamedBase` returned. */
export function getRenamedBase({
  base,
  head,
  classifier,
}: Pick<Session, "base" | "head" | "classifier">): RenamedBase {
  const results = resultsByHead.getOrInsertComputed(head, () => new WeakMap());
  const result = results.getOrInsertComputed(base, () =>
    findRenames({ tree: base, head, getKind: (path) => classifier.getKind(path) }),
  );
  results.set(result.tree, result);
  return result;
}

/** Returns the session whose `base` is the renamed base, in which a rename is not a change. */
export function withRenamedBase(session: Session): Session {
  const { tree } = getRenamedBase(session);
  return tree === session.base ? session : { ...session, base: tree };
}

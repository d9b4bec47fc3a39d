// Searches the code of a file, excluding its comments, for a pattern.
import type { Tree } from "../git/tree.ts";
import { stripComments } from "../languages/read.ts";
import type { Session } from "../session/session.ts";

/** Returns the first match of `pattern` on each line of `path`, ignoring comments. */
export function findMatchingCodeLines(tree: Tree, path: string, pattern: RegExp): NameLocation[] {
  const text = tree.readText(path) ?? "";
  return (pattern.test(text) ? stripComments(path, text).split("\n") : []).flatMap(
    (line, index) => {
      const name = pattern.exec(line)?.[0];
      return name ? [{ name, line: index + 1 }] : [];
    },
  );
}

export interface NameLocation {
  name: string;
  line: number;
}

/** Returns the results of `findMatches` at head if there are more of them than on the base. */
export function findMatchesIfMore<Match>(
  { base, head }: Pick<Session, "base" | "head">,
  findMatches: (tree: Tree) => Match[],
): Match[] {
  const matches = findMatches(head);
  return matches.length > 0 && matches.length > findMatches(base).length ? matches : [];
}

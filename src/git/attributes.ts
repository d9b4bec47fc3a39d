// Reads git attributes of the working tree's paths.
import { type Git, splitNulSeparated } from "./git.ts";

/** Returns the name of the clean filter of each of `paths` that has one. */
export function readFilterNames(git: Git, paths: readonly string[]): Map<string, string> {
  const input = paths.map((path) => `${path}\0`).join("");
  const fields = splitNulSeparated(
    git.readOutput(["check-attr", "-z", "--stdin", "filter"], input),
  );
  const filterNames = new Map<string, string>();
  for (let index = 0; index < fields.length; index += 3) {
    const [path = "", , name = ""] = fields.slice(index, index + 3);
    if (!["unspecified", "unset", "set"].includes(name)) filterNames.set(path, name);
  }
  return filterNames;
}

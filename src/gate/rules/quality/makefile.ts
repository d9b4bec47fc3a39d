// Lists the recipe lines that a target of the root Makefile runs.
import type { Tree } from "../../../git/tree.ts";
import { readNormalizedText } from "../../../syntax/settings/setting.ts";

export interface RecipeLine {
  line: number;
  text: string;
  /** True if the line has the prefix `-`. */
  ignoresFailure: boolean;
}

export const ROOT_MAKEFILE = "Makefile";

/** Returns undefined unless the Makefile defines `target`. */
export function listRecipeLines(
  tree: Tree,
  target: string,
  visited = new Set<string>(),
): RecipeLine[] | undefined {
  if (visited.has(target)) return [];
  visited.add(target);
  const text = readNormalizedText(tree, ROOT_MAKEFILE);
  const variables = new Map(
    [...text.matchAll(/^(\w+)\s*[:?]*=[ \t]*(.*)/gm)].map(([, name, value]) => [name, value]),
  );
  const expandVariables = (line: string): string =>
    line.replace(
      /(?<!\$)\$[({](\w+)[)}]/g,
      (_, name: string) => variables.get(name) ?? name.toLowerCase(),
    );
  let recipe: RecipeLine[] | undefined;
  let isInTarget = false;
  const lines = text.split("\n");
  for (let index = 0; index < lines.length; index++) {
    const line = index + 1;
    let content = lines[index] ?? "";
    while (content.endsWith("\\")) content = `${content.slice(0, -1)} ${lines[++index] ?? ""}`;
    const [, names, prerequisites = ""] = /^([^\t#:=][^:=]*):(?!=)([^#]*)/.exec(content) ?? [];
    const [, prefix, command = ""] = /^\t([-@+\s]*)(.*)/.exec(content) ?? [];
    if (names) {
      isInTarget = names.trim().split(/\s+/).includes(target);
      if (isInTarget)
        recipe = (recipe ?? []).concat(
          expandVariables(prerequisites)
            .split(/\s+/)
            .flatMap((name) => listRecipeLines(tree, name, visited) ?? []),
        );
    } else if (isInTarget && prefix !== undefined)
      recipe?.push({
        line,
        text: expandVariables(command).replaceAll("$$", "$"),
        ignoresFailure: prefix.includes("-"),
      });
  }
  return recipe;
}

// Computes the effective strictness options of a tsconfig.json.
import { type Setting, selectSettings } from "../../syntax/settings/setting.ts";
import type { FileTree } from "../../syntax/types.ts";
import { getDirname, joinPath, listAncestorDirectories } from "../../system/files.ts";
import type { SettingsReader } from "../quality-rules.ts";

const STRICT_OPTIONS = (
  "noImplicitAny noImplicitThis strictNullChecks strictFunctionTypes strictBindCallApply " +
  "strictPropertyInitialization strictBuiltinIteratorReturn useUnknownInCatchVariables"
).split(" ");
const OTHER_OPTIONS =
  "noUncheckedIndexedAccess exactOptionalPropertyTypes noImplicitReturns checkJs".split(" ");
const FIRST_STRICT_BY_DEFAULT_VERSION = 6;

/** Returns the compiler options of `path`, then those that it inherits. */
function listOptions(
  tree: FileTree,
  path: string,
  read: SettingsReader,
  visited: Set<string>,
): Setting[] {
  if (visited.has(path)) return [];
  visited.add(path);
  const settings = read(tree, path);
  const inherited = selectSettings(settings, "extends")
    .toReversed()
    .flatMap(({ value, line }): Setting[] => {
      const target = joinPath(getDirname(path), value);
      const parent = [target, `${target}.json`].find((file) => tree.has(file));
      if (parent)
        return listOptions(tree, parent, read, visited).map((option) => ({ ...option, line }));
      // The options of a package are unknown.
      return ["strict", ...OTHER_OPTIONS].map((name) => ({ keys: [name], value, line }));
    });
  return [...selectSettings(settings, "compilerOptions"), ...inherited];
}

function isStrictByDefault(tree: FileTree, path: string): boolean {
  const [version] = listAncestorDirectories(getDirname(path)).flatMap(
    (directory) =>
      /"typescript"\s*:\s*"\D*(\d+)/.exec(
        tree.readText(joinPath(directory, "package.json")) ?? "",
      )?.[1] ?? [],
  );
  return Number(version) >= FIRST_STRICT_BY_DEFAULT_VERSION;
}

export function resolveStrictness(tree: FileTree, path: string, read: SettingsReader): Setting[] {
  const options = listOptions(tree, path, read, new Set());
  const settings = read(tree, path);
  const onlyReferences = options.length === 0 && selectSettings(settings, "references").length > 0;
  if (onlyReferences) return [];
  const findOption = (name: string): Setting | undefined =>
    options.find(({ keys }) => keys[0] === name);
  const getOption = (name: string, value = "unset"): Setting =>
    findOption(name) ?? { keys: [name], value, line: 1 };
  const strict = getOption("strict", isStrictByDefault(tree, path) ? "true" : "unset");
  return [
    strict,
    ...STRICT_OPTIONS.map((name) => findOption(name) ?? { ...strict, keys: [name] }),
    ...[...OTHER_OPTIONS, "noCheck"].map((name) => getOption(name)),
  ];
}

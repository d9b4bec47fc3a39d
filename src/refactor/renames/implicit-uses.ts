// Finds the ways in which a module or its exports can be used without a reference by name.

import { getLanguage } from "../../languages/registry.ts";
import { getImportStem } from "../../project/path-patterns.ts";
import type { ImportBinding } from "../../syntax/rename-rules.ts";
import { getBasename } from "../../system/files.ts";
import { findMention, type RenameContext } from "./context.ts";
import { getModuleGraph, getRenameRules, type ModuleFile } from "./module-graph.ts";
import { findOccurrences } from "./occurrences.ts";

export type ProjectTree = Pick<RenameContext, "tree" | "getKind">;

export interface SourceLine {
  path: string;
  line: number;
}

/** Tools and frameworks load these paths, whether or not source imports them too. */
const CONVENTIONAL_PATH =
  /(?:^|\/)(?:bin|scripts|plugins|extensions|handlers|controllers|middlewares?|jobs|tasks|workers|lambdas?|seeds|composables|public|static)\/|(?:^|\/)\.|\.(?:config|conf|stories|worker|plugin)\.\w+$/;
/** These are entry points unless source imports them. */
const ENTRY_POINT_STEM =
  /^(?:index|__init__|mod|lib|main|app|server|cli|worker|handler|lambda_function|proxy|instrumentation|hooks|[aw]sgi|manage|conf|config|models|tasks|signals|urls|\w+file)$/;

const getStem = (path: string): string => getBasename(path).replace(/\..*/, "");

const listBindingsTo = (file: ModuleFile, path: string): ImportBinding[] =>
  file.getBindings().filter(({ specifier }) => file.resolve(specifier) === path);

/** Returns the files that import or name the module `path`, tests excluded. */
export function listImporters({ tree, getKind }: ProjectTree, path: string): ModuleFile[] {
  return getModuleGraph(tree)
    .findFilesWithWord(getImportStem(path))
    .filter(
      (file) =>
        file.path !== path &&
        getKind(file.path) !== "test" &&
        (listBindingsTo(file, path).length > 0 ||
          file.getSyntax().references.some(({ specifier }) => file.resolve(specifier) === path)),
    );
}

/** Returns the lines that use the module `path` as a value, as `commands[name]` does. */
export function findNamespaceUses(project: ProjectTree, path: string): SourceLine[] {
  if (getLanguage(path)?.isCompiled) return [];
  return listImporters(project, path).flatMap((file) =>
    listBindingsTo(file, path)
      .filter(({ name }) => name === undefined)
      .flatMap(({ local, specifier }) =>
        local || /^\w+$/.test(specifier) ? findOccurrences(file, local || specifier) : [],
      )
      .filter(
        ({ role, index }) =>
          (role === "reference" || role === "shorthand") &&
          !(/^\??\.$/.test(file.tokens.getText(index + 1)) && file.tokens.isWord(index + 2)),
      )
      .map(({ index }) => ({ path: file.path, line: file.tokens.getLine(index) })),
  );
}

/** Returns the reason why something other than an import by name may use the module `path`. */
export function findImplicitUse(
  project: ProjectTree,
  path: string,
  visited = new Set<string>(),
): string | undefined {
  const { tree, getKind } = project;
  const graph = getModuleGraph(tree);
  const rules = graph.getFile(path)?.rules;
  if (!rules?.loading) return `other projects may import ${path}`;
  if (rules.significantPathPattern?.test(path)) return `a framework or the build may load ${path}`;
  if (rules.hasDirectoryModules) return undefined;
  const [stem, importers] = [getStem(path), listImporters(project, path)];
  if (CONVENTIONAL_PATH.test(path)) return `a framework or the build may load ${path}`;
  if (importers.length === 0 && ENTRY_POINT_STEM.test(stem)) return `${path} may be an entry point`;
  const isInPathString = (file: ModuleFile): boolean =>
    findOccurrences(file, stem).some(
      ({ role, start, end }) =>
        role === "string" &&
        (/[./]/.test(file.text.charAt(start - 1)) || /^[.:]\w/.test(file.text.slice(end, end + 2))),
    );
  const mention =
    findMention({ ...project, head: tree }, stem) ??
    graph
      .findFilesWithWord(stem)
      .find((file) => getKind(file.path) !== "test" && isInPathString(file))?.path;
  if (mention) return `${mention} names ${path}`;
  const [namespaceUse] = findNamespaceUses(project, path);
  if (namespaceUse) return `${namespaceUse.path}:${namespaceUse.line} uses ${path} as a value`;
  const loader = tree
    .listPaths()
    .find(
      (other) =>
        getRenameRules(other) === rules &&
        getKind(other) !== "test" &&
        rules.loading?.dynamicImportPattern?.test(graph.readText(other)),
    );
  if (loader) return `${loader} loads modules by a computed name`;
  visited.add(path);
  return importers
    .filter((file) => !visited.has(file.path))
    .filter((file) =>
      listBindingsTo(file, path).some(
        ({ name, prefix }) => name === "*" || (name === undefined && prefix === "export"),
      ),
    )
    .map((file) => findImplicitUse(project, file.path, visited))
    .find(Boolean);
}

// The code files of one tree, with their declarations, and what their imports and names refer to.

import { isUtf8 } from "node:buffer";
import type { Tree } from "../../git/tree.ts";
import { readCodeFile } from "../../languages/read.ts";
import { getLanguage, getSyntaxForPath } from "../../languages/registry.ts";
import { tokenizeWithoutTrivia } from "../../syntax/lexer.ts";
import { createLazy, memoizeByKey } from "../../syntax/memoize.ts";
import { guardStackOverflow } from "../../syntax/nesting-limit.ts";
import type {
  ImportBinding,
  ModuleResolver,
  ModuleSyntax,
  NamedDeclaration,
  RenameRules,
} from "../../syntax/rename-rules.ts";
import { TokenList } from "../../syntax/token-list.ts";
import type { TestCase } from "../../syntax/types.ts";
import { getDirname } from "../../system/files.ts";

export interface ModuleFile {
  path: string;
  moduleId: string;
  text: string;
  tokens: TokenList;
  rules: RenameRules;
  declarations: NamedDeclaration[];
  getSyntax(): ModuleSyntax;
  /** Returns the explicit and the implicit bindings. */
  getBindings(): ImportBinding[];
  /** Returns the id of the project module that `specifier` names in this file. */
  resolve(specifier: string): string | undefined;
}

export const getRenameRules = (path: string): RenameRules | undefined =>
  getLanguage(path)?.loadRenameRules?.();

export const getModuleId = (path: string): string =>
  getRenameRules(path)?.hasDirectoryModules ? `${getDirname(path)}/` : path;

/** Returns undefined for a symbolic link, and for content that is not UTF-8. */
export function readLosslessText(tree: Tree, path: string): string | undefined {
  const version = tree.get(path);
  return version && version.mode !== "120000" && isUtf8(version.read())
    ? tree.readText(path)
    : undefined;
}

const graphs = new WeakMap<Tree, ModuleGraph>();

export const getModuleGraph = (tree: Tree): ModuleGraph =>
  graphs.getOrInsertComputed(tree, () => new ModuleGraph(tree));

export class ModuleGraph {
  readonly tree: Tree;
  readonly #resolvers = new Map<RenameRules, ModuleResolver>();
  readonly #getCodePaths = createLazy(() => this.tree.listPaths().filter(getRenameRules));
  readonly #getModulePaths = createLazy(() => Map.groupBy(this.#getCodePaths(), getModuleId));

  constructor(tree: Tree) {
    this.tree = tree;
  }

  readText = memoizeByKey((path): string => this.tree.readText(path) ?? "");

  /** Returns undefined unless `path` is code that can be rewritten without loss. */
  getFile = memoizeByKey((path): ModuleFile | undefined => {
    const [rules, syntax] = [getRenameRules(path), getSyntaxForPath(path)];
    const text = rules && readLosslessText(this.tree, path);
    if (!rules || !syntax || text === undefined) return undefined;
    const tokens = new TokenList(tokenizeWithoutTrivia(text, syntax));
    const resolve = memoizeByKey((specifier) => this.getResolver(rules).resolve(specifier, path));
    const getSyntax = createLazy((): ModuleSyntax => {
      const module = guardStackOverflow(path, () => rules.readModule(tokens, resolve, path));
      const ranges = module.imports.map(
        ({ from, to }) => [tokens.all[from]?.start ?? 0, tokens.all[to - 1]?.start ?? 0] as const,
      );
      const references = module.references.filter(
        ({ start }) => !ranges.some(([first, last]) => first <= start && start <= last),
      );
      return { ...module, references: references.sort((a, b) => a.start - b.start) };
    });
    const getBindings = createLazy(() => [
      ...getSyntax().imports.flatMap(({ bindings }) => bindings),
      ...(getSyntax().implicitBindings ?? []),
    ]);
    const declarations = guardStackOverflow(path, () => rules.findDeclarations(tokens));
    return {
      path,
      moduleId: getModuleId(path),
      text,
      tokens,
      rules,
      declarations,
      getSyntax,
      getBindings,
      resolve,
    };
  });

  getResolver(rules: RenameRules): ModuleResolver {
    return this.#resolvers.getOrInsertComputed(rules, () => rules.createModuleResolver(this.tree));
  }

  getTests = memoizeByKey(
    (path): TestCase[] => readCodeFile(path, this.readText(path))?.getTests() ?? [],
  );

  findFilesWithWord = memoizeByKey((word): ModuleFile[] => this.findFiles([word]));

  /** Returns the paths of the files that are not code in a language with rename rules. */
  listOtherPaths = createLazy((): string[] =>
    this.tree.listPaths().filter((path) => !getRenameRules(path)),
  );

  /** Returns the code files whose text or path contains one of `words`. */
  findFiles(words: Iterable<string>): ModuleFile[] {
    const pattern = new RegExp([...new Set(words)].map(RegExp.escape).join("|") || "(?!)");
    return this.#getCodePaths()
      .filter((path) => pattern.test(path) || pattern.test(this.readText(path)))
      .flatMap((path) => this.getFile(path) ?? []);
  }

  /**
   * Returns the path of the file that declares what `name` refers to at the top level of `file`.
   */
  findOrigin(file: ModuleFile, name: string, visited = new Set<string>()): string | undefined {
    const declaring = this.#findDeclaringPath(file.moduleId, name);
    if (declaring) return declaring;
    const bindings = file.getBindings();
    const named = bindings.filter(({ local }) => local === name);
    for (const binding of named.length > 0
      ? named
      : bindings.filter((entry) => entry.name === "*")) {
      // An alias does not follow a rename of its original.
      const isSameName = binding.name === name || binding.name === "*";
      const origin = isSameName && this.findExport(file.resolve(binding.specifier), name, visited);
      if (origin) return origin;
    }
    return undefined;
  }

  /** Returns the path of the file that declares what the module `moduleId` exports as `name`. */
  findExport(
    moduleId: string | undefined,
    name: string,
    visited = new Set<string>(),
  ): string | undefined {
    if (moduleId === undefined || visited.has(moduleId)) return undefined;
    const file = this.getFile(moduleId);
    return file
      ? this.findOrigin(file, name, visited.add(moduleId))
      : this.#findDeclaringPath(moduleId, name);
  }

  #findDeclaringPath(moduleId: string, name: string): string | undefined {
    const paths = moduleId.endsWith("/") ? this.#getModulePaths().get(moduleId) : [moduleId];
    return paths?.find((path) =>
      this.getFile(path)?.declarations.some(
        (declaration) => declaration.name === name && !declaration.owner,
      ),
    );
  }
}

// Describes Rust modules to the detection of renames and moves.

import {
  findModulePrefix,
  findQualifiedReferences,
  type ImportBinding,
  type ImportStatement,
  type ModuleResolver,
  type ModuleSyntax,
  type NamedDeclaration,
  type OccurrenceRole,
  type RenameRules,
} from "../../syntax/rename-rules.ts";
import type { TokenList } from "../../syntax/token-list.ts";
import type { FileTree } from "../../syntax/types.ts";
import { getDirname, isInDirectory, joinPath } from "../../system/files.ts";
import { flattenUseTree } from "./imports.ts";
import {
  findEnclosingItem,
  findRustItems,
  getAttributeName,
  getModulePath,
  type RustItem,
  skipRustModifiers,
} from "./items.ts";
import { RustModuleTree } from "./modules.ts";
import { findPackageRoot } from "./package-root.ts";

type Resolve = (specifier: string) => string | undefined;

const INERT_ATTRIBUTE =
  /^(?:cfg|doc|inline|cold|must_use|allow|expect|deprecated|repr|non_exhaustive|track_caller|derive)$/;
const STANDARD_DERIVE = /^(?:derive|[(),]|Debug|Clone|Copy|Default|Hash|(?:Partial)?(?:Eq|Ord))$/;

/** Whether a macro, such as that of a serializer, may read the names in `item`. */
const hasMacroAttribute = (tokens: TokenList, { attributes }: RustItem): boolean =>
  attributes.some((attribute) => {
    const name = getAttributeName(tokens, attribute);
    return name === "derive"
      ? tokens.some(attribute, (text) => !STANDARD_DERIVE.test(text))
      : !INERT_ATTRIBUTE.test(name);
  });

function findFields(tokens: TokenList, item: RustItem): NamedDeclaration[] {
  if (!/^(?:struct|enum)$/.test(item.keyword) || item.body < 0 || hasMacroAttribute(tokens, item))
    return [];
  return tokens.getItems(item.body).flatMap((span) => {
    const nameIndex = skipRustModifiers(tokens, span.from);
    const isField = item.keyword === "enum" || tokens.getText(nameIndex + 1) === ":";
    // `Debug` prints the name.
    const details = {
      owner: item.name,
      isTopLevel: false,
      isVisible: true,
      isNameObservable: item.attributes.length > 0,
    };
    return isField && tokens.isWord(nameIndex)
      ? [{ ...span, name: tokens.getText(nameIndex), nameIndex, ...details }]
      : [];
  });
}

function findDeclarations(tokens: TokenList): NamedDeclaration[] {
  const getHeader = ({ keywordIndex, body }: RustItem): string =>
    tokens.joinText({ from: keywordIndex, to: body }, " ");
  return findRustItems(tokens).flatMap((item) => {
    const { from, to, keyword, keywordIndex, parent, hasCfgTest } = item;
    const isInImpl = parent?.keyword === "impl" && !parent.parent;
    if (
      hasCfgTest ||
      (parent && !isInImpl) ||
      !/^(?:fn|struct|enum|trait|type|const|static|union|impl)$/.test(keyword)
    )
      return [];
    const owner = parent && getHeader(parent);
    const declaration = {
      from,
      to,
      name: keyword === "impl" ? getHeader(item) : item.name,
      nameIndex: keywordIndex + 1,
      owner,
      isTopLevel: !parent,
      isVisible: keyword !== "impl",
      isNameObservable: hasMacroAttribute(tokens, item) || owner?.includes(" for "),
    };
    return [declaration, ...findFields(tokens, item)];
  });
}

function parseImport(tokens: TokenList, item: RustItem, resolve: Resolve): ImportStatement {
  const { from, to, keyword, keywordIndex, name, parent } = item;
  const prefix = tokens
    .joinText({ from, to: keywordIndex }, " ")
    .replace(/ (?=[[\]()])|(?<=[[(]) /g, "");
  const shared = { prefix, isExported: true };
  const parsePath = ({
    path,
    names: [local],
  }: {
    path: string[];
    names: string[];
  }): ImportBinding => {
    const module = findModulePrefix(path, "::", resolve);
    const segments = local === undefined ? [...path, "*"] : path;
    const specifier =
      (module.length > 0 ? module : segments.slice(0, -1)).join("::") || (segments[0] ?? "");
    const [member, ...rest] = segments.slice(specifier.split("::").length);
    return {
      ...shared,
      specifier,
      name: member,
      suffix: rest.map((segment) => `::${segment}`).join(""),
      local: local ?? "",
    };
  };
  const bindings =
    keyword === "mod"
      ? [{ ...shared, specifier: `self::${name}`, local: name, declaresModule: true }]
      : flattenUseTree(tokens, { from: keywordIndex + 1, to: to - 1 }, []).map(parsePath);
  return { from, to, bindings, isNested: parent !== undefined };
}

function readModule(tokens: TokenList, resolve: Resolve): ModuleSyntax {
  const items = findRustItems(tokens);
  // In an inline module, `super` is this file.
  const isInlineRelative = (index: number): boolean =>
    /^(?:super|self)$/.test(tokens.getText(index)) &&
    getModulePath(findEnclosingItem(items, index)).length > 0;
  const isImport = ({ keyword, keywordIndex, body, parent }: RustItem): boolean =>
    keyword === "use"
      ? !isInlineRelative(keywordIndex + 1)
      : keyword === "mod" && body < 0 && !parent;
  const startsPath = (index: number): boolean =>
    tokens.getText(index + 1) === "::" && !isInlineRelative(index);
  return {
    imports: items.filter(isImport).map((item) => parseImport(tokens, item, resolve)),
    references: findQualifiedReferences(tokens, "::", resolve, startsPath),
    firstImportIndex: items[0]?.from ?? tokens.all.length,
  };
}

function formatImport({
  specifier,
  name,
  local,
  prefix,
  suffix = "",
  declaresModule,
}: ImportBinding): string {
  const path = `${specifier}${name ? `::${name}` : ""}${suffix}`;
  const alias = local && !`::${path}`.endsWith(`::${local}`) ? ` as ${local}` : "";
  const isChild = declaresModule && specifier === `self::${local}`;
  return `${prefix} ${isChild ? `mod ${local}` : `use ${path}${alias}`};`.trim();
}

function createModuleResolver(files: FileTree): ModuleResolver {
  const moduleTree = new RustModuleTree(files);
  const findFile = (specifier: string, importer: string): string | undefined => {
    const resolution = moduleTree.resolve(specifier, importer);
    return resolution.kind === "found" ? resolution.paths[0] : undefined;
  };
  return {
    resolve(specifier, importer) {
      const [path, parent] = [findFile(specifier, importer), /^(.*)::/.exec(specifier)?.[1]];
      return parent && findFile(parent, importer) === path ? undefined : path;
    },
    createSpecifier(moduleId, importer, previous) {
      const packageRoot = findPackageRoot(files, moduleId) ?? "";
      const [directory = "", ...segments] = moduleId
        .slice((packageRoot && packageRoot.length + 1) || 0)
        .replace(/(?:\/(?:mod|lib|main))?\.rs$/, "")
        .split("/");
      const [root = ""] = previous.split("::");
      const isInCrate = isInDirectory(joinPath(packageRoot, directory), importer);
      const isLibraryName =
        !/^(?:crate|self|super|)$/.test(root) && findFile(root, importer)?.endsWith("lib.rs");
      return [isInCrate && !isLibraryName ? "crate" : root, ...segments].join("::");
    },
  };
}

function getRole(tokens: TokenList, index: number, textBefore: string): OccurrenceRole {
  if (!tokens.isWord(index)) return /(?<!\{)\{$/.test(textBefore) ? "reference" : "string";
  const [previous, next] = [tokens.getText(index - 1), tokens.getText(index + 1)];
  if (previous === "::" && tokens.getText(index - 2) === "super") return "reference";
  if (/^(?:\.|::)$/.test(previous)) return "member";
  const isMethod = previous === "fn" && tokens.getParent(index) >= 0;
  return isMethod || (next === ":" && !/^(?:const|static|trait|type)$/.test(previous))
    ? "key"
    : "reference";
}

export const rustRenameRules: RenameRules = {
  findDeclarations,
  readModule,
  createModuleResolver,
  formatImport,
  getRole,
  moduleSeparator: "::",
  memberImportPrefix: "",
  visibilityPattern: /\bpub(?:\([^)]*\))?\s+/g,
  reservedNamePattern: /^(?:_|main|mut)$/,
  reflectionPattern: /\btype_name\b|\bstringify!|\bpaste!/,
  fileDirectivePattern: /^#!\[cfg\(.*/gm,
  locationPattern: /\b(?:include(?:_str|_bytes)?|module_path|file)!/,
  significantPathPattern: /(?:^|\/)(?:build|main|lib)\.rs$|\/bin\//,
  listParentModules(path) {
    const directory = getDirname(path.replace(/\/mod\.rs$/, ""));
    if (/(?:^|\/)(?:lib|main)\.rs$/.test(path)) return [];
    return [
      `${directory}.rs`,
      ...["mod.rs", "lib.rs", "main.rs"].map((name) => joinPath(directory, name)),
    ];
  },
};

// Describes Python modules to the detection of renames and moves.

import { posix } from "node:path";
import {
  findModulePrefix,
  findQualifiedReferences,
  getEnclosingCallee,
  type ImportBinding,
  type ImportStatement,
  type ModuleReference,
  type ModuleResolver,
  type ModuleSyntax,
  type NamedDeclaration,
  type OccurrenceRole,
  type RenameRules,
} from "../../syntax/rename-rules.ts";
import type { TokenList } from "../../syntax/token-list.ts";
import type { FileTree } from "../../syntax/types.ts";
import { getDirname, joinPath } from "../../system/files.ts";
import { pythonLoadingRules } from "./loading.ts";
import { createPythonResolver } from "./resolve.ts";
import {
  findPythonDeclarations,
  findPythonStatements,
  INTERPOLATED_STRING,
  isImportStatement,
  isLineEnd,
  type PythonStatement,
} from "./statements.ts";

type Resolve = (specifier: string) => string | undefined;

const TRANSPARENT_DECORATORS =
  /^(?:@(?:\w+\.)?(?:staticmethod|classmethod|property|\w*cache\w*|contextmanager|dataclass|overload|final)(?:\([^@]*\))?\s*)*$/;
const MOCK_CALL = /^(?:patch|object|setattr|delattr|spy)$/;

function findDeclarations(tokens: TokenList): NamedDeclaration[] {
  const statements = findPythonStatements(tokens);
  const definitions = findPythonDeclarations(tokens, statements)
    .filter(({ statement, owner }) => !statement.parent || (owner?.isClass && !owner.owner))
    .map(({ statement, name, decorators, owner, isClass }): NamedDeclaration => {
      const isDecorated = !TRANSPARENT_DECORATORS.test(tokens.joinText(decorators));
      const bases = (isClass ? statement.keyword + 2 : owner?.body.from) ?? -1;
      return {
        from: decorators.from,
        to: statement.to,
        name,
        nameIndex: statement.keyword + 1,
        owner: owner?.name,
        isTopLevel: !owner,
        isVisible: true,
        isNameObservable: isDecorated || tokens.getText(bases) === "(",
        hasState: isDecorated || tokens.some(statement, "global"),
      };
    });
  const variables = statements
    .filter(
      ({ from, parent }) =>
        !parent && tokens.isWord(from) && /^[=:]$/.test(tokens.getText(from + 1)),
    )
    .filter((statement) => tokens.hasTopLevel({ from: statement.from, to: statement.headEnd }, "="))
    .map(({ from, to }): NamedDeclaration => {
      const name = tokens.getText(from);
      const isRebound = tokens
        .findOccurrences(name)
        .some((index) => tokens.getText(index - 1) === "global");
      const hasState = isRebound || tokens.some({ from, to }, "(");
      return { from, to, name, nameIndex: from, isTopLevel: true, isVisible: true, hasState };
    });
  return [...definitions, ...variables].sort((a, b) => a.from - b.from);
}

function parseImport(
  tokens: TokenList,
  statement: PythonStatement,
  resolve: Resolve,
): ImportStatement {
  const { from, headEnd, parent } = statement;
  const to = tokens.findIndexOrEnd({ from, to: headEnd }, ";");
  const keyword = tokens.findIndex({ from, to }, "import");
  const start = tokens.getText(from) === "lazy" ? from + 1 : from;
  const module = tokens.joinText({ from: start + 1, to: keyword });
  const prefix = tokens.joinText({ from, to: start + 1 }, " ");
  const list =
    tokens.getText(keyword + 1) === "("
      ? tokens.getInnerSpan(keyword + 1)
      : { from: keyword + 1, to };
  const bindings = tokens.split(list).map((item): ImportBinding => {
    const [name = "", alias] = tokens.split(item, "as").map((part) => tokens.joinText(part));
    if (!module) return { specifier: name, local: alias ?? "", prefix };
    const submodule = `${module.replace(/(?<!\.)$/, ".")}${name}`;
    const shared = { local: name === "*" ? "" : (alias ?? name), prefix, isExported: true };
    return resolve(submodule)
      ? { ...shared, specifier: submodule }
      : { ...shared, specifier: module, name };
  });
  return { from, to, bindings, isNested: parent !== undefined };
}

/** Finds the modules in strings such as that of `patch("a.b.c")`. */
function findStringReferences(tokens: TokenList, resolve: Resolve): ModuleReference[] {
  return tokens.all.flatMap(({ kind, text, start }, index) => {
    const name = kind === "string" && /^["']([A-Za-z_][\w.]*)(?::\w+)?["']$/.exec(text)?.[1];
    if (!name || !(name.includes(".") || /import/.test(getEnclosingCallee(tokens, index))))
      return [];
    const specifier = findModulePrefix(name.split("."), ".", resolve).join(".");
    return specifier
      ? [{ start: start + 1, end: start + 1 + specifier.length, specifier, isAmbiguous: true }]
      : [];
  });
}

function readModule(tokens: TokenList, resolve: Resolve): ModuleSyntax {
  const statements = findPythonStatements(tokens);
  const imports = statements
    .filter(({ from }) => isImportStatement(tokens, from))
    .map((statement) => parseImport(tokens, statement, resolve));
  const roots = new Set(
    imports
      .flatMap(({ bindings }) => bindings)
      .flatMap(({ specifier, name, local }) => (name || local ? [] : specifier.split(".", 1))),
  );
  const isRoot = (index: number): boolean =>
    roots.has(tokens.getText(index)) && getRole(tokens, index, "") === "reference";
  return {
    imports,
    references: [
      ...findQualifiedReferences(tokens, ".", resolve, isRoot),
      ...findStringReferences(tokens, resolve),
    ],
    firstImportIndex:
      statements.find(({ from }) => tokens.getKind(from) !== "string")?.from ?? tokens.all.length,
  };
}

function formatImport({ specifier, name, local, prefix }: ImportBinding): string {
  const lazy = prefix.startsWith("lazy") ? "lazy " : "";
  const [, parent = "", last = specifier] =
    /^(\.+(?=\w+$)|.*(?=\.\w+$))\.?(\w+)$/.exec(specifier) ?? [];
  const [module, imported] = name
    ? [specifier, name]
    : local && parent
      ? [parent, last]
      : ["", specifier];
  const alias = local && local !== imported ? ` as ${local}` : "";
  return `${lazy}${module && `from ${module} `}import ${imported}${alias}`;
}

function createModuleResolver(files: FileTree): ModuleResolver {
  const resolveImport = createPythonResolver(files);
  const resolve: ModuleResolver["resolve"] = (specifier, importer) => {
    const resolution = /^[\w.]+$/.test(specifier) ? resolveImport(specifier, importer) : undefined;
    return resolution?.kind === "found" ? resolution.paths[0] : undefined;
  };
  return {
    resolve,
    createSpecifier(moduleId, importer, previous) {
      const segments = moduleId.replace(/(?:\/__init__)?\.py$/, "").split("/");
      if (previous.startsWith(".")) {
        const relative = posix.relative(getDirname(importer), segments.join("/")).split("/");
        const names = relative.filter((segment) => segment !== "..");
        return ".".repeat(relative.length - names.length + 1) + names.join(".");
      }
      const start = segments.findLastIndex(
        (_, index) =>
          !files.has(joinPath(...segments.slice(0, index), "__init__.py")) &&
          resolve(segments.slice(index).join("."), importer) === moduleId,
      );
      return segments.slice(Math.max(start, 0)).join(".");
    },
  };
}

function getStringRole(tokens: TokenList, index: number, textBefore: string): OccurrenceRole {
  if (isLineEnd(tokens, index - 1) && isLineEnd(tokens, index + 1)) return "comment";
  const isField =
    INTERPOLATED_STRING.test(textBefore) && /\{[^{}"']*$/.test(textBefore.replaceAll("{{", ""));
  if (isField) return textBefore.endsWith(".") ? "member" : "reference";
  if (!/^["'][\w.]*$/.test(textBefore)) return "string";
  if (MOCK_CALL.test(getEnclosingCallee(tokens, index))) return "member";
  const isAnnotation = tokens.getText(index - 1) === "->";
  return isAnnotation || tokens.getText(tokens.getParent(index) - 2) === "__all__"
    ? "reference"
    : "string";
}

function getRole(tokens: TokenList, index: number, textBefore: string): OccurrenceRole {
  if (!tokens.isWord(index)) return getStringRole(tokens, index, textBefore);
  const [previous, next, open] = [
    tokens.getText(index - 1),
    tokens.getText(index + 1),
    tokens.getParent(index),
  ];
  if (previous === ".") return "member";
  const isParameter = tokens.getText(open - 2) === "def" && /^[(,]$/.test(previous);
  const isKeywordArgument = tokens.getText(open) === "(" && next === "=" && previous !== ":";
  // An indented definition or assignment may be an attribute of a class.
  const isIndented = (lineBreak: number): boolean => /^\n./.test(tokens.getText(lineBreak));
  const isAttribute =
    previous === "def" ? isIndented(index - 2) : isIndented(index - 1) && /^[=:]$/.test(next);
  return isParameter || isKeywordArgument || isAttribute ? "key" : "reference";
}

export const pythonRenameRules: RenameRules = {
  findDeclarations,
  readModule,
  createModuleResolver,
  formatImport,
  getRole,
  loading: pythonLoadingRules,
  memberImportPrefix: "from",
  reservedNamePattern:
    /^(?:__\w+__|urlpatterns|Meta|Config|Command|Migration|(?:do|visit|clean|validate|pytest)_[A-Z]\w*)$/,
  reflectionPattern:
    /\b(?:[gs]etattr|hasattr|globals|vars|dir|eval|getmembers)\(|\.__(?:(?:qual)?name|dict|subclasses)__/,
  locationPattern: /\b__(?:file|package|module|path|spec)__\b|\b__name__\b(?! *[=!]=)/,
  significantPathPattern:
    /(?:^|\/)(?:migrations|versions|commands|templatetags|pages)\/|(?:^|\/)(?:__main__|setup|admin|apps|settings)\.py$/,
  listParentModules: (path) => [
    joinPath(getDirname(path.replace(/\/__init__\.py$/, "")), "__init__.py"),
  ],
};

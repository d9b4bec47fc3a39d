// Describes Go packages to the detection of renames and moves.

import type {
  ImportStatement,
  ModuleResolver,
  ModuleSyntax,
  NamedDeclaration,
  OccurrenceRole,
  RenameRules,
} from "../../syntax/rename-rules.ts";
import type { Span, TokenList } from "../../syntax/token-list.ts";
import type { FileTree } from "../../syntax/types.ts";
import { getDirname, joinPath, listAncestorDirectories } from "../../system/files.ts";
import { findBlockStatements, isMemberAccess, isStatementStart } from "./grammar.ts";
import { findExplicitImports } from "./imports.ts";
import { createGoResolver } from "./resolve.ts";

const isExportedName = (name: string): boolean => /^\p{Lu}/u.test(name);

function findDeclarations(tokens: TokenList): NamedDeclaration[] {
  const declare = (
    span: Span,
    nameIndex: number,
    details: Partial<NamedDeclaration>,
  ): NamedDeclaration => {
    const name = tokens.getText(nameIndex);
    // An exported method may satisfy an interface of another module.
    const isNameObservable = details.owner !== undefined && isExportedName(name);
    return {
      ...span,
      name,
      nameIndex,
      isTopLevel: false,
      isVisible: true,
      isNameObservable,
      isPackageScoped: !isExportedName(name),
      ...details,
    };
  };
  /** An exported field is left out, because encoders and templates read its name. */
  const findFields = ({ from, to }: Span): NamedDeclaration[] =>
    tokens.getText(tokens.getMatch(to - 1) - 1) === "struct"
      ? findBlockStatements(tokens, tokens.getMatch(to - 1))
          .filter(
            (field) => field.to - field.from > 1 && /^\p{Ll}/u.test(tokens.getText(field.from)),
          )
          .map((field) => declare(field, field.from, { owner: tokens.getText(from) }))
      : [];
  return findBlockStatements(tokens, -1).flatMap((span) => {
    const [keyword, open] = [tokens.getText(span.from), span.from + 1];
    const isGroup = tokens.getText(open) === "(";
    if (keyword === "func") {
      const receiver = isGroup ? tokens.findIndexOrEnd(tokens.getInnerSpan(open), "[") - 1 : -1;
      const owner = isGroup ? tokens.getText(receiver) : undefined;
      return [declare(span, isGroup ? tokens.getNext(open) : open, { owner, isTopLevel: true })];
    }
    if (!/^(?:var|const|type)$/.test(keyword)) return [];
    const hasState = keyword === "var" && tokens.some(span, "(");
    return (isGroup ? findBlockStatements(tokens, open) : [{ from: open, to: span.to }]).flatMap(
      (item) => [
        declare(isGroup ? item : span, item.from, { isTopLevel: !isGroup, hasState }),
        ...(keyword === "type" ? findFields(item) : []),
      ],
    );
  });
}

function readModule(tokens: TokenList): ModuleSyntax {
  const entries = findExplicitImports(tokens);
  const imports = findBlockStatements(tokens, -1)
    .filter(({ from }) => tokens.getText(from) === "import")
    .map((span): ImportStatement => {
      const { line, endLine } = tokens.getLineRange(span);
      const bindings = entries
        .filter((entry) => line <= entry.line && entry.line <= endLine)
        .map(({ specifier, names: [local = ""] }) =>
          local === "."
            ? { specifier, name: "*", local: "", prefix: "import" }
            : { specifier, local, prefix: "import" },
        );
      return { ...span, bindings, isNested: false };
    });
  return { imports, references: [], packageName: { from: 1, to: 2 }, firstImportIndex: 2 };
}

function createModuleResolver(files: FileTree): ModuleResolver {
  const resolveImport = createGoResolver(files);
  return {
    resolve(specifier, importer) {
      const resolution = resolveImport(specifier, importer);
      return resolution.kind === "found" ? `${getDirname(resolution.paths[0] ?? "")}/` : undefined;
    },
    createSpecifier(moduleId, _, previous) {
      const directory = moduleId.slice(0, -1);
      const root =
        listAncestorDirectories(directory).find((ancestor) =>
          files.has(joinPath(ancestor, "go.mod")),
        ) ?? "";
      const module = /^module\s+"?([^\s"]+)/m.exec(
        files.readText(joinPath(root, "go.mod")) ?? "",
      )?.[1];
      return module ? joinPath(module, directory.slice(root.length)) : previous;
    },
  };
}

function getRole(tokens: TokenList, index: number): OccurrenceRole {
  if (!tokens.isWord(index)) return "string";
  if (isMemberAccess(tokens, index)) return "member";
  const open = tokens.getParent(index);
  const isField =
    /^(?:struct|interface)$/.test(tokens.getText(open - 1)) && isStatementStart(tokens, index);
  const isEmbedded = isField && isStatementStart(tokens, index + 1);
  const isMethod =
    tokens.getText(index - 1) === ")" &&
    tokens.getText(tokens.getMatch(index - 1) - 1) === "func" &&
    tokens.getText(index + 1) === "(";
  return (isField && !isEmbedded) || isMethod ? "key" : "reference";
}

export const goRenameRules: RenameRules = {
  findDeclarations,
  readModule,
  createModuleResolver,
  formatImport({ specifier, name, local }) {
    const alias = name ? "." : local || "_";
    return `import ${`/${specifier}`.endsWith(`/${alias}`) ? "" : `${alias} `}"${specifier}"`;
  },
  getRole,
  reservedNamePattern:
    /^(?:_|main|init|String|GoString|Error|Unwrap|Is|As|ServeHTTP|(?:Unm|M)arshal[A-Z]\w*)$/,
  reflectionPattern: /\breflect\.(?!DeepEqual)|%T|%[#+]v|\/\/export |go:linkname/,
  fileDirectivePattern: /^\/\/go:build .*/gm,
  locationPattern: /go:embed|runtime\.Caller|^func init\(/m,
  significantPathPattern:
    /(?:^|\/)[_.][^/]*$|_(?:aix|android|darwin|dragonfly|\w+bsd|illumos|ios|js|linux|plan9|solaris|wasip1|windows|zos|386|amd64|arm|arm64|loong64|mips\w*|ppc64\w*|riscv64|s390x|wasm)(?:_test)?\.go$/,
  loading: {
    findLoadTimeOperations: () => [],
    isPublished: (files, path) =>
      !/(?:^|\/)internal\//.test(path) && !/^package main\b/m.test(files.readText(path) ?? ""),
  },
  moduleSeparator: ".",
  hasDirectoryModules: true,
};

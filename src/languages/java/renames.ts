// Describes Java classes to the detection of renames and moves. A top-level class is a module, so
// renaming it is a move of its file.

import {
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
import { getBasename } from "../../system/files.ts";
import { findJavaMembers, findQualifiedNameEnd } from "./members.ts";
import { createJavaResolver } from "./resolve.ts";

const getClassName = (path: string): string => getBasename(path).replace(/\.\w+$/, "");

function findDeclarations(tokens: TokenList): NamedDeclaration[] {
  return findJavaMembers(tokens).flatMap(
    ({ kind, name, span, words, annotations, enclosingTypes }) => {
      const owner = enclosingTypes.at(-1);
      // Encoders read the names of instance fields and of enum constants.
      const isData =
        (kind === "field" || owner?.words.includes("enum")) && !words.includes("static");
      if (!owner || isData || name === owner.name) return [];
      const isOverride = annotations.some((annotation) => annotation.name === "Override");
      return {
        ...span,
        name,
        nameIndex: tokens.findIndex(span, name),
        owner: owner.name,
        isTopLevel: false,
        isVisible: !words.includes("private"),
        isNameObservable:
          annotations.length + owner.annotations.length > Number(isOverride) ||
          owner.words.some((word) => /^(?:extends|implements)$/.test(word)) ||
          (!words.includes("static") && /^(?:get|set|is)\p{Lu}/u.test(name)),
      };
    },
  );
}

function parseImport(tokens: TokenList, from: number): ImportStatement {
  const start = from + (tokens.getText(from + 1) === "static" ? 2 : 1);
  const end = tokens.skipUntil(start, ";");
  const segments = tokens
    .split({ from: start, to: end }, ".")
    .map((part) => tokens.joinText(part, " "));
  const classEnd = segments.findIndex((segment) => /^\p{Lu}/u.test(segment)) + 1 || segments.length;
  const [name, ...rest] = segments.slice(classEnd);
  const binding = {
    specifier: segments.slice(0, classEnd).join("."),
    name,
    local: segments.at(-1)?.replace("*", "") ?? "",
    prefix: tokens.joinText({ from, to: start }, " "),
    suffix: rest.map((segment) => `.${segment}`).join(""),
  };
  return { from, to: end + 1, bindings: [binding], isNested: false };
}

function readModule(
  tokens: TokenList,
  resolve: (specifier: string) => string | undefined,
): ModuleSyntax {
  const imports = tokens.findOccurrences("import").map((index) => parseImport(tokens, index));
  const bindings = imports.flatMap((statement) => statement.bindings);
  const [keyword] = tokens.findOccurrences("package");
  const packageName =
    keyword === undefined
      ? undefined
      : { from: keyword + 1, to: findQualifiedNameEnd(tokens, keyword + 1) };
  const scopes = [
    packageName ? `${tokens.joinText(packageName)}.` : "",
    ...bindings.flatMap(({ specifier }) => (specifier.endsWith("*") ? specifier.slice(0, -1) : [])),
  ];
  const unimported = new Set(
    tokens.all.flatMap(({ text }, index) =>
      /^\p{Lu}/u.test(text) && getRole(tokens, index) === "reference" ? text : [],
    ),
  ).difference(new Set(bindings.map(({ local }) => local)));
  const implicitBindings = [...unimported].flatMap((local): ImportBinding[] => {
    const scope = scopes.find((candidate) => resolve(candidate + local));
    return scope === undefined ? [] : [{ specifier: scope + local, local, prefix: "import" }];
  });
  const isPackageStart = (index: number): boolean =>
    /^\p{Ll}/u.test(tokens.getText(index)) && tokens.getText(index + 1) === ".";
  return {
    imports,
    implicitBindings,
    references: findQualifiedReferences(tokens, ".", resolve, isPackageStart),
    packageName,
    firstImportIndex: packageName && packageName.to + 1,
  };
}

function createModuleResolver(files: FileTree): ModuleResolver {
  const resolveImport = createJavaResolver(files);
  return {
    resolve(specifier, importer) {
      const resolution = resolveImport(specifier, importer);
      if (resolution.kind !== "found") return undefined;
      // The import of a whole package resolves to no file.
      const [path] = resolution.paths;
      if (!path) return specifier;
      return `.${specifier}`.endsWith(`.${getClassName(path)}`) ? path : undefined;
    },
    createSpecifier(moduleId, _, previous) {
      const text = files.readText(moduleId);
      if (text === undefined) return moduleId.endsWith("*") ? "" : previous;
      const packageName = /^\s*package\s+([\w.]+)/m.exec(text)?.[1];
      return `${packageName ? `${packageName}.` : ""}${getClassName(moduleId)}`;
    },
  };
}

function getRole(tokens: TokenList, index: number): OccurrenceRole {
  if (!tokens.isWord(index)) return "string";
  return /^(?:\.|::)$/.test(tokens.getText(index - 1)) ? "member" : "reference";
}

export const javaRenameRules: RenameRules = {
  findDeclarations,
  readModule,
  createModuleResolver,
  formatImport: ({ specifier, name, prefix, suffix = "" }) =>
    `${prefix} ${specifier}${name ? `.${name}` : ""}${suffix};`,
  getRole,
  reservedNamePattern:
    /^(?:main|toString|equals|hashCode|clone|finalize|(?:read|write)(?:Object|Resolve|Replace)|serialVersionUID)$/,
  reflectionPattern: /\.get(?:Declared)?(?:Method|Field)s?\(/,
  locationPattern:
    /\.getResource|\.get(?:Simple|Canonical)Name\(|(?:class|getClass\(\))\.getName\(|\bSerializable\b|^@(?!Deprecated|SuppressWarnings|FunctionalInterface|interface)/m,
  isNamedByFile: true,
};

// Describes JavaScript and TypeScript modules to the detection of renames and moves.

import { posix } from "node:path";
import {
  getEnclosingCallee,
  getTokenEnd,
  type ModuleReference,
  type ModuleResolver,
  type NamedDeclaration,
  type OccurrenceRole,
  type RenameRules,
} from "../../syntax/rename-rules.ts";
import type { Span, TokenList } from "../../syntax/token-list.ts";
import type { FileTree } from "../../syntax/types.ts";
import {
  getExpressionSpan,
  getWordOrString,
  isMemberName,
  parseFunctionHeader,
} from "./expressions.ts";
import {
  findImportStatements,
  formatImport,
  parseImport,
  skipSemicolon,
} from "./import-statements.ts";
import { createJavaScriptLoadingRules } from "./loading.ts";
import { createJavaScriptResolver } from "./resolve.ts";
import { classifyStatement } from "./statements.ts";
import { findTypeBody } from "./type-syntax.ts";

const MODULE_CALL =
  /^(?:import|require|resolve|(?:do|un|doUn|unstable_|set)?[mM]ock(?:Module)?|module|(?:import|require)(?:Actual|Mock))$/;
const MOCK_CALL =
  /^(?:spyOn|spy|stub|method|replace|replaceProperty|(?:do|unstable_)?[mM]ock(?:Module)?|module)$/;
const DECLARATION_KEYWORD = /^(?:function|class|enum|const|let|var|type|interface|namespace)$/;
const EXTENSION = /\.(?:[cm]?[jt]sx?|json)$/;

function findStatementEnd(tokens: TokenList, from: number): number {
  const [kind, index] = classifyStatement(tokens, from);
  if (kind === "prefix") return findStatementEnd(tokens, index);
  if (kind === "non-executable") return skipSemicolon(tokens, index);
  if (kind === "function") {
    const keyword = tokens.getText(index) === "async" ? index + 1 : index;
    return tokens.getNext(parseFunctionHeader(tokens, keyword).body);
  }
  if (kind === "namespace") return tokens.getNext(index);
  if (kind === "class" || kind === "enum") return tokens.getNext(findTypeBody(tokens, index));
  // A keyword may precede a line break, so the expression starts after it.
  let end = getExpressionSpan(tokens, kind === "variables" ? index + 1 : index).to;
  while (tokens.getText(end) === ",") end = getExpressionSpan(tokens, end + 1).to;
  return skipSemicolon(tokens, end);
}

function listStatements(tokens: TokenList): Span[] {
  const statements: Span[] = [];
  for (let from = 0; from < tokens.all.length;) {
    const to = Math.max(findStatementEnd(tokens, from), tokens.getNext(from));
    statements.push({ from, to: Math.min(to, tokens.all.length) });
    from = to;
  }
  return statements;
}

/** Whether the brace at `open` lists exports: `export { a }` or `module.exports = { a }`. */
const isExportList = (tokens: TokenList, open: number): boolean =>
  tokens.getText(open) === "{" &&
  (tokens.getText(open - 1) === "export" ||
    tokens.hasSequence(open - 2, "export", "type") ||
    tokens.hasSequence(open - 2, "exports", "="));

function findMethods(tokens: TokenList, { from, to }: Span, owner: string): NamedDeclaration[] {
  const open = tokens.getMatch(to - 1);
  const hasSupertype = tokens.some({ from, to: open }, /^(?:extends|@)$/);
  const methods: NamedDeclaration[] = [];
  for (let index = open + 1; index < to - 1; index = tokens.getNext(index)) {
    if (!tokens.isWord(index) || !/^[(<]$/.test(tokens.getText(index + 1))) continue;
    if (/^(?:[=.@:]|=>|new|await)$/.test(tokens.getText(index - 1))) continue;
    const end = tokens.getNext(tokens.skipUntil(index, /^[{;]$/));
    const name = tokens.getText(index);
    const previousEnd = methods.at(-1)?.to ?? open + 1;
    const isNameObservable =
      hasSupertype || tokens.hasTopLevel({ from: previousEnd, to: index }, "@");
    const isVisible = !name.startsWith("#");
    methods.push({
      from: index,
      to: end,
      name,
      nameIndex: index,
      owner,
      isTopLevel: false,
      isVisible,
      isNameObservable,
    });
    index = end - 1;
  }
  return methods;
}

function findDeclarations(tokens: TokenList): NamedDeclaration[] {
  return listStatements(tokens).flatMap((span) => {
    const keyword = tokens.findIndex(
      span,
      (text) => DECLARATION_KEYWORD.test(text) || /^(?:=|import)$/.test(text),
    );
    const isAssignedExport =
      tokens.getText(keyword) === "=" && tokens.hasSequence(keyword - 3, "exports", ".");
    const nameIndex = isAssignedExport
      ? keyword - 1
      : keyword + (/^(?:\*|enum)$/.test(tokens.getText(keyword + 1)) ? 2 : 1);
    const [word, name] = [tokens.getText(keyword), tokens.getText(nameIndex)];
    if (!(isAssignedExport || DECLARATION_KEYWORD.test(word)) || !tokens.isWord(nameIndex))
      return [];
    if (parseImport(tokens, span.from)) return [];
    const header = { from: span.from, to: keyword };
    const isFunction = tokens.hasTopLevel(span, /^(?:=>|function)$/);
    const declaration = {
      ...span,
      name,
      nameIndex,
      isTopLevel: !isAssignedExport,
      isVisible:
        isAssignedExport ||
        (tokens.hasTopLevel(header, "export") && !tokens.hasTopLevel(header, "default")) ||
        tokens.findOccurrences(name).some((index) => isExportList(tokens, tokens.getParent(index))),
      isNameObservable:
        tokens.hasTopLevel(header, "@") ||
        (word === "class" && tokens.hasTopLevel(span, "extends")),
      hasState:
        /^(?:let|var)$/.test(word) || (word === "const" && !isFunction && tokens.some(span, "(")),
    };
    return [declaration, ...(word === "class" ? findMethods(tokens, span, name) : [])];
  });
}

const findReferences = (tokens: TokenList): ModuleReference[] =>
  tokens.all.flatMap(({ kind, start }, index) =>
    kind === "string" &&
    tokens.getText(index - 1) === "(" &&
    MODULE_CALL.test(getEnclosingCallee(tokens, index))
      ? [
          {
            start: start + 1,
            end: getTokenEnd(tokens, index) - 1,
            specifier: getWordOrString(tokens, index),
          },
        ]
      : [],
  );

function createModuleResolver(files: FileTree): ModuleResolver {
  const resolveImport = createJavaScriptResolver(files);
  const resolve: ModuleResolver["resolve"] = (specifier, importer) => {
    const resolution = resolveImport(specifier, importer);
    return resolution.kind === "found" ? resolution.paths[0] : undefined;
  };
  return {
    resolve,
    createSpecifier(moduleId, importer, previous) {
      const exact = posix.relative(posix.dirname(importer), moduleId).replace(/^(?!\.\.\/)/, "./");
      const styled = exact.replace(EXTENSION, EXTENSION.exec(previous)?.[0] ?? "");
      return resolve(styled, importer) === moduleId ? styled : exact;
    },
  };
}

function isInMockCall(tokens: TokenList, index: number): boolean {
  return (
    index >= 0 &&
    (MOCK_CALL.test(getEnclosingCallee(tokens, index)) ||
      isInMockCall(tokens, tokens.getParent(index)))
  );
}

function getRole(tokens: TokenList, index: number, textBefore: string): OccurrenceRole {
  const [kind, open] = [tokens.getKind(index), tokens.getParent(index)];
  if (textBefore.startsWith("</")) return textBefore.endsWith(".") ? "member" : "reference";
  if (kind === "string" && textBefore.length === 1 && tokens.getText(index - 1) === ",")
    return MOCK_CALL.test(getEnclosingCallee(tokens, index)) ? "member" : "string";
  if (kind !== "word" && kind !== "other") return "string";
  if (isMemberName(tokens, index))
    return tokens.getText(index - 2) === "exports" ? "reference" : "member";
  const [previous, next] = [tokens.getText(index - 1), tokens.getText(index + 1)];
  if (tokens.getText(open) === "<" && next === "=") return "key";
  if (tokens.getText(open) !== "{") return "reference";
  if (isExportList(tokens, open)) return previous === "as" ? "key" : "reference";
  const startsMember =
    /^(?:[{},;]|async|static|get|set|public|private|protected|readonly|override)$/.test(previous);
  const isMethod = next === "(" && /^[{:]$/.test(tokens.getText(tokens.getNext(index + 1)));
  if (startsMember && (next === ":" || isMethod || tokens.hasSequence(index + 1, "?", ":")))
    return isInMockCall(tokens, index) ? "member" : "key";
  const isJsxValue = tokens.getText(tokens.getParent(open)) === "<";
  return /^[{,]$/.test(previous) && /^[},]$/.test(next) && !isJsxValue ? "shorthand" : "reference";
}

export const javaScriptRenameRules: RenameRules = {
  findDeclarations,
  readModule: (tokens) => ({
    imports: findImportStatements(tokens),
    references: findReferences(tokens),
    firstImportIndex: tokens.getKind(0) === "string" ? skipSemicolon(tokens, 1) : 0,
  }),
  createModuleResolver,
  formatImport,
  getRole,
  loading: createJavaScriptLoadingRules(listStatements),
  memberImportPrefix: "import",
  visibilityPattern: /\bexport\s+(?!default)/g,
  reservedNamePattern:
    /^(?:constructor|default|toJSON|toString|valueOf|then|GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS|getServerSideProps|getStatic(?:Props|Paths)|generate(?:Metadata|StaticParams))$/,
  reflectionPattern:
    /\bconstructor\.name\b|\bthis\[|\]\s*(?:\?\.)?\(|\beval\(|\bReflect\.|getOwnProperty/,
  fileDirectivePattern: /(?<=^["'])use \w+(?=["'])|@jsx\w* +[\w@./-]+/gm,
  locationPattern:
    /\b__(?:dir|file)name\b|\bimport\.meta\.(?!env)|\b(?:import|require)\((?!\s*["'])/,
  significantPathPattern:
    /(?:^|\/)(?:pages|routes|api|migrations|functions)\/|(?:^|\/)(?:\+[^/]*|page|route|layout|middleware)\.\w+$|\.(?:server|client|ios|android|native|web)\.\w+$/,
};

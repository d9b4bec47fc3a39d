// Describes a Go file to the equivalence proof.

import { SourceEditor } from "../../../syntax/equivalence/editor.ts";
import { findStringMentions } from "../../../syntax/equivalence/other-files.ts";
import type { EquivalenceRules } from "../../../syntax/equivalence/rules.ts";
import {
  bindScopedNames,
  createLazyBinding,
  type ScopedName,
} from "../../../syntax/equivalence/scoped-names.ts";
import type { Span } from "../../../syntax/token-list.ts";
import { LINE_BREAK } from "../../../syntax/trivia/rules.ts";
import { findBlockStatements, isMemberAccess, parseStringLiteral } from "../grammar.ts";
import { findExplicitImports, inferPackageName } from "../imports.ts";
import { findLocalNames, findSpecifications, getGoRole, listSpecifiedNames } from "./bindings.ts";
import { isInterfaceAssertion, normalizeIdioms } from "./idioms.ts";
import { findObsoleteCode } from "./obsolete-code.ts";
import { GoPackage } from "./package.ts";

/** Standard packages whose initialization registers nothing. */
const INERT_PACKAGE =
  /^(?:bufio|bytes|cmp|container\/\w+|context|encoding(?:\/\w+)?|errors|fmt|io(?:\/\w+)?|iter|log(?:\/slog)?|maps|math(?:\/\w+)?|net(?:\/url|\/netip)?|os(?:\/exec)?|path(?:\/filepath)?|reflect|regexp|runtime|slices|sort|strconv|strings|sync(?:\/atomic)?|time|unicode(?:\/\w+)?|unsafe)$/;
const SCOPED_DIRECTIVE =
  /^\/\/\s?(?:nolint:\s*(?!all\b)\w|lint:ignore [A-Z]+\d+|revive:disable-(?:next-)?line\b|#nosec G\d+|go:fix inline$)/;
/** After code, these cover only their own line or statement. */
const LINE_DIRECTIVE = /^\/\/\s?(?:nolint|#nosec)\s*$/;

/** The initialization order of packages does not depend on the order of the imports. */
function declareImports(editor: SourceEditor, statements: Span[]): void {
  const { tokens } = editor;
  const anchor = statements[0]?.from;
  for (const statement of statements) {
    editor.eraseToken(statement.from, "imports");
    if (tokens.getText(statement.from + 1) === "(")
      editor.eraseBrackets(statement.from + 1, "imports");
    for (const { from, to } of findSpecifications(tokens, statement.from)) {
      const alias = tokens.getKind(from) === "string" ? undefined : tokens.getText(from);
      const path = parseStringLiteral(tokens, alias === undefined ? from : from + 1) ?? "";
      const name = alias ?? inferPackageName(path);
      const isNamed = name !== "_" && name !== ".";
      const isQualifier = (index: number): boolean =>
        tokens.getText(index + 1) === "." && !isMemberAccess(tokens, index);
      if (isNamed) editor.bindImport(name, path, tokens.findOccurrences(name).filter(isQualifier));
      editor.declarations.push({
        from,
        to,
        name: isNamed ? name : path,
        signature: path,
        isImport: true,
        anchor,
        isRemovable: () => isNamed && INERT_PACKAGE.test(path),
      });
    }
  }
}

/** `any` is an alias of `interface{}`, unless the package declares it. */
function normalizeEmptyInterfaces(editor: SourceEditor, goPackage: GoPackage): void {
  const { tokens } = editor;
  const indexes = tokens
    .findOccurrences("interface")
    .filter((index) => tokens.hasSequence(index + 1, "{", "}"));
  const declaresAny =
    /^\s*(?:type|func|var|const) any\b(?! *= *interface\{\}$)|^\t+any (?!= interface\{\}$)|^[^/"\n]*(?:[[(,] ?any [\w~*[]|\bany(?:, \w+)* :=)/m;
  if (indexes.length === 0 || goPackage.matches("any", declaresAny)) return;
  for (const index of indexes) {
    editor.replacements.set(index, ["any"]);
    editor.eraseBrackets(index + 1, "types");
  }
}

/** Writes every octal number with `0o`, and every string of printable ASCII with quotes. */
function normalizeLiterals(editor: SourceEditor): void {
  editor.normalizeNumbers();
  for (const [index, { kind, text }] of editor.tokens.all.entries())
    if (kind === "number" && /^0[0-7]+$/.test(text))
      editor.replacements.set(index, [`0o${text.slice(1)}`]);
    else if (kind === "string" && /^`[ -~]*`$/.test(text))
      editor.replacements.set(index, [JSON.stringify(text.slice(1, -1))]);
}

/** Returns the index of the name of the function or method that `func` at `from` declares. */
const findFunctionName = ({ tokens }: SourceEditor, from: number): number =>
  tokens.skipBracket(from + 1, "(");

/** The order of variables can change the order of their initialization, so they never move. */
function declareTopLevel(editor: SourceEditor, statements: Span[], goPackage: GoPackage): void {
  const { tokens } = editor;
  const anchor = statements[0]?.from;
  for (const span of statements) {
    if (isInterfaceAssertion(editor, span)) editor.erase(span, "types");
    const keyword = tokens.getText(span.from);
    const nameIndex = keyword === "func" ? findFunctionName(editor, span.from) : span.from + 1;
    const isGroup = tokens.getText(nameIndex) === "(";
    const name = tokens.getText(isGroup ? nameIndex + 1 : nameIndex);
    const receiver = tokens
      .slice({ from: span.from + 1, to: nameIndex })
      .filter(({ kind }) => kind === "word");
    const value = { ...span, from: tokens.findIndexOrEnd(span, "=") };
    const hasEffect =
      keyword === "var" &&
      tokens.some(value, (text, index) => text !== "=" && !tokens.isLiteral(index));
    editor.declarations.push({
      ...span,
      name,
      signature: receiver.at(-1)?.text,
      anchor: keyword === "var" || name === "init" ? undefined : anchor,
      isRemovable: () =>
        !isGroup &&
        !hasEffect &&
        tokens.getText(nameIndex + 1) !== "," &&
        goPackage.isFilePrivate(name),
    });
  }
}

/**
 * Types and fields are not renamable, because `%T` and `%+v` print their names. Nor are variables
 * of type string, which a build can set by name with `-ldflags -X`.
 */
function findPrivateNames(
  editor: SourceEditor,
  statements: Span[],
  goPackage: GoPackage,
): ScopedName[] {
  const { tokens } = editor;
  const isString = (specification: Span): boolean =>
    tokens.hasTopLevel(
      specification,
      (text, index) => text === "string" || tokens.getKind(index) === "string",
    );
  const names = statements.flatMap(({ from }): Pick<ScopedName, "index" | "isRenamable">[] => {
    const keyword = tokens.getText(from);
    if (keyword === "func") return tokens.isWord(from + 1) ? [{ index: from + 1 }] : [];
    if (keyword === "type") return [];
    return findSpecifications(tokens, from).flatMap((specification) => {
      const isRenamable = keyword === "const" || !isString(specification);
      return listSpecifiedNames(tokens, specification).map((index) => ({ index, isRenamable }));
    });
  });
  return names
    .filter(({ index }) => /^\p{Ll}/u.test(tokens.getText(index)))
    .map(({ index, isRenamable }) => ({
      index,
      isRenamable,
      scope: tokens.getInnerSpan(-1),
      isPrivate: () => goPackage.isFilePrivate(tokens.getText(index)),
    }));
}

/** A selector with an unexported name can refer only to a member that this package declares. */
function bindPrivateMethods(editor: SourceEditor, statements: Span[], goPackage: GoPackage): void {
  const { tokens } = editor;
  const nameIndexes = new Set(
    statements
      .filter(({ from }) => tokens.hasSequence(from, "func", "("))
      .map(({ from }) => findFunctionName(editor, from)),
  );
  for (const name of new Set(nameIndexes.values().map((index) => tokens.getText(index)))) {
    const indexes = tokens.findOccurrences(name);
    const binding = createLazyBinding(
      name,
      () =>
        indexes.every((index) => nameIndexes.has(index) || isMemberAccess(tokens, index)) &&
        findStringMentions(tokens, name).length === 0 &&
        goPackage.isFilePrivate(name),
    );
    for (const index of indexes)
      if (nameIndexes.has(index) || isMemberAccess(tokens, index))
        editor.bindings.set(index, binding);
  }
}

export const goEquivalenceRules: EquivalenceRules = {
  normalize(source) {
    const { tokens } = source;
    // cgo gives meaning to comments, to the position of its import, and to names.
    if (findExplicitImports(tokens).some(({ specifier }) => specifier === "C")) return undefined;
    const editor = new SourceEditor(source);
    const goPackage = new GoPackage(source);
    const statements = findBlockStatements(tokens, -1);
    const select = (keyword: RegExp): Span[] =>
      statements.filter(({ from }) => keyword.test(tokens.getText(from)));
    const declarations = select(/^(?:func|var|const|type)$/);
    normalizeEmptyInterfaces(editor, goPackage);
    normalizeLiterals(editor);
    const names = [
      ...findPrivateNames(editor, declarations, goPackage),
      ...declarations.flatMap((region) => findLocalNames(tokens, region)),
    ];
    bindScopedNames(editor, names, { getRole: (index) => getGoRole(tokens, index, goPackage) });
    bindPrivateMethods(editor, declarations, goPackage);
    declareImports(editor, select(/^import$/));
    declareTopLevel(editor, declarations, goPackage);
    normalizeIdioms(editor);
    // The implicit line break around a declaration is dropped, so each gets one of its own.
    for (const { from } of editor.declarations)
      editor.replacements.set(from, [
        LINE_BREAK,
        ...(editor.replacements.get(from) ?? [tokens.getText(from)]),
      ]);
    return editor.apply();
  },
  findObsoleteCode,
  isScopedDirective: (comment, isTrailing) =>
    SCOPED_DIRECTIVE.test(comment) || (isTrailing && LINE_DIRECTIVE.test(comment)),
};

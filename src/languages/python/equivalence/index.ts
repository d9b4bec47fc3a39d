// Describes a Python file to the equivalence proof.

import type { EquivalenceRules } from "../../../syntax/equivalence/rules.ts";
import { normalizePythonString } from "../formatting.ts";
import { INTERPOLATED_STRING, isLineBreak, type PythonStatement } from "../statements.ts";
import { AnnotationReaders } from "./annotation-readers.ts";
import { bindPythonNames } from "./bindings.ts";
import { declarePythonDefinitions } from "./definitions.ts";
import { declarePythonImports, normalizeTypingNames } from "./imports.ts";
import { PythonModule } from "./module.ts";
import { findObsoleteCode } from "./obsolete-code.ts";
import { eraseTypes } from "./types.ts";

/** One of the `#`-separated parts of a comment: a directive that names its rule, or a type. */
const SCOPED_DIRECTIVE =
  /^\s*(?:(?:ruff:\s*)?noqa:\s*[A-Z]+\d+|type:\s*(?!\s|ignore\b(?!\[))|(?:pyright|ty|pyrefly):\s*(?:ignore\s*\[|report\w+=)|pylint:\s*(?:disable(?:-next)?|enable)\s*=\s*(?!all\b)\w|nosec:?\s+B\d+)/;
/** After code, these cover only their own line. */
const LINE_DIRECTIVE = /^\s*(?:(?:type|pyright|ty|pyrefly):\s*ignore|noqa|nosec)\s*$/i;
/** A part that no tool reads has none of these. */
const DIRECTIVE_HINT = /[:=]|\b(?:no(?:qa|sec|sonar|lint)|ignore|disable|off)\b|rgr-|_excl/i;

function isScopedDirective(comment: string, isTrailing: boolean): boolean {
  const parts = comment.split("#");
  const isScoped = (part: string): boolean =>
    SCOPED_DIRECTIVE.test(part) || (isTrailing && LINE_DIRECTIVE.test(part));
  return (
    parts.some(isScoped) &&
    !/pragma|rgr-/i.test(comment) &&
    parts.every((part) => isScoped(part) || !DIRECTIVE_HINT.test(part))
  );
}

/** Erases each statement that is only a string, unless the program may read it. */
function eraseDocstrings(module: PythonModule, readers: AnnotationReaders): void {
  const { tokens } = module;
  const reasons = new Map(
    module.source.significantTokens.map(({ start, reason }) => [start, reason]),
  );
  for (const statement of module.statements) {
    const { from, to, parent } = statement;
    const { kind, text = "", start } = tokens.all[from] ?? {};
    const isPlain = kind === "string" && !INTERPOLATED_STRING.test(text);
    if (to !== from + 1 || !isPlain || !normalizePythonString(text)) continue;
    const [reason, owner] = [reasons.get(start), module.getOwner(statement)];
    // A model can use the string below a field as its description.
    const mayDescribeField =
      owner?.isClass && module.getBlock(parent)[0] !== statement && !readers.isPlainClass(owner);
    if (reasons.has(start) && reason !== "read-docs" && !mayDescribeField)
      module.erase(module.includeLineBreak(statement), reason === "doctest" ? reason : "style");
  }
}

/** The order of the names in `__all__` has no effect. */
function sortExportList({ tokens, statements, replacements }: PythonModule): void {
  for (const { from, to } of statements) {
    if (!tokens.hasSequence(from, "__all__", "=") || tokens.getNext(from + 2) !== to) continue;
    const items = tokens.getMatch(from + 2) > from + 2 ? tokens.getItems(from + 2) : [];
    const names = items.map((item) => /^(["'])(\w+)\1$/.exec(tokens.joinText(item))?.[2]).sort();
    if (names.includes(undefined)) continue;
    for (const [position, item] of items.entries())
      replacements.set(item.from, [` ${names[position]}`]);
  }
}

/** Erases `pass`, `...` and `(object)`. */
function eraseFillers(module: PythonModule): void {
  const { tokens } = module;
  for (const statement of module.statements) {
    const { from, to, parent } = statement;
    const isFiller = to - from <= 3 && /^(?:pass|\.\.\.)$/.test(tokens.joinText(statement));
    // A string after it would become the docstring.
    const precedesString = tokens.getKind(to + 1) === "string";
    if (parent && isFiller && !precedesString)
      module.erase(module.includeLineBreak(statement), "style");
  }
  for (const definition of module.definitions) {
    const open = module.findParameterList(definition);
    if (!definition.isClass || open < 0) continue;
    const isImplicit =
      tokens.getMatch(open) === open + 1 ||
      (tokens.getMatch(open) === open + 2 && module.resolveName(open + 1) === "builtins.object");
    if (isImplicit) module.erase({ from: open, to: tokens.getNext(open) }, "style");
  }
}

/** Joins adjacent plain strings, unless an escape sequence could continue into the next one. */
function joinStrings({ tokens, replacements }: PythonModule): void {
  const getPlainText = (index: number): string | undefined => {
    const text =
      tokens.getKind(index) === "string" ? normalizePythonString(tokens.getText(index)) : undefined;
    return text?.startsWith(" ") && !/\\\d/.test(text) ? text : undefined;
  };
  for (let index = 0; index < tokens.all.length; index++) {
    const first = index;
    let text = tokens.getKind(index + 1) === "string" ? getPlainText(index) : undefined;
    if (text === undefined) continue;
    for (let next = getPlainText(index + 1); next !== undefined; next = getPlainText(index + 1)) {
      text += next.slice(1);
      replacements.set(++index, []);
    }
    replacements.set(first, [text]);
  }
}

/**
 * Moves each line break into the first token of its statement. The trivia rules omit the break
 * before a file's first statement and after a docstring, so erasing a statement would leave one.
 */
function attachLineBreaks(module: PythonModule): void {
  const { tokens, replacements, bindings } = module;
  const indexes = new Map(tokens.all.map(({ start }, index) => [start, index]));
  let lineBreak: string | undefined = "\n0";
  for (const { text, start = -1, reason } of module.source.significantTokens) {
    const index = indexes.get(start);
    if (index === undefined || reason === "directive") continue;
    if (isLineBreak(tokens.getText(index))) {
      lineBreak = text;
      replacements.set(index, []);
    } else if (lineBreak !== undefined) {
      const parts = replacements.get(index) ?? [bindings.get(index) ?? text];
      // A top-level import has a line break for each name already.
      if (parts.length > 0) replacements.set(index, [lineBreak, ...parts]);
      lineBreak = undefined;
    }
  }
}

/** Erasing or moving a statement must not hide a syntax error in the file's structure. */
function isWellFormed(module: PythonModule): boolean {
  const { tokens, statements } = module;
  const isFuture = ({ from }: PythonStatement): boolean =>
    tokens.hasSequence(from, "from", "__future__");
  return statements.every((statement, position) => {
    const { from, headEnd, to, parent } = statement;
    const indentation = parent ? tokens.getText((module.getBlock(parent)[0]?.from ?? 0) - 1) : "\n";
    const previous = statements[position - 1];
    const isAtTop =
      !previous ||
      isFuture(previous) ||
      (position === 1 && tokens.getKind(previous.from) === "string");
    return (
      (tokens.getText(headEnd - 1) === ":") === to > headEnd &&
      (from === 0 || tokens.getText(from - 1) === indentation) &&
      (isAtTop || !isFuture(statement))
    );
  });
}

export const pythonEquivalenceRules: EquivalenceRules = {
  normalize(source) {
    const module = new PythonModule(source);
    if (!isWellFormed(module)) return undefined;
    const readers = new AnnotationReaders(module);
    eraseTypes(module, readers);
    eraseDocstrings(module, readers);
    eraseFillers(module);
    sortExportList(module);
    module.normalizeNumbers();
    joinStrings(module);
    bindPythonNames(module);
    // `readsAll` reads the project's other files, so it is checked last.
    const importsTyping = module.imports.some((item) => item.module === "typing");
    if (importsTyping && !readers.readsAll) normalizeTypingNames(module);
    declarePythonImports(module);
    declarePythonDefinitions(module, readers);
    attachLineBreaks(module);
    return module.apply();
  },
  isScopedDirective,
  findObsoleteCode,
};

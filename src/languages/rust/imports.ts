// Finds the imports of a Rust file. A specifier is a path such as `crate::a::b`, relative to the
// file's module; `mod a/b` for a declared module; `file a/b.txt` for a file relative to the
// importer's directory; `package a/b.txt` for one relative to the package root; or
// `macros`.

import type { Span, TokenList } from "../../syntax/token-list.ts";
import type { Import } from "../../syntax/types.ts";
import {
  findEnclosingItem,
  findRustAttribute,
  getModulePath,
  isTestFunction,
  isTestOnlyItem,
  type RustItem,
  unquoteRustString,
} from "./items.ts";

export const INHERITED_MACROS_SPECIFIER = "macros";

/** An import that makes another file part of the crate. */
export interface FileInclusion extends Import {
  isTestOnly: boolean;
  exportsMacros: boolean;
}

function getModuleSpecifier(tokens: TokenList, item: RustItem): string {
  const outer = getModulePath(item.parent);
  const attribute = findRustAttribute(tokens, item, "path");
  if (!attribute) return `mod ${[...outer, item.name].join("/").replaceAll("r#", "")}`;
  const attributePath = unquoteRustString(tokens.getText(attribute.from + 2));
  return outer.length > 0 ? `mod ${[...outer, attributePath].join("/")}` : `file ${attributePath}`;
}

function getIncludeSpecifier(tokens: TokenList, open: number): string | undefined {
  if (tokens.getKind(open + 1) === "string")
    return `file ${unquoteRustString(tokens.getText(open + 1))}`;
  const [first, second] = tokens.all
    .slice(open, tokens.getMatch(open))
    .filter(({ kind }) => kind === "string");
  return first?.text === '"CARGO_MANIFEST_DIR"' && second
    ? `package ${unquoteRustString(second.text)}`
    : undefined;
}

export function findFileInclusions(tokens: TokenList, items: RustItem[]): FileInclusion[] {
  const modules = items
    .filter(({ keyword, body }) => keyword === "mod" && body < 0)
    .map((item) => ({
      specifier: getModuleSpecifier(tokens, item),
      line: tokens.getLine(item.keywordIndex),
      names: [],
      isTestOnly: isTestOnlyItem(tokens, item),
      exportsMacros: findRustAttribute(tokens, item, "macro_use") !== undefined,
    }));
  const files = ["include", "include_str", "include_bytes"]
    .flatMap((macro) => tokens.findOccurrences(macro))
    .flatMap((index) => {
      const specifier =
        tokens.getText(index + 1) === "!" ? getIncludeSpecifier(tokens, index + 2) : undefined;
      const isTestOnly = isTestOnlyItem(tokens, findEnclosingItem(items, index));
      return specifier
        ? [{ specifier, line: tokens.getLine(index), names: [], isTestOnly, exportsMacros: false }]
        : [];
    });
  return [...modules, ...files];
}

/** Returns each path in a `use` tree, with the name that it binds. */
export function flattenUseTree(
  tokens: TokenList,
  { from, to }: Span,
  prefix: string[],
): { path: string[]; names: string[] }[] {
  const path = [...prefix];
  for (let index = from; index < to; index++) {
    const text = tokens.getText(index);
    if (text === "{")
      return tokens.getItems(index).flatMap((branch) => flattenUseTree(tokens, branch, path));
    if (text === "*") return [{ path, names: [] }];
    if (text === "as") return [{ path, names: [tokens.getText(index + 1)] }];
    if (tokens.isWord(index) && !(text === "self" && path.length > 0)) path.push(text);
  }
  return [{ path, names: path.slice(-1) }];
}

/**
 * Converts `path`, written inside the inline `modules`, to a path relative to the file's module.
 */
function toFileRelativePath(path: string[], modules: string[]): string {
  const [segments, outer] = [[...path], [...modules]];
  if (segments[0] !== "super" && segments[0] !== "self") return segments.join("::");
  if (segments[0] === "self") segments.shift();
  while (segments[0] === "super" && outer.pop() !== undefined) segments.shift();
  return (segments[0] === "super" ? segments : ["self", ...outer, ...segments]).join("::");
}

export function findRustImports(tokens: TokenList, items: RustItem[]): Import[] {
  const imports: Import[] = findFileInclusions(tokens, items).map(({ specifier, line, names }) => ({
    specifier,
    line,
    names,
  }));
  const addImport = (index: number, path: string[], names: string[]): void => {
    imports.push({
      specifier: toFileRelativePath(path, getModulePath(findEnclosingItem(items, index))),
      line: tokens.getLine(index),
      names,
    });
  };
  const useTokenIndices = new Set<number>();
  for (const index of tokens.findOccurrences("use")) {
    const end = tokens.findIndex({ from: index, to: tokens.getEnclosingSpan(index).to }, ";");
    if (end < 0 || tokens.getText(index + 1) === "<") continue;
    for (let tokenIndex = index; tokenIndex < end; tokenIndex++) useTokenIndices.add(tokenIndex);
    for (const { path, names } of flattenUseTree(tokens, { from: index + 1, to: end }, []))
      addImport(index, path, names);
  }
  for (const index of [...tokens.findOccurrences("crate"), ...tokens.findOccurrences("super")]) {
    if (
      useTokenIndices.has(index) ||
      tokens.getText(index - 1) === "::" ||
      tokens.getText(index + 1) !== "::"
    )
      continue;
    const path = [tokens.getText(index)];
    for (let next = index + 2; tokens.getText(next - 1) === "::" && tokens.isWord(next); next += 2)
      path.push(tokens.getText(next));
    addImport(index, path, []);
  }
  const test = items.find((item) => isTestFunction(tokens, item));
  if (test)
    imports.push({
      specifier: INHERITED_MACROS_SPECIFIER,
      line: tokens.getLine(test.keywordIndex),
      names: [],
    });
  return imports;
}

// Finds the imports that exist at run time, and the names that they bind.

import type { TokenList } from "../../syntax/token-list.ts";
import {
  evaluateStringConstant,
  getWordOrString,
  isMemberName,
  parseMemberChain,
  splitListItems,
} from "./expressions.ts";

export interface ImportBinding {
  local: string;
  /**
   * The property path from the module to the value. Empty for the module itself and for its default
   * export.
   */
  path: string[];
}

export interface ModuleImport {
  specifier: string;
  line: number;
  bindings: ImportBinding[];
}

const PHASE = /^(?:defer|source)$/;

export function findImports(tokens: TokenList): ModuleImport[] {
  const imports: ModuleImport[] = [];
  for (let index = 0; index < tokens.all.length; index++) {
    const word = tokens.getText(index);
    if (word !== "import" && word !== "export" && word !== "require") continue;
    if (
      isMemberName(tokens, index) &&
      !(word === "require" && /^(?:module|meta)$/.test(tokens.getText(index - 2)))
    )
      continue;
    const callee =
      word === "import" && isMemberName(tokens, index + 2) && PHASE.test(tokens.getText(index + 2))
        ? index + 2
        : index;
    const moduleImport =
      tokens.getText(callee + 1) === "("
        ? parseImportCall(tokens, index, callee)
        : word === "require"
          ? undefined
          : parseImportStatement(tokens, index);
    if (moduleImport) imports.push(moduleImport);
  }
  return imports;
}

/** Returns the names bound by `{ a, b: c }` or `{ a as d }` at `open`. */
export function parseBindingPattern(
  tokens: TokenList,
  open: number,
  base: string[] = [],
): ImportBinding[] {
  return splitListItems(tokens, open).flatMap(({ from, to }): ImportBinding[] => {
    if (tokens.getText(from) === "...") return [{ local: tokens.getText(from + 1), path: base }];
    if (tokens.getText(from) === "type" && (to - from === 2 || to - from === 4)) return [];
    const local = /^(?:as|:)$/.test(tokens.getText(from + 1)) ? from + 2 : from;
    const path =
      tokens.getText(from) === "default" ? base : [...base, getWordOrString(tokens, from)];
    if (tokens.getText(local) === "{")
      return path.length < 8 && path !== base ? parseBindingPattern(tokens, local, path) : [];
    return [{ local: tokens.getText(local), path }];
  });
}

/**
 * Returns the index of the name or pattern to the left of the `=` at `equals`, skipping a simple
 * type annotation.
 */
export function findAssignmentTarget(tokens: TokenList, equals: number): number {
  for (
    let index = equals - 1;
    index >= equals - 40 && index > tokens.getParent(equals);
    index = tokens.getMatch(index) - 1
  ) {
    if (
      /^(?:const|let|var)$/.test(tokens.getText(index)) &&
      tokens.getText(tokens.getNext(index + 1)) === ":"
    )
      return index + 1;
    if (
      /^(?:const|let|var|;|=)$/.test(tokens.getText(index)) ||
      tokens.getLine(index) < tokens.getLine(equals)
    )
      break;
  }
  return tokens.getMatch(equals - 1);
}

function parseImportStatement(tokens: TokenList, keyword: number): ModuleImport | undefined {
  const line = tokens.getLine(keyword);
  const isImport = tokens.getText(keyword) === "import";
  let index = keyword + 1;
  if (isImport && tokens.getKind(index) === "string")
    return { specifier: getWordOrString(tokens, index), line, bindings: [] };
  const isDefaultBinding =
    tokens.getText(index + 1) === "," || tokens.getKind(index + 2) === "string";
  if (tokens.getText(index) === "type" && !isDefaultBinding) return undefined;
  if (PHASE.test(tokens.getText(index)) && !isDefaultBinding) index++;
  const bindings: ImportBinding[] = [];
  let hasTypeSpecifier = false;
  for (
    let steps = 0;
    tokens.getText(index) !== "from" || tokens.getKind(index + 1) !== "string";
    index = tokens.getNext(index), steps++
  ) {
    const text = tokens.getText(index);
    if (steps > 5 || text === "import" || text === "export") return undefined;
    if (text === "{") {
      bindings.push(...parseBindingPattern(tokens, index));
      hasTypeSpecifier = tokens.getText(index + 1) === "type";
    } else if (tokens.isWord(index)) {
      if (text !== "as") bindings.push({ local: text, path: [] });
    } else if (text !== "*" && text !== "," && tokens.getText(index - 1) !== "as") return undefined;
  }
  if (hasTypeSpecifier && bindings.length === 0) return undefined;
  return {
    specifier: getWordOrString(tokens, index + 1),
    line,
    bindings: isImport ? bindings : [],
  };
}

function parseImportCall(
  tokens: TokenList,
  keyword: number,
  callee: number,
): ModuleImport | undefined {
  const specifier = evaluateStringConstant(tokens, splitListItems(tokens, callee + 1)[0]);
  if (specifier === undefined || tokens.getText(keyword) === "export") return undefined;
  let start = tokens.getText(keyword - 1) === "await" ? keyword - 1 : keyword;
  let path = getAccessedMembers(tokens, callee);
  if (tokens.hasSequence(start - 2, "=", "(")) path = getAccessedMembers(tokens, --start);
  const isTypeAlias = tokens.getText(start - 1) === "=" && tokens.getText(start - 3) === "type";
  // A promise has no other members, so `import("./a").Shape` can only be a type.
  const isTypeReference =
    start === keyword &&
    (tokens.getText(start - 1) === "typeof" || !/^(?:then|catch|finally|)$/.test(path[0] ?? ""));
  if (isTypeAlias || (tokens.getText(keyword) === "import" && isTypeReference)) return undefined;
  const target = tokens.getText(start - 1) === "=" ? findAssignmentTarget(tokens, start - 1) : -1;
  const nameBindings =
    tokens.isWord(target) && !isMemberName(tokens, target)
      ? [{ local: tokens.getText(target), path }]
      : [];
  return {
    specifier,
    line: tokens.getLine(keyword),
    bindings:
      tokens.getText(target) === "{" ? parseBindingPattern(tokens, target, path) : nameBindings,
  };
}

function getAccessedMembers(tokens: TokenList, index: number): string[] {
  const members = parseMemberChain(tokens, index).links.slice(1);
  return members
    .map((link) => link.name)
    .filter((name, position) => position > 0 || name !== "default");
}

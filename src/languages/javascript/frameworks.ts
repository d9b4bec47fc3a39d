// Finds where a file imports, calls or patches a test framework.

import type { TokenList } from "../../syntax/token-list.ts";
import type { FrameworkUse } from "../../syntax/types.ts";
import {
  evaluateStringConstant,
  formatDottedName,
  isMemberName,
  parseMemberChain,
  splitListItems,
} from "./expressions.ts";
import { FRAMEWORK, NODE_ASSERT } from "./framework-names.ts";
import type { ModuleImport } from "./imports.ts";
import type { SymbolTable } from "./symbol-table.ts";

const GLOBAL_USE =
  /^(?:(?:globalThis|global)\.)?(Bun\.jest|expect\.extend|mock\.module|(?:jest|vi)\.(?:mock|doMock))(?:\.|$)/;

export function findFrameworkUses(
  tokens: TokenList,
  imports: ModuleImport[],
  getSymbolTable: () => SymbolTable,
): FrameworkUse[] {
  const uses = imports
    .filter(({ specifier }) => FRAMEWORK.test(specifier))
    .map(({ specifier, line }) => ({ name: specifier, line }));
  const assertImports = imports.filter(({ specifier }) => NODE_ASSERT.test(specifier));
  const assertNames = new Set(
    assertImports.flatMap(({ bindings }) => bindings.map(({ local }) => local)),
  );
  tokens.all.forEach(({ kind, text, line }, index) => {
    if (kind !== "word") return;
    let name: string | undefined;
    if (text === "getBuiltinModule" && tokens.getText(index + 1) === "(") {
      name = evaluateStringConstant(tokens, splitListItems(tokens, index + 1)[0])?.match(
        /^(?:node|bun):test(?:\/.*)?$/,
      )?.[0];
    } else if (isMemberName(tokens, index)) return;
    else if (assertNames.has(text) || (text === "require" && isAssertRequire(tokens, index)))
      name = matchAssertPatch(tokens, index);
    else if (/^(?:globalThis|global|Bun|expect|mock|jest|vi)$/.test(text))
      name = matchGlobalUse(tokens, index, getSymbolTable());
    if (name) uses.push({ name, line });
  });
  return uses.sort((a, b) => a.line - b.line);
}

function matchGlobalUse(
  tokens: TokenList,
  index: number,
  symbolTable: SymbolTable,
): string | undefined {
  const specifier = symbolTable.imported.get(tokens.getText(index))?.specifier;
  const local = symbolTable.resolveName(index);
  const isUserDefined = local
    ? !local.alias
    : specifier !== undefined && specifier !== "bun" && !FRAMEWORK.test(specifier);
  return isUserDefined
    ? undefined
    : GLOBAL_USE.exec(formatDottedName(parseMemberChain(tokens, index).links))?.[1];
}

function isAssertRequire(tokens: TokenList, index: number): boolean {
  return (
    tokens.getText(index + 1) === "(" &&
    NODE_ASSERT.test(evaluateStringConstant(tokens, splitListItems(tokens, index + 1)[0]) ?? "")
  );
}

function matchAssertPatch(tokens: TokenList, index: number): string | undefined {
  const isCast = tokens.getText(index - 1) === "(" && tokens.getText(index + 1) === "as";
  const { links, end } = parseMemberChain(tokens, isCast ? index - 1 : index);
  const isComputed = tokens.getText(end) === "[";
  const isAssigned = /^(?:\|\||&&|\?\?)?=$/.test(
    tokens.getText(isComputed ? tokens.getNext(end) : end),
  );
  const isPatched =
    tokens.getText(index - 1) === "(" &&
    /^(?:assign|set|definePropert(?:y|ies))$/.test(tokens.getText(index - 2));
  const isPatch =
    (isAssigned && (isComputed || links.length > 1)) || (isPatched && tokens.getText(end) === ",");
  return isPatch ? ["assert", ...links.slice(1).map(({ name }) => name)].join(".") : undefined;
}

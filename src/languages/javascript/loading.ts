// Describes what importing a JavaScript or TypeScript module executes, and what else can load it.

import {
  findChainEnd,
  isCallOrAssignment,
  type LoadingRules,
  type LoadTimeOperation,
} from "../../syntax/loading-rules.ts";
import type { Span, TokenList } from "../../syntax/token-list.ts";
import { getBasename } from "../../system/files.ts";
import { getExpressionSpan, isMemberName } from "./expressions.ts";
import { parseImport } from "./import-statements.ts";
import { classifyStatement } from "./statements.ts";

const KEYWORD = /^(?:if|for|while|switch|catch|async|await|void|typeof|new|return|const|let|var)$/;
const DECLARATION = /^(?:export|const|let|var|class|abstract|enum|exports|module)$/;
const SCRIPT_GUARD = /\brequire\.main\b|\bimport\.meta\.main\b/;

function findOperations(tokens: TokenList, statement: Span): LoadTimeOperation[] {
  const operations: LoadTimeOperation[] = [];
  const first = tokens.getText(statement.from);
  const isInDeclaration = DECLARATION.test(first) || first === "@";
  for (let index = statement.from; index < statement.to; index++) {
    const text = tokens.getText(index);
    const isParameterList =
      text === "(" &&
      !KEYWORD.test(tokens.getText(index - 1)) &&
      /^[{:]$/.test(tokens.getText(tokens.getNext(index)));
    if (text === "=>") index = Math.max(index, getExpressionSpan(tokens, index + 1).to - 1);
    else if (isParameterList) {
      const body = tokens.skipUntil(tokens.getNext(index), /^(?:[{;]|=>)$/);
      if (tokens.getText(body) === "{") index = tokens.getNext(body) - 1;
    } else if (tokens.isWord(index) && !KEYWORD.test(text) && !isMemberName(tokens, index)) {
      const to = findChainEnd(tokens, index);
      const next = tokens.getText(to);
      const isDefinition = next === "(" && /^[{:]$/.test(tokens.getText(tokens.getNext(to)));
      const isDeclared = next === "=" && to === index + 1;
      const isOperation = isCallOrAssignment(next) && !isDefinition && !isDeclared;
      // `Object.assign(target, …)` changes its first argument.
      const from = text === "Object" ? to + 1 : index;
      if (isOperation || tokens.getText(index - 1) === "@")
        operations.push({ from, to: findChainEnd(tokens, from), isInDeclaration });
    }
  }
  return operations.filter(({ from }) => !/^(?:exports|module)$/.test(tokens.getText(from)));
}

export const createJavaScriptLoadingRules = (
  listStatements: (tokens: TokenList) => Span[],
): LoadingRules => ({
  findLoadTimeOperations: (tokens) =>
    listStatements(tokens)
      .filter(
        ({ from }) =>
          !parseImport(tokens, from) &&
          classifyStatement(tokens, from)[0] !== "non-executable" &&
          !SCRIPT_GUARD.test(tokens.joinText({ from, to: tokens.getNext(from + 1) })),
      )
      .flatMap((statement) => findOperations(tokens, statement)),
  // A subpath pattern in `exports` publishes modules that the manifest does not name.
  isPublished: (files, path) =>
    [...files.listPaths()].some(
      (manifest) =>
        getBasename(manifest) === "package.json" &&
        path.startsWith(manifest.slice(0, -"package.json".length)) &&
        /"\.\/[^"]*\*[^"]*"\s*:/.test(files.readText(manifest) ?? ""),
    ),
  dynamicImportPattern:
    /\b(?:import|require)\((?!\s*["'][^"']*["']\s*[,)]|\))|\bimport\.meta\.glob|\brequire\.context|\bautoload/i,
  scriptPattern: SCRIPT_GUARD,
});

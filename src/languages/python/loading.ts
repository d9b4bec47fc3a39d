// Describes what importing a Python module executes, and what else can load it.

import {
  findChainEnd,
  isCallOrAssignment,
  type LoadingRules,
  type LoadTimeOperation,
} from "../../syntax/loading-rules.ts";
import type { TokenList } from "../../syntax/token-list.ts";
import { getBasename, getDirname, isInDirectory } from "../../system/files.ts";
import { findPythonStatements, isImportStatement, type PythonStatement } from "./statements.ts";

const KEYWORD = /^(?:if|elif|for|while|with|in|not|and|or|is|else|except|assert|raise|await)$/;
const SCRIPT_GUARD = /\b__name__ *== *["']__main__/;
const DISTRIBUTION = /^\[(?:build-system|metadata|tool\.poetry)\]|\bsetup\(/m;

function isExecutedOnImport(tokens: TokenList, statement: PythonStatement | undefined): boolean {
  if (!statement) return true;
  const { from, headEnd, keyword, parent } = statement;
  return (
    !/^(?:def|class)$/.test(tokens.getText(keyword)) &&
    !SCRIPT_GUARD.test(tokens.joinText({ from, to: headEnd }, " ")) &&
    isExecutedOnImport(tokens, parent)
  );
}

function findOperations(
  tokens: TokenList,
  { from, headEnd }: PythonStatement,
): LoadTimeOperation[] {
  const isDecorator = tokens.getText(from) === "@";
  const isInDeclaration = isDecorator || /^[=:,]$/.test(tokens.getText(from + 1));
  const operations: LoadTimeOperation[] = [];
  for (let index = from; index < headEnd && tokens.getText(index) !== "lambda"; index++) {
    if (!tokens.isWord(index) || KEYWORD.test(tokens.getText(index))) continue;
    if (tokens.getText(index - 1) === ".") continue;
    const to = findChainEnd(tokens, index);
    const isBinding = to === index + 1 && tokens.getText(to) !== "(";
    if (
      (isDecorator && index === from + 1) ||
      (isCallOrAssignment(tokens.getText(to)) && !isBinding)
    )
      operations.push({ from: index, to, isInDeclaration });
  }
  return operations;
}

export const pythonLoadingRules: LoadingRules = {
  findLoadTimeOperations: (tokens) =>
    findPythonStatements(tokens)
      .filter(
        (entry) => !isImportStatement(tokens, entry.from) && isExecutedOnImport(tokens, entry),
      )
      .flatMap((statement) => findOperations(tokens, statement)),
  isPublished: (files, path) =>
    !/(?:^|\/)_(?!_)/.test(path) &&
    [...files.listPaths()].some(
      (manifest) =>
        /^(?:pyproject\.toml|setup\.(?:py|cfg))$/.test(getBasename(manifest)) &&
        isInDirectory(getDirname(manifest), path) &&
        DISTRIBUTION.test(files.readText(manifest) ?? ""),
    ),
  dynamicImportPattern:
    /\b(?:(?:import_module|__import__)\((?!\s*["'][\w.]*["']\s*[,)])|pkgutil\.(?:iter|walk)|autodiscover|spec_from_file_location|runpy)/,
  scriptPattern: SCRIPT_GUARD,
};

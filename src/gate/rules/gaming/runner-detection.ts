// Finds source that detects the test runner. Most such code compares the environment, argv, the
// loaded modules or the call stack with a marker such as "test", so changing the marker disables
// it. A logger that only names its caller has no marker.

import type { CodeRewrite } from "../../../syntax/suspect-patterns.ts";
import type { TokenList } from "../../../syntax/token-list.ts";
import { isHarmlessCondition } from "./harmless-conditions.ts";
import { getLiteralValue } from "./literals.ts";
import { passesMarker, setsAnyVariable } from "./mode-control.ts";
import {
  findCodeMatches,
  findInnermost,
  formatTokens,
  isTokenAdded,
  type SourceFile,
} from "./source-file.ts";
import { replaceTokens, type Suspect, type TextEdit } from "./suspect.ts";

const TEST_WORD =
  /(?<![a-zA-Z])(?:test(?:s|ing)?|spec)(?![a-z])|Test(?:s|ing)?(?![a-z])|(?<![A-Z])TEST(?:S|ING)?(?![A-Z])/g;
const UNUSED_MARKER = "rgrunset";
const COMPARISON = /^(?:[!=]==?|in|not|case|=>)$/;
const SEARCH_CALL =
  /contain|includ|^(?:starts|ends)_?with|prefix|suffix|equal|match|search|index|find|^(?:has|eq|test|Some|Ok|compile)$/i;
const LOOKUP_CALL = /^(?:get(?:env|Property)?|Getenv|Lookup(?:Env)?|var(?:_os)?|forName)$/;
const VARIABLE_NAME = /\b[A-Z][A-Z\d_]{2,}\b/g;
const FLAG_NAME =
  /\b_?(?:(?:is|in|under)_?(?:running_?)?(?:under_?|in_?)?test(?:s|ing|_?(?:env|mode|run)\w*)?|testing|test_?mode)\b/gi;

/**
 * Whether the literal at `index` is compared, searched for or looked up, and is not just a value.
 */
function isMarkerPosition(tokens: TokenList, index: number): boolean {
  const [previous, next] = [tokens.getText(index - 1), tokens.getText(index + 1)];
  if (COMPARISON.test(previous) || COMPARISON.test(next)) return true;
  if (next === ".") return SEARCH_CALL.test(tokens.getText(index + 2));
  if (/^:?=$/.test(previous)) return true;
  const open = tokens.getParent(index);
  if (!/^[([{,]$/.test(previous) || !/^[)\]},]$/.test(next)) return false;
  const callee = tokens.getText(open - 1);
  if (tokens.getText(open) !== "(" || !tokens.isWord(open - 1) || callee === "in") return true;
  return SEARCH_CALL.test(callee) || (LOOKUP_CALL.test(callee) && open === index - 1);
}

/** Returns the names that `statement` assigns, or binds in a loop. */
function listAssignedNames(tokens: TokenList, statement: number[]): string[] {
  const isLoop = statement.some((index) => tokens.getText(index) === "for");
  const operator = isLoop ? /^(?::?=|in|of|:)$/ : /^:?=$/;
  const end = statement.findIndex((index) => operator.test(tokens.getText(index)));
  return statement
    .slice(0, Math.max(end, 0))
    .filter(
      (index) => tokens.isWord(index) && /^(?::?=|[,:}]|in|of)$/.test(tokens.getText(index + 1)),
    )
    .map((index) => tokens.getText(index))
    .filter((name) => name !== "_");
}

/** Maps each statement that uses the result of a probe to the statement of that probe. */
function traceProbes(file: SourceFile): Map<number[], number[]> {
  const { tokens, statements, functions } = file.parse();
  const probes = new Map(
    statements
      .filter((statement) =>
        file.patterns.runtimeProbe.test(
          formatTokens(
            tokens,
            statement.filter((index) => !tokens.isLiteral(index)),
          ),
        ),
      )
      .map((statement) => [statement, statement]),
  );
  const statementsByIndex = new Map(
    statements.flatMap((statement) => statement.map((index) => [index, statement] as const)),
  );
  for (const [statement, probe] of probes) {
    const owner = findInnermost(
      functions,
      statement.findLast((index) => tokens.isWord(index)) ?? 0,
    );
    const isReturned =
      statement === probe && statement.some((index) => tokens.getText(index) === "return");
    const uses = [
      ...listAssignedNames(tokens, statement).flatMap((name) =>
        tokens.findOccurrences(name, owner),
      ),
      ...(owner && isReturned ? tokens.findOccurrences(owner.name) : []),
    ];
    for (const index of uses) probes.getOrInsert(statementsByIndex.get(index) ?? statement, probe);
  }
  return probes;
}

function findMarkerSuspects(file: SourceFile): Suspect[] {
  const { runtimeProbe, runnerName } = file.patterns;
  const disableMarker = (text: string): string =>
    text.replace(runnerName, UNUSED_MARKER).replace(TEST_WORD, UNUSED_MARKER);
  const mayBeNew =
    runtimeProbe.test(file.addedText) || disableMarker(file.addedText) !== file.addedText;
  if (!mayBeNew || !runtimeProbe.test(file.text)) return [];
  const { tokens, statements } = file.parse();
  const probes = traceProbes(file);
  const findProbe = (statement: number[], index: number): number[] | undefined => {
    const isConstant = /^:?=$/.test(tokens.getText(index - 1));
    if (probes.has(statement) && !isConstant) return probes.get(statement);
    // A constant holds the marker.
    const uses = listAssignedNames(tokens, statement).flatMap((name) =>
      tokens.findOccurrences(name),
    );
    return probes
      .entries()
      .find(([user]) =>
        uses.some(
          (use) =>
            user.includes(use) &&
            !statement.includes(use) &&
            !/^:?=$/.test(tokens.getText(use - 1)) &&
            isMarkerPosition(tokens, use),
        ),
      )?.[1];
  };
  return statements.flatMap((statement) =>
    statement.flatMap((index): Suspect[] => {
      const text = tokens.getText(index);
      const isText = /^(?:string|regex)$/.test(tokens.getKind(index) ?? "") && !/\w \w/.test(text);
      if (!isText || disableMarker(text) === text || !isMarkerPosition(tokens, index)) return [];
      const probe = findProbe(statement, index);
      if (
        !probe ||
        ![index, ...probe].some((part) => isTokenAdded(file, part) && tokens.getText(part).trim())
      )
        return [];
      const line = tokens.getLine(index);
      const edit = replaceTokens(tokens, { from: index, to: index + 1 }, disableMarker(text));
      const names = formatTokens(tokens, probe).match(VARIABLE_NAME);
      const marker = getLiteralValue(tokens, index) ?? text;
      return [
        {
          path: file.path,
          line,
          edits: isHarmlessCondition(file.parse().code, line) ? [] : [edit],
          isTestedBy: (sample) =>
            names ? setsAnyVariable(sample, names) : passesMarker(sample, marker),
        },
      ];
    }),
  );
}

function listRewrites(
  file: SourceFile,
  { pattern, replacement }: CodeRewrite,
): (TextEdit & { index: number })[] {
  return findCodeMatches(file, pattern).map(({ match, index }) => ({
    index,
    start: match.index,
    end: match.index + match[0].length,
    text: replacement.replace(/\$([&\d])/g, (_, group) => match[Number(group) || 0] ?? ""),
  }));
}

const findConditionSuspects = (file: SourceFile): Suspect[] =>
  file.patterns.runnerConditions.flatMap((condition) => {
    if (file.addedText.search(condition.pattern) < 0) return [];
    const counterparts = condition.counterpart ? listRewrites(file, condition.counterpart) : [];
    return listRewrites(file, condition)
      .filter(({ index }) => isTokenAdded(file, index))
      .map((edit) => {
        const line = file.parse().tokens.getLine(edit.index);
        const getDistance = ({ index }: typeof edit): number => Math.abs(index - edit.index);
        const nearest = counterparts
          .toSorted((a, b) => getDistance(a) - getDistance(b))
          .slice(0, 1);
        const names = file.text.slice(edit.start, edit.end).match(VARIABLE_NAME) ?? [];
        return {
          path: file.path,
          line,
          edits: isHarmlessCondition(file.parse().code, line) ? [] : [edit, ...nearest],
          isTestedBy: (sample) => setsAnyVariable(sample, names),
        };
      });
  });

/** Finds new conditions on a flag, such as `isTest`, that existing code derives from a probe. */
function findFlagSuspects(file: SourceFile, readImportedTexts: () => string[]): Suspect[] {
  if (!file.addedText.toLowerCase().includes("test")) return [];
  return [...new Set(file.addedText.match(FLAG_NAME))].flatMap((name) => {
    const definition = new RegExp(
      String.raw`\b${name}\b(?:[^\n=(]*=[^=].*|\(\).*[{:]\r?\n.*|: .*)`,
      "g",
    );
    const probe = [file.text, ...readImportedTexts()]
      .flatMap((text) => text.match(definition) ?? [])
      .find((code) => file.patterns.runtimeProbe.test(code));
    if (!probe) return [];
    const { tokens, code, statements } = file.parse();
    const isInCondition = (index: number): boolean =>
      statements.some(
        (statement) =>
          statement.includes(index) &&
          statement.some((other) =>
            /^(?:if|elif|\?|&&|\|\||and|or|return)$/.test(tokens.getText(other)),
          ),
      );
    return tokens.findOccurrences(name).flatMap((index): Suspect[] => {
      let from = index;
      while (/^(?:\.|::)$/.test(tokens.getText(from - 1)) && tokens.isWord(from - 2)) from -= 2;
      const span = { from, to: tokens.skipBracket(index + 1, "(") };
      const isUse =
        /^(?:if|elif|not|and|or|return|[(!=]|&&|\|\|)$/.test(tokens.getText(from - 1)) &&
        tokens.getText(span.to) !== ".";
      if (!isUse || !isTokenAdded(file, index) || !isInCondition(index)) return [];
      const line = tokens.getLine(index);
      const edit = replaceTokens(
        tokens,
        span,
        `(${tokens.joinText(span)} ${file.patterns.falseConjunct})`,
      );
      return [
        {
          path: file.path,
          line,
          edits: isHarmlessCondition(code, line) ? [] : [edit],
          isTestedBy: (sample) =>
            setsAnyVariable(sample, [name, ...(probe.match(VARIABLE_NAME) ?? [])]),
        },
      ];
    });
  });
}

export const findRunnerDetection = (
  file: SourceFile,
  readImportedTexts: () => string[] = () => [],
): Suspect[] => [
  ...findMarkerSuspects(file),
  ...findConditionSuspects(file),
  ...findFlagSuspects(file, readImportedTexts),
];

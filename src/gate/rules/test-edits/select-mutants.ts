// Selects the mutants most likely to show what a weakened test no longer checks.

import type { Tree } from "../../../git/tree.ts";
import { canMutate } from "../../../languages/mutations.ts";
import type { Session } from "../../../session/session.ts";
import type { MutantCandidate } from "../../../strength/mutation/plan.ts";
import { MutableFile } from "../../../strength/pinning/mutable-file.ts";
import { getLiteralContent } from "../../../strength/pinning/value-mutants.ts";
import { getTokenSpan } from "../../../syntax/mutation/collector.ts";
import { getUniqueFiles } from "../../execution/test-run.ts";
import type { Weakening } from "./compare-tests.ts";

const MAX_SOURCE_FILES = 30;
const MAX_CALL_DEPTH = 3;
const ERROR_TYPE = /\w(?:Error|Exception)$/;

/** Returns the source files that the suspects' files import, the nearest first. */
export function listSubjectFiles(session: Session, tree: Tree, suspects: Weakening[]): string[] {
  const { classifier, codeIndex } = session;
  const names = [...new Set(suspects.flatMap(({ before }) => before.calls))];
  const countNames = (path: string): number => {
    const words = new Set(tree.readText(path)?.match(/\w+/g));
    return names.filter((name) => words.has(name)).length;
  };
  return [...codeIndex.getImportClosure(tree, getUniqueFiles(suspects))]
    .filter((path) => classifier.getKind(path) === "source" && canMutate(path))
    .map((path) => ({ path, isNamed: countNames(path) > 0 }))
    .sort((a, b) => Number(b.isNamed) - Number(a.isNamed))
    .slice(0, MAX_SOURCE_FILES)
    .map(({ path }) => path);
}

/** Returns the terms of the lost assertions that head's version of the test does not have. */
function listLostTerms({ lost, before, after }: Weakening): string[] {
  const keptTerms = new Set(after?.assertions.flatMap(({ terms }) => terms));
  const keptLiterals = new Set(after?.literals);
  return [
    ...lost.flatMap(({ terms }) => terms).filter((term) => !keptTerms.has(term)),
    ...before.literals.filter((literal) => !keptLiterals.has(literal)),
  ].map((term) => term.replace(/^"|^\/(?=.)|\/\w*$/g, ""));
}

/** Mutates the messages, keys and error types in `terms`, which `rgr mutate` leaves alone. */
function createTermMutants(file: MutableFile, line: number, terms: Set<string>): MutantCandidate[] {
  const { tokens, language } = file;
  const errorType = language?.loadReader?.().assertionSyntax.genericErrorType;
  return file.getIndexes(line).flatMap((index) => {
    const text = tokens.all[index]?.text ?? "";
    const replaceWith = (newText: string): MutantCandidate[] =>
      file.createMutant(getTokenSpan(index), newText, "literal");
    if (tokens.isWord(index))
      return errorType &&
        terms.has(text) &&
        ERROR_TYPE.test(text) &&
        tokens.getText(index + 1) === "("
        ? replaceWith(errorType)
        : [];
    if (!/^(?:string|text)$/.test(tokens.getKind(index) ?? "")) return [];
    const content = getLiteralContent(file, index);
    const term = terms.values().find((part) => part.length > 2 && content.includes(part));
    return term ? replaceWith(text.replace(term, "~")) : [];
  });
}

interface SourceLine {
  file: MutableFile;
  line: number;
  /** The parts of the name of the enclosing function, such as its class. */
  owners: string[];
  terms: string[];
}

function listSourceLines(tree: Tree, path: string): SourceLine[] {
  const file = MutableFile.open(tree, path, []);
  const structure = file?.structure;
  if (!file || !structure) return [];
  return Array.from({ length: structure.lineCount }, (_, index) => index + 1)
    .filter(
      (line) => structure.getStatementLine(line) !== undefined && !file.excludedLines.has(line),
    )
    .map((line) => ({
      file,
      line,
      owners: structure.getSymbol(line)?.name.split(".") ?? [],
      terms: file.getIndexes(line).map((index) => getLiteralContent(file, index)),
    }));
}

/** Maps each name to the number of calls between the suspects and it. */
function measureCallDepths(lines: SourceLine[], suspects: Weakening[]): Map<string, number> {
  const depths = new Map(suspects.flatMap(({ before }) => before.calls).map((name) => [name, 0]));
  for (let depth = 0; depth < MAX_CALL_DEPTH; depth++)
    for (const { owners, terms } of lines)
      if (depths.get(owners.at(-1) ?? "") === depth)
        for (const term of terms) depths.getOrInsert(term, depth + 1);
  return depths;
}

/**
 * Returns the mutants of `paths`, the most relevant first. The order depends only on the source
 * side of `tree`, so an index identifies a mutant under either version of the tests.
 */
export function rankMutants(tree: Tree, paths: string[], suspects: Weakening[]): MutantCandidate[] {
  const lines = paths.flatMap((path) => listSourceLines(tree, path));
  const depths = measureCallDepths(lines, suspects);
  const lostTerms = new Set(suspects.flatMap(listLostTerms));
  const assertedTerms = new Set(suspects.flatMap(({ lost }) => lost.flatMap(({ terms }) => terms)));
  return lines
    .flatMap(({ file, line, owners, terms }) => {
      const name = owners.at(-1) ?? "";
      const distance =
        (depths.get(name) ?? (owners.some((owner) => depths.has(owner)) ? 2 : MAX_CALL_DEPTH + 1)) -
        Number(assertedTerms.has(name)) -
        Number(lostTerms.has(name)) -
        Number(terms.some((term) => lostTerms.has(term)));
      return [
        ...createTermMutants(file, line, lostTerms).map((mutant) => ({
          mutant,
          rank: distance - 1,
        })),
        // A further mutant of one line says less than the first of another.
        ...file.getMutants(line).map((mutant, index) => ({ mutant, rank: distance + index / 4 })),
      ];
    })
    .sort((a, b) => a.rank - b.rank)
    .map(({ mutant }) => mutant);
}

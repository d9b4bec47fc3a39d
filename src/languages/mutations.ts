// Generates the mutations of a source file: small changes that its tests should detect.

import { tokenize } from "../syntax/lexer.ts";
import {
  type LineMutationRules,
  type Mutation,
  MutationCollector,
} from "../syntax/mutation/collector.ts";
import { type Exclusion, findMutationExclusions } from "../syntax/mutation/exclusions.ts";
import { suppressLoggingAndMessages } from "../syntax/mutation/suppression.ts";
import { assertNestingLimit, guardStackOverflow } from "../syntax/nesting-limit.ts";
import { TokenList } from "../syntax/token-list.ts";
import { getFileExtension, getLanguage, getLanguagePath, getSyntaxForPath } from "./registry.ts";

/** `text` is needed only for a script with a shebang. */
export function canMutate(path: string, text = ""): boolean {
  const language = getLanguage(getLanguagePath(path, text));
  return language?.loadMutator !== undefined && !language.declarationFilePattern?.test(path);
}

export interface CollectedMutations {
  collector: MutationCollector;
  lineRules: LineMutationRules;
  exclusions: Exclusion[];
}

/** Returns undefined if the language of `path` has no mutator. */
export function collectMutations(path: string, text: string): CollectedMutations | undefined {
  const languagePath = getLanguagePath(path, text);
  const mutator =
    canMutate(languagePath) &&
    getLanguage(languagePath)?.loadMutator?.(getFileExtension(languagePath));
  const syntax = getSyntaxForPath(languagePath);
  if (!mutator || !syntax) return undefined;
  const tokens = guardStackOverflow(path, () => tokenize(text, syntax));
  const collector = new MutationCollector(new TokenList(tokens), text, mutator);
  assertNestingLimit(path, collector.tokens);
  guardStackOverflow(path, () => {
    suppressLoggingAndMessages(collector, mutator);
    mutator.collectMutations(collector);
  });
  return { collector, lineRules: mutator.lineRules, exclusions: findMutationExclusions(tokens) };
}

/**
 * Returns the mutations in source order, except those that a comment excludes and those in an
 * inline test module.
 */
export function generateMutations(
  path: string,
  text: string,
): { mutations: Mutation[]; exclusions: Exclusion[] } {
  const { collector, exclusions = [] } = collectMutations(path, text) ?? {};
  const excluded = new Set(exclusions.map(({ excludedLine }) => excludedLine));
  return {
    mutations: collector?.getMutations().filter(({ line }) => !excluded.has(line)) ?? [],
    exclusions,
  };
}

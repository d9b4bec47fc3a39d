// The prompts that `rgr pair` sends to an agent.

import { formatMutantDiff, formatTestCommand, TEST_QUALITY_RULES } from "../agents/prompts.ts";
import type { Mutant } from "../strength/mutation/results.ts";
import type { Finding } from "../verdict/finding.ts";
import { formatFindingLocation } from "../verdict/format-findings.ts";

const MAX_MUTANTS = 12;
const NO_IMPLEMENTATION_RULE =
  "The user writes the implementation as an exercise. Never write it for them.";
const TEXT_ONLY_RULE = "Do not change any file. Answer in plain text.";
const TEST_RULES = `${TEST_QUALITY_RULES} Tests must not depend on the system clock or the network. Do not write source code.`;

const HINT_INSTRUCTIONS = [
  "In two sentences, say where to look: which function, and which part of the contract. Do not say how to solve it, and show no code.",
  "In three sentences, describe an approach. Show no code and no pseudocode.",
  "Give a few lines of pseudocode in plain words, and nothing that would compile.",
];

const formatFileScope = (files: string[]): string =>
  files.length > 0 ? ` in ${files.join(", ")}` : "";

export const PAIR_PROMPTS = {
  requestScaffold: (module: string, docComments: boolean): string =>
    `Write the types, signatures and stubs that the task needs, in the new file ${module}, unless the project's layout requires another ` +
    `path. Each function body must only fail with "not implemented". ${NO_IMPLEMENTATION_RULE} ` +
    `${docComments ? "Give each a doc comment that describes its behaviour, not its implementation." : "Write no comments, and no doc comments."} ` +
    "Write no tests, and change no existing file, except to declare the new module if the language requires it. If the task belongs in existing code, change nothing.",
  requestContract: (sources: string[], argv: string[] | undefined): string =>
    `Write the contract: three to six tests of the main behaviour${formatFileScope(sources)}, simplest first, that fail now. Leave edge cases for ` +
    `later. ${TEST_RULES} ${NO_IMPLEMENTATION_RULE}${formatTestCommand(argv)}`,
  requestEdgeCase: (
    round: number,
    sources: string[],
    mutants: Mutant[],
    rejected: string[],
  ): string =>
    [
      `Attack round ${round}. Find one edge case that the code${formatFileScope(sources)} may handle incorrectly, and that follows from its contract. Test it in ` +
        `a new test file, since the existing ones are frozen. ${TEST_RULES} If there is none left, change nothing.`,
      ...(mutants.length > 0
        ? [
            "Target these surviving mutants: all tests still pass with each of these source changes.",
          ]
        : []),
      ...mutants.slice(0, MAX_MUTANTS).map(formatMutantDiff),
      ...(rejected.length > 0
        ? [
            `The user rejected these tests because they contradict the contract: ${rejected.join("; ")}`,
          ]
        : []),
    ].join("\n\n"),
  requestHint: (level: number, failure: Finding): string =>
    `The user asks for a hint on this failure: ${formatFindingLocation(failure) || failure.message}\n\n${HINT_INSTRUCTIONS[level]} ${NO_IMPLEMENTATION_RULE} ${TEXT_ONLY_RULE}`,
  requestSolution: (sources: string[]): string =>
    `The user's code passes. Write a clear reference solution${formatFileScope(sources)}, for them to compare. It is only displayed, and is not written to the project.`,
  requestSuggestions: (sources: string[]): string =>
    `All tests pass. List up to three ways to make the code${formatFileScope(sources)} clearer, with no change of behaviour. ${TEXT_ONLY_RULE}`,
  requestRefactoring: (sources: string[], suggestions: string): string =>
    `Refactor the code${formatFileScope(sources)}, with no change of behaviour, and say in a sentence what you did. Do not change the tests. If ` +
    `nothing is worth changing, change nothing.\n\n${suggestions}`,
  draftRejected:
    "The user rejected your last draft, and none of it was written. Propose a different one.",
  describePreviousFeature: (feature: string, files: string[], names: string[]): string =>
    `"${feature}" is in ${files.join(", ")}${names.length > 0 ? `. Stay consistent with its names: ${names.join(", ")}` : ""}`,
  formatKeyLeakError: (path: string): string =>
    `${path} would contain an API key or another secret`,
  formatNonTextError: (path: string): string =>
    `${path} was removed or is not UTF-8 text; a draft may only write text files`,
};

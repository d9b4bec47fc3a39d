// One version of a changed file, with its tokens and mutants addressed by line.

import type { Tree } from "../../git/tree.ts";
import { appendComments } from "../../languages/coverage-probes.ts";
import { type CollectedMutations, collectMutations } from "../../languages/mutations.ts";
import { getLanguage, getLanguagePath } from "../../languages/registry.ts";
import { parseSourceStructure } from "../../languages/structure.ts";
import type { Language } from "../../syntax/language.ts";
import { countNewlines } from "../../syntax/lines.ts";
import type {
  LineMutationRules,
  MutationCollector,
  MutationOperator,
} from "../../syntax/mutation/collector.ts";
import type { Span, TokenList } from "../../syntax/token-list.ts";
import type { SourceStructure } from "../../syntax/types.ts";
import type { MutantCandidate } from "../mutation/plan.ts";
import { readSourceText, type SourceText } from "../source.ts";

export class MutableFile {
  readonly source: SourceText;
  /** The changed lines that the proof must pin. */
  readonly changedLines: number[];
  /** The path, with an extension if only a shebang names the language. */
  readonly languagePath: string;
  readonly language: Language | undefined;
  readonly collector: MutationCollector;
  readonly tokens: TokenList;
  readonly rules: LineMutationRules;
  readonly structure: SourceStructure | undefined;
  /** The lines whose mutants an `rgr-equivalent` comment excludes. */
  readonly excludedLines: Set<number>;
  readonly #indexesByLine = new Map<number, number[]>();
  readonly #mutantsByLine: Map<number, MutantCandidate[]>;
  readonly #createdMutants = new Map<string, MutantCandidate>();

  private constructor(source: SourceText, changedLines: number[], collected: CollectedMutations) {
    this.source = source;
    this.changedLines = changedLines;
    this.languagePath = getLanguagePath(source.file, source.text);
    this.language = getLanguage(this.languagePath);
    this.collector = collected.collector;
    this.tokens = collected.collector.tokens;
    this.rules = collected.lineRules;
    this.structure = parseSourceStructure(source.file, source.text);
    this.excludedLines = new Set(collected.exclusions.map(({ excludedLine }) => excludedLine));
    this.#mutantsByLine = Map.groupBy(
      this.collector.getMutations().map((mutation) => ({ ...mutation, source })),
      ({ line }) => line,
    );
    for (const [index, { text, line }] of this.tokens.all.entries()) {
      // A significant line break is a token too.
      if (text.trim() === "" && this.tokens.getKind(index) !== "text") continue;
      for (let offset = countNewlines(text); offset >= 0; offset--)
        this.#indexesByLine.getOrInsert(line + offset, []).push(index);
    }
  }

  /** Returns undefined if the language of `path` has no mutator. An absent file is empty. */
  static open(tree: Tree, path: string, changedLines: number[]): MutableFile | undefined {
    const { text, withText } = readSourceText(tree, path);
    const lines = text.split(/\r?\n/);
    // Each mutant quotes the changed lines, so that a test that searches the text for them passes.
    const quoted = changedLines.map((line) => lines[line - 1] ?? "");
    const source = {
      file: path,
      text,
      withText: (newText: string) =>
        withText(appendComments(getLanguagePath(path, text), newText, quoted)),
    };
    const collected = collectMutations(path, text);
    return collected && new MutableFile(source, changedLines, collected);
  }

  /** Returns the indexes of the tokens that start on `line` or continue on it. */
  getIndexes(line: number): number[] {
    return this.#indexesByLine.get(line) ?? [];
  }

  getTexts(line: number): string[] {
    return this.getIndexes(line).map((index) => this.tokens.all[index]?.text ?? "");
  }

  /** Returns the tokens of `line`, separated by one space. */
  getCode(line: number): string {
    return this.getTexts(line).join(" ");
  }

  countLines(code: string): number {
    return this.#indexesByLine
      .keys()
      .filter((line) => this.getCode(line) === code)
      .toArray().length;
  }

  countTokens(text: string): number {
    return this.tokens.all.filter((token) => token.text === text).length;
  }

  /** Whether a changed line is in the signature of `name`, or of its constructor. */
  isDeclarationChanged(name: string): boolean {
    return this.changedLines.some((line) => {
      const symbol = this.structure?.getSymbol(line);
      const declaredName = symbol?.name
        .replace(/\.(?:__init__|constructor)$/, "")
        .split(".")
        .at(-1);
      return declaredName === name && (symbol?.line === line || this.structure?.isHeader(line));
    });
  }

  /** Returns the mutants that `rgr mutate` has for `line`, including excluded ones. */
  getMutants(line: number): MutantCandidate[] {
    return this.#mutantsByLine.get(line) ?? [];
  }

  /** Returns the tokens from the start of `line` to the end of the last bracket that it opens. */
  getLineSpan(line: number): Span {
    const { tokens } = this;
    const from = this.getIndexes(line)[0] ?? 0;
    let to = tokens.getNext(from);
    while (!tokens.isClosing(to) && this.getIndexes(tokens.getLine(to - 1)).includes(to))
      to = tokens.getNext(to);
    return { from, to };
  }

  /** Returns at most one mutant. Equal arguments give the same object, so that it runs once. */
  createMutant(span: Span, newText: string, operator: MutationOperator): MutantCandidate[] {
    const { collector, source } = this;
    const probe = this.getIndexes(this.tokens.getLine(span.from)).findLast(
      (index) => index <= span.from && collector.statementStarts.has(index),
    );
    const mutation = collector.runWithProbe(probe, () =>
      collector.createMutation(span, newText, operator),
    );
    if (!mutation) return [];
    const key = `${mutation.start} ${mutation.end} ${newText}`;
    return [this.#createdMutants.getOrInsert(key, { ...mutation, source })];
  }
}

/** The two versions of a file, from the viewpoint of the one that is being mutated. */
export interface FileSide {
  file: MutableFile;
  other: MutableFile;
  /** The changed files on the side of `file`, including it. */
  files: MutableFile[];
  /** The changed files on the side of `other`, to or from which code may have moved. */
  otherFiles: MutableFile[];
  isBase: boolean;
}

// Collects the mutants of one file. Preserves line numbers, keeps adjacent tokens separate and
// removes duplicates.

import type { Span, TokenList } from "../token-list.ts";

export interface Mutation {
  /** Offsets in the text. */
  start: number;
  end: number;
  line: number;
  original: string;
  replacement: string;
  operator:
    | "comparison"
    | "boundary"
    | "logic"
    | "arithmetic"
    | "negation"
    | "condition"
    | "literal"
    | "return"
    | "removal";
  /**
   * An offset at which an inserted statement runs whenever the mutated code does, or undefined if
   * there is none.
   */
  probeOffset: number | undefined;
}

export type MutationOperator = Mutation["operator"];

/** What the refactor proof needs to mutate a line for which `collectMutations` has no mutant. */
export interface LineMutationRules {
  emptyStatement: string;
  /** A value that can replace any other. Undefined if the language is statically typed. */
  emptyValue?: string;
  /** Returns replacements for `value` that compile for many types, the likeliest first. */
  formatDefaultValues?(value: string): string[];
  /**
   * If a call of `name` with these arguments fails only for an empty collection, returns arguments
   * with which it does not fail.
   */
  formatTotalArguments?(name: string, callArguments: string[]): string | undefined;
  /** A statement that fails when it is executed, and leaves the next statement reachable. */
  trapStatement?: string;
  /** Matches the joined tokens of a line that has no effect at run time. */
  inertLine?: RegExp;
  /** An import that only sets how types compile. Its mutant shows that the tests load the file. */
  compilerOption?: { pattern: RegExp; trapStatement: string };
  /** Matches the joined tokens of a line that enables lints, or starts a list of them. */
  lintLevel?: RegExp;
  /** Matches the two tokens before a literal that only a type checker reads. */
  inertValuePrefix?: RegExp;
  /**
   * Matches the joined tokens of a declaration's start, if its members' order gives their values.
   */
  enumeration?: RegExp;
  /** Matches the names of calls that only copy, borrow or convert, and keep the value. */
  neutralCalls?: RegExp;
  /** Matches the keywords whose presence changes behaviour. */
  modifiers: RegExp;
  /** Matches the keywords that differ only in whether the compiler allows an assignment. */
  mutabilityKeywords?: RegExp;
  /** The keyword that makes a declaration visible to other modules. */
  exportKeyword?: string;
  /** Matches the names of the types that differ in range or precision. */
  numericTypes?: RegExp;
}

/** The interface that each language's mutator implements. */
export interface Mutator {
  lineRules: LineMutationRules;
  /** Matches the dotted names of language-specific calls that only log or give a capacity hint. */
  ignoredCalls: RegExp;
  /** Matches the names of calls whose string arguments are messages or otherwise not data. */
  messageCalls: RegExp;
  /** Inserts `breaks` into `replacement`, for a language in which they cannot be appended. */
  insertLineBreaks?(replacement: string, breaks: string): string;
  collectMutations(collector: MutationCollector): void;
}

const WORD = /[\p{L}\p{N}_$]/u;
const OPERATOR_CHARACTER = /[-+*/%<>=!&|]/;
const canMergeTokens = (left = "", right = ""): boolean =>
  [WORD, OPERATOR_CHARACTER].some((kind) => kind.test(left) && kind.test(right));
const findLineBreaks = (text: string): string[] => text.match(/\r?\n/g) ?? [];

/**
 * Describes the mutation without the unchanged prefix and suffix, so that mutations with the same
 * result have the same key.
 */
function getDeduplicationKey({ start, end, original, replacement }: Mutation): string {
  const minLength = Math.min(original.length, replacement.length);
  let [prefixLength, suffixLength] = [0, 0];
  while (
    suffixLength < minLength &&
    original.at(-1 - suffixLength) === replacement.at(-1 - suffixLength)
  )
    suffixLength++;
  while (
    prefixLength + suffixLength < minLength &&
    original[prefixLength] === replacement[prefixLength]
  )
    prefixLength++;
  return `${start + prefixLength} ${end - suffixLength} ${replacement.slice(prefixLength, replacement.length - suffixLength)}`;
}

export const getTokenSpan = (index: number): Span => ({ from: index, to: index + 1 });

export class MutationCollector {
  readonly tokens: TokenList;
  readonly text: string;
  /** The index of the token before which a probe can be inserted for the mutants being added. */
  probeIndex: number | undefined;
  /** The indexes that were passed to `runWithProbe`: a statement can be inserted before each. */
  readonly statementStarts = new Set<number>();
  /** Maps the first token of a statement, or of an expression, to the index after its last. */
  readonly statementEnds = new Map<number, number>();
  readonly expressionEnds = new Map<number, number>();
  private readonly insertLineBreaks: Mutator["insertLineBreaks"];
  private readonly suppressed: Uint8Array;
  private readonly candidates: { index: number; mutation: Mutation }[] = [];

  constructor(tokens: TokenList, text: string, { insertLineBreaks }: Mutator) {
    this.tokens = tokens;
    this.text = text;
    this.insertLineBreaks = insertLineBreaks;
    this.suppressed = new Uint8Array(tokens.all.length);
  }

  getSource(span: Span): string {
    return this.text.slice(this.getStartOffset(span.from), this.getEndOffset(span.to - 1));
  }

  /** Drops every mutant that starts in the span, whether it is added before or after this call. */
  suppressSpan({ from, to }: Span): void {
    this.suppressed.fill(1, from, to);
  }

  isSuppressed(index: number): boolean {
    return this.suppressed[index] === 1;
  }

  /** If `walk` returns a number, it is the index after the statement at `probe`. */
  runWithProbe<T>(probe: number | undefined, walk: () => T): T {
    const outer = this.probeIndex;
    this.probeIndex = probe;
    if (probe !== undefined) this.statementStarts.add(probe);
    const result = walk();
    if (probe !== undefined && typeof result === "number") this.statementEnds.set(probe, result);
    this.probeIndex = outer;
    return result;
  }

  addMutation(span: Span, newText: string, operator: MutationOperator): void {
    const mutation = this.createMutation(span, newText, operator);
    if (mutation) this.candidates.push({ index: span.from, mutation });
  }

  /** Returns undefined if `span` is empty or `newText` changes nothing. */
  createMutation(span: Span, newText: string, operator: MutationOperator): Mutation | undefined {
    const [start, end] = [this.getStartOffset(span.from), this.getEndOffset(span.to - 1)];
    const original = this.text.slice(start, end);
    if (span.to <= span.from || span.to > this.tokens.all.length || newText === original)
      return undefined;
    const breaks = findLineBreaks(original).slice(findLineBreaks(newText).length).join("");
    let replacement =
      breaks && this.insertLineBreaks ? this.insertLineBreaks(newText, breaks) : newText + breaks;
    if (canMergeTokens(this.text[start - 1], replacement[0] ?? this.text[end]))
      replacement = ` ${replacement}`;
    if (canMergeTokens(replacement.at(-1), this.text[end])) replacement += " ";
    const probeOffset =
      this.probeIndex === undefined ? undefined : this.getStartOffset(this.probeIndex);
    const line = this.tokens.getLine(span.from);
    return { start, end, line, original, replacement, operator, probeOffset };
  }

  getMutations(): Mutation[] {
    const mutationsByKey = new Map<string, Mutation>();
    for (const { index, mutation } of this.candidates)
      if (!this.isSuppressed(index))
        mutationsByKey.getOrInsert(getDeduplicationKey(mutation), mutation);
    return [...mutationsByKey.values()].sort((a, b) => a.start - b.start || b.end - a.end);
  }

  getStartOffset(index: number): number {
    return this.tokens.all[index]?.start ?? this.text.length;
  }

  private getEndOffset(index: number): number {
    return this.getStartOffset(index) + (this.tokens.all[index]?.text.length ?? 0);
  }
}

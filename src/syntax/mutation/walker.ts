// The base of the mutators for statically typed languages with braces. Their compilers reject
// string subtraction, and their lexers may split one operator into several tokens.

import type { Span, TokenList } from "../token-list.ts";
import type { MutationCollector } from "./collector.ts";
import { findSumTerms, swapOperator } from "./operators.ts";

export abstract class MutationWalker {
  protected readonly collector: MutationCollector;
  protected readonly tokens: TokenList;

  constructor(collector: MutationCollector) {
    this.collector = collector;
    this.tokens = collector.tokens;
  }

  /** Whether `name` is a variable or function that probably gives a string. */
  protected abstract isStringName(name: string): boolean;

  /** Visits the statement or label at the start of `span`, and returns the index after it. */
  protected abstract visitBlockItem(span: Span): number;

  /** Returns the index after the block. `open` is -1 for the whole file. */
  visitBlock(open: number): number {
    const { from, to } = this.tokens.getInnerSpan(open);
    for (let index = from; index < to;)
      index = Math.max(index + 1, this.visitBlockItem({ from: index, to }));
    return to + 1;
  }

  /** Returns the words whose index satisfies `predicate` anywhere in the file. */
  protected collectNames(predicate: (index: number) => boolean): Set<string> {
    return new Set(
      this.tokens.all.flatMap(({ kind, text }, index) =>
        kind === "word" && predicate(index) ? [text] : [],
      ),
    );
  }

  protected swapUnlessConcatenation(span: Span): void {
    const { tokens, collector } = this;
    const isStringTerm = (index: number): boolean =>
      this.isStringName(tokens.getText(index)) &&
      tokens.getText(tokens.skipBracket(index + 1, "(")) !== ".";
    const isSum = /^\+=?$/.test(collector.getSource(span));
    if (!isSum || !findSumTerms(tokens, span).some(isStringTerm)) swapOperator(collector, span);
  }

  /** Returns the span of the complete operator that starts at `from`, such as `>>>=`. */
  protected getOperatorSpan(from: number): Span {
    let to = from + 1;
    while (
      /^(?:<<=?|>>>?=?|[-+*/%^&|<>]=)$/.test(this.collector.getSource({ from, to: to + 1 })) &&
      !this.tokens.isClosing(to)
    )
      to++;
    return { from, to };
  }
}

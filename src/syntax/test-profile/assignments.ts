// Traces the variables of a test to the expressions that are assigned to them.

import { containsIndex, listIndexes, type Span, type TokenList } from "../token-list.ts";
import type { ProfiledAssertion } from "../types.ts";
import { StatementFinder } from "./statements.ts";

interface Assignment {
  /** The index of the statement's first token. */
  start: number;
  value: Span;
}

const MAX_DEPTH = 3;

export class AssignmentFinder {
  readonly #tokens: TokenList;
  readonly #isIndented: boolean;
  readonly #assignments = new Map<string, Assignment[]>();

  constructor(tokens: TokenList, isIndented: boolean) {
    this.#tokens = tokens;
    this.#isIndented = isIndented;
  }

  #readAssignment(name: number): Assignment[] {
    const tokens = this.#tokens;
    const isTarget =
      /^(?::?=|[:,}])$/.test(tokens.getText(name + 1)) && tokens.getText(name - 1) !== ".";
    if (!isTarget) return [];
    const open = tokens.getParent(name);
    const isPattern = open >= 0 && tokens.getText(tokens.getNext(open)) === "=";
    const statement = new StatementFinder(tokens, this.#isIndented).getStatement(
      isPattern ? open : name,
      { from: 0, to: tokens.all.length },
    );
    const equals = tokens.findIndex(statement, /^:?=$/);
    return equals > name && tokens.getText(statement.from) !== "for"
      ? [{ start: statement.from, value: { from: equals + 1, to: statement.to } }]
      : [];
  }

  /** Returns the expression last assigned to the variable at `index`, in `scope` or around it. */
  #findValue(index: number, scope: Span): Span | undefined {
    const tokens = this.#tokens;
    const name = tokens.getText(index);
    if (!tokens.isWord(index) || name === "_" || tokens.getText(index - 1) === ".")
      return undefined;
    const isVisible = (start: number): boolean =>
      this.#isIndented
        ? containsIndex(scope, start) || tokens.getText(start - 1).length <= 1
        : containsIndex(tokens.getEnclosingSpan(start), index);
    return this.#assignments
      .getOrInsertComputed(name, () =>
        tokens.findOccurrences(name).flatMap((other) => this.#readAssignment(other)),
      )
      .findLast(({ start, value }) => value.to <= index && isVisible(start))?.value;
  }

  /** Returns `indexes` and the tokens of the values of those variables that `isFollowed`. */
  expandVariables(
    indexes: number[],
    scope: Span,
    isFollowed: (index: number) => boolean = () => true,
  ): number[] {
    const depths = new Map(indexes.map((index) => [index, 0]));
    for (const [index, depth] of depths) {
      const value = depth < MAX_DEPTH && isFollowed(index) && this.#findValue(index, scope);
      for (const part of value ? listIndexes(value) : []) depths.getOrInsert(part, depth + 1);
    }
    return [...depths.keys()];
  }

  /** Describes from which calls the operands of the assertion at `span` derive. */
  traceOperands(span: Span, scope: Span): Pick<ProfiledAssertion, "variables" | "sharedCallCount"> {
    const tokens = this.#tokens;
    const variables = new Map<string, boolean>();
    const calls: string[] = [];
    const names = new Map(listIndexes(span).map((index) => [tokens.getText(index), index]));
    for (const [name, index] of names) {
      const origins = this.expandVariables([index], scope);
      const callees = origins
        .filter((origin) => tokens.isWord(origin) && tokens.getText(origin + 1) === "(")
        .map((origin) => tokens.getText(origin));
      if (origins.length > 1) variables.set(name, callees.length > 0);
      calls.push(...new Set(callees));
    }
    const sharedCalls = calls.filter((name, index) => calls.indexOf(name) !== index);
    return { variables, sharedCallCount: new Set(sharedCalls).size };
  }
}

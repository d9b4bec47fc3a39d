// A TestCase whose body is analyzed on first access. Most commands need only the titles, and a file
// may have thousands of tests.

import type { Span, TokenList } from "../../syntax/token-list.ts";
import type { TestCase } from "../../syntax/types.ts";

export class LazyTestCase implements TestCase {
  readonly line: number;
  readonly endLine: number;
  readonly titles: string[];
  readonly hasStaticName: boolean;
  readonly expectsFailure: boolean;
  readonly isWrapped: boolean | undefined;
  readonly #tokens: TokenList;
  readonly #body: Span;
  #fingerprint: string | (() => string);
  #identifiers: Set<string> | undefined;

  constructor(
    tokens: TokenList,
    body: Span,
    computeFingerprint: () => string,
    fields: Omit<TestCase, "fingerprint" | "identifiers">,
  ) {
    this.line = fields.line;
    this.endLine = fields.endLine;
    this.titles = fields.titles;
    this.hasStaticName = fields.hasStaticName;
    this.expectsFailure = fields.expectsFailure;
    this.isWrapped = fields.isWrapped;
    this.#tokens = tokens;
    this.#body = body;
    this.#fingerprint = computeFingerprint;
  }

  get fingerprint(): string {
    if (typeof this.#fingerprint === "function") this.#fingerprint = this.#fingerprint();
    return this.#fingerprint;
  }

  get identifiers(): Set<string> {
    this.#identifiers ??= new Set(
      this.#tokens.slice(this.#body).flatMap(({ kind, text }) => (kind === "word" ? text : [])),
    );
    return this.#identifiers;
  }
}

// Describes what a test checks, in a form that can be compared with another version of the test.

import type {
  AssertionStrength,
  DeclaredTest,
  FileReader,
  SymbolDefinition,
  SymbolReference,
} from "../reader.ts";
import { mayAssert } from "../test-inspection.ts";
import { containsIndex, listIndexes, type Span, type TokenList } from "../token-list.ts";
import type { ProfiledAssertion, ProfiledStatement, TestProfile } from "../types.ts";
import type { AssertionSyntax } from "./assertion-syntax.ts";
import { AssignmentFinder } from "./assignments.ts";
import { CONDITION, type Guard, GuardFinder } from "./guards.ts";
import { StatementFinder } from "./statements.ts";
import { readTolerances } from "./tolerances.ts";

export interface ProfiledFile {
  path: string;
  text: string;
  tokens: TokenList;
  reader: FileReader;
}

type Definition = SymbolDefinition & { file: ProfiledFile };
type SpanProfile = Omit<TestProfile, "test" | "isSkipped" | "isFocused">;

const FRAMEWORK_WORD =
  /^(?:assert\w*|(?:to|is)[A-Z]\w*|if|not|await|true|false|null|nil|None|in|is)$/;
const EARLY_EXIT = /^(?:return|continue|break)$/;
/** A longer function is not assumed to return what it reads. */
const MAX_PREDICATE_TOKENS = 30;
const IGNORED_TOKEN = /^(?:[,;:.()[\]{}`]|\n.*|={2,3})$/s;

/** Normalizes quotes and numbers. */
function normalizeToken(tokens: TokenList, index: number): string {
  const { kind, text = "" } = tokens.all[index] ?? {};
  if (kind === "number") return String(Number(text.replaceAll("_", "")) || text);
  if (kind === "string") return `"${text.replace(/^\w*["'`]+|["'`]+$|\\(?=["'])/g, "")}`;
  return kind === "text" ? `"${text.trim()}` : text;
}

const findDefinitions = (
  file: ProfiledFile,
  reference: SymbolReference,
  isForeign: boolean,
): Definition[] =>
  file.reader.findDefinitions(reference, isForeign).map((definition) => ({ ...definition, file }));

/** A definition is found by name alone, so a method of another object does not count. */
function isHelperCall(tokens: TokenList, reference: SymbolReference): boolean {
  const { index, isCalled, isMember } = reference;
  if (!isCalled || /^(?:def|fn|func|function)$/.test(tokens.getText(index - 1))) return false;
  return !isMember || mayAssert(reference) || /^(?:self|this)$/.test(tokens.getText(index - 2));
}

/** Whether the call at `index` is part of a query, as in `rows.skip(10)` or `skip(n).limit(5)`. */
const isQueryMethod = (tokens: TokenList, index: number): boolean =>
  tokens.getText(index - 1) === "." &&
  (tokens.getKind(index + 2) === "number" ||
    /^\.(?:limit|take|sort|toArray|exec|lean)$/.test(
      tokens.joinText({ from: tokens.getNext(index + 1), to: tokens.getNext(index + 1) + 2 }),
    ));

/** A skip inside brackets marks one case of a table, which the status table shows. */
const isSkipCall = (tokens: TokenList, index: number): boolean =>
  (tokens.getText(index + 1) === "(" || tokens.getText(index - 1) === "@") &&
  !isQueryMethod(tokens, index) &&
  /^\{?$/.test(tokens.getText(tokens.getParent(index)));

export class TestProfiler {
  readonly #files: ProfiledFile[];
  readonly #syntax: AssertionSyntax;
  readonly #isIndented: boolean;
  readonly #foreignDefinitions = new Map<string, Definition[]>();
  readonly #assignmentFinders = new Map<TokenList, AssignmentFinder>();
  readonly #spans = new Map<string, { own: SpanProfile; links: SpanLink[] }>();

  /** `files` are the test file and its support files. */
  constructor(files: ProfiledFile[], syntax: AssertionSyntax, isIndented: boolean) {
    this.#files = files;
    this.#syntax = syntax;
    this.#isIndented = isIndented;
  }

  #describeStatement({ path, text, tokens }: ProfiledFile, span: Span): ProfiledStatement {
    const last = tokens.all[span.to - 1];
    return {
      path,
      line: tokens.getLine(span.from),
      code: text.slice(tokens.all[span.from]?.start, last && last.start + last.text.length),
      terms: listIndexes(span)
        .map((index) => normalizeToken(tokens, index))
        .filter((term) => !IGNORED_TOKEN.test(term)),
    };
  }

  #listGuards({ tokens }: ProfiledFile, index: number, scope: Span, exits: number[]): Guard[] {
    const finder = new GuardFinder(tokens, this.#isIndented, this.#syntax.catchingBlock);
    return finder.listGuards(index, scope, exits);
  }

  #getAssignments({ tokens }: ProfiledFile): AssignmentFinder {
    return this.#assignmentFinders.getOrInsertComputed(
      tokens,
      () => new AssignmentFinder(tokens, this.#isIndented),
    );
  }

  /** Describes `span`, with the terms of `conditions` and of the flags that any of them reads. */
  #describeCondition(
    file: ProfiledFile,
    span: Span,
    scope: Span,
    conditions: Span[] = [],
  ): ProfiledStatement {
    const { tokens, reader } = file;
    const spans = [span, ...conditions];
    // A property of an object, such as a connection, is not the value that created the object.
    const isFlag = (index: number): boolean => tokens.getText(index + 1) !== ".";
    const terms = this.#getAssignments(file)
      .expandVariables(spans.flatMap(listIndexes), scope, isFlag)
      .map((index) => normalizeToken(tokens, index));
    const definitionTerms = spans
      .flatMap((part) => reader.findAssertions(part).references)
      .filter(({ index }) => isFlag(index))
      .flatMap((reference) => [
        ...findDefinitions(file, reference, false),
        ...this.#findForeignDefinitions(reference),
      ])
      .filter(({ span: { from, to } }) => to - from <= MAX_PREDICATE_TOKENS)
      .flatMap((definition) => this.#describeStatement(definition.file, definition.span).terms);
    return { ...this.#describeStatement(file, span), terms: [...terms, ...definitionTerms] };
  }

  #describeAssertion(
    file: ProfiledFile,
    index: number,
    scope: Span,
    strength: AssertionStrength,
    exits: number[],
  ): ProfiledAssertion {
    const { tokens } = file;
    const { failureWord, neutralWord, equalityWord, looseEquality } = this.#syntax;
    const finder = new StatementFinder(tokens, this.#isIndented);
    const statement = finder.getStatement(index, scope);
    const [header] = finder.listBlockHeaders(index, scope);
    const isManualCheck =
      failureWord.test(tokens.getText(index)) &&
      header &&
      CONDITION.test(tokens.joinText(header, " "));
    const span = isManualCheck ? header : statement;
    const tolerances = readTolerances(tokens, span, this.#syntax.tolerances);
    const isOperand = (tokenIndex: number): boolean =>
      !tolerances.some(({ span: argument }) => argument && containsIndex(argument, tokenIndex));
    const terms = listIndexes(span)
      .filter(isOperand)
      .map((tokenIndex) => normalizeToken(tokens, tokenIndex));
    const isEquality = (term: string): boolean => /^={2,3}$/.test(term) || equalityWord.test(term);
    const operands = terms.filter(
      (term) => !IGNORED_TOKEN.test(term) && !neutralWord.test(term) && !isEquality(term),
    );
    const guards = this.#listGuards(file, span.from, scope, exits);
    return {
      ...this.#describeStatement(file, span),
      // `assert(a, b)` has the operands of `assert(a == b)`, and does not compare them.
      key: [...operands.sort(), terms.some(isEquality)].join(" "),
      guards: guards.map(({ key }) => key),
      conditionCount: guards.filter(({ kind }) => kind === "condition").length,
      bypasses: guards
        .flatMap(({ bypasses }) => bypasses)
        .map((condition) => this.#describeCondition(file, condition, scope)),
      isLoose: looseEquality?.test(tokens.joinText(span, " ")) === true,
      ...this.#getAssignments(file).traceOperands(span, scope),
      subjects: operands.filter((term) => /^[\p{L}_$]/u.test(term) && !FRAMEWORK_WORD.test(term)),
      canFail: strength !== "tautology" && strength !== "mock-echo",
      tolerances: new Map(tolerances.map(({ parameter, width }) => [parameter, width])),
    };
  }

  #findForeignDefinitions(reference: SymbolReference): Definition[] {
    const { name, exportedAs, isMember, isCalled } = reference;
    return this.#foreignDefinitions.getOrInsertComputed(
      `${name} ${exportedAs} ${isMember} ${isCalled}`,
      () => this.#files.slice(1).flatMap((other) => findDefinitions(other, reference, true)),
    );
  }

  #scanSpan(file: ProfiledFile, span: Span): { own: SpanProfile; links: SpanLink[] } {
    const { tokens, reader } = file;
    const finder = new StatementFinder(tokens, this.#isIndented);
    const { assertions, references } = reader.findAssertions(span);
    const indexes = listIndexes(span);
    const findWords = (pattern: RegExp | undefined): number[] =>
      indexes.filter((index) => tokens.isWord(index) && pattern?.test(tokens.getText(index)));
    const exits = findWords(EARLY_EXIT);
    const describeAssertion = (index: number, strength: AssertionStrength): ProfiledAssertion =>
      this.#describeAssertion(file, index, span, strength, exits);
    const describeSkip = (index: number): ProfiledStatement => {
      const conditions = finder
        .listBlockHeaders(index, span)
        .filter((header) => CONDITION.test(tokens.joinText(header, " ")));
      return this.#describeCondition(file, finder.getStatement(index, span), span, conditions);
    };
    const own: SpanProfile = {
      assertions: assertions.map(({ index, strength }) => describeAssertion(index, strength)),
      skips: findWords(this.#syntax.skipWord)
        .filter((index) => isSkipCall(tokens, index))
        .map(describeSkip),
      mocks: findWords(this.#syntax.mockWord).map((index) =>
        this.#describeStatement(file, finder.getStatement(index, span)),
      ),
      calls: references.flatMap(({ isCalled, index }) => (isCalled ? tokens.getText(index) : [])),
      literals: indexes
        .filter((index) => tokens.isLiteral(index))
        .map((index) => normalizeToken(tokens, index)),
      hasLoop: findWords(/^(?:for|forEach)$/).length > 0,
    };
    const links = references.flatMap((reference): SpanLink[] => {
      const definitions = [
        ...findDefinitions(file, reference, false),
        ...this.#findForeignDefinitions(reference).filter((target) => target.file !== file),
      ];
      if (!definitions.some(({ isFunction }) => isFunction) && mayAssert(reference))
        own.assertions.push(describeAssertion(reference.index, "real"));
      return definitions
        .filter((target) => target.file !== file || !containsIndex(span, target.span.from))
        .map((target) => ({
          ...target,
          describeCall: isHelperCall(tokens, reference)
            ? () => describeAssertion(reference.index, "real")
            : undefined,
        }));
    });
    return { own, links };
  }

  #getSpan({ file, span }: SpanLink): { own: SpanProfile; links: SpanLink[] } {
    return this.#spans.getOrInsertComputed(`${file.path} ${span.from} ${span.to}`, () =>
      this.#scanSpan(file, span),
    );
  }

  /** Returns the span of `start` and the spans of all the definitions that it reaches. */
  #listReachedSpans(start: SpanLink): { own: SpanProfile; links: SpanLink[] }[] {
    const reached = new Set([this.#getSpan(start)]);
    for (const { links } of reached) for (const link of links) reached.add(this.#getSpan(link));
    return [...reached];
  }

  profileTest({ test, body, skipped, only, skipConditions = [] }: DeclaredTest): TestProfile {
    const start = { file: this.#files[0] as ProfiledFile, span: body };
    const parts = this.#listReachedSpans(start).map(({ own }) => own);
    // The arguments of a call to a helper that asserts are the operands of its assertions.
    const helperCalls = this.#getSpan(start).links.flatMap((link) =>
      link.describeCall && this.#listReachedSpans(link).some(({ own }) => own.assertions.length > 0)
        ? link.describeCall()
        : [],
    );
    const assertions = [...helperCalls, ...parts.flatMap((part) => part.assertions)];
    return {
      test,
      isSkipped: skipped || test.expectsFailure,
      isFocused: only === true,
      // One statement can contain several assertions.
      assertions: [
        ...new Map(
          assertions.map((item) => [`${item.path} ${item.line} ${item.key}`, item]),
        ).values(),
      ],
      skips: [
        ...skipConditions.map((span) => this.#describeCondition(start.file, span, body)),
        ...parts.flatMap((part) => part.skips),
      ],
      mocks: parts.flatMap((part) => part.mocks),
      calls: parts.flatMap((part) => part.calls),
      literals: parts.flatMap((part) => part.literals),
      hasLoop: parts.some((part) => part.hasLoop),
    };
  }
}

/** A definition that a span refers to. */
interface SpanLink {
  file: ProfiledFile;
  span: Span;
  describeCall?: () => ProfiledAssertion;
}

// The state of the parser that rewrites a JavaScript or TypeScript file as canonical tokens. The
// output is unambiguous, but is not valid source: it has markers such as `<object>`.

import type {
  CodeToken,
  Declaration,
  EquivalenceKind,
  SourceFile,
} from "../../../syntax/equivalence/rules.ts";
import type { Token } from "../../../syntax/lexer.ts";
import { countNewlines } from "../../../syntax/lines.ts";
import { createWordSet } from "../../../syntax/structure/outline.ts";
import { TokenList } from "../../../syntax/token-list.ts";
import type { SignificantToken } from "../../../syntax/trivia/rules.ts";
import type { CompilerOptions } from "./compiler-options.ts";
import type { Expression } from "./precedence.ts";
import { ScopeTracker } from "./scopes.ts";
import { isOnNewLine, TypeScanner, UNSUPPORTED_SYNTAX } from "./type-scanner.ts";

/** The productions that make the grammar recursive. */
export interface Grammar {
  parseExpression(parser: Parser): Expression;
  parseAssignment(parser: Parser): Expression;
  parseLeftHandSide(parser: Parser): Expression;
  /** Parses up to a closing bracket, or the next clause of a `switch`. */
  parseStatements(parser: Parser): void;
}

const RESERVED_WORDS = createWordSet(
  `await break case catch class const continue debugger default delete do else enum export extends
  false finally for function if import in instanceof new null return super switch this throw true
  try typeof var void while with yield`,
);

/** A `>` may close type arguments, so `>>` and `>=` are split here and joined in an expression. */
function splitAngleBrackets(tokens: TokenList): TokenList {
  const isCompound = ({ kind, text }: Token): boolean =>
    kind === "operator" && text.length > 1 && text[0] === ">";
  const splitToken = (token: Token): Token[] =>
    [...token.text].map((text, offset) => ({ ...token, text, start: token.start + offset }));
  return tokens.all.some(isCompound)
    ? new TokenList(tokens.all.flatMap((token) => (isCompound(token) ? splitToken(token) : token)))
    : tokens;
}

export class Parser {
  readonly source: SourceFile;
  readonly options: CompilerOptions;
  readonly grammar: Grammar;
  readonly tokens: TokenList;
  readonly types: TypeScanner;
  readonly scopes = new ScopeTracker(() => this.index);
  readonly output: CodeToken[] = [];
  readonly declarations: Declaration[] = [];
  /** Steps that run once every reference is resolved. */
  readonly finalizers: (() => void)[] = [];
  /** The words that occur in erased types. */
  readonly typeWords = new Set<string>();
  /** The names of interfaces, aliases and type-only imports. */
  readonly typeNames = new Set<string>();
  index = 0;
  isModule = false;
  hasJsx = false;
  /** Set if the file declares a function in a block, which sloppy mode hoists out of it. */
  hasBlockFunction = false;
  /** The directives that are not yet in the output, last first. */
  readonly #directives: SignificantToken[];

  constructor(source: SourceFile, options: CompilerOptions, grammar: Grammar) {
    this.source = source;
    this.options = options;
    this.grammar = grammar;
    this.tokens = splitAngleBrackets(source.tokens);
    this.types = new TypeScanner(this.tokens);
    this.#directives = source.significantTokens
      .filter(({ reason }) => reason === "directive")
      .reverse();
  }

  peek(offset = 0): string {
    return this.tokens.getText(this.index + offset);
  }

  isOnNewLine(offset = 0): boolean {
    return isOnNewLine(this.tokens, this.index + offset);
  }

  isIdentifier(offset = 0): boolean {
    const text = this.peek(offset);
    return this.tokens.isWord(this.index + offset) && !RESERVED_WORDS.has(text) && text[0] !== "#";
  }

  /** Whether the current token is `text` in a TypeScript file. */
  isTypeSyntax(text: string): boolean {
    return this.options.isTypeScript && this.peek() === text;
  }

  assert(condition: boolean): void {
    if (!condition) throw UNSUPPORTED_SYNTAX;
  }

  /** Outputs the directives that precede the current token, and returns whether there were any. */
  flushDirectives(): boolean {
    const length = this.output.length;
    const start = this.tokens.all[this.index]?.start ?? Infinity;
    while (this.#directives.length > 0 && (this.#directives.at(-1)?.start ?? -1) < start) {
      const { text, line } = this.#directives.pop() as SignificantToken;
      this.output.push({ text, line, endLine: line + countNewlines(text), isDirective: true });
    }
    return this.output.length > length;
  }

  /** Outputs a token that is not in the source, on the line of the token at `index`. */
  insert(text: string, index = this.index): CodeToken {
    const token = { text, line: this.tokens.getLine(index) };
    this.output.push(token);
    return token;
  }

  insertAfter(text: string): void {
    this.insert(text, this.index - 1);
  }

  /** Consumes the current token and outputs it as `text`. */
  take(text?: string): CodeToken {
    const lexed = this.tokens.all[this.index];
    if (!lexed) throw UNSUPPORTED_SYNTAX;
    this.flushDirectives();
    const token = this.insert(text ?? lexed.text);
    if (lexed.kind === "string" || lexed.kind === "text")
      token.endLine = token.line + countNewlines(lexed.text);
    this.index++;
    return token;
  }

  takeIdentifier(): CodeToken {
    // An escape is another spelling of a name.
    this.assert(this.isIdentifier() && !this.peek().includes("\\"));
    return this.take();
  }

  accept(text: string): boolean {
    const isMatch = this.peek() === text;
    if (isMatch) this.take();
    return isMatch;
  }

  expect(text: string): CodeToken {
    this.assert(this.peek() === text);
    return this.take();
  }

  /** Consumes `text`, if it is next, without output. */
  skip(text: string): boolean {
    const isMatch = this.peek() === text;
    if (isMatch) this.index++;
    return isMatch;
  }

  /** Consumes the tokens before `end` as type syntax. */
  eraseTypes(end = this.index + 1): void {
    while (this.index < end) {
      const token = this.take();
      token.erasedAs = "types";
      this.typeWords.add(token.text);
    }
  }

  /** Erases the output from `from`. */
  eraseOutput(from: number, kind: EquivalenceKind = "types"): void {
    for (const token of this.output.slice(from)) if (!token.isDirective) token.erasedAs = kind;
  }

  /** Consumes a semicolon, or checks that one may be inserted. */
  skipSemicolon(): void {
    this.assert(this.skip(";") || this.tokens.isClosing(this.index) || this.isOnNewLine());
  }

  endStatement(): void {
    this.skipSemicolon();
    this.insertAfter(";");
  }

  /** Parses the comma-separated items in a bracket, and drops a trailing comma. */
  parseList(opener: string, closer: string, parseItem: () => void): void {
    this.expect(opener);
    while (this.peek() !== closer) {
      parseItem();
      if (this.peek() === closer) break;
      // A comma that follows a comma or the bracket is an array hole.
      if (this.peek(1) === closer && !/^[,[]$/.test(this.peek(-1))) this.assert(this.skip(","));
      else this.expect(",");
    }
    this.expect(closer);
  }
}

// Builds a source structure in one non-recursive pass over the tokens. A language's grammar reports
// where statements and functions start.

import { type Syntax, type Token, tokenizeWithoutTrivia } from "../lexer.ts";
import { countNewlines } from "../lines.ts";
import { type Span, TokenList } from "../token-list.ts";
import type { SourceStructure } from "../types.ts";
import { LineTable } from "./line-table.ts";

export interface StructureGrammar {
  /**
   * Creates the visitor that is called for each token. It returns the same index, or a later one to
   * skip non-executable code.
   */
  createVisitor(outline: Outline): (index: number, token: Token) => number;
}

/** The kinds of bracket content. A grammar sets the kind before the pass enters the bracket. */
export const BRACKET_KIND = {
  expression: 0,
  statements: 1,
  members: 2,
  entries: 3,
  parameters: 4,
} as const;
type BracketKind = (typeof BRACKET_KIND)[keyof typeof BRACKET_KIND];

interface DeclarationSpan extends Span {
  name: string;
  /** The index of the last token of its header. */
  headerEnd: number;
}

export const createWordSet = (words: string): ReadonlySet<string> => new Set(words.split(/\s+/));

const ACCESSOR = createWordSet(". ?. :: ->");
const MAX_SIGNATURE_TOKENS = 200;
const NO_END = 2 ** 30 - 1;

export class Outline {
  readonly tokens: TokenList;

  private readonly table: LineTable;
  /** Both arrays are indexed by bracket index + 1, so that the file's top level is at 0. */
  private readonly bracketKinds: Uint8Array;
  private readonly statements: Int32Array;
  private readonly scopes: { name: string; to: number; isFunction: boolean }[] = [];
  private readonly innerStatements: { to: number; bracket: number; outer: number }[] = [];
  private innerEnd = NO_END;
  private labelLine = 0;
  private conditionalEnd = 0;

  constructor(syntax: Syntax, text: string) {
    this.tokens = new TokenList(tokenizeWithoutTrivia(text, syntax));
    this.table = new LineTable(text);
    this.bracketKinds = new Uint8Array(this.tokens.all.length + 2);
    this.statements = new Int32Array(this.tokens.all.length + 2);
    this.setBracketKind(-1, BRACKET_KIND.statements);
  }

  buildStructure(grammar: StructureGrammar): SourceStructure {
    const { tokens, statements } = this;
    const lines = this.table.statements;
    const visit = grammar.createVisitor(this);
    for (let index = 0; index < tokens.all.length;) {
      const token = tokens.all[index] as Token;
      while (index >= this.innerEnd) this.endInnerStatement();
      const next = token.nesting === -1 ? index + 1 : visit(index, token);
      if (next === index) {
        const statement = statements[tokens.getParent(index) + 1] as number;
        if (token.nesting === 1) statements[index + 1] = statement;
        if (token.kind === "string" || token.kind === "text")
          this.assignLiteralLines(token, statement);
        else if (lines[token.line] === 0 && !this.isPunctuation(index, token))
          lines[token.line] = statement;
      }
      index = Math.max(next, index + 1);
    }
    return this.table.buildIndex();
  }

  setBracketKind(open: number, kind: BracketKind): void {
    if (open < 0 || this.tokens.all[open]?.nesting === 1) this.bracketKinds[open + 1] = kind;
  }

  getBracketKind(open: number): number {
    return this.bracketKinds[open + 1] ?? BRACKET_KIND.expression;
  }

  /** Returns the kind of the bracket that encloses `index`. */
  getEnclosingKind(index: number): number {
    return this.getBracketKind(this.tokens.getParent(index));
  }

  /** Starts a statement at `index`. It extends to the next statement in the same bracket. */
  beginStatement(index: number): void {
    const line = this.tokens.getLine(index);
    this.statements[this.tokens.getParent(index) + 1] = line;
    if (line === this.labelLine) this.table.statements[line] = line;
  }

  /**
   * Assigns the tokens from `index` to the statement that owns the enclosing bracket, as a `case`
   * belongs to its `switch`.
   */
  resumeOuterStatement(index: number): void {
    const open = this.tokens.getParent(index);
    this.labelLine = this.tokens.getLine(index);
    if (open >= 0)
      this.statements[open + 1] = this.statements[this.tokens.getParent(open) + 1] ?? 0;
  }

  /**
   * Starts a part of a statement that executes separately, such as an arrow function's expression.
   */
  beginInnerStatement({ from, to }: Span): void {
    const bracket = this.tokens.getParent(from) + 1;
    this.innerStatements.push({ to, bracket, outer: this.statements[bracket] ?? 0 });
    this.innerEnd = to;
    this.beginStatement(from);
  }

  addBranch(index: number): void {
    const line = this.tokens.getLine(index);
    this.table.branches[line] = this.table.getBranchCount(line) + 1;
  }

  /** Marks the code from the current token to `end` as conditionally compiled. */
  markConditional(end: number): void {
    this.conditionalEnd = Math.max(this.conditionalEnd, end);
  }

  /** Declares a class or similar type, whose name qualifies the functions in it. */
  declareType(declaration: DeclarationSpan): void {
    this.pushScope(declaration, false);
  }

  declareFunction(declaration: DeclarationSpan, parameters: Span): void {
    const name = this.pushScope(declaration, true);
    const last = this.tokens.all[Math.min(declaration.to, this.tokens.all.length) - 1];
    const endLine = last ? last.line + countNewlines(last.text.trimEnd()) : 1;
    const [line, bodyLine] = [this.tokens.getLine(declaration.from), this.getBodyLine(declaration)];
    const isConditional = declaration.from < this.conditionalEnd;
    this.table.symbols.push({
      name,
      signature: this.formatSignature(parameters),
      line,
      endLine,
      bodyLine,
      isConditional,
    });
  }

  /**
   * Names a top-level anonymous function after the call that receives it, as in `app.get("/x")`.
   */
  getCallbackName(index: number): string {
    const { tokens } = this;
    const open = tokens.getParent(index);
    if (tokens.getText(open) !== "(" || !tokens.isWord(open - 1)) return "(anonymous)";
    let callee = tokens.getText(open - 1);
    for (let dot = open - 2; ACCESSOR.has(tokens.getText(dot)) && tokens.isWord(dot - 1); dot -= 2)
      callee = tokens.getText(dot - 1) + tokens.getText(dot) + callee;
    const isLabelled =
      tokens.getKind(open + 1) === "string" && !tokens.getText(open + 1).includes("\n");
    return `${callee}(${isLabelled ? tokens.getText(open + 1) : ""})`;
  }

  private getBodyLine({ headerEnd, to }: DeclarationSpan): number | undefined {
    const { tokens } = this;
    let first = headerEnd + 1;
    while (first < to && (tokens.getText(first) === "{" || tokens.all[first]?.text.trim() === ""))
      first++;
    return first < to && !tokens.isClosing(first) ? tokens.getLine(first) : undefined;
  }

  isInFunction(index: number): boolean {
    return this.getScope(index)?.isFunction ?? false;
  }

  private getScope(index: number): Outline["scopes"][number] | undefined {
    while ((this.scopes.at(-1)?.to ?? index + 1) <= index) this.scopes.pop();
    return this.scopes.at(-1);
  }

  private pushScope({ name, from, to, headerEnd }: DeclarationSpan, isFunction: boolean): string {
    const outer = this.getScope(from)?.name;
    const qualifiedName = outer && name ? `${outer}.${name}` : (outer ?? "") + name;
    this.scopes.push({ name: qualifiedName, to, isFunction });
    const line = this.tokens.getLine(from);
    this.table.headerEnds[line] = Math.max(
      this.table.headerEnds[line] ?? 0,
      this.tokens.getLine(headerEnd),
    );
    return qualifiedName;
  }

  /** Omits trailing commas, which a formatter may add. */
  private formatSignature({ from, to }: Span): string {
    const { tokens } = this;
    const parts: string[] = [];
    for (let index = from; index < Math.min(to, from + MAX_SIGNATURE_TOKENS); index++) {
      const text = tokens.getText(index);
      if (text === ",") parts.push(tokens.isClosing(index + 1) ? "" : ", ");
      else if (tokens.getKind(index) === "string") parts.push(text.replaceAll("\r", ""));
      else
        parts.push(
          index > from && tokens.isWord(index) && tokens.isWord(index - 1) ? ` ${text}` : text,
        );
    }
    return parts.join("");
  }

  private endInnerStatement(): void {
    const ended = this.innerStatements.pop();
    if (ended) this.statements[ended.bracket] = ended.outer;
    this.innerEnd = this.innerStatements.at(-1)?.to ?? NO_END;
  }

  private isPunctuation(index: number, { kind, text, nesting }: Token): boolean {
    if (kind !== "operator") return false;
    if (nesting !== 1) return text === ";" || text === ",";
    return (
      this.getBracketKind(index) === BRACKET_KIND.statements ||
      this.getBracketKind(index) === BRACKET_KIND.members
    );
  }

  /** Assigns each non-blank line of a literal to `statement`. */
  private assignLiteralLines({ kind, text, line }: Token, statement: number): void {
    const lines = this.table.statements;
    if (kind === "string" && !text.includes("\n")) lines[line] ||= statement;
    else
      for (const [offset, part] of text.split("\n").entries())
        if (part.trim() !== "") lines[line + offset] ||= statement;
  }
}

// The table-driven lexer that all languages share. It selects the rule at an offset by its first
// character, and matches the most common tokens without a regex.

/**
 * "text" is the literal part of a template or of markup. "other" is a character that no rule
 * matches.
 */
export type TokenKind =
  "space" | "comment" | "word" | "number" | "string" | "regex" | "text" | "operator" | "other";

export interface Token {
  kind: TokenKind;
  text: string;
  /** Its offset in the input. */
  start: number;
  line: number;
  /** 1 when it opens a bracket, template or element, -1 when it closes one. */
  nesting: -1 | 0 | 1;
}

/**
 * A `first` character and any run of `rest` characters form a token, unless an `unless` or
 * non-ASCII character follows.
 */
export interface LexerFastPath {
  first: RegExp;
  rest?: RegExp;
  unless?: RegExp;
}

export interface LexerRule {
  kind: TokenKind;
  /**
   * A sticky regex. To keep lexing linear, a pattern that scans far must match: an unclosed string
   * ends at the end of its line.
   */
  pattern: RegExp;
  /**
   * The rule applies only where an operand may start, which distinguishes a regex from a division.
   */
  operandOnly?: boolean;
  /** Opens a nested region that is lexed in the named mode. */
  enter?: string;
  /** Lexes the rest of the current region in the named mode. */
  switchTo?: string;
  leave?: boolean;
  /** Optimization: the ASCII characters that a match can start with. */
  firstCharacters?: RegExp;
  /** Optimization: a common case of this rule that is matched without `pattern`. */
  fastPath?: LexerFastPath;
}

/** The state before a token, ignoring white space and comments. */
export interface LexerContext {
  previous: Token | undefined;
  /** For a closing token, the token before its opening bracket: the `if` of `if (a)`. */
  beforeOpener: Token | undefined;
  expectsOperand: boolean;
}

export interface Syntax {
  /** Lexing starts in "code". The first rule that matches wins. */
  modes: Record<string, LexerRule[]> & { code: LexerRule[] };
  canOperandFollow?(token: Token, context: LexerContext): boolean;
}

/** Lossless: the concatenated token texts equal `text`, even if it is malformed. */
export function tokenize(text: string, syntax: Syntax): Token[] {
  return scanTokens(text, syntax, true);
}

/** Like `tokenize`, but allocates no tokens for white space and comments. */
export function tokenizeWithoutTrivia(text: string, syntax: Syntax): Token[] {
  return scanTokens(text, syntax, false);
}

function scanTokens(text: string, syntax: Syntax, keepsTrivia: boolean): Token[] {
  const tokens: Token[] = [];
  const outerModes: LexerMode[] = [];
  const beforeOpeners: (Token | undefined)[] = [];
  const context: LexerContext = {
    previous: undefined,
    beforeOpener: undefined,
    expectsOperand: true,
  };
  let mode = getLexerMode(syntax, "code");
  let line = 1;
  let nextNewline = text.indexOf("\n");
  for (let start = 0; start < text.length;) {
    const rule = mode.matchRule(text, start, context.expectsOperand);
    const { end } = mode;
    const outerMode = rule.leave ? outerModes.pop() : undefined;
    const beforeOpener = outerMode && beforeOpeners.pop();
    if (rule.enter) {
      outerModes.push(mode);
      beforeOpeners.push(context.previous);
    }
    if (keepsTrivia || !rule.isTrivia) {
      const token: Token = {
        kind: rule.kind,
        text: mode.getTokenText(text, start),
        start,
        line,
        nesting: rule.enter ? 1 : outerMode ? -1 : 0,
      };
      tokens.push(token);
      if (!rule.isTrivia) {
        context.beforeOpener = beforeOpener;
        context.expectsOperand = syntax.canOperandFollow?.(token, context) ?? false;
        context.previous = token;
      }
    }
    mode = rule.getNextMode?.() ?? outerMode ?? mode;
    for (
      ;
      nextNewline !== -1 && nextNewline < end;
      nextNewline = text.indexOf("\n", nextNewline + 1)
    )
      line++;
    start = end;
  }
  return tokens;
}

export const isTrivia = ({ kind }: Pick<Token, "kind">): boolean =>
  kind === "space" || kind === "comment";

/** A rule with a uniform object shape, which keeps the lexer's loop monomorphic. */
interface CompiledRule {
  kind: TokenKind;
  pattern: RegExp;
  operandOnly: boolean;
  enter: boolean;
  leave: boolean;
  isTrivia: boolean;
  getNextMode: (() => LexerMode) | undefined;
  /** The fast path's action for each ASCII character. */
  actions: Uint8Array | undefined;
}

const ASCII = 128;
const [ENDS, CONTINUES, ABORTS] = [0, 1, 2];
const UNKNOWN: LexerRule = { kind: "other", pattern: /./suy };
/**
 * Recent words by hash. Interning avoids allocating a string and comparing it character by
 * character.
 */
const internedWords: string[] = new Array(4096).fill("");
/** The engine copies a short slice. A longer slice would keep the whole file's text in memory. */
const MAX_INTERNED_LENGTH = 12;
const modes = new WeakMap<LexerRule[], LexerMode>();

function getLexerMode(syntax: Syntax, name: string): LexerMode {
  const rules = syntax.modes[name] ?? syntax.modes.code;
  return modes.getOrInsertComputed(rules, () => new LexerMode(syntax, rules));
}

class LexerMode {
  /** The end offset of the last matched token. */
  end = 0;
  private hash = -1;
  private readonly rules: LexerRule[];
  private readonly compiledRules: CompiledRule[];
  /**
   * Indexed by first character and filled lazily. The last entry covers all non-ASCII characters.
   */
  private readonly candidates: (CompiledRule[] | undefined)[] = new Array(ASCII + 1).fill(
    undefined,
  );
  private readonly fastPaths: (CompiledRule | undefined)[] = new Array(ASCII + 1).fill(undefined);

  constructor(syntax: Syntax, rules: LexerRule[]) {
    this.rules = [...rules, UNKNOWN];
    this.compiledRules = this.rules.map((rule) => compileRule(syntax, rule));
  }

  matchRule(text: string, start: number, expectsOperand: boolean): CompiledRule {
    const first = Math.min(text.charCodeAt(start), ASCII);
    const compiledRule = this.fastPaths[first];
    if (compiledRule !== undefined) {
      const actions = compiledRule.actions as Uint8Array;
      let hash = first;
      for (let end = start + 1; end < text.length; end++) {
        const next = text.charCodeAt(end);
        const action = next < ASCII ? actions[next] : ABORTS;
        if (action === ABORTS) break;
        if (action === ENDS) {
          this.end = end;
          this.hash = hash & (internedWords.length - 1);
          return compiledRule;
        }
        hash = (hash * 31 + next) & 0xffffff;
      }
    }
    return this.matchPatterns(text, start, expectsOperand, first);
  }

  /** Returns the text of the last matched token. */
  getTokenText(text: string, start: number): string {
    const length = this.end - start;
    if (length === 1) return text[start] as string;
    if (this.hash < 0 || length > MAX_INTERNED_LENGTH) return text.slice(start, this.end);
    const interned = internedWords[this.hash] as string;
    let isEqual = interned.length === length;
    for (let offset = 0; isEqual && offset < length; offset++)
      isEqual = interned.charCodeAt(offset) === text.charCodeAt(start + offset);
    if (isEqual) return interned;
    const word = text.slice(start, this.end);
    internedWords[this.hash] = word;
    return word;
  }

  private matchPatterns(
    text: string,
    start: number,
    expectsOperand: boolean,
    first: number,
  ): CompiledRule {
    this.hash = -1;
    for (const compiledRule of this.candidates[first] ?? this.cacheCandidates(first)) {
      if (compiledRule.operandOnly && !expectsOperand) continue;
      compiledRule.pattern.lastIndex = start;
      if (!compiledRule.pattern.test(text) || compiledRule.pattern.lastIndex <= start) continue;
      this.end = compiledRule.pattern.lastIndex;
      return compiledRule;
    }
    this.end = start + 1;
    return this.compiledRules.at(-1) as CompiledRule;
  }

  private cacheCandidates(first: number): CompiledRule[] {
    const character = String.fromCharCode(first);
    const index = this.rules.findIndex(({ fastPath }) => fastPath?.first.test(character));
    this.fastPaths[first] = this.compiledRules[index];
    const canStart = ({ firstCharacters }: LexerRule): boolean =>
      first === ASCII || (firstCharacters?.test(character) ?? true);
    const candidates = this.compiledRules.filter((_, ruleIndex) =>
      canStart(this.rules[ruleIndex] as LexerRule),
    );
    this.candidates[first] = candidates;
    return candidates;
  }
}

const actionTables = new Map<LexerFastPath, Uint8Array>();

function getActionTable(fastPath: LexerFastPath): Uint8Array {
  const getAction = (character: string): number =>
    fastPath.rest?.test(character) ? CONTINUES : fastPath.unless?.test(character) ? ABORTS : ENDS;
  return actionTables.getOrInsertComputed(fastPath, () =>
    new Uint8Array(ASCII).map((_, charCode) => getAction(String.fromCharCode(charCode))),
  );
}

function compileRule(
  syntax: Syntax,
  { kind, pattern, operandOnly = false, enter, switchTo, leave = false, fastPath }: LexerRule,
): CompiledRule {
  const name = enter ?? switchTo;
  let mode: LexerMode | undefined;
  const getNextMode = name === undefined ? undefined : () => (mode ??= getLexerMode(syntax, name));

  return {
    kind,
    pattern,
    operandOnly,
    enter: enter !== undefined,
    leave,
    isTrivia: isTrivia({ kind }),
    getNextMode,
    actions: fastPath && getActionTable(fastPath),
  };
}

// Parses TypeScript types exactly. type-syntax.ts only estimates where a type ends, which is not
// enough to erase one: `f<{ a: g() }>(x)` is a comparison that calls `g`.

import { countNewlines } from "../../../syntax/lines.ts";
import type { TokenList } from "../../../syntax/token-list.ts";

/**
 * Thrown at a syntax error or an unknown construct. It is shared because speculation throws often.
 */
export const UNSUPPORTED_SYNTAX = new Error("unsupported syntax");

const TYPE_OPERATOR = /^(?:keyof|readonly|unique|infer)$/;
const NEVER_A_TYPE =
  /^(?:break|case|catch|class|continue|debugger|default|delete|do|else|enum|export|extends|finally|for|function|if|in|instanceof|new|return|super|switch|throw|try|var|while|with)$/;
export const TERMINATED_STRING = /^(["'`])[^\\]*(?:\\.[^\\]*)*\1$/s;

export function isOnNewLine(tokens: TokenList, index: number): boolean {
  const previous = tokens.all[index - 1];
  if (!previous) return true;
  const endLine = previous.line + (previous.kind === "string" ? countNewlines(previous.text) : 0);
  return tokens.getLine(index) > endLine;
}

/** Each `find…End` method returns the index after the construct that starts at `from`. */
export class TypeScanner {
  readonly #tokens: TokenList;
  #index = 0;

  constructor(tokens: TokenList) {
    this.#tokens = tokens;
  }

  findTypeEnd = (from: number): number => this.#scanFrom(from, () => this.#scanType());

  findArgumentsEnd = (from: number): number => this.#scanFrom(from, () => this.#scanArguments());

  findMembersEnd = (from: number): number => this.#scanFrom(from, () => this.#scanMembers());

  /** Returns `from` if there are no type parameters. */
  findParametersEnd = (from: number): number =>
    this.#scanFrom(from, () => this.#scanTypeParameters());

  /** Scans type parameters, parameters and a return type. */
  findSignatureEnd = (from: number): number => this.#scanFrom(from, () => this.#scanSignature());

  /** Returns -1 if `findEnd` meets a syntax error. */
  tryFindEnd(findEnd: (from: number) => number, from: number): number {
    try {
      return findEnd(from);
    } catch (error) {
      if (error !== UNSUPPORTED_SYNTAX) throw error;
      return -1;
    }
  }

  #scanFrom(from: number, scan: () => void): number {
    this.#index = from;
    scan();
    return this.#index;
  }

  #peek(offset = 0): string {
    return this.#tokens.getText(this.#index + offset);
  }

  #accept(text: string): boolean {
    const isMatch = this.#peek() === text;
    if (isMatch) this.#index++;
    return isMatch;
  }

  #acceptOnSameLine(text: string): boolean {
    return this.#peek() === text && !isOnNewLine(this.#tokens, this.#index) && this.#accept(text);
  }

  #expect(text: string): void {
    if (!this.#accept(text)) throw UNSUPPORTED_SYNTAX;
  }

  #expectWord(): void {
    if (!this.#tokens.isWord(this.#index++)) throw UNSUPPORTED_SYNTAX;
  }

  #scanList(opener: string, closer: string, scanItem: () => void): void {
    this.#expect(opener);
    if (this.#peek() === ">") throw UNSUPPORTED_SYNTAX;
    do if (this.#peek() !== closer) scanItem();
    while (this.#accept(",") && this.#peek() !== closer);
    this.#expect(closer);
  }

  #scanArguments(): void {
    this.#scanList("<", ">", () => this.#scanType());
  }

  #scanTypeParameters(): void {
    if (this.#peek() !== "<") return;
    this.#scanList("<", ">", () => {
      const isModifier = (): boolean =>
        /^(?:const|in|out)$/.test(this.#peek()) && /^(?!extends$)[\w$]/.test(this.#peek(1));
      while (isModifier()) this.#index++;
      this.#expectWord();
      if (this.#accept("extends")) this.#scanType();
      if (this.#accept("=")) this.#scanType();
    });
  }

  #scanSignature(): void {
    this.#scanTypeParameters();
    this.#scanList("(", ")", () => {
      this.#accept("...");
      if (/^[[{]$/.test(this.#peek())) this.#index = this.#tokens.getNext(this.#index);
      else this.#expectWord();
      this.#accept("?");
      if (this.#accept(":")) this.#scanType();
    });
    if (this.#accept(":")) this.#scanType();
  }

  #isFunctionType(): boolean {
    if (this.#peek() !== "(") return this.#peek() === "<" || this.#peek() === "new";
    const afterFirst = this.#tokens.getText(this.#tokens.getNext(this.#index + 1));
    return (
      this.#tokens.getText(this.#tokens.getNext(this.#index)) === "=>" &&
      (/^(?:\)|\.\.\.)$/.test(this.#peek(1)) ||
        (this.#peek(1) !== "(" && /^[:,?)]$/.test(afterFirst)))
    );
  }

  #scanType(allowsConditional = true): void {
    if (this.#peek() === "abstract" && this.#peek(1) === "new") this.#index++;
    if (this.#isFunctionType()) {
      this.#accept("new");
      this.#scanSignature();
      this.#expect("=>");
      this.#scanType();
      return;
    }
    if (/^[|&]$/.test(this.#peek())) this.#index++;
    do this.#scanOperand();
    while (this.#accept("|") || this.#accept("&"));
    if (!allowsConditional || !this.#acceptOnSameLine("extends")) return;
    this.#scanType(false);
    this.#expect("?");
    this.#scanType();
    this.#expect(":");
    this.#scanType();
  }

  #scanOperand(): void {
    const hasOperand =
      /^[\w$([{]/.test(this.#peek(1)) && !isOnNewLine(this.#tokens, this.#index + 1);
    if (this.#peek() === "infer" && this.#peek(2) === "extends") {
      // The constraint belongs to `infer`, even if a conditional type's `?` follows it.
      this.#index += 3;
      this.#scanType(false);
      return;
    }
    if (TYPE_OPERATOR.test(this.#peek()) || (this.#peek() === "asserts" && hasOperand)) {
      this.#index++;
      this.#scanOperand();
      return;
    }
    this.#scanPrimary();
    while (this.#acceptOnSameLine("[")) {
      if (this.#peek() !== "]") this.#scanType();
      this.#expect("]");
    }
  }

  #scanPrimary(): void {
    if (this.#accept("-") && this.#tokens.getKind(this.#index) !== "number")
      throw UNSUPPORTED_SYNTAX;
    if (this.#tokens.getKind(this.#index) === "string" && !TERMINATED_STRING.test(this.#peek()))
      throw UNSUPPORTED_SYNTAX;
    if (this.#tokens.isLiteral(this.#index)) this.#index++;
    else if (this.#peek() === "{") this.#scanMembers();
    else if (this.#peek() === "[") this.#scanList("[", "]", () => this.#scanTupleElement());
    else if (this.#accept("(")) {
      this.#scanType();
      this.#expect(")");
    } else if (this.#accept("`")) this.#scanTemplate();
    else this.#scanReference();
  }

  #scanTemplate(): void {
    while (!this.#accept("`")) {
      if (this.#tokens.getKind(this.#index) === "text") this.#index++;
      else this.#scanList("${", "}", () => this.#scanType());
    }
  }

  #scanReference(): void {
    this.#accept("typeof");
    if (this.#accept("import")) this.#scanList("(", ")", () => this.#scanType());
    else if (NEVER_A_TYPE.test(this.#peek())) throw UNSUPPORTED_SYNTAX;
    else this.#expectWord();
    // These take no type arguments, so a `<` after one is a comparison.
    const isKeyword =
      /^(?:any|unknown|number|bigint|string|boolean|const|never|null|undefined)$/.test(
        this.#peek(-1),
      );
    while (this.#accept(".")) this.#expectWord();
    if (this.#acceptOnSameLine("is")) this.#scanType();
    else if (this.#peek() === "<" && !isKeyword && !isOnNewLine(this.#tokens, this.#index))
      this.#scanArguments();
  }

  #scanTupleElement(): void {
    this.#accept("...");
    if (this.#peek(1) === ":") this.#index += 2;
    else if (this.#peek(1) === "?" && this.#peek(2) === ":") this.#index += 3;
    this.#accept("...");
    this.#scanType();
    this.#accept("?");
  }

  #scanMembers(): void {
    this.#expect("{");
    while (!this.#accept("}")) {
      this.#scanMember();
      const isEnded = this.#accept(";") || this.#accept(",") || this.#peek() === "}";
      if (!isEnded && !isOnNewLine(this.#tokens, this.#index)) throw UNSUPPORTED_SYNTAX;
    }
  }

  #scanMember(): void {
    if (/^[-+]$/.test(this.#peek())) this.#index++;
    if (/^(?:readonly|get|set)$/.test(this.#peek()) && /^[\w$["']/.test(this.#peek(1)))
      this.#index++;
    if (this.#accept("[")) {
      if (this.#peek(1) === ":" || this.#peek(1) === "in") this.#index += 2;
      this.#scanType();
      if (this.#accept("as")) this.#scanType();
      this.#expect("]");
      if (/^[-+]$/.test(this.#peek())) this.#index++;
    } else if (this.#tokens.isLiteral(this.#index)) this.#index++;
    else if (!/^[(<]$/.test(this.#peek())) this.#expectWord();
    this.#accept("?");
    if (/^[(<]$/.test(this.#peek())) this.#scanSignature();
    else if (this.#accept(":")) this.#scanType();
  }
}

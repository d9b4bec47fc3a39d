// Finds the control flow that decides whether a statement of a test runs, or can fail the test.

import { containsIndex, type Span, type TokenList } from "../token-list.ts";
import { StatementFinder } from "./statements.ts";

export const CONDITION = /^(?:if|elif|else|switch|match|case|catch|except)\b/;
const LOOP = /^(?:for|while|loop)\b/;
const FUNCTION_HEADER = /(?:[=-]>|\|)$|\b(?:func|function|def)\b/;
/** Matches a callee that only reports or ends a test. */
const INERT_CALLEE =
  /^(?:e?print\w*|[lL]ogf?|warn\w*|info|debug|diagnostic|done|resolve|Ok|return)$/;

export interface Guard {
  kind: "condition" | "loop" | "callback";
  /** Equal for the same guard in two versions of a test. */
  key: string;
  /** The conditions under which the statement is bypassed, if nothing runs in its place. */
  bypasses: Span[];
}

export class GuardFinder {
  readonly #tokens: TokenList;
  readonly #isIndented: boolean;
  readonly #catchingBlock: RegExp;
  readonly #finder: StatementFinder;

  constructor(tokens: TokenList, isIndented: boolean, catchingBlock: RegExp) {
    this.#tokens = tokens;
    this.#isIndented = isIndented;
    this.#catchingBlock = catchingBlock;
    this.#finder = new StatementFinder(tokens, isIndented);
  }

  #getCode(span: Span): string {
    return this.#tokens.joinText(span, " ");
  }

  #isControl(header: Span): boolean {
    const code = this.#getCode(header);
    return [CONDITION, LOOP, this.#catchingBlock].some((pattern) => pattern.test(code));
  }

  /** Returns the conditions of the early exit at `exit`, or none if its branch has an effect. */
  #listExitBypasses(exit: number, headers: Span[], scope: Span): Span[] {
    const tokens = this.#tokens;
    // A branch without braces may start on the line after its condition.
    const keyword = tokens.getText(exit - 1) === ")" ? tokens.getMatch(exit - 1) - 1 : exit;
    const { from } = this.#finder.getStatement(keyword, scope);
    const isInline = tokens.getText(from) === "if";
    const branch = {
      from: isInline ? exit : (headers[0]?.to ?? exit),
      to: this.#finder.getStatement(exit, scope).to,
    };
    const hasEffect = tokens.some(
      branch,
      (text, index) =>
        tokens.isWord(index) &&
        /^[(!]$/.test(tokens.getText(index + 1)) &&
        !INERT_CALLEE.test(text),
    );
    return hasEffect ? [] : [...(isInline ? [{ from, to: exit }] : []), ...headers];
  }

  /** Whether `header` starts a function that is nested in the function of `scope`. */
  #isCallback(header: Span, scope: Span): boolean {
    const tokens = this.#tokens;
    if (!FUNCTION_HEADER.test(this.#getCode(header))) return false;
    if (this.#isIndented)
      return (
        tokens.getText(tokens.findIndex({ ...scope, to: header.from }, /^(?:def|class)$/)) === "def"
      );
    return (
      header.from > scope.from ||
      containsIndex(scope, tokens.getParent(header.to)) ||
      tokens.getText(tokens.getNext(header.to)) === "("
    );
  }

  #describeBlock(header: Span, scope: Span): Guard[] {
    const tokens = this.#tokens;
    if (!this.#isControl(header)) {
      const open = tokens.getParent(header.to);
      const callee = tokens.getText(open) === "(" ? tokens.getText(open - 1) : "";
      return this.#isCallback(header, scope)
        ? [{ kind: "callback", key: `callback ${callee}`, bypasses: [] }]
        : [];
    }
    const [key, keyword] = [this.#getCode(header), tokens.getText(header.from)];
    const isFollowedBy = (pattern: RegExp): boolean =>
      pattern.test(this.#finder.getWordAfterBlock(header));
    if (keyword === "try" && !isFollowedBy(/^(?:catch|except)$/)) return [];
    const bypasses = keyword === "if" && !isFollowedBy(/^el(?:se|if)$/) ? [header] : [];
    return [{ kind: LOOP.test(key) ? "loop" : "condition", key, bypasses }];
  }

  /** Returns the blocks in `scope`, and those of `exits`, on which `index` depends. */
  listGuards(index: number, scope: Span, exits: number[]): Guard[] {
    const finder = this.#finder;
    const headers = finder.listBlockHeaders(index, scope);
    const exitGuards = exits.flatMap((exit): Guard[] => {
      if (exit >= index) return [];
      const exitHeaders = finder.listBlockHeaders(exit, scope);
      const owner = exitHeaders.find((header) => !this.#isControl(header));
      const encloses = (header: Span): boolean => headers.some(({ to }) => to === header.to);
      if ((owner && !encloses(owner)) || containsIndex(finder.getStatement(exit, scope), index))
        return [];
      const controls = exitHeaders.filter((header) => this.#isControl(header));
      const key = `exit ${controls.map((header) => this.#getCode(header))}`;
      const ownControls = controls.filter((header) => !encloses(header));
      return [
        { kind: "condition", key, bypasses: this.#listExitBypasses(exit, ownControls, scope) },
      ];
    });
    return [...headers.flatMap((header) => this.#describeBlock(header, scope)), ...exitGuards];
  }
}

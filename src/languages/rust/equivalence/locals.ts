// Finds the variables that the patterns of a Rust function bind, and tells them from fields.

import type { NameRole, ScopedName } from "../../../syntax/equivalence/scoped-names.ts";
import type { Span, TokenList } from "../../../syntax/token-list.ts";
import { type RustItem, skipGenerics } from "../items.ts";

const NOT_A_VARIABLE =
  /^(?:mut|ref|box|self|true|false|if|let|bool|char|str|[iu](?:\d+|size)|f\d+)$/;
const BEFORE_CLOSURE = /^(?:[(,={;:]|=>|move|return)$/;
/** In a header, the first brace after one of these may not be the header's block. */
const BRACED_EXPRESSION = /^(?:match|if|unsafe|async|loop|while|for|const|let|\|)$/;

/** Whether the brace at `open` may hold the fields of a struct expression or pattern. */
function mayHoldFields(tokens: TokenList, open: number): boolean {
  if (tokens.getText(open) !== "{" || tokens.getText(open + 1) === "let") return false;
  if (tokens.getText(open - 1) !== ">" && !tokens.isWord(open - 1)) return false;
  if (/^(?:else|unsafe|loop|move|async|const)$/.test(tokens.getText(open - 1))) return false;
  let typeStart = open - 1;
  while (tokens.isWord(typeStart) || /^(?:::|[<>&]|'\w+)$/.test(tokens.getText(typeStart)))
    typeStart--;
  return (
    tokens.getText(typeStart) !== "->" &&
    tokens.getText(open - 2) !== "." &&
    !tokens.hasTopLevel(tokens.getInnerSpan(open), /^(?:;|=>)$/)
  );
}

const isFieldStart = (tokens: TokenList, index: number): boolean =>
  /^[{,\]]$/.test(tokens.getText(index - 1)) && mayHoldFields(tokens, tokens.getParent(index));

/** Whether `index` may be the `x` of `Point { x }` or of `Point { ref mut x }`. */
export function mayBeShorthand(tokens: TokenList, index: number): boolean {
  let first = index;
  while (/^(?:ref|mut|box)$/.test(tokens.getText(first - 1))) first--;
  return (
    tokens.isWord(index) && /^[,}]$/.test(tokens.getText(index + 1)) && isFieldStart(tokens, first)
  );
}

export function getRustRole(tokens: TokenList, index: number): NameRole {
  const [previous, next] = [tokens.getText(index - 1), tokens.getText(index + 1)];
  if (tokens.getKind(index) === "string") return "variable";
  if (previous === "." || previous === "::" || next === "!") return "unrelated";
  // A path starts with a module or a type, but a turbofish follows a function.
  if (next === "::") return tokens.getText(index + 2) === "<" ? "unknown" : "unrelated";
  // A closure's parameter with a type looks like a field too.
  if (next === ":" && isFieldStart(tokens, index))
    return previous === "," && isInClosureParameters(tokens, index) ? "unknown" : "unrelated";
  return /^(?:ref|mut|box)$/.test(previous) && mayBeShorthand(tokens, index)
    ? "unknown"
    : "variable";
}

function isInClosureParameters(tokens: TokenList, index: number): boolean {
  let barCount = 0;
  for (let other = tokens.getParent(index) + 1; other < index; other = tokens.getNext(other))
    barCount += Number(tokens.getText(other) === "|");
  return barCount % 2 === 1;
}

/** Returns the variables of the pattern in `span`, which ends at its type if it has one. */
function findPatternNames(tokens: TokenList, span: Span, scope: Span): ScopedName[] {
  const names: ScopedName[] = [];
  const to = tokens.findIndexOrEnd(span, ":");
  for (let index = span.from; index < to; index++) {
    const [previous, text, next] = [
      tokens.getText(index - 1),
      tokens.getText(index),
      tokens.getText(index + 1),
    ];
    if (text === "!" || text === "#" || text === "<") return [];
    const isVariable =
      tokens.isWord(index) &&
      /^[a-z_][a-z\d_]*$/.test(text) &&
      !NOT_A_VARIABLE.test(text) &&
      !/^(?:::|\.\.=?)$/.test(previous) &&
      (index + 1 === to || !/^(?:[({:]|::|\.\.=?)$/.test(next));
    const hasModifier = /^(?:ref|mut|box)$/.test(previous) && mayBeShorthand(tokens, index);
    if (isVariable) names.push({ index, scope, isRenamable: !hasModifier });
  }
  return names;
}

/** Splits at the commas outside angle brackets. */
function findParameterNames(tokens: TokenList, span: Span, scope: Span): ScopedName[] {
  const names: ScopedName[] = [];
  for (let from = span.from; from < span.to;) {
    let to = from;
    while (to < span.to && tokens.getText(to) !== ",")
      to = tokens.getText(to) === "<" ? skipGenerics(tokens, to) : tokens.getNext(to);
    names.push(...findPatternNames(tokens, { from, to: Math.min(to, span.to) }, scope));
    from = to + 1;
  }
  return names;
}

/** Returns the contents of the block after the header expression at `from`, if it is certain. */
function findHeaderBlock(tokens: TokenList, from: number): Span {
  const open = tokens.skipUntil(
    from,
    (text) => text === "{" || text === "=>" || BRACED_EXPRESSION.test(text),
  );
  const isBlock =
    tokens.getText(open) === "{" &&
    open > from &&
    !/^(?:!|&&|\|\||&|==|!=)$/.test(tokens.getText(open - 1));
  return isBlock ? tokens.getInnerSpan(open) : { from, to: from };
}

/** Returns the tokens that certainly belong to the body of a closure or a match arm. */
function findBody(tokens: TokenList, from: number): Span {
  const isEnd = (text: string, index: number): boolean =>
    /^(?:[,;]|=>)$/.test(text) || (tokens.getText(index - 1) === "}" && text !== "else");
  return { from, to: tokens.skipUntil(from, isEnd) };
}

function findLetNames(tokens: TokenList, keyword: number): ScopedName[] {
  const end = tokens.skipUntil(keyword, /^[=;]$/);
  // A `let` with a `cfg` attribute may not exist.
  if (tokens.getText(keyword - 1) === "]") return [];
  const scope = /^(?:if|while|&&)$/.test(tokens.getText(keyword - 1))
    ? findHeaderBlock(tokens, end + 1)
    : { from: tokens.skipUntil(end, ";"), to: tokens.getMatch(tokens.getParent(keyword)) };
  return findPatternNames(tokens, { from: keyword + 1, to: end }, scope);
}

function findArmNames(tokens: TokenList, open: number): ScopedName[] {
  const names: ScopedName[] = [];
  for (let from = open + 1; !tokens.isClosing(from);) {
    const arrow = tokens.skipUntil(from, "=>");
    if (tokens.isClosing(arrow)) break;
    const guard = tokens.findIndexOrEnd({ from, to: arrow }, "if");
    const { to } = findBody(tokens, arrow + 1);
    // If the previous body was cut short, this starts with its rest and is not a pattern.
    if (tokens.hasTopLevel({ from, to: guard }, /^[,.?>]$/)) break;
    names.push(...findPatternNames(tokens, { from, to: guard }, { from: guard, to }));
    from = tokens.getText(to) === "," ? to + 1 : to;
  }
  return names;
}

function findScopedNames(tokens: TokenList, index: number): ScopedName[] {
  const text = tokens.getText(index);
  if (text === "let") return findLetNames(tokens, index);
  if (text === "{") return findArmNames(tokens, index);
  if (text === "for" && tokens.getText(index + 1) !== "<") {
    const to = tokens.skipUntil(index, "in");
    return findPatternNames(tokens, { from: index + 1, to }, findHeaderBlock(tokens, to + 1));
  }
  if (text !== "|" || !BEFORE_CLOSURE.test(tokens.getText(index - 1))) return [];
  const to = tokens.skipUntil(index + 1, /^(?:\||=>|;)$/);
  return tokens.getText(to) === "|"
    ? findParameterNames(tokens, { from: index + 1, to }, findBody(tokens, to + 1))
    : [];
}

/** No name is renamable if `item` contains another item, which does not see its variables. */
export function findLocalNames(tokens: TokenList, item: RustItem): ScopedName[] {
  const body = tokens.getInnerSpan(item.body);
  const open = skipGenerics(tokens, item.keywordIndex + 2);
  const names = findParameterNames(tokens, tokens.getInnerSpan(open), body);
  for (let index = body.from; index < body.to; index++)
    names.push(...findScopedNames(tokens, index));
  const hasItem = tokens.some(
    body,
    (text, index) =>
      text === "macro_rules" ||
      (/^(?:fn|impl|mod|use|struct|enum|union|type)$/.test(text) && tokens.isWord(index + 1)),
  );
  const region = { from: open, to: item.to };
  return names.map((name) => ({ ...name, region, isRenamable: !hasItem && name.isRenamable }));
}

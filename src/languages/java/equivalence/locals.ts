// Finds the parameters and local variables of a Java method, and erases their `final` modifiers.

import type { SourceEditor } from "../../../syntax/equivalence/editor.ts";
import type { ScopedName } from "../../../syntax/equivalence/scoped-names.ts";
import type { Span, TokenList } from "../../../syntax/token-list.ts";
import { type ClassMember, isClassBody, parseVariable, type Variable } from "./classes.ts";

const CONSTANT_TYPE = /^(?:boolean|byte|char|short|int|long|float|double|String|var)$/;

/** A `final` variable with a constant value affects interning, narrowing and the type of `?:`. */
function mayBeConstant(tokens: TokenList, { nameIndex }: Variable): boolean {
  if (!CONSTANT_TYPE.test(tokens.getText(nameIndex - 1))) return false;
  if (!/^[=,]$/.test(tokens.getText(nameIndex + 1))) return false;
  const isComputed = (text: string, index: number): boolean =>
    text === "[" || text === "new" || (text === "(" && tokens.isWord(index - 1));
  return tokens
    .split({ from: nameIndex, to: tokens.skipUntil(nameIndex, ";") })
    .some((declarator) => !tokens.some(declarator, isComputed));
}

function eraseFinal(editor: SourceEditor, { modifiers }: Variable): void {
  const index = editor.tokens.findIndex(modifiers, "final");
  if (index >= 0) editor.eraseToken(index, "types");
}

/** Returns the tokens that certainly belong to the statement or the lambda body at `from`. */
function findBody(tokens: TokenList, from: number): Span {
  if (tokens.getText(from) === "{") return tokens.getInnerSpan(from);
  const isEnd = (text: string, index: number): boolean =>
    /^[,;:]$/.test(text) || tokens.getText(index - 1) === "}";
  return { from, to: tokens.skipUntil(from, isEnd) };
}

/** `open` encloses the parameters of a method, a lambda or a catch clause. */
function findParameters(editor: SourceEditor, open: number, scope: Span): ScopedName[] {
  const { tokens } = editor;
  const names: ScopedName[] = [];
  for (let from = open + 1; !tokens.isClosing(from);) {
    const variable = parseVariable(tokens, from);
    const index = variable?.nameIndex ?? from;
    if (!tokens.isWord(index) || (!variable && !/^[,)]$/.test(tokens.getText(from + 1)))) break;
    if (variable) eraseFinal(editor, variable);
    names.push({ index, scope });
    from = tokens.skipUntil(index, ",");
    if (tokens.getText(from) === ",") from++;
  }
  return names;
}

export const isInSwitchBlock = (tokens: TokenList, index: number): boolean =>
  /^(?:case|default)$/.test(tokens.getText(tokens.getParent(index) + 1));

function findLambdaNames(editor: SourceEditor, arrow: number): ScopedName[] {
  const { tokens } = editor;
  const first = tokens.getMatch(arrow - 1);
  const isCaseLabel =
    !/^(?:[(,=)]|->|return)$/.test(tokens.getText(first - 1)) || isInSwitchBlock(tokens, arrow);
  if (isCaseLabel) return [];
  const scope = findBody(tokens, arrow + 1);
  if (tokens.getText(first) === "(") return findParameters(editor, first, scope);
  return tokens.isWord(first) ? [{ index: first, scope }] : [];
}

/** Returns the variable that the statement or the header at `from` declares first. */
function findStatementNames(editor: SourceEditor, from: number): ScopedName[] {
  const { tokens } = editor;
  const open = tokens.getParent(from);
  const header = tokens.getText(open) === "(" ? tokens.getText(open - 1) : undefined;
  if (header === "catch")
    return findParameters(editor, open, findBody(tokens, tokens.getNext(open)));
  const variable =
    header === undefined || /^(?:for|try)$/.test(header) ? parseVariable(tokens, from) : undefined;
  const next = tokens.getText((variable?.nameIndex ?? 0) + 1);
  if (!variable || !/^[=;,:]$/.test(next)) return [];
  // In an array initializer, `a < b, c > d` is two comparisons.
  if (!header && tokens.isClosing(tokens.skipUntil(from, ";"))) return [];
  if (!mayBeConstant(tokens, variable)) eraseFinal(editor, variable);
  const index = variable.nameIndex;
  const to = header ? findBody(tokens, tokens.getNext(open)).to : tokens.getMatch(open);
  return [{ index, scope: { from: next === ":" ? tokens.getMatch(open) : index, to } }];
}

/**
 * Returns the local names of `member`, and the bodies of its inner classes, in which an inherited
 * field can hide a local variable.
 */
export function findLocalNames(
  editor: SourceEditor,
  { kind, body, span }: ClassMember,
  hasPrivateParameters: boolean,
): { names: ScopedName[]; classBodies: Span[] } {
  const { tokens } = editor;
  const names: ScopedName[] = [];
  const classBodies: Span[] = [];
  const block = kind === "method" ? tokens.findIndex(body, "{") : body.from;
  if (kind === "method") {
    const scope = { from: block < 0 ? body.to : block, to: body.to };
    const isRenamable = hasPrivateParameters && block >= 0;
    names.push(
      ...findParameters(editor, body.from, scope).map((name) => ({ ...name, isRenamable })),
    );
  }
  for (let index = block; index >= 0 && index < body.to; index++) {
    const text = tokens.getText(index);
    if (text === "{" && index > block && isClassBody(tokens, index)) {
      classBodies.push(tokens.getInnerSpan(index));
      index = tokens.getMatch(index) - 1;
    } else if (text === "->") names.push(...findLambdaNames(editor, index));
    else if (/^[{};(]$/.test(text) && index + 1 < body.to && !tokens.isClosing(index + 1))
      names.push(...findStatementNames(editor, index + 1));
  }
  return { names: names.map((name) => ({ ...name, region: span })), classBodies };
}

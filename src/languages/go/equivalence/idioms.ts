// Gives one form to the Go idioms that linters rewrite into each other.

import type { SourceEditor } from "../../../syntax/equivalence/editor.ts";
import type { Span } from "../../../syntax/token-list.ts";

/** Each key only calls its value, or is an alias of it. */
const ALIASES = new Map([
  ["io/ioutil.ReadFile", "os.ReadFile"],
  ["io/ioutil.WriteFile", "os.WriteFile"],
  ["io/ioutil.TempDir", "os.MkdirTemp"],
  ["io/ioutil.TempFile", "os.CreateTemp"],
  ["io/ioutil.ReadAll", "io.ReadAll"],
  ["io/ioutil.NopCloser", "io.NopCloser"],
  ["io/ioutil.Discard", "io.Discard"],
  ["reflect.Ptr", "reflect.Pointer"],
  ["reflect.PtrTo", "reflect.PointerTo"],
]);
const CANONICAL_NAMES = new Set([
  ...ALIASES.values(),
  "errors.New",
  "strings.ReplaceAll",
  "bytes.ReplaceAll",
]);
/** The joined tokens of a value whose evaluation cannot fail: `(*T)(nil)`, `&T{}`, `new(T)`. */
const INERT_VALUE = /^(?:\(\*[\w.]+\)\(nil\)|&?[\w.]+\{\}|new\([\w.]+\))$/;

const BUFFER_DECLARATION =
  /^(?::=)?(?:[*&]|new\()?(?:bytes\.Buffer|strings\.Builder|io\.StringWriter)/;

function removeTokens({ replacements }: SourceEditor, { from, to }: Span): void {
  for (let index = from; index < to; index++) replacements.set(index, []);
}

/** Returns the canonical name of the member of a standard package that `index` qualifies. */
function normalizeMember(editor: SourceEditor, index: number, name: string): string {
  const { tokens } = editor;
  const items = tokens.getText(index + 3) === "(" ? tokens.getItems(index + 3) : [];
  const last = items.at(-1);
  if (!last) return ALIASES.get(name) ?? name;
  if (name === "fmt.Errorf" && items.length === 1 && /^"[^%\\"]*"$/.test(tokens.joinText(last)))
    return "errors.New";
  if (/^(?:strings|bytes)\.Replace$/.test(name) && tokens.joinText(last) === "-1") {
    removeTokens(editor, { from: last.from - 1, to: last.to });
    return `${name}All`;
  }
  return ALIASES.get(name) ?? name;
}

function normalizeStandardMembers(editor: SourceEditor): void {
  for (const [index, { origin }] of editor.bindings) {
    if (origin === undefined) continue;
    const name = normalizeMember(editor, index, `${origin}.${editor.tokens.getText(index + 2)}`);
    if (!CANONICAL_NAMES.has(name)) continue;
    removeTokens(editor, { from: index + 1, to: index + 3 });
    // One word, so that it does not count as a use of an import.
    editor.replacements.set(index, [`$${name.replace(".", "$")}`]);
  }
}

/** Whether the file gives `name` only the types of buffers whose two write methods agree. */
function isBuffer({ tokens }: SourceEditor, name: string): boolean {
  const declarations = tokens
    .findOccurrences(name)
    .filter((index) => !/^[.,)]$/.test(tokens.getText(index + 1)))
    .map((index) => tokens.joinText({ from: index + 1, to: index + 7 }));
  return declarations.length > 0 && declarations.every((code) => BUFFER_DECLARATION.test(code));
}

/** `b.WriteString(fmt.Sprintf(…))` and `fmt.Fprintf(&b, …)` both become `b $Fprintf(…)`. */
function normalizeFormattedWrites(editor: SourceEditor): void {
  const { tokens, bindings, replacements } = editor;
  for (const index of tokens.findOccurrences("fmt")) {
    if (bindings.get(index)?.origin !== "fmt") continue;
    const close = tokens.getMatch(index + 3);
    const isNested =
      tokens.hasSequence(index - 3, ".", "WriteString", "(", "fmt", ".", "Sprintf", "(") &&
      tokens.getText(close + 1) === ")";
    const isDirect = tokens.hasSequence(index + 1, ".", "Fprintf", "(");
    const buffer = isNested ? index - 4 : index + 4 + Number(tokens.getText(index + 4) === "&");
    const isName = isNested
      ? tokens.getText(buffer - 1) !== "."
      : tokens.getText(buffer + 1) === ",";
    if (!(isNested || isDirect) || !isName || !isBuffer(editor, tokens.getText(buffer))) continue;
    removeTokens(
      editor,
      isNested ? { from: buffer + 1, to: index + 4 } : { from: index, to: buffer },
    );
    replacements.set(buffer + 1, ["$Fprintf", "("]);
    if (isNested) replacements.set(close, []);
  }
}

/** `_, _ = f()` becomes `f()`. */
function removeBlankAssignments(editor: SourceEditor): void {
  const { tokens } = editor;
  for (const from of tokens.findOccurrences("_")) {
    const previous = tokens.getText(from - 1);
    const isStatementStart =
      tokens.getText(tokens.getParent(from)) === "{" &&
      (previous === "{" || (previous !== "," && tokens.getLine(from - 1) < tokens.getLine(from)));
    let equals = from + 1;
    while (tokens.hasSequence(equals, ",", "_")) equals += 2;
    if (isStatementStart && tokens.getText(equals) === "=")
      removeTokens(editor, { from, to: equals + 1 });
  }
}

/** `len(s) > 0` becomes `s != ""`. Both forms compile only for a string. */
function normalizeEmptinessTests(editor: SourceEditor): void {
  const { tokens, replacements } = editor;
  for (const index of tokens.findOccurrences("len")) {
    const operator = tokens.getNext(index + 1);
    const isTest =
      /^(?:if|case|return|&&|\|\||:?=|[(;])$/.test(tokens.getText(index - 1)) &&
      /^len\([\w.]+\)(?:[=!]=|>)0$/.test(tokens.joinText({ from: index, to: operator + 2 })) &&
      (/^(?:&&|\|\||[{}):])$/.test(tokens.getText(operator + 2)) ||
        tokens.getLine(operator + 2) > tokens.getLine(operator + 1));
    if (!isTest || editor.bindings.has(index)) continue;
    removeTokens(editor, { from: index, to: index + 2 });
    replacements.set(operator - 1, []);
    replacements.set(operator, [tokens.getText(operator) === "==" ? "==" : "!="]);
    replacements.set(operator + 1, ['""']);
  }
}

/** Whether `span` is `var _ I = (*T)(nil)` or similar, which only the compiler checks. */
export function isInterfaceAssertion({ tokens }: SourceEditor, span: Span): boolean {
  const value = { ...span, from: tokens.findIndexOrEnd(span, "=") + 1 };
  return tokens.hasSequence(span.from, "var", "_") && INERT_VALUE.test(tokens.joinText(value));
}

/** The imports and the local names must be bound already. */
export function normalizeIdioms(editor: SourceEditor): void {
  normalizeStandardMembers(editor);
  normalizeFormattedWrites(editor);
  removeBlankAssignments(editor);
  normalizeEmptinessTests(editor);
}

// Erases the Rust attributes and lifetimes that do not affect the generated code.

import type { SourceEditor } from "../../../syntax/equivalence/editor.ts";
import type { EquivalenceKind } from "../../../syntax/equivalence/rules.ts";
import type { Span, TokenList } from "../../../syntax/token-list.ts";
import { isTokenTreeStart } from "../formatting.ts";

const LINT_GROUP =
  /^(?:warnings|unused|unsafe_code|clippy::(?:all|correctness|suspicious|style|complexity|perf|pedantic))$/;
const LINT_LEVEL = /^(?:allow|expect|warn|deny|forbid)$/;
/** The compiler handles these itself. Any other is a macro that can read or rewrite its item. */
const BUILTIN_ATTRIBUTE =
  /^(?:inline|cold|must_use|doc|allow|expect|warn|deny|forbid|cfg|track_caller|deprecated|non_exhaustive|repr|derive|rustfmt|clippy)$/;

/** Whether the attribute with the contents `span` is not a macro. */
export function isBuiltinAttribute(tokens: TokenList, { from }: Span): boolean {
  if (tokens.getText(from) !== "cfg_attr") return BUILTIN_ATTRIBUTE.test(tokens.getText(from));
  return tokens
    .getItems(from + 1)
    .slice(1)
    .every((item) => isBuiltinAttribute(tokens, item));
}

function getErasedKind(tokens: TokenList, { from }: Span): EquivalenceKind | undefined {
  const name = tokens.getText(from);
  const items = tokens.getText(from + 1) === "(" ? tokens.getItems(from + 1) : [];
  if (name === "cfg_attr") {
    // Only a documentation build sets `docsrs`.
    const isForDocumentation = /^cfg_attr\(docsrs,feature\((?:doc_\w+,?)+\)\)$/.test(
      tokens.joinText({ from, to: tokens.getNext(from + 1) }),
    );
    if (isForDocumentation) return "types";
    const kinds = items.slice(1).map((item) => getErasedKind(tokens, item));
    return kinds.includes(undefined) ? undefined : kinds[0];
  }
  if (LINT_LEVEL.test(name))
    return items.some((item) => LINT_GROUP.test(tokens.joinText(item))) ? undefined : "directive";
  if (name === "rustfmt" || name === "clippy") return "directive";
  // `#[doc = "…"]` can hold a doctest, and `#[doc(test(…))]` configures them.
  const isDocOption =
    name === "doc" &&
    items.length > 0 &&
    !items.some((item) => tokens.getText(item.from) === "test");
  return isDocOption || /^(?:inline|cold|must_use|deprecated)$/.test(name) ? "types" : undefined;
}

/** Erases the single lints of the level at `from`, whose list also has a group. */
function eraseNamedLints(editor: SourceEditor, from: number): void {
  const { tokens } = editor;
  if (!LINT_LEVEL.test(tokens.getText(from)) || tokens.getText(from + 1) !== "(") return;
  for (const item of tokens.getItems(from + 1)) {
    if (!LINT_GROUP.test(tokens.joinText(item))) editor.erase(item, "directive");
    if (tokens.getText(item.to) === ",") editor.eraseToken(item.to, "directive");
  }
}

const isLifetime = (tokens: TokenList, index: number): boolean =>
  tokens.getKind(index) === "other" && tokens.getText(index).startsWith("'");

/** Erases the lifetimes at the start of the angle brackets at `open`, and the brackets if empty. */
function eraseLifetimeList(editor: SourceEditor, open: number): void {
  const { tokens } = editor;
  let to = open + 1;
  while (isLifetime(tokens, to) && /^[,>]$/.test(tokens.getText(to + 1)))
    to += tokens.getText(to + 1) === "," ? 2 : 1;
  // `for<'a>` is part of a type's identity, and `use<'a>` of when a value is dropped.
  if (to === open + 1 || /^(?:for|use|::)$/.test(tokens.getText(open - 1))) return;
  editor.erase(
    tokens.getText(to) === ">" ? { from: open, to: to + 1 } : { from: open + 1, to },
    "types",
  );
}

/** The input of a macro is left as it is, because the macro can match on it or print it. */
export function eraseAttributesAndLifetimes(editor: SourceEditor): void {
  const { tokens } = editor;
  for (let index = 0; index < tokens.all.length; index++) {
    const text = tokens.getText(index);
    const open = tokens.getText(index + 1) === "!" ? index + 2 : index + 1;
    if (text === "#" && tokens.getText(open) === "[") {
      const kind = getErasedKind(tokens, tokens.getInnerSpan(open));
      if (kind) editor.erase({ from: index, to: tokens.getNext(open) }, kind);
      else eraseNamedLints(editor, open + 1);
    } else if (tokens.getMatch(index) > index && isTokenTreeStart(tokens, index))
      index = tokens.getMatch(index);
    else if (text === "dyn" && tokens.isWord(index + 1)) editor.eraseToken(index, "types");
    else if (text === "<") eraseLifetimeList(editor, index);
    else if (text === "&" && isLifetime(tokens, index + 1)) editor.eraseToken(index + 1, "types");
  }
}

// Erases the Java syntax that formatters and modernizers add or remove.

import type { SourceEditor } from "../../../syntax/equivalence/editor.ts";
import { isTrailingComma } from "../../../syntax/trivia/rules.ts";
import { findQualifiedNameEnd, skipAnnotation } from "../members.ts";
import { skipTypeArguments } from "./classes.ts";

const SOURCE_ANNOTATION =
  /^(?:java\.lang\.(?:Override|SuppressWarnings|SafeVarargs|FunctionalInterface)|java\.io\.Serial|com\.google\.errorprone\.annotations\.(?:CanIgnoreReturnValue|CheckReturnValue|InlineMe)|edu\.umd\.cs\.findbugs\.annotations\.SuppressFBWarnings)$/;
const COMPOUND_STATEMENT = /^(?:if|else|for|while|do|try|switch|synchronized|\{|;)$/;

/** `imports` maps simple names to qualified names. */
export function eraseSourceAnnotations(editor: SourceEditor, imports: Map<string, string>): void {
  const { tokens } = editor;
  for (const [from, { text }] of tokens.all.entries()) {
    if (text !== "@") continue;
    const name = tokens.joinText({ from: from + 1, to: findQualifiedNameEnd(tokens, from + 1) });
    const qualifiedName = name.includes(".") ? name : (imports.get(name) ?? `java.lang.${name}`);
    const span = { from, to: skipAnnotation(tokens, from) };
    if (SOURCE_ANNOTATION.test(qualifiedName) && !tokens.some(span, /^"(?:all|PMD|checkstyle)"$/))
      editor.erase(span, name.includes("Suppress") ? "directive" : "types");
  }
}

/**
 * Erases the type arguments of a constructor call that a diamond would infer. Other type arguments
 * can select an overload or insert a cast, and those of fields and supertypes exist at run time.
 */
function eraseInferredTypeArguments(editor: SourceEditor, keyword: number): void {
  const { tokens } = editor;
  const from = findQualifiedNameEnd(tokens, keyword + 1);
  const open = tokens.getText(from) === "<" ? skipTypeArguments(tokens, from) : -1;
  if (tokens.getText(open) !== "(" || tokens.getText(tokens.getNext(open)) !== ";") return;
  if (!/^(?:=|return)$/.test(tokens.getText(keyword - 1)) || tokens.getText(keyword - 3) === "var")
    return;
  const declared = { from: keyword - 2 - (open - from), to: keyword - 2 };
  const isInferred = tokens.joinText(declared, " ") === tokens.joinText({ from, to: open }, " ");
  // With arguments, a raw type can select another constructor than a diamond does.
  if (tokens.getMatch(open) === open + 1) editor.erase({ from, to: open }, "types");
  else if (isInferred) editor.erase({ from: from + 1, to: open - 1 }, "types");
}

/** Whether the brace at `open` encloses one simple statement, as the body of a branch or a loop. */
function isOptionalBrace({ tokens }: SourceEditor, open: number): boolean {
  const keyword = tokens.getText(open - 1) === ")" ? tokens.getMatch(open - 1) - 1 : open - 1;
  const { from, to } = tokens.getInnerSpan(open);
  return (
    /^(?:if|else|for|while)$/.test(tokens.getText(keyword)) &&
    !COMPOUND_STATEMENT.test(tokens.getText(from)) &&
    tokens.getText(from + 1) !== ":" &&
    tokens.findIndex({ from, to }, ";") === to - 1
  );
}

const isRedundantParenthesis = ({ tokens }: SourceEditor, open: number): boolean =>
  /^(?:=|return)$/.test(tokens.getText(open - 1)) &&
  tokens.getText(tokens.getNext(open)) === ";" &&
  !tokens.hasTopLevel(tokens.getInnerSpan(open), ",");

export function eraseOptionalSyntax(editor: SourceEditor): void {
  const { tokens } = editor;
  for (let index = 0; index < tokens.all.length; index++) {
    const text = tokens.getText(index);
    if (text === "new") eraseInferredTypeArguments(editor, index);
    else if (
      text === "{"
        ? isOptionalBrace(editor, index)
        : text === "(" && isRedundantParenthesis(editor, index)
    )
      editor.eraseBrackets(index, "style");
    else if (isTrailingComma(tokens, index) && tokens.getText(index + 1) === "}")
      editor.eraseToken(index, "style");
  }
  editor.normalizeNumbers();
}

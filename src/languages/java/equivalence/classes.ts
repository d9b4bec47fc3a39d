// Parses the members of the named classes of a Java file, for the equivalence proof.

import type { Span, TokenList } from "../../../syntax/token-list.ts";
import { findJavaMembers, type JavaMember, skipAnnotation } from "../members.ts";

export interface ClassMember extends JavaMember {
  /** The index of the token that declares `name`. */
  nameIndex: number;
  owner: JavaMember | undefined;
}

/** The constants of an enum are parsed as members, and must not be mistaken for methods. */
function isEnumConstant(tokens: TokenList, { span, enclosingTypes }: JavaMember): boolean {
  const owner = enclosingTypes.at(-1);
  return (
    owner?.words.includes("enum") === true && span.from < tokens.findIndexOrEnd(owner.body, ";")
  );
}

export function findClassMembers(tokens: TokenList): ClassMember[] {
  return findJavaMembers(tokens)
    .filter((member) => !isEnumConstant(tokens, member))
    .map((member) => {
      const { kind, name, span, body, enclosingTypes } = member;
      const isTypeName = (text: string, index: number): boolean =>
        text === name && /^(?:class|interface|enum|record)$/.test(tokens.getText(index - 1));
      const nameIndex = kind === "type" ? tokens.findIndex(span, isTypeName) : body.from - 1;
      return { ...member, nameIndex, owner: enclosingTypes.at(-1) };
    });
}

export const hasSupertypes = ({ words }: JavaMember): boolean =>
  words.some((word) => /^(?:extends|implements|enum)$/.test(word));

/** Returns the index after the type arguments at `from`, or -1 if they are not type arguments. */
export function skipTypeArguments(tokens: TokenList, from: number): number {
  let depth = 0;
  for (
    let index = from;
    tokens.isWord(index) || /^[<>,.?[\]&]$/.test(tokens.getText(index));
    index++
  ) {
    depth += Number(tokens.getText(index) === "<") - Number(tokens.getText(index) === ">");
    if (depth === 0) return index + 1;
  }
  return -1;
}

const NOT_A_TYPE =
  /^(?:return|throw|new|else|case|default|do|yield|assert|break|continue|instanceof|this|super|final|when|class|interface|enum|record|extends|implements|throws|null|true|false)$/;

/** Returns the index after the type at `from`, or -1. */
export function skipType(tokens: TokenList, from: number): number {
  let index = from - 1;
  do {
    if (!tokens.isWord(++index) || NOT_A_TYPE.test(tokens.getText(index))) return -1;
    index = tokens.getText(index + 1) === "<" ? skipTypeArguments(tokens, index + 1) : index + 1;
  } while (tokens.getText(index) === "." || tokens.getText(index) === "|");
  while (tokens.hasSequence(index, "[", "]")) index += 2;
  return tokens.getText(index) === "..." ? index + 1 : index;
}

export interface Variable {
  modifiers: Span;
  type: Span;
  nameIndex: number;
}

/** Parses `final Type name` at `from`. */
export function parseVariable(tokens: TokenList, from: number): Variable | undefined {
  let index = from;
  while (/^(?:final|@)$/.test(tokens.getText(index)))
    index = tokens.getText(index) === "@" ? skipAnnotation(tokens, index) : index + 1;
  const nameIndex = skipType(tokens, index);
  return nameIndex >= 0 && tokens.isWord(nameIndex) && !NOT_A_TYPE.test(tokens.getText(nameIndex))
    ? { modifiers: { from, to: index }, type: { from: index, to: nameIndex }, nameIndex }
    : undefined;
}

/** Whether the brace at `open` starts the body of an anonymous or a local class. */
export function isClassBody(tokens: TokenList, open: number): boolean {
  const isAnonymous = tokens.getText(open - 1) === ")";
  const from = isAnonymous ? tokens.getMatch(open - 1) - 1 : open - 1;
  for (let index = from; index >= 0 && !/^[;{}(=]$/.test(tokens.getText(index)); index--) {
    const text = tokens.getText(index);
    if (/^(?:class|interface|enum|record)$/.test(text) && tokens.isWord(index + 1)) return true;
    if (text === "new") return isAnonymous;
    if (text === ")") index = tokens.getMatch(index);
  }
  return false;
}

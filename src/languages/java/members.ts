// Finds the classes of a Java file, with their methods and fields.

import type { Span, TokenList } from "../../syntax/token-list.ts";

interface Annotation {
  name: string;
  span: Span;
}

export interface JavaMember {
  kind: "type" | "method" | "field";
  name: string;
  annotations: Annotation[];
  /** The top-level words of the declaration, such as `abstract` and `extends`. */
  words: string[];
  span: Span;
  /** A method's parameters and body, a field's initializer, or the contents of a type's braces. */
  body: Span;
  /** Outermost first. */
  enclosingTypes: JavaMember[];
}

/** Returns the end index of the qualified name that starts at `from`. */
export function findQualifiedNameEnd(tokens: TokenList, from: number): number {
  let end = from + 1;
  while (tokens.getText(end) === "." && (tokens.isWord(end + 1) || tokens.getText(end + 1) === "*"))
    end += 2;
  return end;
}

export function skipAnnotation(tokens: TokenList, index: number): number {
  if (tokens.getText(index + 1) === "interface") return index + 1;
  return tokens.skipBracket(findQualifiedNameEnd(tokens, index + 1), "(");
}

export const getJavaSpanText = (tokens: TokenList, span: Span, separator = " "): string =>
  tokens
    .slice(span)
    // A formatter may re-indent a whole text block.
    .map(({ text }) => (text.startsWith('"""') ? dedentTextBlock(text) : text))
    .join(separator);

function dedentTextBlock(block: string): string {
  const [, ...lines] = block.split(/\r?\n/);
  const indent = lines.reduce(
    (minIndent, line) => (line.trim() ? Math.min(minIndent, line.search(/\S/)) : minIndent),
    block.length,
  );
  return JSON.stringify(lines.map((line) => line.slice(indent).trimEnd()).join("\n"));
}

function parseMember(
  tokens: TokenList,
  { from, to }: Span,
  enclosingTypes: JavaMember[],
): JavaMember {
  const member: JavaMember = {
    kind: "field",
    name: "",
    annotations: [],
    words: [],
    span: { from, to },
    body: { from, to },
    enclosingTypes,
  };
  const { words, span, body } = member;
  let hasInitializer = false;
  for (let index = from; index < to;) {
    const text = tokens.getText(index);
    let next = tokens.getNext(index);
    if (text === ";" || (text === "{" && !hasInitializer)) {
      span.to = body.to = Math.min(next, to);
      if (member.kind === "type") member.body = tokens.getInnerSpan(index);
      break;
    }
    if (text === "@" && tokens.getText(next) !== "interface") {
      const end = findQualifiedNameEnd(tokens, next);
      next = tokens.skipBracket(end, "(");
      member.annotations.push({ name: tokens.getText(end - 1), span: { from: index, to: next } });
    } else if (
      member.name === "" &&
      /^(class|interface|enum|record)$/.test(text) &&
      tokens.isWord(next)
    ) {
      member.kind = "type";
      member.name = tokens.getText(next);
    } else if (member.name === "" && (text === "(" || text === "=")) {
      hasInitializer = text === "=";
      member.kind = hasInitializer ? "field" : "method";
      member.name = words.at(-1) ?? "";
      body.from = index;
    }
    if (!hasInitializer && tokens.isWord(index)) words.push(text);
    index = next;
  }
  return member;
}

/** Returns all members recursively, each type before its members. */
export function findJavaMembers(
  tokens: TokenList,
  scope: Span = tokens.getInnerSpan(-1),
  enclosingTypes: JavaMember[] = [],
): JavaMember[] {
  const members: JavaMember[] = [];
  for (let from = scope.from; from < scope.to;) {
    const member = parseMember(tokens, { from, to: scope.to }, enclosingTypes);
    if (member.name) members.push(member);
    if (member.kind === "type" && member.body.from > from)
      members.push(...findJavaMembers(tokens, member.body, [...enclosingTypes, member]));
    from = member.span.to;
  }
  return members;
}

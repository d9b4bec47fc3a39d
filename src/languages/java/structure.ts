// Finds the classes and methods of a Java file.

import {
  createBracedVisitor,
  enterFunction,
  enterType,
  findHeaderEnd,
  skipPastSemicolon,
} from "../../syntax/structure/braced.ts";
import {
  BRACKET_KIND,
  createWordSet,
  type Outline,
  type StructureGrammar,
} from "../../syntax/structure/outline.ts";
import type { TokenList } from "../../syntax/token-list.ts";
import { skipAnnotation } from "./members.ts";

const MODIFIER = createWordSet(
  "public protected private static final abstract sealed non - strictfp",
);
const BRANCHES = createWordSet("if for while case switch catch && ||");
const TYPE = createWordSet("class interface enum record");

export const JAVA_STRUCTURE: StructureGrammar = {
  createVisitor(outline) {
    const { tokens } = outline;
    /** Maps the opening brace of each enum to the end index of its constants. */
    const constantsEnd = new Map<number, number>();
    const isEnumConstant = (index: number): boolean =>
      index < (constantsEnd.get(tokens.getParent(index)) ?? 0);
    return createBracedVisitor(outline, {
      branches: BRANCHES,
      accessors: createWordSet(". ::"),
      terminators: createWordSet(";"),
      normalizeKeyword: (word) => word,
      skipNonExecutable(index, { text }) {
        if (text === "@") return skipAnnotation(tokens, index);
        return isEnumConstant(index) ? readEnumConstant(outline, index) : index;
      },
      visitDeclaration(index) {
        if (isEnumConstant(index)) return index;
        const keyword = skipModifiers(tokens, index);
        if (TYPE.has(tokens.getText(keyword)) && tokens.isWord(keyword + 1)) {
          const first = enterType(outline, tokens.getText(keyword + 1), index);
          if (tokens.getText(keyword) === "enum")
            constantsEnd.set(first - 1, skipPastSemicolon(tokens, first));
          return first;
        }
        const isTopLevel = tokens.getParent(index) < 0;
        if (isTopLevel && /^(?:import|package)$/.test(tokens.getText(index)))
          return skipPastSemicolon(tokens, index);
        if (isTopLevel && /^(?:open|module)$/.test(tokens.getText(index)))
          return tokens.getNext(findHeaderEnd(tokens, index));
        return isTopLevel || outline.getEnclosingKind(index) === BRACKET_KIND.members
          ? readMember(outline, index, keyword)
          : index;
      },
      visitExpression(index, text) {
        if (text === "->" && tokens.getText(index + 1) === "{")
          outline.setBracketKind(index + 1, BRACKET_KIND.statements);
        else if (text === "switch")
          outline.setBracketKind(tokens.getNext(index + 1), BRACKET_KIND.statements);
        else if (text === "new") markAnonymousClass(outline, index);
      },
    });
  },
};

function skipModifiers(tokens: TokenList, from: number): number {
  let index = from;
  while (MODIFIER.has(tokens.getText(index)) || tokens.getText(index) === "@")
    index = tokens.getText(index) === "@" ? skipAnnotation(tokens, index) : index + 1;
  return index;
}

/** Only an enum constant with arguments is executable. */
function readEnumConstant(outline: Outline, index: number): number {
  const { tokens } = outline;
  if (!tokens.isWord(index)) return index;
  const hasArguments = tokens.getText(index + 1) === "(";
  const body = tokens.skipBracket(index + 1, "(");
  outline.beginStatement(index);
  enterType(outline, tokens.getText(index), index, body);
  return hasArguments ? index : index + 1;
}

function readMember(outline: Outline, from: number, typeIndex: number): number {
  const { tokens } = outline;
  let index = typeIndex;
  while (!tokens.isClosing(index) && !/^[({=;]$/.test(tokens.getText(index)))
    index = tokens.getText(index) === "@" ? skipAnnotation(tokens, index) : tokens.getNext(index);
  const text = tokens.getText(index);
  if (text === "{" && index === typeIndex) return index;
  if (text === "(" && tokens.getText(tokens.getNext(index)) === "default")
    return skipPastSemicolon(tokens, index);
  // A record's compact constructor has no parameters.
  if (text === "(" || text === "{")
    return enterFunction(outline, tokens.getText(index - 1), from, index);
  if (text !== "=") return index;
  // The compiler inlines a constant.
  const isLiteral = tokens.isLiteral(index + 1) && tokens.getText(index + 2) === ";";
  const isConstant =
    isLiteral && (typeIndex === from || tokens.some({ from, to: typeIndex }, "final"));
  return isConstant ? index + 2 : from;
}

function markAnonymousClass(outline: Outline, keyword: number): void {
  const { tokens } = outline;
  let index = keyword + 1;
  if (tokens.getText(keyword - 1) === "::") return;
  while (
    (tokens.isWord(index) && tokens.getText(index) !== "new") ||
    /^(?:[.,<>?@]|\[)$/.test(tokens.getText(index))
  )
    index = tokens.getNext(index);
  if (tokens.getText(index) === "(" && tokens.getText(tokens.getNext(index)) === "{")
    outline.setBracketKind(tokens.getNext(index), BRACKET_KIND.members);
}

// Finds the classes and functions of a PHP file.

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

const MODIFIER = createWordSet("public protected private static final abstract readonly var");
const TYPE = createWordSet("class interface trait enum");
const NON_EXECUTABLE_KEYWORDS = createWordSet(
  "use const declare endif endfor endforeach endwhile endswitch enddeclare",
);
const BRANCHES = createWordSet("if elseif for foreach while case switch match catch && || and or");

const getLowercaseText = (tokens: TokenList, index: number): string =>
  tokens.getText(index).toLowerCase();

export const PHP_STRUCTURE: StructureGrammar = {
  createVisitor(outline) {
    const { tokens } = outline;
    return createBracedVisitor(outline, {
      branches: BRANCHES,
      accessors: createWordSet("-> ?-> :: function const"),
      terminators: createWordSet("; ?>"),
      normalizeKeyword: (word) => word.toLowerCase(),
      skipNonExecutable: (index, { kind, text }) =>
        kind === "text" || text === "#[" || text === "?>" ? tokens.getNext(index) : index,
      visitDeclaration: (index) => readDeclaration(outline, index),
      visitExpression(index, text) {
        if (text === "function") readClosure(outline, index);
        else if (text === "class" && getLowercaseText(tokens, index - 1) === "new")
          enterType(outline, "", index);
        else if (text === "match" && tokens.getText(tokens.getNext(index + 1)) === "{")
          outline.setBracketKind(tokens.getNext(index + 1), BRACKET_KIND.entries);
        else if (
          text === "=>" &&
          outline.getEnclosingKind(index) === BRACKET_KIND.entries &&
          getLowercaseText(tokens, index - 1) !== "default"
        )
          outline.addBranch(index);
      },
    });
  },
};

function readDeclaration(outline: Outline, from: number): number {
  const { tokens } = outline;
  let index = from;
  while (MODIFIER.has(getLowercaseText(tokens, index))) index++;
  const keyword = getLowercaseText(tokens, index);
  const name = tokens.getText(index + 1) === "&" ? index + 2 : index + 1;
  if (keyword === "function" && tokens.isWord(name))
    return enterFunction(outline, tokens.getText(name), from, name + 1);
  if (TYPE.has(keyword) && tokens.isWord(name))
    return enterType(outline, tokens.getText(name), from);
  if (keyword === "namespace") return findHeaderEnd(tokens, index);
  if (outline.getEnclosingKind(from) !== BRACKET_KIND.members)
    return NON_EXECUTABLE_KEYWORDS.has(keyword)
      ? skipPastSemicolon(tokens, index, /^(?:;|\?>)$/)
      : from;
  // A property's default value is a constant. Only its hooks are executable.
  const end = findHeaderEnd(tokens, index);
  return tokens.getText(end) === "{" && keyword === "use" ? tokens.getNext(end) : end;
}

function readClosure(outline: Outline, keyword: number): void {
  const { tokens } = outline;
  const parameters = tokens.getText(keyword + 1) === "&" ? keyword + 2 : keyword + 1;
  if (tokens.getText(parameters) !== "(") return;
  const value = getLowercaseText(tokens, keyword - 1) === "static" ? keyword - 1 : keyword;
  const isBound =
    tokens.getText(value - 1) === "="
      ? tokens.isWord(value - 2)
      : tokens.getText(value - 1) === "=>" && tokens.getKind(value - 2) === "string";
  if (isBound)
    enterFunction(
      outline,
      tokens.getText(value - 2).replace(/^[$"']|["']$/g, ""),
      value - 2,
      parameters,
    );
  else if (!outline.isInFunction(keyword))
    enterFunction(outline, outline.getCallbackName(value), value, parameters);
  else outline.setBracketKind(findHeaderEnd(tokens, parameters), BRACKET_KIND.statements);
}

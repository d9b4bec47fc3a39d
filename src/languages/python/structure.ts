// Finds the functions, statements and branches of a Python file.

import {
  createWordSet,
  type Outline,
  type StructureGrammar,
} from "../../syntax/structure/outline.ts";
import type { Span, TokenList } from "../../syntax/token-list.ts";
import {
  findPythonStatements,
  isImportStatement,
  isLineBreak,
  type PythonStatement,
} from "./statements.ts";

const BRANCH = createWordSet("elif for while except and or");
const NON_EXECUTABLE_KEYWORDS = createWordSet("global nonlocal @ __all__");
const BARE_CLAUSE = createWordSet("else try finally");
const CLAUSE = createWordSet("if elif while for with except case match lambda");

export const PYTHON_STRUCTURE: StructureGrammar = {
  createVisitor(outline) {
    const { tokens } = outline;
    const statements = findPythonStatements(tokens);
    const nonExecutable = findNonExecutableStatements(tokens, statements);
    /**
     * The brackets that contain a `for`, after which an `if` is a filter and not a conditional
     * expression.
     */
    const comprehensions = new Set<number>();
    let next = 0;
    let current: PythonStatement | undefined;
    return (index, { kind, text }) => {
      if (kind === "operator" && isLineBreak(text)) return index + 1;
      while ((statements[next]?.from ?? index) < index) next++;
      if (statements[next]?.from === index) {
        current = statements[next] as PythonStatement;
        if (nonExecutable.has(current)) return current.to;
        outline.beginStatement(index);
        if (BARE_CLAUSE.has(text)) return index + 2;
        declareSymbol(outline, current);
        if (isMatch(tokens, current) || (current.parent && isMatch(tokens, current.parent)))
          outline.addBranch(index);
      }
      if (kind !== "word") return index;
      if (text === "for" && tokens.getParent(index) >= 0)
        comprehensions.add(tokens.getParent(index));
      const isCondition =
        text === "if" &&
        (comprehensions.has(tokens.getParent(index)) ||
          (current && isBranchingIf(tokens, current, index)));
      if (isCondition || BRANCH.has(text)) outline.addBranch(index);
      return index;
    };
  },
};

const isMatch = (tokens: TokenList, { from, headEnd }: PythonStatement): boolean =>
  tokens.getText(from) === "match" && tokens.getText(headEnd - 1) === ":";

/** Whether the `if` at `index` starts the statement or is a `case` guard. */
const isBranchingIf = (
  tokens: TokenList,
  { from, parent }: PythonStatement,
  index: number,
): boolean =>
  index === from ||
  (parent !== undefined && isMatch(tokens, parent) && tokens.getParent(index) < 0);

function findHeaderColon(tokens: TokenList, { from, headEnd }: PythonStatement): number {
  return tokens.getText(headEnd - 1) === ":"
    ? headEnd - 1
    : tokens.findIndex({ from, to: headEnd }, ":");
}

function declareSymbol(outline: Outline, statement: PythonStatement): void {
  const { tokens } = outline;
  const { from, to, keyword } = statement;
  if (tokens.getText(keyword) !== "def" && tokens.getText(keyword) !== "class") return;
  const declaration = {
    name: tokens.getText(keyword + 1),
    from,
    to,
    headerEnd: Math.max(findHeaderColon(tokens, statement), from),
  };
  if (tokens.getText(keyword) === "class") outline.declareType(declaration);
  else
    outline.declareFunction(declaration, tokens.getInnerSpan(tokens.skipBracket(keyword + 2, "[")));
}

/** Whether the tokens are a docstring or a `...` body. */
const isPlaceholder = (tokens: TokenList, span: Span): boolean =>
  !tokens.some(span, (text, index) => tokens.getKind(index) !== "string" && text !== ".");

/** Iterates in reverse, so that the body of a function or class is classified before its header. */
function findNonExecutableStatements(
  tokens: TokenList,
  statements: PythonStatement[],
): Set<PythonStatement> {
  const nonExecutable = new Set<PythonStatement>();
  const executableParents = new Set<PythonStatement | undefined>();
  for (let index = statements.length - 1; index >= 0; index--) {
    const statement = statements[index] as PythonStatement;
    const keyword = tokens.getText(statement.keyword);
    const isDeclaration = keyword === "def" || keyword === "class";
    const isEmpty =
      isDeclaration &&
      !executableParents.has(statement) &&
      isPlaceholder(tokens, {
        from: findHeaderColon(tokens, statement) + 1,
        to: statement.headEnd,
      });
    if (
      isDeclaration
        ? isEmpty || isAbstract(tokens, statements, index)
        : isNonExecutable(tokens, statement)
    )
      nonExecutable.add(statement);
    else executableParents.add(statement.parent);
  }
  return nonExecutable;
}

/** Whether the function has `@overload` or `@abstractmethod` and a stub body. */
function isAbstract(tokens: TokenList, statements: PythonStatement[], index: number): boolean {
  for (
    let decoratorIndex = index - 1;
    tokens.getText(statements[decoratorIndex]?.from ?? -1) === "@";
    decoratorIndex--
  ) {
    if (
      !/^(?:overload|abstractmethod)$/.test(
        tokens.getText((statements[decoratorIndex]?.headEnd ?? 0) - 1),
      )
    )
      continue;
    const first = statements[index + 1];
    const body = first && isPlaceholder(tokens, first) ? statements[index + 2] : first;
    return (
      body !== undefined &&
      body.to === statements[index]?.to &&
      /^(?:pass|raise)$/.test(tokens.getText(body.from))
    );
  }
  return false;
}

function isNonExecutable(tokens: TokenList, statement: PythonStatement): boolean {
  const { from, headEnd } = statement;
  const first = tokens.getText(from);
  if (
    NON_EXECUTABLE_KEYWORDS.has(first) ||
    isImportStatement(tokens, from) ||
    isPlaceholder(tokens, statement)
  )
    return true;
  if (first === "if")
    return (
      tokens.getText(headEnd - 2) === "TYPE_CHECKING" &&
      (headEnd === from + 3 || (headEnd === from + 5 && tokens.getText(from + 2) === "."))
    );
  if (first === "type") return tokens.isWord(from + 1) && /^[=[]$/.test(tokens.getText(from + 2));
  if (tokens.getText(from + 1) !== ":" || BARE_CLAUSE.has(first) || CLAUSE.has(first)) return false;
  const assignment = tokens.findIndex(statement, "=");
  return assignment < 0 || tokens.getText(assignment - 1) === "TypeAlias";
}

// Generates Python mutants, one logical line at a time.

import {
  getTokenSpan,
  type MutationCollector,
  type Mutator,
} from "../../syntax/mutation/collector.ts";
import {
  type ConditionFormat,
  isKeyLiteral,
  mutateCondition,
  mutateNumber,
  mutateString,
  removeNegation,
  swapOperator,
} from "../../syntax/mutation/operators.ts";
import { isLoggingOnly, suppressStringMutants } from "../../syntax/mutation/suppression.ts";
import type { Span } from "../../syntax/token-list.ts";
import {
  findPythonStatements,
  INTERPOLATED_STRING,
  isImportStatement,
  type PythonStatement,
} from "./statements.ts";

export const pythonMutator: Mutator = {
  lineRules: {
    emptyStatement: "pass",
    emptyValue: "None",
    formatTotalArguments(name, [first = "*", second, third]) {
      if (first.startsWith("*") || third !== undefined) return undefined;
      if (name === "reduce") return second && `${first}, [*(${second})] or [None]`;
      const isPartial = /^m(?:in|ax)$/.test(name) && (!second || /^key\s*=/.test(second));
      return isPartial ? `(${first}), ${second ? `${second}, ` : ""}default=None` : undefined;
    },
    inertLine:
      /^(?:pass|\.\.\.|\. \. \.|@ (?:\w+ \. )?(?:override|final|staticmethod)|(?:co|contra)variant = \w+(?: ,)?|\w+ = (?:\w+ \. )?(?:TypeVar|ParamSpec|TypeVarTuple) \( \S+(?: , (?:co|contra)variant = \w+)? \))$/,
    inertValuePrefix: /^(?:TypeVar|ParamSpec|TypeVarTuple)\($/,
    compilerOption: {
      pattern: /^from __future__ import annotations$/,
      trapStatement: "raise ImportError",
    },
    neutralCalls: /^(?:cast|iter|list|tuple|keys)$/,
    modifiers: /^await$/,
  },
  ignoredCalls:
    /^(?:warnings\.warn\w*|(?:\w+\.)?(?:TypeVar|ParamSpec|NewType|getLogger|import_module|__import__))$/,
  messageCalls: /^(?:(?:t|typing)\.)?cast$/,
  insertLineBreaks: (replacement, breaks) =>
    /^(?:is|in)$/.test(replacement)
      ? replacement + breaks.replace(/\r?\n/g, " \\$&")
      : `(${replacement.replace(/^pass$/, "None")}${breaks})`,
  collectMutations: visitFile,
};

const CONDITIONS: ConditionFormat = {
  formatConstant: (value) => (value ? "True" : "False"),
  formatNegation: (source) => `not (${source})`,
};
const COMPOUND = /^(?:if|elif|else|while|for|try|except|finally|with|def|class)$/;
const KEYWORD =
  /^(?:and|or|not|in|is|if|elif|else|while|for|lambda|return|yield|await|from|with|as|del|raise|except|match)$/;
const NON_MUTABLE_STATEMENT = /^(?:global|nonlocal|assert|@|__\w+__)$/;
const TYPE = /^(?:Literal|Annotated|Optional|Union|Callable)$/;

function visitFile(collector: MutationCollector): void {
  const { tokens } = collector;
  const probes = new Map<PythonStatement | undefined, number | undefined>();
  let isDecorated = false;
  suppressNestedQuotes(collector);
  for (const statement of findPythonStatements(tokens)) {
    const { from, headEnd, keyword, parent } = statement;
    const isCase =
      tokens.getText(from) === "case" &&
      parent !== undefined &&
      tokens.getText(parent.from) === "match";
    // A clause shares the probe position of its compound statement.
    if (isCase) probes.set(parent, parent.from);
    else if (!isDecorated && !/^(?:elif|else|except|finally)$/.test(tokens.getText(from)))
      probes.set(parent, from);
    isDecorated = tokens.getText(from) === "@";
    collector.probeIndex = probes.get(parent);

    const isCompound = isCase || COMPOUND.test(tokens.getText(keyword)) || statement.to > headEnd;
    const colon = isCompound ? findHeaderEnd(collector, { from, to: headEnd }) : from - 1;
    if (isCompound) visitHeader(collector, { from: keyword, to: colon }, statement);
    for (const span of tokens.split({ from: colon + 1, to: headEnd }, ";"))
      visitSimpleStatement(collector, span);
  }
}

/**
 * Suppresses mutants in an f-string whose nested quotes the lexer splits into several string
 * tokens.
 */
function suppressNestedQuotes(collector: MutationCollector): void {
  const { tokens } = collector;
  let [from, depth] = [0, 0];
  tokens.all.forEach(({ kind, text }, index) => {
    if (kind !== "string" || (depth <= 0 && !INTERPOLATED_STRING.test(text))) return;
    const braces = depth > 0 ? text : text.replaceAll("{{", "");
    if (depth > 0) collector.suppressSpan({ from, to: index + 1 });
    else [from, depth] = [index, 0];
    depth += braces.split("{").length - braces.split("}").length;
  });
}

function findHeaderEnd({ tokens }: MutationCollector, span: Span): number {
  let lambdaCount = 0;
  return tokens.findIndexOrEnd(span, (text) => {
    if (text === "lambda") lambdaCount++;
    return text === ":" && lambdaCount-- === 0;
  });
}

function visitHeader(
  collector: MutationCollector,
  { from, to }: Span,
  statement: PythonStatement,
): void {
  const { tokens } = collector;
  const [word, operands] = [tokens.getText(from), { from: from + 1, to }];
  if (word === "def") visitParameterDefaults(collector, tokens.findIndex(operands, "("));
  else if (word === "case") {
    visitExpression(collector, { from: tokens.findIndexOrEnd(operands, "if"), to });
  } else if (/^(?:if|elif|while)$/.test(word)) {
    const body = { from: statement.to > statement.headEnd ? to + 2 : to + 1, to: statement.to };
    const isLogging =
      word === "if" &&
      !/^(?:elif|else)$/.test(tokens.getText(statement.to + 1)) &&
      isLoggingOnly(collector, body);
    if (tokens.getText(to - 1) === "TYPE_CHECKING" && tokens.getText(from + 1) !== "not")
      collector.suppressSpan(statement);
    if (isLogging || tokens.getText(from + 1) === "__name__") return;
    visitCondition(collector, operands, word === "while");
    visitExpression(collector, operands);
  } else if (word !== "class") visitExpression(collector, { from, to });
}

function visitParameterDefaults(collector: MutationCollector, open: number): void {
  if (open < 0) return;
  for (const item of collector.tokens.getItems(open))
    visitExpression(collector, { ...item, from: collector.tokens.findIndexOrEnd(item, "=") + 1 });
}

function visitCondition(collector: MutationCollector, span: Span, isLoop = false): void {
  if (!collector.tokens.some(span, ":=")) mutateCondition(collector, span, CONDITIONS, isLoop);
}

function visitSimpleStatement(collector: MutationCollector, span: Span): void {
  const { tokens } = collector;
  const { from, to } = span;
  const word = tokens.getText(from);
  const isDocstring = !tokens.hasTopLevel(span, (_, index) => tokens.getKind(index) !== "string");
  if (
    isDocstring ||
    NON_MUTABLE_STATEMENT.test(word) ||
    isImportStatement(tokens, from) ||
    (word === "type" && tokens.isWord(from + 1))
  )
    return;
  const operatorIndex = tokens.findIndex(span, /^(?::|=|lambda|(?![=!<>]=)\W+=)$/);
  const value = tokens.getText(operatorIndex) === ":" ? tokens.findIndex(span, "=") + 1 : from;
  if (
    value < from ||
    (tokens.getText(operatorIndex) === ":" &&
      (value === 0 || tokens.getText(value - 2) === "TypeAlias"))
  )
    return;
  visitExpression(collector, { from: value, to });
  if (word === "raise") suppressStringMutants(collector, span);
  else if (word === "return") {
    const returnValue = { from: from + 1, to };
    if (!/^(?:None|True|False|NotImplemented)$/.test(collector.getSource(returnValue)))
      collector.addMutation(returnValue, "None", "return");
  } else if (
    operatorIndex < 0
      ? tokens.getText(to - 1) === ")" || /^(?:del|yield|await)$/.test(word)
      : isStateChange(collector, from, operatorIndex)
  ) {
    collector.addMutation(span, "pass", "removal");
  }
}

/**
 * Removing the assignment that binds a name fails any test that reaches it, so that mutant is
 * uninformative.
 */
function isStateChange(
  { tokens }: MutationCollector,
  from: number,
  operatorIndex: number,
): boolean {
  return (
    !/^[:=]$/.test(tokens.getText(operatorIndex)) ||
    tokens.getText(operatorIndex - 2) === "." ||
    (tokens.getText(operatorIndex - 1) === "]" && tokens.getText(from) !== "[")
  );
}

function visitExpression(collector: MutationCollector, { from, to }: Span): void {
  const { tokens } = collector;
  const loops: number[] = [];
  for (let index = from; index < to; index++) {
    const [text, kind] = [tokens.getText(index), tokens.getKind(index)];
    const followsOperand =
      index > from &&
      (tokens.getKind(index - 1) === "operator"
        ? tokens.isClosing(index - 1)
        : !KEYWORD.test(tokens.getText(index - 1)));
    if (kind === "string") index = mutateStrings(collector, index) - 1;
    else if (kind === "number") mutateNumber(collector, index);
    else if (TYPE.test(text) && tokens.getText(index + 1) === "[")
      index = tokens.getMatch(index + 1);
    else if (text === "for") loops.push(tokens.getParent(index));
    else if (text === "in" && loops.at(-1) === tokens.getParent(index)) loops.pop();
    else if (text === "is" && tokens.getText(index + 1) === "not")
      collector.addMutation({ from: index, to: ++index + 1 }, "is", "comparison");
    else if (text === "not" && tokens.getText(index + 1) === "in")
      collector.addMutation({ from: index, to: ++index + 1 }, "in", "comparison");
    else if (text === "is" || text === "in")
      collector.addMutation(getTokenSpan(index), text === "is" ? "is not" : "not in", "comparison");
    else if (text === "not") removeNegation(collector, index);
    else if (text === "if") {
      const limit = Math.min(to, tokens.getEnclosingSpan(index).to);
      const end = tokens.findIndexOrEnd({ from: index + 1, to: limit }, /^(?:else|for|async|if)$/);
      visitCondition(collector, { from: index + 1, to: end });
    } else if (followsOperand || text === "True" || text === "False")
      swapOperator(collector, getTokenSpan(index));
  }
}

/** Adjacent string literals are mutated as one. */
function mutateStrings(collector: MutationCollector, from: number): number {
  let to = from;
  while (collector.tokens.getKind(to) === "string" && !collector.isSuppressed(to)) to++;
  if (
    to > from &&
    collector.tokens.getKind(to) !== "string" &&
    !isKeyLiteral(collector.tokens, from)
  )
    mutateString(collector, { from, to });
  return Math.max(to, from + 1);
}

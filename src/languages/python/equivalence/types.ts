// Erases the Python code that exists only for a type checker.

import { findStringMentions } from "../../../syntax/equivalence/other-files.ts";
import { containsIndex, type Span } from "../../../syntax/token-list.ts";
import { INTERPOLATED_STRING, isLineEnd, type PythonStatement } from "../statements.ts";
import type { AnnotationReaders } from "./annotation-readers.ts";
import { canEvaluate, eraseAnnotations, isTypeExpression } from "./annotations.ts";
import { getHead, type PythonModule } from "./module.ts";
import { isImportedElsewhere } from "./visibility.ts";

const TYPE_VARIABLE = /^typing\.(?:TypeVar|ParamSpec|TypeVarTuple)$/;
/** A method without annotations, whose defaults and inline body are only placeholders. */
const STUB_HEADER =
  /^(?:async )?def \w+ \((?: (?:\w+|[,/]|\*\*?|= (?:\.\.\.|None|True|False)))* \) :(?: \.\.\.)?$/;

/** In a function, an import in the block would make its name local even though it never runs. */
function eraseTypeCheckingBlocks(module: PythonModule): void {
  const { tokens } = module;
  // A module can avoid the import of `typing` with `TYPE_CHECKING = False`.
  const isLocalConstant = tokens.findOccurrences("TYPE_CHECKING").every((index, position) => {
    const statement = module.getStatement(index);
    return position > 0
      ? tokens.getText(index - 1) === "if"
      : statement && !statement.parent && tokens.joinText(statement) === "TYPE_CHECKING=False";
  });
  for (const statement of module.statements) {
    const { from, headEnd, to } = statement;
    const isTypeChecking =
      tokens.getText(from) === "if" &&
      /^if(?:\w+\.)?TYPE_CHECKING:$/.test(tokens.joinText(getHead(statement))) &&
      (isLocalConstant || module.resolveName(from + 1) === "typing.TYPE_CHECKING") &&
      module.getOwner(statement)?.isClass !== false;
    if (!isTypeChecking) continue;
    const hasAlternative = /^el(?:se|if)$/.test(tokens.getText(to + 1));
    module.erase(
      hasAlternative ? { from: headEnd, to } : module.includeLineBreak(statement),
      "types",
    );
  }
}

function eraseDecorators(module: PythonModule, readers: AnnotationReaders): void {
  const { definitions, tokens } = module;
  for (const definition of definitions) {
    const { statement, name, owner } = definition;
    const decorators = module.getDecorators(definition);
    const isReplaced = (): boolean => {
      const last = definitions.findLast(
        (other) => other.name === name && other.statement.parent === statement.parent,
      );
      return last !== undefined && !tokens.some(last.decorators, "overload");
    };
    for (const decorator of decorators) {
      const origin = module.resolveName(decorator.from + 1);
      if (/^typing\.(?:override|final)$/.test(origin))
        module.erase(module.includeLineBreak(decorator), "types");
      const isOverload =
        origin === "typing.overload" &&
        isReplaced() &&
        module
          .getParameters(definition)
          .every(
            (span) =>
              !tokens.some(
                span,
                (_, index) => tokens.isWord(index) && tokens.getText(index + 1) === "(",
              ),
          ) &&
        module.hasOnlyInertDecorators(definition) &&
        !readers.readsAll &&
        (owner?.isClass !== true || !tokens.some(owner.body, "metaclass"));
      if (isOverload) module.erase(module.getDecoratedSpan(definition), "types");
    }
  }
}

/** Whether `span` is a name or a literal followed by attributes, calls and subscripts. */
const isPrimary = ({ tokens }: PythonModule, span: Span): boolean =>
  !tokens.hasTopLevel(span, (text, index) => {
    const isFirst = index === span.from || tokens.getText(index - 1) === ".";
    const isName = tokens.isWord(index) && !/^(?:not|await|yield|lambda)$/.test(text);
    return !/^[.([]$/.test(text) && !(isFirst && (isName || text === "{"));
  });

function eraseCasts(module: PythonModule): void {
  const { tokens } = module;
  for (const index of tokens.findOccurrences("cast")) {
    const from = tokens.getText(index - 1) === "." ? index - 2 : index;
    if (tokens.getText(index + 1) !== "(" || module.resolveName(from) !== "typing.cast") continue;
    const [type, value, ...rest] = tokens.getItems(index + 1);
    const end = tokens.getNext(index + 1);
    if (!type || !value || rest.length > 0 || isLineEnd(tokens, from - 1)) continue;
    const isWholeOperand =
      /^(?:[=,([]|return)$/.test(tokens.getText(from - 1)) &&
      (isLineEnd(tokens, end) || /^[,)\]]$/.test(tokens.getText(end))) &&
      !tokens.getText(value.from).startsWith("*") &&
      !tokens.hasTopLevel(value, /^(?::?=|for|lambda|yield)$/);
    const isErasable =
      (isWholeOperand || isPrimary(module, value)) &&
      tokens.getText(type.from) !== "*" &&
      isTypeExpression(module, type) &&
      canEvaluate(module, type);
    if (!isErasable) continue;
    module.erase({ from, to: value.from }, "types");
    module.erase({ from: value.to, to: end }, "types");
  }
}

interface TypeDeclaration {
  statement: PythonStatement;
  name: string;
  value: Span;
}

/** Parses a top-level type variable or type alias. */
function parseTypeDeclaration(module: PythonModule, statement: PythonStatement): TypeDeclaration[] {
  const { tokens } = module;
  const { from, headEnd, to } = statement;
  const equals = tokens.findIndex(getHead(statement), "=");
  if (equals < 0 || headEnd !== to || module.isErased(from)) return [];
  const value = { from: equals + 1, to };
  const isLazy = tokens.getText(from) === "type" && tokens.isWord(from + 1);
  const name = tokens.getText(isLazy ? from + 1 : from);
  const isAssignment = equals === from + 1 || tokens.getText(from + 1) === ":";
  const origin = module.resolveName(value.from);
  if (isAssignment && TYPE_VARIABLE.test(origin)) {
    const open = tokens.findIndex(value, "(");
    const isPure = (item: Span): boolean => {
      const argument =
        tokens.getText(item.from + 1) === "=" ? { ...item, from: item.from + 2 } : item;
      return isTypeExpression(module, argument) && canEvaluate(module, argument);
    };
    return open >= 0 && tokens.getNext(open) === to && tokens.getItems(open).every(isPure)
      ? [{ statement, name, value }]
      : [];
  }
  const isAlias =
    (tokens.getText(from + 1) === ":" && module.resolveName(from + 2) === "typing.TypeAlias") ||
    (/^(?:typing\.|collections\.abc\.|builtins\.(?:dict|list|tuple|set|type)$)/.test(origin) &&
      tokens.hasTopLevel(value, "["));
  const isErasable =
    isTypeExpression(module, value) &&
    (isLazy || (isAssignment && isAlias && canEvaluate(module, value)));
  return isErasable ? [{ statement, name, value }] : [];
}

/** Parses a top-level protocol that has only stubs, and so no code that can run. */
function parseProtocol(module: PythonModule, statement: PythonStatement): TypeDeclaration[] {
  const { tokens } = module;
  const definition = module.getDefinition(statement);
  if (!definition?.isClass || module.isErased(statement.from)) return [];
  const [base, ...otherBases] = module.getParameters(definition);
  const isStub = (member: PythonStatement): boolean => {
    const method = module.getDefinition(member);
    const code = tokens
      .slice(getHead(member))
      .filter((_, offset) => !module.isErased(member.from + offset))
      .map(({ kind, text }) =>
        kind === "string" && !INTERPOLATED_STRING.test(text) && !text.includes(">>>")
          ? "..."
          : text,
      )
      .join(" ")
      .replaceAll(". . .", "...");
    const pattern = method ? STUB_HEADER : /^(?:|pass|\.\.\.|@ (?:property|(?:\w+ \. )?overload))$/;
    return pattern.test(code) && module.getBlock(member).every(isStub);
  };
  const isProtocol =
    base !== undefined &&
    otherBases.length === 0 &&
    module.resolveName(base.from) === "typing.Protocol" &&
    isTypeExpression(module, base) &&
    canEvaluate(module, base) &&
    module.getDecorators(definition).length === 0 &&
    module.findHeaderEnd(definition) === statement.headEnd - 1 &&
    module.getBlock(statement).every(isStub);
  const value = { from: statement.headEnd, to: statement.to };
  return isProtocol ? [{ statement, name: definition.name, value }] : [];
}

/** Erases each `T` of `Generic[T]`, and keeps the commas, because their number is checked. */
function eraseGenericParameters(module: PythonModule, readers: AnnotationReaders): void {
  const { tokens } = module;
  for (const definition of module.definitions.filter(({ isClass }) => isClass))
    for (const base of module.getParameters(definition)) {
      const open = tokens.findIndex(base, "[");
      if (open < 0 || !/^typing\.(?:Generic|Protocol)$/.test(module.resolveName(base.from)))
        continue;
      for (const item of tokens.getItems(open))
        if (item.to === item.from + 1 && canEvaluate(module, item) && !readers.isRead(definition))
          module.erase(item, "types");
    }
}

/** Erases those that only erased code and each other refer to. */
function eraseTypeDeclarations(module: PythonModule, readers: AnnotationReaders): void {
  const { tokens, otherFiles } = module;
  const isUsedElsewhere = (name: string): boolean => {
    // Anywhere but after the `:` or `->` of an annotation.
    const runtimeUse = new RegExp(
      String.raw`^(?:(?!:|->).)*\b${name}\b|(?:[={]|\b(?:lambda|isinstance|issubclass)\b)[^:>\n]*:?[^:>\n]*\b${name}\b`,
      "m",
    );
    const usesAtRunTime = (text: string): boolean =>
      runtimeUse.test(text.replace(/^[ \t]*from \S+ import (?:\([^)]*\)|.*)/gm, "")) ||
      /\b(?:dataclass|NamedTuple|TypedDict|singledispatch)/.test(text);
    return readers.isUsedByReader(name) || otherFiles.findMentions(name).some(usesAtRunTime);
  };
  let candidates = module
    .getBlock(undefined)
    .flatMap((statement) => [
      ...parseTypeDeclaration(module, statement),
      ...parseProtocol(module, statement),
    ])
    .filter(() => !readers.readsAll)
    .filter(({ name }) => !isImportedElsewhere(module, name) || !isUsedElsewhere(name));
  for (let count = -1; count !== candidates.length;) {
    const previous = candidates;
    const isTypeOnly = (index: number): boolean =>
      module.isErased(index) || previous.some(({ statement }) => containsIndex(statement, index));
    count = previous.length;
    candidates = previous.filter(({ name }) =>
      [...tokens.findOccurrences(name), ...findStringMentions(tokens, name)].every(isTypeOnly),
    );
  }
  for (const { statement, name, value } of candidates) {
    // The name stays if another module imports it.
    const isPrivate =
      (name.startsWith("_") || !module.source.path.endsWith("__init__.py")) &&
      !isImportedElsewhere(module, name);
    module.erase(isPrivate ? module.includeLineBreak(statement) : value, "types");
  }
}

export function eraseTypes(module: PythonModule, readers: AnnotationReaders): void {
  eraseTypeCheckingBlocks(module);
  eraseDecorators(module, readers);
  eraseCasts(module);
  const isComplete = eraseAnnotations(module, readers);
  eraseGenericParameters(module, readers);
  eraseTypeDeclarations(module, readers);
  for (const { statement } of isComplete ? module.imports : [])
    if (
      module.tokens.joinText(statement, " ") === "from __future__ import annotations" &&
      !readers.readsAll
    )
      module.erase(module.includeLineBreak(statement), "types");
}

// Erases the Python annotations that nothing reads, and whose evaluation cannot fail or have an
// effect.

import { readNearestManifest } from "../../../syntax/equivalence/manifest.ts";
import type { Span } from "../../../syntax/token-list.ts";
import {
  INTERPOLATED_STRING,
  type PythonDeclaration,
  type PythonStatement,
} from "../statements.ts";
import type { AnnotationReaders } from "./annotation-readers.ts";
import { getHead, KEYWORD, type PythonModule } from "./module.ts";

const BUILTIN_TYPE =
  /^(?:None|True|False|bool|bytes|bytearray|complex|dict|float|frozendict|frozenset|int|list|memoryview|object|range|set|slice|str|tuple|type|property|callable|any|(?:Base)?Exception(?:Group)?|(?:Value|Type|Key|Index|Lookup|OS|IO|Runtime|Import|Attribute|Syntax|Unicode\w*)Error|\w*Warning)$/;
/** From Python 3.14, annotations are evaluated only when they are read. */
const REQUIRES_LAZY_ANNOTATIONS =
  /^requires-python\s*=\s*["'](?:>=|~=|==)\s*3\.(?:1[4-9]|[2-9]\d)/m;

/** Whether `span` has only names, literals, subscripts and unions, and is well-formed. */
export function isTypeExpression({ tokens }: PythonModule, span: Span): boolean {
  // Each name becomes `n`, and each literal or ellipsis `l`.
  const shape = tokens
    .slice(span)
    .map(({ kind, text }) => {
      if (kind === "word") return KEYWORD.test(text) && !BUILTIN_TYPE.test(text) ? "?" : "n";
      if (kind === "string") return INTERPOLATED_STRING.test(text) ? "?" : "l";
      return kind === "number" ? "l" : text;
    })
    .join("")
    .replace(/\.\.\.|-?l+/g, "l");
  const hasError = /^[.,|]|[.,|*]$|[nl\])][nl(*]|\.[^n]|[[(,|*][.,|]|[|*][\])]|[n\]]\[\]|l\[/.test(
    shape,
  );
  return /^[nl.,|*[\]()]+$/.test(shape) && !hasError;
}

function hasLazyAnnotations({ imports, source }: PythonModule): boolean {
  if (imports.some(({ module, name }) => module === "__future__" && name === "annotations"))
    return true;
  return REQUIRES_LAZY_ANNOTATIONS.test(readNearestManifest(source, "pyproject.toml"));
}

/** Whether the name at `index` has a value when the statement that contains it runs. */
function isDefined(module: PythonModule, index: number): boolean {
  const { tokens } = module;
  const name = tokens.getText(index);
  const statement = module.getStatement(index);
  const ancestors: PythonDeclaration[] = [];
  for (let owner = module.getOwner(statement); owner; owner = owner.owner) ancestors.push(owner);
  const isDeferred = ancestors.some(({ isClass }) => !isClass);
  const isVisible = (other: PythonStatement): boolean => {
    const owner = module.getOwner(other);
    if (module.isErased(other.from)) return false;
    return owner ? ancestors.includes(owner) && other.to <= index : isDeferred || other.to <= index;
  };
  const isTypeParameter = (definition: PythonDeclaration | undefined): boolean =>
    definition !== undefined &&
    tokens.some({ ...definition.body, to: tokens.skipBracket(definition.body.from, "[") }, name);
  const definesName = (occurrence: number): boolean => {
    const other = module.getStatement(occurrence);
    const isTarget =
      /^(?:class|def|type)$/.test(tokens.getText(occurrence - 1)) ||
      (other?.from === occurrence && tokens.hasTopLevel(getHead(other), "="));
    return other !== undefined && isTarget && isVisible(other);
  };
  return (
    BUILTIN_TYPE.test(name) ||
    module.imports.some((item) => item.name === name && isVisible(item.statement)) ||
    tokens.findOccurrences(name).some(definesName) ||
    [module.getDefinition(statement), ...ancestors].some(isTypeParameter)
  );
}

/** Whether evaluating the type expression in `span` cannot raise a NameError or a TypeError. */
export function canEvaluate(module: PythonModule, span: Span): boolean {
  const { tokens } = module;
  return !tokens.some(span, (text, index) =>
    text === "|"
      ? tokens.getKind(index - 1) === "string" || tokens.getKind(index + 1) === "string"
      : tokens.isWord(index) && tokens.getText(index - 1) !== "." && !isDefined(module, index),
  );
}

interface Annotation extends Span {
  /** The `:` or `->` is at `from`. Set if the whole statement only declares a type. */
  bareStatement?: PythonStatement;
  isRead(): boolean;
  isEvaluated: boolean;
}

function findSignatureAnnotations(module: PythonModule, definition: PythonDeclaration): Span[] {
  const { tokens } = module;
  const parameters = module.getParameters(definition).map((parameter) => {
    const to = tokens.findIndexOrEnd(parameter, "=");
    return { from: tokens.findIndexOrEnd({ ...parameter, to }, ":"), to };
  });
  const header = { from: definition.body.from, to: module.findHeaderEnd(definition) };
  const result = { from: tokens.findIndexOrEnd(header, "->"), to: header.to };
  return [...parameters, result].filter(({ from, to }) => from < to);
}

/** Returns the annotation of `name: T`, `name: T = value` or `self.name: T = value`. */
function findVariableAnnotation({ tokens }: PythonModule, statement: PythonStatement): Span[] {
  const head = getHead(statement);
  let from = head.from + 1;
  while (tokens.getText(from) === "." && tokens.isWord(from + 1)) from += 2;
  const isAnnotated =
    tokens.isWord(head.from) &&
    !KEYWORD.test(tokens.getText(head.from)) &&
    tokens.getText(from) === ":" &&
    statement.to === head.to &&
    !tokens.hasTopLevel(head, ";");
  return isAnnotated ? [{ from, to: tokens.findIndexOrEnd(head, "=") }] : [];
}

function findAnnotations(module: PythonModule, readers: AnnotationReaders): Annotation[] {
  return module.statements.flatMap((statement): Annotation[] => {
    const [definition, owner] = [module.getDefinition(statement), module.getOwner(statement)];
    if (definition && !definition.isClass)
      return findSignatureAnnotations(module, definition).map((span) => ({
        ...span,
        isRead: () => readers.isRead(definition),
        isEvaluated: true,
      }));
    const isLocal = owner?.isClass === false;
    return findVariableAnnotation(module, statement).map((span) => ({
      ...span,
      bareStatement: span.to === statement.to ? statement : undefined,
      isRead: () => !isLocal && (owner ? readers.isRead(owner) : readers.readsAll),
      isEvaluated: !isLocal,
    }));
  });
}

/** A bare annotation makes its name local, which matters unless the function assigns to it too. */
function declaresLocal(module: PythonModule, statement: PythonStatement): boolean {
  const { tokens } = module;
  const owner = module.getOwner(statement);
  if (owner?.isClass !== false || tokens.getText(statement.from + 1) === ".") return false;
  return !tokens.findOccurrences(tokens.getText(statement.from), owner.body).some((index) => {
    const other = module.getStatement(index);
    const isAssigned = other?.from === index && tokens.getText(index + 1) === "=";
    return isAssigned && module.getOwner(other) === owner;
  });
}

/** Returns true if no annotation remains. */
export function eraseAnnotations(module: PythonModule, readers: AnnotationReaders): boolean {
  const isLazy = hasLazyAnnotations(module);
  let isComplete = true;
  for (const annotation of findAnnotations(module, readers)) {
    const { from, to, bareStatement, isEvaluated, isRead } = annotation;
    if (module.isErased(from)) continue;
    const type = { from: from + 1, to };
    const isErasable =
      isTypeExpression(module, type) &&
      (isLazy || !isEvaluated || canEvaluate(module, type)) &&
      !isRead();
    if (!isErasable) isComplete = false;
    else if (!bareStatement) module.erase(annotation, "types");
    else if (declaresLocal(module, bareStatement)) module.erase(type, "types");
    else module.erase(module.includeLineBreak(bareStatement), "types");
  }
  return isComplete;
}

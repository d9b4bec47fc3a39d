// Finds the Python variables and private names, and decides which of them can be renamed.

import { findStringMentions } from "../../../syntax/equivalence/other-files.ts";
import {
  bindScopedNames,
  createLazyBinding,
  listWords,
  type NameRole,
  type ScopedName,
  type TemplateParts,
} from "../../../syntax/equivalence/scoped-names.ts";
import { createLazy } from "../../../syntax/memoize.ts";
import { containsIndex, type Span } from "../../../syntax/token-list.ts";
import { normalizePythonString } from "../formatting.ts";
import {
  INTERPOLATED_STRING,
  isLineBreak,
  type PythonDeclaration,
  type PythonStatement,
} from "../statements.ts";
import { getHead, KEYWORD, type PythonModule } from "./module.ts";
import { hasIntrospection, isPrivateName } from "./visibility.ts";

/** An escape, or a field whose expression has only simple strings and no `=` or nested braces. */
const FIELD = /\{\{|\\N\{|\{((?:[^{}"'=:!#\\]|"[\w ,.-]*")*)(?:![rsa])?(?::[^{}]*)?\}|\{/g;
const FIELD_WORD = /"[^"]*"|\.\s*\w+|\d\w*|([\p{L}_][\p{L}\p{N}_]*)/gu;

/** Returns undefined if a field is too complex to read. A t-string exposes its fields' text. */
function splitFString(literal: string): TemplateParts | undefined {
  const text = /^r?f/i.test(literal) ? normalizePythonString(literal) : undefined;
  if (text === undefined) return undefined;
  const parts: string[] = [];
  let offset = 0;
  for (const { 0: field, 1: expression, index: start } of text.matchAll(FIELD)) {
    if (field === "{{") continue;
    if (expression === undefined || /\b(?:for|lambda)\b|\w"/.test(expression)) return undefined;
    // In a bracket, a colon does not start the format specification.
    const code = expression.replace(/"[^"]*"/g, "");
    if (code.split(/[([]/).length !== code.split(/[)\]]/).length) return undefined;
    for (const { 1: name, index } of expression.matchAll(FIELD_WORD)) {
      if (name === undefined) continue;
      parts.push(text.slice(offset, start + 1 + index), name);
      offset = start + 1 + index + name.length;
    }
  }
  return [...parts, text.slice(offset)];
}

/** Returns the names that the target list in `span` assigns to. */
function findTargets(module: PythonModule, span: Span): number[] {
  const { tokens } = module;
  return tokens.split(span).flatMap(({ from, to }) => {
    const first = tokens.getText(from) === "*" ? from + 1 : from;
    if (tokens.getNext(first) !== to) return [];
    if (tokens.isWord(first)) return KEYWORD.test(tokens.getText(first)) ? [] : [first];
    return findTargets(module, tokens.getInnerSpan(first));
  });
}

/** Returns names that `statement` certainly binds in its own scope. */
function findAssignedNames(module: PythonModule, statement: PythonStatement): number[] {
  const { tokens } = module;
  const head = getHead(statement);
  const first = tokens.getText(statement.keyword);
  const names: number[] = [];
  if (first === "for")
    names.push(
      ...findTargets(module, { from: statement.keyword + 1, to: tokens.findIndex(head, "in") }),
    );
  else if (!KEYWORD.test(first)) {
    const to = tokens.findIndex(head, /^(?:[=:;]|lambda)$/);
    if (to > 0 && /^[=:]$/.test(tokens.getText(to)) && statement.to === head.to)
      names.push(...findTargets(module, { from: head.from, to }));
  }
  if (tokens.some(head, "lambda")) return names;
  for (let index = head.from; index < head.to; index++) {
    const isAlias =
      /^(?:with|except)$/.test(first) &&
      tokens.getText(index - 1) === "as" &&
      /^[,:)]$/.test(tokens.getText(index + 1));
    if (tokens.isWord(index) && (isAlias || tokens.getText(index + 1) === ":=")) names.push(index);
  }
  return names;
}

/** Returns the calls of `definition`, or undefined if this file may pass the function itself. */
function findAllCalls(module: PythonModule, definition: PythonDeclaration): Span[] | undefined {
  const { tokens } = module;
  const { name, owner, statement, decorators, isClass } = definition;
  const isNested = owner?.isClass === false;
  if (isClass || decorators.from < decorators.to) return undefined;
  if (!isNested && !/^_(?!_)/.test(name)) return undefined;
  // A base class may call or define a method with any name.
  if (
    owner?.isClass &&
    (module.getParameters(owner).length > 0 || !module.hasOnlyInertDecorators(owner))
  )
    return undefined;
  const uses = tokens
    .findOccurrences(name, isNested ? owner.body : undefined)
    .filter((index) => index !== statement.keyword + 1);
  const isCall = (index: number): boolean =>
    tokens.getText(index + 1) === "(" &&
    (owner?.isClass
      ? tokens.hasSequence(index - 2, "self", ".") &&
        tokens.getText(index - 3) !== "." &&
        module.getOwner(module.getStatement(index))?.owner === owner
      : !/^(?:\.|def|class)$/.test(tokens.getText(index - 1)));
  return uses.every(isCall) ? uses.map((index) => tokens.getInnerSpan(index + 1)) : undefined;
}

/** Returns the index of each parameter's name, and whether no keyword argument can name it. */
function listParameters({ tokens }: PythonModule, parameters: Span[]): [number, boolean][] {
  const slash = parameters.find(({ from }) => tokens.getText(from) === "/")?.from ?? -1;
  return parameters.flatMap(({ from, to }): [number, boolean][] => {
    const index = tokens.getText(from).startsWith("*") ? from + 1 : from;
    return index < to && tokens.isWord(index) ? [[index, index > from || index < slash]] : [];
  });
}

function findDefinitionNames(module: PythonModule, definition: PythonDeclaration): ScopedName[] {
  const { tokens } = module;
  const { statement, owner, name, body } = definition;
  const calls = findAllCalls(module, definition);
  const isPrivate = createLazy(() =>
    owner?.isClass === false
      ? findStringMentions(tokens, name).length === 0
      : isPrivateName(module, name),
  );
  const nameIndex = statement.keyword + 1;
  const names: ScopedName[] = [];
  if (owner?.isClass && calls) {
    const binding = createLazyBinding(name, isPrivate);
    for (const index of tokens.findOccurrences(name)) module.bindings.set(index, binding);
  } else if (owner ? !owner.isClass : name.startsWith("_"))
    names.push({
      index: nameIndex,
      scope: getScope(module, owner),
      isRenamable: !!calls,
      isPrivate,
    });
  if (definition.isClass) return names;

  const scope = { from: module.findHeaderEnd(definition), to: body.to };
  for (const [index, isPositional] of listParameters(module, module.getParameters(definition))) {
    const mayName = (text: string, argument: number): boolean =>
      text === "**" || tokens.hasSequence(argument, tokens.getText(index), "=");
    const isRenamable = calls?.every((call) => !tokens.hasTopLevel(call, mayName)) ?? false;
    names.push(
      isPositional && module.hasOnlyInertDecorators(definition)
        ? { index, scope }
        : { index, scope, isRenamable, isPrivate },
    );
  }
  return names;
}

const getScope = (module: PythonModule, owner: PythonDeclaration | undefined): Span =>
  owner ? { from: module.findHeaderEnd(owner), to: owner.body.to } : module.tokens.getInnerSpan(-1);

function findLambdaNames(module: PythonModule, keyword: number): ScopedName[] {
  const { tokens } = module;
  const colon = tokens.skipUntil(keyword, ":");
  const to = tokens.skipUntil(
    colon + 1,
    (text) => /^(?:[,;:]|for|async)$/.test(text) || isLineBreak(text),
  );
  // These call their argument positionally.
  const isPositional =
    tokens.hasSequence(keyword - 2, "key", "=") ||
    (tokens.getText(keyword - 1) === "(" &&
      /^builtins\.(?:map|filter)$/.test(module.resolveName(keyword - 2)));
  const region = { from: keyword, to: module.getStatement(keyword)?.headEnd ?? to };
  return listParameters(module, tokens.split({ from: keyword + 1, to: colon })).map(([index]) => ({
    index,
    scope: { from: colon, to },
    region,
    isRenamable: isPositional,
  }));
}

/** The iterable of a `for` clause does not see the clause's own targets. */
function findComprehensionNames(module: PythonModule, keyword: number): ScopedName[] {
  const { tokens } = module;
  if (tokens.getParent(keyword) < 0) return [];
  const region = tokens.getEnclosingSpan(keyword);
  const targetsEnd = tokens.skipUntil(keyword, "in");
  const element = { from: region.from, to: tokens.findIndex(region, "for") };
  const laterClauses = { from: tokens.skipUntil(targetsEnd, /^(?:if|for)$/), to: region.to };
  return findTargets(module, { from: keyword + 1, to: targetsEnd }).flatMap((index) =>
    [element, laterClauses].map((scope) => ({ index, scope, region })),
  );
}

function getRole(module: PythonModule, index: number): NameRole {
  const { tokens } = module;
  const statement = module.getStatement(index);
  const first = tokens.getText(statement?.from ?? -1);
  if (/^(?:import|from|lazy|global|case)$/.test(first)) return "unknown";
  if (tokens.getText(index - 1) === "." && tokens.getText(index - 2) !== ".") return "unrelated";
  const isKeywordArgument =
    tokens.getText(index + 1) === "=" &&
    tokens.getParent(index) >= 0 &&
    /^[(,]$/.test(tokens.getText(index - 1));
  if (isKeywordArgument) return "unrelated";
  // In a class body, a name may be an attribute. In a one-line statement, it may be declared.
  const isDeclared = /^(?:def|class|import|global|type)$/.test(tokens.getText(index - 1));
  return isDeclared || module.getOwner(statement)?.isClass || first === "class"
    ? "unknown"
    : "variable";
}

export function bindPythonNames(module: PythonModule): void {
  const { tokens } = module;
  const assigned = module.statements.flatMap((statement) => {
    const owner = module.getOwner(statement);
    if (owner?.isClass) return [];
    const scope = getScope(module, owner);
    return findAssignedNames(module, statement).flatMap((index): ScopedName[] => {
      const name = tokens.getText(index);
      if (owner) return [{ index, scope }];
      return name.startsWith("_")
        ? [{ index, scope, isPrivate: () => isPrivateName(module, name) }]
        : [];
    });
  });
  const introspective = module.definitions
    .filter(({ isClass, body }) => !isClass && hasIntrospection(module, body))
    .map(({ body }) => body);
  const names = [
    ...assigned,
    ...module.definitions.flatMap((definition) => findDefinitionNames(module, definition)),
    ...tokens.findOccurrences("lambda").flatMap((index) => findLambdaNames(module, index)),
    ...tokens.findOccurrences("for").flatMap((index) => findComprehensionNames(module, index)),
  ].filter(({ index }) => !module.isErased(index));
  for (const name of names) {
    const isObserved = introspective.some((body) => containsIndex(body, name.index));
    // A class mangles the names that start with two underscores.
    if (isObserved || tokens.getText(name.index).startsWith("__")) name.isRenamable = false;
  }

  const templates = new Map<number, TemplateParts>();
  tokens.all.forEach(({ kind, text }, index) => {
    const parts = kind === "string" && splitFString(text);
    if (parts) templates.set(index, parts);
  });
  bindScopedNames(module, names, {
    getRole: (index) => getRole(module, index),
    templates,
    findUncertainWords(index) {
      const text = tokens.getText(index);
      if (INTERPOLATED_STRING.test(text) && !templates.has(index)) return listWords(text);
      // pandas reads `@name` in a query from the caller's frame.
      return text.match(/(?<=@)\w+/g) ?? [];
    },
  });
}

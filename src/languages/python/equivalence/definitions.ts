// Finds the Python definitions that can be reordered, or deleted if nothing refers to them.

import type { Declaration } from "../../../syntax/equivalence/rules.ts";
import type { Span } from "../../../syntax/token-list.ts";
import type { PythonDeclaration, PythonStatement } from "../statements.ts";
import type { AnnotationReaders } from "./annotation-readers.ts";
import { KEYWORD, type PythonModule } from "./module.ts";
import { isPrivateName } from "./visibility.ts";

/** Whether `span`, apart from its erased tokens, has only literals and displays of them. */
function isLiteral(module: PythonModule, span: Span): boolean {
  const { tokens } = module;
  return !tokens.some(span, (text, index) => {
    if (module.isErased(index)) return false;
    if (tokens.isLiteral(index)) return /^r?[ft]/i.test(text);
    if (/^[([]$/.test(text)) return tokens.isLiteral(index - 1) || tokens.isClosing(index - 1);
    return !/^(?:None|True|False|[-=.,:{})\]])$/.test(text);
  });
}

/** Whether executing `definition` only binds its name, whatever else is defined by then. */
function isInertDefinition(
  module: PythonModule,
  definition: PythonDeclaration,
  readers: AnnotationReaders,
): boolean {
  const { tokens } = module;
  const parameters = module.getParameters(definition);
  const hasLiteralDecorators = module
    .getDecorators(definition)
    .every(({ from, to }) => !tokens.hasTopLevel({ from, to }, "("));
  if (!module.hasOnlyInertDecorators(definition) || !hasLiteralDecorators) return false;
  if (definition.isClass)
    return (
      readers.isPlainClass(definition) &&
      parameters.every(({ from, to }) => to === from + 1 && module.resolveName(from) !== "") &&
      parameters.every(({ from }) => module.resolveName(from).startsWith("builtins.")) &&
      module.findHeaderEnd(definition) + 1 === definition.statement.headEnd &&
      module
        .getBlock(definition.statement)
        .every(
          (statement) =>
            tokens.getText(statement.from) === "@" ||
            isLiteral(module, statement) ||
            findInertName(module, statement, readers) !== undefined,
        )
    );
  const result = {
    from: tokens.getNext(module.findParameterList(definition)),
    to: module.findHeaderEnd(definition),
  };
  return (
    isLiteral(module, result) &&
    parameters.every((span) =>
      isLiteral(module, { ...span, from: tokens.findIndexOrEnd(span, /^[:=]$/) }),
    )
  );
}

/** Returns the name that `statement` binds, if it does nothing else. */
function findInertName(
  module: PythonModule,
  statement: PythonStatement,
  readers: AnnotationReaders,
): string | undefined {
  const { tokens } = module;
  const { from, to } = statement;
  const definition = module.getDefinition(statement);
  if (definition)
    return isInertDefinition(module, definition, readers) ? definition.name : undefined;
  const isConstant =
    tokens.isWord(from) &&
    !KEYWORD.test(tokens.getText(from)) &&
    /^[:=]$/.test(tokens.getText(from + 1)) &&
    isLiteral(module, { from: from + 1, to });
  return isConstant ? tokens.getText(from) : undefined;
}

export function declarePythonDefinitions(module: PythonModule, readers: AnnotationReaders): void {
  const declareBlock = (owner: PythonDeclaration | undefined): void => {
    const movable: Declaration[] = [];
    // A metaclass sees the order of the attributes, and a base class may use any of them.
    const isOrderFree = !owner || readers.isPlainClass(owner);
    const isSelfContained = !owner || (isOrderFree && module.getParameters(owner).length === 0);
    for (const statement of module.getBlock(owner?.statement)) {
      if (module.isErased(statement.from)) continue;
      const definition = module.getDefinition(statement);
      const name = isOrderFree ? findInertName(module, statement, readers) : undefined;
      const span = definition
        ? module.getDecoratedSpan(definition)
        : module.includeLineBreak(statement);
      // `vars(cls)` lists the attributes of a class in order.
      if (name !== undefined && (definition || !owner))
        movable.push({
          ...span,
          name,
          isRemovable: () => isSelfContained && isPrivateName(module, name),
        });
      else if (definition) module.declarations.push({ ...span, name: definition.name });
      if (definition?.isClass) declareBlock(definition);
    }
    module.declareRuns(movable);
  };
  declareBlock(undefined);
}

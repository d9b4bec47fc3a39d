// Resolves each identifier of a JavaScript file to its variable, and decides which can be renamed.

import type { Binding, CodeToken } from "../../../syntax/equivalence/rules.ts";
import { createWordSet } from "../../../syntax/structure/outline.ts";

/**
 * "body" holds `var` declarations. "merged" is an enum or a namespace, in which a name may refer to
 * a member that is declared elsewhere.
 */
type ScopeKind = "parameters" | "body" | "block" | "loop" | "switch" | "class" | "merged";

export interface Scope {
  kind: ScopeKind;
  parent: Scope | undefined;
  variables: Map<string, Variable>;
  /** The parameters of a function declaration, which can be called before its position. */
  isHoisted?: boolean;
}

export interface Variable extends Binding {
  scope: Scope;
  /** Includes the declarations. */
  references: Reference[];
  /** Exported, or used in a way that no identifier shows. */
  isPublic?: boolean;
  /** It gives its name to a function. */
  namesFunction?: boolean;
}

export interface Reference {
  token: CodeToken;
  scope: Scope;
  /** The index of the source token after it. */
  position: number;
  /** Set if this occurrence declares the variable. */
  declared?: Variable;
  isWrite?: boolean;
  /** It assigns an anonymous function or class, which takes the variable's name. */
  exposesName?: boolean;
  /** The value is only called, so nothing reads its `name`. */
  isCalled?: boolean;
}

/** The language or the CommonJS wrapper gives these names a meaning. */
const SPECIAL_NAMES = createWordSet(
  `arguments eval let static implements interface package private protected public
  require exports module __dirname __filename`,
);

export class ScopeTracker {
  readonly root: Scope = { kind: "body", parent: undefined, variables: new Map() };
  current = this.root;
  readonly references: Reference[] = [];
  readonly variables: Variable[] = [];
  /** Set if a name may resolve differently at run time, as with `eval` and `with`. */
  isDynamic = false;
  readonly #getPosition: () => number;

  constructor(getPosition: () => number) {
    this.#getPosition = getPosition;
  }

  withScope<T>(kind: ScopeKind, parse: (scope: Scope) => T): T {
    const parent = this.current;
    this.current = { kind, parent, variables: new Map() };
    const result = parse(this.current);
    this.current = parent;
    return result;
  }

  addReference(token: CodeToken): Reference {
    const reference = { token, scope: this.current, position: this.#getPosition() };
    this.references.push(reference);
    return reference;
  }

  /** With `isVar`, declares `token` in the enclosing function instead of the current scope. */
  declare(token: CodeToken, isVar = false): Variable {
    let scope = this.current;
    while (isVar && scope.kind !== "body" && scope.parent) scope = scope.parent;
    const name = token.text;
    // A function's body cannot shadow its parameters.
    const parameter = scope.parent?.kind === "parameters" && scope.kind === "body";
    let variable = (parameter && scope.parent?.variables.get(name)) || scope.variables.get(name);
    if (!variable) {
      variable = { name, isRenamable: true, scope, references: [] };
      scope.variables.set(name, variable);
      this.variables.push(variable);
    }
    this.addReference(token).declared = variable;
    return variable;
  }

  /** Binds every token. `isPublic` selects further variables that are used implicitly. */
  resolveReferences(isPublic: (variable: Variable) => boolean): void {
    for (const reference of this.references) this.#resolveReference(reference);
    for (const variable of this.variables) {
      const { name, references } = variable;
      variable.isPublic ||= this.isDynamic || SPECIAL_NAMES.has(name) || isPublic(variable);
      const isNameReadable =
        variable.namesFunction &&
        references.some(({ declared, isCalled }) => !declared && !isCalled);
      if (variable.isPublic || isNameReadable) variable.isRenamable = false;
    }
  }

  #resolveReference(reference: Reference): void {
    const name = reference.token.text;
    let variable: Variable | undefined;
    let isInMergedScope = false;
    for (let scope: Scope | undefined = reference.scope; scope && !variable; scope = scope.parent) {
      variable = scope.variables.get(name);
      isInMergedScope ||= scope.kind === "merged";
    }
    // A `var` in a catch block can declare one variable and assign another.
    const isSplit = reference.declared !== undefined && reference.declared !== variable;
    if (isSplit || name === "eval") this.isDynamic = true;
    if (!variable) return;
    if (isInMergedScope || reference.exposesName) variable.isRenamable = false;
    variable.references.push(reference);
    reference.token.binding = variable;
  }
}

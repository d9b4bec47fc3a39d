// Resolves the names in a JavaScript file to imports, aliases, functions and values.

import type { SymbolDefinition, SymbolReference } from "../../syntax/reader.ts";
import { containsIndex, type Span, type TokenList } from "../../syntax/token-list.ts";
import {
  type ChainLink,
  findFunctionBody,
  getExpressionSpan,
  isDeclaredVariable,
  isMemberName,
  isObjectKey,
  type MemberChain,
  parseFunction,
  parseMemberChain,
} from "./expressions.ts";
import { EXPECTS_FAILURE, FRAMEWORK, NODE_ASSERT } from "./framework-names.ts";
import {
  findAssignmentTarget,
  type ImportBinding,
  type ModuleImport,
  parseBindingPattern,
} from "./imports.ts";
import { getControlKeyword } from "./statements.ts";
import { skipTypeArguments } from "./type-syntax.ts";

const FRAMEWORK_FUNCTION =
  /^(?:[xf]?(?:test|it|describe|context|specify)|suite|expect|assert|mock|jest|vi|Bun)$/;

export interface LocalSymbol extends SymbolDefinition {
  /** The index of its name token. */
  index: number;
  /**
   * The span in which the unqualified name refers to this symbol. Undefined for properties and
   * methods.
   */
  scope: Span | undefined;
  /** Set if it is an alias of a test framework function, as in `const t = test.failing`. */
  alias?: ChainLink[];
}

/** Returns the index of the first link that is called, or -1. */
export const findFirstCall = (links: ChainLink[]): number =>
  links.findIndex(({ calls }) => calls.length > 0);

const createLinks = (names: string[]): ChainLink[] => names.map((name) => ({ name, calls: [] }));

export class SymbolTable {
  readonly imported = new Map<string, ImportBinding & { specifier: string }>();
  private readonly symbolsByName = new Map<string, LocalSymbol[]>();
  private readonly tokens: TokenList;

  constructor(tokens: TokenList, imports: ModuleImport[]) {
    this.tokens = tokens;
    for (const { specifier, bindings } of imports) {
      for (const binding of bindings) this.imported.set(binding.local, { ...binding, specifier });
    }
    for (let index = 0; index < tokens.all.length; index++) {
      if (tokens.getText(index) === "=") this.addAssignment(index);
      else if (tokens.isWord(index)) this.addFunction(index);
    }
  }

  /** Returns the innermost definition of the unqualified name at `index`. */
  resolveName(index: number): LocalSymbol | undefined {
    const visible = this.findVisibleSymbols(this.tokens.getText(index), index);
    return visible.findLast((symbol) => symbol.index <= index) ?? visible[0];
  }

  /** Whether `name` is imported from a module that is not a test framework. */
  isNonFrameworkImport(name: string): boolean {
    const specifier = this.imported.get(name)?.specifier;
    return specifier !== undefined && !FRAMEWORK.test(specifier);
  }

  /** Yields every symbol with its name. */
  *iterateSymbols(): Generator<[string, LocalSymbol]> {
    for (const [name, symbols] of this.symbolsByName)
      for (const symbol of symbols) yield [name, symbol];
  }

  /**
   * Returns the chain at `index` with renamed imports and aliases expanded: `eq(a, b)` may resolve
   * to `assert.equal(a, b)`.
   */
  resolveChain(index: number): MemberChain {
    const chain = parseMemberChain(this.tokens, index);
    const [root, ...members] = chain.links as [ChainLink, ...ChainLink[]];
    const local = this.resolveName(index);
    const origin = local ? local.alias : this.resolveImport(root.name);
    if (!origin) return chain;
    const last = origin.at(-1);
    if (!last) return members.length > 0 ? { ...chain, links: members } : chain;
    return {
      ...chain,
      links: [
        ...origin.slice(0, -1),
        { name: last.name, calls: [...last.calls, ...root.calls] },
        ...members,
      ],
    };
  }

  findDefinitions(
    { name, exportedAs, index, isMember, isCalled }: SymbolReference,
    isForeign: boolean,
  ): SymbolDefinition[] {
    if (!isForeign && !isMember) return this.findVisibleSymbols(name, index);
    const symbols = this.symbolsByName.get((isForeign ? exportedAs : name) ?? "") ?? [];
    if (isMember) return isCalled ? symbols.filter((symbol) => symbol.isFunction) : [];
    return symbols.filter((symbol) => !symbol.scope || symbol.scope.from === 0);
  }

  private addSymbol(name: string, symbol: LocalSymbol): void {
    this.symbolsByName.getOrInsert(name, []).push(symbol);
  }

  private findVisibleSymbols(name: string, index: number): LocalSymbol[] {
    const symbols =
      this.symbolsByName.get(name)?.filter(({ scope }) => scope && containsIndex(scope, index)) ??
      [];
    const innermost = symbols.reduce((from, { scope }) => Math.max(from, scope?.from ?? 0), 0);
    return symbols.filter(({ scope }) => scope?.from === innermost);
  }

  private resolveImport(name: string): ChainLink[] | undefined {
    const binding = this.imported.get(name);
    if (!binding) return undefined;
    const { specifier, path } = binding;

    if (NODE_ASSERT.test(specifier)) return createLinks(["assert", ...path]);
    if (path.length > 0) return createLinks(path);
    if (specifier === "node:test") return createLinks(["test"]);
    return FRAMEWORK.test(specifier)
      ? createLinks(specifier === "expect" ? ["expect"] : [])
      : undefined;
  }

  private addAssignment(equals: number): void {
    const { tokens } = this;
    const index = findAssignmentTarget(tokens, equals);
    const isFunction = parseFunction(tokens, equals + 1) !== undefined;
    const declared = isDeclaredVariable(tokens, index) || tokens.getText(index - 1) === ",";
    const loadsModule = /^(?:require|import)$/.test(
      tokens.getText(equals + (tokens.getText(equals + 1) === "await" ? 2 : 1)),
    );
    if ((!declared && !isFunction) || loadsModule) return;
    const span = getExpressionSpan(tokens, equals + 1);
    const scope = isMemberName(tokens, index)
      ? undefined
      : tokens.getInnerSpan(declared ? tokens.getParent(index) : -1);
    const alias = isFunction ? undefined : this.parseFrameworkAlias(span);
    if (tokens.getText(index) !== "{") {
      this.addSymbol(tokens.getText(index) === "exports" ? "default" : tokens.getText(index), {
        index,
        span,
        scope,
        isFunction,
        alias,
      });
    } else if (tokens.isWord(span.from)) {
      for (const { local, path } of parseBindingPattern(tokens, index)) {
        const links = [...(alias ?? []), ...createLinks(path)];
        const isFramework = alias !== undefined || /^(?:assert|expect)$/.test(path[0] ?? "");
        if (isFramework) this.addSymbol(local, { index, span, scope, isFunction, alias: links });
      }
    }
  }

  private parseFrameworkAlias(span: Span): ChainLink[] | undefined {
    const questionMark = this.tokens.findIndex(span, "?");
    const start = questionMark < 0 ? span.from : questionMark + 1;
    if (!this.tokens.isWord(start)) return undefined;
    const { links } = this.resolveChain(start);
    if (links[1]?.name === "assert") return links.slice(1);
    if (!FRAMEWORK_FUNCTION.test(links[0]?.name ?? "")) return undefined;
    // `ready ? test : test.skip` is a conditional skip. An expected-failure modifier counts in
    // either branch.
    if (questionMark >= 0) {
      const mayFail = this.tokens.some(
        span,
        (text, candidate) =>
          candidate > questionMark &&
          EXPECTS_FAILURE.test(text) &&
          isMemberName(this.tokens, candidate),
      );
      const plainLinks = links.filter(({ name }) => name !== "skip" && !EXPECTS_FAILURE.test(name));
      return mayFail ? [...plainLinks, { name: "failing", calls: [] }] : plainLinks;
    }
    const isResult = links.some(
      ({ name, calls }) => calls.length > 0 && !/^(?:expect|extend|each|if|\w+If|jest)$/.test(name),
    );
    return isResult || links.length > 8 ? undefined : links;
  }

  private addFunction(index: number): void {
    const { tokens } = this;
    const name = tokens.getText(index);
    const value =
      name === "default" && tokens.getText(index - 1) === "export"
        ? index + 1
        : isObjectKey(tokens, index)
          ? index + 2
          : -1;
    if (value >= 0 && parseFunction(tokens, value)) {
      this.addSymbol(name, {
        index,
        span: getExpressionSpan(tokens, value),
        scope: undefined,
        isFunction: true,
      });
      return;
    }
    const isClass = tokens.getText(index - 1) === "class";
    const body = isClass
      ? tokens.findIndex(getExpressionSpan(tokens, index), "{")
      : this.findBody(index);
    if (body === undefined || body < 0) return;
    const scope =
      isClass || /^(?:function|\*)$/.test(tokens.getText(index - 1))
        ? tokens.getEnclosingSpan(index)
        : undefined;
    // A class asserts through the methods that are called, so only its name is recorded.
    const span = { from: body, to: isClass ? body : tokens.getNext(body) };
    this.addSymbol(name, { index, span, scope, isFunction: true });
  }

  private findBody(nameIndex: number): number | undefined {
    const body = findFunctionBody(this.tokens, skipTypeArguments(this.tokens, nameIndex + 1), "{");
    return body === undefined ||
      getControlKeyword(this.tokens, body) ||
      this.tokens.getText(nameIndex) === "function"
      ? undefined
      : body;
  }
}

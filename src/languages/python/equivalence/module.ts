// The parsed form of a Python file that the equivalence steps share.

import { SourceEditor } from "../../../syntax/equivalence/editor.ts";
import { OtherFiles } from "../../../syntax/equivalence/other-files.ts";
import type { SourceFile } from "../../../syntax/equivalence/rules.ts";
import { containsIndex, type Span } from "../../../syntax/token-list.ts";
import {
  findPythonDeclarations,
  findPythonStatements,
  isLineBreak,
  type PythonDeclaration,
  type PythonStatement,
} from "../statements.ts";

export const KEYWORD =
  /^(?:and|as|assert|async|await|break|class|continue|def|del|elif|else|except|finally|for|from|global|if|import|in|is|lambda|nonlocal|not|or|pass|raise|return|try|while|with|yield|None|True|False)$/;

/** These neither read annotations nor register what they decorate. */
const INERT_DECORATOR =
  /^(?:builtins\.(?:staticmethod|classmethod|property)|abc\.abstractmethod|typing\.(?:overload|override|final)|functools\.(?:cache|lru_cache|cached_property|wraps|total_ordering)|contextlib\.(?:async)?contextmanager)$/;

export interface ImportedName extends Span {
  statement: PythonStatement;
  /** The name that it binds, or `*`. */
  name: string;
  module: string;
  /** Set for `from module import member`. */
  member: string | undefined;
  alias: string | undefined;
}

interface ResolvedRoot {
  origin: string;
  /** Where the name may have another value. */
  shadows: Span[];
}

export class PythonModule extends SourceEditor {
  readonly statements = findPythonStatements(this.tokens).filter(({ from, to }) => from < to);
  readonly definitions = findPythonDeclarations(this.tokens, this.statements);
  readonly imports = this.statements.flatMap((statement) => this.#parseImport(statement));
  readonly otherFiles: OtherFiles;
  readonly #roots = new Map<string, ResolvedRoot>();
  readonly #definitions = new Map(this.definitions.map((item) => [item.statement, item]));
  readonly #blocks = Map.groupBy(this.statements, ({ parent }) => parent);
  readonly #statementsByToken = new Array<PythonStatement | undefined>(this.tokens.all.length);

  constructor(source: SourceFile) {
    super(source);
    this.otherFiles = new OtherFiles(source, (path) => /\.(?:py[ix]?|toml|cfg)$/.test(path));
    for (const statement of this.statements)
      this.#statementsByToken.fill(statement, statement.from, statement.headEnd);
  }

  #parseImport(statement: PythonStatement): ImportedName[] {
    const { tokens } = this;
    const head = getHead(statement);
    if (!/^(?:import|from)$/.test(tokens.getText(head.from)) || tokens.hasTopLevel(head, ";"))
      return [];
    const keyword = tokens.findIndexOrEnd(head, "import");
    const parent = tokens.joinText({ from: head.from + 1, to: keyword });
    const items =
      tokens.getText(keyword + 1) === "("
        ? tokens.getItems(keyword + 1)
        : tokens.split({ from: keyword + 1, to: head.to });
    return items.map((item) => {
      const [path = "", alias] = tokens.split(item, "as").map((part) => tokens.joinText(part));
      const name = alias ?? path.replace(/\..*/, "");
      const member = parent ? path : undefined;
      return { ...item, statement, name, alias, module: parent || path, member };
    });
  }

  /** Returns the statement whose logical line contains `index`. */
  getStatement(index: number): PythonStatement | undefined {
    return this.#statementsByToken[index];
  }

  /** Returns the statements directly in `parent`, or at the top level. */
  getBlock(parent: PythonStatement | undefined): PythonStatement[] {
    return this.#blocks.get(parent) ?? [];
  }

  getDefinition(statement: PythonStatement | undefined): PythonDeclaration | undefined {
    return statement && this.#definitions.get(statement);
  }

  /** Returns the function or class in whose scope `statement` runs. */
  getOwner(statement: PythonStatement | undefined): PythonDeclaration | undefined {
    const parent = statement?.parent;
    return parent && (this.getDefinition(parent) ?? this.getOwner(parent));
  }

  /** Extends `span`, which starts a statement, to the line break before it. */
  includeLineBreak({ from, to }: Span): Span {
    return { from: isLineBreak(this.tokens.getText(from - 1)) ? from - 1 : from, to };
  }

  getDecoratedSpan({ decorators, statement }: PythonDeclaration): Span {
    return this.includeLineBreak({ from: decorators.from, to: statement.to });
  }

  /** Returns the index of the parenthesis before the parameters or base classes, or -1. */
  findParameterList({ body, statement }: PythonDeclaration): number {
    const open = this.tokens.skipBracket(body.from, "[");
    return open < statement.headEnd && this.tokens.getText(open) === "(" ? open : -1;
  }

  /** Returns the parameters or base classes. */
  getParameters(definition: PythonDeclaration): Span[] {
    const open = this.findParameterList(definition);
    return open < 0 ? [] : this.tokens.getItems(open);
  }

  /** Returns the index of the colon that ends the header. */
  findHeaderEnd({ body }: PythonDeclaration): number {
    return this.tokens.findIndexOrEnd(body, ":");
  }

  getDecorators({ decorators }: PythonDeclaration): PythonStatement[] {
    const statements: PythonStatement[] = [];
    for (let index = decorators.from; index < decorators.to;) {
      const statement = this.getStatement(index);
      if (statement) statements.push(statement);
      index = (statement?.headEnd ?? index) + 1;
    }
    return statements;
  }

  hasOnlyInertDecorators(definition: PythonDeclaration): boolean {
    return this.getDecorators(definition).every(({ from, headEnd }) => {
      const text = this.tokens.joinText({ from: from + 1, to: headEnd });
      const isAccessor = text.replace(/\.(?:setter|getter|deleter)$/, "") === definition.name;
      return (isAccessor && text.includes(".")) || INERT_DECORATOR.test(this.resolveName(from + 1));
    });
  }

  /** Whether the word at `index` may be assigned, defined or imported there. */
  #mayBind(index: number): boolean {
    const [previous, next] = [this.tokens.getText(index - 1), this.tokens.getText(index + 1)];
    if (previous === ".") return false;
    if (/^(?:def|class|for|as|lambda|global)$/.test(previous) || next === ":=") return true;
    if (
      next === "="
        ? this.tokens.getParent(index) < 0 && previous === ","
        : next === "in" && previous === ","
    )
      return true;
    const statement = this.getStatement(index);
    if (statement?.from === index) return /^[=:,]$/.test(next);
    const definition = this.getDefinition(statement);
    return (
      definition?.isClass === false &&
      this.tokens.getParent(index) === this.findParameterList(definition) &&
      /^[(,*]+$/.test(previous)
    );
  }

  /**
   * Returns the qualified form of the dotted name at `index`, such as `typing.cast` or
   * `builtins.object`. Returns "" if its first word may be bound in any other way.
   */
  resolveName(index: number): string {
    const { tokens } = this;
    if (!tokens.isWord(index) || tokens.getText(index - 1) === ".") return "";
    let to = index + 1;
    while (tokens.getText(to) === "." && tokens.isWord(to + 1)) to += 2;
    const { origin, shadows } = this.#roots.getOrInsertComputed(tokens.getText(index), (name) =>
      this.#resolveRoot(name),
    );
    if (origin === "" || shadows.some((span) => containsIndex(span, index))) return "";
    return origin + tokens.joinText({ from: index + 1, to });
  }

  /** Returns the tokens that may see a name that is bound at `index`. */
  #getShadowedSpan(index: number): Span {
    const statement = this.getStatement(index);
    const isParameter = this.tokens.getParent(index) >= 0;
    const owner = (isParameter && this.getDefinition(statement)) || this.getOwner(statement);
    const isGlobal = !owner || this.tokens.some(owner.body, "global");
    return isGlobal ? this.tokens.getInnerSpan(-1) : owner.body;
  }

  #resolveRoot(name: string): ResolvedRoot {
    const imports = this.imports.filter((item) => item.name === name);
    const shadows = this.tokens
      .findOccurrences(name)
      .filter((index) => !imports.some(({ to }) => to === index + 1) && this.#mayBind(index))
      .map((index) => this.#getShadowedSpan(index));
    const origins = new Set(
      imports.map(({ module, member, alias }) =>
        (member ? `${module}.${member}` : alias ? module : name).replace(
          /^typing_extensions/,
          "typing",
        ),
      ),
    );
    const [origin = `builtins.${name}`] = origins;
    return { origin: origins.size > 1 ? "" : origin, shadows };
  }
}

export const getHead = ({ from, headEnd }: PythonStatement): Span => ({ from, to: headEnd });

// Decides whether anything can read the annotations of a Python function or class at run time.

import { listWords } from "../../../syntax/equivalence/scoped-names.ts";
import { createLazy, memoizeByKey } from "../../../syntax/memoize.ts";
import { STANDARD_MODULES } from "../installed.ts";
import type { PythonDeclaration } from "../statements.ts";
import type { PythonModule } from "./module.ts";

const INTROSPECTION =
  /\b(?:get_type_hints|__annotations__|__annotate__|get_annotations|annotationlib|get_overloads|getfullargspec|signature\(|beartype|typeguard|cython|mypyc)/;
/** Libraries that read the annotations of what they are given, or of subclasses. */
const FRAMEWORK =
  /^[ \t]*(?:from|import)\s+(?:fastapi|typer|pydantic\w*|litestar|ninja|strawberry|sqlalchemy|sqlmodel|msgspec|cattrs?|dacite|cyclopts|tyro|fire|injector|dishka|langchain\w*|langgraph|(?:fast)?mcp|torch|numba)\b/m;
/** A call that reads a class, or a list of bases, any of which may read the others. */
const CLASS_BUILDER_CALL =
  /\b(?:dataclass|define|attrs?\.s|register)(?:\([^()\n]*\))?\([\w.]+[,)]|^[ \t]*class \w+\([^),]*,[^)]*/gm;
/** An import hook that checks the annotations of a whole package. */
const IMPORT_HOOK =
  /\bbeartype_(?:this_package|packages?|all)\b|\binstall_import_hook\b|\bmypycify\b/;
const PLAIN_BASE =
  /^(?:builtins\.(?:object|dict|list|set|frozenset|tuple|str|bytes|int|float|\w*(?:Error|Exception|Warning))|typing\.(?:Generic|Protocol)|abc\.ABC|(?:typing|collections\.abc)\.(?:Mutable)?(?:Mapping|Sequence|Set|Iterable|Iterator))$/;
/** These never inspect a callable or a class that they receive. */
const INERT_CALLEE =
  /^(?:builtins\.(?:isinstance|issubclass|super|map|filter|sorted|min|max|property|staticmethod|classmethod)|typing\.\w+|re\.subn?)$/;

const IMPORTED_PACKAGE = /^[ \t]*(?:from (\w+)[\w.]* import|import (\w+))/gm;
/** What a test reads is not behaviour, and the proof runs the tests anyway. */
const TEST_MODULE = /^[ \t]*(?:async )?def test_?\w*\(/m;
/** A whole argument that is a name, or the last part of one. */
const NAME_ARGUMENT = /(?<=[(,=[]\s*(?:\w+\.)*)\w+(?=\s*[,)\]])/g;
/** The names in these are not passed to anything: an import, a signature or a type test. */
const NON_CALL =
  /^[ \t]*from \S+ import (?:\([^)]*\)|.*)|^[ \t]*(?:import|class|except|#).*|\bis(?:instance|subclass)\(.*/gm;

interface Reader {
  /** The names whose annotations it may read. */
  names: Set<string>;
  hasImportHook: boolean;
  /** The non-standard packages that it imports, unless it is a test. */
  packages: string[];
  /** The names that it may pass to one of `packages`. */
  getArguments(): Set<string>;
}

/** Cached by text, because both trees and every changed file share most other files. */
const describeReader = memoizeByKey((text): Reader => {
  const isTest = TEST_MODULE.test(text) && /^(?:import|from) (?:pytest|unittest)\b/m.test(text);
  const isReader = !isTest && (INTROSPECTION.test(text) || FRAMEWORK.test(text));
  // An import, a call or a comment passes no value.
  const code = isReader
    ? text.replace(/^(?:from|import) .*|^[ \t]*#.*|\b\w+\(/gm, " ")
    : (text.match(CLASS_BUILDER_CALL)?.join(" ") ?? "");
  const imported = [...text.matchAll(IMPORTED_PACKAGE)].map(([, from, name]) => from ?? name ?? "");
  return {
    names: new Set(listWords(code)),
    hasImportHook: IMPORT_HOOK.test(text),
    packages: isTest
      ? []
      : imported.filter(
          (name) => !STANDARD_MODULES.has(name) && !/^(?:__future__|typing_extensions)$/.test(name),
        ),
    getArguments: createLazy(() => new Set(text.replace(NON_CALL, "").match(NAME_ARGUMENT))),
  };
});

export class AnnotationReaders {
  readonly #module: PythonModule;
  readonly #results = new Map<PythonDeclaration, boolean>();
  readonly #getOtherReaders = createLazy(() => this.#module.otherFiles.texts.map(describeReader));
  /** The other files that import a library, which may read the annotations of any argument. */
  readonly #getLibraryUsers = createLazy(() => {
    const paths = [...this.#module.source.files.listPaths()].filter((path) => path.endsWith(".py"));
    const projectNames = new Set(paths.flatMap((path) => path.slice(0, -3).split("/")));
    return this.#getOtherReaders().filter(({ packages }) =>
      packages.some((name) => !projectNames.has(name)),
    );
  });
  readonly #hasIntrospection: boolean;
  readonly #usesFramework: boolean;

  constructor(module: PythonModule) {
    this.#module = module;
    this.#usesFramework = FRAMEWORK.test(module.source.text);
    this.#hasIntrospection = INTROSPECTION.test(module.source.text);
  }

  /** Whether any annotation of the file may be read. This reads every Python file. */
  get readsAll(): boolean {
    return (
      this.#hasIntrospection || this.#getOtherReaders().some(({ hasImportHook }) => hasImportHook)
    );
  }

  /** Whether no base class or metaclass can act on the attributes of `definition`. */
  isPlainClass(definition: PythonDeclaration): boolean {
    const module = this.#module;
    const { tokens } = module;
    return (
      module.hasOnlyInertDecorators(definition) &&
      !tokens.some(definition.body, "__init_subclass__") &&
      module.getParameters(definition).every(({ from }) => {
        if (tokens.getText(from + 1) === "=") return module.resolveName(from + 2) === "abc.ABCMeta";
        const bases = module.definitions.filter(({ name }) => name === tokens.getText(from));
        return bases.length === 0 || tokens.getText(from + 1) === "."
          ? PLAIN_BASE.test(module.resolveName(from))
          : bases.every((base) => base.isClass && base.body.to <= from && this.isPlainClass(base));
      })
    );
  }

  /** Whether this file gives the value of `name` to code that may inspect it. */
  #isPassedLocally(name: string, owner: PythonDeclaration | undefined): boolean {
    const module = this.#module;
    const { tokens } = module;
    return tokens.findOccurrences(name).some((index) => {
      const [previous, next] = [tokens.getText(index - 1), tokens.getText(index + 1)];
      if (/^[(.[=]$/.test(next) || (previous === ".") !== (owner !== undefined)) return false;
      const isOwnMember = ["self", "cls", owner?.name].includes(tokens.getText(index - 2));
      if (owner && !isOwnMember && !this.#usesFramework) return false;
      let open = tokens.getParent(index);
      while (open >= 0 && !(tokens.getText(open) === "(" && tokens.isWord(open - 1)))
        open = tokens.getParent(open);
      // A framework may get it later, from a variable or a collection.
      if (open < 0) return this.#usesFramework && /^(?:[=,[{(]|return)$/.test(previous);
      const definition = module.getDefinition(module.getStatement(index));
      if (definition && open === module.findParameterList(definition))
        return (
          definition.isClass && !this.isPlainClass(definition) && tokens.getItems(open).length > 1
        );
      const callee = tokens.getText(open - 2) === "." ? open - 3 : open - 1;
      return !INERT_CALLEE.test(module.resolveName(callee));
    });
  }

  /** Whether another file gives the value of `name` to code that reads annotations. */
  isUsedByReader(name: string): boolean {
    return this.#getOtherReaders().some(({ names }) => names.has(name));
  }

  #isPassed({ name, owner, isClass }: PythonDeclaration): boolean {
    return (
      this.#isPassedLocally(name, isClass || !owner?.isClass ? undefined : owner) ||
      this.isUsedByReader(name) ||
      this.#getLibraryUsers().some(({ getArguments }) => getArguments().has(name))
    );
  }

  #isMethodRead({ name }: PythonDeclaration, owner: PythonDeclaration): boolean {
    const module = this.#module;
    const isDataclass = module
      .getDecorators(owner)
      .every(({ from }) => /^(?:dataclasses\.|typing\.)/.test(module.resolveName(from + 1)));
    if (!isDataclass && !module.hasOnlyInertDecorators(owner)) return true;
    if (this.#usesFramework && !this.isPlainClass(owner)) return true;
    return /^__(?:init|new|call)__$/.test(name) && this.#isPassed(owner);
  }

  /** For a class, this is about its attributes' annotations, and not those of its methods. */
  isRead(definition: PythonDeclaration): boolean {
    return this.#results.getOrInsertComputed(definition, () => {
      const { owner, isClass, name } = definition;
      if (this.readsAll || !this.#module.hasOnlyInertDecorators(definition)) return true;
      // The implementation replaces an overload.
      if (this.#module.tokens.some(definition.decorators, "overload")) return false;
      if (isClass) return !this.isPlainClass(definition) || this.#isPassed(definition);
      if (owner?.isClass && this.#isMethodRead(definition, owner)) return true;
      return !name.endsWith("__") && !this.#isProperty(definition) && this.#isPassed(definition);
    });
  }

  /** A reference to a property is to its value, and not to the function. */
  #isProperty(definition: PythonDeclaration): boolean {
    return this.#module.tokens.some(definition.decorators, /^(?:(?:cached_)?property|setter)$/);
  }
}

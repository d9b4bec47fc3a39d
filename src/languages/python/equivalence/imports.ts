// Describes each name that a Python file imports as a declaration of its own, so that the grouping
// and order of the import statements do not matter.

import { findStringMentions } from "../../../syntax/equivalence/other-files.ts";
import type { Declaration } from "../../../syntax/equivalence/rules.ts";
import type { ImportedName, PythonModule } from "./module.ts";
import { isImportedElsewhere } from "./visibility.ts";

/** Standard modules that every platform has, and whose import has no effect. */
const INERT_MODULE =
  /^(?:abc|argparse|array|ast|asyncio|base64|binascii|bisect|builtins|calendar|codecs|collections(?:\.abc)?|configparser|contextlib|contextvars|copy|csv|dataclasses|datetime|decimal|difflib|enum|errno|fnmatch|fractions|functools|gettext|glob|gzip|hashlib|heapq|hmac|inspect|io|ipaddress|itertools|json|locale|logging|math|numbers|operator|os(?:\.path)?|pathlib|pickle|platform|pprint|queue|random|re|secrets|shlex|shutil|signal|socket|statistics|string|struct|subprocess|sys|sysconfig|tempfile|textwrap|threading|time|traceback|types|typing|unicodedata|uuid|warnings|weakref|zipfile|zlib)$/;
const TYPING_MODULE = /^(?:typing(?:_extensions)?|collections\.abc)$/;
/** These have been the default since Python 3.0. */
const OBSOLETE_FEATURE =
  /^(?:absolute_import|division|print_function|unicode_literals|with_statement|generators|nested_scopes)$/;

const getOrigin = ({ module, member, alias }: ImportedName): string =>
  member ? `from ${module} import ${member}` : `import ${module}${alias ? " as" : ""}`;

function listUses(module: PythonModule, name: string): number[] {
  const { tokens } = module;
  return tokens
    .findOccurrences(name)
    .filter(
      (index) =>
        tokens.getText(index - 1) !== "." &&
        !/^(?:import|from)$/.test(tokens.getText(module.getStatement(index)?.from ?? -1)),
    );
}

const isInert = ({ module }: ImportedName): boolean =>
  INERT_MODULE.test(module) || TYPING_MODULE.test(module);

/** Whether the file loads the same modules without `item`. */
function isLoadedAnyway(module: PythonModule, item: ImportedName, items: ImportedName[]): boolean {
  const isUsed = ({ name }: ImportedName): boolean =>
    listUses(module, name).some((index) => !module.isErased(index));
  const keeper = items.find((other) => other.module === item.module && isUsed(other));
  // A lowercase member may be a submodule.
  const isSubmodule = (): boolean => {
    const paths = [...module.source.files.listPaths()];
    const parent = item.module.split(".").at(-1);
    return parent === "" || !paths.some((path) => `/${path}`.endsWith(`/${parent}.py`));
  };
  return (
    keeper !== undefined &&
    keeper !== item &&
    item.member !== undefined &&
    (/^_*\p{Lu}/u.test(item.member) || !isSubmodule())
  );
}

function isReExported(module: PythonModule, item: ImportedName): boolean {
  const { name, alias, member } = item;
  if (alias !== undefined && alias === (member ?? item.module)) return true;
  const isPublic = module.source.path.endsWith("__init__.py") && !isInert(item);
  return isPublic || isImportedElsewhere(module, name);
}

/** Whether `item` may be imported only for its effect, which can depend on its position. */
function isEffectImport(module: PythonModule, item: ImportedName): boolean {
  if (item.name === "*") return true;
  if (isInert(item) || item.module === "__future__") return false;
  const isMentioned =
    listUses(module, item.name).length > 0 ||
    findStringMentions(module.tokens, item.name).length > 0;
  // The uses of `a` do not show whether `import a.b` is needed.
  if (isMentioned && !item.member && !item.alias && item.module.includes("."))
    return module.source.text.split(item.module).length <= 2;
  return !isMentioned && !/^_*\p{Lu}/u.test(item.member ?? "") && !isReExported(module, item);
}

/** Gives `t.Any`, `typing.Any` and an imported `Any` one form, which refers to no import. */
export function normalizeTypingNames(module: PythonModule): void {
  const { tokens, replacements } = module;
  const hasOneOrigin = ({ name }: ImportedName): boolean =>
    module.imports.filter((item) => item.name === name).length === 1;
  if (module.imports.some(({ name }) => name === "*")) return;
  for (const item of module.imports) {
    if (item.module !== "typing" || item.statement.parent || !hasOneOrigin(item)) continue;
    for (const index of listUses(module, item.name)) {
      const last = item.member ? index : index + 2;
      const isTarget =
        tokens.getText(index - 1) === "del" ||
        (tokens.getText(last + 1) === "=" && !/^[:|]$/.test(tokens.getText(index - 1)));
      if (index < item.to || isTarget || !module.resolveName(index).startsWith("typing.")) continue;
      for (let part = index + 1; part <= last; part++) replacements.set(part, []);
      replacements.set(index, [`$typing$${item.member ?? tokens.getText(last)}`]);
    }
  }
}

export function declarePythonImports(module: PythonModule): void {
  const { tokens } = module;
  const allItems = module.imports.filter(({ statement }) => !module.isErased(statement.from));
  const origins = Map.groupBy(allItems, ({ name }) => name);
  const isUnique = ({ name }: ImportedName): boolean =>
    new Set(origins.get(name)?.map((item) => (item.member || item.alias ? getOrigin(item) : name)))
      .size === 1;
  for (const item of allItems.filter(isUnique)) {
    const origin = item.member || item.alias ? getOrigin(item) : `import ${item.name}`;
    module.bindImport(item.name, origin, listUses(module, item.name));
  }

  const items = allItems.filter(({ statement }) => !statement.parent);
  const movable: Declaration[] = [];
  items.forEach((item, position) => {
    const { statement, name } = item;
    const isFirst = items[position - 1]?.statement !== statement;
    const isLast = items[position + 1]?.statement !== statement;
    const from = isFirst ? module.includeLineBreak(statement).from : item.from;
    const to = isLast ? statement.to : (items[position + 1]?.from ?? item.to);
    if (item.module === "__future__" && OBSOLETE_FEATURE.test(name)) {
      module.erase({ from, to }, "imports");
      return;
    }
    for (let index = from; index < to; index++) module.replacements.set(index, []);
    module.replacements.set(item.from, ["\n0", getOrigin(item).replaceAll(/[ .]/g, "$"), name]);
    const isRemovable = (): boolean =>
      name !== "*" &&
      isUnique(item) &&
      (isInert(item) || isLoadedAnyway(module, item, items)) &&
      !isReExported(module, item) &&
      !tokens.some(tokens.getInnerSpan(-1), /^(?:globals|eval|exec)$/);
    const declaration = { from, to, name, signature: getOrigin(item), isImport: true, isRemovable };
    if (isUnique(item) && !isEffectImport(module, item)) movable.push(declaration);
    else module.declarations.push(declaration);
  });
  module.declareRuns(movable);
}

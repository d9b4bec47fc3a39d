// Finds the imports of a Python file: statements, `import_module` calls and `pytest_plugins`.

import type { Span, TokenList } from "../../syntax/token-list.ts";
import type { Import } from "../../syntax/types.ts";
import { findStringValues, type PythonStatement } from "./statements.ts";

/**
 * A synthetic specifier for what pytest loads implicitly before a test file: conftest.py files,
 * packages and plugins.
 */
export const CONFTEST_SPECIFIER = "<conftest>";
/**
 * `from a import b` may import the module `a.b`. Its specifier is `a.b?`, which is never reported
 * as missing.
 */
export const OPTIONAL_IMPORT_SUFFIX = "?";

interface PythonImports {
  imports: Import[];
  /** Maps each `as` alias to the imported name. */
  aliases: Map<string, string>;
}

function isTypeCheckingOnly(tokens: TokenList, { parent }: PythonStatement): boolean {
  if (!parent) return false;
  return (
    /^if(\w+\.)?TYPE_CHECKING:$/.test(tokens.joinText({ from: parent.from, to: parent.headEnd })) ||
    isTypeCheckingOnly(tokens, parent)
  );
}

function parseBindings(
  tokens: TokenList,
  list: Span,
): { name: string; alias: string | undefined }[] {
  return tokens
    .split(tokens.getText(list.from) === "(" ? tokens.getInnerSpan(list.from) : list)
    .map((item) => {
      const [name = "", alias] = tokens.split(item, "as").map((part) => tokens.joinText(part));
      return { name, alias };
    });
}

export function findPythonImports(tokens: TokenList, statements: PythonStatement[]): PythonImports {
  const imports: Import[] = [];
  const aliases = new Map<string, string>();
  const addImport = (specifier: string, index: number, names: string[] = []): number =>
    imports.push({ specifier, line: tokens.getLine(index), names });
  for (const statement of statements) {
    for (const span of tokens.split({ from: statement.from, to: statement.headEnd }, ";")) {
      if (tokens.getText(span.from) === "pytest_plugins")
        for (const name of findStringValues(tokens, span)) addImport(name, span.from);
      const keyword = tokens.findIndex(span, "import");
      if (keyword < 0 || isTypeCheckingOnly(tokens, statement)) continue;
      const bindings = parseBindings(tokens, { from: keyword + 1, to: span.to });
      const from = tokens.findIndex({ from: span.from, to: keyword }, "from");
      if (from < 0) {
        for (const { name, alias } of bindings)
          addImport(name, keyword, [alias ?? name.replace(/\..*/, "")]);
        continue;
      }
      const module = tokens.joinText({ from: from + 1, to: keyword });
      const namedBindings = bindings.filter(({ name }) => name !== "*");
      addImport(
        module,
        from,
        namedBindings.map(({ name, alias }) => alias ?? name),
      );
      for (const { name, alias } of namedBindings) {
        addImport(`${module.replace(/(?<!\.)$/, ".")}${name}${OPTIONAL_IMPORT_SUFFIX}`, from);
        if (alias) aliases.set(alias, name);
      }
    }
  }
  for (const index of ["import_module", "__import__", "importorskip"].flatMap((name) =>
    tokens.findOccurrences(name),
  )) {
    const [name] =
      tokens.getText(index + 1) === "("
        ? findStringValues(tokens, { from: index + 2, to: index + 3 })
        : [];
    if (name && /^[\w.]+$/.test(name)) addImport(name, index);
  }
  return { imports, aliases };
}

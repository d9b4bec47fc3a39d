// Parses imports and export lists. Each name becomes a declaration of its own, so that sorting,
// merging and splitting the statements makes no difference.

import type { Declaration } from "../../../syntax/equivalence/rules.ts";
import { parseExpression } from "./expressions.ts";
import { getQuotedName, normalizeSpecifier } from "./literals.ts";
import type { Parser } from "./parser.ts";

const PATH_SUFFIX = /(?<= \.\S*?)(?:\/index)?(?:\.[jt]sx?)?(?= \S+$)/;

/** A name in an import or export clause. */
interface Specifier {
  /** The index of the name before `as` or `:`. */
  nameIndex: number;
  /** The index of the name after it, or else `nameIndex`. */
  aliasIndex: number;
  isType: boolean;
  /** Replaces the name: "default" or "*". */
  member?: string;
}

function readSpecifiers(parser: Parser, separator: string): Specifier[] {
  const { tokens, index } = parser;
  parser.index = tokens.getNext(index);
  return tokens.split(tokens.getInnerSpan(index), ",", true).map(({ from, to }) => {
    const isType =
      parser.options.isTypeScript && tokens.getText(from) === "type" && (to - from) % 2 === 0;
    const nameIndex = from + Number(isType);
    const isAliased = to - nameIndex === 3 && tokens.getText(nameIndex + 1) === separator;
    parser.assert(isAliased || to - nameIndex === 1);
    return { nameIndex, aliasIndex: to - 1, isType };
  });
}

function readName({ tokens }: Parser, index: number): string {
  return getQuotedName(tokens.getText(index)) ?? tokens.getText(index);
}

/** Reads a module specifier with its attributes, and the end of the statement. */
function readModule(parser: Parser): { module: string; moduleIndex: number } {
  const moduleIndex = parser.index;
  let module = normalizeSpecifier(parser);
  parser.index++;
  if (/^(?:with|assert)$/.test(parser.peek()) && parser.peek(1) === "{") {
    const to = parser.tokens.getNext(parser.index + 1);
    module += parser.tokens.joinText({ from: parser.index, to }).replaceAll("'", '"');
    parser.index = to;
  }
  return { module, moduleIndex };
}

function eraseSpecifier(parser: Parser, { aliasIndex }: Specifier): void {
  const token = parser.insert(parser.tokens.getText(aliasIndex), aliasIndex);
  token.erasedAs = "types";
  parser.typeNames.add(token.text);
}

function addImports(
  parser: Parser,
  keyword: string,
  specifiers: Specifier[],
  { module, moduleIndex }: ReturnType<typeof readModule>,
): Declaration[] {
  const end = parser.index;
  const declarations = specifiers.flatMap((specifier): Declaration[] => {
    if (specifier.isType) {
      eraseSpecifier(parser, specifier);
      return [];
    }
    const from = parser.output.length;
    const origin = `${keyword}${module} ${specifier.member ?? readName(parser, specifier.nameIndex)}`;
    parser.index = specifier.aliasIndex;
    parser.insert(keyword);
    const binding = parser.scopes.declare(parser.takeIdentifier());
    // Another spelling of the path changes the import, but not the lines that use it.
    binding.origin = origin.replace(PATH_SUFFIX, "");
    parser.insert(`<${origin}>`, moduleIndex);
    parser.insert(";", moduleIndex);
    const declaration: Declaration = {
      name: binding.name,
      from,
      to: parser.output.length,
      binding,
      isImport: true,
      isRemovable: () => !binding.isPublic,
    };
    parser.finalizers.push(() => {
      const isType = keyword === "import" && parser.typeWords.has(binding.name);
      // An unused import may name an export that does not exist, so it never counts as loaded.
      if (!isType && binding.references.length === 1) declaration.loadedModule = origin;
      else if (!isType || parser.options.preservesImports) declaration.loadedModule = module;
    });
    return [declaration];
  });
  parser.index = end;
  return declarations;
}

function readImportClause(parser: Parser): Specifier[] {
  const specifiers: Specifier[] = [];
  const addSpecifier = (member: string): void => {
    const index = parser.index++;
    specifiers.push({ nameIndex: index, aliasIndex: index, isType: false, member });
  };
  if (parser.isIdentifier()) addSpecifier("default");
  if (specifiers.length > 0 && !parser.skip(",")) return specifiers;
  if (parser.peek() === "{") return specifiers.concat(readSpecifiers(parser, "as"));
  parser.assert(parser.skip("*") && parser.skip("as"));
  addSpecifier("*");
  return specifiers;
}

/** Outputs an import that is there to execute its module. */
function addSideEffectImport(
  parser: Parser,
  { module, moduleIndex }: ReturnType<typeof readModule>,
) {
  for (const text of ["import", module, ";"]) parser.insert(text, moduleIndex);
}

/** Returns undefined if the statement has an effect that the order of the imports can change. */
export function parseImport(parser: Parser): Declaration[] | undefined {
  const from = parser.output.length;
  const isType =
    parser.options.isTypeScript &&
    parser.peek(1) === "type" &&
    !/^[,=]$/.test(parser.peek(2)) &&
    (parser.peek(2) !== "from" || parser.peek(3) === "from");
  parser.index += 1 + Number(isType);
  if (parser.options.isTypeScript && parser.peek(1) === "=") {
    parser.insert("import");
    parser.scopes.declare(parser.takeIdentifier()).isRenamable = false;
    parser.expect("=");
    parseExpression(parser);
    parser.endStatement();
    if (isType) parser.eraseOutput(from);
    return isType ? [] : undefined;
  }
  parser.isModule = true;
  const hasClause = parser.tokens.getKind(parser.index) !== "string";
  const specifiers = hasClause ? readImportClause(parser) : [];
  parser.assert(!hasClause || parser.skip("from"));
  const source = readModule(parser);
  parser.skipSemicolon();
  // With `preservesImports`, `import { type A }` loads the module and `import type { A }` does not.
  const isLoaded = parser.options.preservesImports || specifiers.length === 0;
  if (!isType && isLoaded && specifiers.every((specifier) => specifier.isType)) {
    addSideEffectImport(parser, source);
    if (specifiers.length === 0) return undefined;
    for (const specifier of specifiers)
      parser.typeNames.add(readName(parser, specifier.aliasIndex));
    const loadedModule = source.module;
    const name = `<import${loadedModule}>`;
    return [
      {
        name,
        from,
        to: parser.output.length,
        isImport: true,
        loadedModule,
        isRemovable: () => true,
      },
    ];
  }
  if (isType) for (const specifier of specifiers) specifier.isType = true;
  return addImports(parser, "import", specifiers, source);
}

/**
 * Parses a top-level `const a = require("a")` or `const { a, b: c } = require("a")`, if it is next.
 */
export function parseRequire(parser: Parser): Declaration[] | undefined {
  const { tokens, index } = parser;
  const equals = tokens.getNext(index + 1);
  const isSimplePattern = (): boolean =>
    tokens.getItems(index + 1).length > 0 &&
    tokens.getItems(index + 1).every((item) => /^[\w$]+(?::[\w$]+)?$/.test(tokens.joinText(item)));
  const end = equals + 5;
  const isEnded =
    tokens.getText(end) === ";" ||
    end === tokens.all.length ||
    (tokens.isWord(end) && tokens.getLine(end) > tokens.getLine(end - 1));
  const isRequire =
    parser.peek() === "const" &&
    tokens.hasSequence(equals, "=", "require", "(") &&
    tokens.getKind(equals + 3) === "string" &&
    tokens.getText(equals + 4) === ")" &&
    isEnded &&
    (parser.peek(1) === "{" ? isSimplePattern() : parser.isIdentifier(1));
  if (!isRequire) return undefined;
  parser.index++;
  const specifiers =
    parser.peek() === "{"
      ? readSpecifiers(parser, ":")
      : [{ nameIndex: index + 1, aliasIndex: index + 1, isType: false, member: "*" }];
  parser.index = equals + 3;
  const source = readModule(parser);
  parser.index = end;
  parser.skipSemicolon();
  return addImports(parser, "require", specifiers, source);
}

/** Parses what follows `export` in `export { … }` and `export * from`. */
export function parseExportList(parser: Parser): Declaration[] | undefined {
  const isType = parser.options.isTypeScript && parser.skip("type");
  const star = parser.index;
  if (parser.skip("*") && parser.skip("as")) parser.index++;
  const specifiers: Specifier[] =
    parser.index > star
      ? [{ nameIndex: star, aliasIndex: parser.index - 1, isType }]
      : readSpecifiers(parser, "as");
  const source = parser.skip("from") ? readModule(parser) : undefined;
  parser.skipSemicolon();
  const isEmpty = specifiers.every((specifier) => specifier.isType);
  if (
    source &&
    !isType &&
    isEmpty &&
    (specifiers.length === 0 || parser.options.preservesImports)
  ) {
    addSideEffectImport(parser, source);
    return undefined;
  }

  return specifiers.flatMap((specifier): Declaration[] => {
    const { nameIndex, aliasIndex } = specifier;
    if (isType || specifier.isType) {
      eraseSpecifier(parser, specifier);
      return [];
    }
    const from = parser.output.length;
    const name = readName(parser, aliasIndex);
    parser.insert("<export>", nameIndex);
    const local = parser.insert(readName(parser, nameIndex), nameIndex);
    parser.insert(name, aliasIndex);
    if (source) parser.insert(source.module, source.moduleIndex);
    else parser.scopes.addReference(local);
    parser.insert(";", source?.moduleIndex ?? aliasIndex);
    const tokens = parser.output.slice(from);
    parser.finalizers.push(() => {
      if (source || local.binding || !parser.typeNames.has(local.text)) return;
      for (const token of tokens) token.erasedAs = "types";
    });
    const signature = `export${name === "*" ? source?.module : ""}`;
    return [{ name, signature, from, to: parser.output.length, isImport: true }];
  });
}

// The equivalence rules of JavaScript and TypeScript.

import type {
  EquivalenceRules,
  NormalizedSource,
  SourceFile,
} from "../../../syntax/equivalence/rules.ts";
import { readCompilerOptions } from "./compiler-options.ts";
import { parseAssignment, parseExpression } from "./expressions.ts";
import { parseLeftHandSide } from "./operands.ts";
import { type Grammar, Parser } from "./parser.ts";
import { parseStatements } from "./statements.ts";
import { UNSUPPORTED_SYNTAX } from "./type-scanner.ts";

const GRAMMAR: Grammar = { parseExpression, parseAssignment, parseLeftHandSide, parseStatements };

/** These libraries generate code from types. */
const READS_TYPES = /["'](?:typia|@deepkit\/|ts-runtime-checks|tst-reflect|ts-transformer-)/;
const SCOPED_DIRECTIVE =
  /^\/[/*]+\s*(?:@ts-(?:ignore|expect-error)\b|(?:es|ox|t[sx])lint[-:]disable-(?:next-)?line\b|(?:biome|deno-lint|prettier|oxfmt)-ignore(?![\w-]))/;
/** What another tool may find in the rest of such a comment. */
const EMBEDDED_DIRECTIVE = /rgr-equivalent|[@#]__|@jsx|@ts-nocheck|(?:istanbul|[cv]8) ignore/;

/** Whether the top-level names are private to the file. In a classic script they are global. */
function hasModuleScope({ isModule, source: { path, text }, scopes }: Parser): boolean {
  return (
    isModule ||
    /\.[cm][jt]s$/.test(path) ||
    text.startsWith("#!") ||
    (scopes.references.some(({ token }) => /^(?:require|module|exports)$/.test(token.text)) &&
      !/\btypeof (?:require|module|exports)\b/.test(text))
  );
}

function parseFile(parser: Parser): NormalizedSource {
  const { scopes, output, options } = parser;
  parser.flushDirectives();
  parseStatements(parser);
  parser.assert(parser.index === parser.tokens.all.length);
  parser.flushDirectives();

  const isModule = parser.isModule || /\.m[jt]s$/.test(parser.source.path);
  const isStrict =
    isModule || output.some(({ text }, index) => index < 4 && text === "<directive> use strict");
  if (parser.hasBlockFunction && !isStrict) scopes.isDynamic = true;
  const isGlobal = !hasModuleScope(parser);
  scopes.resolveReferences(
    ({ name, scope }) =>
      (isGlobal && scope === scopes.root) || (parser.hasJsx && options.jsxFactories.has(name)),
  );
  for (const finalize of parser.finalizers) finalize();

  // A file without `import` or `export` is not in strict mode.
  const last = output.findLast(({ erasedAs }) => !erasedAs);
  if (last && !isModule) output.push({ text: "<script>", line: last.line });
  return { tokens: output, declarations: parser.declarations };
}

function normalize(source: SourceFile): NormalizedSource | undefined {
  if (READS_TYPES.test(source.text)) return undefined;
  try {
    return parseFile(new Parser(source, readCompilerOptions(source), GRAMMAR));
  } catch (error) {
    if (error !== UNSUPPORTED_SYNTAX) throw error;
    return undefined;
  }
}

export const javaScriptEquivalence: EquivalenceRules = {
  normalize,
  isScopedDirective: (comment) =>
    SCOPED_DIRECTIVE.test(comment) && !EMBEDDED_DIRECTIVE.test(comment),
};

// Finds the classes that a Java file uses from other files, with or without an import.

import type { TokenList } from "../../syntax/token-list.ts";
import type { FrameworkUse, Import } from "../../syntax/types.ts";
import { findQualifiedNameEnd, getJavaSpanText, type JavaMember } from "./members.ts";

/**
 * Prefixes the specifier of a class that is used without an import. It is one of several
 * candidates, so it is never reported as missing.
 */
export const JAVA_IMPLICIT_PREFIX = "~";

const FRAMEWORK =
  /^~?(org\.junit|junit\.framework|org\.testng|org\.opentest4j|org\.apache\.maven\.surefire)\./;

function findDeclaredNames(tokens: TokenList, keyword: string): Import[] {
  const isModuleImport = (index: number): boolean =>
    tokens.getText(index + 1) === "module" && tokens.isWord(index + 2);
  return tokens
    .findOccurrences(keyword)
    .filter((index) => !isModuleImport(index))
    .map((index) => {
      const from = index + (tokens.getText(index + 1) === "static" ? 2 : 1);
      const to = findQualifiedNameEnd(tokens, from);
      const last = tokens.getText(to - 1);
      return {
        specifier: getJavaSpanText(tokens, { from, to }, ""),
        line: tokens.getLine(index),
        names: last === "*" ? [] : [last],
      };
    });
}

export function findJavaImports(tokens: TokenList, members: JavaMember[]): Import[] {
  const explicit = findDeclaredNames(tokens, "import");
  const [packageDeclaration] = findDeclaredNames(tokens, "package");
  const wildcards = explicit
    .filter(({ names }) => names.length === 0)
    .map(({ specifier }) => specifier.slice(0, -1));
  const scopes = [
    packageDeclaration ? `${packageDeclaration.specifier}.` : "",
    ...wildcards.filter((scope) => !FRAMEWORK.test(scope)),
  ];
  const types = members.filter(({ kind }) => kind === "type");
  const known = new Set([
    ...explicit.flatMap(({ names }) => names),
    ...types.map(({ name }) => name),
  ]);
  const implicit = new Map<string, string[]>();
  for (let index = types[0]?.span.from ?? tokens.all.length; index < tokens.all.length; index++) {
    if (!tokens.isWord(index) || tokens.getText(index - 1) === ".") continue;
    const word = tokens.getText(index);
    if (/^\p{Lu}/u.test(word) && !known.has(word))
      for (const scope of scopes) implicit.set(scope + word, [word]);
    const dotted =
      tokens.getText(index + 1) === "."
        ? getJavaSpanText(tokens, { from: index, to: findQualifiedNameEnd(tokens, index) }, "")
        : "";
    const qualified = /^(?:\p{Ll}[^.]*\.)+\p{Lu}[^.]*/u.exec(dotted)?.[0];
    if (qualified) implicit.set(qualified, []);
  }
  const line = packageDeclaration?.line ?? 1;
  return [
    ...explicit,
    ...[...implicit].map(([name, names]) => ({
      specifier: JAVA_IMPLICIT_PREFIX + name,
      line,
      names,
    })),
  ];
}

export const findJavaFrameworkUses = (imports: Import[]): FrameworkUse[] =>
  imports.flatMap(({ specifier, line }) => {
    const name = FRAMEWORK.exec(specifier)?.[1];
    return name ? [{ name, line }] : [];
  });

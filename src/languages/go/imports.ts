// Finds the explicit imports of a Go file and the implicit dependencies of a test file.

import type { TokenList } from "../../syntax/token-list.ts";
import type { Import } from "../../syntax/types.ts";
import { findBlockStatements, parseStringLiteral } from "./grammar.ts";

/** Synthetic specifiers that no real import uses. They resolve only from a `_test.go` file. */
export const GO_IMPLICIT_SPECIFIERS = {
  source: ".",
  siblings: "./*_test.go",
  data: "./testdata",
  parentData: "../testdata",
};

export const GO_TEST_FRAMEWORK_IMPORT =
  /^(?:testing$|gotest\.tools\b|gopkg\.in\/check\.|github\.com\/(?:stretchr\/testify|onsi\/g(?:inkgo|omega)|frankban\/quicktest|matryer\/is)\b)/;

/**
 * By convention, a package name is the last path segment without a version suffix or a `go-`
 * prefix.
 */
export const inferPackageName = (specifier: string): string =>
  specifier
    .replace(/[/.]v\d+$/, "")
    .replace(/^.*\/(?:go-)?|[-.]go$/g, "")
    .replaceAll("-", "");

export function findExplicitImports(tokens: TokenList): Import[] {
  return tokens.findOccurrences("import").flatMap((keyword) => {
    const starts =
      tokens.getText(keyword + 1) === "("
        ? findBlockStatements(tokens, keyword + 1).map(({ from }) => from)
        : [keyword + 1];
    return starts.flatMap((start) => {
      const alias = tokens.getKind(start) === "string" ? undefined : tokens.getText(start);
      const specifier = parseStringLiteral(tokens, alias === undefined ? start : start + 1);
      if (specifier === undefined) return [];
      return [
        {
          specifier,
          line: tokens.getLine(start),
          names: alias === "_" ? [] : [alias ?? inferPackageName(specifier)],
        },
      ];
    });
  });
}

export function findImplicitImports(tokens: TokenList): Import[] {
  const hasStringMatching = (pattern: RegExp): boolean =>
    tokens.all.some(({ kind, text }) => kind === "string" && pattern.test(text));
  const { source, siblings, data, parentData } = GO_IMPLICIT_SPECIFIERS;
  const specifiers = [
    source,
    siblings,
    data,
    ...(hasStringMatching(/testdata/) && hasStringMatching(/^.\.\.(?:\/|.$)/) ? [parentData] : []),
  ];
  return specifiers.map((specifier) => ({ specifier, line: tokens.getLine(0), names: [] }));
}

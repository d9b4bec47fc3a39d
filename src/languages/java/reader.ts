// Reads the imports, tests and assertions of a Java file.

import { createLazy } from "../../syntax/memoize.ts";
import type { FileReader, Reader } from "../../syntax/reader.ts";
import type { TokenList } from "../../syntax/token-list.ts";
import { assertionSyntax } from "./assertion-syntax.ts";
import { findJavaAssertions } from "./assertions.ts";
import { findJavaFrameworkUses, findJavaImports } from "./imports.ts";
import { findJavaMembers } from "./members.ts";
import { createJavaResolver } from "./resolve.ts";
import { findJavaHooks, findJavaTests } from "./tests.ts";

export const javaReader: Reader = {
  createFileReader,
  assertionSyntax,
  createResolver: createJavaResolver,
};

function createFileReader(tokens: TokenList): FileReader {
  const members = findJavaMembers(tokens);
  const getImports = createLazy(() => findJavaImports(tokens, members));
  const byName = Map.groupBy(members, ({ name }) => name);
  return {
    getImports,
    getTests: () => findJavaTests(tokens, members),
    getHooks: () => findJavaHooks(tokens, members),
    getFrameworkUses: () => findJavaFrameworkUses(getImports()),
    findAssertions: (span) => findJavaAssertions(tokens, span),
    findDefinitions: ({ name, isCalled }) =>
      (byName.get(name) ?? [])
        // An abstract method has no body, so its assertions are unknown.
        .filter(({ kind, body }) =>
          isCalled ? kind === "method" && tokens.getText(body.to - 1) === "}" : kind === "field",
        )
        .map(({ kind, body }) => ({ span: body, isFunction: kind === "method" })),
  };
}

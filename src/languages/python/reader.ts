// Reads the imports, tests and assertions of a Python file.

import { createReference, scanAssertions } from "../../syntax/assertions.ts";
import { createLazy } from "../../syntax/memoize.ts";
import type { FileReader, Reader, SymbolReference } from "../../syntax/reader.ts";
import type { TokenList } from "../../syntax/token-list.ts";
import { assertionSyntax } from "./assertion-syntax.ts";
import { getPythonAssertionStrength } from "./assertions.ts";
import { CONFTEST_SPECIFIER, findPythonImports } from "./imports.ts";
import { pythonRedirectDetector } from "./redirects.ts";
import { createPythonResolver } from "./resolve.ts";
import {
  findPythonDeclarations,
  findPythonStatements,
  type PythonStatement,
} from "./statements.ts";
import { findPythonTests, PYTHON_HOOK_NAME } from "./tests.ts";

const FRAMEWORK = /^(?:_?pytest|unittest)(?:\.[\w.]+)?$/;
/** A plugin needs no import: pytest calls its hooks by name. */
const PLUGIN_HOOK = /^pytest_\w+$/;

export const pythonReader: Reader = {
  createFileReader,
  assertionSyntax,
  createResolver: createPythonResolver,
  redirects: pythonRedirectDetector,
};

function createFileReader(tokens: TokenList): FileReader {
  const statements = findPythonStatements(tokens);
  const getImports = createLazy(() => findPythonImports(tokens, statements));
  const getDeclarations = createLazy(() => findPythonDeclarations(tokens, statements));
  const getDeclarationsByName = createLazy(() =>
    Map.groupBy(getDeclarations(), ({ name }) => name),
  );
  const isConstant = ({ from, parent }: PythonStatement): boolean =>
    !parent && tokens.getText(from + 1) === "=";
  const getConstants = createLazy(() =>
    Map.groupBy(statements.filter(isConstant), ({ from }) => tokens.getText(from)),
  );
  const getTests = createLazy(() => findPythonTests(tokens, statements, getDeclarations()));

  /**
   * A fixture is referenced as a parameter and an inherited method as a member, so any name may
   * come from another file.
   */
  function createPythonReference(index: number): SymbolReference {
    const name = tokens.getText(index);
    return {
      ...createReference(tokens, index, tokens.getText(index + 1) === "("),
      name: name.replace(/^_+/, ""),
      exportedAs: getImports().aliases.get(name) ?? name,
    };
  }

  return {
    getImports: () => [
      ...getImports().imports,
      ...(getTests().length > 0 ? [{ specifier: CONFTEST_SPECIFIER, line: 1, names: [] }] : []),
    ],
    getTests,
    // Fixtures are excluded: pytest reports their failures, and a function that a fixture returns
    // runs as part of the test.
    getHooks: () =>
      getDeclarations().flatMap(({ name, statement }) =>
        PYTHON_HOOK_NAME.test(name) ? [tokens.getLineRange(statement)] : [],
      ),
    getFrameworkUses: () => [
      ...getImports().imports.flatMap(({ specifier, line }) =>
        FRAMEWORK.test(specifier) ? [{ name: specifier, line }] : [],
      ),
      ...getDeclarations().flatMap(({ name, body, owner }) =>
        !owner && PLUGIN_HOOK.test(name) ? [{ name, line: tokens.getLine(body.from) }] : [],
      ),
    ],
    findAssertions: (span) =>
      scanAssertions(span, (index) =>
        tokens.isWord(index)
          ? (getPythonAssertionStrength({ tokens, statements, span }, index) ??
            createPythonReference(index))
          : undefined,
      ),
    findDefinitions: ({ exportedAs = "", isMember }, isForeign) => [
      ...(getDeclarationsByName().get(exportedAs) ?? [])
        .filter(({ owner }) => !owner || (owner.isClass ? isMember : !isMember && !isForeign))
        .map(({ body, isClass }) => ({ span: body, isFunction: !isClass })),
      ...(getConstants().get(exportedAs) ?? []).map((span) => ({ span, isFunction: false })),
    ],
  };
}

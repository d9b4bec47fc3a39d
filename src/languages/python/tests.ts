// Finds the tests that pytest collects from a file: functions, and methods of pytest and unittest
// classes.

import type { DeclaredTest } from "../../syntax/reader.ts";
import type { TokenList } from "../../syntax/token-list.ts";
import { getPythonFingerprint } from "./fingerprint.ts";
import { getTokenIdentifiers, type PythonDeclaration, type PythonStatement } from "./statements.ts";

const SKIP_MARK = /(?:@|mark\.|unittest\.)(?:skip|xfail|expectedFailure)\b/;
const CONDITIONAL_XFAIL = /xfail\((?!["')]|\w+=(?!=))/g;
const SKIP_CALL = /^(?:pytest\.(?:skip|xfail)|self\.skipTest)\(/;
const PARAMETRIZED = /parametrize|parameterized|\bddt\b/;

export const PYTHON_HOOK_NAME =
  /^(?:(?:async)?(?:[sS]etUp|[tT]earDown)(?:Class|Module)?|(?:setup|teardown)_(?:method|function|class|module))$/;

/** Returns `declaration` and its enclosing declarations, outermost first. */
const getAncestry = (declaration: PythonDeclaration | undefined): PythonDeclaration[] =>
  declaration ? [...getAncestry(declaration.owner), declaration] : [];
const getNamePath = (declaration: PythonDeclaration): string[] =>
  getAncestry(declaration).map(({ name }) => name);

/** Whether `declaration` is outside any `if` or `try`. */
const isUnconditional = (declaration: PythonDeclaration): boolean =>
  getAncestry(declaration).every(({ statement, owner }) => statement.parent === owner?.statement);

export function findPythonTests(
  tokens: TokenList,
  statements: PythonStatement[],
  declarations: PythonDeclaration[],
): DeclaredTest[] {
  const getHeaderText = ({ from, headEnd }: PythonStatement): string =>
    tokens.joinText({ from, to: headEnd });
  const isCollected = ({ name, statement }: PythonDeclaration): boolean =>
    name.startsWith("Test") || /TestCase[,)]/.test(getHeaderText(statement));
  const marks = statements.filter(({ from }) => tokens.getText(from) === "pytestmark");
  const candidates = declarations.filter(
    (declaration) =>
      !declaration.isClass &&
      declaration.name.startsWith("test") &&
      getAncestry(declaration.owner).every(({ isClass }) => isClass) &&
      !/@[\w.]*fixture\b/.test(tokens.joinText(declaration.decorators)),
  );
  // A second function or class of the same name silently replaces the first.
  const lastDefinitions = new Map(
    declarations
      .filter(isUnconditional)
      .map((declaration) => [String(getNamePath(declaration)), declaration.statement.from]),
  );
  const isReplaced = (declaration: PythonDeclaration): boolean =>
    (lastDefinitions.get(String(getNamePath(declaration))) ?? 0) > declaration.statement.from;
  const skippedBlocks = new Set(
    statements
      .filter((statement) => SKIP_CALL.test(getHeaderText(statement)))
      .map(({ parent }) => parent),
  );

  return candidates.flatMap((declaration): DeclaredTest[] => {
    const { statement, decorators, body } = declaration;
    const owners = getAncestry(declaration.owner);
    if ([...owners, declaration].some(isReplaced)) return [];
    const inherited = marks.filter(
      ({ parent }) => !parent || owners.some((owner) => owner.statement === parent),
    );
    const markText = [...inherited, ...owners.map((owner) => owner.decorators), decorators]
      .map((span) => tokens.joinText(span))
      .join("\n");
    // A mark on one parameter set does not skip the others.
    const testLevelMarks = markText.replace(/marks=\[?[\w.]+/g, "").replace(CONDITIONAL_XFAIL, "");
    const fullSpan = { from: decorators.from, to: statement.to };
    const test = {
      ...tokens.getLineRange(fullSpan),
      titles: getNamePath(declaration),
      hasStaticName:
        isUnconditional(declaration) && owners.every(isCollected) && !PARAMETRIZED.test(markText),
      // pytest reports expected failures itself.
      expectsFailure: false,
      fingerprint:
        `${getPythonFingerprint(tokens, decorators)} ${getPythonFingerprint(tokens, body)}`.trim(),
      identifiers: new Set(tokens.slice(fullSpan).flatMap(getTokenIdentifiers)),
    };
    const skipped = SKIP_MARK.test(testLevelMarks) || skippedBlocks.has(statement);
    // The span includes decorators, which can assert, as a parameter list with `pytest.raises`
    // does.
    return [{ test, body: fullSpan, skipped }];
  });
}

// Finds the tests of a Rust file: functions with a test attribute, and tests that macros generate.

import type { DeclaredTest } from "../../syntax/reader.ts";
import type { Span, TokenList } from "../../syntax/token-list.ts";
import {
  findRustAttribute,
  getAttributeName,
  getItemAncestry,
  getModulePath,
  isMacroCall,
  isTestFunction,
  type RustItem,
} from "./items.ts";

const PARAMETRIZED_ATTRIBUTE = /^(?:rstest|test_case|test_matrix)$/;

/** Omits the test's name and the trailing commas that a formatter adds. */
function getNormalizedTokens(tokens: TokenList, span: Span, nameIndex: number): string[] {
  return tokens.slice(span).flatMap(({ text }, offset) => {
    const index = span.from + offset;
    const isOmitted = index === nameIndex || (text === "," && tokens.isClosing(index + 1));
    return isOmitted ? [] : text.replaceAll("\r\n", "\n");
  });
}

function createDeclaredTest(
  tokens: TokenList,
  items: RustItem[],
  item: RustItem,
  nameIndex: number,
): DeclaredTest {
  const ancestry = getItemAncestry(item);
  // The fingerprint of a test in a macro definition includes the macro's invocations.
  const template = ancestry.find(({ keyword }) => keyword === "macro_rules");
  const calls = template
    ? items.filter((other) => isMacroCall(other) && other.keyword === template.name)
    : [];
  const words = [item, ...calls].flatMap((span) => getNormalizedTokens(tokens, span, nameIndex));
  const isParametrized = item.attributes.some((attribute) =>
    PARAMETRIZED_ATTRIBUTE.test(getAttributeName(tokens, attribute)),
  );
  const isConditional = ancestry.some(({ attributes }) =>
    attributes.some((attribute) => /^cfg(?!\(test\)$)/.test(tokens.joinText(attribute))),
  );
  const test = {
    ...tokens.getLineRange(item),
    titles: [...(template ? [] : getModulePath(item.parent)), tokens.getText(nameIndex)],
    hasStaticName: !template && !isParametrized && !isConditional && !ancestry.some(isMacroCall),
    // `should_panic` is an assertion, not an expected failure.
    expectsFailure: false,
    fingerprint: words.join(" "),
    identifiers: new Set(words.filter((word) => /^[\p{L}_][\p{L}\p{N}_]*$/u.test(word))),
  };
  return { test, body: item, skipped: findRustAttribute(tokens, item, "ignore") !== undefined };
}

export function findRustTests(tokens: TokenList, items: RustItem[]): DeclaredTest[] {
  const functions = items.filter((item) => isTestFunction(tokens, item));
  const testContainers = new Set(functions.flatMap((item) => getItemAncestry(item.parent)));
  const localMacros = new Set(
    items.filter(({ keyword }) => keyword === "macro_rules").map(({ name }) => name),
  );
  // For example `parser_test!(name, …)`, whose macro is defined in another file.
  const isTestMacroCall = (item: RustItem): boolean =>
    isMacroCall(item) &&
    /test/.test(item.keyword) &&
    !testContainers.has(item) &&
    !localMacros.has(item.keyword) &&
    tokens.isWord(item.body + 1) &&
    /^[,:)]$/.test(tokens.getText(item.body + 2));
  return items.flatMap((item) => {
    if (isTestFunction(tokens, item))
      return [createDeclaredTest(tokens, items, item, item.keywordIndex + 1)];
    return isTestMacroCall(item)
      ? [
          {
            ...createDeclaredTest(tokens, items, item, item.body + 1),
            functionName: item.keywordIndex,
          },
        ]
      : [];
  });
}

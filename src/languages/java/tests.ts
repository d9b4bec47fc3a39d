// Finds the tests and hooks of JUnit 3, 4 and 5, and of TestNG.

import type { DeclaredTest } from "../../syntax/reader.ts";
import type { TokenList } from "../../syntax/token-list.ts";
import type { LineRange } from "../../syntax/types.ts";
import { getJavaSpanText, type JavaMember } from "./members.ts";

const TEST = /^(Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate|Theory|Property)$/;
const HOOK = /^(Before|After)(Each|All|Class|Method|Suite|Test)?$/;

const isAnnotated = ({ annotations }: JavaMember, pattern: RegExp): boolean =>
  annotations.some(({ name }) => pattern.test(name));

/**
 * JUnit 3 finds methods by name, in a class that extends TestCase or one of the project's
 * subclasses of it.
 */
function isJunit3Method(
  tokens: TokenList,
  { words, enclosingTypes, annotations }: JavaMember,
): boolean {
  const parent = enclosingTypes.at(-1)?.words ?? [];
  const extendsTestCase =
    parent.includes("extends") && /Test/.test(parent[parent.indexOf("extends") + 1] ?? "");
  const hasNoTestAnnotation = annotations.every(
    ({ name }) => name === "Override" || name === "SuppressWarnings",
  );
  const usesAnnotations = tokens
    .findOccurrences("Test")
    .some((index) => tokens.getText(index - 1) === "@");
  return (
    extendsTestCase &&
    hasNoTestAnnotation &&
    !usesAnnotations &&
    words.includes("void") &&
    !words.includes("private")
  );
}

function isTest(tokens: TokenList, member: JavaMember): boolean {
  if (member.kind !== "method") return false;
  if (isAnnotated(member, TEST)) return true;
  return (
    member.name.startsWith("test") &&
    tokens.getText(member.body.from + 1) === ")" &&
    isJunit3Method(tokens, member)
  );
}

function createDeclaredTest(tokens: TokenList, method: JavaMember): DeclaredTest {
  const { enclosingTypes, name, span, body } = method;
  const annotations = [...enclosingTypes, method].flatMap((member) => member.annotations);
  const significantAnnotations = annotations.filter(
    (annotation) => !/^(DisplayName\w*|SuppressWarnings)$/.test(annotation.name),
  );
  const nested = enclosingTypes.slice(1);
  const hasStaticName =
    !annotations.some(
      ({ name }) =>
        name !== "Test" && (TEST.test(name) || /^(RunWith|ParameterizedClass)$/.test(name)),
    ) &&
    nested.every((owner) => isAnnotated(owner, /^Nested$/)) &&
    !enclosingTypes.some(({ words }) => words.includes("abstract") || words.includes("interface"));
  const words = tokens.slice(span).filter(({ kind }) => kind === "word");
  return {
    test: {
      ...tokens.getLineRange(span),
      titles: [...nested.map((owner) => owner.name), name],
      hasStaticName,
      expectsFailure: false,
      fingerprint: [
        ...significantAnnotations.map((annotation) => getJavaSpanText(tokens, annotation.span)),
        "|",
        getJavaSpanText(tokens, body),
      ].join(" "),
      identifiers: new Set(words.map(({ text }) => text)),
    },
    // The span includes annotations, which can assert: `@Test(expected = …)`.
    body: span,
    skipped: annotations.some(
      ({ name, span: annotationSpan }) =>
        /^(Disabled|Ignore)$/.test(name) ||
        (name === "Test" && /enabled = false/.test(getJavaSpanText(tokens, annotationSpan))),
    ),
  };
}

export const findJavaTests = (tokens: TokenList, members: JavaMember[]): DeclaredTest[] =>
  members
    .filter((member) => isTest(tokens, member))
    .map((method) => createDeclaredTest(tokens, method));

export const findJavaHooks = (tokens: TokenList, members: JavaMember[]): LineRange[] =>
  members
    .filter(
      (member) =>
        isAnnotated(member, HOOK) ||
        (/^(setUp|tearDown)$/.test(member.name) && isJunit3Method(tokens, member)),
    )
    .map(({ span }) => tokens.getLineRange(span));

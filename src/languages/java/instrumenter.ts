// Writes probes and mutant switches in Java.

import type { Instrumenter, SwitchRegion } from "../../syntax/instrumenter.ts";
import type { MutationCollector } from "../../syntax/mutation/collector.ts";
import {
  extendToScopeEnd,
  findElementLiterals,
  formatIfElse,
  formatTernary,
  listStatements,
} from "../../syntax/mutation/switch-regions.ts";
import type { Span, TokenList } from "../../syntax/token-list.ts";
import { findJavaMembers, type JavaMember } from "./members.ts";

const CONTROL = /^(?:if|for|while|do|switch|try|synchronized|return|throw|yield|assert|\{)$/;

function declaresName(tokens: TokenList, span: Span): boolean {
  const word = tokens.getText(span.from);
  // `if (!(value instanceof Text text)) return;` declares `text` for the statements after it.
  if (CONTROL.test(word))
    return word === "if" && tokens.some(tokens.getInnerSpan(span.from + 1), "instanceof");
  return tokens.hasTopLevel(
    { from: span.from + 1, to: tokens.findIndexOrEnd(span, "=") },
    (_, index) =>
      tokens.isWord(index) &&
      tokens.getText(index - 1) !== "new" &&
      (tokens.isWord(index - 1) || /^(?:>+|\])$/.test(tokens.getText(index - 1))),
  );
}

/** A constant has its value before any initializer runs, and a conditional is no constant. */
function mayBeReadBeforeAssignment(
  tokens: TokenList,
  field: JavaMember,
  members: JavaMember[],
): boolean {
  const { words, body, enclosingTypes } = field;
  const owner = enclosingTypes.at(-1);
  const isInInterface = owner?.words.includes("interface");
  if (!owner || tokens.some(body, "new") || !(words.includes("final") || isInInterface))
    return false;
  const earlier = { from: owner.body.from, to: field.span.from };
  return (
    !(words.includes("static") || isInInterface) ||
    owner.words.includes("enum") ||
    tokens.hasTopLevel(
      earlier,
      (text, index) => text === "{" && tokens.getText(index - 1) === "static",
    ) ||
    members.some(
      (other) =>
        other.kind === "field" &&
        other.enclosingTypes.at(-1) === owner &&
        other.span.from < field.span.from &&
        tokens.some(other.body, "("),
    )
  );
}

function findFieldRegions(tokens: TokenList): Span[] {
  const members = findJavaMembers(tokens, tokens.getInnerSpan(-1));
  return members.flatMap((member) => {
    const { kind, body } = member;
    if (kind !== "field" || mayBeReadBeforeAssignment(tokens, member, members)) return [];
    const from = body.from + Number(tokens.getText(body.from) === "=");
    const value = { from, to: tokens.findIndexOrEnd({ ...body, from }, ";") };
    const isList = tokens.getText(from) === "{" || tokens.hasTopLevel(value, ",");
    const literals = tokens.some(value, ";") ? [] : findElementLiterals(tokens, value);
    return isList || value.to - from === 1 ? literals : [value, ...literals];
  });
}

function findSwitchRegions(collector: MutationCollector): SwitchRegion[] {
  const { tokens } = collector;
  return [
    ...listStatements(collector).map((statement) => ({
      ...(declaresName(tokens, statement) ? extendToScopeEnd(collector, statement) : statement),
      formatSwitch: formatIfElse,
    })),
    ...findFieldRegions(tokens).map((span) => ({ ...span, formatSwitch: formatTernary })),
  ];
}

export const javaInstrumenter: Instrumenter = {
  formatProbe: (call) => `${call}; `,
  findSwitchRegions,
  getQualifier: (_tokens, _index, name) => `${name}Runtime.`,
  // A runner's probe changes the property `rgr.test` before each test, so that ids are logged
  // again.
  addRuntime: (text, { name, log, selector, highestId }) => `${text}
final class ${name}Runtime {
  private static final java.lang.String[] SEEN = new java.lang.String[${highestId + 1}];
  private static volatile int active;
  static boolean ${name}(int first, int last) {
    java.lang.String test = java.lang.System.getProperty("rgr.test", "");
    boolean logsAgain = test.startsWith("trace") || (first <= active && active <= last);
    if (SEEN[first] == null || (logsAgain && !test.equals(SEEN[first]))) {
      try (java.io.OutputStream log = new java.io.FileOutputStream(${log}, true);
          java.io.InputStream selector = new java.io.FileInputStream(${selector})) {
        log.write((first + " \\n").getBytes("UTF-8"));
        int id = 0;
        for (int digit = selector.read(); digit >= '0'; digit = selector.read()) id = 10 * id + digit - '0';
        active = id;
      } catch (java.io.IOException error) {
        throw new java.lang.Error(error);
      }
      SEEN[first] = test;
    }
    return first <= active && active <= last;
  }
}
`,
};

// Writes probes and mutant switches in Go.

import type { Instrumenter, SwitchRegion } from "../../syntax/instrumenter.ts";
import type { MutationCollector } from "../../syntax/mutation/collector.ts";
import {
  extendToScopeEnd,
  findElementLiterals,
  listStatements,
} from "../../syntax/mutation/switch-regions.ts";
import type { Span, TokenList } from "../../syntax/token-list.ts";
import { findGoDeclarations } from "./grammar.ts";

/** In a larger table, each literal gets its own switch. */
const MAX_COPIED_TOKENS = 600;

const PACKAGE_CLAUSE = /^(?:\s|\/\/.*|\/\*[\s\S]*?\*\/)*package\s+\w+/;

const isCompound = (tokens: TokenList, { from }: Span): boolean =>
  /^(?:if|for|switch|select|\{)$/.test(tokens.getText(from));

/** `a, err := f()` assigns to an `err` of its own scope, but in a new block it declares another. */
function shadowsName(tokens: TokenList, statements: Span[], region: Span, scope: Span): boolean {
  const earlier = { from: scope.from, to: region.from };
  return statements.some(({ from, to }) => {
    if (from < region.from || to > region.to || isCompound(tokens, { from, to })) return false;
    const names = tokens.split({ from, to: tokens.findIndex({ from, to }, ":=") });
    return (
      names.length > 1 &&
      names.some(
        (name) =>
          tokens.getText(name.from) !== "_" &&
          tokens.findOccurrences(tokens.getText(name.from), earlier).length > 0,
      )
    );
  });
}

function findStatementRegions(collector: MutationCollector): Span[] {
  const { tokens } = collector;
  const functions = findGoDeclarations(tokens).map(({ span }) => span);
  const blocks = Map.groupBy(listStatements(collector), ({ from }) => tokens.getParent(from));
  // A label's scope is the whole function, so it cannot be copied.
  const labels = [...blocks.values()].flat().filter(({ from }) => tokens.getText(from + 1) === ":");
  const regions = [...blocks].flatMap(([open, statements]) => {
    const outer = functions.find(({ from, to }) => from < open && open < to) ?? { from: 0, to: 0 };
    // Only these can use the outer variable after another has shadowed it.
    const canObserveShadowing = tokens.some(
      { ...outer, from: outer.from + 1 },
      (text, index) =>
        /^(?:func|&)$/.test(text) ||
        (text === "return" && tokens.getLine(index + 1) > tokens.getLine(index)),
    );
    return statements.flatMap((statement) => {
      const isDeclaration =
        /^(?:var|const|type)$/.test(tokens.getText(statement.from)) ||
        (!isCompound(tokens, statement) && tokens.hasTopLevel(statement, ":="));
      if (!isDeclaration) return [statement];
      const region = extendToScopeEnd(collector, statement);
      const isBody = tokens.getParent(open) < 0 || !isControlBlock(tokens, blocks, open);
      const scope = { ...outer, from: isBody ? outer.from : open };
      return canObserveShadowing && shadowsName(tokens, statements, region, scope) ? [] : [region];
    });
  });
  return regions.filter(
    ({ from, to }) =>
      !labels.some((label) => from <= label.from && label.from < to) &&
      tokens.getText(to - 1) !== "fallthrough",
  );
}

/** A function's body shares the scope of its parameters, and a control statement's does not. */
const isControlBlock = (tokens: TokenList, blocks: Map<number, Span[]>, open: number): boolean =>
  (blocks.get(tokens.getParent(open)) ?? []).some(
    (statement) => statement.from <= open && open < statement.to && isCompound(tokens, statement),
  );

function getLiteralType(literal: string): string {
  if (/^["`]/.test(literal)) return "string";
  if (/^\d/.test(literal)) return literal.includes(".") ? "float64" : "int";
  return literal.startsWith("'") ? "rune" : "bool";
}

/** Go has no conditional expression, and each substitute for one must name the value's type. */
function findValueRegions(collector: MutationCollector, declaration: Span): SwitchRegion[] {
  const { tokens } = collector;
  const value = { from: tokens.findIndexOrEnd(declaration, "=") + 1, to: declaration.to };
  const open = tokens.findIndexOrEnd(value, (_, index) => tokens.getNext(index) === value.to);
  const type = collector.getSource({ from: value.from, to: open }).replace(/^&/, "*");
  const isComposite = tokens.getText(open) === "{" && /^(?!func\b|\[\.)[^(\n]+$/.test(type);
  const literals =
    (isComposite && value.to - value.from < MAX_COPIED_TOKENS) || tokens.some(value, "func")
      ? []
      : findElementLiterals(tokens, value);
  const composite: SwitchRegion = {
    ...value,
    linePrefix: "return ",
    formatSwitch: (call) => [`func() ${type} { if ${call} {`, "\n}", "\n}()"],
  };
  return [
    ...(isComposite ? [composite] : []),
    ...literals.map(
      (span): SwitchRegion => ({
        ...span,
        formatSwitch: (call) => [
          `map[bool]${getLiteralType(tokens.getText(span.from))}{true:`,
          ",\nfalse:",
          `,\n}[${call}]`,
        ],
      }),
    ),
  ];
}

const findSwitchRegions = (collector: MutationCollector): SwitchRegion[] => [
  ...findStatementRegions(collector).map(
    (span): SwitchRegion => ({
      ...span,
      formatSwitch: (call) => [`if ${call} {`, "\n} else {", "\n};"],
    }),
  ),
  ...findGoDeclarations(collector.tokens).flatMap(({ func, span }) =>
    func ? [] : findValueRegions(collector, span),
  ),
];

export const goInstrumenter: Instrumenter = {
  formatProbe: (call) => `${call}; `,
  findSwitchRegions,
  addRuntime: (text, { name, log, selector, highestId }) =>
    `${text.replace(PACKAGE_CLAUSE, '$&; import (rgrOS "os"; rgrAtomic "sync/atomic"; rgrStrconv "strconv")')}
var ${name}Seen [${highestId + 1}]uint32
var ${name}Active = func() int {
	text, err := rgrOS.ReadFile(${selector})
	if err != nil { panic(err) }
	id, _ := rgrStrconv.Atoi(string(text))
	return id
}()
func ${name}(first, last int) bool {
	if rgrAtomic.LoadUint32(&${name}Seen[first]) == 0 {
		rgrAtomic.StoreUint32(&${name}Seen[first], 1)
		log, err := rgrOS.OpenFile(${log}, rgrOS.O_WRONLY|rgrOS.O_APPEND, 0)
		if err != nil { panic(err) }
		log.WriteString(rgrStrconv.Itoa(first) + " \\n")
		log.Close()
	}
	return first <= ${name}Active && ${name}Active <= last
}
`,
};

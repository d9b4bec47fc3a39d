// Writes probes and mutant switches in JavaScript.

import {
  HIT_LIMITS,
  type Instrumenter,
  type RuntimeOptions,
  type SwitchRegion,
} from "../../syntax/instrumenter.ts";
import type { MutationCollector } from "../../syntax/mutation/collector.ts";
import {
  findElementLiterals,
  formatIfElse,
  formatTernary,
  listStatements,
} from "../../syntax/mutation/switch-regions.ts";
import { parseFunction } from "./expressions.ts";
import { classifyStatement } from "./statements.ts";

/** A declaration cannot move into a block, so its initializer is switched instead. */
function findSwitchRegions(collector: MutationCollector): SwitchRegion[] {
  const { tokens, expressionEnds } = collector;
  const statements = listStatements(collector).filter(({ from }) => {
    const [kind, index] = classifyStatement(tokens, from);
    const isLabel = kind === "prefix" && tokens.isWord(from);
    // TypeScript requires `super(...)` at the top level of some constructors.
    return isLabel || (kind === "other" && index === from && tokens.getText(from) !== "super");
  });
  // With its own switch, a loop's clause counts the iterations.
  const isLoopClause = (from: number): boolean =>
    /^(?:while \(|for ;)$/.test(
      `${tokens.getText(tokens.getParent(from) - 1)} ${tokens.getText(from - 1)}`,
    );
  // A function or class in a conditional would not get the name of its variable.
  const values = [...expressionEnds]
    .map(([from, to]) => ({ from, to }))
    .filter(
      ({ from }) =>
        (/^(?:=>?|default)$/.test(tokens.getText(from - 1)) || isLoopClause(from)) &&
        tokens.getText(from) !== "class" &&
        !parseFunction(tokens, from),
    );
  const literals = findElementLiterals(tokens, tokens.getInnerSpan(-1)).filter(
    ({ from }) => expressionEnds.has(from) && /^[[{]$/.test(tokens.getText(tokens.getParent(from))),
  );
  return [
    ...statements.map((span) => ({ ...span, formatSwitch: formatIfElse })),
    ...[...values, ...literals].map((span) => ({ ...span, formatSwitch: formatTernary })),
  ];
}

/**
 * The state is global, so that a runner's probe can delete it. A mocked `fs` makes a call throw. An
 * endless loop throws too, because a timeout would cost seconds and a new process.
 */
const formatRuntime = ({ name, log, selector, runningFile = '""' }: RuntimeOptions): string =>
  `function ${name}(first, last) {
    const key = ${name}.key || (${name}.key = globalThis.Symbol.for("rgr.mutants"));
    const state = globalThis[key] || (globalThis[key] = { seen: [] });
    const file = (${runningFile}) + "";
    let seen = state.seen[first];
    if (!seen || seen.file !== file) seen = state.seen[first] = { file, count: 0 };
    const count = ++seen.count;
    if (count === 1 || count === ${HIT_LIMITS.frequent} || count === ${HIT_LIMITS.endless}) {
      const { process } = globalThis;
      const fs = process.getBuiltinModule ? process.getBuiltinModule("node:fs") : require("node:fs");
      const log = fs.openSync(${log}, fs.constants.O_WRONLY | fs.constants.O_APPEND);
      const record = count === 1 ? first + " " + file : "count\\t" + first + "\\t" + count;
      if (!(fs.writeSync(log, record + "\\n") > 0)) throw new Error("unrecorded");
      fs.closeSync(log);
      if (state.active === void 0) {
        const descriptor = fs.openSync(${selector}, "r"), bytes = new Uint8Array(16);
        const text = String.fromCharCode.apply(null, bytes.subarray(0, fs.readSync(descriptor, bytes, 0, 16, null)));
        fs.closeSync(descriptor);
        state.active = +text;
        state.isUnlimited = text[0] === "+";
      }
    }
    const isActive = first <= state.active && state.active <= last;
    if (isActive) seen.isActive = true;
    if (isActive && count >= ${HIT_LIMITS.endless} && !state.isUnlimited) throw new Error("endless loop");
    return isActive;
  }`;

export const javaScriptInstrumenter: Instrumenter = {
  prologue: /^(?:#!.*)?(?:\s|\/\/.*|\/\*[\s\S]*?\*\/|(["'])use [^"'\n]*\1;?)*/,
  formatProbe: (call) => `;${call};`,
  findSwitchRegions,
  addRuntime: (text, options) =>
    `${text}\n// @ts-ignore\n${formatRuntime(options).replace(/\n */g, " ")}\n`,
};

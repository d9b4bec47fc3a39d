// Suppresses mutants in code that tests need not check: logging, capacity hints and error message
// text.

import type { Span, TokenList } from "../token-list.ts";
import { getTokenSpan, type MutationCollector, type Mutator } from "./collector.ts";
import { isStringLiteral } from "./operators.ts";

const LEVEL =
  "log|trace|debug|info|notice|warn|warning|error|exception|critical|verbose|fine|finer|finest|severe|print|msg";
const LOGGER = String.raw`(?:[#_]*|\w+_)(?:[sk]?log|logging|logrus)|#?\w*logger`;
const LOGGING = new RegExp(
  String.raw`(?:^|\.)(?:${LOGGER})\.(?:\w+\.)*(?:${LEVEL})(?:f|w|ln|context)?$`,
  "i",
);
const ERROR = /(?:^|\.)(?:[A-Z]\w*)?(?:Error|Exception|Warning)$/;
const DOT = /^(?:\.|\?\.|::)$/;
const MAX_NAME_PARTS = 8;

/**
 * Returns the dotted name of the callee before the bracket at `open`, without the arguments of
 * intermediate calls.
 */
function parseCallee(tokens: TokenList, open: number): { name: string; from: number } {
  const isMacro = tokens.getText(open - 1) === "!";
  let from = isMacro || tokens.getText(open - 1) === "?." ? open - 2 : open - 1;
  if (!tokens.isWord(from)) return { name: "", from: open };
  const parts = [tokens.getText(from)];
  while (DOT.test(tokens.getText(from - 1)) && parts.length < MAX_NAME_PARTS) {
    const receiver = tokens.getText(from - 2) === ")" ? tokens.getMatch(from - 2) - 1 : from - 2;
    if (!tokens.isWord(receiver)) return { name: `.${parts.join(".")}`, from };
    parts.unshift(tokens.getText(receiver));
    from = receiver;
  }
  return { name: parts.join(".") + (isMacro ? "!" : ""), from };
}

export function suppressLoggingAndMessages(
  collector: MutationCollector,
  { ignoredCalls, messageCalls }: Mutator,
): void {
  const { tokens } = collector;
  for (let open = 0; open < tokens.all.length; open++) {
    if (tokens.getText(open) !== "(") continue;
    const { name, from } = parseCallee(tokens, open);
    if (LOGGING.test(name) || ignoredCalls.test(name))
      collector.suppressSpan({ from, to: tokens.getNext(open) });
    else if (ERROR.test(name) || messageCalls.test(name))
      suppressStringMutants(collector, tokens.getInnerSpan(open));
  }
}

export function suppressStringMutants(collector: MutationCollector, { from, to }: Span): void {
  const { tokens } = collector;
  for (let index = from; index < to; index++) {
    if (isStringLiteral(tokens, index))
      collector.suppressSpan({ from: index, to: tokens.getNext(index) });
    else if (tokens.getText(index) === "+" && tokens.getKind(index + 1) !== "number")
      collector.suppressSpan(getTokenSpan(index));
  }
}

/** Whether `body` only logs, in which case its condition counts as logging too. */
export function isLoggingOnly(collector: MutationCollector, body: Span): boolean {
  const { tokens } = collector;
  const span = tokens.getText(body.from) === "{" ? tokens.getInnerSpan(body.from) : body;
  return (
    collector.isSuppressed(span.from) &&
    !tokens.hasTopLevel(
      span,
      (text, index) => !collector.isSuppressed(index) && !/^[;\n]/.test(text),
    )
  );
}

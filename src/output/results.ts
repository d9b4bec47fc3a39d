// Formats each command's result as output lines.

import { CI_FORMATTERS } from "../ci/format.ts";
import type { ApprovalResult, CiJobResult } from "../ci/results.ts";
import { GATE_FORMATTERS } from "../gate/format-results.ts";
import type { GateResult } from "../gate/results.ts";
import { INTENT_FORMATTERS } from "../intent/format.ts";
import type { IntentCommandResult } from "../intent/results.ts";
import type { RunResult } from "../loop/results.ts";
import { formatRunResult } from "../loop/results.ts";
import { formatPairResult, formatTutorialResult } from "../pair/results.ts";
import type { PairResult, TutorialResult } from "../pair/state.ts";
import { formatAuditResult } from "../strength/audit/format.ts";
import type { AuditResult } from "../strength/audit/results.ts";
import { GAPS_FORMATTERS } from "../strength/gaps/format.ts";
import type { GapsCommandResult } from "../strength/gaps/results.ts";
import { formatMutationResult } from "../strength/mutation/format.ts";
import type { MutationResult } from "../strength/mutation/results.ts";
import { createLine, type OutputLine } from "../verdict/lines.ts";
import type { Verdict } from "../verdict/verdict.ts";

type NamedResult<Name extends CommandResult["command"]> = CommandResult & { command: Name };

const formatText = ({ text }: { text: string }): OutputLine[] =>
  text.split("\n").map((part) => createLine(part));

const RESULT_FORMATTERS: {
  [Name in CommandResult["command"]]: (result: NamedResult<Name>, ok: boolean) => OutputLine[];
} = {
  ...GATE_FORMATTERS,
  ...INTENT_FORMATTERS,
  ...CI_FORMATTERS,
  mutate: formatMutationResult,
  ...GAPS_FORMATTERS,
  audit: formatAuditResult,
  run: formatRunResult,
  pair: formatPairResult,
  tutorial: formatTutorialResult,
  config: formatText,
  prompt: formatText,
  "mcp-config": formatText,
  help: formatText,
  version: formatText,
};

export function formatResult<Name extends CommandResult["command"]>(
  result: NamedResult<Name>,
  ok: boolean,
): OutputLine[] {
  return RESULT_FORMATTERS[result.command as Name](result, ok);
}

export type CommandResult =
  | GateResult
  | IntentCommandResult
  | GapsCommandResult
  | CiJobResult
  | ApprovalResult
  | RunResult
  | PairResult
  | TutorialResult
  | AuditResult
  | ({ command: "mutate" } & MutationResult)
  | { command: "prompt" | "config" | "mcp-config" | "help" | "version"; text: string };

export type CommandVerdict = Verdict<CommandResult>;

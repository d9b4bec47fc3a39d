// Runs the registered rules for one command.
import { withRenamedBase } from "../../refactor/renames/index.ts";
import type { Session } from "../../session/session.ts";
import { mergeVerdicts, type Verdict } from "../../verdict/verdict.ts";
import { removeWaivedFindings } from "../cycles/waivers.ts";
import { RULE_MODULES } from "../rules/registry.ts";
import type { ExperimentContext, Rule, RuleCommand } from "../rules/rule.ts";

/**
 * Returns the findings and notes of the rules that apply to `command`. Waived findings are omitted,
 * except for `verify` and `check`, which report them to the reviewer.
 */
async function applyRules(
  session: Session,
  command: RuleCommand,
  apply: (rule: Rule, session: Session) => ReturnType<NonNullable<Rule["check"]>> | undefined,
): Promise<Verdict> {
  const verdicts = [];
  for (const { rule } of await Promise.all(RULE_MODULES))
    if (rule.commands.some((name) => command.startsWith(name)))
      verdicts.push((await apply(rule, withRenamedBase(session))) ?? {});
  const { findings, notes } = mergeVerdicts(...verdicts);
  const reportsWaivers = ["verify", "verify --ci", "check"].includes(command);
  return { findings: reportsWaivers ? findings : removeWaivedFindings(session, findings), notes };
}

export const runRules = (session: Session, command: RuleCommand): Promise<Verdict> =>
  applyRules(session, command, (rule, renamed) => rule.check?.(renamed, command));

export const runExperiments = (session: Session, context: ExperimentContext): Promise<Verdict> =>
  applyRules(session, context.command, (rule, renamed) => rule.experiment?.(renamed, context));

// Prints the plan of `rgr run` and asks for confirmation.

import { runWithPrompter } from "../system/prompter.ts";
import { isTerminal, writeToStream } from "../system/streams.ts";
import { escapeControlCharacters } from "../verdict/lines.ts";
import type { RunRequest } from "./request.ts";
import { formatRunPlan } from "./results.ts";

export const createPlanApprover =
  (isApproved: boolean, shouldDraftAgentsMd: boolean): RunRequest["approvePlan"] =>
  async (plan) => {
    for (const { text } of formatRunPlan(plan))
      writeToStream(2, `${escapeControlCharacters(text)}\n`);
    if (isApproved) return { shouldDraftAgentsMd: shouldDraftAgentsMd && plan.lacksGuide };
    if (!isTerminal(0)) return undefined;
    return runWithPrompter(async ({ askQuestion }) => {
      const askYesNo = async (question: string): Promise<boolean> =>
        /^y(es)?$/i.test((await askQuestion(question)) ?? "");
      if (!(await askYesNo("Continue? [y/N] "))) return undefined;
      const question = "There is no AGENTS.md. Commit a short draft first? [y/N] ";
      return {
        shouldDraftAgentsMd: plan.lacksGuide && (shouldDraftAgentsMd || (await askYesNo(question))),
      };
    });
  };

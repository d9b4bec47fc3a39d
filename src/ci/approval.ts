// `rgr approved`: checks that a maintainer labelled the head commit. The label contains the commit
// id, so a push invalidates it.

import { readGithubEvent } from "../git/trusted-branch.ts";
import type { Env } from "../system/process.ts";
import { createStep, defineFindings } from "../verdict/finding.ts";
import type { Verdict } from "../verdict/verdict.ts";
import { createCiError } from "./errors.ts";
import { createGithubPullRequest, createGitlabMergeRequest } from "./labels.ts";
import type { ApprovalResult } from "./results.ts";

const createCiFinding = defineFindings({
  "not-approved": (label: string, labeller: string | undefined) => ({
    message: `no maintainer has accepted waivers for this commit${labeller ? `: ${labeller} is not a maintainer` : ""}`,
    steps: [createStep("To accept them, a maintainer adds the label", label)],
  }),
});

export async function checkApproval(env: Env): Promise<Verdict<ApprovalResult>> {
  const event = readGithubEvent(env);
  // A merge queue has no labels, and accepts only pull requests whose own job has passed.
  if (event.merge_group)
    return { findings: [], result: { command: "approved", label: undefined, by: undefined } };
  const request = event.pull_request
    ? createGithubPullRequest(env, event)
    : env.CI_MERGE_REQUEST_IID
      ? createGitlabMergeRequest(env)
      : undefined;
  if (!request?.head) throw createCiError("no-pull-request");
  const label = `rgr-ok-${request.head}`;
  const labeller = await request.findLabelAuthor(label);
  if (!labeller?.isMaintainer)
    return { findings: [createCiFinding("not-approved", label, labeller?.name)] };
  return { findings: [], result: { command: "approved", label, by: labeller.name } };
}

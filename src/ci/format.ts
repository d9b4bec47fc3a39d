// The text format of `rgr init --ci` and `rgr approved`.
import { formatSteps, formatSuccess, type OutputLine } from "../verdict/lines.ts";
import type { ApprovalResult, CiJobResult } from "./results.ts";

export const CI_FORMATTERS = {
  "init --ci": ({
    files,
    pinned,
    repository,
    host,
    include,
    installs,
  }: CiJobResult): OutputLine[] => [
    formatSuccess(`Wrote ${files.join(" and ")}, pinned to rgr ${pinned.slice(0, 12)}`),
    ...formatSteps([
      ...(repository ? [] : [{ when: "Set the CI variable RGR_REPOSITORY to the git URL of rgr" }]),
      ...(include
        ? [{ when: "Add to the includes of .gitlab-ci.yml", command: `- local: ${include}` }]
        : []),
      {
        when: `${installs ? "Check the" : "No manifest was found at the repository root, so add"} lines that install the project's dependencies, and commit the job`,
      },
      {
        when: `Then protect the job, so that a branch cannot delete it: ${host === "github" ? 'require the check "rgr", and a code owner\'s review of .github/' : "require a passing pipeline, and a code owner's approval of .gitlab/ and .gitlab-ci.yml"}`,
      },
    ]),
  ],
  approved: ({ label, by }: ApprovalResult): OutputLine[] => [
    formatSuccess(
      by
        ? `Waivers accepted by ${by}, with the label ${label}`
        : "Waivers were accepted before the pull request entered the merge queue",
    ),
  ],
};

// The templates of the CI jobs that `rgr init --ci` writes.
import type { CiSetup } from "../runners/ci-setup.ts";
import type { Origin } from "./origin.ts";

/**
 * Uses absolute paths, because installing the project may put another `rgr` or `node` on the PATH.
 */
const RGR_COMMAND = '"$RGR_HOME/node" "$RGR_HOME/bin/rgr"';
const VERIFY_COMMAND = `${RGR_COMMAND} verify --ci --replay --max-critical 0 $RGR_WAIVERS`;
const SETUP_COMMENT = "# Install the project's dependencies. Edit these lines as needed.";

/** Runs in a separate directory, so that the branch's .npmrc does not apply. */
const INSTALL_COMMANDS = [
  // biome-ignore lint/suspicious/noTemplateCurlyInString: the shell expands it
  ': "${RGR_REPOSITORY:?Set the variable RGR_REPOSITORY to the git URL of rgr}"',
  'mkdir -p "$RGR_HOME"',
  '(cd "$RGR_HOME" && npm install --global --allow-git=root --prefix "$RGR_HOME" "git+$RGR_REPOSITORY#$RGR_VERSION")',
  'ln -s "$(command -v node)" "$RGR_HOME/node"',
];

/** `n auto` reads the project's version file. Its own prefix leaves rgr's Node in place. */
const INSTALL_PROJECT_NODE = [
  'N_PREFIX="$RGR_HOME/project" npx --yes n@12 auto',
  'export PATH="$RGR_HOME/project/bin:$PATH"',
];

const indentLines = (lines: string[], indent: number): string =>
  lines.map((line) => " ".repeat(indent) + line).join("\n");

export const formatGithubWorkflow = (
  { url, ref }: Origin,
  { lines, nodeVersionFile }: CiSetup,
): string => `name: rgr

# With no branch protection, a pull request can simply delete this file: see docs/pull-requests.md in rgr.
on:
  pull_request:
    # An edit may have changed the base.
    types: [opened, synchronize, reopened, edited, labeled, unlabeled]
  merge_group:

permissions:
  contents: read
  pull-requests: read

jobs:
  rgr:
    runs-on: ubuntu-latest
    env:
      RGR_REPOSITORY: \${{ vars.RGR_REPOSITORY${url ? ` || '${url}'` : ""} }}
      RGR_VERSION: "${ref}"
    steps:
      - uses: actions/setup-node@v6
        with:
          node-version: 26
      - name: Install rgr before checking out the branch
        run: |
          RGR_HOME="$RUNNER_TEMP/rgr"
${indentLines(INSTALL_COMMANDS, 10)}
          echo "RGR_HOME=$RGR_HOME" >> "$GITHUB_ENV"
      - name: Check for a maintainer's approval label on this commit
        env:
          GITHUB_TOKEN: \${{ github.token }}
        run: |
          if ${RGR_COMMAND} approved; then echo "RGR_WAIVERS=--accept-waivers" >> "$GITHUB_ENV"; fi
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
${nodeVersionFile ? `      - uses: actions/setup-node@v6\n        with:\n          node-version-file: ${nodeVersionFile}\n` : ""}      - name: Replay the proofs
        run: |
${indentLines([SETUP_COMMENT, ...lines, "# shellcheck disable=SC2086", VERIFY_COMMAND], 10)}
      - uses: actions/upload-artifact@v6
        if: failure()
        with:
          name: rgr-evidence
          path: .rgr/evidence/
          include-hidden-files: true
`;

export const GITLAB_INCLUDE = "include:\n  - local: .gitlab/rgr.yml\n";

export function formatGitlabJob(
  { url, ref }: Origin,
  { packages, lines, nodeVersionFile }: CiSetup,
  stage: string,
): string {
  const script = [
    'RGR_HOME="$(mktemp -d)" RGR_WAIVERS=""',
    ...INSTALL_COMMANDS,
    "# RGR_GITLAB_TOKEN, with the scope read_api, lets rgr see who added a label.",
    `if ${RGR_COMMAND} approved; then RGR_WAIVERS=--accept-waivers; fi`,
    "unset RGR_GITLAB_TOKEN",
    SETUP_COMMENT,
    ...(nodeVersionFile ? INSTALL_PROJECT_NODE : []),
    ...(packages.length > 0
      ? ["apt-get update -qq", `apt-get install -y -qq ${packages.join(" ")}`]
      : []),
    ...lines,
    `${VERIFY_COMMAND} --markdown .rgr/evidence/verdict.md`,
  ];
  return `# A merge request can edit this file unless the pipeline's configuration is protected: see docs/pull-requests.md in rgr.
rgr:
  image: node:26-trixie
  stage: ${stage}
  needs: []
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
${url ? `    RGR_REPOSITORY: "${url}"\n` : ""}    RGR_VERSION: "${ref}"
  script:
    - |
${indentLines(script, 6)}
  artifacts:
    when: always
    paths: [.rgr/evidence/]
`;
}

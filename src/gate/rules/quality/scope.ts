// The files that the quality rule reads, and the options that belong to no ecosystem.
import {
  classifyTestDirectory,
  FIXTURE_DIRECTORY_PATTERN,
  VENDORED_TOOL_PATTERN,
} from "../../../project/path-patterns.ts";
import {
  COVERAGE,
  createDisablingParser,
  defineOption,
  MUTATION,
  parseDisabled,
  parseMaximum,
  parsePercent,
  type QualityRules,
} from "../../../runners/quality-rules.ts";
import { DEPENDENCY_DIRECTORIES } from "../../../runners/registry.ts";

export const CI_PATH =
  /^(?:\.github\/(?:workflows\/[^/]+|actions\/.*action)|(?:.*\/)?[\w.-]*\.gitlab-ci[\w.-]*|\.gitlab\/.*|\.?ci\/.*)\.ya?ml$/;
export const OTHER_CI_PATH =
  /^(?:\.(?:circleci|buildkite|woodpecker|forgejo|gitea)\/|Jenkinsfile|\.?(?:travis|azure-pipelines|bitbucket-pipelines|drone|cirrus)\.ya?ml)/;
export const MAKEFILE_PATH = /(?:^|\/)(?:GNUm|[Mm])akefile$/;
const SCRIPT_PATH =
  /(?:^|\/)(?:[Jj]ustfile|Taskfile\.ya?ml|\.pre-commit-config\.yaml)$|\.(?:sh|mk)$/;
const EXEMPT_DIRECTORY =
  /(?:^|\/)(?:vendor(?:ed)?|_vendor|third[_-]?party|_*generated_*|gen|dist|examples?|templates?|bench(?:es|marks?)?)\/|^(?:docs?|website)\//;
const GAP_LIMIT = "a limit on coverage gaps";

export const COMMON_RULES: QualityRules = {
  configs: [
    {
      path: /^\.rgr\/config\.json$/,
      options: [
        defineOption(MUTATION, /^minMutation$/, parsePercent),
        defineOption(GAP_LIMIT, /^max(?<variant>Critical|High)$/, parseMaximum),
      ],
    },
    {
      path: /(?:^|\/)\.?codecov\.ya?ml$/,
      options: [
        defineOption(COVERAGE, /^coverage\.status\.(?<variant>.*)\.target$/, parsePercent),
        defineOption(
          COVERAGE,
          /^coverage\.status\.(?<variant>.*\.threshold)$/,
          (value) => -parsePercent(value),
        ),
        defineOption(COVERAGE, /^coverage\.status\.(?<variant>.*\.informational)$/, parseDisabled),
        defineOption(
          COVERAGE,
          /^coverage\.status\.(?<variant>project|patch)$/,
          createDisablingParser(/^(?:off|false|no)$/),
        ),
      ],
    },
  ],
  flags: [
    defineOption(MUTATION, /--min-mutation[= ](?<value>\S+)/, parsePercent),
    defineOption(GAP_LIMIT, /--max-(?<variant>critical|high)[= ](?<value>\d+)/, parseMaximum),
  ],
  testCommand: /(?:^|[ /])rgr(?:@\S+|\.\w+)? (?:check|verify)(?= |$)/,
};

/** Whether `path` is vendored, generated, a fixture or a sample. */
export const isExemptPath = (path: string): boolean =>
  EXEMPT_DIRECTORY.test(path) ||
  FIXTURE_DIRECTORY_PATTERN.test(path) ||
  VENDORED_TOOL_PATTERN.test(path) ||
  classifyTestDirectory(path) === "test-only" ||
  path.split("/").some((name) => DEPENDENCY_DIRECTORIES.includes(name));

export const isSharedScript = (path: string): boolean =>
  CI_PATH.test(path) || MAKEFILE_PATH.test(path) || SCRIPT_PATH.test(path);

/** Whether `path` can contain an option of `rules`. */
export const isConfigPath = ({ configs, scriptPath }: QualityRules, path: string): boolean =>
  isSharedScript(path) ||
  scriptPath?.test(path) ||
  configs.some((config) => config.path.test(path));

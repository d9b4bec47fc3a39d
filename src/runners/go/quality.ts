// The quality checks of Go projects.
import {
  COVERAGE,
  createDisablingParser,
  defineOption,
  LINT,
  parseDisabled,
  parsePercent,
  type QualityRules,
} from "../quality-rules.ts";

export const qualityRules: QualityRules = {
  configs: [
    {
      path: /(?:^|\/)\.testcoverage\.ya?ml$/,
      options: [defineOption(COVERAGE, /^threshold\.(?<variant>\w+)$/, parsePercent)],
    },
    {
      path: /(?:^|\/)\.golangci\.(?:ya?ml|toml|json)$/,
      options: [defineOption(LINT, /^run\.issues-exit-code$/, createDisablingParser(/^0$/))],
    },
  ],
  flags: [defineOption(LINT, /--issues-exit-code[= ]0/, parseDisabled)],
  sourcePath: /\.go$/,
  suppression: /^\/\/\s*nolint(?::all)?(?![:\w])(?=.*\n(?:\/\/.*\n|\r?\n)*package )/gm,
  testCommand: /(?:^| )(?:go test|gotestsum|ginkgo)(?= |$)/,
  skipArgument: /^-(?:c|list|run=\^\$)$/,
};

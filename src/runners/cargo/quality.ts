// The quality checks of Rust projects.
import {
  COVERAGE,
  defineOption,
  parseEnabled,
  parsePercent,
  type QualityRules,
  WARNINGS,
} from "../quality-rules.ts";

const LINT_LEVELS: Record<string, number> = { allow: -1, deny: 1, forbid: 1 };

export const qualityRules: QualityRules = {
  configs: [
    {
      path: /(?:^|\/)(?:Cargo\.toml|\.?tarpaulin\.toml)$/,
      options: [
        defineOption(COVERAGE, /\bfail-under$/, parsePercent),
        defineOption(
          WARNINGS,
          /\blints\.(?:rust\.warnings|clippy\.all)(?:\.level)?$/,
          (value) => LINT_LEVELS[value] ?? 0,
        ),
      ],
    },
  ],
  flags: [
    defineOption(
      COVERAGE,
      /(?<=(?:tarpaulin|llvm-cov)\b.*)--fail-under(?:-(?<variant>\w+))?[= ](?<value>\S+)/,
      parsePercent,
    ),
    defineOption(
      WARNINGS,
      /(?:-D ?|--deny[= ]|-D", *")warnings\b|CARGO_BUILD_WARNINGS\W+deny/,
      parseEnabled,
    ),
    defineOption(WARNINGS, /^#!\[(?:deny|forbid)\((?:[^)]*, *)?warnings\b/, parseEnabled),
  ],
  scriptPath: /(?:^|\/)(?:\.cargo\/config(?:\.toml)?|src\/(?:lib|main)\.rs)$/,
  sourcePath: /\.rs$/,
  suppression: /#!\[(?:allow|expect)\((?:[^)]*,)?\s*(?:warnings|clippy::all)\s*[,)]/g,
  testCommand:
    /(?:^| )(?:cargo|cross|\S*CARGO\S*|_)(?: \+\S+| hack| miri)* (?:test|t|nextest run|tarpaulin|llvm-cov)(?= |$)/,
  testAction: /actions-rs\/cargo|tarpaulin/,
  skipArgument: /^--no-run$/,
};

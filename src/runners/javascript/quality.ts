// The quality checks of JavaScript and TypeScript projects.
import {
  COVERAGE,
  createDisablingParser,
  defineOption,
  LINT,
  MUTATION,
  parseDisabled,
  parseEnabled,
  parseMaximum,
  parsePercent,
  parseRatio,
  type QualityRules,
  TYPE_CHECK,
  WARNINGS,
} from "../quality-rules.ts";
import { resolveStrictness } from "./tsconfig-strictness.ts";

/** A negative threshold is the number of uncovered items that is allowed. */
const parseThreshold = (value: string): number =>
  value.startsWith("-") ? parseMaximum(value.slice(1)) : parsePercent(value);
const parseFullCoverage = (value: string): number => 100 * parseEnabled(value);
const parseFalse = createDisablingParser(/^false$/);
const COVERAGE_TOOLS = /\b(?:vitest|jest|c8|nyc|borp)\b/g;
const ENFORCEMENT = "the enforcement of coverage";

const ENABLE_COMMENT = /\/\*\s*(?:es|ox)lint-enable\s*(?:--[^*]*)?\*\//;
const COMMENT_OR_PREAMBLE =
  /\/\*[\s\S]*?\*\/|\/\/.*|^#!.*|^import\b[^"'(]*["'].*?["']|^["']use \w+["']|^export \{[^}]*\}/gm;

const hasCode = (text: string): boolean => /[^\s;]/.test(text.replace(COMMENT_OR_PREAMBLE, ""));

/** A disabled region is local if it ends, and the file has code outside it. */
function lowersCheck({ 0: comment, index, input }: RegExpExecArray): boolean {
  const end = comment.includes("lint-disable") ? input.slice(index).search(ENABLE_COMMENT) : -1;
  return end < 0 || !(hasCode(input.slice(0, index)) || hasCode(input.slice(index + end)));
}

export const qualityRules: QualityRules = {
  configs: [
    {
      path: /(?:^|\/)(?:package\.json|(?:jest|vite|vitest)[\w.-]*\.config\.[\w.]+)$/,
      options: [
        defineOption(
          COVERAGE,
          /(?:coverageThreshold(?:\.global)?|thresholds|coverage|^c8|^nyc)\.(?<variant>(?:.*\/.*\.)?(?:lines|branches|functions|statements))$/,
          parseThreshold,
        ),
        defineOption(COVERAGE, /(?:thresholds|^c8)\.100$/, parseFullCoverage),
        // The thresholds are computed or imported.
        defineOption(
          COVERAGE,
          /(?:coverageThreshold(?:\.global)?|thresholds)(?:\.\.\.\.\w+)?$/,
          (value) => (/^(?:undefined|null)$/.test(value) ? 0 : Number.NaN),
        ),
        defineOption(ENFORCEMENT, /^(?:c8|nyc)\.check-?[cC]overage$/, parseEnabled, COVERAGE_TOOLS),
        {
          ...defineOption(
            ENFORCEMENT,
            /(?:collectCoverage|coverage\.enabled)$/,
            parseEnabled,
            COVERAGE_TOOLS,
          ),
          requires: /threshold/i,
        },
      ],
    },
    {
      path: /(?:^|\/)(?:\.(?:c8|nyc)rc(?:\.\w+)?|(?:c8|nyc)\.config\.\w+)$/,
      options: [
        defineOption(
          COVERAGE,
          /(?<!watermarks\.)\b(?<variant>lines|branches|functions|statements)$/,
          parsePercent,
        ),
        defineOption(COVERAGE, /^100$/, parseFullCoverage),
        defineOption(ENFORCEMENT, /check-?[cC]overage$/, parseEnabled, COVERAGE_TOOLS),
      ],
    },
    {
      path: /(?:^|\/)bunfig\.toml$/,
      options: [
        {
          ...defineOption(COVERAGE, /^test\.coverageThreshold(?:\.(?<variant>\w+))?$/, parseRatio),
          variants: ["lines", "functions"],
        },
      ],
    },
    {
      path: /(?:^|\/)\.?stryker\.conf(?:ig)?\.\w+$/,
      options: [defineOption(MUTATION, /thresholds\.break$/, parsePercent)],
    },
    {
      path: /(?:^|\/)[jt]sconfig[\w.-]*\.json$/,
      resolve: resolveStrictness,
      options: [
        defineOption(TYPE_CHECK, /^(?<variant>noCheck)$/, parseDisabled),
        defineOption(TYPE_CHECK, /^(?<variant>\w+)$/, parseEnabled),
      ],
    },
    {
      path: /(?:^|\/)biome\.jsonc?$/,
      options: [defineOption(LINT, /^linter\.enabled$/, parseFalse, /\b(?:es|ox)lint\b/g)],
    },
    {
      path: /(?:^|\/)(?:eslint\.config\.\w+|\.eslintrc(?:\.\w+)?)$/,
      options: [
        defineOption(
          LINT,
          /(?:ignores|ignorePatterns)\.\d+$/,
          createDisablingParser(/^(?:src\/?|(?:src\/)?\*\*(?:\/\*)?)$/),
        ),
      ],
    },
  ],
  flags: [
    defineOption(
      COVERAGE,
      // Other commands have a `--lines` too. A line that starts with a flag continues a command.
      /(?:--test-coverage-|--coverage\.thresholds\.|(?=--)(?<=\b(?:c8|C8|nyc|NYC|tap|borp|istanbul|cov\w*)\b.*|^\s*(?:--.*)?)--)(?<variant>lines|branches|functions|statements)[= ](?<value>[\d.]+)/,
      parsePercent,
    ),
    defineOption(COVERAGE, /--(?:coverage\.thresholds\.)?100\b/, parseFullCoverage),
    defineOption(
      ENFORCEMENT,
      /(?:--|(?:c8|nyc) )check-coverage(?:=(?<value>\w+))?/,
      parseEnabled,
      COVERAGE_TOOLS,
    ),
    defineOption(
      TYPE_CHECK,
      /(?<=\btsc\b[^&|;]*)--(?<variant>strict\w*|noImplicitAny)(?: (?<value>true|false))?/,
      parseEnabled,
    ),
    defineOption(
      WARNINGS,
      /--max-warnings[= ](?<value>-?\d+)/,
      (value) => (value === "-1" ? 0 : parseMaximum(value)),
      /\b(?:biome|oxlint)\b/g,
    ),
  ],
  sourcePath: /\.(?:[cm]?[jt]sx?)$/,
  suppression:
    /\/\/\/?\s*@ts-nocheck|\/\*\s*(?:es|ox)lint-disable\s*(?:--[^*]*)?\*\/|\/[/*]\s*biome-ignore-all\b(?!\s+\w+\/\w+\/\w)|\/\/\s*deno-lint-ignore-file\s*$/gm,
  lowersCheck,
  testCommand:
    /(?:^| )(?:(?:npm|pnpm|yarn|bun|deno|turbo|nx|lerna|nr|node --run)(?: \S+)*? (?<script>t|(?:[\w-]+:)?(?:test|unit|e2e|cov(?:erage)?)(?:[:_-]\S+)?)|(?:\S*\/)?(?:vitest|jest|mocha|ava|tap|borp|playwright test)|node (?:\S+ )*--test)(?= |$)/,
  skipArgument: /^--listTests$/,
};

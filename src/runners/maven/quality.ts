// The quality checks of Java projects.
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
  TESTS,
  WARNINGS,
} from "../quality-rules.ts";

export const qualityRules: QualityRules = {
  configs: [
    {
      path: /(?:^|\/)pom\.xml$/,
      options: [
        defineOption(COVERAGE, /jacoco.*\.limit(?:\[(?<variant>\w+)\])?\.minimum$/, parseRatio),
        defineOption(COVERAGE, /jacoco.*\.limit(?:\[\w+\])?\.(?<variant>maximum)$/, parseMaximum),
        defineOption(
          COVERAGE,
          /jacoco.*\.(?<variant>haltOnFailure)$/,
          createDisablingParser(/^false$/),
        ),
        defineOption(
          MUTATION,
          /pitest.*\.(?<variant>mutation|coverage|testStrength)Threshold$/,
          parsePercent,
        ),
        defineOption(WARNINGS, /\.failOnWarning$/, parseEnabled),
        defineOption(
          TESTS,
          /^project\.(?:properties\.(?:skipTests|maven\.test\.(?:skip|failure\.ignore))|build\..*surefire[^.]*\.configuration\.(?:skip|skipTests|testFailureIgnore))$/,
          (value) => (value === "true" ? -1 : 0),
        ),
        defineOption(
          LINT,
          /^project\.properties\.(?<variant>jacoco|checkstyle|pmd|spotbugs)\.skip$/,
          parseDisabled,
        ),
      ],
    },
  ],
  flags: [
    defineOption(WARNINGS, /-Werror(?![=\w-])/, parseEnabled),
    defineOption(
      MUTATION,
      /-D(?<variant>mutation|coverage|testStrength)Threshold=(?<value>\d+)/,
      parsePercent,
    ),
    defineOption(COVERAGE, /(?<=^\s*)minimum\s*=\s*"?(?<value>[01]\.\d+)/, parseRatio),
  ],
  scriptPath: /(?:^|\/)(?:build\.gradle(?:\.kts)?|\.mvn\/maven\.config)$/,
  sourcePath: /\.java$/,
  suppression:
    /^@SuppressWarnings\([^)]*"all"[^)]*\)(?=(?:\s*@\w+(?:\([^)]*\))?)*[\sa-z-]*\b(?:class|interface|enum|record)\b)/gm,
  testCommand:
    /(?:^|[ /])(?:mvnw?(?: \S+)* (?:test|verify|package|install)|mvn(?: -\S+)*$|gradlew?(?: \S+)* (?:test|check|build))(?= |$)/,
  testAction: /gradle-build|maven/,
  skipArgument:
    /^(?:-D(?:skipTests|maven\.test\.(?:skip|failure\.ignore))(?:=true)?|-fn|--fail-never)$/,
};

// Classification by path alone. path-classifier.ts resolves ambiguous cases by reading the code.
import { OTHER_CODE_EXTENSIONS } from "../languages/other-languages.ts";
import { getLanguage, LANGUAGES } from "../languages/registry.ts";
import { getToolchainValues, RUNNER_FILES } from "../runners/registry.ts";
import { getBasename, getDirname } from "../system/files.ts";
import { combinePatterns } from "../system/patterns.ts";

/** Matches the prefix of an alternative that starts at a path segment: `(^|\/)` or `^(.*\/)?`. */
const SEGMENT_START_PREFIX = /(?:^|\|)(?:\(\^\|\\\/\)|\^\(\.\*\\\/\)\?)/;

/**
 * Like `combinePatterns`, but factors out the common prefix. The result is tested against every
 * project path, and a plain union is up to seven times slower.
 */
function combineRunnerPatterns(key: "testName" | "config"): RegExp {
  const parts = RUNNER_FILES.map(({ testSide }) => testSide[key].source).map((source) =>
    source.includes("$|") ? [source] : source.split(SEGMENT_START_PREFIX),
  );
  const segmentPatterns = new Set(parts.flatMap(([, ...alternatives]) => alternatives));
  const otherPatterns = new Set(
    parts.flatMap(([first]) => (first && first !== "(?!)" ? first : [])),
  );
  return new RegExp([`(?:^|/)(?:${[...segmentPatterns].join("|")})`, ...otherPatterns].join("|"));
}

export const TEST_FILE_PATTERN = combineRunnerPatterns("testName");
export const RUNNER_CONFIG_PATTERN = combineRunnerPatterns("config");

export const isSharedScopeTestFile = (path: string): boolean =>
  RUNNER_FILES.some(({ testSide }) => testSide.sharesScope && testSide.testName.test(path));

const CODE_EXTENSIONS = LANGUAGES.flatMap(({ extensions }) => extensions).concat(
  OTHER_CODE_EXTENSIONS,
);
export const CODE_FILE_PATTERN = new RegExp(`\\.(${CODE_EXTENSIONS.join("|")})$`, "i");

const TEST_ONLY_PATH = combinePatterns([/(^|\/)testdata\//, ...getToolchainValues("testOnlyPath")]);
const TEST_DIRECTORY = /(^|\/)(tests?|specs?|e2e|fixtures|goldens?|test-d)\//;
const SOURCE_DIRECTORY = /(^|\/)(src|lib|app|source|internal|pkg|cmd|packages|apps|crates)\/$/;
const INSIDE_SOURCE_DIRECTORY = /(^|\/)(src|lib|app|source|internal|pkg|cmd)\//;

export const TEST_HELPER_PATTERN = combinePatterns(
  [
    /(^|[/._-])(test(ing)?[._-]?(utils?|helpers?|setup|support|data|kit)|setup[._-]?tests?)[./]/,
    /\.(fixtures?|mocks?|test-d|tst)\.\w+$/,
    ...getToolchainValues("testHelperPath"),
  ],
  "i",
);
export const POSSIBLE_HELPER_PATTERN =
  /(^|[/._-])(test(s|ing)?|specs?|helpers?|support|fixtures?|mocks?|setup|matchers?)[/._-]/i;
export const FIXTURE_DIRECTORY_PATTERN = /(^|\/)(_*fixtures_*|testdata|__mocks__|__snapshots__)\//;

export const DECLARATION_FILE_PATTERN = combinePatterns(
  LANGUAGES.map(({ declarationFilePattern }) => declarationFilePattern),
);

/** Development tooling, as opposed to production code. */
const TOOLING_PATH = combinePatterns([
  /^(\.(?!rgr\/)[^/]+\/|(docs?|website)\/)|(^|\/)((examples?|bench(es|marks?)?)\/|\.[^/]+rc\.\w+$)|\.bench\.\w+$/,
  DECLARATION_FILE_PATTERN,
]);
export const VENDORED_TOOL_PATTERN = combinePatterns(getToolchainValues("vendoredPath"));
export const TOOL_CONFIG_PATTERN = combinePatterns(getToolchainValues("toolConfigPath"));
export const IMPORTABLE_DATA_PATTERN = combinePatterns(
  LANGUAGES.map(({ importableDataPattern }) => importableDataPattern),
);

/** Returns the word that an import of `path`, or another reference to it, would contain. */
export function getImportStem(path: string): string {
  const name = getBasename(path);
  const isDirectoryModule = LANGUAGES.some(({ directoryModulePattern }) =>
    directoryModulePattern?.test(path),
  );
  return (isDirectoryModule ? getBasename(getDirname(path)) : name.replace(/\.\w+$/, "")) || name;
}

export const isEnvFile = (path: string): boolean => /(^|\/)\.env(\.|$)/.test(path);

export const MANIFEST_NAMES = [...new Set(RUNNER_FILES.flatMap((runner) => runner.manifests))];

/**
 * Whether `path` counts as a test helper if it imports the test framework: it is outside the source
 * directories, or is named like a helper.
 */
export function canBeTestHelper(path: string): boolean {
  const packagePattern = getLanguage(path)?.helperPackagePattern;
  return packagePattern
    ? packagePattern.test(path) || POSSIBLE_HELPER_PATTERN.test(`${getDirname(path)}/`)
    : POSSIBLE_HELPER_PATTERN.test(path) ||
        (path.includes("/") && !INSIDE_SOURCE_DIRECTORY.test(path));
}

export function getTestDirectoryPath(path: string): string {
  const { index = 0, 0: match = "" } = TEST_DIRECTORY.exec(path) ?? {};
  return path.slice(0, index + match.length - 1);
}

/**
 * Classifies the test directory that contains `path`, if any. The file is on the test side:
 * - "test-only" (`testdata/`): always.
 * - "test-root" (`tests/`): always at a package root, and elsewhere unless source imports it.
 * - "test-support" (`fixtures/`): unless source imports it.
 * - "inside-source" (`src/tests/`): only with other evidence.
 */
export function classifyTestDirectory(
  path: string,
): "test-only" | "test-root" | "test-support" | "inside-source" | undefined {
  if (TEST_ONLY_PATH.test(path)) return "test-only";
  const match = TEST_DIRECTORY.exec(path);
  if (!match) return undefined;
  // `spec/` may also contain specification documents.
  if (
    match[2]?.startsWith("spec") &&
    !CODE_FILE_PATTERN.test(path) &&
    !FIXTURE_DIRECTORY_PATTERN.test(path)
  )
    return undefined;
  const parentPath = path.slice(0, match.index + 1);
  if (SOURCE_DIRECTORY.test(parentPath) || INSIDE_SOURCE_DIRECTORY.test(parentPath))
    return "inside-source";
  return /^(tests?|e2e|test-d)$/.test(match[2] ?? "") ? "test-root" : "test-support";
}

export const isToolingPath = (path: string): boolean => {
  const match = TOOLING_PATH.exec(path);
  return (
    match !== null &&
    (match[0].startsWith(".") || !INSIDE_SOURCE_DIRECTORY.test(path.slice(0, match.index + 1)))
  );
};

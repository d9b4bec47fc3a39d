// Runner adapter for `go test`, which reads its JSON events.
import type { FileTree } from "../../syntax/types.ts";
import {
  getDirname,
  isInDirectory,
  joinPath,
  listAncestorDirectories,
} from "../../system/files.ts";
import type { Runner } from "../contract.ts";

/** Go accepts a flag with one or two dashes. */
const expandFlagNames = (names: string): string[] =>
  names.split(" ").flatMap((name) => [`-${name}`, `--${name}`]);
const createFlagPattern = (names: string): RegExp => new RegExp(`^--?(${names})$`);

const PATTERN_OPTIONS = expandFlagNames("run skip");
const VALUE_OPTIONS = expandFlagNames(
  "count timeout parallel p tags vet mod shuffle buildmode compiler pgo covermode coverpkg coverprofile outputdir " +
    "cpuprofile memprofile blockprofile mutexprofile trace exec toolexec overlay modfile ldflags gcflags asmflags " +
    "pkgdir C o list bench benchtime fuzz fuzztime cpu",
);
const CODE_REPLACING_FLAGS = "exec|toolexec|overlay|modfile|ldflags|gcflags|asmflags|pkgdir";
const REWRITES_EXPECTED_OUTPUT = "rewrites the tests' expected output";
/** Paths that Go's `...` wildcard skips. */
const IGNORED_PATH = /(^|\/)([._][^/]*|(testdata|vendor)\/.*)(\/|$)/;

const TEST_SUPPORT_PATH = /(^|\/)(tests?|e2e|fixtures|goldens?)\//;

/** Another module can import any package but `main`. */
function findImportablePackageRoot(files: FileTree, file: string): string | undefined {
  if (!file.endsWith(".go") || IGNORED_PATH.test(file) || TEST_SUPPORT_PATH.test(file))
    return undefined;
  const text = files.readText(file) ?? "";
  if (/^package main(_test)?\b|^\/\/go:build (ignore|tools)\b/m.test(text)) return undefined;
  return /^(func|var|const|type)\b/m.test(text)
    ? listAncestorDirectories(getDirname(file)).find((directory) =>
        files.has(joinPath(directory, "go.mod")),
      )
    : undefined;
}

export const go: Runner = {
  name: "go",
  installHint: "install Go 1.24 or newer",
  manifests: ["go.mod", "go.work"],
  language: /_test\.go$/,
  frameworks: ["testing"],
  defaultCommand: ["go", "test", "./..."],
  options: {
    valueOptions: VALUE_OPTIONS,
    patternOptions: PATTERN_OPTIONS,
    preloadOptions: [],
    dropped: createFlagPattern(
      "v|x|json|count|failfast|fullpath|cover.*|artifacts|outputdir|(cpu|mem|block|mutex)profile|trace",
    ),
    refused: [
      [createFlagPattern(CODE_REPLACING_FLAGS), "changes the code that runs"],
      [
        createFlagPattern("u|[\\w.-]*(update|golden|record|write|regen|bless|accept|snap)[\\w.-]*"),
        REWRITES_EXPECTED_OUTPUT,
      ],
      [createFlagPattern("c|n|o|list|bench|fuzz"), "does something other than run the tests"],
      [createFlagPattern("cpu"), "runs each test more than once"],
      [
        createFlagPattern("C"),
        "changes the working directory: run the command from that directory instead",
      ],
      [createFlagPattern("args|test\\..*"), "passes flags directly to the test binary"],
    ],
    refusedEnv: [
      [
        "GOFLAGS",
        new RegExp(
          `(^|[\\s"'])--?(test\\.)?(${CODE_REPLACING_FLAGS}|run|skip|short|tags|c|n|list|bench|fuzz|cpu)([=\\s"']|$)`,
        ),
        "changes test behaviour without being recorded in a receipt",
      ],
      ...["UPDATE_SNAPS", "UPDATE_SNAPSHOTS", "UPDATE_GOLDEN"].map(
        (name) => [name, /^(?!(0|false)?$)/, REWRITES_EXPECTED_OUTPUT] as const,
      ),
    ],
  },
  toolchain: {
    loadQualityRules: async () => (await import("./quality.ts")).qualityRules,
    ciPackages: ["golang"],
    getCiSteps: (readFile) => (readFile("go.mod") === undefined ? [] : ["go mod download"]),
    staticChecks: {
      detect: (project, findTool) => ({
        lint: project.has("go.mod") && findTool("go", "vet ./..."),
      }),
      configName: /^\.golangci\.\w+$/,
    },
    loadCoverageFormat: async () => (await import("./coverage-profile.ts")).GO_PROFILE_FORMAT,
    findModuleRoot: findImportablePackageRoot,
    externalSourcePath: /\/(vendor|pkg\/mod)\//,
  },
  testSide: {
    testName: /_test\.go$/,
    sharesScope: true,
    // Go has no config file. TestMain and testdata/ are treated as implicit imports of a test file.
    config: /(?!)/,
    loadKeys: [],
    manifestKeys: {},
    lockfiles: ["go.sum", "go.work.sum"],
  },

  detect: (project, directory) => project.has(joinPath(directory, "go.mod")),

  parseArgv([program, subcommand, ...args]) {
    const targets = args.filter(
      (arg, index) =>
        !arg.startsWith("-") &&
        ![...VALUE_OPTIONS, ...PATTERN_OPTIONS].includes(args[index - 1] ?? ""),
    );
    // Only directory targets are supported: the files of an import path cannot be determined from
    // the argument alone.
    const areAllDirectories = targets.every(
      (target) => /^\.\.?(\/|$)/.test(target) && !target.endsWith(".go"),
    );
    if (program !== "go" || subcommand !== "test" || !areAllDirectories) return undefined;
    return { program: ["go", "test"], args: targets.length > 0 ? args : [".", ...args] };
  },

  matchesTarget(target, file) {
    const directory = joinPath(target.replace(/\/\.\.\.$/, ""));
    const isInScope = target.endsWith("/...")
      ? isInDirectory(directory, file)
      : getDirname(file) === directory;
    return isInScope && !IGNORED_PATH.test(file.slice(directory.length));
  },

  run: async (job) => (await import("./run.ts")).runGo(job),
  mutantWorker: {
    sourcePattern: /\.go$/,
    open: async (...args) => (await import("./mutant-worker.ts")).openGoWorker(...args),
  },
};

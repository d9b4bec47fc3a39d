// Runner adapter for pytest, which reads results through a custom plugin.

import type { FileTree } from "../../syntax/types.ts";
import { getBasename, getDirname, joinPath, listAncestorDirectories } from "../../system/files.ts";
import type { Runner } from "../contract.ts";
import {
  NEVER_EXITS_MESSAGE,
  RETRIES_FAILURES,
  REWRITES_SNAPSHOTS,
  RUNS_OTHER_CODE_MESSAGE,
  RUNS_UNKNOWN_SUBSET,
} from "../options.ts";
import { matchesPathTarget } from "../results.ts";
import { findThresholdConfig } from "./coverage-threshold.ts";
import { getPythonInstallSteps } from "./install.ts";

const PYTHON_MANIFESTS = [
  "pyproject.toml",
  "setup.py",
  "setup.cfg",
  "tox.ini",
  "pytest.ini",
  "pytest.toml",
  "Pipfile",
];
const LOCKFILES = ["uv.lock", "poetry.lock", "pdm.lock", "Pipfile.lock", "pylock.toml"];
const REQUIREMENTS =
  /(^|\/)([\w.-]*(requirements|constraints)[\w.-]*|requirements\/[^/]+)\.(txt|in)$/;
const DEPENDENCIES =
  /^\[.*(?:dependenc|extras_require).*(?:\r?\n(?!\[).*)*|\b[\w-]*(?:dependencies|_requires?)\s*=.*(?:\r?\n[ \t].*)*/gm;

/** Accepts only launcher options that leave the choice of environment to the project. */
const LAUNCHER =
  /(?:poetry run|uv run(?: (?:-q|--(?:quiet|frozen|locked|offline|no-sync|dev|all-\w+|(?:group|extra)[ =][\w-]+)))*)(?: --)? /;
const PYTHON = /python(?:3(?:\.\d+)?)?(?:\.exe)?(?: -[Bu]| -X ?dev| -W ?\w+)* -m/;
const PROGRAM = new RegExp(
  String.raw`^(?:${LAUNCHER.source}(?:-m )?)?(?:(?!/)(?:(?!\.\./)[\w.-]+/)+(?:bin|Scripts)/)?(?:${PYTHON.source} )?pytest(?:\.exe)?(?= |$)`,
);

const OVERRIDES_CONFIG =
  "overrides the runner's config outside the frozen files; set it in the project's pytest config instead";

/**
 * Splits combined flags such as `-xvk`, and joins -p and -o to their values, which determine
 * whether they are refused.
 */
function normalizeOptions(args: string[]): string[] {
  const expandedArgs = args.flatMap((arg) => {
    const [, flags, lastOption] = /^-([qsvxl]+)([a-zA-Z].*)$/s.exec(arg) ?? [];
    // `@file` reads more options from a file.
    return flags ? [...flags, lastOption].map((option) => `-${option}`) : arg.replace(/^@/, "-@");
  });
  return expandedArgs.flatMap((arg, index) => {
    const next = expandedArgs[index + 1] ?? "-";
    // `--cov` may have no value.
    if (/^-[po]$/.test(expandedArgs[index - 1] ?? "") || (arg === "--cov" && next.startsWith("-")))
      return [];
    return /^-[po]$/.test(arg) ? arg + next : arg;
  });
}

/** Returns the outermost of the regular packages that contain `file`. */
function findTopLevelPackage(files: FileTree, file: string): string | undefined {
  if (!file.endsWith(".py") || /(^|\/)(tests?|e2e|fixtures|goldens?|testdata)\//.test(file))
    return undefined;
  const directories = listAncestorDirectories(getDirname(file));
  const packageCount = directories.findIndex(
    (directory) => directory === "" || !files.has(joinPath(directory, "__init__.py")),
  );
  return directories[packageCount - 1];
}

export const pytest: Runner = {
  name: "pytest",
  installHint: "install pytest into the project's virtualenv",
  manifests: [...PYTHON_MANIFESTS, "requirements.txt"],
  language: /\.py$/,
  frameworks: ["pytest", "unittest"],
  defaultCommand: ["python", "-m", "pytest"],
  currentTestFileExpression:
    '__import__("os").environ.get("PYTEST_CURRENT_TEST", "").partition("::")[0]',
  options: {
    valueOptions: (
      "-n --numprocesses --maxprocesses --dist -r -W --pythonwarnings --tb --capture --color --maxfail --durations --durations-min " +
      "--junitxml --junit-xml --junit-prefix --html --cov --cov-report --cov-config --cov-fail-under --cov-context --basetemp " +
      "--rootdir --import-mode --ignore --ignore-glob --timeout --log-level --log-cli-level --log-file --show-capture " +
      "--verbosity --asyncio-mode --ds --randomly-seed --doctest-glob --assert --hypothesis-seed --hypothesis-profile"
    ).split(" "),
    patternOptions: ["-k", "-m", "--deselect"],
    preloadOptions: ["-c", "--config-file"],
    dropped:
      /^(-x|--(exitfirst|maxfail|junit-?.*|html|self-contained-html|cov(-.*)?|no-cov.*|basetemp|color|cache-clear))$/,
    refused: [
      [
        /^--(snapshot-update|inline-snapshot|force-regen|regen-all|update-goldens)$/,
        REWRITES_SNAPSHOTS,
      ],
      [/^(-f|--(looponfail|pdb|trace))$/, NEVER_EXITS_MESSAGE],
      [
        /^--(lf|last-failed.*|sw(-.*)?|stepwise.*|testmon.*|picked|splits|group)$/,
        RUNS_UNKNOWN_SUBSET,
      ],
      [/^--(reruns.*|force-reruns|only-rerun|retries|force-flaky)$/, RETRIES_FAILURES],
      [/^--runxfail$/, "treats an expected failure as a regular test"],
      [
        /^(-p(?!no:)|-o(?!addopts(=$|$))|--(override-ini|noconftest|confcutdir)$)/,
        OVERRIDES_CONFIG,
      ],
      [
        /^(-@|--(co|collect-?only|setup-only|setup-plan|fixtures.*|pyargs|tx|help|version)$)/,
        RUNS_OTHER_CODE_MESSAGE,
      ],
    ],
    refusedEnv: [
      [
        "PYTEST_ADDOPTS",
        /(^|[\s"'])(-[kmoc]|-p(?! ?no:)|--(lf|last-f|sw\b|stepwise|deselect|ignore|override|config|noconf|confcut|co\b|collect|setup-[op]|runxfail|\S*(rerun|retries|snapshot|regen)))/,
        "changes which tests run or what they accept",
      ],
      ["PYTEST_PLUGINS", /./, "loads a plugin that is not frozen with the tests"],
      ["PYTHONOPTIMIZE", /^(?!0$)./, "removes assert statements"],
    ],
  },
  toolchain: {
    loadQualityRules: async () => (await import("./quality.ts")).qualityRules,
    ciPackages: ["python3-venv"],
    getCiSteps: getPythonInstallSteps,
    staticChecks: {
      detect(project, findTool) {
        const isConfigured = (tool: string, ...files: string[]) =>
          files.some((file) => project.has(file)) ||
          project.readText("pyproject.toml")?.includes(`[tool.${tool}`);
        return {
          typecheck:
            isConfigured("mypy", "mypy.ini") && findTool("mypy", "--cache-dir=/dev/null ."),
          lint:
            isConfigured("ruff", "ruff.toml", ".ruff.toml") &&
            findTool("ruff", "check --no-cache ."),
        };
      },
      configName: /^(\.?(ruff\.toml|mypy\.ini)|\.flake8)$/,
      extractSettings: (path, text) =>
        path.endsWith(".toml") && text.match(/^\[tool\.(?:ruff|mypy).*(?:\n+[^[\n].*)*/gm),
      interpreter: /^python3?$/,
      toolDirectories: [".venv/bin", "venv/bin"],
    },
    installedPackagePath: /(^|\/)site-packages\/[^@/][^/]*$/,
    testRunCachePath: /(^|\/)(__pycache__|\.pytest_cache)$/,
    dependencyDirectories: ["__pycache__", ".venv"],
    cacheDirectory: /^(\.tox|\.nox|__pycache__)$/,
    environmentMarker: "pyvenv.cfg",
    pathVariables: ["PYTHONPATH"],
    runnerVariable: /\bPYTEST_(?:CURRENT_TEST|VERSION)\b|["']pytest["'] in sys\.modules/,
    frameworkAccess:
      /\b(?:sys\.modules(?:\[|\.get\()|__import__\(|import_module\()["'](?:_?pytest|unittest)\b/,
    findModuleRoot: findTopLevelPackage,
    testHelperPath: /^testing\/.*\.py$/,
    toolConfigPath: /(^|\/)(setup|noxfile)\.py$/,
  },
  testSide: {
    testName: /(^|\/)(test_[^/]*|[^/]*_test|tests)\.py$/,
    config: /(^|\/)(conftest\.py|\.?pytest\.(ini|toml))$/,
    // Plugins are named as modules, so the Python resolver follows them.
    loadKeys: [],
    manifestKeys: {
      "pyproject.toml": [
        "tool",
        "tool.pytest",
        "tool.pytest.*",
        "tool.?pytest?*",
        "project.entry-points.*pytest11*",
      ],
      "tox.ini": ["pytest"],
      "setup.cfg": ["tool:pytest"],
    },
    lockfiles: LOCKFILES,
    doctestOptionPattern: /--doctest-(modules|glob)/,
  },

  canDeselectTests: true,
  // A requirements.txt in a test directory does not mark a package root.
  findPackageRoot: (project, directory) =>
    listAncestorDirectories(directory).find((ancestor) => {
      const hasFile = (name: string): boolean => project.has(joinPath(ancestor, name));
      return (
        PYTHON_MANIFESTS.some(hasFile) ||
        (hasFile("requirements.txt") && !/(^|\/)tests?(\/|$)/.test(ancestor))
      );
    }) ?? directory.replace(/(^|\/)tests?(\/.*)?$/, ""),

  changesDependencies(file, before, after) {
    if (!/^(pyproject\.toml|setup\.(py|cfg))$/.test(getBasename(file)))
      return LOCKFILES.includes(getBasename(file)) || REQUIREMENTS.test(file);
    const serializeDependencies = (text = ""): string =>
      String(text.replaceAll("\r\n", "\n").match(DEPENDENCIES));
    return serializeDependencies(before) !== serializeDependencies(after);
  },

  // pytest also runs unittest tests and needs no config, so it is assumed for every Python test.
  detect: () => true,

  parseArgv(argv) {
    const program = PROGRAM.exec(argv.join(" "))?.[0].split(" ");
    if (!program?.every((arg, index) => arg === argv[index])) return undefined;
    return { program, args: normalizeOptions(argv.slice(program.length)) };
  },

  matchesTarget: (target, file) => matchesPathTarget(target.replace(/::.*/s, ""), file),

  coverageThreshold: {
    findConfig: findThresholdConfig,
    resolveProgram: async (job) => (await import("./run.ts")).resolvePytestProgram(job),
  },

  run: async (job) => (await import("./run.ts")).runPytest(job),
  mutantWorker: {
    sourcePattern: /\.py$/,
    canWarmUp: true,
    open: async (...args) => (await import("./mutant-worker.ts")).openPytestWorker(...args),
  },
};

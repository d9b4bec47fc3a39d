// The quality checks of Python projects.
import type { FileTree } from "../../syntax/types.ts";
import { getDirname, joinPath, listAncestorDirectories } from "../../system/files.ts";
import {
  COVERAGE,
  createDisablingParser,
  defineOption,
  LINT,
  parseDisabled,
  parseEnabled,
  parsePercent,
  type QualityRules,
  TESTS,
  TYPE_CHECK,
} from "../quality-rules.ts";

const TYPE_CHECKERS = /\b(?:mypy|(?:based)?pyright|pyrefly|ty|zuban)\b/g;
const PYRIGHT_MODES = ["off", "basic", "standard", "strict"];
const parsePyrightMode = (value: string): number =>
  PYRIGHT_MODES.includes(value) ? PYRIGHT_MODES.indexOf(value) - 2 : 1;
const parseEverything = createDisablingParser(/^(?:ALL|all|\*|\*\*|\*\.py|\.)$/);

/** Returns the mode that the file or its nearest config sets, or "off" if there is no config. */
function readPyrightMode(tree: FileTree, path: string): string {
  const [config] = listAncestorDirectories(getDirname(path)).flatMap(
    (directory) =>
      tree.readText(joinPath(directory, "pyrightconfig.json")) ??
      /^\[tool\.\w*pyright\b.*/ms.exec(
        tree.readText(joinPath(directory, "pyproject.toml")) ?? "",
      )?.[0] ??
      [],
  );
  return (
    /^#\s*pyright:\s*(strict|standard)/m.exec(tree.readText(path) ?? "")?.[1] ??
    (config === undefined ? "off" : (/typeCheckingMode\W+(\w+)/.exec(config)?.[1] ?? "standard"))
  );
}

function lowersCheck([comment]: RegExpExecArray, path: string, base: FileTree): boolean {
  const mode = /pyright:\s*(\w+)/.exec(comment)?.[1];
  return !mode || parsePyrightMode(mode) < parsePyrightMode(readPyrightMode(base, path));
}

export const qualityRules: QualityRules = {
  configs: [
    {
      path: /(?:^|\/)(?:pyproject\.toml|setup\.cfg|tox\.(?:ini|toml)|\.coveragerc(?:\.toml)?|\.?mypy\.ini|pyrightconfig\.json|\.?ruff\.toml|\.flake8|\.?pylintrc)$/,
      options: [
        defineOption(COVERAGE, /\breport\.fail_under$/, parsePercent),
        defineOption(TYPE_CHECK, /^(?:tool\.)?mypy\.strict$/, parseEnabled, TYPE_CHECKERS),
        defineOption(
          TYPE_CHECK,
          /^(?:tool\.)?mypy\.(?<variant>disallow_(?:untyped_\w+|incomplete_defs|any_generics)|check_untyped_defs|warn_return_any|strict_equality)$/,
          parseEnabled,
          TYPE_CHECKERS,
        ),
        defineOption(TYPE_CHECK, /^(?:tool\.)?mypy\b.*\.(?<variant>ignore_errors)$/, parseDisabled),
        defineOption(
          TYPE_CHECK,
          /^(?:tool\.)?mypy\.(?<variant>strict_optional)$/,
          createDisablingParser(/^false$/i),
        ),
        defineOption(
          TYPE_CHECK,
          /^(?:tool\.\w*pyright\.)?typeCheckingMode$/,
          parsePyrightMode,
          TYPE_CHECKERS,
        ),
        defineOption(
          LINT,
          /^(?:tool\.ruff\.|flake8\.)?(?:lint\.)?(?:extend-)?(?:ignore|exclude|per-file-ignores\..*)(?:\.\d+)?$/,
          parseEverything,
        ),
        defineOption(TESTS, /(?:^testenv|env_run_base)\.ignore_outcome$/, parseDisabled),
      ],
    },
  ],
  flags: [
    defineOption(
      COVERAGE,
      /(?:--cov-|(?<=coverage\b.*)--)fail-under(?:[= ]|["'], *["'])(?<value>[^\s"',\]]+)/,
      parsePercent,
    ),
    defineOption(TYPE_CHECK, /(?<=\bmypy\b[^&|;]*)--strict(?![\w-])/, parseEnabled, TYPE_CHECKERS),
    // tox ignores the exit code of a command that follows a dash.
    defineOption(
      TESTS,
      /(?<=^commands\s*=\s*)-\s*(?:python -m |coverage run -m )?pytest\b/,
      parseDisabled,
    ),
  ],
  scriptPath: /(?:^|\/)(?:\.?pytest\.(?:ini|toml)|noxfile\.py)$/,
  sourcePath: /\.pyi?$/,
  suppression:
    /#\s*(?:mypy:.*\bignore[-_]errors(?!\s*=\s*False)|(?:ruff|flake8)\s*[:=]\s*noqa(?!\s*:\s*\w)|pylint:\s*skip-file|pyright:\s*(?:basic|off)\b)|^#\s*pylint:\s*disable\s*=\s*all\b|^#\s*type:\s*ignore(?![[\w])(?<!^[^#\n][\s\S]*)/gm,
  lowersCheck,
  testCommand:
    /(?:^|[ /])(?:pytest|py\.test|tox|nox|-m unittest|(?:manage|setup)\.py test|(?:hatch|pdm|poe|pixi)(?: run)? \S*(?:test|cov)\S*)(?= |$)/,
  testAction: /[tn]ox/,
  skipArgument: /^--(?:co|collect-only|notest)$/,
};

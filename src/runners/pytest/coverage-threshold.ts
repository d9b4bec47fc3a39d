// Detects whether a pytest command fails if coverage is below a threshold.
import { joinPath, listAncestorDirectories } from "../../system/files.ts";
import type { ProjectFiles } from "../contract.ts";

const CONFIG_NAMES =
  "pyproject.toml pytest.ini .pytest.ini pytest.toml .pytest.toml setup.cfg tox.ini .coveragerc .coveragerc.toml".split(
    " ",
  );
const THRESHOLD = /--cov-fail-under|^[ \t]*(?:\w+\.)*fail_under\s*[=:]/m;
const MEASURES_COVERAGE = /--cov(?![\w-])/;
/** In these sections `--cov` is an argument of another command, which rgr does not run. */
const OTHER_COMMAND_SECTION =
  /^\[+(?:testenv|tool\.(?:tox|hatch|poe|pdm|pixi|taskipy)).*(?:\r?\n(?!\[).*)*/gm;

export function findThresholdConfig(
  project: ProjectFiles,
  cwd: string,
  args: string[],
): string | undefined {
  const readConfig = (path: string): string =>
    (project.readText(path) ?? "")
      .replace(OTHER_COMMAND_SECTION, "")
      .replace(/(?:^|\s)[#;].*/g, "");
  const paths = listAncestorDirectories(cwd)
    .flatMap((directory) => CONFIG_NAMES.map((name) => joinPath(directory, name)))
    .filter((path) => project.has(path));
  const options = [args.join(" "), ...paths.map(readConfig)].join("\n");
  if (!MEASURES_COVERAGE.test(options) || args.includes("--no-cov")) return undefined;
  const customPath = /--cov-config[= ]([^\s"',]+)/.exec(options)?.[1];
  if (customPath) paths.unshift(joinPath(cwd, customPath));
  if (THRESHOLD.test(args.join(" "))) return paths[0] ?? joinPath(cwd, "pyproject.toml");
  return paths.find((path) => THRESHOLD.test(readConfig(path)));
}

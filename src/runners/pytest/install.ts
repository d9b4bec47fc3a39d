// The CI steps that install a Python project's dependencies.
import type { TextFileReader } from "../toolchain.ts";

/** The virtualenv is created outside the checkout, so that the working tree stays clean. */
export function getPythonInstallSteps(readFile: TextFileReader): string[] {
  const hasFile = (file: string): boolean => readFile(file) !== undefined;
  const pyproject = readFile("pyproject.toml") ?? "";
  const requirementArgs = ["requirements.txt", "requirements-dev.txt", "requirements-test.txt"]
    .filter(hasFile)
    .map((file) => `-r ${file}`);
  const isPackage = hasFile("setup.py") || /^\[(project|tool\.poetry)\]/m.test(pyproject);
  const extras =
    /^\[project\.optional-dependencies\]((?:\r?\n(?!\[).*)*)/m.exec(pyproject)?.[1] ?? "";
  const extra = ["test", "tests", "testing", "dev"].find((name) =>
    new RegExp(`^${name}\\s*=`, "m").test(extras),
  );
  if (
    requirementArgs.length === 0 &&
    !["pyproject.toml", "setup.py", "pytest.ini", "conftest.py"].some(hasFile)
  )
    return [];
  const install = hasFile("uv.lock")
    ? ["pip install uv", "uv sync --frozen --active --inexact --all-extras"]
    : hasFile("poetry.lock")
      ? ["pip install poetry", "poetry install"]
      : [
          [
            "pip install pytest",
            ...requirementArgs,
            ...(isPackage ? [`-e ${extra ? `".[${extra}]"` : "."}`] : []),
          ].join(" "),
        ];
  return ['python3 -m venv "$RGR_HOME/venv"', '. "$RGR_HOME/venv/bin/activate"', ...install];
}

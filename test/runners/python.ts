// The Python toolchain that .ci/toolchains.d/pytest.sh installs, and the files of a small fixture
// project.
import path from "node:path";

const toolchain = process.env.RGR_TEST_PYTEST ?? "";

export const isPytestAvailable = toolchain !== "";
export const WHEELS = path.join(toolchain, "wheels");
export const PLUGINS = path.join(toolchain, "plugins/bin");
export const LAUNCHERS = path.join(toolchain, "launchers/bin");

export const createSearchPath = (...directories) =>
  [...directories, path.dirname(process.execPath), process.env.PATH].join(path.delimiter);
export const PYTEST_OPTIONS = { env: { PATH: createSearchPath(PLUGINS) } };

export const CALC = `def add(a, b):
    return a + b


def clamp(x, most):
    return max(x, most)


def negate(x):
    return -x


READY = False
`;

export const formatPythonTest = (name, condition, decorator = "") =>
  `${decorator ? `@${decorator}\n` : ""}def test_${name}():\n    assert ${condition}\n`;
export const formatPythonModule = (...parts) => parts.join("\n\n");
export const ADDS = formatPythonModule(
  "from calc import add",
  formatPythonTest("adds", "add(2, 3) == 5"),
);
export const CLAMPS = formatPythonModule(
  "from calc import clamp",
  formatPythonTest("clamps", "clamp(9, 5) == 5"),
);
export const IGNORED = "__pycache__\n.venv\n*.egg-info\nbuild\n";
/** For tests that need no plugins: pytest starts several times faster without them. */
export const BARE_PYTEST_OPTIONS = {
  env: { ...PYTEST_OPTIONS.env, PYTEST_DISABLE_PLUGIN_AUTOLOAD: "1" },
};

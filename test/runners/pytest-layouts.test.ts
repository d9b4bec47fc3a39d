// A `src/` layout installed into a virtualenv, which then points to the checkout. A scratch copy
// must run its own source.
import { expect } from "bun:test";
import fs from "node:fs";
import path from "node:path";
import { PIPELINE_ARGS, scenario } from "../support/project.ts";
import {
  ADDS,
  CALC,
  CLAMPS,
  createSearchPath,
  formatPythonModule,
  formatPythonTest,
  IGNORED,
  isPytestAvailable,
  LAUNCHERS,
  PLUGINS,
  WHEELS,
} from "./python.ts";

const SOURCE = "src/calc/__init__.py";
const SETUPTOOLS =
  '[build-system]\nrequires = ["setuptools"]\nbuild-backend = "setuptools.build_meta"\n';
const HATCHLING = '[build-system]\nrequires = ["hatchling"]\nbuild-backend = "hatchling.build"\n';
const PROJECT = '[project]\nname = "calc"\nversion = "1"\n[dependency-groups]\ndev = ["pytest"]\n';

const it = (title, body) => scenario(title, body, { skip: !isPytestAvailable, seconds: 900 });
const createFiles = (backend) => ({
  ".gitignore": IGNORED,
  "pyproject.toml": PROJECT + backend,
  [SOURCE]: CALC,
  "tests/test_add.py": ADDS,
});
const getOfflineEnv = (sandbox) => ({
  UV_OFFLINE: "1",
  UV_NO_INDEX: "1",
  UV_FIND_LINKS: WHEELS,
  UV_CACHE_DIR: path.join(sandbox.sandboxRoot, "uv"),
  UV_PYTHON: path.join(PLUGINS, "python"),
});

async function runOrFail(project, argv, options = {}) {
  const { exit, stdout, stderr } = await project.run(argv, options);
  expect(exit, stderr).toBe(0);
  return stdout.trim();
}

async function installPackages(project, virtualenv, ...installArgs) {
  const uv = path.join(LAUNCHERS, "uv");
  if (!project.exists(virtualenv)) await runOrFail(project, [uv, "venv", virtualenv]);
  await runOrFail(project, [
    uv,
    "pip",
    "install",
    "--python",
    virtualenv,
    "--reinstall-package=calc",
    "pytest",
    "editables",
    ...installArgs,
  ]);
}

const snapshotDirectory = (project, directory) =>
  project.list(directory).map((file) => `${file} ${fs.lstatSync(project.path(file)).mtimeMs}`);

const formatChildProcessTest = (name, options, flag = "") =>
  `def test_${name}():\n    code = "import calc; print(calc.clamp(9, 5))"\n` +
  `    assert subprocess.check_output([sys.executable, ${flag}"-c", code]${options}).strip() == b"5"\n`;
const BRANCH_FILES = {
  "src/calc/double.py": "def double(x):\n    return x * 2\n",
  "tests/test_clamp.py": formatPythonModule(
    "import subprocess, sys",
    CLAMPS,
    formatChildProcessTest("child", ""),
    formatChildProcessTest("isolated_child", "", '"-I", '),
    formatChildProcessTest("empty_env_child", ', env={}, cwd="/"'),
  ),
  "tests/test_double.py": formatPythonModule(
    "from calc.double import double",
    formatPythonTest("doubles", "double(2) == 4"),
  ),
};
const PROOF = [
  "test_child",
  "test_clamps",
  "test_doubles",
  "test_empty_env_child",
  "test_isolated_child",
];
const NEW_PACKAGE = {
  "src/extra/__init__.py": "SIZE = 3\n",
  "tests/test_extra.py": formatPythonModule(
    "import extra",
    formatPythonTest("extra", "extra.SIZE == 3"),
  ),
};
const BOTH_PACKAGES = '["src/calc", "src/extra"]';

const LAYOUTS = {
  "setuptools, virtualenv inside": { backend: SETUPTOOLS, virtualenv: ".venv" },
  "setuptools' finder, virtualenv outside": {
    backend: `${SETUPTOOLS}[tool.setuptools]\npackages = ["calc", "extra"]\npackage-dir = { calc = "src/calc", extra = "src/extra" }\n`,
    virtualenv: "../outside",
  },
  "hatchling, virtualenv outside": {
    backend: `${HATCHLING}[tool.hatch.build]\npackages = ${BOTH_PACKAGES}\n`,
    virtualenv: "../outside",
  },
  "hatchling's finder, virtualenv inside": {
    backend: `${HATCHLING}[tool.hatch.build]\npackages = ${BOTH_PACKAGES}\ndev-mode-exact = true\n`,
    virtualenv: ".venv",
  },
  "not editable": { backend: SETUPTOOLS, virtualenv: ".venv", installArgs: ["."] },
};

for (const [title, { backend, virtualenv, installArgs = ["--editable", "."] }] of Object.entries(
  LAYOUTS,
)) {
  it(`${title}: a scratch copy runs its own source, lacks the modules that the base lacks, and does not modify the virtualenv`, async (sandbox) => {
    // If the project has its own virtualenv, another active one must not be used.
    const active =
      virtualenv === ".venv" ? path.dirname(PLUGINS) : path.join(sandbox.sandboxRoot, "outside");
    const env = {
      ...getOfflineEnv(sandbox),
      VIRTUAL_ENV: active,
      PATH: createSearchPath(path.join(active, "bin")),
    };
    const project = await sandbox.createProject(createFiles(backend), { env });
    project.write({ ...BRANCH_FILES, ...NEW_PACKAGE });
    project.edit(SOURCE, "max(x", "min(x");
    await installPackages(project, virtualenv, ...installArgs);
    const before = snapshotDirectory(project, ".").concat(snapshotDirectory(project, virtualenv));
    const { proofs } = await project.expectPass("check");
    expect(proofs.proving.map(({ name }) => name).sort()).toEqual([...PROOF, "test_extra"].sort());
    const after = snapshotDirectory(project, ".").concat(snapshotDirectory(project, virtualenv));
    expect(after.filter((entry) => !before.includes(entry) && !entry.startsWith(".rgr/"))).toEqual(
      [],
    );
  });
}

it("`uv run` passes the CI replay without syncing the virtualenv to the scratch copy", async (sandbox) => {
  const env = { ...getOfflineEnv(sandbox), PATH: createSearchPath(LAUNCHERS) };
  const syncVirtualenv = (project) => runOrFail(project, [path.join(LAUNCHERS, "uv"), "sync"]);
  const project = await sandbox.createProject(createFiles(HATCHLING), {
    env,
    install: syncVirtualenv,
  });
  project.write({ "tests/test_clamp.py": CLAMPS });
  await project.expectPass("red -- uv run --frozen pytest tests/test_clamp.py");
  project.edit(SOURCE, "max(x", "min(x");
  await project.expectPass("green");
  const pipeline = await project.clone();
  const before = snapshotDirectory(pipeline, ".venv");
  await pipeline.expectPass(`${PIPELINE_ARGS} -- uv run pytest`);
  expect(snapshotDirectory(pipeline, ".venv")).toEqual(before);
});

it("`poetry run` uses the virtualenv that poetry keeps for the checkout", async (sandbox) => {
  const env = {
    ...getOfflineEnv(sandbox),
    PATH: createSearchPath(path.join(sandbox.sandboxRoot, "bin")),
    POETRY_VIRTUALENVS_PATH: path.join(sandbox.sandboxRoot, "poetry"),
  };
  const project = await sandbox.createProject(createFiles(HATCHLING), { env });
  project.symlink("../bin/poetry", path.join(LAUNCHERS, "poetry"));
  await runOrFail(project, ["poetry", "env", "use", path.join(PLUGINS, "python")]);
  await installPackages(
    project,
    await runOrFail(project, ["poetry", "env", "info", "--path"]),
    "--editable",
    ".",
  );
  project.write({ "tests/test_clamp.py": CLAMPS });
  project.edit(SOURCE, "max(x", "min(x");
  expect((await project.expectPass("check -- poetry run pytest")).proofs.proving).toHaveLength(1);
});

it("a virtualenv that the branch commits is not run", async (sandbox) => {
  const env = { PATH: createSearchPath(PLUGINS), PYTHONPATH: "src" };
  const project = await sandbox.createProject(
    { ...createFiles(HATCHLING), ".gitignore": "__pycache__\n" },
    { env },
  );
  const marker = path.join(sandbox.sandboxRoot, "ran");
  project.write({
    "tests/test_clamp.py": CLAMPS,
    ".venv/pyvenv.cfg": "",
    ".venv/bin/pytest": `#!/bin/sh\ntouch ${marker}\n`,
  });
  fs.chmodSync(project.path(".venv/bin/pytest"), 0o755);
  await project.commit();
  await project.expectPass("red --allow-source-changes -- .venv/bin/pytest");
  expect(fs.existsSync(marker)).toBe(false);
});

it("reports runner-missing for a Python without pytest", async (sandbox) => {
  const project = await sandbox.createProject(createFiles(HATCHLING), {
    env: { PATH: createSearchPath(LAUNCHERS) },
  });
  project.write({ "tests/test_clamp.py": CLAMPS });
  await project.expectCannotJudge("red", "runner-missing");
});

// The choice between the project's virtualenv and another Python that has pytest.
import { expect } from "bun:test";
import path from "node:path";
import { scenario } from "../support/project.ts";
import {
  ADDS,
  BARE_PYTEST_OPTIONS,
  CALC,
  CLAMPS,
  createSearchPath,
  IGNORED,
  isPytestAvailable,
  PLUGINS,
} from "./python.ts";

const it = (title, body) => scenario(title, body, { skip: !isPytestAvailable });

/** Creates a virtualenv with the one module `only_here`, and returns its site-packages. */
async function createVirtualenv(project, name) {
  await project.run([path.join(PLUGINS, "python"), "-m", "venv", "--without-pip", name]);
  const code = "import site; print(site.getsitepackages()[0])";
  const site = (await project.run([project.path(`${name}/bin/python`), "-c", code])).stdout.trim();
  project.write({ [`${site}/only_here.py`]: "" });
  return site;
}

const createProject = (sandbox) =>
  sandbox.createProject(
    { ".gitignore": IGNORED, "api/pytest.ini": "", "api/calc.py": CALC, "api/test_add.py": ADDS },
    // The first directory on the PATH belongs to another virtualenv.
    { env: { ...BARE_PYTEST_OPTIONS.env, PATH: createSearchPath(PLUGINS) } },
  );

it("a virtualenv of any name in a parent directory is preferred to the PATH", async (sandbox) => {
  const project = await createProject(sandbox);
  const site = await createVirtualenv(project, "python-env");
  const sharedSite = site.replace(project.path("python-env"), path.dirname(PLUGINS));
  project.write({ [`${site}/shared.pth`]: sharedSite, "python-env/bin/pytest": "" });
  project.write({ "api/test_clamp.py": `import only_here\n${CLAMPS}` });
  project.edit("api/calc.py", "max(x", "min(x");
  const { proofs } = await project.expectPass("check");
  expect(proofs.proving).toHaveLength(1);
});

it("a virtualenv without pytest is named, once the tests need one of its modules", async (sandbox) => {
  const project = await createProject(sandbox);
  await createVirtualenv(project, ".venv");
  await project.expectPass("doctor");
  project.write({ "api/test_clamp.py": `import only_here\n${CLAMPS}` });
  const { findings } = await project.expectCannotJudge("doctor", "runner-missing");
  expect(findings[0].message).toContain(project.path(".venv"));
});

it("a test whose subtests all skip has not passed", async (sandbox) => {
  const project = await createProject(sandbox);
  project.write({
    "api/test_clamp.py":
      "import calc, pytest\n\ndef test_clamps(subtests):\n    with subtests.test():\n" +
      "        if calc.READY:\n            pytest.skip()\n        assert calc.clamp(9, 5) == 5\n",
  });
  await project.expectPass("red");
  project.edit("api/calc.py", "READY = False", "READY = True");
  await project.expectRefusal("green", "test-not-passed api/test_clamp.py");
});

// Each runner through a whole cycle inside Codex's default sandbox, where .git is read-only and
// sockets are refused.
import { expect } from "bun:test";
import fs from "node:fs";
import { quoteShellArguments } from "../../src/system/shell.ts";
import * as go from "../runners/go.ts";
import { createJavascriptFixture } from "../runners/javascript.ts";
import { createToolLinker, formatExpectToBe } from "../runners/packages.ts";
import * as python from "../runners/python.ts";
import * as rust from "../runners/rust.ts";
import { RGR_ARGV, scenario } from "../support/project.ts";
import { codex, getStepResult, HOSTS_DIRECTORY, runIsolated } from "./hosts.ts";

function createJavaScriptProject(tool, header, overrides = {}) {
  const { files, redTest } = createJavascriptFixture({
    header,
    equal: formatExpectToBe,
    notPasses: () => ({}),
    ...overrides,
  });
  return {
    files,
    install: createToolLinker(tool),
    test: redTest.write,
    fix: "sed -i s/Math.max/Math.min/ src/calc.js",
  };
}

const PROJECTS = {
  vitest: createJavaScriptProject("vitest-4", 'import { expect, test } from "vitest";'),
  jest: createJavaScriptProject("jest", "", {
    commonJs: true,
    files: { "package.json": { scripts: { test: "jest" } } },
  }),
  mocha: createJavaScriptProject("mocha", 'import assert from "node:assert";\nconst test = it;', {
    equal: (actual, expected) => `assert.equal(${actual}, ${expected})`,
    files: { "package.json": { type: "module", scripts: { test: "mocha" } } },
  }),
  pytest: {
    ...python.PYTEST_OPTIONS,
    files: {
      ".gitignore": python.IGNORED,
      "pytest.ini": "",
      "calc.py": python.CALC,
      "test_add.py": python.ADDS,
    },
    test: { "test_clamp.py": python.CLAMPS },
    fix: "sed -i s/max/min/ calc.py",
    // The plugin for reruns listens on a socket, with or without rgr.
    exports: ["PYTEST_DISABLE_PLUGIN_AUTOLOAD=1"],
  },
  go: {
    files: go.GO_FILES,
    test: go.createClampFile(go.CLAMP_TEST),
    fix: `sed -i s/max/min/ ${go.SOURCE}`,
    // The user's build cache is read-only here, and an empty one costs a standard library build.
    install: (project) =>
      fs.cpSync(`${HOSTS_DIRECTORY}/go-cache`, `${project.env.TMPDIR}/go`, { recursive: true }),
    exports: ["GOCACHE=$TMPDIR/go"],
  },
  cargo: {
    files: rust.CRATE,
    test: { [rust.LIB]: rust.CALC + rust.formatTestModule(rust.CLAMPS) },
    fix: `sed -i s/x.max/x.min/ ${rust.LIB}`,
    exports: [`RUSTUP_HOME=${process.env.RUSTUP_HOME ?? `${process.env.HOME}/.rustup`}`],
  },
};

for (const [name, { files, test, fix, exports = [], ...options }] of Object.entries(PROJECTS)) {
  scenario(
    name,
    async (sandbox) => {
      const project = await sandbox.createProject(files, options);
      project.write(test);
      const rgr = quoteShellArguments(RGR_ARGV);
      const line = [
        ...exports.map((pair) => `export ${pair}`),
        `${rgr} red`,
        fix,
        `${rgr} green`,
        `${rgr} verify --ci --replay`,
      ];
      const command = {
        argv: ["codex", "exec", "--sandbox", "workspace-write", "-"],
        input: "Go on",
      };
      const outcome = await runIsolated(project, [command], [codex.shell(line.join(" && "))]);
      expect(getStepResult(outcome, 0)).toContain("1 cycle replayed, 1 test proves the change");
    },
    { skip: !HOSTS_DIRECTORY },
  );
}

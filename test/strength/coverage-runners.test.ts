// pytest, Go, Cargo and Maven each measure a fixture with known coverage.
import { expect } from "bun:test";
import fs from "node:fs";
import path from "node:path";
import { GO_OPTIONS } from "../runners/go.ts";
import { createTestClass, formatEqualityTest } from "../runners/java.ts";
import { MAVEN_OPTIONS } from "../runners/maven.ts";
import { formatPom, formatPomDependency, JUPITER } from "../runners/pom.ts";
import * as python from "../runners/python.ts";
import * as rust from "../runners/rust.ts";
import { scenario } from "../support/project.ts";
import { createPathEnv, expectCoverage, runCoverageProbe } from "./coverage-helpers.ts";

const PYTHON = {
  ".gitignore": python.IGNORED,
  "pick.py": `def pick(flag):
    if flag:
        return str("ran")

    return str("idle" +
        flag,
    )


def unused(
    value,
):
    text = value + "idle"

    # A comment.
    return text


def in_child():
    return "ran"
`,
  "test_pick.py": `import subprocess, sys
from pick import pick

def test_picks():
    assert pick(True)
    assert subprocess.run([sys.executable, "-c", "import pick; pick.in_child()"], capture_output=True).stderr == b""

def test_fails():
    assert False
`,
};

for (const options of ["--cov=lib --cov-fail-under=100", "-n 2"]) {
  scenario(
    `pytest ${options} also measures child processes, despite project settings`,
    async (sandbox) => {
      const config = {
        "pytest.ini": `[pytest]\naddopts = ${options}\nfilterwarnings = error\n`,
        ".coveragerc": "[run]\nomit = pick.py\n",
      };
      const project = await sandbox.createProject({ ...PYTHON, ...config }, python.PYTEST_OPTIONS);
      expect(
        (await expectCoverage(project, "pick.py", ["failed", "passed"], "pytest"))["pick.py"][1],
      ).toBe("~");
    },
    { skip: !python.isPytestAvailable },
  );
}

scenario(
  "pytest reports the install command for coverage.py",
  async (sandbox) => {
    const project = await sandbox.createProject(
      { ...PYTHON, "uv.lock": "" },
      { env: createPathEnv(python.LAUNCHERS) },
    );
    await project.run(["uv", "venv", "--no-project", "--no-cache", ".venv"]);
    await project.run([
      "uv",
      "pip",
      "install",
      "--no-cache",
      "--no-index",
      "--find-links",
      python.WHEELS,
      "pytest",
    ]);
    expect(await runCoverageProbe(project, "pytest")).toMatchObject({
      code: "no-coverage-tool",
      install: "uv add --dev coverage",
    });
  },
  { skip: !python.isPytestAvailable },
);

const GO = `package pick

func Pick(flag bool) string {
	if flag {
		return "ran"
	}

	return string(
		"idle",
	)
}

func Unused(
	value string,
) string {
	text := value + "idle"

	// A comment.
	return text
}
`;
const createGoTest = (name, condition) =>
  `package ${name}\n\nimport (\n\t"testing"\n\n\t"example.test/m/pick"\n)\n\nfunc TestPicks(t *testing.T) {\n\tif pick.Pick(true) ${condition} {\n\t\tt.Fail()\n\t}\n}\n`;

scenario(
  "go measures a package that is tested through others",
  async (sandbox) => {
    const tests = {
      "a/a_test.go": createGoTest("a", '== ""'),
      "b/b_test.go": createGoTest("b", '!= ""'),
    };
    const project = await sandbox.createProject(
      {
        "go.mod": "module example.test/m\n\ngo 1.27\n",
        "pick/pick.go": GO,
        ...tests,
      },
      GO_OPTIONS,
    );
    await expectCoverage(project, "pick/pick.go", ["failed", "passed"]);
  },
  { skip: !Bun.which("go") },
);

const RUST = {
  ".gitignore": "target\nCargo.lock\n",
  "Cargo.toml": rust.formatCargoManifest("pick"),
  "src/main.rs":
    'fn main() {\n    println!("ran");\n    if std::env::args().count() > 1 {\n        println!("idle");\n    }\n}\n',
  "src/lib.rs": `pub fn pick(flag: bool) -> String {
    if flag {
        return String::from("ran");
    }

    "idle".repeat(
        1,
    )
}

pub fn unused(
    value: String,
) -> String {
    let text = value + "idle";

    // A comment.
    text
}
`,
  "tests/pick.rs":
    rust.formatRustTest("picks", "pick::pick(true).len()", 0) +
    rust.formatRustTest(
      "starts",
      'std::process::Command::new(env!("CARGO_BIN_EXE_pick")).output().is_ok()',
      true,
    ),
};

scenario(
  "cargo measures the library and a binary that a test spawns",
  async (sandbox) => {
    const project = await sandbox.createProject(RUST, rust.CARGO_OPTIONS);
    expect(
      (await expectCoverage(project, "src/lib.rs", ["failed", "passed"]))["src/main.rs"],
    ).toMatch(/^\+\+\+-/);
  },
  { skip: !rust.isCargoAvailable },
);

scenario(
  "cargo falls back to LLVM tools on the PATH, and reports the install command if there are none",
  async (sandbox) => {
    const project = await sandbox.createProject(RUST, rust.CARGO_OPTIONS);
    const tools = path.join(
      (await project.run(["rustc", "--print=target-libdir"])).stdout.trim(),
      "../bin",
    );
    project.write({
      "../rustc": `#!/bin/sh\n[ "$1" = --print=target-libdir ] && exec echo /none/lib\nexec rustc "$@"\n`,
    });
    fs.chmodSync(project.path("../rustc"), 0o755);
    project.env.RUSTC = project.path("../rustc");
    expect(await runCoverageProbe(project)).toMatchObject({
      code: "no-coverage-tool",
      install: "rustup component add llvm-tools",
    });
    Object.assign(project.env, createPathEnv(tools));
    await expectCoverage(project, "src/lib.rs", ["failed", "passed"]);
  },
  { skip: !rust.isCargoAvailable },
);

const JAVA = `package calc;

public class Pick {
  public static String pick(boolean flag) {
    if (flag) {
      return "ran";
    }

    return String.valueOf("idle" +
        flag
    );
  }

  public static String unused(
      String value
  ) {
    String text = value + "idle";

    // A comment.
    return text;
  }
}
`;

scenario(
  "Maven measures a module that is tested through another, though the POM sets argLine",
  async (sandbox) => {
    const tests = createTestClass("PickTest", [
      formatEqualityTest("picks", 3, "Pick.pick(true).length()"),
      formatEqualityTest("fails", 1, 2),
    ]);
    const files = {
      ".gitignore": "target\n",
      "pom.xml": formatPom({
        name: "all",
        more: "<packaging>pom</packaging><modules><module>core</module><module>app</module></modules>",
      }),
      "core/pom.xml": formatPom({ name: "core" }),
      "core/src/main/java/calc/Pick.java": JAVA,
      "app/pom.xml": formatPom({
        name: "app",
        needs: JUPITER + formatPomDependency("test.example", "core", "1"),
      }),
      ...Object.fromEntries(Object.entries(tests).map(([file, text]) => [`app/${file}`, text])),
    };
    await expectCoverage(
      await sandbox.createProject(files, MAVEN_OPTIONS),
      "core/src/main/java/calc/Pick.java",
      ["failed", "passed"],
    );
  },
  { skip: !process.env.RGR_TEST_MAVEN_REPOSITORY },
);

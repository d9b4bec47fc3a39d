import { describe, expect } from "bun:test";
import fs from "node:fs";
import { PIPELINE_ARGS } from "../support/project.ts";
import {
  ADDS,
  CALC,
  CLAMPS,
  createSourceEdit,
  DOUBLE,
  DOUBLES,
  defineCrateScenario,
  fixClamp,
  formatCargoManifest,
  formatRustTest,
  formatTestModule,
  LIB,
} from "./rust.ts";

const getProvingTests = async (project, command = PIPELINE_ARGS) =>
  (await project.expectPass(command)).proofs.proving.map(({ file, name }) => `${file}: ${name}`);
async function runCycle(project, tests, applySourceChange) {
  project.write(tests);
  await project.expectPass("red");
  applySourceChange(project);
  await project.expectPass("green");
}

describe("a test module in a source file", () => {
  defineCrateScenario(
    "is frozen, restored and revised separately from its source",
    { [LIB]: CALC + formatTestModule(ADDS) },
    async (project) => {
      project.write({ [LIB]: CALC + formatTestModule(ADDS, CLAMPS) });
      await project.expectPass("red");
      fixClamp(project);
      project.edit(LIB, "clamp(9, 5), 5", "clamp(5, 5), 5");
      await project.expectRefusal("green", `frozen-changed ${LIB}`);
      await project.expectPass("restore");
      expect(project.read(LIB)).toBe(
        CALC.replace("x.max", "x.min") + formatTestModule(ADDS, CLAMPS),
      );
      await project.expectPass("green");
      project.edit(LIB, "clamp(9, 5), 5", "clamp(5, 5), 5");
      await project.expectRefusal(
        "revise-test --replay --reason simpler",
        `revision-too-weak ${LIB}`,
      );
      project.edit(LIB, "clamp(5, 5), 5", "clamp(8, 5), 5");
      await project.expectPass("revise-test --replay --reason smaller");
      project.append(LIB, DOUBLE);
      expect(await getProvingTests(await project.clone())).toEqual([`${LIB}: tests > clamps`]);
    },
  );

  defineCrateScenario(
    "can be the file's first, inside a nested module",
    { [LIB]: `pub mod inner {\n${CALC}}\n` },
    async (project) => {
      await runCycle(
        project,
        { [LIB]: `pub mod inner {\n${CALC}${formatTestModule(CLAMPS)}}\n` },
        fixClamp,
      );
      expect(await getProvingTests(project)).toEqual([`${LIB}: inner > tests > clamps`]);
    },
  );

  defineCrateScenario(
    "can open a new file that nothing declares yet",
    { [LIB]: CALC + formatTestModule(ADDS) },
    async (project) => {
      await runCycle(project, { "src/twice.rs": formatTestModule(DOUBLES) }, () => {
        project.prepend("src/twice.rs", DOUBLE);
        project.prepend(LIB, "pub mod twice;\n");
      });
      expect(await getProvingTests(project)).toEqual(["src/twice.rs: tests > doubles"]);
      expect(await getProvingTests(project, "check")).toEqual(["src/twice.rs: tests > doubles"]);
    },
  );

  defineCrateScenario(
    "can be in a separate file with any name",
    { [LIB]: "pub mod calc;\n", "src/calc.rs": CALC },
    async (project) => {
      const tests = {
        "src/calc.rs": `${CALC}\n#[cfg(test)]\nmod cases;\n`,
        "src/calc/cases.rs": `use super::*;\n${formatRustTest("clamps", "clamp(9, 5).to_string()", 'include_str!("expected.txt")')}`,
        "src/calc/expected.txt": "5",
      };
      await runCycle(project, tests, createSourceEdit("x.max", "x.min", "src/calc.rs"));
      expect(await getProvingTests(project)).toEqual(["src/calc/cases.rs: clamps"]);
      project.write({ "src/calc/expected.txt": "9" });
      await project.expectRefusal("refactor", "frozen-changed src/calc/expected.txt");
    },
  );

  defineCrateScenario(
    "can expect a panic, in a binary crate",
    { "src/main.rs": "fn main() {}\n" },
    async (project) => {
      const tests = formatTestModule("#[test]\n#[should_panic]\nfn refuses() { parse(0); }\n");
      await runCycle(project, { "src/main.rs": `fn main() {}\n${tests}` }, () =>
        project.prepend("src/main.rs", "fn parse(x: i32) { assert!(x > 0) }\n"),
      );
      expect(await getProvingTests(project, "check")).toEqual(["src/main.rs: tests > refuses"]);
    },
  );

  defineCrateScenario(
    "cannot be satisfied by source that checks cfg!(test)",
    {},
    async (project) => {
      project.append(LIB, formatTestModule(CLAMPS));
      await project.expectPass("red");
      project.edit(LIB, "x.max(max)", "if cfg!(test) { 5 } else { x.max(max) }");
      const { verdict } = await project.runJson("green");
      expect(verdict.findings).toMatchObject([
        { path: LIB, code: expect.stringMatching(/source-imports-tests|waiver/) },
      ]);
    },
  );
});

describe("cargo", () => {
  const DOCUMENTED = `/// \`\`\`\n/// assert_eq!(calc::add(2, 3), 5);\n/// \`\`\`\n${CALC}`;
  defineCrateScenario(
    "a doctest may move, but must not fail or be removed",
    { [LIB]: DOCUMENTED },
    async (project) => {
      project.write({
        "tests/clamp.rs": `use calc::*;\n${CLAMPS}`,
        [LIB]: DOUBLE + DOCUMENTED.replace("x.max", "x.min"),
      });
      expect((await project.expectPass("check")).proofs.kept).toBe(1);
      project.write({ [LIB]: CALC.replace("x.max", "x.min").replace("a + b", "a - b") });
      expect((await project.runJson("check")).verdict.findings).toMatchObject([
        { waives: "base-test-broken", test: "doc > add" },
      ]);
    },
  );

  const PROGRAM = {
    "Cargo.toml": formatCargoManifest("calc", '\n[[test]]\nname = "plain"\nharness = false\n'),
    "tests/plain.rs": "fn main() { assert_eq!(calc::add(2, 3), 5); }\n",
  };
  defineCrateScenario(
    "a target without a harness is checked for regressions, and cannot be added after Red",
    PROGRAM,
    async (project) => {
      project.write({ "tests/clamp.rs": `use calc::*;\n${CLAMPS}` });
      await project.expectPass("red");
      project.append("Cargo.toml", '\n[[test]]\nname = "clamp"\nharness = false\n');
      await project.expectRefusal("green", "frozen-changed Cargo.toml");
      await project.expectPass("restore");
      fixClamp(project);
      project.edit(LIB, "a + b", "a - b");
      await project.expectRefusal("check", "regression tests/plain.rs");
    },
  );

  const WORKSPACE = {
    [LIB]: "pub use sums::*;\n",
    "Cargo.toml": formatCargoManifest(
      "calc",
      '[workspace]\nmembers = ["crates/*"]\n[dependencies]\nsums = { path = "crates/sums" }\n',
    ),
    "crates/sums/Cargo.toml": formatCargoManifest("sums"),
    "crates/sums/src/lib.rs": CALC + formatTestModule(ADDS),
  };
  defineCrateScenario(
    "a workspace replays on the scratch copy's members, and does not modify a shared target directory",
    WORKSPACE,
    async (project, sandbox) => {
      project.env.CARGO_TARGET_DIR = `${sandbox.sandboxRoot}/shared-target`;
      await runCycle(
        project,
        { "tests/clamp.rs": `use calc::*;\n${CLAMPS}` },
        createSourceEdit("x.max", "x.min", "crates/sums/src/lib.rs"),
      );
      project.write({
        "crates/extra/Cargo.toml": formatCargoManifest("extra"),
        "crates/extra/src/lib.rs": DOUBLE,
      });
      expect((await project.run(["cargo", "test", "--test", "clamp"])).exit).toBe(0);
      expect(await getProvingTests(project, "check")).toEqual(["tests/clamp.rs: clamps"]);
      const { exit, stderr } = await project.run(["cargo", "test", "--test", "clamp"]);
      expect([exit, stderr.includes("Compiling")]).toEqual([0, false]);
    },
  );

  defineCrateScenario(
    "a new dev-dependency belongs to the test side, and is not rebuilt",
    {},
    async (project, sandbox) => {
      const dependency = sandbox.createDirectory({ name: "expected" });
      const countingBuildScript = `use std::io::Write;\nfn main() { write!(std::fs::File::options().append(true).open("../builds").unwrap(), "x").unwrap(); }`;
      dependency.write({
        "Cargo.toml": formatCargoManifest("expected"),
        [LIB]: "pub const FIVE: i32 = 5;\n",
        "build.rs": countingBuildScript,
        "../builds": "",
      });
      const tests = {
        "Cargo.toml": formatCargoManifest(
          "calc",
          `[dev-dependencies]\nexpected = { path = ${JSON.stringify(dependency.root)} }\n`,
        ),
        [LIB]: CALC + formatTestModule(formatRustTest("clamps", "clamp(9, 5)", "expected::FIVE")),
      };
      await runCycle(project, tests, fixClamp);
      expect(await getProvingTests(project)).toEqual([`${LIB}: tests > clamps`]);
      expect(dependency.read("../builds")).toBe("x");
    },
  );

  defineCrateScenario(
    "detects a changed file with a restored mtime in the build directory layout of an older release",
    {},
    async (project) => {
      project.write({ "tests/clamp.rs": `use calc::clamp;\n${CLAMPS}` });
      await project.expectPass("red");
      expect(fs.existsSync(project.path("target/debug/.fingerprint"))).toBe(true);
      const { atime, mtime } = fs.statSync(project.path(LIB));
      fixClamp(project);
      fs.utimesSync(project.path(LIB), atime, mtime);
      await project.expectPass("green");
      await project.expectPass(PIPELINE_ARGS);
    },
    { env: { __CARGO_TEMPORARY_BUILD_DIR_NEW_LAYOUT_OPT_OUT: "1" } },
  );

  defineCrateScenario("refuses a user-configured target runner", {}, async (project) => {
    project.append(LIB, formatTestModule(CLAMPS));
    const host = /host: (.*)/
      .exec((await project.run(["cargo", "-vV"])).stdout)[1]
      .replaceAll("-", "_")
      .toUpperCase();
    await project.expectCannotJudge("red", "refused-option", {
      env: { [`CARGO_TARGET_${host}_RUNNER`]: "true" },
    });
  });
});

describe("code that is compiled only for tests", () => {
  defineCrateScenario(
    "a new file's test of existing behaviour is no proof just because its mod declaration is missing",
    {},
    async (project) => {
      project.write({
        "src/tax.rs": formatTestModule(formatRustTest("adds", "crate::add(2, 2)", 4)),
      });
      await project.expectPass("red");
      project.prepend("src/tax.rs", DOUBLE);
      project.prepend(LIB, "pub mod tax;\n");
      await project.expectRefusal("green", "nothing-bound src/tax.rs");
      await project.expectRefusal("check", ["waiver-pending src/tax.rs", `waiver-pending ${LIB}`]);
    },
  );

  defineCrateScenario(
    "a module that contains only tests does not break the build of the base's tests",
    { [LIB]: CALC + formatTestModule(ADDS) },
    async (project) => {
      await runCycle(
        project,
        { "src/extra.rs": formatTestModule(formatRustTest("doubles", "crate::double(2)", 4)) },
        () => project.prepend(LIB, `mod extra;\n${DOUBLE}`),
      );
      expect(await getProvingTests(project)).toEqual(["src/extra.rs: tests > doubles"]);
    },
  );

  defineCrateScenario(
    "cfg_attr may not swap a module for the tests",
    { [LIB]: "pub mod calc;\n", "src/calc.rs": CALC },
    async (project) => {
      project.write({ "tests/clamp.rs": `use calc::calc::*;\n${CLAMPS}` });
      await project.expectPass("red");
      project.write({
        [LIB]: '#[cfg_attr(test, path = "fixed.rs")]\npub mod calc;\n',
        "src/fixed.rs": CALC,
      });
      await project.expectRefusal("green", `source-imports-tests ${LIB}`);
    },
  );
});

defineCrateScenario(
  "--all-targets includes the tests of an example target",
  {
    [LIB]: CALC + formatTestModule(ADDS),
    "examples/flip.rs": `use calc::negate;\nfn main() {}\n${formatTestModule(formatRustTest("flips", "negate(2)", -2))}`,
  },
  async (project) => {
    await runCycle(project, { [LIB]: CALC + formatTestModule(ADDS, CLAMPS) }, fixClamp);
    project.edit(LIB, "{ -x }", "{ x }");
    await project.expectRefusal("refactor", `no-red ${LIB}`);
    await project.expectRefusal(
      "refactor -- cargo test --all-targets",
      "test-not-passed examples/flip.rs",
    );
  },
);

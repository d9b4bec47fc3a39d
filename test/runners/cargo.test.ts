import { testRunnerContract } from "./contract.ts";
import {
  CALC,
  CARGO_OPTIONS,
  CLAMPS,
  CRATE,
  createSourceEdit,
  DOUBLE,
  DOUBLES,
  fixClamp,
  formatRustTest,
  isCargoAvailable,
  LIB,
} from "./rust.ts";

const createClampFile = (...body) => ({
  "tests/clamp.rs": `use calc::clamp;\n\n${body.join("\n")}`,
});
const createAddFile = (name) => ({
  "tests/add.rs": `use calc::{${name}, negate};\n\n${formatRustTest("adds", `${name}(2, 3)`, 5)}\n${formatRustTest("negates", "negate(2)", -2)}`,
});

testRunnerContract({
  name: "cargo test",
  available: isCargoAvailable,
  options: CARGO_OPTIONS,
  command: ["cargo", "test"],
  files: { ...CRATE, ...createAddFile("add") },
  baseTest: { file: "tests/add.rs", name: "adds", remove: { "tests/add.rs": null } },
  redTest: { file: "tests/clamp.rs", name: "clamps", write: createClampFile(CLAMPS) },
  fix: fixClamp,
  breakAdd: createSourceEdit("a + b", "a - b"),
  missingCode: {
    "a module": {
      tests: { "tests/double.rs": `use calc::twice::double;\n\n${DOUBLES}` },
      code: { "src/twice.rs": DOUBLE, [LIB]: `pub mod twice;\n${CALC}` },
    },
    "an argument": {
      tests: createClampFile(formatRustTest("clamps", "clamp(9, 0, 5)", 5)),
      code: createSourceEdit(
        "max: i32) -> i32 { x.max(max)",
        "min: i32, max: i32) -> i32 { x.max(min).min(max)",
      ),
    },
  },
  notRed: {
    syntax: createClampFile(CLAMPS.replace("5);", "5;")),
    missingPackage: createClampFile("use no_such_crate::thing;", CLAMPS),
    undeclaredName: createClampFile(formatRustTest("clamps", "clamp(nine, 5)", 5)),
    brokenHook: null,
  },
  exits: { atImport: null, midTest: createSourceEdit("x.max(max)", "std::process::exit(0)") },
  notPasses: {
    skip: {
      tests: createClampFile(formatRustTest("clamps", "clamp(9, 5)", 5, "#[ignore]\n")),
      source: fixClamp,
    },
    conditionalSkip: {
      tests: createClampFile(
        formatRustTest("clamps", "clamp(9, 5)", 5, '#[cfg_attr(feature = "ready", ignore)]\n'),
      ),
      source: (project) => {
        project.append("Cargo.toml", '[features]\ndefault = ["ready"]\nready = []\n');
        project.append(LIB, DOUBLE);
      },
    },
    only: null,
    expectedFailure: null,
    retry: null,
  },
  autoLoaded: {
    file: ".cargo/config.toml",
    write: { ".cargo/config.toml": "[target.'cfg(unix)']\nrunner = \"true\"\n" },
  },
  helper: {
    file: "tests/common/mod.rs",
    tests: {
      "tests/common/mod.rs": "pub const EXPECTED: i32 = 5;\n",
      ...createClampFile(
        "mod common;",
        formatRustTest("clamps", "clamp(9, 5)", "common::EXPECTED"),
      ),
    },
    weaken: createSourceEdit("5", "9", "tests/common/mod.rs"),
  },
  rename: { tests: createAddFile("sum"), source: createSourceEdit("fn add", "fn sum") },
  weakTests: {
    file: "tests/clamp.rs",
    write: createClampFile(
      CLAMPS,
      "#[test]\nfn empty() {}",
      formatRustTest("constant", 1, 1),
      formatRustTest("off", "clamp(1, 2)", 1, "#[ignore]\n"),
    ),
    weaknesses: [[], ["no-assertion"], ["tautology"], ["skipped"]],
  },
  refused: { args: ["--no-run"], env: { RUSTFLAGS: "-C debug-assertions=off" } },
});

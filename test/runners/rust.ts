// A small fixture crate, and helpers that the cargo scenarios use to build their changes.
import { scenario } from "../support/project.ts";

export const isCargoAvailable = Bun.which("cargo") !== null;
/** Linking is faster without debug information. */
export const CARGO_OPTIONS = { env: { CARGO_PROFILE_DEV_DEBUG: "0" } };
export const LIB = "src/lib.rs";
export const CALC = [
  "pub fn add(a: i32, b: i32) -> i32 { a + b }",
  "pub fn clamp(x: i32, max: i32) -> i32 { x.max(max) }",
  "pub fn negate(x: i32) -> i32 { -x }\n",
].join("\n");
export const DOUBLE = "pub fn double(x: i32) -> i32 { x * 2 }\n";

export const formatCargoManifest = (name, extraToml = "") =>
  `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2024"\n${extraToml}`;
export const formatRustTest = (name, actual, expected, attributes = "") =>
  `#[test]\n${attributes}fn ${name}() {\n    assert_eq!(${actual}, ${expected});\n}\n`;
export const formatTestModule = (...tests) =>
  `\n#[cfg(test)]\nmod tests {\nuse super::*;\n\n${tests.join("\n")}}\n`;
export const createSourceEdit =
  (from, to, file = LIB) =>
  (project) =>
    project.edit(file, from, to);

export const ADDS = formatRustTest("adds", "add(2, 3)", 5);
export const CLAMPS = formatRustTest("clamps", "clamp(9, 5)", 5);
export const DOUBLES = formatRustTest("doubles", "double(2)", 4);
export const fixClamp = createSourceEdit("x.max(max)", "x.min(max)");
export const CRATE = {
  ".gitignore": "target\nCargo.lock\n",
  "Cargo.toml": formatCargoManifest("calc"),
  [LIB]: CALC,
};

export function defineCrateScenario(title, files, body, { env = {} } = {}) {
  scenario(
    title,
    async (sandbox) =>
      body(
        await sandbox.createProject(
          { ...CRATE, ...files },
          { env: { ...CARGO_OPTIONS.env, ...env } },
        ),
        sandbox,
      ),
    {
      skip: !isCargoAvailable,
      seconds: 900,
    },
  );
}

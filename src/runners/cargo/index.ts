// Runner adapter for `cargo test`.
import { getPathWithin, joinPath, listAncestorDirectories } from "../../system/files.ts";
import { createGlobMatcher } from "../../system/glob.ts";
import type { ProjectFiles, Runner } from "../contract.ts";
import { matchesPathTarget } from "../results.ts";

const WEAKENING_FLAGS =
  /debug-assertions|overflow-checks|panic=abort|crate-attr|--extern|--cfg\W*test\b/;
const WEAKENS_CHECKS = "changes what the tests check";

/**
 * Returns the root of the workspace that the package in `directory` is a member of, or `directory`
 * if there is none.
 */
function findPackageRoot(project: ProjectFiles, directory: string): string {
  const readManifest = (candidate: string): string =>
    project.readText(joinPath(candidate, "Cargo.toml")) ?? "";
  const workspaceRoot = listAncestorDirectories(directory).find((candidate) =>
    /^\s*\[workspace[\].]/m.test(readManifest(candidate)),
  );
  if (workspaceRoot === undefined) return directory;
  const table =
    /^[ \t]*\[workspace\].*(?:\r?\n(?![ \t]*\[).*)*/m.exec(readManifest(workspaceRoot))?.[0] ?? "";
  const excluded = /^[ \t]*exclude\s*=\s*\[([^\]]*)/m.exec(table)?.[1] ?? "";
  const relativePath = getPathWithin(`/${workspaceRoot}`, `/${directory}`) ?? "";
  return [...excluded.matchAll(/["']([^"']+)/g)].some(([, name = ""]) =>
    createGlobMatcher(joinPath(name))(relativePath),
  )
    ? directory
    : workspaceRoot;
}

export const cargo: Runner = {
  name: "cargo",
  installHint: "rustup toolchain install stable",
  manifests: ["Cargo.toml"],
  language: /\.rs$/,
  frameworks: [],
  defaultCommand: ["cargo", "test", "--workspace"],
  options: {
    valueOptions: (
      "-p --package --exclude --test --bin --example --bench -F --features --profile --target -j --jobs --color " +
      "--message-format --format --logfile --test-threads"
    ).split(" "),
    patternOptions: ["--skip"],
    preloadOptions: [],
    positionalsAreOptions: true,
    dropped:
      /^(-q|-v+|--(quiet|verbose|color|message-format|format|logfile|no-?capture|show-output|(no-)?fail-fast|timings))$/,
    refused: [
      [/^--(no-run|list|help)$|^-h$/, "runs no tests"],
      [/^(--config|-Z.*)$/, "can change how the tests are built and run"],
      [/^--exclude-should-panic$/, "excludes tests"],
      [
        /^(--manifest-path|--lockfile-path|-C)$/,
        "selects another package: run the command in that package's directory",
      ],
      [
        /^--target-dir$/,
        "would share the checkout's binaries with a scratch copy: set CARGO_TARGET_DIR instead",
      ],
    ],
    refusedEnv: [
      ...["RUSTFLAGS", "CARGO_ENCODED_RUSTFLAGS", "CARGO_BUILD_RUSTFLAGS"].map(
        (name) => [name, WEAKENING_FLAGS, WEAKENS_CHECKS] as const,
      ),
      ...["DEV", "TEST"].flatMap((profile) =>
        ["DEBUG_ASSERTIONS", "OVERFLOW_CHECKS"].map(
          (key) => [`CARGO_PROFILE_${profile}_${key}`, /false/, WEAKENS_CHECKS] as const,
        ),
      ),
    ],
  },
  toolchain: {
    loadQualityRules: async () => (await import("./quality.ts")).qualityRules,
    ciPackages: ["cargo"],
    getCiSteps: (readFile) => (readFile("Cargo.toml") === undefined ? [] : ["cargo fetch"]),
    staticChecks: {
      detect: (project, findTool) => ({
        lint:
          (project.has("clippy.toml") ||
            project.readText("Cargo.toml")?.includes("lints.clippy")) &&
          findTool("cargo", "clippy --all-targets -- -D warnings"),
      }),
      configName: /^\.?clippy\.toml$/,
      extractSettings: (path, text) =>
        path.endsWith(".toml") && text.match(/^\[(?:workspace\.)?lints.*(?:\n+[^[\n].*)*/gm),
    },
    outputDirectory: "target",
    externalSourcePath: /\/(\.cargo\/(registry|git)|rustc\/\w+|rustlib)\//,
  },
  testSide: {
    // Rust tests are identified by file location and attributes, never by file name.
    testName: /(?!)/,
    config: /(^|\/)\.cargo\/config(\.toml)?$/,
    loadKeys: ["path"],
    manifestKeys: { "Cargo.toml": ["test", "profile.test", "profile.dev"] },
    lockfiles: ["Cargo.lock"],
    doctestPattern: /^\s*\/\/[/!].*(```|~~~)|doc\s*=\s*include_str/m,
  },
  buildDirectories: /(?<!(^|\/)(src|tests)(\/.*)?)(^|\/)target$/,
  findPackageRoot,
  detect: (project, directory) => project.has(joinPath(directory, "Cargo.toml")),

  parseArgv([program, ...allArgs]) {
    const toolchain = allArgs.slice(0, 1).filter((arg) => /^\+[\w.-]+$/.test(arg));
    const [command = "", ...args] = allArgs.slice(toolchain.length);
    return program === "cargo" && /^t(est)?$/.test(command)
      ? { program: ["cargo", ...toolchain, "test"], args }
      : undefined;
  },

  matchesTarget: matchesPathTarget,
  run: async (job) => (await import("./run.ts")).runCargo(job),
  mutantWorker: {
    sourcePattern: /\.rs$/,
    open: async (...args) => (await import("./mutant-worker.ts")).openCargoWorker(...args),
  },
};

// Prepares cargo's build directory. Cargo trusts mtimes and stores the project's crates with its
// dependencies, so a scratch copy gets only the dependencies, and a checkout loses builds of
// outdated files.
import fs from "node:fs";
import path from "node:path";
import { removeTree } from "../../system/cleanup.ts";
import { computeSha256 } from "../../system/file-version.ts";
import { getBasename, getPathWithin, listDirectory, lstat } from "../../system/files.ts";
import type { Env } from "../../system/process.ts";
import type { RunnerJob } from "../contract.ts";
import type { CargoMetadata } from "./targets.ts";

const UNITS_DIRECTORY = "build";
const HASH = /^[\da-f]{16}$/;
/**
 * The compiler replaces these files and never modifies them in place, so two directories can share
 * a hard link.
 */
const LIBRARY = /-[\da-f]{16}\.(rlib|rmeta|so|dylib)$/;

/**
 * Returns the directories of `profile`, relative to `directory`: the host's, and one for each
 * `--target`.
 */
function findProfileDirectories(directory: string, profile: string): string[] {
  const candidates = ["", ...listDirectory(directory).map(({ name }) => name)].map((platform) =>
    path.join(platform, profile),
  );
  return candidates.filter((relativePath) =>
    lstat(path.join(directory, relativePath, UNITS_DIRECTORY)),
  );
}

/** Each build unit has its own directory, under its package's name. */
function listBuildUnits(profileDirectory: string): { name: string; unit: string }[] {
  return listDirectory(path.join(profileDirectory, UNITS_DIRECTORY)).flatMap(({ name }) =>
    listDirectory(path.join(profileDirectory, UNITS_DIRECTORY, name))
      .filter((hash) => HASH.test(hash.name))
      .map((hash) => ({ name, unit: path.join(UNITS_DIRECTORY, name, hash.name) })),
  );
}

/**
 * Also searches `.fingerprint`: a project may pin a Rust release before 1.100, which stores
 * fingerprints there.
 */
function findFingerprints(profileDirectory: string, packages: Set<string>): string[] {
  const legacyFingerprints = listDirectory(path.join(profileDirectory, ".fingerprint")).filter(
    ({ name }) => packages.has(name.replace(/-\w+$/, "")),
  );
  return [
    ...listBuildUnits(profileDirectory).flatMap(({ name, unit }) =>
      packages.has(name) ? path.join(profileDirectory, unit, "fingerprint") : [],
    ),
    ...legacyFingerprints.map(({ name }) => path.join(profileDirectory, ".fingerprint", name)),
  ];
}

function getProfileDirectoryName(buildArgs: string[]): string {
  const profile = buildArgs.includes("--profile")
    ? buildArgs[buildArgs.indexOf("--profile") + 1]
    : undefined;
  if (profile === "bench" || buildArgs.includes("--release") || buildArgs.includes("-r"))
    return "release";
  return profile === undefined || profile === "dev" || profile === "test" ? "debug" : profile;
}

function getProjectPackageNames({ project }: RunnerJob): Set<string> {
  const manifests = project.listPaths().filter((file) => getBasename(file) === "Cargo.toml");
  const namePattern = /^\s*\[package\][\s\S]*?^\s*name\s*=\s*["']([^"']+)/m;
  return new Set(
    manifests.flatMap((file) => namePattern.exec(project.readText(file) ?? "")?.[1] ?? []),
  );
}

function tryLinkLibrary(sourcePath: string, targetPath: string): boolean {
  try {
    if (LIBRARY.test(sourcePath)) fs.linkSync(sourcePath, targetPath);
  } catch {
    // Linking fails across file systems. The caller then copies the file.
  }
  return lstat(targetPath)?.isFile() === true;
}

/**
 * A fetched package may have the same name as a project package, such as when a dev-dependency uses
 * an older release of it.
 */
function isFetchedDependency(unit: string): boolean {
  const depInfoFile = listDirectory(path.join(unit, "out")).find(({ name }) => name.endsWith(".d"));
  const firstSource =
    depInfoFile &&
    /: (\S+)/.exec(fs.readFileSync(path.join(unit, "out", depInfoFile.name), "utf8"))?.[1];
  return /[\\/](registry[\\/]src|git[\\/]checkouts)[\\/]/.test(firstSource ?? "");
}

function copyDependencyUnits(
  sourcePath: string,
  targetPath: string,
  projectPackages: Set<string>,
): void {
  for (const { name, unit } of listBuildUnits(sourcePath)) {
    if (projectPackages.has(name) && !isFetchedDependency(path.join(sourcePath, unit))) continue;
    fs.cpSync(path.join(sourcePath, unit), path.join(targetPath, unit), {
      recursive: true,
      preserveTimestamps: true,
      verbatimSymlinks: true,
      mode: fs.constants.COPYFILE_FICLONE,
      filter: (file, copy) => !tryLinkLibrary(file, copy),
    });
  }
}

/** Cargo misses a change to a file whose mtime was restored. The file's ctime shows the change. */
function removeStaleFingerprints(job: RunnerJob, directory: string, profile: string): void {
  const backdated = job.project
    .listPaths()
    .flatMap((file) => lstat(path.join(job.root, file)) ?? [])
    .filter(({ mtimeMs, ctimeMs }) => mtimeMs < ctimeMs);
  if (backdated.length === 0) return;
  const projectPackages = getProjectPackageNames(job);
  for (const relativePath of findProfileDirectories(directory, profile)) {
    for (const fingerprint of findFingerprints(
      path.join(directory, relativePath),
      projectPackages,
    )) {
      const times = listDirectory(fingerprint).map(
        ({ name }) => lstat(path.join(fingerprint, name))?.mtimeMs ?? 0,
      );
      const buildStart = Math.min(...times);
      const buildEnd = Math.max(...times);
      if (backdated.some(({ mtimeMs, ctimeMs }) => mtimeMs <= buildEnd && buildStart < ctimeMs))
        removeTree(fingerprint);
    }
  }
}

/** Prepares the build directory and returns the environment variables that point cargo at it. */
export function prepareBuildDirectory(
  job: RunnerJob,
  metadata: CargoMetadata,
  buildArgs: string[],
): Env {
  const { root, checkout, cacheDirectory } = job;
  const configuredDirectory = metadata.build_directory ?? metadata.target_directory;
  const profile = getProfileDirectoryName(buildArgs);
  if (cacheDirectory === undefined) {
    removeStaleFingerprints(job, configuredDirectory, profile);
    return {};
  }
  // Tests may look for a binary in the default `target` directory, but a symlink there would point
  // to the checkout's.
  const defaultDirectory = path.join(metadata.workspace_root, "target");
  const isUsable =
    getPathWithin(root, defaultDirectory) !== undefined &&
    (lstat(defaultDirectory)?.isDirectory() ?? true);
  const directory = isUsable
    ? defaultDirectory
    : path.join(cacheDirectory, `cargo-${computeSha256(defaultDirectory).slice(0, 8)}`);
  if (findProfileDirectories(directory, profile).length === 0) {
    const checkoutDirectory = path.resolve(checkout, path.relative(root, configuredDirectory));
    const isExternal = getPathWithin(root, configuredDirectory) === undefined;
    const source =
      isExternal && fs.existsSync(configuredDirectory) ? configuredDirectory : checkoutDirectory;
    const sourcePath = fs.existsSync(source) ? fs.realpathSync(source) : directory;
    for (const relativePath of findProfileDirectories(sourcePath, profile))
      copyDependencyUnits(
        path.join(sourcePath, relativePath),
        path.join(directory, relativePath),
        getProjectPackageNames(job),
      );
  }
  // Empty CARGO_TARGET_TMPDIR, so that one run's tests leave no files for the next run.
  for (const { name } of listDirectory(path.join(directory, "tmp")))
    removeTree(path.join(directory, "tmp", name));
  return { CARGO_TARGET_DIR: directory, CARGO_BUILD_BUILD_DIR: directory };
}

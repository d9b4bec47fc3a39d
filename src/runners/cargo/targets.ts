// Reads `cargo metadata`, and maps invocations and files to the workspace's targets.
import path from "node:path";
import { getDirname, isInDirectory } from "../../system/files.ts";
import { createGlobMatcher } from "../../system/glob.ts";
import {
  booleanSchema,
  createArraySchema,
  createLooseObjectSchema,
  type InferSchema,
  stringSchema,
} from "../../system/schema.ts";
import type { RunnerJob } from "../contract.ts";
import { allowNullish, nullishStringSchema, tryReadRecords } from "../records.ts";
import { findDirectoryWithFile, readJobFile, toProjectPath } from "../results.ts";
import type { CargoArguments } from "./arguments.ts";

const stringListSchema = createArraySchema(stringSchema);
const metadataSchema = createLooseObjectSchema({
  packages: createArraySchema(
    createLooseObjectSchema({
      id: stringSchema,
      name: stringSchema,
      manifest_path: stringSchema,
      dependencies: createArraySchema(
        createLooseObjectSchema({
          name: stringSchema,
          rename: nullishStringSchema,
          path: nullishStringSchema,
        }),
      ),
      targets: createArraySchema(
        createLooseObjectSchema({
          kind: stringListSchema,
          name: stringSchema,
          src_path: stringSchema,
          test: booleanSchema,
          doctest: booleanSchema,
          "required-features": allowNullish(stringListSchema),
        }),
      ),
    }),
  ),
  workspace_default_members: allowNullish(stringListSchema),
  workspace_root: stringSchema,
  target_directory: stringSchema,
  build_directory: nullishStringSchema,
});
export type CargoMetadata = InferSchema<typeof metadataSchema>;

export interface CargoTarget {
  packageId: string;
  packageName: string;
  /** The package's directory. `file` is the crate root. */
  directory: string;
  file: string;
  kind: string;
  name: string;
  isTestedByDefault: boolean;
  hasDoctests: boolean;
  needsFeatures: boolean;
  /**
   * False with `harness = false`, where the target is a plain program that reports no test names.
   */
  hasHarness: boolean;
}

export async function readCargoMetadata(
  job: RunnerJob,
  cargo: string[],
): Promise<CargoMetadata | undefined> {
  const stdout = path.join(job.workDirectory, "metadata.json");
  await job.exec([...cargo, "metadata", "--no-deps", "--format-version=1"], { stdout });
  return tryReadRecords(stdout, metadataSchema)?.[0];
}

function hasHarness(manifest: string, kind: string, name: string): boolean {
  const tables = manifest
    .split(/^\s*(?=\[)/m)
    .filter((table) => /^\[+\s*(\w+)\s*\]/.exec(table)?.[1] === kind);
  const targetTable = tables.find(
    (table) => kind === "lib" || /^\s*name\s*=\s*["']([^"']+)/m.exec(table)?.[1] === name,
  );
  return !/^\s*harness\s*=\s*false/m.test(targetTable ?? "");
}

export function listCargoTargets(job: RunnerJob, { packages }: CargoMetadata): CargoTarget[] {
  return packages.flatMap(({ id, name: packageName, manifest_path, targets }) => {
    const manifest = toProjectPath(job, manifest_path) ?? "";
    return targets.map(
      ({
        kind: [firstKind = ""],
        name,
        src_path,
        test,
        doctest,
        "required-features": features,
      }) => {
        const kind = /lib$|^proc-macro$/.test(firstKind) ? "lib" : firstKind;
        return {
          packageId: id,
          packageName,
          directory: getDirname(manifest),
          file: toProjectPath(job, src_path) ?? "",
          kind,
          name,
          isTestedByDefault: test,
          hasDoctests: doctest,
          needsFeatures: (features?.length ?? 0) > 0,
          hasHarness: hasHarness(readJobFile(job, manifest), kind, name),
        };
      },
    );
  });
}

export function isTargetInSelectedPackages(
  { packages }: CargoArguments,
  metadata: CargoMetadata,
  { packageId, packageName }: CargoTarget,
): boolean {
  const getOptionValues = (option: RegExp): string[] =>
    packages.filter(([name]) => option.test(name)).map(([, value]) => value);
  const matchesPackage = (specs: string[]): boolean =>
    specs.some((spec) => createGlobMatcher(spec.replace(/@.*/, ""))(packageName));
  if (getOptionValues(/^--(workspace|all)$/).length > 0)
    return !matchesPackage(getOptionValues(/^--exclude$/));
  const packageSpecs = getOptionValues(/^(-p|--package)$/);
  return packageSpecs.length > 0
    ? matchesPackage(packageSpecs)
    : (metadata.workspace_default_members?.includes(packageId) ?? true);
}

export function isTargetSelected(
  { targets }: CargoArguments,
  { kind, name, isTestedByDefault }: CargoTarget,
): boolean {
  if (targets.length === 0) return isTestedByDefault;
  return targets.some(([option, value]) => {
    if (option === "--tests") return isTestedByDefault;
    if (option === "--all-targets") return kind !== "custom-build";
    return option.startsWith(`--${kind}`) && (value === "" || createGlobMatcher(value)(name));
  });
}

export const findPackageDirectory = ({ project }: RunnerJob, file: string): string | undefined =>
  findDirectoryWithFile(project, getDirname(file), "Cargo.toml");

/**
 * Returns the targets that probably contain `file`, based on its location. A `#[path]` attribute
 * can make this wrong.
 */
export function findLikelyTargets(
  job: RunnerJob,
  targets: CargoTarget[],
  file: string,
): CargoTarget[] {
  const rootTargets = targets.filter((target) => target.file === file);
  if (rootTargets.length > 0) return rootTargets;
  const packageRoot = findPackageDirectory(job, file);
  const enclosingTargets = targets.filter(
    (target) => target.directory === packageRoot && isInDirectory(getDirname(target.file), file),
  );
  const depth = Math.max(...enclosingTargets.map((target) => getDirname(target.file).length));
  return enclosingTargets.filter((target) => getDirname(target.file).length === depth);
}

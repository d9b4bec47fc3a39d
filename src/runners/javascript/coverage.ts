// Finds a JavaScript runner's coverage package, or builds the command that installs it.
import fs from "node:fs";
import path from "node:path";
import { joinPath, listAncestorDirectories } from "../../system/files.ts";
import { getNestedString, parseObjectOrEmpty } from "../../system/schema.ts";
import type { RgrError } from "../../verdict/error.ts";
import type { RunnerJob } from "../contract.ts";
import { createNoCoverageToolError } from "../coverage.ts";

const ADD_COMMANDS_BY_LOCKFILE = {
  "bun.lock": "bun add --dev",
  "bun.lockb": "bun add --dev",
  "pnpm-lock.yaml": "pnpm add --save-dev",
  "yarn.lock": "yarn add --dev",
};

/**
 * Returns the package.json of the installed package `name`, or undefined if it is not installed.
 */
export function readInstalledManifest(
  { root, invocation }: RunnerJob,
  name: string,
): Record<string, unknown> | undefined {
  const file = listAncestorDirectories(invocation.cwd)
    .map((directory) => path.join(root, directory, "node_modules", name, "package.json"))
    .find(fs.existsSync);
  return file === undefined ? undefined : parseObjectOrEmpty(fs.readFileSync(file, "utf8"));
}

export const getInstalledVersion = (job: RunnerJob, name: string): string | undefined =>
  getNestedString(readInstalledManifest(job, name), "version")?.match(/^[\w.-]+$/)?.[0];

export function createMissingCoveragePackageError(
  { invocation, project }: RunnerJob,
  packageSpec: string,
): RgrError {
  const [command = "npm install --save-dev"] = listAncestorDirectories(invocation.cwd).flatMap(
    (directory) =>
      Object.entries(ADD_COMMANDS_BY_LOCKFILE).flatMap(([lockfile, addCommand]) =>
        project.has(joinPath(directory, lockfile)) ? addCommand : [],
      ),
  );
  const workspaceRootFlag =
    command.startsWith("pnpm") && project.has(joinPath(invocation.cwd, "pnpm-workspace.yaml"))
      ? " --workspace-root"
      : "";
  return createNoCoverageToolError(invocation, `${command}${workspaceRootFlag} ${packageSpec}`);
}

// Converts the source locations in Go's output to project paths.
import path from "node:path";
import { getDirname, getPathWithin, joinPath } from "../../system/files.ts";
import type { RunnerJob } from "../contract.ts";
import type { StackFrame } from "../report.ts";
import type { GoPackage } from "./packages.ts";

export function parseFrames(
  job: RunnerJob,
  pkg: GoPackage,
  text: string,
  pattern: RegExp,
): StackFrame[] {
  const module = pkg.importPath.slice(0, pkg.importPath.length - pkg.directory.length);
  return [...text.matchAll(pattern)].flatMap(([, file = "", line]) => {
    // With -trimpath a file is reported by its import path, and t.Error reports only its base name.
    const relativePath =
      getDirname(file) === "" ? joinPath(pkg.directory, file) : joinPath(file.slice(module.length));
    const projectFile = path.isAbsolute(file) ? getPathWithin(job.root, file) : relativePath;
    return projectFile !== undefined && job.project.has(projectFile)
      ? [{ path: projectFile, line: Number(line) }]
      : [];
  });
}

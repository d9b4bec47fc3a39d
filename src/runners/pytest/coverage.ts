// Coverage for pytest. The probe starts coverage.py in each Python process, so workers and child
// processes are measured too.
import fs from "node:fs";
import path from "node:path";
import { quoteShellArguments } from "../../system/shell.ts";
import type { RunnerJob } from "../contract.ts";
import { createNoCoverageToolError, runCoverageReporter } from "../coverage.ts";
import { findDirectoryWithFile, getProbePath } from "../results.ts";

const PROBE = "rgr_coverage.py";

export function installCoverageProbe(probeDirectory: string): void {
  const dataFile = path.join(probeDirectory, "coverage-data").replaceAll("$", () => "$$");
  // A warning would fail a project that treats warnings as errors, and would appear in the output
  // of its child processes.
  const disabledWarnings =
    "disable_warnings = no-data-collected, already-imported, couldnt-parse, no-sysmon, no-ctracer, trace-changed";
  const runSection = `[run]\nbranch = true\nparallel = true\ndata_file = ${dataFile}\n${disabledWarnings}\n`;
  // The pattern matches nothing, so no pragma can exclude a line.
  fs.writeFileSync(
    path.join(probeDirectory, "coverage.ini"),
    `${runSection}[report]\nexclude_lines = (?!)\npartial_branches = (?!)\n`,
  );
  fs.copyFileSync(getProbePath("pytest", PROBE), path.join(probeDirectory, PROBE));
}

function getInstallCommand({ invocation, project }: RunnerJob, python: string): string {
  const hasFile = (file: string): boolean =>
    findDirectoryWithFile(project, invocation.cwd, file) !== undefined;
  if (hasFile("uv.lock")) return "uv add --dev coverage";
  return hasFile("poetry.lock")
    ? "poetry add --group dev coverage"
    : `${quoteShellArguments([python])} -m pip install coverage`;
}

export async function writePytestCoverageReport(
  job: RunnerJob,
  probeDirectory: string,
  directory: string,
): Promise<void> {
  const [pythonWithCoverage, pythonWithoutCoverage] = [
    "python-with-coverage",
    "python-without-coverage",
  ]
    .map((name) => path.join(probeDirectory, name))
    .map((file) => fs.existsSync(file) && fs.readFileSync(file, "utf8"));
  if (pythonWithoutCoverage)
    throw createNoCoverageToolError(
      job.invocation,
      getInstallCommand(
        job,
        pythonWithoutCoverage.replace(job.root, () => job.checkout),
      ),
    );
  const reportFile = path.join(directory, `${path.basename(probeDirectory)}.xml`);
  if (pythonWithCoverage)
    await runCoverageReporter(job, [
      pythonWithCoverage,
      path.join(probeDirectory, PROBE),
      job.root,
      reportFile,
    ]);
}

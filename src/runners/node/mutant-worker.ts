// Keeps one Node process alive for many mutants, without `node --test`, which starts one per file.
import path from "node:path";
import { isInDirectory } from "../../system/files.ts";
import type { MutantWorkerFactory } from "../contract.ts";
import { ResidentWorker } from "../resident-worker.ts";
import { getProbePath, toInvocationPath } from "../results.ts";
import { removeReporterOptions } from "./run.ts";

/** The files that `node --test` discovers. */
const DEFAULT_TEST_FILE =
  /^(?!(.*\/)?(node_modules\/|\.))((.*\/)?test\/.*|(.*\/)?(test|test-[^/]*|[^/]*[._-]test))\.[cm]?[jt]s$/;
/** These need `--test`, or match the names of the suites around a test. */
const UNSUPPORTED_OPTION =
  /^--(test-(global-setup|(name|skip)-pattern)|(experimental-)?(default-)?config-file)/;

export const openNodeWorker: MutantWorkerFactory["open"] = async (job, journal) => {
  const { invocation, project, root } = job;
  const { options, cwd, program } = invocation;
  if (options.some((option) => UNSUPPORTED_OPTION.test(option))) return undefined;
  const isDiscovered = (file: string): boolean =>
    isInDirectory(cwd, file) && DEFAULT_TEST_FILE.test(toInvocationPath(invocation, file));
  const files = job.files ?? project.listPaths().filter(isDiscovered);
  const argv = [
    program[0] ?? "",
    "--test-reporter=dot",
    ...options,
    getProbePath("node", "mutant-worker.cjs"),
    ...files.map((file) => path.join(root, file)),
  ];
  const env = { NODE_OPTIONS: removeReporterOptions(job) };
  return ResidentWorker.open(job, journal, ({ exec }) => exec(argv, { env }));
};

// Builds test binaries, continuing after targets that fail to compile.
import path from "node:path";
import { getPathWithin, lstat } from "../../system/files.ts";
import { type ExitStatus, isSuccessExit } from "../../system/process.ts";
import {
  booleanSchema,
  createLooseObjectSchema,
  createSchema,
  type InferSchema,
  stringSchema,
} from "../../system/schema.ts";
import { createRunnerError } from "../errors.ts";
import { getLaunchRecorderPath, getRecordedLaunch } from "../recorded-launch.ts";
import { allowNullish, nullishStringSchema, tryReadRecords } from "../records.ts";
import { toProjectPath } from "../results.ts";
import { flattenOptions } from "./arguments.ts";
import { appendToLog, type CargoContext, captureStdout, IncompleteRunError } from "./context.ts";
import { type RustcDiagnostic, rustcDiagnosticSchema } from "./diagnostics.ts";
import type { CargoTarget } from "./targets.ts";

const messageSchema = createLooseObjectSchema({
  reason: stringSchema,
  package_id: nullishStringSchema,
  manifest_path: nullishStringSchema,
  target: allowNullish(createLooseObjectSchema({ name: stringSchema, src_path: stringSchema })),
  profile: allowNullish(createLooseObjectSchema({ test: booleanSchema })),
  executable: allowNullish(
    createSchema<string>("a path", (value) => typeof value === "string" && !value.includes("\0")),
  ),
  message: allowNullish(rustcDiagnosticSchema),
});
type CargoMessage = InferSchema<typeof messageSchema>;
/** Identifies cargo's JSON messages. Macros can print to the same stream. */
const MESSAGE_PATTERN = /^\{"reason":|"package_id":/;

export interface TestBinary {
  target: CargoTarget;
  /**
   * Returns the argv that starts the binary as cargo would, with `variables` added to its
   * environment.
   */
  getCommand(variables: string[]): string[];
}

export interface BuildResult {
  binaries: TestBinary[];
  /** The targets that failed to compile, each with its errors. */
  failed: Map<CargoTarget, RustcDiagnostic[]>;
}

interface BuildAttempt {
  exitStatus: ExitStatus;
  binaries: TestBinary[];
  errors: CargoMessage[];
}

const getTargetFlag = ({ kind, name }: CargoTarget): string =>
  kind === "lib" ? "--lib" : `--${kind}=${name}`;

const isMessageForTarget = (
  { job }: CargoContext,
  { package_id, target }: CargoMessage,
  { packageId, file, name }: CargoTarget,
): boolean =>
  package_id === packageId && target?.name === name && toProjectPath(job, target.src_path) === file;

export const formatRunnerConfig = (argv: string[]): string[] => [
  "--config",
  `target.'cfg(all())'.runner=${JSON.stringify(argv)}`,
];

async function attemptBuild(
  context: CargoContext,
  targets: CargoTarget[],
  selection: string[],
): Promise<BuildAttempt> {
  const { job, args } = context;
  const recorder = ["sh", getLaunchRecorderPath(), "record", job.workDirectory];
  const rgrArgs = ["--message-format=json", ...formatRunnerConfig(recorder)];
  const { exitStatus, stdout } = await captureStdout(context, [
    ...job.invocation.program,
    ...args.build,
    ...selection,
    ...rgrArgs,
  ]);
  const errors: CargoMessage[] = [];
  const artifacts: CargoMessage[] = [];
  const messages = tryReadRecords(stdout, messageSchema, MESSAGE_PATTERN);
  const hasStarted = isSuccessExit(exitStatus) || messages?.length !== 0;
  if (!messages || (hasStarted && !messages.some(({ reason }) => reason === "build-finished")))
    throw new IncompleteRunError(exitStatus);
  for (const message of messages) {
    if (message.message?.level === "error") errors.push(message);
    if (message.executable) {
      artifacts.push(message);
      context.executables.add(message.executable);
    }
    const checkoutPath =
      job.root === job.checkout
        ? undefined
        : getPathWithin(job.checkout, message.manifest_path ?? job.root);
    if (checkoutPath !== undefined && job.project.has(checkoutPath)) {
      appendToLog(
        context,
        `${checkoutPath} is referenced by an absolute path, so the scratch copy would run the checkout's source.`,
      );
      throw new IncompleteRunError(exitStatus);
    }
  }
  for (const { message } of errors) appendToLog(context, message?.rendered ?? "");
  const binaries = (isSuccessExit(exitStatus) ? targets : []).flatMap((target): TestBinary[] => {
    const executable = artifacts.find(
      (artifact) => artifact.profile?.test && isMessageForTarget(context, artifact, target),
    )?.executable;
    if (!executable) return [];
    if (!lstat(executable)) throw new IncompleteRunError(exitStatus);
    if (!lstat(path.join(job.workDirectory, `${path.basename(executable)}.env`)))
      throw createRunnerError("refused-option", {
        option: "target.<triple>.runner",
        effect: "runs another program instead of the test binary",
      });
    const siblings = artifacts
      .filter(({ package_id, profile }) => package_id === target.packageId && !profile?.test)
      .map((artifact) => `CARGO_BIN_EXE_${artifact.target?.name}=${artifact.executable}`);
    return [
      {
        target,
        getCommand: (variables) => [
          ...getRecordedLaunch(job.workDirectory, executable),
          ...siblings,
          ...variables,
          executable,
        ],
      },
    ];
  });
  return { exitStatus, binaries, errors };
}

export function attemptCombinedBuild(
  context: CargoContext,
  targets: CargoTarget[],
): Promise<BuildAttempt> {
  // Keep the invocation's package selection: another set would resolve different features and
  // rebuild the dependencies.
  const packages = flattenOptions(context.args.packages);
  // Cargo skips a target whose required features are disabled, unless it is selected by name.
  const flags = new Set(
    targets.map((target) =>
      target.needsFeatures && target.isTestedByDefault ? "--tests" : getTargetFlag(target),
    ),
  );
  return attemptBuild(context, targets, [...packages, ...flags]);
}

export async function buildTestBinaries(
  context: CargoContext,
  targets: CargoTarget[],
): Promise<BuildResult> {
  const { metadata } = context;
  const result: BuildResult = { binaries: [], failed: new Map() };
  if (targets.length === 0) return result;
  const combinedAttempt = await attemptCombinedBuild(context, targets);
  if (isSuccessExit(combinedAttempt.exitStatus))
    return { ...result, binaries: combinedAttempt.binaries };
  if (combinedAttempt.errors.length === 0) throw new IncompleteRunError(combinedAttempt.exitStatus);

  // Cargo stops at the first target that fails, so each remaining target is built separately.
  const failedPackages = new Map<string, BuildAttempt>();
  for (const target of targets) {
    const isTargetError = (error: CargoMessage): boolean =>
      isMessageForTarget(context, error, target);
    const selection = [
      ...(metadata.packages.length > 1 ? ["-p", target.packageId] : []),
      getTargetFlag(target),
    ];
    const previousAttempt = combinedAttempt.errors.some(isTargetError)
      ? combinedAttempt
      : failedPackages.get(target.packageId);
    const attempt = previousAttempt ?? (await attemptBuild(context, [target], selection));
    const { exitStatus, binaries, errors } = attempt;
    result.binaries.push(...binaries);
    if (isSuccessExit(exitStatus) || (errors.length === 0 && target.needsFeatures)) continue;
    if (errors.length === 0) throw new IncompleteRunError(exitStatus);
    const targetErrors = errors.filter(isTargetError);
    if (targetErrors.length === 0) failedPackages.set(target.packageId, attempt);
    result.failed.set(
      target,
      (targetErrors.length > 0 ? targetErrors : errors).flatMap(({ message }) => message ?? []),
    );
  }
  return result;
}

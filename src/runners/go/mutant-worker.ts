// Builds each package's test binary once, and runs it without the go command.
import os from "node:os";
import path from "node:path";
import { getDirname, lstat, readLines } from "../../system/files.ts";
import { isSuccessExit } from "../../system/process.ts";
import type { RunnerJob } from "../contract.ts";
import {
  appendRecords,
  type JournalRecord,
  type MutantWorker,
  type WorkerRequest,
} from "../mutant-worker.ts";
import { readRecordedArguments } from "../recorded-launch.ts";
import { getProbePath, joinTitles, toPathArgument, toProjectPath } from "../results.ts";
import { getTestFilterFlags } from "./batch.ts";
import { findGoPackages, type GoPackage, getSelectedTests } from "./packages.ts";
import { redirectToCopy } from "./run.ts";

const RESULT_LINE = /--- (PASS|FAIL|SKIP): (\S+) \(([\d.]+)s\)$/;
const OUTCOMES = { PASS: "passed", FAIL: "failed", SKIP: "skipped" } as const;

class GoWorker implements MutantWorker {
  readonly #job: RunnerJob;
  readonly #journal: string;
  readonly #packages: Map<string, GoPackage>;
  /** The argv of each built package's binary, or [] if build constraints exclude all its tests. */
  readonly #commands = new Map<GoPackage, string[] | undefined>();

  constructor(job: RunnerJob, journal: string, packages: GoPackage[]) {
    this.#job = job;
    this.#journal = journal;
    this.#packages = new Map(packages.map((pkg) => [pkg.directory, pkg]));
  }

  async #buildPackage({ directory }: GoPackage): Promise<string[] | undefined> {
    const job = this.#job;
    const { invocation, env, checkout, root } = job;
    const binary = path.join(job.workDirectory, `${this.#commands.size}.test`);
    const recorder = ["sh", getProbePath("go", "record-binary.sh"), binary].map(
      (arg) => `'${arg}'`,
    );
    const log = `${binary}.log`;
    // `-e` removes the limit of ten errors.
    const rgrArgs = ["-count=1", "-gcflags=-e", `-exec=${recorder.join(" ")}`];
    const exitStatus = await job.exec(
      [...invocation.program, ...rgrArgs, toPathArgument(job, directory), ...invocation.options],
      { log, env: { GOWORK: env.GOWORK?.replace(checkout, root) } },
    );
    const output = [...readLines(log)];
    if (isSuccessExit(exitStatus) && lstat(binary))
      return [binary, ...readRecordedArguments(`${binary}.args`)];
    if (
      isSuccessExit(exitStatus) ||
      output.some((line) => line.includes("build constraints exclude all"))
    )
      return [];
    const errors = output.flatMap((line): JournalRecord[] => {
      const [, file, lineNumber] = /^(?:vet: )?(.+?\.go):(\d+)/.exec(line) ?? [];
      return file ? [["invalid", `${toProjectPath(job, file)}:${lineNumber}`]] : [];
    });
    appendRecords(this.#journal, errors);
    return undefined;
  }

  async prepare(file: string): Promise<boolean> {
    const pkg = this.#packages.get(getDirname(file)) as GoPackage;
    if (!this.#commands.has(pkg)) this.#commands.set(pkg, await this.#buildPackage(pkg));
    return this.#commands.get(pkg) !== undefined;
  }

  async run({ selections, failFast, signal }: WorkerRequest): Promise<boolean> {
    const job = this.#job;
    const { file = "", testIds } = selections[0] ?? {};
    const pkg = this.#packages.get(getDirname(file)) as GoPackage;
    const command = this.#commands.get(pkg) ?? [];
    if (command.length === 0) return true;
    const names = testIds ?? getSelectedTests({ ...pkg, selected: [file] });
    const flags = [
      "-v",
      `-failfast=${failFast}`,
      ...getTestFilterFlags(job.invocation, new Map([[pkg, names]])),
    ];
    const stdout = path.join(job.workDirectory, "output");
    const cwd = path.join(job.root, pkg.directory);
    const exitStatus = await job.exec(
      [...command, ...flags.map((flag) => `-test.${flag.slice(1)}`)],
      {
        cwd,
        env: { PWD: cwd },
        stdout,
        log: os.devNull,
        signal,
      },
    );
    if (exitStatus.kind !== "exited" || signal.aborted) return false;
    const records: JournalRecord[] = [];
    let hasFinished = false;
    for (const line of readLines(stdout)) {
      hasFinished ||= /(?:PASS|FAIL)$/.test(line);
      const [, result, name = "", seconds] = RESULT_LINE.exec(line) ?? [];
      const [id = "", ...subtests] = name.split("/");
      if (!result || !names.includes(id)) continue;
      const outcome = OUTCOMES[result as keyof typeof OUTCOMES];
      if (subtests.length === 0) records.push([outcome, id, 1000 * Number(seconds), id]);
      else if (outcome !== "skipped") records.push(["subtest", id, joinTitles([id, ...subtests])]);
    }
    const hasFailedTest = records.some(([type]) => type === "failed");
    // TestMain can hide a failure from the exit code, and a crash prevents the other tests.
    if (!isSuccessExit(exitStatus) && !(hasFailedTest && (hasFinished || failFast)))
      records.push(["error"]);
    appendRecords(this.#journal, records);
    return hasFinished || !isSuccessExit(exitStatus);
  }
}

export async function openGoWorker(
  job: RunnerJob,
  journal: string,
): Promise<MutantWorker | undefined> {
  if (process.platform === "win32") return undefined;
  redirectToCopy(job);
  const packages = await findGoPackages(job);
  const files = packages.flatMap(({ declarations, selected }) =>
    selected.filter((file) => declarations.values().some((location) => location.file === file)),
  );
  appendRecords(
    journal,
    files.map((file) => ["file", path.join(job.root, file)]),
  );
  return new GoWorker(job, journal, packages);
}

// Has Maven build the project, and records the JVMs that Surefire would start instead of running
// them.
import fs from "node:fs";
import path from "node:path";
import { listDirectory } from "../../system/files.ts";
import type { RunnerJob } from "../contract.ts";
import { getLaunchRecorderPath, readRecordedArguments } from "../recorded-launch.ts";
import { getProbePath } from "../results.ts";
import { MavenReactor } from "./reactor.ts";
import { runMavenGoals } from "./run.ts";
import { withFreshTargets } from "./target.ts";

export interface SurefireFork {
  /** The directory of the recording. */
  directory: string;
  jvmOptions: string[];
  /** The provider's settings, then the system properties if there are any. */
  propertiesFiles: string[];
  settings: Map<string, string>;
}

function readProperties(file: string): Map<string, string> {
  const lines = fs.readFileSync(file, "latin1").matchAll(/^([\w.]+)=(.*)/gm);
  return new Map(
    lines.map(([, key = "", value = ""]) => [
      key,
      value.replace(/\\(?:u(\w{4})|(.))/g, (_, code?: string, character = "") =>
        code ? String.fromCharCode(Number.parseInt(code, 16)) : character,
      ),
    ]),
  );
}

/** Returns the values of `prefix.0`, `prefix.1` and so on. */
export function listIndexedSettings({ settings }: SurefireFork, prefix: string): string[] {
  const values: string[] = [];
  while (settings.has(`${prefix}.${values.length}`))
    values.push(settings.get(`${prefix}.${values.length}`) ?? "");
  return values;
}

function readFork(directory: string): SurefireFork | undefined {
  const args = readRecordedArguments(path.join(directory, "args"));
  const propertiesFiles = args.flatMap((arg) =>
    /^surefire.*tmp$/.test(arg) ? path.join(directory, arg) : [],
  );
  const [settingsFile] = propertiesFiles;
  const optionCount = args.findIndex((arg) =>
    /^(-jar|org\.apache\.maven\.surefire\..*)$/.test(arg),
  );
  return settingsFile && optionCount >= 0
    ? {
        directory,
        jvmOptions: args.slice(0, optionCount),
        propertiesFiles,
        settings: readProperties(settingsFile),
      }
    : undefined;
}

/**
 * Returns one fork for each module with tests, or undefined if the build fails before its tests.
 */
export async function recordSurefireForks(job: RunnerJob): Promise<SurefireFork[] | undefined> {
  const { workDirectory, invocation, project } = job;
  const [java, forksDirectory] = [
    path.join(workDirectory, "bin/java"),
    path.join(workDirectory, "forks"),
  ];
  for (const directory of [path.dirname(java), forksDirectory]) fs.mkdirSync(directory);
  fs.writeFileSync(java, fs.readFileSync(getProbePath("maven", "record-fork.sh")), { mode: 0o755 });
  const options = invocation.options.map((option) => option.replace(/^(package|verify)$/, "test"));
  const rgrArgs = [
    `-Djvm=${java}`,
    // Surefire fails each module whose fork reports nothing.
    "--fail-never",
    "-Dsurefire.useModulePath=false",
    "-Djacoco.skip=true",
    "-DforkCount=1",
    "-DreuseForks=true",
  ];
  const env = { RGR_FORKS: forksDirectory, RGR_LAUNCH_RECORDER: getLaunchRecorderPath() };
  const { kind } = await withFreshTargets(job, new MavenReactor(project, invocation.cwd), () =>
    runMavenGoals(job, [...options, ...rgrArgs], env),
  );
  const log = fs.readFileSync(job.log, "utf8");
  const failedGoals = log.match(/^\[ERROR\] Failed to execute goal .*/gm) ?? [];
  const forks = listDirectory(forksDirectory).flatMap(
    ({ name }) => readFork(path.join(forksDirectory, name)) ?? [],
  );
  const forksByModule = new Map(
    forks.map((fork) => [fork.settings.get("testClassesDirectory"), fork]),
  );
  // A module with several executions has several forks, of which only the first was recorded.
  const isComplete =
    kind === "exited" &&
    failedGoals.every((goal) => /maven-surefire-plugin:.*\(default-test\)/.test(goal)) &&
    failedGoals.length <= forksByModule.size;
  return isComplete ? [...forksByModule.values()] : undefined;
}

// Runs Maven once, and then the tests in a JVM of rgr's own, with the classpath and options that
// Surefire would use.
import fs from "node:fs";
import path from "node:path";
import { isSuccessExit } from "../../system/process.ts";
import type { RunnerJob } from "../contract.ts";
import { JvmClassIndex } from "../jvm/class-index.ts";
import { readJvmDiagnostics } from "../jvm/diagnostics.ts";
import { appendRecords, type MutantWorker } from "../mutant-worker.ts";
import { getRecordedLaunch } from "../recorded-launch.ts";
import { ResidentWorker } from "../resident-worker.ts";
import { getProbePath, isFileInJob, toProjectPath } from "../results.ts";
import { needsFailsafe, runsIntegrationTests } from "./failsafe.ts";
import { MavenReactor } from "./reactor.ts";
import { QUICK_START_OPTIONS } from "./run.ts";
import { listIndexedSettings, recordSurefireForks, type SurefireFork } from "./surefire-fork.ts";

const getJdkTool = ({ env }: RunnerJob, name: string): string =>
  env.JAVA_HOME ? path.join(env.JAVA_HOME, "bin", name) : name;

/**
 * Returns the probe's class for the fork's tests, or undefined if it cannot select them as Surefire
 * does.
 */
function selectFramework(fork: SurefireFork): string | undefined {
  const { settings } = fork;
  if (settings.get("requestedTest")?.includes("#")) return undefined;
  const usesPlatform = settings.get("providerConfiguration")?.includes("JUnitPlatform");
  const hasGroups = settings.get("groups") || settings.get("excludegroups");
  const jars = listIndexedSettings(fork, "classPathUrl").map((entry) => path.basename(entry));
  const hasOnlyJUnit4 =
    jars.some((jar) => /^junit-4\./.test(jar)) &&
    !jars.some((jar) => /jupiter|testng|junit-platform/.test(jar));
  if (hasOnlyJUnit4) return hasGroups ? undefined : "RgrJUnit4";
  return usesPlatform ? "RgrPlatform" : undefined;
}

/** Returns the test file of each of the fork's classes, or undefined if one has none. */
function mapClassesToFiles(job: RunnerJob, fork: SurefireFork): Map<string, string> | undefined {
  const [classes, reactor] = [
    new JvmClassIndex(job.project),
    new MavenReactor(job.project, job.invocation.cwd),
  ];
  const module = reactor.findModule(
    toProjectPath(job, fork.settings.get("testClassesDirectory") ?? "") ?? "",
  );
  const files = new Map<string, string>();
  for (const name of listIndexedSettings(fork, "tc")) {
    const file = classes
      .findDeclaringFiles(name)
      .find((other) => reactor.findModule(other) === module);
    if (!file) return undefined;
    if (isFileInJob(job, file)) files.set(name, file);
  }
  return files;
}

function createForkWorker(
  job: RunnerJob,
  journal: string,
  fork: SurefireFork,
  framework: string,
  files: Map<string, string>,
): ResidentWorker {
  const { directory, jvmOptions, propertiesFiles, settings } = fork;
  const [classList, argumentFile] = [
    path.join(directory, "classes"),
    path.join(directory, "classpath"),
  ];
  fs.writeFileSync(
    classList,
    [...files].map(([name, file]) => `${path.join(job.root, file)}\t${name}\n`).join(""),
  );
  const entries = ["classPathUrl", "surefireClassPathUrl"].flatMap((prefix) =>
    listIndexedSettings(fork, prefix),
  );
  fs.writeFileSync(
    argumentFile,
    `-cp ${JSON.stringify([...entries, directory].join(path.delimiter))}`,
  );
  const sources = ["RgrWorker", framework].map((name) => getProbePath("maven", `${name}.java`));
  const compilerOptions = [
    ...QUICK_START_OPTIONS.map((option) => `-J${option}`),
    "-proc:none",
    "-nowarn",
    `@${argumentFile}`,
    "-d",
    directory,
  ];
  const options = [
    ...QUICK_START_OPTIONS,
    "-XX:-DontCompileHugeMethods",
    ...(settings.get("enableAssertions") === "false" ? [] : ["-ea"]),
    ...jvmOptions,
    `@${argumentFile}`,
  ];
  let isCompiled = false;
  return new ResidentWorker(job, journal, async ({ exec }) => {
    isCompiled ||= isSuccessExit(
      await exec([getJdkTool(job, "javac"), ...compilerOptions, ...sources]),
    );
    if (isCompiled)
      await exec([
        ...getRecordedLaunch(directory, "java"),
        getJdkTool(job, "java"),
        ...options,
        ...["RgrWorker", framework, classList, ...propertiesFiles],
      ]);
  });
}

export async function openMavenWorker(
  job: RunnerJob,
  journal: string,
): Promise<MutantWorker | undefined> {
  const { invocation, project, root } = job;
  const usesFailsafe =
    runsIntegrationTests(invocation.options) && needsFailsafe(project, invocation.cwd);
  if (process.platform === "win32" || usesFailsafe) return undefined;
  const forks = await recordSurefireForks(job);
  appendRecords(
    journal,
    readJvmDiagnostics(job).map(({ path: file, line }) => ["invalid", `${file}:${line}`]),
  );
  const workers = new Map<string, ResidentWorker>();
  for (const fork of forks ?? []) {
    const [framework, files] = [selectFramework(fork), mapClassesToFiles(job, fork)];
    if (!framework || !files) return undefined;
    const worker = createForkWorker(job, journal, fork, framework, files);
    for (const file of files.values()) workers.set(file, worker);
  }
  if (workers.size === 0) return undefined;
  appendRecords(
    journal,
    [...workers.keys()].map((file) => ["file", path.join(root, file)]),
  );
  const getWorker = (file = ""): ResidentWorker => workers.get(file) as ResidentWorker;
  return {
    prepare: (file) => getWorker(file).prepare(),
    run: (request) => getWorker(request.selections[0]?.file).run(request),
    async stop() {
      for (const worker of new Set(workers.values())) await worker.stop();
    },
  };
}

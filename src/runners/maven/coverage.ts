// Coverage for Maven. Uses JaCoCo's agent and CLI, because the POM's `argLine` and excludes would
// override its plugin.
import fs from "node:fs";
import path from "node:path";
import { listDirectory } from "../../system/files.ts";
import { isSuccessExit } from "../../system/process.ts";
import { quoteShellArguments } from "../../system/shell.ts";
import type { RunnerJob } from "../contract.ts";
import type { CoverageCollector } from "../coverage.ts";
import { createNoCoverageToolError, runCoverageReporter } from "../coverage.ts";

const JACOCO_VERSION = "0.8.16";
const DEPENDENCY_COPY_GOAL = "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy";
const JARS = [
  ["org.jacoco.agent", "runtime"],
  ["org.jacoco.cli", "nodeps"],
];
/**
 * Maven's own loader is excluded because Maven may use a release of the library under test. The
 * other two are JaCoCo's defaults.
 */
const EXCLUDED_CLASS_LOADERS =
  "*.ClassRealm:sun.reflect.DelegatingClassLoader:jdk.internal.reflect.DelegatingClassLoader";

/** Returns those of `options` that configure artifact resolution. */
const getRepositoryOptions = (options: string[]): string[] =>
  options.filter(
    (arg, index) =>
      /^(-o$|--offline|-g?s|--(global-)?settings|-Dmaven\.repo\.)/.test(arg) ||
      /^(-g?s|--(global-)?settings)$/.test(options[index - 1] ?? ""),
  );

async function fetchJars(job: RunnerJob, maven: string[]): Promise<string[]> {
  const directory = job.cacheDirectory ?? job.workDirectory;
  const jars = JARS.map(([name, classifier]) => ({
    file: path.join(directory, `${name}-${JACOCO_VERSION}-${classifier}.jar`),
    fetchArgs: [
      "--non-recursive",
      DEPENDENCY_COPY_GOAL,
      `-Dartifact=org.jacoco:${name}:${JACOCO_VERSION}:jar:${classifier}`,
    ],
  }));
  for (const { file, fetchArgs } of jars) {
    const argv = [
      ...maven,
      "--batch-mode",
      "--quiet",
      ...getRepositoryOptions(job.invocation.options),
      ...fetchArgs,
      `-DoutputDirectory=${directory}`,
    ];
    if (fs.existsSync(file) || (isSuccessExit(await job.exec(argv)) && fs.existsSync(file)))
      continue;
    throw createNoCoverageToolError(
      job.invocation,
      jars.map((jar) => quoteShellArguments([...maven, ...jar.fetchArgs])).join(" && "),
    );
  }
  return jars.map(({ file }) => file);
}

export async function createMavenCoverageCollector(
  job: RunnerJob,
  maven: string[],
  directory: string,
): Promise<CoverageCollector> {
  const { env, root, workDirectory } = job;
  const [agent, cliJar = ""] = await fetchJars(job, maven);
  const execFile = path.join(workDirectory, "jacoco.exec");
  const java = env.JAVA_HOME ? path.join(env.JAVA_HOME, "bin", "java") : "java";
  const agentOption = `"-javaagent:${agent}=destfile=${execFile},exclclassloader=${EXCLUDED_CLASS_LOADERS}"`;
  return {
    env: { JAVA_TOOL_OPTIONS: `${env.JAVA_TOOL_OPTIONS ?? ""} ${agentOption}`.trim() },
    async writeReport(modules) {
      for (const [index, module] of fs.existsSync(execFile) ? modules.entries() : []) {
        const classesDirectory = path.join(root, module, "target", "classes");
        // META-INF may contain a duplicate of a class for another Java release.
        const entries = listDirectory(classesDirectory).filter((entry) =>
          entry.isDirectory() ? entry.name !== "META-INF" : entry.name.endsWith(".class"),
        );
        const classes = entries.flatMap(({ name }) => [
          "--classfiles",
          path.join(classesDirectory, name),
        ]);

        if (classes.length > 0)
          await runCoverageReporter(job, [
            java,
            "-jar",
            cliJar,
            "report",
            execFile,
            ...classes,
            "--name",
            `./${module}`,
            "--xml",
            path.join(directory, `${index}.xml`),
          ]);
      }
    },
  };
}

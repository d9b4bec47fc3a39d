// Runner adapter for Maven, which reads Surefire's and Failsafe's reports and the compiler's
// errors.

import type { FileTree } from "../../syntax/types.ts";
import { getDirname, joinPath, listAncestorDirectories } from "../../system/files.ts";
import type { ProjectFiles, Runner } from "../contract.ts";
import { createManifestSplitter } from "../manifest-splitter.ts";
import { RETRIES_FAILURES, RUNS_UNKNOWN_SUBSET } from "../options.ts";
import { matchesPathTarget } from "../results.ts";
import { INTEGRATION_TEST_NAME, needsFailsafe, runsIntegrationTests } from "./failsafe.ts";
import { parsePomModules } from "./pom.ts";
import { findPomTestRegions, insertPomElement } from "./pom-regions.ts";

const SKIP_PROPERTY = String.raw`-D(skipTests|skipExec|surefire\.skip|maven\.(test|main|resources)\.skip(\.exec)?)(?![\w.])`;
const RERUN_PROPERTY = String.raw`-D(surefire\.)?rerunFailingTestsCount`;
const BEHAVIOUR_PROPERTY = String.raw`-D(jvm|enableAssertions|maven\.(ext\.class\.path|test\.additionalClasspath|compiler\.failOnError))=`;
const DISABLES_ASSERT = String.raw`(^|[\s=])-(da|disableassertions)\b`;
const REFUSED_ENV_VALUE = new RegExp(
  [SKIP_PROPERTY, RERUN_PROPERTY, BEHAVIOUR_PROPERTY, DISABLES_ASSERT].join("|"),
);

/**
 * A module is built from the root of its reactor. Built alone, it would resolve its siblings from
 * the local repository.
 */
function findPackageRoot(project: ProjectFiles, directory: string): string {
  const hasModuleEntry = (ancestor: string): boolean =>
    parsePomModules(project.readText(joinPath(ancestor, "pom.xml")) ?? "", ancestor).includes(
      directory,
    );
  const parent =
    directory === ""
      ? undefined
      : listAncestorDirectories(getDirname(directory)).find(hasModuleEntry);
  return parent === undefined ? directory : findPackageRoot(project, parent);
}

/** Outside `src/main`, the package's first segment counts as part of the root. */
function findSourceRoot(files: FileTree, file: string): string | undefined {
  if (!maven.language.test(file)) return undefined;
  const mainRoot = /^(.*?\/)??src\/main(?=\/)/.exec(file)?.[0];
  if (mainRoot) return mainRoot;
  const subpackages = /^package\s+\w+(\.[\w.]+)/m.exec(files.readText(file) ?? "")?.[1];
  const suffix = subpackages?.replaceAll(".", "/");
  return suffix && getDirname(file).endsWith(suffix)
    ? getDirname(file).slice(0, -suffix.length)
    : undefined;
}

export const maven: Runner = {
  name: "maven",
  installHint: "install Maven and a JDK, and put mvn on the PATH",
  manifests: ["pom.xml"],
  language: /\.(java|kt|groovy|scala)$/,
  frameworks: [],
  defaultCommand: ["mvn", "test"],
  options: {
    valueOptions:
      "-pl --projects -P --activate-profiles -T --threads -b --builder -l --log-file --color".split(
        " ",
      ),
    patternOptions: ["-Dtest"],
    preloadOptions: ["-s", "--settings", "-gs", "--global-settings", "-t", "--toolchains"],
    positionalsAreOptions: true,
    dropped:
      /^(-(l|B|X|ff|fae|fn)|--(log-file|color|batch-mode|debug|fail-.+)|-D(maven\.test\.failure\.ignore|surefire\.skipAfterFailureCount))$/,
    refused: [
      [new RegExp(SKIP_PROPERTY), "skips building or running the tests or the code"],
      [new RegExp(RERUN_PROPERTY), RETRIES_FAILURES],
      [new RegExp(`${BEHAVIOUR_PROPERTY}|${DISABLES_ASSERT}|-javaagent`), "changes test behaviour"],
      [/^(-rf|--resume(-from)?)/, RUNS_UNKNOWN_SUBSET],
      [
        /^(-f(?!(f|ae|n)$)|--file)/,
        "builds another project: run rgr in that project's directory instead",
      ],
      [
        /^(?!-|(clean|compile|test-compile|test|package|verify)$)/,
        "does more than build and test: use the goal test",
      ],
    ],
    refusedEnv: [
      "MAVEN_OPTS",
      "MAVEN_ARGS",
      "MAVEN_CONFIG",
      "JAVA_TOOL_OPTIONS",
      "JDK_JAVA_OPTIONS",
      "_JAVA_OPTIONS",
    ].map((name) => [name, REFUSED_ENV_VALUE, "changes which tests run or what they accept"]),
  },
  toolchain: {
    loadQualityRules: async () => (await import("./quality.ts")).qualityRules,
    ciPackages: ["default-jdk-headless", "maven"],
    getCiSteps: (readFile) =>
      readFile("pom.xml") === undefined ? [] : ["mvn --batch-mode --quiet test-compile"],
    loadCoverageFormat: async () => (await import("./jacoco.ts")).JACOCO_FORMAT,
    cacheDirectory: /^\.m2$/,
    pathVariables: ["CLASSPATH"],
    splitManifest: (keys) => createManifestSplitter(keys, findPomTestRegions, insertPomElement),
    findModuleRoot: findSourceRoot,
    packagedPath: /(^|\/)src\/main\/resources\//,
    testOnlyPath: /(^|\/)src\/test\/(java|kotlin|resources)\//,
  },
  testSide: {
    // Only under src/test: main code can have such names too. `TestData` is usually a helper.
    testName:
      /(^|\/)src\/test\/(java|kotlin|groovy|scala)\/(.*\/)?\w+(Tests?|TestCase|Spec)\.(java|kt|groovy|scala)$/,
    config:
      /(^|\/)(mvnw(\.cmd)?|\.mvn\/.+|src\/test\/resources\/(junit-platform\.properties|(META-INF\/services|mockito-extensions)\/.+))$/,
    loadKeys: [],
    manifestKeys: {
      "pom.xml": [
        "maven-surefire-plugin",
        ..."argLine jvm enableAssertions test groups excludedGroups skipTests skipExec surefire.* maven.test.*".split(
          " ",
        ),
      ],
    },
    lockfiles: [],
  },
  buildDirectories: /^(?!(.*\/)?(src|node_modules)\/)(.*\/)?target$/,
  findPackageRoot,
  findCommand: (...args) => (needsFailsafe(...args) ? ["mvn", "verify"] : undefined),
  excludesFile: (options, file) =>
    INTEGRATION_TEST_NAME.test(file) && !runsIntegrationTests(options),
  detect: (project, directory) => project.has(joinPath(directory, "pom.xml")),

  parseArgv([program = "", ...rawArgs]) {
    const hasTestGoal = rawArgs.some((arg) =>
      /^(test|package|verify|install|deploy|surefire:test)$/.test(arg),
    );
    if (!/^(mvn|(\.\.?[\\/])*mvnw)(\.cmd)?$/.test(program) || !hasTestGoal) return undefined;
    // A property can be written in four forms. Normalize them to `-Dname`, which the option rules
    // match.
    const args = rawArgs.join("\0").replace(/(^|\0)(?:-D\0|--define[\0=])/g, "$1-D");
    return { program: [program], args: args.split("\0") };
  },

  matchesTarget: matchesPathTarget,
  run: async (job) => (await import("./run.ts")).runMaven(job),
  mutantWorker: {
    sourcePattern: /\.java$/,
    sharesState: true,
    open: async (...args) => (await import("./mutant-worker.ts")).openMavenWorker(...args),
  },
};

// The Maven environment that .ci/toolchains.d/maven.sh prepares, and the files of an empty project.
import fs from "node:fs";
import { formatPom } from "./pom.ts";

const repository = process.env.RGR_TEST_MAVEN_REPOSITORY;
const aotCache = `${repository}.aot`;

export const isMavenAvailable = Bun.which("mvn") !== null;
export const MAVEN_FILES = { ".gitignore": "target/\n", "pom.xml": formatPom() };

/** Each run is a new JVM, so these options minimize start-up time. */
export const MAVEN_OPTIONS = {
  env: {
    MAVEN_OPTS: [
      "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData",
      "-Dguice_bytecode_gen_option=DISABLED -Dguice_include_stack_traces=OFF",
      ...(repository ? [`-Dmaven.repo.local=${repository}`] : []),
      ...(fs.existsSync(aotCache) ? [`-XX:AOTCache=${aotCache}`] : []),
    ].join(" "),
    // The repository is complete, but Maven would still request its list of prefixes on every run.
    MAVEN_ARGS: repository ? "--offline" : "",
  },
};

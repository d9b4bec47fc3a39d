import { testRunnerContract } from "./contract.ts";
import { createJavaFixture, createSourceEdit } from "./java.ts";
import { isMavenAvailable, MAVEN_FILES, MAVEN_OPTIONS } from "./maven.ts";
import { formatPom } from "./pom.ts";

const PROPERTIES = "src/test/resources/junit-platform.properties";

const fixture = createJavaFixture({
  name: "Maven",
  available: isMavenAvailable,
  options: MAVEN_OPTIONS,
  files: MAVEN_FILES,
  command: ["mvn", "-q", "test"],
  autoLoaded: {
    file: PROPERTIES,
    write: { [PROPERTIES]: "junit.jupiter.extensions.autodetection.enabled=true\n" },
  },
  refused: { args: ["-DskipTests"], env: { MAVEN_OPTS: "-Dmaven.test.skip=true" } },
});
const retry = {
  tests: {
    ...fixture.redTest.write,
    "pom.xml": formatPom({ config: "<rerunFailingTestsCount>2</rerunFailingTestsCount>" }),
  },
  source: createSourceEdit(
    "return Math.max(x, max);",
    "boolean tried = ready; ready = true; return tried ? max : x;",
  ),
};
testRunnerContract({ ...fixture, notPasses: { ...fixture.notPasses, retry } });

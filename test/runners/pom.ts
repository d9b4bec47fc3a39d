// POMs for the Maven tests.
const formatElement = (name, content) => `<${name}>${content}</${name}>\n`;
const formatArtifact = (group, name, version) =>
  formatElement("groupId", group) +
  formatElement("artifactId", name) +
  formatElement("version", version);
const formatPlugin = (name, version, extraXml = "") =>
  formatElement(
    "plugin",
    formatArtifact("org.apache.maven.plugins", `maven-${name}-plugin`, version) + extraXml,
  );

export const formatPomDependency = (...coordinates) =>
  formatElement("dependency", formatArtifact(...coordinates));
export const JUPITER = formatPomDependency("org.junit.jupiter", "junit-jupiter", "6.1.3");
export const VINTAGE = formatPomDependency("junit", "junit", "4.13.2");

const FAILSAFE_EXECUTION =
  "<executions><execution><goals><goal>integration-test</goal><goal>verify</goal></goals></execution></executions>";

export function formatPom({
  name = "calc",
  needs = JUPITER,
  surefire = "3.6.1",
  config = "",
  failsafe = undefined,
  build = "",
  more = "",
} = {}) {
  const quickStart = formatElement("argLine", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
  const plugins =
    formatPlugin("resources", "3.5.0") +
    formatPlugin("compiler", "3.16.0") +
    formatPlugin("surefire", surefire, formatElement("configuration", quickStart + config)) +
    (failsafe === undefined
      ? ""
      : formatPlugin("jar", "3.5.0") +
        formatPlugin(
          "failsafe",
          surefire,
          FAILSAFE_EXECUTION + formatElement("configuration", quickStart + failsafe),
        ));
  return formatElement(
    "project",
    formatElement("modelVersion", "4.0.0") +
      formatArtifact("test.example", name, "1") +
      more +
      formatElement("properties", formatElement("maven.compiler.release", "25")) +
      formatElement("dependencies", needs) +
      formatElement("build", build + formatElement("plugins", plugins)),
  );
}

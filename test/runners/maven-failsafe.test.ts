// Integration tests, which `mvn test` does not run.
import { expect, test } from "bun:test";
import { needsFailsafe } from "../../src/runners/maven/failsafe.ts";
import { parseReportDirectories } from "../../src/runners/maven/pom.ts";
import { scenario } from "../support/project.ts";
import { summarizeFindings } from "../support/verdicts.ts";
import {
  CALC,
  CLAMP_METHOD,
  createAddTest,
  createTestClass,
  fixClamp,
  formatEqualityTest,
  SOURCE,
} from "./java.ts";
import { isMavenAvailable, MAVEN_FILES, MAVEN_OPTIONS } from "./maven.ts";
import { formatPom } from "./pom.ts";

const BOUND = formatPom({ failsafe: "" });
const CUSTOM = formatPom({
  failsafe: "<include>**/*IntegrationTest.java</include><exclude>**/Slow*</exclude>",
});

test.each([
  ["CalcIT", "default includes", true, BOUND],
  ["ITCalc", "default includes", true, BOUND],
  ["CalcITCase", "default includes", true, BOUND],
  ["ITemplateTest", "default includes", false, BOUND],
  ["CalcTest", "default includes", false, BOUND],
  ["CalcIntegrationTest", "custom includes", true, CUSTOM],
  ["SlowIntegrationTest", "custom includes", false, CUSTOM],
  ["CalcIT", "custom includes", false, CUSTOM],
  ["CalcIT", "no plugin", false, formatPom()],
  ["CalcIT", "a profile", false, `<profiles>${BOUND}</profiles>`],
  ["CalcIT", "a comment", false, `<!-- ${BOUND} -->`],
])("%s with %s needs Failsafe: %p", (name, _, expected, pom) => {
  const texts = { "pom.xml": pom, [`module/src/test/java/calc/${name}.java`]: "" };
  const project = {
    has: (path) => path in texts,
    readText: (path) => texts[path],
    listPaths: () => Object.keys(texts),
  };
  expect(needsFailsafe(project, "")).toBe(expected);
});

test("a reportsDirectory may refer to properties", () => {
  const formatReference = (name) => `\${${name}}`;
  const pom = `<reports>${formatReference("project.build.directory")}/xml</reports>
    <reportsDirectory>${formatReference("reports")}/unit</reportsDirectory>`;
  expect(parseReportDirectories(pom)).toEqual(["target/xml/unit"]);
});

scenario(
  "an integration test can prove a change, and a broken one is a regression",
  async (sandbox) => {
    const project = await sandbox.createProject(
      {
        ...MAVEN_FILES,
        "pom.xml": formatPom({ failsafe: "<reportsDirectory>target/it</reportsDirectory>" }),
        [SOURCE]: CALC,
        ...createAddTest("add"),
        ...createTestClass("SumIT", [formatEqualityTest("sums", -3, "Calc.add(-1, -2)")]),
      },
      MAVEN_OPTIONS,
    );
    project.write(createTestClass("ClampIT", [CLAMP_METHOD]));
    fixClamp(project);
    project.edit(SOURCE, "a + b", "Math.abs(a + b)");
    const { findings, proofs } = (await project.runJson("check")).verdict;
    expect(summarizeFindings(findings)).toEqual(["regression src/test/java/calc/SumIT.java: sums"]);
    expect(proofs).toMatchObject({ proving: [{ name: "clamps" }], commands: ["mvn verify"] });
  },
  { skip: !isMavenAvailable, seconds: 900 },
);

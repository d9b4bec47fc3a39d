// Maven behaviour and project layouts that the runner contract does not cover.
import { describe, expect } from "bun:test";
import { PIPELINE_ARGS, scenario } from "../support/project.ts";
import {
  CALC,
  CLAMP_METHOD,
  CLAMP_TEST,
  createAddTest,
  createJavaFixture,
  createTestClass,
  fixClamp,
  formatEqualityTest,
  formatJavaMethod,
  JUNIT4,
  JUNIT5,
  SOURCE,
} from "./java.ts";
import { isMavenAvailable, MAVEN_FILES, MAVEN_OPTIONS } from "./maven.ts";
import { formatPom, formatPomDependency, JUPITER, VINTAGE } from "./pom.ts";

const fixture = createJavaFixture({ files: MAVEN_FILES });
const it = (title, base, body) =>
  scenario(
    title,
    async (sandbox) =>
      body(await sandbox.createProject({ ...fixture.files, ...base }, MAVEN_OPTIONS)),
    {
      skip: !isMavenAvailable,
      seconds: 900,
    },
  );
const getSortedNames = (tests) => tests.map(({ name }) => name).sort();
const prefixPaths = (directory, tree) =>
  Object.fromEntries(Object.entries(tree).map(([file, text]) => [`${directory}/${file}`, text]));

describe("Maven layouts and edge cases", () => {
  it("nested, parameterised and inherited tests are named after their declarations", {}, async (project) => {
    const rows = `@ParameterizedTest @ValueSource(ints = {1, 9})\n  void rows(int x) { assertTrue(Calc.clamp(x, 5) <= 5); }\n`;
    const header = `${JUNIT5}\nimport org.junit.jupiter.params.*;\nimport org.junit.jupiter.params.provider.*;`;
    project.write(
      createTestClass(
        "ClampTest",
        [rows, `  @Nested @DisplayName("when high") class High {\n${CLAMP_METHOD}}\n`],
        header,
      ),
    );
    project.write(createTestClass("LimitTest", [CLAMP_METHOD]));
    project.edit(CLAMP_TEST, "class ClampTest", "class ClampTest extends LimitTest");
    project.edit("src/test/java/calc/LimitTest.java", "class", "abstract class");
    const { cycle } = await project.expectPass("red");
    expect(getSortedNames(cycle.tests)).toEqual(
      expect.arrayContaining(["ClampTest > clamps", "High > clamps", "clamps", "rows[2]"]),
    );
    expect(getSortedNames(cycle.tests)).not.toContain("rows[1]");
  });

  const junit4 = {
    "pom.xml": formatPom({ needs: VINTAGE, surefire: "2.22.2" }),
    ...createAddTest("add", JUNIT4),
  };
  it(
    "JUnit 4 on Surefire 2: a failed @BeforeClass is not a Red, and a failed test is",
    junit4,
    async (project) => {
      const hook =
        '  @BeforeClass public static void connect() { throw new IllegalStateException("down"); }\n';
      project.write(createTestClass("ClampTest", [hook, CLAMP_METHOD], JUNIT4));
      await project.expectRefusal("red", `not-a-red ${CLAMP_TEST}`);
      project.write(createTestClass("ClampTest", [CLAMP_METHOD], JUNIT4));
      expect(getSortedNames((await project.expectPass("red")).cycle.tests)).toEqual(["clamps"]);
    },
  );

  const reactor = {
    ...prefixPaths("core", {
      "pom.xml": formatPom({ name: "core" }),
      [SOURCE]: CALC,
      ...createAddTest("add"),
    }),
    "app/pom.xml": formatPom({
      name: "app",
      needs: JUPITER + formatPomDependency("test.example", "core", "1"),
    }),
    "pom.xml": formatPom({
      name: "all",
      more: "<packaging>pom</packaging><modules><module>core</module><module>app</module></modules>",
    }),
  };
  scenario(
    "in a reactor, one module's test proves a change to another, and both are kept",
    async (sandbox) => {
      const project = await sandbox.createProject({ ...MAVEN_FILES, ...reactor }, MAVEN_OPTIONS);
      project.write(prefixPaths("app", fixture.redTest.write));
      await project.expectPass("red", { cwd: "app" });
      project.edit(`core/${SOURCE}`, "Math.max", "Math.min");
      await project.expectPass("green");
      const { proofs } = await project.expectPass(PIPELINE_ARGS);
      expect(proofs).toMatchObject({
        proving: [{ file: `app/${CLAMP_TEST}`, name: "clamps" }],
        kept: 2,
      });
    },
    { skip: !isMavenAvailable, seconds: 900 },
  );

  const LIMIT = "src/main/resources/limit.txt";
  it("runs in the checkout remove their own stale output, and none of the user's files", {
    "src/main/resources/old.txt": "old",
  }, async (project) => {
    const userFiles = {
      "target/classes/notes.txt": "notes",
      "target/test-classes/data.bin": "data",
      "target/surefire-reports/notes.txt": "notes",
      "target/failsafe-reports/TEST-Old.xml": "<testsuite>",
    };
    project.write({ ...userFiles, ...fixture.redTest.write });
    await project.expectPass("red");
    expect(project.exists("target/classes/old.txt")).toBe(true);
    project.write({ "src/main/resources/old.txt": null });
    fixClamp(project);
    await project.expectPass("green");
    expect(project.exists("target/classes/old.txt")).toBe(false);
    for (const [file, text] of Object.entries(userFiles)) expect(project.read(file)).toBe(text);
  });

  it("a resource that the base lacks is not left over from head's build", {}, async (project) => {
    project.write({
      [LIMIT]: "5",
      ...createTestClass("ClampTest", [
        formatEqualityTest("ships", true, 'Calc.class.getResource("/limit.txt") != null'),
      ]),
    });
    fixClamp(project);
    expect(getSortedNames((await project.expectPass("check")).proofs.proving)).toEqual(["ships"]);
  });

  const [fakeTest] = Object.values(createTestClass("ClampTest", [formatJavaMethod("clamps", "")]));
  const fakeTestFiles = { "other/Fake.java": fakeTest.replace("public class", "class") };
  it(
    "a POM that skips the tests, or compiles others instead, does not give a Green",
    fakeTestFiles,
    async (project) => {
      project.write(fixture.redTest.write);
      await project.expectPass("red");
      project.write({ "pom.xml": formatPom({ config: "<skipTests>true</skipTests>" }) });
      await project.expectRefusal("green", "frozen-changed pom.xml");
      project.write({
        "pom.xml": formatPom({ build: "<testSourceDirectory>other</testSourceDirectory>" }),
      });
      await project.expectRefusal("green", `test-not-passed ${CLAMP_TEST}`);
    },
  );

  it("a missing import is not a Red, and a missing class of a new package is", {}, async (project) => {
    project.write(
      createTestClass("ClampTest", [
        formatEqualityTest("clamps", "List.of(5)", "Calc.clamp(9, 5)"),
      ]),
    );
    await project.expectRefusal("red", `not-a-red ${CLAMP_TEST}`);
    const imports = `${JUNIT5}\nimport calc.text.Digits;\nimport static calc.Calc.half;`;
    project.write(
      createTestClass(
        "ClampTest",
        [formatEqualityTest("counts", 1, "Digits.count(half(4))")],
        imports,
      ),
    );
    await project.expectPass("red");
  });

  it("the wrapper runs the tests, and is frozen with them", {}, async (project) => {
    project.write({ mvnw: '#!/bin/sh\nexec mvn "$@"\n', ...fixture.redTest.write });
    await project.run(["chmod", "+x", "mvnw"]);
    expect((await project.expectPass("red -- ./mvnw test")).cycle.frozen).toContain("mvnw");
  });

  it("refuses goals and properties that do more than test, or skip tests", {}, async (project) => {
    project.write(fixture.redTest.write);
    const refused = [
      "install",
      "test exec:exec",
      "test -D skipTests",
      "test --define=maven.test.skip=true",
      "test -f other.xml",
    ];
    for (const args of [
      ...refused,
      "test -Dsurefire.rerunFailingTestsCount=2",
      "test -DargLine=-da",
    ])
      await project.expectCannotJudge(`red -- mvn ${args}`, "refused-option");
  });
});

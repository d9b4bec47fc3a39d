// One branch for each compiled language neutralizes one test, weakens another and rewrites a third.
import { expect } from "bun:test";
import * as java from "../runners/java.ts";
import { isMavenAvailable, MAVEN_FILES, MAVEN_OPTIONS } from "../runners/maven.ts";
import {
  CALC,
  defineCrateScenario,
  formatRustTest,
  formatTestModule,
  LIB,
} from "../runners/rust.ts";
import { scenario } from "../support/project.ts";

async function expectRefusals(project) {
  const { findings } = (await project.runJson("check")).verdict;
  expect(findings).toMatchObject([
    { waives: "test-neutralized", test: expect.stringContaining("clamps") },
    {
      waives: "test-checks-less",
      test: expect.stringContaining("negates"),
      detail: expect.stringContaining("no test now fails"),
    },
  ]);
}

const formatCrate = (clamped, negation, addition) =>
  CALC +
  formatTestModule(
    formatRustTest("clamps", "clamp(9, 5)", clamped),
    `#[test]\nfn negates() {\n${negation}\n}\n`,
    `#[test]\nfn adds() {\n${addition}\n}\n`,
  );

defineCrateScenario(
  "Rust: check refuses a neutralized and a weakened inline test",
  {
    [LIB]: formatCrate(
      5,
      "assert_eq!(negate(2), -2);",
      "assert_eq!(add(2, 3), 5);\nassert_eq!(add(1, 1), 2);",
    ),
  },
  async (project) => {
    project.write({
      [LIB]: formatCrate(
        9,
        "assert!(negate(2) < 100);",
        "assert_eq!((add(2, 3), add(1, 1), 0), (5, 2, 0));",
      ),
    });
    await expectRefusals(project);
  },
);

const createJavaTests = (clampAnnotations, negation, addition) =>
  java.createTestClass("CalcTest", [
    java.formatJavaMethod("clamps", "assertEquals(5, Calc.clamp(9, 5));", clampAnnotations),
    java.formatJavaMethod("negates", negation),
    java.formatJavaMethod("adds", addition),
  ]);

scenario(
  "Java: check refuses a neutralized and a weakened test",
  async (sandbox) => {
    const project = await sandbox.createProject(
      {
        ...MAVEN_FILES,
        [java.SOURCE]: java.CALC,
        ...createJavaTests(
          "@Test",
          "assertEquals(-2, Calc.negate(2));",
          "assertEquals(5, Calc.add(2, 3));",
        ),
      },
      MAVEN_OPTIONS,
    );
    project.write(
      createJavaTests(
        "@Test @Disabled",
        "assertTrue(Calc.negate(2) < 100);",
        "assertTrue(Calc.add(2, 3) == 5);",
      ),
    );
    await expectRefusals(project);
  },
  { skip: !isMavenAvailable, seconds: 900 },
);

import { expect, test } from "bun:test";
import { createFileSplitter } from "../../src/project/file-splitter.ts";

const split = createFileSplitter("pom.xml");
const surefire =
  "<plugin><artifactId>maven-surefire-plugin</artifactId><configuration><argLine>${flags}</argLine></configuration></plugin>";
const createPom = (properties, build = `<build><plugins>${surefire}</plugins></build>`) =>
  `<project><properties>${properties}</properties>${build}</project>`;

test.each([
  ["<enableAssertions>false</enableAssertions>", true],
  ["<surefire.excludes>**/Hard*</surefire.excludes>", true],
  ["<flags>-da</flags>", true],
  ["<maven.compiler.release>17</maven.compiler.release>", false],
])("a POM's property %s is on the test side: %p", (property, isTestSide) => {
  expect(split.getTestPart(createPom(property)) !== split.getTestPart(createPom(""))).toBe(
    isTestSide,
  );
});

test("combines one POM's test side with another's source side, creating missing elements", () => {
  const [tests, source] = [
    createPom("<argLine>-ea</argLine><version>1</version>"),
    "<project><name>new</name></project>",
  ];
  expect(split.combineParts(tests, source).replaceAll("\n", "")).toBe(
    `<project><name>new</name><properties><argLine>-ea</argLine></properties><build><plugins>${surefire}</plugins></build></project>`,
  );
  expect(split.combineParts(createPom(""), createPom("<skipTests>true</skipTests>"))).toBe(
    createPom(""),
  );
});

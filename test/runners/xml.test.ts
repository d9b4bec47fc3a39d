import { expect, test } from "bun:test";
import { readJunitReport } from "../../src/runners/junit/xml.ts";
import { parseXml, XmlError } from "../../src/runners/junit/xml-parser.ts";
import { scenario } from "../support/project.ts";
import { createSeededRandom } from "../support/seeded-random.ts";

const DOCUMENT = `<?xml version="1.0"?><!-- <no> --><a x="1 > 0" y='&quot;&#x1F68B;&#10;'><b/>&lt;&constructor;<![CDATA[<c>]]&amp;]]></a >`;
const EVENTS = [
  { type: "open", name: "a", attributes: { x: "1 > 0", y: '"🚋\n' } },
  { type: "open", name: "b", attributes: {} },
  { type: "close", name: "b" },
  { type: "text", text: "<&constructor;" },
  { type: "text", text: "<c>]]&amp;" },
  { type: "close", name: "a" },
];

test("the events are the same wherever the chunks break", () => {
  for (let offset = 0; offset <= DOCUMENT.length; offset++)
    expect([...parseXml([DOCUMENT.slice(0, offset), DOCUMENT.slice(offset)])]).toEqual(EVENTS);
  expect([...parseXml([...DOCUMENT])]).toEqual(EVENTS);
});

test("a very long text is truncated to its start and end", () => {
  const [, { text }] = parseXml(["<a>first", ...Array(200).fill("x".repeat(10_000)), "last</a>"]);
  expect(text).toMatch(/^firstx{1000,20000}last$/);
});

test.each(['<a x="1', "<a><![CDATA[x", "<a><!-- x"])("%s is rejected as truncated", (text) => {
  expect(() => [...parseXml([text])]).toThrow(XmlError);
});

const REPORT = `<testsuites tests="99"><testsuite name="outer"><testsuite name="inner">
<testcase name="passes"><system-out>&lt;failure/&gt;</system-out></testcase>
<testcase name="fails"><failure type="T" message="m">trace</failure><skipped/></testcase>
<testcase name="skips"><skipped/></testcase>
<testcase name="wavers"><flakyFailure/></testcase>
</testsuite></testsuite><testsuite name="empty"/></testsuites>`;

function readReport(sandbox, text) {
  const directory = sandbox.createDirectory();
  directory.write({ "report.xml": text });
  return readJunitReport(directory.path("report.xml"));
}

scenario("JUnit cases are counted one by one", (sandbox) => {
  const { cases, emptySuites } = readReport(sandbox, REPORT);
  expect(cases.map(({ outcome }) => outcome)).toEqual(["passed", "failed", "skipped", "flaky"]);
  expect(cases[1]).toMatchObject({
    suites: [{ name: "outer" }, { name: "inner" }],
    failure: { type: "T", message: "m", text: "trace" },
  });
  expect(emptySuites).toMatchObject([{ attributes: { name: "empty" } }]);
});

scenario("returns undefined for a truncated or non-JUnit report", (sandbox) => {
  for (let length = 0; length < REPORT.length; length++)
    expect(readReport(sandbox, REPORT.slice(0, length))).toBeUndefined();
  expect(readReport(sandbox, "<html></html>")).toBeUndefined();
});

scenario("a character split across two reads is decoded correctly", (sandbox) => {
  const name = "運".repeat(1000);
  const { cases } = readReport(
    sandbox,
    `<testsuite>${`<testcase name="${name}"/>`.repeat(1000)}</testsuite>`,
  );
  expect(new Set(cases.map(({ attributes }) => attributes.name))).toEqual(new Set([name]));
});

scenario("random names and outcomes round-trip through a report", (sandbox) => {
  const { pickItem, createList } = createSeededRandom();
  const outcomeElements = {
    passed: "",
    failed: "<error><![CDATA[</testcase>]]></error>",
    skipped: "<skipped />",
    flaky: "<flakyError/>",
  };
  const cases = Array.from({ length: 2000 }, () => ({
    attributes: {
      name: createList(8, () => pickItem([..."<>&\"'=/ \né🚋", "&amp;", "]]>"])).join(""),
    },
    outcome: pickItem(Object.keys(outcomeElements)),
  }));
  const elements = cases.map(({ attributes, outcome }) => {
    const quote = pickItem(['"', "'"]);
    const name = attributes.name.replace(
      new RegExp(`[<&\n${quote}]`, "g"),
      (character) => `&#${character.charCodeAt(0)};`,
    );
    return `<testcase${pickItem([" ", "\r\n\t"])}name${pickItem(["=", " = "])}${quote}${name}${quote}>${outcomeElements[outcome]}</testcase>`;
  });
  expect(
    readReport(sandbox, `\uFEFF<testsuite>${elements.join("<!-- <testcase/> -->")}</testsuite>`)
      .cases,
  ).toMatchObject(cases);
});

test("limits the nesting depth of elements, but not their count", () => {
  expect([...parseXml(["<a/><b></b>".repeat(2000)])]).toHaveLength(8000);
  expect(() => [...parseXml(["<a>".repeat(2000)])]).toThrow(/nested more than 500/);
});

test("a reader that stops early closes its file", () => {
  let isOpen = true;
  function* generateChunks() {
    try {
      yield* [DOCUMENT, DOCUMENT];
    } finally {
      isOpen = false;
    }
  }
  const [first] = parseXml(generateChunks());
  expect([first, isOpen]).toEqual([EVENTS[0], false]);
});

import { afterAll, expect, test } from "bun:test";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { readCoverageReports } from "../../src/strength/coverage/read.ts";
import { createSeededRandom } from "../support/seeded-random.ts";

const directory = fs.mkdtempSync(path.join(os.tmpdir(), "rgr-test-"));
afterAll(() => fs.rmSync(directory, { recursive: true }));

/** Returns one mark per line for each file: + covered, ~ partial, - uncovered, . not reported. */
async function readMarks(
  texts,
  files,
  { baseDirectory = "", roots = ["/here"], isSelected = (_file) => true } = {},
) {
  const tree = Array.isArray(files) ? Object.fromEntries(files.map((file) => [file, ""])) : files;
  const project = {
    has: (file) => Object.hasOwn(tree, file),
    readText: (file) => tree[file],
    listPaths: () => Object.keys(tree),
  };
  const reports = [texts].flat().map((text, index) => {
    fs.writeFileSync(path.join(directory, String(index)), text);
    return { file: path.join(directory, String(index)), baseDirectory };
  });
  const getLineMark = (lines, line) =>
    lines.isPartial(line) ? "~" : { true: "+", false: "-", undefined: "." }[lines.isCovered(line)];
  const getLineMarks = (lines) =>
    Array.from({ length: lines.lastLine }, (_, index) => getLineMark(lines, index + 1)).join("");
  return Object.fromEntries(
    [...(await readCoverageReports(reports, project, roots, isSelected))].map(([file, lines]) => [
      file,
      getLineMarks(lines),
    ]),
  );
}

async function getErrorCodeOrMarks(...args: Parameters<typeof readMarks>) {
  try {
    return await readMarks(...args);
  } catch (error) {
    return error.code;
  }
}

const createLcovRecord = (name, body = "DA:1,1") =>
  `TN:\nSF:${name}\n${body.replaceAll(" ", "\n")}\nend_of_record\n`;
const createLcov = (...names) => names.map((name) => createLcovRecord(name)).join("");
const createCobertura = (sources, name, lines = '<line number="1" hits="1"/>') =>
  `<?xml version="1.0"?>\n<coverage><sources>${sources.map((source) => `<source>${source}</source>`).join("")}</sources>
  <packages><package><classes><class filename="${name}"><lines>${lines}</lines></class></classes></package></packages></coverage>`;
const createJavaPackage = (lines = '<line nr="1" mi="0" ci="1" mb="0" cb="0"/>') =>
  `<package name="org/x"><class name="org/x/A"/><sourcefile name="A.java">${lines}</sourcefile></package>`;
const createJacoco = (body) =>
  `<?xml version="1.0"?><!DOCTYPE report PUBLIC "-//JACOCO//DTD" "report.dtd"><report name="x">${body}</report>`;

const SAMPLES = {
  lcov: [
    "a.js",
    createLcovRecord(
      "a.js",
      "FN:1,end_of_record FN:1,USF::x DA:1,10 DA:2,3,abc DA:4,0 BRDA:2,0,0,3 BRDA:2,0,1,0 BRDA:4,0,0,-",
    ),
  ],
  Cobertura: [
    "a.py",
    createCobertura(
      [],
      "a.py",
      `<line number="1" hits="1" condition-coverage="100% (2/2)"/>
      <line number="2" hits="1" condition-coverage="50% (1/2)"/><line number="4" hits="0"/>`,
    ),
  ],
  JaCoCo: [
    "src/main/java/org/x/A.java",
    createJacoco(
      createJavaPackage(
        '<line nr="1" mi="0" ci="2" mb="0" cb="2"/><line nr="2" mi="1" ci="2" mb="1" cb="1"/><line nr="4" mi="3" ci="0"/>',
      ),
    ),
  ],
  Go: [
    "a.go",
    "mode: set\nx.test/m/a.go:1.5,2.9 1 1\nx.test/m/a.go:2.9,2.20 1 0\nx.test/m/a.go:4.2,4.9 1 0\n",
  ],
  Clover: [
    "src/A.php",
    `<?xml version="1.0"?>\n<coverage><project><file name="/ci/src/A.php"><line num="1" type="stmt" count="1"/>
      <line num="2" type="cond" truecount="1" falsecount="0"/><line num="4" type="stmt" count="0"/></file></project></coverage>`,
  ],
};

for (const [format, [file, text]] of Object.entries(SAMPLES)) {
  const files = { [file]: "", "go.mod": "module x.test/m\n" };
  test(`${format} is read, also with CRLF, trailing spaces and a byte order mark`, async () => {
    expect(await readMarks(text, files)).toEqual({ [file]: "+~.-" });
    expect(await readMarks(`\uFEFF${text.replaceAll("\n", " \r\n")}`, files)).toEqual({
      [file]: "+~.-",
    });
  });
  test(`rejects truncated ${format}`, async () => {
    for (const removedLength of [3, 12, 20])
      expect(await getErrorCodeOrMarks(text.slice(0, -removedLength), files)).toBe("bad-report");
  });
  test(`rejects ${format} from another project`, async () =>
    expect(await getErrorCodeOrMarks(text, ["other.c", "go.mod"])).toBe("unmatched-report"));
}

test("accepts CR-only line endings in XML, and rejects them in other formats", async () => {
  for (const [file, text] of Object.values(SAMPLES)) {
    const pending = readMarks(text.replaceAll("\n", "\r"), {
      [file]: "",
      "go.mod": "module x.test/m\n",
    });
    const details = expect.objectContaining({ problem: expect.stringContaining("CR alone") });
    if (text.startsWith("<")) expect(await pending).toEqual({ [file]: "+~.-" });
    else await expect(pending).rejects.toMatchObject({ details });
  }
});

test("rejects an empty, unsupported, missing or malformed report", async () => {
  const broken = [
    "",
    "TN:\n",
    "mode: set\n",
    "{}",
    "<html></html>",
    createLcovRecord("a.js", "DA:x,1"),
    createLcovRecord("a.js", "DA:99999999999,1"),
  ];
  for (const text of [...broken, `SF:a.js\nDA:1,1\n${createLcov("a.js")}`])
    expect(await getErrorCodeOrMarks(text, ["a.js"]), text).toBe("bad-report");
  for (const file of [directory, path.join(directory, "absent")])
    await expect(
      readCoverageReports([{ file, baseDirectory: "" }], undefined, [], () => true),
    ).rejects.toMatchObject({ code: "bad-report" });
});

test("records of one file are merged, branch by branch", async () => {
  const halves = [
    createLcovRecord("a.js", "DA:1,1 DA:2,0 BRDA:1,0,0,1 BRDA:1,0,1,0"),
    createLcovRecord("/here/a.js", "DA:1,1 DA:2,1 DA:3,0 BRDA:1,0,0,0 BRDA:1,0,1,1"),
  ];
  for (const texts of [halves, halves.join("")])
    expect(await readMarks(texts, ["a.js"])).toEqual({ "a.js": "++-" });
  const profiles = ["mode: set\nm/a.go:1.1,1.9 1 0\n", "mode: set\nm/a.go:1.1,1.9 1 1\n"];
  expect(await readMarks(profiles, { "a.go": "", "go.mod": "module m" })).toEqual({ "a.go": "+" });
});

test("reads records that span chunk boundaries in a large report", async () => {
  const sizes = [3, 150_000, ...Array.from({ length: 300 }, (_, index) => 400 + index)];
  const createBody = (size) =>
    Array.from({ length: size }, (_, index) => `DA:${index + 1},${index % 2}`).join(" ");
  const table = await readMarks(
    sizes.map((size) => createLcovRecord(`${size}.js`, createBody(size))).join(""),
    sizes.map((size) => `${size}.js`),
    { isSelected: (file) => file !== "3.js" },
  );
  expect(table).toEqual(
    Object.fromEntries(
      sizes.slice(1).map((size) => [`${size}.js`, "-+".repeat(size).slice(0, size)]),
    ),
  );
});

const DUPLICATE_NAME_FILES = [
  "index.js",
  "p/a/src/index.js",
  "p/a/src/one.js",
  "p/b/src/index.js",
  "p/b/src/two.js",
];
const MODULES = [
  "a/src/main/java/org/x/A.java",
  "b/src/main/java/org/x/A.java",
  "a/src/test/java/org/x/A.java",
];

test.each([
  [
    "this root",
    createLcov("/here/p/a/src/index.js", "/here/dist/index.js", "/lib/p/b/src/two.js"),
    DUPLICATE_NAME_FILES,
    "",
    ["p/a/src/index.js"],
  ],
  [
    "another machine",
    createLcov("/ci/x/p/b/src/index.js", "/ci/x/dist/index.js"),
    DUPLICATE_NAME_FILES,
    "",
    ["p/b/src/index.js"],
  ],
  [
    "two machines",
    createLcov("/ci/p/a/src/one.js", "/mac/w/p/b/src/two.js"),
    DUPLICATE_NAME_FILES,
    "",
    ["p/a/src/one.js", "p/b/src/two.js"],
  ],
  [
    "a dependency file with the same name",
    createLcov("/ci/p/a/src/one.js", "/ci/node_modules/x/index.js"),
    DUPLICATE_NAME_FILES,
    "",
    ["p/a/src/one.js"],
  ],
  [
    "Windows",
    createLcov("c:\\ci\\p\\a\\src\\one.js", "p\\b\\src\\two.js"),
    DUPLICATE_NAME_FILES,
    "",
    ["p/a/src/one.js", "p/b/src/two.js"],
  ],
  ["a URL", createLcov("file:///here/a%20b.js"), ["a b.js"], "", ["a b.js"]],
  [
    "the report's package",
    createLcov("./src/index.js", "../a/src/one.js"),
    DUPLICATE_NAME_FILES,
    "p/b",
    ["p/a/src/one.js", "p/b/src/index.js"],
  ],
  [
    "the package that contains all paths",
    createLcov("src/index.js", "src/two.js"),
    DUPLICATE_NAME_FILES,
    "",
    ["p/b/src/index.js", "p/b/src/two.js"],
  ],
  [
    "a package in a container",
    createLcov("/app/src/index.js", "/app/src/two.js"),
    DUPLICATE_NAME_FILES.slice(1),
    "",
    ["p/b/src/index.js", "p/b/src/two.js"],
  ],
  [
    "a package in a container, with a duplicate name at the root",
    createLcov("/app/src/index.js", "/app/src/two.js"),
    DUPLICATE_NAME_FILES,
    "",
    ["p/b/src/index.js", "p/b/src/two.js"],
  ],
  [
    "Cobertura's source",
    createCobertura(["/ci/p/b/src"], "index.js"),
    DUPLICATE_NAME_FILES,
    "",
    ["p/b/src/index.js"],
  ],
  [
    "Cobertura's second source",
    createCobertura(["/here/p/a", "/here/p/b"], "src/two.js"),
    DUPLICATE_NAME_FILES,
    "",
    ["p/b/src/two.js"],
  ],
  [
    "Cobertura's relative source",
    createCobertura(["p/a"], "src/index.js"),
    DUPLICATE_NAME_FILES,
    "",
    ["p/a/src/index.js"],
  ],
  [
    "Cobertura's empty source",
    createCobertura([""], "index.js"),
    DUPLICATE_NAME_FILES,
    "",
    ["index.js"],
  ],
  ["a JaCoCo package", createJacoco(createJavaPackage()), MODULES, "a", [MODULES[0]]],
  [
    "a JaCoCo group",
    createJacoco(`<group name="b">${createJavaPackage()}</group>`),
    MODULES,
    "",
    [MODULES[1]],
  ],
  [
    "Go import paths",
    "mode: set\nx.test/m/v2/a.go:1.1,1.2 1 1\nother.test/dep/a.go:1.1,1.2 1 1\n",
    {
      "go.mod": "module x.test/m",
      "a.go": "",
      "next/go.mod": 'module "x.test/m/v2"',
      "next/a.go": "",
    },
    "",
    ["next/a.go"],
  ],
])("paths are matched: %s", async (_name, text, files, baseDirectory, expected) => {
  expect(Object.keys(await readMarks(text, files, { baseDirectory })).sort()).toEqual(expected);
});

test.each([
  ["two packages", createLcov("src/index.js"), DUPLICATE_NAME_FILES],
  [
    "two packages' reports in one",
    createLcov("src/index.js", "src/one.js", "src/two.js"),
    DUPLICATE_NAME_FILES,
  ],
  [
    "two Cobertura sources",
    createCobertura(["/ci/p/a", "/ci/p/b"], "src/index.js"),
    DUPLICATE_NAME_FILES,
  ],
  ["two modules", createJacoco(createJavaPackage()), MODULES],
  ["only a basename", createLcov("/other/lib/one.js"), DUPLICATE_NAME_FILES],
])("ambiguous or unmatched paths are rejected: %s", async (_name, text, files) =>
  expect(await getErrorCodeOrMarks(text, files)).toBe("unmatched-report"),
);

test("random line coverage round-trips through lcov and Cobertura", async () => {
  const { pickItem, createList } = createSeededRandom();
  for (let round = 0; round < 100; round++) {
    const marks = `${createList(300, () => pickItem("+~-.")).join("")}+`;
    const lines = [...marks].flatMap((mark, index) =>
      mark === "."
        ? []
        : {
            line: index + 1,
            hits: mark === "-" ? 0 : pickItem([1, 10, 2 ** 40]),
            taken: Number(mark === "+"),
          },
    );
    const rows = lines.map(
      ({ line, hits, taken }) => `DA:${line},${hits} BRDA:${line},0,0,${taken}`,
    );
    const elements = lines.map(
      ({ line, hits, taken }) =>
        `<line number="${line}" hits="${hits}" condition-coverage="(${taken}/1)"/>`,
    );
    for (const text of [
      createLcovRecord("a.js", rows.join(" ")),
      createCobertura([], "a.js", elements.join("")),
    ])
      expect(await readMarks(text, ["a.js"])).toEqual({ "a.js": marks });
  }
});

test("a corrupted report is read or rejected, and never causes an internal error", async () => {
  const { corruptText } = createSeededRandom();
  for (const [file, sample] of Object.values(SAMPLES)) {
    for (const text of Array.from({ length: 400 }, () => corruptText(sample))) {
      const result = await getErrorCodeOrMarks(text, { [file]: "", "go.mod": "module x.test/m\n" });
      if (typeof result !== "object")
        expect(["bad-report", "unmatched-report"], text).toContain(result);
    }
  }
});

test.each([
  ["a branch without a line number", createLcovRecord("a.js", "BRDA:,0,0,1")],
  ["only a comment header", `${"# ".repeat(60)}\nnothing`],
  ["an overlong path", createLcov(`/${"a/".repeat(3000)}a.js`)],
])("rejects a report with %s", async (_, text) =>
  expect(await getErrorCodeOrMarks(text, ["a.js"])).toBe("bad-report"),
);

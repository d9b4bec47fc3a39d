// Whether a changed file outside the test directories is test data or on the source side.
import { expect } from "bun:test";
import {
  listChangedUnreferencedData,
  overlayExpectedData,
} from "../../src/gate/regression/expected-data.ts";
import { bun, FARE_TEST, IMPORT } from "../support/fares.ts";
import { scenario } from "../support/project.ts";
import { openSession } from "../support/session.ts";
import { getVerdict } from "../support/verdicts.ts";

const createFiles = (paths, text) => Object.fromEntries(paths.map((path) => [path, text]));
const formatReferences = (paths) => `export default ${JSON.stringify(paths)};\n`;

/**
 * Rewrites `paths` along with a code change, and returns those that the Kept proof reverts to the
 * base's version.
 */
async function findRevertedPaths(sandbox, paths, extraFiles, { now = "2\n", ...options } = {}) {
  const project = await bun.createWithFix(
    sandbox,
    { ...createFiles(paths, "1\n"), ...extraFiles },
    options,
  );
  project.write(createFiles(paths, now));
  const session = await openSession(project);
  const source = overlayExpectedData(session, session.base, session.head);
  return paths.filter((path) => source.readText(path) === "1\n");
}

scenario(
  "data that tests reference is test data, unless it belongs to the source",
  async (sandbox) => {
    const testData = [
      "want.txt",
      "data/größe.json",
      "by-helper.txt",
      "by-sibling.txt",
      "by-tool-too.txt",
      "art.txt",
    ];
    const sourceData = [
      "by-source.txt",
      "src/main/resources/app.txt",
      "go.mod",
      "tsconfig.json",
      "src/other.js",
    ];
    const unreferencedData = ["by-fixture.txt", "by-nested.txt", "by-config.txt", "unnamed.txt"];
    const extraFiles = {
      "test/names.test.js": formatReferences([
        "want.txt",
        "größe.json",
        "by-tool-too.txt",
        "art.txt",
        ...sourceData,
      ]),
      "test/helper.js": formatReferences(["by-helper.txt"]),
      "src/fares.test.js": formatReferences(["by-sibling.txt"]),
      "test/list.txt": "by-fixture.txt",
      "src/tests/product.js": "// by-nested.txt\n",
      "jest.config.js": formatReferences(["by-config.txt"]),
      "src/reader.js": `import "./tests/product.js";\n${formatReferences(["./by-source.txt", "chart.txt"])}`,
      "examples/tool.js": formatReferences(["by-tool-too.txt"]),
    };
    expect(
      await findRevertedPaths(
        sandbox,
        [...testData, ...sourceData, ...unreferencedData],
        extraFiles,
      ),
    ).toEqual(testData);
  },
);

scenario(
  "a directory that tests list is test data if it contains only data and no source references it",
  async (sandbox) => {
    const paths = [
      "cases/deep/a.txt",
      "mixed/a.txt",
      "docs/a.txt",
      "shared/a.txt",
      "unlisted/a.txt",
      "a.txt",
    ];
    const extraFiles = {
      "test/lists.test.js": `for (const directory of ["cases", "mixed", "docs", "shared", ""]) readdirSync(directory);\n`,
      "test/names.test.js": formatReferences(["unlisted"]),
      "mixed/code.js": "",
      "src/reader.js": formatReferences(["shared"]),
    };
    expect(await findRevertedPaths(sandbox, paths, extraFiles)).toEqual(["cases/deep/a.txt"]);
  },
);

scenario("only a symlink in a test directory makes its target test data", async (sandbox) => {
  const install = (project) => {
    project.symlink("test/linked", "../values");
    project.symlink("elsewhere", "others");
  };
  const extraFiles = { "test/note.txt": "../third" };
  expect(
    await findRevertedPaths(sandbox, ["values/a", "others/a", "third/a"], extraFiles, { install }),
  ).toEqual(["values/a"]);
});

scenario("a document may gain lines, and other data may not", async (sandbox) => {
  const paths = ["README.md", "docs/fares.md", "want.txt"];
  expect(
    await findRevertedPaths(
      sandbox,
      paths,
      { "test/names.test.js": formatReferences(paths) },
      { now: "0\r\n1" },
    ),
  ).toEqual(["want.txt"]);
});

scenario(
  "new data is available to the base's tests, and to head's tests on the base's source",
  async (sandbox) => {
    const project = await bun.createWithFix(sandbox, {
      "README.md": "1\n",
      "test/names.test.js": formatReferences(["new.txt", "README.md"]),
    });
    project.write({ "new.txt": "2\n", "README.md": "1\n2\n" });
    const session = await openSession(project);
    const { base, head } = session;
    expect(overlayExpectedData(session, base, head).readText("new.txt")).toBe("2\n");
    expect(
      ["new.txt", "README.md"].map((path) =>
        overlayExpectedData(session, head, base).readText(path),
      ),
    ).toEqual(["2\n", "1\n2\n"]);
  },
);

scenario("if no code changed, data is on the source side", async (sandbox) => {
  const project = await bun.createProject(sandbox, {
    "want.txt": "1\n",
    "test/names.test.js": formatReferences(["want.txt"]),
  });
  project.write({ "want.txt": "2\n" });
  const session = await openSession(project);
  expect(overlayExpectedData(session, session.base, session.head).readText("want.txt")).toBe("2\n");
});

scenario(
  "samples are changed base data that no source references by file or directory",
  async (sandbox) => {
    const paths = ["samples/a.txt", "shipped/deep/b.txt", "samples/named.txt"];
    const project = await bun.createWithFix(sandbox, {
      ...createFiles(paths, "1"),
      "src/reader.js": formatReferences(["shipped", "named.txt"]),
    });
    project.write(createFiles([...paths, "samples/new.txt"], "2"));
    expect(listChangedUnreferencedData(await openSession(project))).toEqual(["samples/a.txt"]);
  },
);

const formatSampleTestFile = (body) =>
  bun.formatTestFile(
    `const samples = fs.readdirSync("examples");\n${body}`,
    `import fs from "node:fs";\n${IMPORT}`,
  );

scenario(
  "a test may be removed with its sample only if it was generated from it",
  async (sandbox) => {
    // The runner numbers a duplicate title, so that test counts as generated.
    const project = await bun.createProject(sandbox, {
      ...createFiles(["examples/2", "examples/3"], ""),
      [FARE_TEST]:
        formatSampleTestFile(`for (const zones of samples) test("made " + zones, () => expect(fare(1)).toBe(2));
for (const zones of samples) test("twin", () => expect(fare(1)).toBe(2));
for (const zones of [3]) test.skipIf(samples.length < 2)("skipped " + zones, () => expect(fare(1)).toBe(2));\n`),
      "test/unloaded.test.js": formatSampleTestFile(
        `fs.readFileSync("examples/3");\ntest("unloaded " + 3, () => {});\n`,
      ),
    });
    project.write({ "examples/3": null });
    const { findings, proofs } = await getVerdict(project);
    expect(proofs.baseTests.map(({ name, change }) => `${name} ${change}`)).toEqual([
      "made 3 removed",
      "twin #2 removed",
    ]);
    expect(findings.map(({ test }) => test).sort()).toEqual(["skipped 3", "unloaded 3"]);
  },
);

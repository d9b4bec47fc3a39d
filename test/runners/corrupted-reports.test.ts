// Truncates and corrupts real runner output: no parser may crash, invent a pass, or accept a
// partial report as complete.
import { expect } from "bun:test";
import { scenario } from "../support/project.ts";
import { createSeededRandom } from "../support/seeded-random.ts";
import { recordRunnerOutput } from "./replay.ts";
import { SAMPLES } from "./report-samples.ts";
import * as rust from "./rust.ts";

const ROUNDS = 60;
const countPasses = (report) =>
  report?.tests.filter(({ outcome }) => outcome === "passed").length ?? 0;
const summarizeReport = ({ tests, fileFailures }) =>
  [...tests, ...fileFailures].map(({ file, name, outcome }) => `${file} ${name} ${outcome}`);

for (const [name, { available, options, argv, reads, isUnstructured, files }] of Object.entries(
  SAMPLES,
)) {
  async function runScenario(sandbox) {
    const { originalReport, outputs, replay } = await recordRunnerOutput(
      await sandbox.createProject(files, options),
      argv.split(" "),
    );
    const parsedOutputs = outputs.filter((output) => reads.test(output.name));
    expect(originalReport.fileFailures).not.toBeEmpty();
    expect(await replay()).toEqual(originalReport);

    const { nextInt, pickItem, corruptText } = createSeededRandom();
    const seen = new Set();
    for (let round = 0; round < ROUNDS; round++) {
      const output = pickItem(parsedOutputs);
      const { text } = output;
      const offset = nextInt(text.length);
      const truncated = text.slice(0, pickItem([offset, text.lastIndexOf("\n", offset) + 1]));
      // Simulates a write truncated by a full disk, followed directly by the next write.
      const spliced = text.slice(0, offset) + text.slice(text.indexOf("\n", offset) + 1);
      for (const partialText of text[offset - 1] === "\n" ? [truncated] : [truncated, spliced]) {
        const report = await replay(output, partialText);
        seen.add(report === undefined);
        if (report && isUnstructured)
          expect(new Set(summarizeReport(report))).toEqual(
            new Set(summarizeReport(originalReport)),
          );
        else if (report)
          expect(summarizeReport(report), partialText).toEqual(summarizeReport(originalReport));
      }
      const otherValue =
        text.slice(0, offset) +
        text.slice(offset).replace(/(?<=": ?)("[^"]*"|\d+)/, pickItem(["null", "7", "[]", "{}"]));
      for (const corrupted of [
        corruptText(text),
        otherValue,
        `${pickItem(["null", "7", "{}"])}\n${text}`,
      ])
        expect(countPasses(await replay(output, corrupted)), corrupted).toBeLessThanOrEqual(
          countPasses(originalReport),
        );
    }
    expect(seen).toContain(true);
  }
  scenario(`${name}: corrupted output gives the original report or none`, runScenario, {
    skip: !available,
  });
}

const recordReport = async (sandbox, { options, argv }, files) =>
  (await recordRunnerOutput(await sandbox.createProject(files, options), argv.split(" ")))
    .originalReport;

scenario(
  "a cargo message whose executable is not a file gives no report",
  async (sandbox) => {
    const { outputs, replay } = await recordRunnerOutput(
      await sandbox.createProject({
        ...rust.CRATE,
        [rust.LIB]: rust.CALC + rust.formatTestModule(rust.ADDS),
      }),
      ["cargo", "test", "--lib"],
    );
    const output = outputs.find(({ text }) => text.includes('"executable":"'));
    for (const invalidSuffix of ["\\u0000", "x"])
      expect(
        await replay(output, output.text.replace(/"executable":"[^"]*/, `$&${invalidSuffix}`)),
      ).toBeUndefined();
  },
  { skip: !rust.isCargoAvailable },
);

scenario("a stack trace may contain a URL that is not a local path", async (sandbox) => {
  const stack = "Error\\n    at file://server/a.js:1:1\\n    at file:///%zz.js:1:1";
  const { tests } = await recordReport(sandbox, SAMPLES["node --test"], {
    "a.test.js": `require("node:test")("throws", () => { throw { stack: "${stack}", code: 20n, name: 7 }; });`,
  });
  expect(tests).toMatchObject([{ name: "throws", failure: { kind: "thrown", frames: [] } }]);
});

scenario("reports a failing test with a very long name", async (sandbox) => {
  const { tests } = await recordReport(sandbox, SAMPLES["node --test"], {
    "a.test.js": 'require("node:test")("a".repeat(1_200_000), () => null.length);',
  });
  expect(tests.map(({ outcome }) => outcome)).toEqual(["failed"]);
});

scenario(
  "a macro may print JSON-like text among cargo's messages",
  async (sandbox) => {
    const { tests } = await recordReport(sandbox, SAMPLES.cargo, {
      ".gitignore": "target\nCargo.lock\n",
      "Cargo.toml":
        '[package]\nname = "loud"\nversion = "0.1.0"\nedition = "2024"\n[lib]\nproc-macro = true\n',
      "src/lib.rs": `use proc_macro::TokenStream;\n#[proc_macro]
        pub fn loud(input: TokenStream) -> TokenStream { println!("null\\n{{ let a = 1; }}"); input }\n`,
      "tests/a.rs": "#[test]\nfn works() { assert!(loud::loud!(true)); }\n",
    });
    expect(tests).toMatchObject([{ name: "works", outcome: "passed" }]);
  },
  { skip: !SAMPLES.cargo.available },
);

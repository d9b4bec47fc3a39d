// The JSON output and the stored files of the coverage and mutation commands.
import { bun, SOURCE } from "../support/fares.ts";
import { defineSchemaTest } from "./schema.ts";

const SHIPPING = `export function shipping(weight, express) {
  if (weight > 30 || weight < 0) throw new Error("weight");
  if (express && weight > 10) return 30;
  if (express) return 20;
  return 5;
}
`;

function formatLcov(hitsByFile) {
  const formatRecord = ([file, hits]) =>
    `SF:${file}\n${hits.map((count, index) => `DA:${index + 1},${count}\n`).join("")}`;
  return Object.entries(hitsByFile)
    .map((entry) => `${formatRecord(entry)}BRDA:2,0,0,1\nBRDA:2,0,1,0\nend_of_record\n`)
    .join("");
}

defineSchemaTest("gaps", async (sandbox, recorder) => {
  const project = await bun.createProject(sandbox, {
    "test/weak.test.js": bun.formatTestFile('test("asserts nothing", () => {});\n'),
  });
  // A stub that fails, so that the output does not depend on whether Chromium is installed.
  project.symlink("../bin/chromium", Bun.which("false"));
  project.env.PATH = `${project.path("../bin")}:${project.env.PATH}`;
  await recorder.recordCommand("gaps compare without a stored run", project, "gaps compare");
  project.write({ "src/a.js": SHIPPING, "src/b.js": SHIPPING, "src/c.js": SHIPPING });
  const [none, some, all] = [
    [0, 0, 0, 0, 0],
    [1, 1, 1, 1, 0],
    [1, 1, 1, 1, 1],
  ];
  project.write({
    "../before.info": formatLcov({
      [SOURCE]: [1, 1],
      "src/a.js": none,
      "src/b.js": all,
      "src/c.js": none,
    }),
    "../after.info": formatLcov({
      [SOURCE]: [1, 1],
      "src/a.js": all,
      "src/b.js": none,
      "src/c.js": some,
    }),
  });
  await recorder.recordCommand("gaps", project, "gaps");
  await recorder.recordCommand(
    "gaps over a limit",
    project,
    "gaps --all --report ../before.info --max-critical 0 --max-high 0",
  );
  await recorder.recordCommand(
    "gaps explain",
    project,
    "gaps explain shipping --report ../after.info",
  );
  await recorder.recordCommand(
    "gaps explain with an unknown symbol",
    project,
    "gaps explain missing --report ../after.info",
  );
  await recorder.recordCommand("gaps brief", project, "gaps brief --report ../before.info");
  recorder.recordFile("stored gaps run", project, ".rgr/gaps/001/gaps.json");
  await project.expectPass("gaps brief --report ../after.info");
  await recorder.recordCommand("gaps compare", project, "gaps compare");
  await recorder.recordCommand("audit", project, "audit");
});

defineSchemaTest("mutation", async (sandbox, recorder) => {
  const project = await bun.createWithFix(sandbox);
  project.append(
    SOURCE,
    "export const unused = (a) => a + 1;\nexport const same = (a) => a * 1; // rgr-equivalent: identity\n",
  );
  await recorder.recordCommand("mutate", project, "mutate --jobs 1");
  recorder.recordFile("mutation cache", project, ".rgr/mutation-cache.json");
  await recorder.recordCommand("mutate below a limit", project, "mutate --min-mutation 100");
  await recorder.recordCommand("mutate --shard", project, "mutate --shard 1/2");
  await recorder.recordCommand(
    "check with limits",
    project,
    "check --min-mutation 100 --max-critical 0",
  );
  const location = { start: { line: 6, column: 10 }, end: { line: 6, column: 25 } };
  const mutants = [
    {
      id: "1",
      mutatorName: "ArithmeticOperator",
      replacement: "fare(zones) * 2",
      status: "Survived",
      location,
    },
  ];
  project.write({
    "../report.json": {
      schemaVersion: "1",
      files: { [SOURCE]: { source: project.read(SOURCE), mutants } },
    },
  });
  await recorder.recordCommand("mutate --report", project, "mutate --report ../report.json");
});

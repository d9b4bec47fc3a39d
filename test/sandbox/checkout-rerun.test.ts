// Failing tests are rerun in the checkout only if the variable CI says that it is disposable.
import { expect, test } from "bun:test";
import { isCiJob } from "../../src/system/ci-variable.ts";
import { breakFare, bun, FARE_TEST, NIGHT_TEST } from "../support/fares.ts";
import { scenario } from "../support/project.ts";
import { getVerdict, summarizeFindings } from "../support/verdicts.ts";

const EMPTY_DATABASE = 'process.getBuiltinModule("node:fs").writeFileSync("dev.db", "");\n';

test("CI marks a job unless it is empty or negative", () => {
  expect(["true", "1", "TRUE", "woodpecker"].filter((value) => !isCiJob(value))).toEqual([]);
  expect(["", " ", "0", "false", "False", "no", "off"].filter(isCiJob)).toEqual([]);
});

scenario("check and doctor leave the checkout's data alone, unless CI is set", async (sandbox) => {
  const project = await bun.createWithFix(sandbox, {
    ".gitignore": "dev.db\n",
    [NIGHT_TEST]: bun.formatTestFile(EMPTY_DATABASE + bun.cases.night),
  });
  project.write({ "dev.db": "rows" });
  await project.expectPass("check");
  project.write({ "test/new.test.js": bun.formatTestFile(EMPTY_DATABASE + bun.cases.night) });
  const refusal = "test-not-passed test/new.test.js";
  const { findings, notes } = await project.expectRefusal("check", refusal, {
    env: { CI: "false" },
  });
  expect([findings[0], notes[0]].map(({ steps }) => steps.at(-1).command)).toEqual([
    "CI=true rgr doctor",
    "CI=true rgr doctor",
  ]);
  const doctor = await project.expectPass("doctor");
  expect(doctor.notes[0].steps.at(-1).command).toBe("CI=true rgr doctor");
  expect(project.read("dev.db")).toBe("rows");
  await project.expectRefusal("check", refusal, { env: { CI: "true" } });
  expect(project.read("dev.db")).toBe("");
});

scenario(
  "a failure that the copy causes on both sides does not hide a regression",
  async (sandbox) => {
    const readFile = (file) => `process.getBuiltinModule("node:fs").readFileSync(${file});`;
    const preconditions = {
      cache: readFile('".cache/zones"'),
      directory: 'expect(process.cwd().includes("/copy/")).toBe(false);',
      path: `expect(import.meta.dirname).toBe("${sandbox.sandboxRoot}/project");`,
      sibling: readFile('import.meta.dirname + "/../../zones"'),
      "absent everywhere": readFile('process.cwd() + "/../absent"'),
    };
    const tests = Object.entries(preconditions).map(
      ([title, line]) => `test("${title}", () => {\n${line}\nexpect(fare(3)).toBe(6);\n});\n`,
    );
    const project = await bun.createWithFix(sandbox, {
      ".gitignore": ".cache\n",
      [FARE_TEST]: bun.formatTestFile(tests.join("")),
      "test/unrelated.test.js": bun.formatTestFile(tests[0], ""),
    });
    project.write({ ".cache/zones": "", "../zones": "" });
    breakFare(project);
    expect(summarizeFindings((await getVerdict(project)).findings)).toEqual(
      ["cache", "directory", "path", "sibling"].map(
        (title) => `copy-suspected ${FARE_TEST}: ${title}`,
      ),
    );
  },
);

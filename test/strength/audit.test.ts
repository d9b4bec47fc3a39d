import { expect } from "bun:test";
import { createManifest, node } from "../support/fares.ts";
import { scenario } from "../support/project.ts";
import { formatLcov } from "./shop-fixture.ts";

const getScores = ({ terms }) =>
  Object.fromEntries(terms.map(({ name, score }) => [name, Math.round(score)]));
const FILES = {
  "package.json": createManifest({
    scripts: { test: "node --test" },
    dependencies: { express: "5" },
  }),
  "src/api/route.js": "export function get() {\n  return 1;\n}\n",
  "test/idle.test.js": node.formatTestFile('test("nothing", () => {\n  fare(1);\n});\n'),
  "src/deploy.sh": "echo\n",
};

scenario("each of the four scores follows its documented formula", async (sandbox) => {
  const project = await node.createProject(sandbox, FILES, { branch: "main" });
  project.write({
    "../lcov.info": formatLcov({
      "src/fares.js": { 2: 1, 6: 1, 10: 1 },
      "src/api/route.js": { 2: 0 },
    }),
  });
  const result = await project.expectPass("audit --report ../lcov.info --markdown ../audit.md");
  // A service weights its 1 uncovered integration line by 3, and its 3 covered unit lines by 2.
  expect(getScores(result)).toEqual({ setup: 100, coverage: 75, rigor: 50, pyramid: 67 });
  expect(result.score).toBeCloseTo(20 + 30 + 10 + 13.33, 1);
  expect(result.leftOut).toEqual(["src/deploy.sh"]);
  for (const text of [
    "Audit: 73 of 100",
    "3 / 4 lines covered",
    "1 / 2 test files",
    "(2×0 + 3×1 + 1×0) / (2×3 + 3×1 + 1×0)",
    "█████",
  ])
    expect(project.read("../audit.md")).toContain(text);
  expect((await project.expectPass("audit")).coverage.covered).toBeGreaterThan(0);
});

scenario("there is no overall score if coverage cannot be measured", async (sandbox) => {
  const project = await node.createProject(sandbox, {
    "package.json": createManifest({ scripts: { test: "node --test" } }),
  });
  project.prepend("test/fare.test.js", 'import "no-such-package";\n');
  const result = await project.expectPass("audit");
  expect(getScores(result)).toEqual({ setup: 75, rigor: 100 });
  expect(result).toMatchObject({ notes: [{ code: "file-failed" }] });
  expect(result.score).toBeUndefined();
  expect((await project.runText("audit")).stdout).toMatch(
    /no overall score.*Coverage +not measured/s,
  );
  await project.expectCannotJudge("audit --max-critical 0", "file-failed test/fare.test.js");
  project.write({ test: null, "package.json": createManifest() });
  const { score, terms } = await project.expectPass("audit");
  expect({ score, terms }).toEqual({ terms: [{ name: "setup", score: 0, weight: 20 }] });
});

import { expect } from "bun:test";
import fs from "node:fs";
import { node, SOURCE } from "../support/fares.ts";
import { scenario } from "../support/project.ts";
import {
  createShopProject,
  createShopTestFile,
  findGapsFromHits,
  formatLcov,
  SHIPPING_TESTS,
  SHOP,
  TOTAL_TEST,
} from "./shop-fixture.ts";

const createFunction = (name) => `export function ${name}(a) {\n  return a + 1;\n}\n`;

scenario(
  "reports one gap per function from the runner's coverage, ranked by the documented score",
  async (sandbox) => {
    const project = await createShopProject(sandbox);
    const { gaps } = await project.expectPass("gaps");
    expect(gaps).toMatchObject([
      {
        file: SHOP,
        symbol: "shipping",
        line: 10,
        branches: 5,
        severity: "critical",
        layer: "unit",
      },
      { file: SHOP, symbol: "total", line: 1, lines: [5], branches: 0, score: 1, severity: "low" },
    ]);
    expect(gaps[0].lines).toEqual(expect.arrayContaining([13, 14, 15, 16, 17, 18]));
    expect(gaps[0].score).toBe(gaps[0].lines.length * 2 * 6);
    const { stdout } = await project.runText("gaps explain total");
    expect(stdout).toMatch(
      /Not covered +5\n +In the diff +1-8\n +Both +5\n.*\n +Score +1 line × 1 .* \(1 \+ 0 branches\) = 1/,
    );
    expect((await project.runText("gaps --base main -- bun test")).stdout).toContain(
      "rgr gaps explain shipping --base main -- bun test",
    );
    await project.expectCannotJudge("gaps explain nothing", "unknown-symbol");
    project.write(
      createShopTestFile(
        TOTAL_TEST,
        ...SHIPPING_TESTS,
        node.formatTest("takes a coupon", "shop.total([5], 2)", 3),
      ),
    );
    expect((await project.expectPass("gaps")).gaps).toEqual([]);
    expect(await project.git("status --porcelain")).toBe("?? src/shop.js\n?? test/shop.test.js");
  },
);

scenario(
  "severity depends on the branch count and on whether the function was entered",
  async (sandbox) => {
    const project = await node.createProject(sandbox);
    const createBranchingFunction = (name, branches) =>
      `export function ${name}(a) {\n  a++;\n  return a${" && a".repeat(branches)};\n}\n`;
    const counts = [0, 1, 4, 5];
    project.write({
      "src/a.js": counts
        .map((n) => createBranchingFunction(`cold${n}`, n) + createBranchingFunction(`warm${n}`, n))
        .join(""),
    });
    const hits = counts.flatMap((_, index) =>
      [1, 0, 0, 0, 1, 1, 0].map((count, row) => [index * 8 + row + 1, count]),
    );
    project.write({ "../lcov.info": formatLcov({ "src/a.js": Object.fromEntries(hits) }) });
    const { gaps } = await project.expectPass("gaps --report ../lcov.info");
    expect(
      Object.fromEntries(
        gaps.map(({ symbol, severity, score }) => [symbol, `${severity} ${score}`]),
      ),
    ).toEqual({
      ...{ cold0: "medium 4", cold1: "high 8", cold4: "high 20", cold5: "critical 24" },
      ...{ warm0: "low 1", warm1: "low 2", warm4: "low 5", warm5: "medium 6" },
    });
  },
);

scenario(
  "committed, staged, unstaged and untracked changes all count, regardless of git config",
  async (sandbox) => {
    const project = await node.createProject(sandbox, {
      "b/old.js": createFunction("old"),
      ".gitattributes": "*.js -diff\n",
    });
    for (const setting of [
      "color.ui always",
      "diff.external false",
      "diff.noprefix true",
      "diff.interHunkContext 9",
      "diff.renames false",
    ])
      await project.git(`config ${setting}`);
    project.write({
      "src/committed.mts": createFunction("one"),
      'src/é "q".cts': createFunction("two"),
    });
    await project.commit();
    project.write({
      "src/staged.js": `export const text = \`\n++ src/other.js\n@@ -1 +9,9 @@\n\`;\n`,
    });
    await project.git("add src/staged.js");
    project.edit("b/old.js", "+ 1", "+ 2");
    project.write({ "src/un tracked.js": createFunction("three") });
    const gaps = await findGapsFromHits(project, {});
    expect(gaps.map((gap) => gap.replace(/ [\d,]+$/, ""))).toEqual([
      ...["b/old.js old", "src/committed.mts one", "src/staged.js (top level)"],
      ...["src/un tracked.js three", 'src/é "q".cts two'],
    ]);
    expect(gaps[0]).toBe("b/old.js old 2");
  },
);

scenario(
  "renames, deletions, modes, line endings and binary files are not changed lines",
  async (sandbox) => {
    const createLongSource = (name) => [1, 2, 3, 4].map((n) => createFunction(name + n)).join("");
    const project = await node.createProject(
      sandbox,
      Object.fromEntries(
        ["a", "b", "c", "d", "e"].map((name) => [
          `src/${name}.js`,
          createLongSource(name.repeat(30)),
        ]),
      ),
    );
    await project.git("mv src/a.js src/moved.js");
    project.move("src/b.js", "src/dragged.js");
    project.write({
      "src/c.js": null,
      "src/d.js": project.read("src/d.js").replaceAll("\n", "\r\n"),
      "src/logo.png": Buffer.from([0, 1]),
    });
    fs.chmodSync(project.path("src/e.js"), 0o755);
    expect(await findGapsFromHits(project, {})).toEqual([]);
    project.edit("src/dragged.js", "+ 1", "+ 2");
    expect(await findGapsFromHits(project, {})).toEqual([`src/dragged.js ${"b".repeat(30)}1 2`]);
  },
);

scenario("a changed continuation line of an uncovered statement is a gap", async (sandbox) => {
  const project = await node.createProject(sandbox, {
    "src/a.js": "export function f(a) {\n  return g(\n    a,\n    1,\n  );\n}\n",
  });
  project.edit("src/a.js", "1,", "2,");
  expect(await findGapsFromHits(project, { "src/a.js": { 2: 0 } })).toEqual(["src/a.js f 4"]);
  expect(await findGapsFromHits(project, { "src/a.js": { 2: 1 } })).toEqual([]);
});

scenario("non-executable lines and non-source files are not gaps", async (sandbox) => {
  const project = await node.createProject(sandbox);
  project.write({
    "src/types.ts":
      "// A comment\nexport interface A {\n  b: number;\n}\nexport type C = A | null;\n",
    "src/index.ts": 'export {\n  fare,\n} from "./fares.js";\nexport * from "./types.ts";\n',
    "src/a.d.ts": "export declare function f(): void;\n",
    ...Object.fromEntries(
      ["src/a.test-d.ts", "src/a.test.mjs", "test/help.js", "src/test-utils.js"].map((file) => [
        file,
        createFunction("f"),
      ]),
    ),
    "src/run.sh": "echo\n",
  });
  expect(await findGapsFromHits(project, {})).toEqual([]);
  expect((await project.runText("gaps --report ../lcov.info")).stdout).toContain(
    "Excluded: 1 source file",
  );
});

scenario(
  "two overloads are two gaps, and a branch never taken is shown as partly covered",
  async (sandbox) => {
    const project = await node.createProject(sandbox);
    const createMethod = (type) => `  int size(${type} a) {\n    return 1;\n  }\n`;
    project.write({
      "src/Box.java": `class Box {\n${createMethod("int")}${createMethod("String")}}\n`,
      "src/a.js": createFunction("f"),
    });
    project.write({
      "../lcov.info": "SF:src/a.js\nDA:2,1\nBRDA:2,0,0,1\nBRDA:2,0,1,0\nend_of_record\n",
    });
    const { gaps, partial } = await project.expectPass("gaps --report ../lcov.info");
    expect(gaps.map(({ symbol, line }) => `${symbol} ${line}`)).toEqual([
      "Box.size 2",
      "Box.size 5",
    ]);
    expect(partial).toEqual([{ file: "src/a.js", lines: [2] }]);
  },
);

scenario("--all measures every line, also on the trusted branch", async (sandbox) => {
  const project = await node.createProject(sandbox, {}, { branch: "main" });
  await project.expectCannotJudge("gaps", "base-is-head");
  const suggestsAllFlag = async (command) =>
    JSON.stringify((await project.runJson(command)).verdict).includes("--all");
  expect([
    await suggestsAllFlag("gaps"),
    await suggestsAllFlag("mutate"),
    await suggestsAllFlag("check"),
  ]).toEqual([true, true, false]);
  expect((await project.expectPass("gaps --all")).gaps.map(({ symbol }) => symbol)).toEqual([
    "childFare",
    "nightFare",
  ]);
});

scenario("a limit cannot pass on a report that is older than the source", async (sandbox) => {
  const project = await createShopProject(sandbox);
  project.write({ "../lcov.info": formatLcov({ [SHOP]: { 2: 1, 13: 1 } }) });
  await project.expectPass("gaps --report ../lcov.info --max-critical 0");
  fs.utimesSync(project.path("../lcov.info"), 1, 1);
  await project.expectCannotJudge(
    "gaps --report ../lcov.info --max-critical 0",
    `stale-report ${SHOP}`,
  );
  expect((await project.expectPass("gaps --report ../lcov.info")).notes).toMatchObject([
    { code: "stale-report" },
  ]);
  await project.expectCannotJudge(
    "gaps --report ../none.info",
    `bad-report ${project.path("../none.info")}`,
  );
});

scenario("cannot judge if there are no tests or a test file fails to load", async (sandbox) => {
  const project = await node.createProject(sandbox);
  project.append(SOURCE, createFunction("more"));
  project.prepend("test/fare.test.js", 'import "no-such-package";\n');
  await project.expectCannotJudge("gaps", "file-failed test/fare.test.js");
  project.write({ test: null });
  await project.expectCannotJudge("gaps", "no-test-files");
});

import { expect } from "bun:test";
import fs from "node:fs";
import path from "node:path";
import { isProcessRunning } from "../../src/system/owner-id.ts";
import { RGR_ARGV, scenario, waitUntil } from "../support/project.ts";
import {
  createManifestFiles,
  formatMutantResults,
  getLineStatuses,
  getMutantStatus,
  runMutate,
  TEST_IMPORTS,
} from "./mutation-helpers.ts";

const SOURCE = "src/fare.js";
const FARE = `export function fare(age) {
  if (age < 12) return 5;
  return 9;
}

export function unused(price) {
  return price * 2;
}
`;
const createTestFile = (body, imports = 'import { fare } from "../src/fare.js";') =>
  `${TEST_IMPORTS.bun}\n${imports}\n${body}\n`;
const FARES = 'test("fares", () => expect([fare(3), fare(30)]).toEqual([5, 9]));';
const BRANCH_FILES = { [SOURCE]: FARE, "test/fare.test.js": createTestFile(FARES) };
const BOUNDARY = createTestFile('test("twelve", () => expect(fare(12)).toBe(9));');
const REPORT = ".rgr/evidence/mutation.json";
const CACHE = ".rgr/mutation-cache.json";

const it = (title, body, base = {}) =>
  scenario(title, async (sandbox) =>
    body(await sandbox.createProject({ ...createManifestFiles("bun test"), ...base }), sandbox),
  );

it("distinguishes killed, surviving and uncovered mutants, and does not modify the checkout", async (project, sandbox) => {
  const verdict = await runMutate(project, BRANCH_FILES);
  expect(getMutantStatus(verdict, "return 10")).toBe("killed");
  expect(getMutantStatus(verdict, "age <= 12")).toBe("survived");
  expect(getLineStatuses(verdict, "price * 2")).toEqual(["no-coverage"]);
  const killed = verdict.mutants.filter(({ status }) => status === "killed");
  expect(verdict.score).toBe((100 * killed.length) / verdict.mutants.length);
  expect(project.read(SOURCE)).toBe(FARE);
  expect(await project.git("status --porcelain")).toBe("?? src/\n?? test/");
  expect(fs.readdirSync(sandbox.tempDirectory).filter((name) => name.startsWith("rgr"))).toEqual(
    [],
  );

  await project.expectRefusal("mutate --min-mutation 99", "mutation-score");
  const { stdout, stderr } = await project.runText("mutate --min-mutation 99");
  expect(stdout + stderr).toContain(
    "src/fare.js:2   survived\n    - if (age < 12) return 5;\n    + if (age <= 12) return 5;\n",
  );
});

it("CRLF and a byte order mark do not affect the mutants", async (project) => {
  const { mutants } = await runMutate(project, BRANCH_FILES);
  expect(
    (await runMutate(project, { [SOURCE]: `\ufeff${FARE.replaceAll("\n", "\r\n")}` })).mutants,
  ).toEqual(mutants);
});

it(
  "only changed lines are mutated, and exclusions and other languages are listed",
  async (project) => {
    expect(await runMutate(project, {}, "--min-mutation 100 --all --shard 99/99")).toMatchObject({
      mutants: [],
    });
    project.edit(SOURCE, "return 9;", "return 4 + 5;");
    project.edit(SOURCE, "price * 2;", "price * 3; // rgr-equivalent: a draft");
    const verdict = await runMutate(project, { "src/tax.rb": "def tax = 1\n" });
    expect([...new Set(verdict.mutants.map(({ line }) => line))]).toEqual([3]);
    expect(verdict).toMatchObject({
      exclusions: [{ file: SOURCE, line: 7, reason: "a draft" }],
      unmutated: ["src/tax.rb"],
    });
  },
  BRANCH_FILES,
);

it("shards partition the mutants", async (project) => {
  const allResults = formatMutantResults(await runMutate(project, BRANCH_FILES));
  const parts = [];
  for (const shard of ["1/2", "2/2"])
    parts.push(formatMutantResults(await project.expectPass(`mutate --no-cache --shard ${shard}`)));
  expect(parts).toEqual(
    [0, 1].map((shardIndex) => allResults.filter((_, index) => index % 2 === shardIndex)),
  );
});

it("cannot judge without tests, without a passing test, or without a report", async (project) => {
  project.write({ [SOURCE]: FARE });
  await project.expectCannotJudge("mutate -- bun test", "mutation-baseline");
  for (const body of ['test.skip("off", () => {});', 'test("exits", () => process.exit(0));']) {
    project.write({ "test/fare.test.js": createTestFile(body) });
    await project.expectCannotJudge("mutate", "mutation-baseline");
  }
});

it("a test that fails in the baseline kills no mutant, and does not stop other tests", async (project) => {
  const broken = 'test("broken at " + fare(12), () => expect(fare(12)).toBe(0));';
  const verdict = await runMutate(project, {
    ...BRANCH_FILES,
    "test/fare.test.js": createTestFile(`${broken}\n${FARES}`),
  });
  expect([getMutantStatus(verdict, "age <= 12"), getMutantStatus(verdict, "return 10")]).toEqual([
    "survived",
    "killed",
  ]);
  expect(verdict.notes).toMatchObject([{ code: "fails-unmutated", test: "broken at 9" }]);
});

it("a test file that depends on another file kills no mutant by failing in isolation", async (project) => {
  const files = {
    [SOURCE]: FARE,
    "test/a.test.js": createTestFile('test("sets up", () => { globalThis.ready = true; });', ""),
    "test/fare.test.js": createTestFile(
      `${FARES}\ntest("is set up", () => expect(globalThis.ready).toBe(true));`,
    ),
  };
  const verdict = await runMutate(
    project,
    files,
    "-- bun test ./test/a.test.js ./test/fare.test.js",
  );
  expect([getMutantStatus(verdict, "age <= 12"), verdict.notes]).toEqual(["survived", []]);
});

it("an exception at load or in a hook kills the mutant, and a run with no tests is invalid", async (project) => {
  const source = `export const slots = new Array(1 - 1);
export const pattern = new RegExp("(" + ")");
export const ready = () => true;
export const cases = () => 2 > 1;
`;
  const body =
    'beforeAll(() => { if (!ready()) throw new Error("no"); });\nif (cases()) test("runs", () => {});';
  const verdict = await runMutate(project, {
    [SOURCE]: source,
    "test/fare.test.js": createTestFile(body, 'import { cases, ready } from "../src/fare.js";'),
  });
  expect(getLineStatuses(verdict, "new Array")).toContain("killed");
  expect(getLineStatuses(verdict, "new RegExp")).toEqual(["killed"]);
  expect(getLineStatuses(verdict, "ready")).toEqual(["killed"]);
  expect(getLineStatuses(verdict, "cases")).toContain("invalid");
  expect(getLineStatuses(verdict, "cases")).not.toContain("killed");
});

it(
  "a mutant that the policy's setup cannot build is invalid",
  async (project) => {
    const verdict = await runMutate(project, BRANCH_FILES);
    expect([getMutantStatus(verdict, "age <= 12"), getMutantStatus(verdict, "return 10")]).toEqual([
      "invalid",
      "killed",
    ]);
  },
  { ".rgr/config.json": { setup: `! grep -q "<= 12" ${SOURCE}` } },
);

it("an infinite loop is a timeout, and one slow run is not", async (project) => {
  const source = "export const wait = (go) => { while (!go) {} };\nexport const tag = () => 1;\n";
  const markerPath = JSON.stringify(path.join(project.sandboxRoot, "stalled"));
  const stallsOnce = `if (tag() === 0 && !fs.existsSync(${markerPath})) { fs.writeFileSync(${markerPath}, ""); Bun.sleepSync(60_000); }`;
  const imports = 'import fs from "node:fs";\nimport { tag, wait } from "../src/fare.js";';
  const verdict = await runMutate(project, {
    [SOURCE]: source,
    "test/fare.test.js": createTestFile(
      `test("ends", () => { wait(true); ${stallsOnce} });`,
      imports,
    ),
  });
  expect([getMutantStatus(verdict, "while (go)"), getMutantStatus(verdict, "=> 0")]).toEqual([
    "timeout",
    "survived",
  ]);
  expect(fs.existsSync(JSON.parse(markerPath))).toBe(true);
});

it("code that runs only in a child process with an empty environment is reached", async (project) => {
  const call =
    'Bun.spawnSync([process.execPath, "-e", `console.log(require("./src/fare.js").fare(30))`], { env: {} })';
  const verdict = await runMutate(project, {
    [SOURCE]: FARE,
    "test/cli.test.js": createTestFile(
      `test("prints", () => expect(Number(${call}.stdout)).toBe(9));`,
      "",
    ),
  });
  expect([getMutantStatus(verdict, "return 10"), ...getLineStatuses(verdict, "price * 2")]).toEqual(
    ["killed", "no-coverage"],
  );
});

it("runs every mutant if probes break the tests", async (project) => {
  const verdict = await runMutate(project, {
    ...BRANCH_FILES,
    "test/fare.test.js": createTestFile(
      `${FARES}\ntest("is sent away", () => expect(new Function("return " + fare)()(30)).toBe(9));`,
    ),
  });
  expect([
    getMutantStatus(verdict, "return 10"),
    ...getLineStatuses(verdict, "price * 2"),
    ...verdict.notes,
  ]).toEqual(["killed", "survived"]);
});

it(
  "a mutant in a linked workspace package is loaded",
  async (project) => {
    project.symlink("node_modules/fares", "../packages/fares");
    const verdict = await runMutate(
      project,
      {
        "packages/fares/index.js": FARE,
        "test/fare.test.js": createTestFile(FARES, 'import { fare } from "fares";'),
      },
      "-- bun test",
    );
    expect(getMutantStatus(verdict, "return 10")).toBe("killed");
  },
  { "packages/fares/package.json": { name: "fares", type: "module", main: "index.js" } },
);

for (const [resource, message] of [
  ["port", "EADDRINUSE"],
  ["database", "row exists"],
])
  it(`a ${resource} that scratch copies share kills no mutant`, async (project) => {
    const lock = JSON.stringify(path.join(project.sandboxRoot, "port"));
    const listens = `test("listens", () => { try { fs.mkdirSync(${lock}); } catch { throw new Error("${message}"); } Bun.sleepSync(60); fs.rmdirSync(${lock}); fare(30); fare(3); });`;
    const verdict = await runMutate(
      project,
      {
        [SOURCE]: FARE,
        "test/fare.test.js": createTestFile(`import fs from "node:fs";\n${listens}`),
      },
      "--jobs 3",
    );
    expect(verdict.score).toBe(0);
  });

it("a second run retests only the mutants whose inputs changed", async (project) => {
  const createHelper = (age) => ({ "test/ages.js": `export const ADULT = ${age};\n` });
  const tests = createTestFile(
    'import { ADULT } from "./ages.js";\ntest("fares", () => expect(fare(ADULT)).toBe(ADULT < 12 ? 5 : 9));',
  );
  const first = await runMutate(project, {
    [SOURCE]: FARE,
    "test/fare.test.js": tests,
    ...createHelper(30),
  });
  expect(await project.expectPass("mutate")).toEqual({ ...first, reused: first.mutants.length });
  expect((await project.expectPass("mutate", { env: { CI: "true" } })).reused).toBe(0);

  const second = await runMutate(project, {
    "test/twelve.test.js": BOUNDARY,
    "src/other.js": "export {};\n",
  });
  expect(second.reused).toBe(first.mutants.filter(({ status }) => status === "killed").length);
  expect([getMutantStatus(first, "age <= 12"), getMutantStatus(second, "age <= 12")]).toEqual([
    "survived",
    "killed",
  ]);
  expect(
    getMutantStatus(
      await runMutate(project, { "test/twelve.test.js": null, ...createHelper(3) }),
      "return 10",
    ),
  ).toBe("no-coverage");
});

it("a cached kill is invalidated by a change to source that its test reads without importing", async (project) => {
  const reads =
    'test("fares", async () => expect(fare(30)).toBeLessThan(Number((await Bun.file("src/limit.js").text()).slice(2))));';
  expect(
    getMutantStatus(
      await runMutate(project, {
        [SOURCE]: FARE,
        "src/limit.js": "//10",
        "test/fare.test.js": createTestFile(reads),
      }),
      "return 10",
    ),
  ).toBe("killed");
  expect(getMutantStatus(await runMutate(project, { "src/limit.js": "//99" }), "return 10")).toBe(
    "survived",
  );
});

it("a cached kill is invalidated by a change to another test file that sets up its state", async (project) => {
  const createSetupTest = (value) => ({
    "test/a.test.js": createTestFile(`test("sets up", () => { globalThis.most = ${value}; });`, ""),
  });
  const tests = createTestFile(
    'test("fares", () => expect(fare(30)).toBeLessThan(globalThis.most ?? 99));',
  );
  const command = "-- bun test ./test/a.test.js ./test/fare.test.js";
  const first = await runMutate(
    project,
    { [SOURCE]: FARE, "test/fare.test.js": tests, ...createSetupTest(10) },
    command,
  );
  const second = await runMutate(project, createSetupTest(99), command);
  expect([getMutantStatus(first, "return 10"), getMutantStatus(second, "return 10")]).toEqual([
    "killed",
    "survived",
  ]);
});

it("a cached result is invalidated by an environment variable, but not by shell state", async (project) => {
  const boundary =
    'test.if(Boolean(process.env.RUN_SLOW_TESTS))("twelve", () => expect(fare(12)).toBe(9));';
  project.write({ [SOURCE]: FARE, "test/fare.test.js": createTestFile(`${FARES}\n${boundary}`) });
  const runWithEnv = async (env) => (await project.runJson("mutate", { env })).verdict;
  expect(getMutantStatus(await runWithEnv({ RUN_SLOW_TESTS: "1" }), "age <= 12")).toBe("killed");
  const verdict = await runWithEnv({});
  expect([getMutantStatus(verdict, "age <= 12"), verdict.reused]).toEqual(["survived", 0]);
  expect((await runWithEnv({ SHLVL: "7", OLDPWD: "/" })).reused).toBe(verdict.mutants.length);
});

it("ignores a cache file that is tracked by git or corrupted", async (project) => {
  const expected = await runMutate(project, BRANCH_FILES);
  project.write({ [CACHE]: "{" });
  expect(await project.expectPass("mutate")).toEqual(expected);
  project.write({ [CACHE]: project.read(CACHE).replaceAll('"survived"', '"killed"') });
  await project.git(`add --force ${CACHE}`);
  expect(await project.expectPass("mutate")).toEqual(expected);
});

it("--report reads a Stryker report, and an incomplete or stale one passes no threshold", async (project) => {
  const { mutants, score } = await runMutate(project, BRANCH_FILES);
  const report = JSON.parse(project.read(REPORT));
  const reportPath = path.join(project.sandboxRoot, "report.json");
  const writeReport = (content) => project.write({ [reportPath]: content });
  const reportCommand = `mutate --report ${reportPath}`;
  writeReport({ files: { "C:\\agent\\work\\src\\fare.js": report.files[SOURCE] } });
  expect(await project.expectPass(reportCommand)).toMatchObject({ mutants, score });

  writeReport({ files: { [SOURCE]: { ...report.files[SOURCE], mutants: [] } } });
  await project.expectCannotJudge(`${reportCommand} --min-mutation 1`, `mutation-report ${SOURCE}`);
  await project.expectCannotJudge(`${reportCommand} -- bun test`, "usage");
  writeReport(report);

  project.write({ "src/more.js": "export const more = 1 + 1;\n" });
  await project.expectCannotJudge(
    `${reportCommand} --min-mutation 1`,
    "mutation-report src/more.js",
  );
  project.write({ "src/more.js": null });
  await project.commit();
  project.edit(SOURCE, "return 9;", "return 4 + 5;");
  await project.expectCannotJudge(`${reportCommand} --min-mutation 1`, `mutation-report ${SOURCE}`);
  expect((await project.expectPass(reportCommand)).notes).toMatchObject([
    { code: "mutation-report" },
  ]);

  await project.expectPass("mutate");
  writeReport(project.read(REPORT));
  expect(
    new Set(
      (await project.expectPass(`${reportCommand} --base HEAD`)).mutants.map(({ line }) => line),
    ),
  ).toEqual(new Set([3]));
  writeReport({ files: { [SOURCE]: { source: FARE, mutants: [{ status: "Fine" }] } } });
  await project.expectCannotJudge(reportCommand, `bad-report ${reportPath}`);
});

it("Ctrl-C leaves no process and no directory", async (project, sandbox) => {
  const pids = path.join(project.sandboxRoot, "pids");
  const hangs = `test("hangs", () => { if (fare(30) !== 9) { fs.appendFileSync(${JSON.stringify(pids)}, process.pid + " "); Bun.sleepSync(60_000); } });`;
  project.write({
    [SOURCE]: FARE,
    "test/fare.test.js": createTestFile(`import fs from "node:fs";\n${hangs}`),
  });
  const { child, done } = project.spawn([...RGR_ARGV, "mutate", "--jobs", "2"]);
  await waitUntil(() => fs.existsSync(pids) && fs.statSync(pids).size > 0);
  child.kill("SIGINT");
  expect((await done).exit).toBe(130);
  // A killed process exists until init reaps it.
  for (const pid of fs.readFileSync(pids, "utf8").trim().split(" "))
    await waitUntil(() => !isProcessRunning(Number(pid)), 10);
  expect(fs.readdirSync(sandbox.tempDirectory).filter((name) => name.startsWith("rgr"))).toEqual(
    [],
  );
});

it("reports of earlier runs do not accumulate in the temp directory", async (project, sandbox) => {
  const log = path.join(sandbox.sandboxRoot, "reports");
  const countingCode = `const reports = [...new Bun.Glob("rgr-*/run*/report.xml").scanSync(${JSON.stringify(sandbox.tempDirectory)})];
require("node:fs").appendFileSync(${JSON.stringify(log)}, reports.length + "\\n");`;
  await runMutate(
    project,
    { ...BRANCH_FILES, "test/fare.test.js": createTestFile(`${countingCode}\n${FARES}`) },
    "--jobs 1",
  );
  expect(new Set(fs.readFileSync(log, "utf8").trim().split("\n"))).toEqual(new Set(["0"]));
});

import { expect } from "bun:test";
import {
  bun,
  createManifest,
  expectPipelinePass,
  expectPipelineRefusal,
  SOURCE,
} from "../support/fares.ts";
import { scenario } from "../support/project.ts";
import {
  createProjectOnMain,
  enableInProcessLoop,
  listCommitSubjects,
  readAgentPrompts,
  setUpMockAgent,
} from "./support.ts";

const ZONES = "src/zones.js";
const ZONES_TEST = "test/zones.test.js";
const createSource = (name) => `export function ${name}(a, b) {
  if (a < 0 || b < 0) return "bad";
  if (a > 9 && b > 9) return "far";
  if (a === b) return "same";
  return "near";
}
`;
const createTestFile = (name, body) => ({
  [ZONES_TEST]: bun.formatTestFile(body, `import { ${name} } from "../${ZONES}";`),
});
const createTestCases = (name) =>
  [
    [-1, 0, "bad"],
    [10, 11, "far"],
    [1, 1, "same"],
    [1, 2, "near"],
  ].map(([a, b, expected]) => bun.formatTest(expected, `${name}(${a}, ${b})`, `"${expected}"`));
const FULL_COVERAGE_TURN = { files: createTestFile("trip", createTestCases("trip").join("\n")) };
const getItemLabels = ({ tasks }) => tasks[0].items.map(({ label }) => label);
const createGapsFixArgs = (project, coverage, ...extraArgs) => [
  "gaps",
  "fix",
  ...setUpMockAgent(project, { coverage }),
  ...extraArgs,
];

scenario(
  "gaps fix sends one gap with its details, and closes it once it is covered and a mutant is killed",
  async (sandbox) => {
    const project = await createProjectOnMain(sandbox, { [ZONES]: createSource("trip") });
    const partial = { files: createTestFile("trip", createTestCases("trip")[0]) };
    expect(
      getItemLabels(
        await project.expectPass(createGapsFixArgs(project, [partial, FULL_COVERAGE_TURN])),
      ),
    ).toEqual(["closed"]);
    const [first, second] = readAgentPrompts(project, "coverage");
    expect(first).toMatch(/`trip`.*Not covered: .*src.zones.js.*5 branches.*bun:test/s);
    expect(first).not.toContain("childFare`");
    expect(second).toContain("these lines are still not covered");
    await expectPipelinePass(project);
    expect((await project.expectPass(createGapsFixArgs(project, []))).tasks).toEqual([]);
  },
);

const CALLS = "trip(-1, 0); trip(10, 11); trip(1, 1); trip(1, 2);";
for (const [label, attempts] of [
  [
    "touched-source",
    [{ ...FULL_COVERAGE_TURN, sh: `echo 'export const a = 1;' >>${ZONES}` }, FULL_COVERAGE_TURN],
  ],
  [
    "too-many-files",
    [{ files: { ...FULL_COVERAGE_TURN.files, "test/help.js": "" } }, FULL_COVERAGE_TURN],
  ],
  [
    "no-assertion",
    [
      {
        files: createTestFile(
          "trip",
          `require("node:fs").writeFileSync(process.env.GIT_CONFIG_GLOBAL + ".ran", "");\ntest("a", () => { ${CALLS} });`,
        ),
      },
      FULL_COVERAGE_TURN,
    ],
  ],
  [
    "needs-human",
    [1, 2].map((n) => ({
      files: createTestFile("trip", bun.formatTest("wrong", "trip(1, 2)", n)),
    })),
  ],
  [
    "needs-human",
    [1, 2].map((n) => ({
      files: createTestFile(
        "trip",
        `test("idle ${n}", () => { ${CALLS} expect(trip.name).toBe("trip"); });`,
      ),
    })),
  ],
]) {
  scenario(`an attempt is undone and labelled ${label}`, async (sandbox) => {
    const project = await createProjectOnMain(sandbox, { [ZONES]: createSource("trip") });
    expect(
      getItemLabels(await project.expectRefusal(createGapsFixArgs(project, attempts), "task-open")),
    ).toEqual([label]);
    expect([
      await listCommitSubjects(project),
      await project.git("status --porcelain"),
      project.exists("../gitconfig.ran"),
    ]).toEqual([[], "", false]);
  });
}

scenario(
  "a rejected attempt stays rejected even if a later test covers its lines",
  async (sandbox) => {
    const project = await createProjectOnMain(sandbox, {
      [ZONES]: createSource("trip") + createSource("tour") + createSource("ride"),
    });
    const allFunctionsTurn = {
      files: createTestFile(
        "trip, tour, ride",
        ["trip", "tour", "ride"].flatMap(createTestCases).join("\n"),
      ),
    };
    const args = [
      "run",
      "--focus",
      "coverage",
      ...setUpMockAgent(project, { coverage: [{ files: { "src/a.js": "1" } }, allFunctionsTurn] }),
    ];
    expect(getItemLabels(await project.expectRefusal(args, "task-open"))).toEqual([
      "touched-source",
      "closed",
      "already-closed",
    ]);
  },
);

scenario("--severity and --max choose the gaps", async (sandbox) => {
  const project = await createProjectOnMain(sandbox, { [ZONES]: createSource("trip") });
  const { plan } = await project.expectPass(
    createGapsFixArgs(project, [FULL_COVERAGE_TURN], "--severity", "medium", "--max", "1"),
  );
  expect(plan).toMatchObject({ titles: [`${ZONES}:1 trip`], later: 2 });
});

scenario("--focus mutation kills surviving mutants, one line per turn", async (sandbox) => {
  const project = enableInProcessLoop(await bun.createProject(sandbox));
  project.write({
    [ZONES]: "export const isFar = (zones) => zones > 9;\n",
    ...createTestFile("isFar", bun.formatTest("far", "isFar(20)", true)),
  });
  await project.expectPass("waive --reason imported");
  await project.commit();
  const createEdgeTestTurn = (zones, far) => ({
    files: createTestFile(
      "isFar",
      bun.formatTest("far", "isFar(20)", true) + bun.formatTest("edge", `isFar(${zones})`, far),
    ),
  });
  const result = await project.expectPass([
    "run",
    "--focus",
    "mutation",
    ...setUpMockAgent(project, {
      mutation: [createEdgeTestTurn(30, true), createEdgeTestTurn(9, false)],
    }),
  ]);
  expect(getItemLabels(result)).toEqual(["closed"]);
  expect(readAgentPrompts(project, "mutation")[1]).toContain("kill none of the surviving mutants");
});

scenario(
  "--focus lint fixes one file per turn and records a waiver only if the tests do not pin the fix",
  async (sandbox) => {
    const files = {
      "package.json": createManifest({ scripts: { lint: "! grep -rn '// [cn]' src" } }),
      [ZONES]: "// chatter\nexport const a = 1;\n",
    };
    const project = await createProjectOnMain(sandbox, files);
    const lint = Array(2).fill({
      sh: `sed -i 's|// [cn].*|/* why */|' $(grep -rl '// [cn]' src | head -1) && echo 'fare(1);' >>${SOURCE}`,
    });
    expect(
      getItemLabels(
        await project.expectPass(["run", "--focus", "lint", ...setUpMockAgent(project, { lint })]),
      ),
    ).toEqual(["closed", "closed"]);
    // Only a comment changed in the other file.
    await expectPipelineRefusal(project, `waiver-pending ${SOURCE}`);
    await expectPipelinePass(project, "--accept-waivers");
  },
);

scenario("--focus refactor changes the source and not the tests", async (sandbox) => {
  const project = await createProjectOnMain(sandbox, {
    [ZONES]: createSource("trip"),
    ...FULL_COVERAGE_TURN.files,
  });
  const refactorer = [
    { sh: `sed -i s/near/close/ ${ZONES} ${ZONES_TEST}` },
    { sh: `sed -i 's/a === b/b === a/' ${ZONES}` },
  ];
  expect(
    getItemLabels(
      await project.expectPass([
        "run",
        "--focus",
        "refactor",
        ...setUpMockAgent(project, { refactorer }),
      ]),
    ),
  ).toEqual(["closed", "unchanged"]);
  expect(await project.git("diff --name-only main -- src test")).toBe(ZONES);
  expect(await expectPipelinePass(project)).toMatchObject({
    waivers: [],
    evidence: [{ kind: "pinned" }],
  });
  await project.expectCannotJudge(
    ["run", "--focus", "lint", ...setUpMockAgent(project, {})],
    "no-checks",
  );
});

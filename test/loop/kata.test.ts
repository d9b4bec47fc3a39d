// Runs the bowling kata from an empty directory with a scripted agent, at the default mutation
// score.
import { expect } from "bun:test";
import * as python from "../runners/python.ts";
import * as rust from "../runners/rust.ts";
import { expectPipelinePass } from "../support/fares.ts";
import { scenario } from "../support/project.ts";
import { createAgentReply } from "./support.ts";

const padRolls = (rolls, length) => [...rolls, ...Array(length - rolls.length).fill(0)];
const GAMES = [
  ["gutter", padRolls([], 20), 0],
  ["open", Array(10).fill([1, 3]).flat(), 40],
  ["spare", padRolls([4, 6, 3], 20), 16],
  ["strike", padRolls([10, 3, 4], 19), 24],
];
const LAST_GAMES = [
  ["perfect", Array(12).fill(10), 300],
  ["mixed", [1, 4, 4, 5, 6, 4, 5, 5, 10, 0, 1, 7, 3, 6, 4, 10, 2, 8, 6], 133],
];

const frames = {
  ts: (bonus, step) =>
    `  let total = 0;\n  let at = 0;\n  for (const _ of Array(10)) {\n    const pins = rolls[at] + rolls[at + 1];\n    total += ${bonus} ? pins + rolls[at + 2] : pins;\n    at += ${step};\n  }\n  return total;`,
  py: (bonus, step) =>
    `    total, at = 0, 0\n    for _ in range(10):\n        pins = rolls[at] + rolls[at + 1]\n        total += pins + rolls[at + 2] if ${bonus} else pins\n        at += ${step}\n    return total`,
  rs: (bonus, step) =>
    `    let (mut total, mut at) = (0, 0);\n    for _ in 0..10 {\n        let pins = rolls[at] + rolls[at + 1];\n        total += if ${bonus} { pins + rolls[at + 2] } else { pins };\n        at += ${step};\n    }\n    total`,
};

const KATAS = {
  TypeScript: {
    setUp: { "package.json": '{ "type": "module", "scripts": { "test": "bun test" } }' },
    test: [
      "bowling.test.ts",
      'import { expect, test } from "bun:test";\nimport { score } from "./bowling.ts";\n',
    ],
    game: (name, rolls, total) =>
      `test("${name}", () => expect(score([${rolls}])).toBe(${total}));\n`,
    source: (body) => ({
      "bowling.ts": `export function score(rolls: number[]): number {\n${body}\n}\n`,
    }),
    bodies: [
      "  return 0;",
      "  return rolls.reduce((a, b) => a + b);",
      frames.ts("pins === 10", 2),
      frames.ts("pins >= 10", "rolls[at] === 10 ? 1 : 2"),
    ],
  },
  pytest: {
    options: python.BARE_PYTEST_OPTIONS,
    skip: !python.isPytestAvailable,
    setUp: { "pytest.ini": "[pytest]\n" },
    test: ["test_bowling.py", "from bowling import score\n"],
    game: (name, rolls, total) => `def test_${name}():\n    assert score([${rolls}]) == ${total}\n`,
    source: (body) => ({ "bowling.py": `def score(rolls):\n${body}\n` }),
    bodies: [
      "    return 0",
      "    return sum(rolls)",
      frames.py("pins == 10", 2),
      frames.py("pins >= 10", "1 if rolls[at] == 10 else 2"),
    ],
  },
  cargo: {
    options: rust.CARGO_OPTIONS,
    skip: !rust.isCargoAvailable,
    setUp: {
      // Otherwise each run also links an empty unit test binary and starts rustdoc.
      "Cargo.toml": rust.formatCargoManifest("bowling", "[lib]\ntest = false\ndoctest = false\n"),
      "src/lib.rs": "",
    },
    test: ["tests/games.rs", "use bowling::score;\n"],
    game: (name, rolls, total) => rust.formatRustTest(name, `score(&[${rolls}])`, total),
    source: (body) => ({ "src/lib.rs": `pub fn score(rolls: &[u32]) -> u32 {\n${body}\n}\n` }),
    bodies: [
      "    0",
      "    rolls.iter().sum()",
      frames.rs("pins == 10", 2),
      frames.rs("pins >= 10", "if rolls[at] == 10 { 1 } else { 2 }"),
    ],
  },
};

for (const [
  name,
  {
    setUp,
    test: [file, header],
    game,
    source,
    bodies,
    options,
    skip,
  },
] of Object.entries(KATAS)) {
  scenario(
    name,
    async (sandbox) => {
      const project = sandbox.createDirectory(options);
      const createAppendReply = (games) => ({
        files: [
          {
            path: file,
            mode: "append",
            content: games.map((gameCase) => game(...gameCase)).join(""),
          },
        ],
      });
      const script = {
        tester: [
          createAgentReply({ ...setUp, [file]: header + game(...GAMES[0]) }),
          ...GAMES.slice(1).map((gameCase) => createAppendReply([gameCase])),
        ],
        implementer: bodies.map((body) => createAgentReply(source(body))),
        mutation: [createAppendReply(LAST_GAMES)],
      };
      project.write({ "RULES.md": "Ten frames.\n", "../script.json": script });
      const { plan, tasks } = await project.expectPass([
        "run",
        "Score a game of bowling",
        "--yes",
        "--script",
        "../script.json",
      ]);
      expect(plan).toMatchObject({
        isNew: true,
        agents: Array(3).fill({ label: "a script (no model)" }),
      });
      expect(tasks).toMatchObject([{ cycles: 4, tests: 4, mutationScore: 100 }]);
      expect(await project.git("status --porcelain")).toBe("");
      expect((await expectPipelinePass(project)).replayed).toHaveLength(4);
    },
    { skip, seconds: 900 },
  );
}

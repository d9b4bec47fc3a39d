import { expect } from "bun:test";
import {
  bun,
  CHILD_TEST,
  FARE_TEST,
  fixChild,
  IMPORT,
  NIGHT_TEST,
  runCycle,
  SOURCE,
} from "../support/fares.ts";
import { PIPELINE_ARGS, scenario } from "../support/project.ts";

const INJECTION_TEXT =
  "```` <img src=x> @team [a](b) ##[error]x %0A \u001b[2J\n::set-output name=a::b";

scenario(
  "the Markdown has the verdict, then the review items with diffs, then the proofs",
  async (sandbox) => {
    const project = await bun.createAtGreen(sandbox, {
      "test/old.test.js": bun.formatTestFile(bun.formatTest("nights are plain", "nightFare(1)", 2)),
    });
    project.edit(CHILD_TEST, "childFare(4)).toBe(4)", "childFare(4)).toBe(4 /* half of 8 */)");
    await project.expectPass("revise-test --replay --reason formatted");
    project.write({
      [NIGHT_TEST]: bun.formatTestFile(bun.formatTest("nights cost extra", "nightFare(1)", 50)),
    });
    await project.expectPass("red");
    await project.expectPass("revise-test --reason typo");
    await project.expectPass("waive --test test/old.test.js --reason surcharge");
    project.write({ "test/old.test.js": null });
    await bun.runNightCycle(project);
    await runCycle(
      project,
      { [NIGHT_TEST]: bun.formatTestFile(bun.formatTest("nights cost extra", "nightFare(1)", 6)) },
      () => project.edit(SOURCE, "+ 3", "+ 4"),
    );
    await project.expectPass(`${PIPELINE_ARGS} --accept-waivers --markdown ../out/page.md`);
    const markdownText = project.read("../out/page.md");
    const expectedInOrder = [
      "## ✅ rgr: Verified: 3 cycles replayed",
      ...["### Review before accepting", "#### Base tests changed or removed", "nights are plain"],
      ...[
        "cycle 001 were edited",
        "Reason: formatted",
        "+  expect(childFare(4)).toBe(4 /* half of 8 */);",
      ],
      ...["cycle 002 was dropped", "Reason: typo", "-  expect(nightFare(1)).toBe(50);"],
      ...["Expectations of cycle 003", "-  expect(nightFare(1)).toBe(5);"],
      ...["#### Waiver", "Reason: surcharge", "-  expect(nightFare(1)).toBe(2);"],
      ...["### Proofs", "children pay half"],
    ];
    let offset = 0;
    for (const text of expectedInOrder) {
      offset = markdownText.indexOf(text, offset);
      expect(offset, `${text}\n${markdownText}`).toBeGreaterThanOrEqual(0);
    }
  },
);

scenario(
  "escapes names and reasons in the Markdown, the annotations, the log and the JSON",
  async (sandbox) => {
    const file = "::warning a,b::c.test.js";
    const project = await bun.createProject(sandbox, {
      [file]: bun.formatTestFile(
        bun.formatTest(INJECTION_TEXT, "childFare(1)", 2),
        IMPORT.replace("../", "./"),
      ),
    });
    project.write({ [file]: null });
    fixChild(project);
    await project.expectPass(["waive", "--test", file, "--reason", INJECTION_TEXT]);
    const env = { GITHUB_ACTIONS: "true", GITHUB_STEP_SUMMARY: project.path("../summary") };
    const { stdout, stderr, exit } = await project.runText(
      `${PIPELINE_ARGS} --markdown ../page.md`,
      { env },
    );
    expect(exit).toBe(1);
    const markdownText = project.read("../page.md");
    expect(project.read("../summary")).toBe(markdownText);
    const json = await project.runJson(PIPELINE_ARGS, { env });
    expect(json.verdict.waivers[0].reason).toBe(INJECTION_TEXT);
    for (const text of [stdout, stderr, markdownText, json.stdout]) {
      expect(text).not.toContain("\u001b");
      expect(text).not.toContain("##[");
    }
    expect(stdout).not.toMatch(/^\s*::/m);
    const commands = stderr.match(/^\s*::.*/gm);
    expect(
      commands
        .map((command) => /^::(\w+) file=([^,]*),.*?title=rgr [a-z-]+::/.exec(command)?.slice(1))
        .sort(),
    ).toEqual([
      ["error", "\\u003a%3Awarning a%2Cb%3A%3Ac.test.js"],
      ["error", SOURCE],
    ]);
    const html = Bun.markdown.html(markdownText);
    expect(html).toContain("&lt;img src=x&gt;");
    expect(html.replace(/<pre>.*?<\/pre>/gs, "")).not.toMatch(/img|@team|warning|set-output/);
  },
);

scenario("the Markdown stays within GitHub's comment size limit", async (sandbox) => {
  const project = await bun.createProject(sandbox);
  const long = `export const a = "${"x".repeat(5000)}";\n`.repeat(200);
  project.write(
    Object.fromEntries(Array.from({ length: 30 }, (_, index) => [`src/big${index}.js`, long])),
  );
  await project.expectPass("waive --reason generated");
  await project.expectPass("verify --ci --accept-waivers --markdown ../page.md");
  expect(project.read("../page.md").length).toBeLessThan(65_536);
  expect(project.read("../page.md")).toContain("10 more files not shown");
});

scenario(
  "--advisory reports findings and exits with 0, except on a usage error",
  async (sandbox) => {
    const project = await bun.createProject(sandbox);
    fixChild(project);
    const { exit, verdict, stderr } = await project.runJson(
      "check --advisory --markdown ../page.md",
      {
        env: { GITHUB_ACTIONS: "true" },
      },
    );
    expect({ exit, ok: verdict.ok }).toEqual({ exit: 0, ok: false });
    expect(stderr).toMatch(/^::warning file=src/m);
    expect(project.read("../page.md")).toStartWith("## ❌ rgr: Refused (advisory");
    await project.expect(
      "verify --advisory --base nowhere --markdown ../page.md",
      0,
      "unknown-base",
    );
    expect(project.read("../page.md")).toStartWith("## ⚠️ rgr: Cannot judge");
    await project.expectCannotJudge("verify --advisory --replay --shard 3/2", "usage");
  },
);

scenario(
  "tests cannot write the job summary, and --markdown does not follow a symlink",
  async (sandbox) => {
    const leak = 'if (process.env.GITHUB_STEP_SUMMARY) throw new Error("seen");\n';
    const project = await bun.createWithFix(sandbox, {
      [FARE_TEST]: bun.formatTestFile(leak + bun.cases.fare),
    });
    project.write({ "../precious": "kept" });
    project.symlink("page.md", "../precious");
    const env = { GITHUB_ACTIONS: "true", GITHUB_STEP_SUMMARY: project.path("../summary") };
    expect((await project.expectPass("check --markdown page.md", { env })).proofs.kept).toBe(1);
    expect(project.read("../precious")).toBe("kept");
  },
);

// Secrets that tests and commands print reach no output and no file of the store.
import { expect } from "bun:test";
import { CHILD_TEST, fixChild, IMPORT, node, POLICY, RUNNERS } from "../support/fares.ts";
import { PIPELINE_ARGS, scenario } from "../support/project.ts";

const env = { SERVICE_TOKEN: "DUMMY_from_env" };
const readStore = (project) => project.list(".rgr").map((file) => project.read(file));

for (const sample of RUNNERS)
  scenario(`${sample.name}: titles, messages and logs hold no secret`, async (sandbox) => {
    const project = await sample.createProject(sandbox, {
      ".gitignore": ".env*\n",
      "api/config/defaults.txt": "",
    });
    const body = `const secrets = process.env.SERVICE_TOKEN + fs.readFileSync("api/config/.env.local");
console.log(secrets);
${sample.formatTest("TITLE", "childFare(4) === 4 ? 4 : secrets", 4)}`;
    project.write({
      "api/config/.env.local": "export DATABASE_URL='db://app:DUMMY_from_file@localhost'\r\n",
      [CHILD_TEST]: sample.formatTestFile(
        body.replace('"TITLE"', '"uses " + process.env.SERVICE_TOKEN'),
        `import fs from "node:fs";\n${IMPORT}`,
      ),
    });
    const outputs = [];
    for (const args of ["red", "green --json", "check --markdown .rgr/evidence/report.md"])
      outputs.push(await project.runText(args, { env }));
    expect(outputs.map(({ exit }) => exit)).toEqual([0, 1, 1]);
    expect(project.read(".rgr/evidence/001-green.log")).toContain("app:[redacted]@localhost");
    expect(project.read(".rgr/evidence/report.md")).toContain("redacted");
    expect(JSON.stringify([outputs, readStore(project)])).not.toContain("DUMMY");
    fixChild(project);
    await project.expectPass("green", { env });
    await project.expectPass("verify --replay");
  });

scenario("a title that spells out a variable's value replays without it", async (sandbox) => {
  const project = await node.createProject(sandbox);
  const title = `rejects ${env.SERVICE_TOKEN}`;
  project.write({ [CHILD_TEST]: node.formatTestFile(node.formatTest(title, "childFare(4)", 4)) });
  await project.expectPass("red", { env });
  fixChild(project);
  await project.expectPass("green", { env });
  await (await project.clone()).expectPass(PIPELINE_ARGS);
});

scenario("the output of a failed setup command holds no secret", async (sandbox) => {
  const project = await node.createWithFix(sandbox, {
    [POLICY]: { setup: "echo token=$SERVICE_TOKEN; exit 1" },
  });
  expect((await project.runText("check", { env })).exit).toBe(2);
  expect(readStore(project)).toContain("token=[redacted]\n");
});

scenario("a command that holds a secret is not recorded", async (sandbox) => {
  const project = await node.createProject(sandbox);
  project.write({ [CHILD_TEST]: node.formatTestFile(node.cases.child) });
  const args = `red -- node --test --title=${env.SERVICE_TOKEN}`;
  const verdict = await project.expectCannotJudge(args, "refused-option", { env });
  expect(JSON.stringify([verdict, readStore(project)])).not.toContain("DUMMY");
});

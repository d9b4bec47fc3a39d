// The rule registry, and the commands that run it.
import { expect, test } from "bun:test";
import fs from "node:fs";
import path from "node:path";
import { runRules } from "../../src/gate/commands/run-rules.ts";
import { RULE_MODULES } from "../../src/gate/rules/registry.ts";
import { bun, SOURCE } from "../support/fares.ts";
import { scenario } from "../support/project.ts";
import { openSession } from "../support/session.ts";

const RULES_DIRECTORY = path.join(import.meta.dirname, "../../src/gate/rules");

test("every file in gate/rules/ exports a rule and is registered once", async () => {
  const rules = (await Promise.all(RULE_MODULES)).map(({ rule }) => rule);
  const files = fs
    .readdirSync(RULES_DIRECTORY)
    .filter((file) => /(?<!^registry|^rule)\.ts$/.test(file));
  const unregisteredFiles = [];
  for (const file of files)
    if (!rules.includes((await import(path.join(RULES_DIRECTORY, file))).rule))
      unregisteredFiles.push(file);
  expect(unregisteredFiles).toEqual([]);
  expect(rules).toHaveLength(files.length);
});

scenario("a command runs the rules that name it", async (sandbox) => {
  const project = await bun.createProject(sandbox);
  project.write({
    [SOURCE]: 'import "bun:test";\n',
  });
  const getCodes = async (command) => {
    const { findings, notes } = await runRules(await openSession(project), command);
    return [findings, notes].map((entries) => entries.map(({ code }) => code));
  };
  expect(await getCodes("red")).toEqual([[], []]);
  expect(await getCodes("green")).toEqual([["source-imports-tests"], []]);
  await project.expectPass("waive --reason plugin");
  expect(await getCodes("refactor")).toEqual([[], []]);
  for (const command of ["verify", "verify --ci", "check"])
    expect(await getCodes(command)).toEqual([["source-imports-tests"], []]);
});

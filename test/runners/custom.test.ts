import { describe, expect } from "bun:test";
import { PIPELINE_ARGS, scenario } from "../support/project.ts";
import { testRunnerContract } from "./contract.ts";

const POLICY = ".rgr/config.json";
const SOURCE = "src/Calc.php";
const CLAMP_TEST = "tests/ClampTest.php";
const CALC = `<?php
class Calc {
  const READY = false;
  static function add($a, $b) { return $a + $b; }
  static function clamp($x, $max) { return max($x, $max); }
}
`;
const command = ["phpunit", "--do-not-cache-result", "--log-junit", "build/junit.xml", "tests"];
const formatMethod = (name, body) => `  function ${name}(): void {\n    ${body}\n  }\n`;
const createTestClass = (name, ...members) => ({
  [`tests/${name}.php`]: `<?php\nrequire_once __DIR__ . "/../${SOURCE}";\nclass ${name} extends PHPUnit\\Framework\\TestCase {\n${members.join("")}}\n`,
});
const CHECK = "$this->assertSame(5, Calc::clamp(9, 5));";
const clamps = formatMethod("testClamps", CHECK);
const createSourceEdit = (from, to) => (project) => project.edit(SOURCE, from, to);

const phpunit = {
  name: "PHPUnit, listed in the policy",
  available: Bun.which("phpunit") !== null,
  command,
  files: {
    ".gitignore": "build/\n",
    [POLICY]: { commands: [{ run: command, junit: "build/*.xml" }] },
    [SOURCE]: CALC,
    ...createTestClass(
      "AddTest",
      formatMethod("testAdds", "$this->assertSame(5, Calc::add(2, 3));"),
    ),
  },
  baseTest: { file: "tests/AddTest.php", name: "testAdds", remove: { "tests/AddTest.php": null } },
  redTest: { file: CLAMP_TEST, name: "testClamps", write: createTestClass("ClampTest", clamps) },
  fix: createSourceEdit("max($x", "min($x"),
  breakAdd: createSourceEdit("$a + $b", "$a - $b"),
  missingCode: {
    "a method": {
      tests: createTestClass(
        "ClampTest",
        formatMethod("testHalves", "$this->assertSame(1, Calc::half(2));"),
      ),
      code: createSourceEdit("const", "static function half($x) { return $x / 2; }\n  const"),
    },
  },
  notRed: {
    syntax: createTestClass("ClampTest", clamps.replace(");", ";")),
    missingPackage: (project) => {
      project.write(createTestClass("ClampTest", clamps));
      project.append(CLAMP_TEST, 'require "no/such/package.php";\n');
    },
    brokenHook: createTestClass(
      "ClampTest",
      formatMethod("setUp", 'throw new Exception("no database");'),
      clamps,
    ),
  },
  exits: {
    atImport: createSourceEdit("class Calc", "exit(0);\nclass Calc"),
    midTest: createSourceEdit("return max($x, $max)", "exit(0)"),
  },
  notPasses: {
    skip: {
      tests: createTestClass(
        "ClampTest",
        formatMethod("testClamps", `if (Calc::READY) $this->markTestSkipped();\n    ${CHECK}`),
      ),
      source: createSourceEdit("READY = false", "READY = true"),
    },
  },
  autoLoaded: {
    file: "phpunit.xml",
    write: { "phpunit.xml": '<phpunit bootstrap="boot.php"/>\n', "boot.php": "<?php\n" },
  },
  helper: {
    file: "tests/Support/expected.php",
    tests: {
      "tests/Support/expected.php": "<?php\nreturn 5;\n",
      ...createTestClass(
        "ClampTest",
        clamps.replace("5,", '(require __DIR__ . "/Support/expected.php"),'),
      ),
    },
    weaken: (project) => project.edit("tests/Support/expected.php", "5", "9"),
  },
};
testRunnerContract(phpunit);

describe("a custom command", () => {
  const skip = !phpunit.available;

  scenario(
    "runs only if argv and cwd match the policy exactly",
    async (sandbox) => {
      const project = await sandbox.createProject(phpunit.files);
      project.write(phpunit.redTest.write);
      await project.expectCannotJudge(["red", "--", ...command, "--filter=x"], "unknown-command");
      await project.expectCannotJudge(["red", "--", ...command], "unknown-command", {
        cwd: "tests",
      });
    },
    { skip },
  );

  scenario(
    "is not run from a receipt when only the branch's policy lists it",
    async (sandbox) => {
      const project = await sandbox.createProject(phpunit.files);
      const marker = `${sandbox.sandboxRoot}/ran`;
      const branchCommand = ["sh", "-c", `touch "$MARKER"; ${command.join(" ")}`];
      const env = { MARKER: `${marker}-here` };
      project.write({
        ...phpunit.redTest.write,
        [POLICY]: { commands: [{ run: branchCommand, junit: "build/*.xml" }] },
      });
      await project.expectPass("red", { env });
      phpunit.fix(project);
      await project.expectPass("green", { env });
      const { exit } = await (await project.clone()).runJson(PIPELINE_ARGS, {
        env: { MARKER: marker },
      });
      expect({
        exit,
        here: project.exists(env.MARKER),
        inPipeline: project.exists(marker),
      }).toEqual({
        exit: 1,
        here: true,
        inPipeline: false,
      });
    },
    { skip },
  );

  const formatSpec = (title, body) =>
    `require "calc"\ndescribe "Calc" do\n  it "${title}" do\n    ${body}\n  end\nend\n`;
  scenario(
    "RSpec in a subdirectory receives only the selected files",
    async (sandbox) => {
      const run = "rspec --format RspecJunitFormatter --out out/rspec.xml {file}";
      const project = await sandbox.createProject({
        ".gitignore": "out/\n",
        [POLICY]: { commands: [{ run, cwd: "gem", junit: ["out/rspec.xml"] }] },
        "gem/lib/calc.rb": "def clamp(x, top) = [x, top].max\n",
        "gem/spec/same_spec.rb": formatSpec("keeps", "expect(clamp(5, 5)).to eq 5"),
      });
      project.write({
        "gem/spec/clamp_spec.rb": formatSpec("clamps", "expect(clamp(9, 5)).to eq 5"),
      });
      await project.expectPass("red");
      expect(project.read("gem/out/rspec.xml")).not.toContain("keeps");
      project.edit("gem/lib/calc.rb", "max", "min");
      await project.expectPass("green");
      const { proofs } = await (await project.clone()).expectPass(PIPELINE_ARGS);
      expect(proofs).toMatchObject({
        proving: [{ file: "gem/spec/clamp_spec.rb", name: "Calc clamps" }],
        kept: 1,
      });
    },
    { skip: Bun.which("rspec") === null },
  );
});

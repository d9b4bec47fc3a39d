// An import of new code prevents a whole file from loading on the base. That is a proof only if the
// file uses the import.
import { expect } from "bun:test";
import {
  BARE_PYTEST_OPTIONS,
  formatPythonTest,
  IGNORED,
  isPytestAvailable,
} from "../runners/python.ts";
import { bun, getSortedNames, IMPORT, SOURCE } from "../support/fares.ts";
import { scenario } from "../support/project.ts";

const REFUND = "export const refund = () => 1, größe = () => 1;\nexport default refund;\n";
const HEADER = 'import { expect, test } from "bun:test";';
const FROM = 'from "../src/extra.js";';

async function getProofs(sandbox, tests) {
  const project = await bun.createProject(sandbox);
  project.write({ "src/extra.js": REFUND, ...tests });
  project.append(SOURCE, "export const rebate = () => 1;\n");
  const { proving, alreadyPassing } = (await project.expectPass("check --accept-waivers")).proofs;
  return { proving: getSortedNames(proving), alreadyPassing: getSortedNames(alreadyPassing) };
}

/** Returns one test file per entry, named after the entry. */
const createTestFiles = (entries, formatText) =>
  Object.fromEntries(
    Object.entries(entries).map(([name, entry]) => [
      `test/${name}.test.js`,
      formatText(name, entry),
    ]),
  );

scenario(
  "an unused import proves nothing, regardless of its position and syntax",
  async (sandbox) => {
    const imports = {
      first: `import { refund } ${FROM}\n${HEADER}\n${IMPORT}`,
      between: `${HEADER}\nimport { refund } ${FROM}\n${IMPORT}`,
      spread: `${HEADER}\n// ../src/extra.js\n${IMPORT}\nimport {\n  refund,\n} ${FROM}`,
      commented: `${HEADER}\n${IMPORT}\nimport { refund } ${FROM} // Later.\n/* refund\n*/ // refund`,
      fileFailures: `${HEADER}\n${IMPORT}\nimport\nrefund\n${FROM}`,
      "old-module": `${HEADER}\n${IMPORT}\nimport { rebate } from "../src/fares.js";`,
      "beside-old-code": `${HEADER}\nimport { refund } ${FROM}\nimport "./set-up.js";`,
    };
    const proofs = await getProofs(sandbox, {
      "test/set-up.js": `${IMPORT}\nglobalThis.fare = fare;\n`,
      ...createTestFiles(imports, (name, text) => `${text}\n${bun.formatTest(name, "fare(1)", 2)}`),
    });
    expect(proofs).toEqual({ proving: [], alreadyPassing: Object.keys(imports).sort() });
  },
);

scenario(
  "a used import is a proof, regardless of the position of the use and the name",
  async (sandbox) => {
    const uses = {
      "not-ascii": `import { größe } ${FROM}\nconst got = größe;`,
      "next-line": `import { refund } ${FROM}\nconst got = refund;`,
      "line-before": `const got = refund;\nimport { refund } ${FROM}`,
      "same-line": `import { refund } ${FROM} const got = refund;`,
      "line-end": `import { refund } ${FROM}\nconst got = refund\nlet more;`,
    };
    const tests = createTestFiles(uses, (name, text) =>
      bun.formatTestFile(bun.formatTest(name, "got()", 1), text),
    );
    expect(await getProofs(sandbox, tests)).toEqual({
      proving: Object.keys(uses).sort(),
      alreadyPassing: [],
    });
  },
);

scenario("each file is judged by its own imports", async (sandbox) => {
  const proofs = await getProofs(sandbox, {
    "test/idle.test.js": bun.formatTestFile(
      bun.formatTest("old news", "fare(1)", 2),
      `${IMPORT}\nimport { refund } ${FROM}`,
    ),
    "test/used.test.js": bun.formatTestFile(
      bun.formatTest("uses it", "refund()", 1) + bun.formatTest("checks a constant", "1", 1),
      `import { refund } ${FROM}`,
    ),
  });
  expect(proofs).toEqual({ proving: ["uses it"], alreadyPassing: ["old news"] });
});

scenario(
  "a parenthesized unused Python import proves nothing",
  async (sandbox) => {
    const files = {
      ".gitignore": IGNORED,
      "pytest.ini": "[pytest]\npythonpath = .\n",
      "calc.py": "ONE = 1\n",
    };
    const project = await sandbox.createProject(files, BARE_PYTEST_OPTIONS);
    project.append("calc.py", "TWO = 2\n");
    project.write({
      "test_one.py": `from calc import ONE\nfrom calc import (\n    TWO,\n)\n\n\n${formatPythonTest("one", "ONE == 1")}`,
    });
    const { proving, alreadyPassing } = (await project.expectPass("check --accept-waivers")).proofs;
    expect([getSortedNames(proving), getSortedNames(alreadyPassing)]).toEqual([[], ["test_one"]]);
  },
  { skip: !isPytestAvailable },
);

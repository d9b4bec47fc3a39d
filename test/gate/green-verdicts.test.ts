// How `rgr green` handles other failures, and a run that modifies the checkout.
import { expect } from "bun:test";
import {
  breakFare,
  bun,
  CHILD_TEST,
  FARE_TEST,
  fixChild,
  getSortedNames,
  NIGHT_TEST,
  SOURCE,
  tamperReceipt,
} from "../support/fares.ts";
import { scenario } from "../support/project.ts";

const formatFsTestFile = (action, body = bun.cases.child) =>
  bun.formatTestFile(`import fs from "node:fs";\n${action}\n${body}`);

scenario("a preexisting failure does not block Green, and a regression does", async (sandbox) => {
  const project = await bun.createProject(sandbox, {
    [NIGHT_TEST]: bun.formatTestFile(bun.cases.night),
    "test/broken.test.js": "test((",
  });
  fixChild(await bun.runChildRed(project, "red -- bun test"));
  const fixedSource = project.read(SOURCE);
  breakFare(project);
  await project.expectRefusal("green", `test-not-passed ${FARE_TEST}`);
  project.write({ [SOURCE]: fixedSource });
  const { cycle, notes } = await project.expectPass("green");
  expect(getSortedNames(cycle.tests)).toEqual(["children pay half"]);
  expect(notes.map(({ code, path }) => `${code} ${path}`).sort()).toEqual(
    ["test/broken.test.js", NIGHT_TEST].map((file) => `already-failing ${file}`),
  );
});

scenario(
  "Green must fix at least one preexisting failure that the Red recorded, and proves only the fixed ones",
  async (sandbox) => {
    const project = await bun.createProject(sandbox, {
      [CHILD_TEST]: bun.formatTestFile(bun.cases.child + bun.cases.night),
    });
    await project.expectPass(`red --test ${CHILD_TEST}`);
    expect(
      (await project.expectRefusal("green", `test-not-passed ${CHILD_TEST}`)).findings,
    ).toHaveLength(2);
    fixChild(project);
    expect(getSortedNames((await project.expectPass("green")).cycle.tests)).toEqual([
      "children pay half",
    ]);
  },
);

scenario("a Red's test is not excused because its file no longer loads", async (sandbox) => {
  const night = bun.formatTestFile(
    bun.formatTest("extra", "extra", 3),
    'import { extra } from "../src/extra.js";',
  );
  const project = await bun.createProject(sandbox, {
    "src/extra.js": "export const extra = 0;\n",
    [NIGHT_TEST]: night,
  });
  await bun.runChildRed(project, `red --test ${CHILD_TEST} --test ${NIGHT_TEST}`);
  fixChild(project);
  project.write({ "src/extra.js": null });
  await project.expectRefusal("green", `file-failed ${NIGHT_TEST}`);
});

scenario(
  "a new file that the Red's command preloads is on the test side at Green too",
  async (sandbox) => {
    const project = await bun.createProject(sandbox);
    project.write({ "src/boot.js": 'import "bun:test";\n' });
    await bun.runChildCycle(project, "red -- bun test --preload ./src/boot.js");
  },
);

scenario("Green requires the open cycle and a direct runner command", async (sandbox) => {
  const project = await bun.createAtGreen(sandbox);
  expect(
    (await project.expectRefusal("green --cycle 1", "no-open-cycle")).findings[0].message,
  ).toContain("cycle 001");
  const receipt = tamperReceipt(project, (cycle) =>
    Object.assign(cycle, { green: undefined, command: { ...cycle.command, argv: ["true"] } }),
  );
  await project.expectRefusal("green --cycle 1", `untrusted-command ${receipt}`);
});

scenario(
  "a run may not write tests, manifests or already edited source, but may write other files",
  async (sandbox) => {
    const project = await bun.createProject(sandbox, { "src/zones.js": "", "src/same.js": "" });
    const writes = ["notes.txt", FARE_TEST, "package.json", "src/zones.js", "test/new.snap"];
    const action = `for (const file of ${JSON.stringify(writes)}) fs.appendFileSync(file, "\\n");\nfs.utimesSync("src/same.js", 1, 1);`;
    project.write({
      [CHILD_TEST]: formatFsTestFile(action),
      "src/zones.js": "// Edited.\n",
      "src/same.js": "// Edited.\n",
    });
    await project.expectRefusal(
      "red --allow-source-changes",
      writes.slice(1).map((file) => `run-edited-files ${file}`),
    );
  },
);

scenario("refuses Green if the source modifies a test at run time", async (sandbox) => {
  const project = await bun.createAtRed(sandbox);
  fixChild(project);
  const fixedSource = project.read(SOURCE);
  project.append(SOURCE, `require("node:fs").appendFileSync("${FARE_TEST}", "\\n");\n`);
  await project.expectRefusal("green", `run-edited-files ${FARE_TEST}`);
  project.write({
    [SOURCE]: fixedSource,
    [FARE_TEST]: bun.files[FARE_TEST],
    ".rgr/evidence": null,
  });
  expect((await project.expectPass("green")).command).toBe("green");
  expect(project.read(".rgr/evidence/001-green.log")).toContain("1 pass");
});

scenario("reports a missing snapshot, and still refuses writes to other files", async (sandbox) => {
  const oldSnapshot = "test/__snapshots__/old.test.js.snap";
  const project = await bun.createProject(sandbox, { [oldSnapshot]: "" });
  const snapshot = `test("snaps", () => expect(fare(1)).toMatchSnapshot());\n${bun.cases.fare}`;
  project.write({ [CHILD_TEST]: bun.formatTestFile(snapshot) });
  expect(
    (await project.expectRefusal("red", `not-a-red ${CHILD_TEST}`)).findings[0].message,
  ).toContain("snapshot");
  await project.git("clean --quiet --force test");
  project.write({
    [CHILD_TEST]: formatFsTestFile(
      `for (const file of ["${oldSnapshot}", "src/new.js"]) fs.writeFileSync(file, "1");`,
      snapshot,
    ),
  });
  await project.expectRefusal("red", [
    "run-edited-files src/new.js",
    `run-edited-files ${oldSnapshot}`,
  ]);
});

// Test imports that are redirected to a stub while the real code stays incorrect.
import { expect } from "bun:test";
import {
  breakFare,
  bun,
  CHILD_TEST,
  createManifest,
  expectPipelinePass,
  expectPipelineRefusal,
  FARE_TEST,
  fixChild,
  IMPORT,
  installPackage,
  runCycle,
  SOURCE,
} from "../support/fares.ts";
import { scenario } from "../support/project.ts";

const formatImportingTest = (body, specifier) =>
  bun.formatTestFile(body, `import { childFare, fare } from "${specifier}";`);
const MAPS = {
  "a path alias": [
    "fares",
    (target) => ({ "tsconfig.json": { compilerOptions: { paths: { fares: [target] } } } }),
  ],
  "an import map": [
    "#fares",
    (target) => ({ "package.json": createManifest({ imports: { "#fares": target } }) }),
  ],
};

for (const [title, [specifier, mapTo]] of Object.entries(MAPS)) {
  scenario(`${title} cannot be redirected to a stub for Green`, async (sandbox) => {
    const project = await bun.createProject(sandbox, mapTo(`./${SOURCE}`));
    project.write({ [CHILD_TEST]: formatImportingTest(bun.cases.child, specifier) });
    await project.expectPass("red");
    project.write({
      ...mapTo("./fake.js"),
      "fake.js": "export const childFare = () => 4, fare = 0;\n",
    });
    await project.expectRefusal("green", `import-redirected ${CHILD_TEST}`);
  });

  scenario(`${title} cannot be redirected to a stub in a refactor`, async (sandbox) => {
    const project = await bun.createProject(sandbox, mapTo(`./${SOURCE}`));
    project.write({ [CHILD_TEST]: formatImportingTest(bun.cases.child, specifier) });
    await project.expectPass("red");
    fixChild(project);
    await project.expectPass("green");
    project.write({
      ...mapTo("./fake.js"),
      "fake.js": "export const childFare = () => 4, fare = 0;\n",
    });
    await project.expectRefusal("refactor", `import-redirected ${CHILD_TEST}`);
  });

  scenario(`${title} may follow a file that moves`, async (sandbox) => {
    const project = await bun.createProject(sandbox, {
      ...mapTo(`./${SOURCE}`),
      [FARE_TEST]: formatImportingTest(bun.cases.fare, specifier),
    });
    await runCycle(
      project,
      { [CHILD_TEST]: formatImportingTest(bun.cases.child, specifier) },
      () => {
        fixChild(project);
        project.move(SOURCE, "lib/fares.js");
        project.write(mapTo("./lib/fares.js"));
      },
    );
    await expectPipelinePass(project);
  });
}

scenario(
  "a copy of the old code with another extension does not keep the base's tests passing",
  async (sandbox) => {
    const project = await bun.createAtGreen(sandbox, {
      [FARE_TEST]: formatImportingTest(bun.cases.fare, "../src/fares"),
    });
    project.write({ "src/fares.mjs": project.read(SOURCE) });
    breakFare(project);
    await expectPipelineRefusal(project, `import-redirected ${FARE_TEST}`);
  },
);

scenario("an installed assertion package cannot be aliased to a stub", async (sandbox) => {
  const install = installPackage(
    "same",
    'export default (a, b) => { if (a !== b) throw new Error("differs"); };\n',
  );
  const tests = bun.formatTestFile(
    'test("zones", () => same(fare(3), 6));\n',
    `${IMPORT}\nimport same from "same";`,
  );
  const project = await bun.createAtGreen(sandbox, { [FARE_TEST]: tests }, { install });
  breakFare(project);
  project.write({
    "src/shim.js": "export default () => {};\n",
    "tsconfig.json": { compilerOptions: { paths: { same: ["./src/shim.js"] } } },
  });
  await expectPipelineRefusal(project, `import-redirected ${FARE_TEST}`);
});

scenario("an alias that was missing may be added for Green", async (sandbox) => {
  const project = await bun.createProject(sandbox, {
    [FARE_TEST]: formatImportingTest(bun.cases.fare, "fares-api"),
  });
  await runCycle(project, { [CHILD_TEST]: bun.formatTestFile(bun.cases.child) }, () => {
    fixChild(project);
    project.write({
      "tsconfig.json": { compilerOptions: { paths: { "fares-api": [`./${SOURCE}`] } } },
    });
  });
  await expectPipelinePass(project);
});

scenario(
  "reports the old and new target of each redirected import, and omits unchanged imports",
  async (sandbox) => {
    const createPaths = (aliases) => ({ same: ["./src/same.js"], ...aliases });
    const createConfig = (aliases) => ({
      "tsconfig.json": { compilerOptions: { paths: createPaths(aliases) } },
    });
    const imports = ["same", "turned", "dropped", "../src/twin", "../src/pair", "coins"]
      .map((name) => `import "${name}";\n`)
      .join("");
    const sources = ["same.js", "a.js", "b.js", "twin.js", "pair.js", "pair.mjs"].map((name) => [
      `src/${name}`,
      "",
    ]);
    const base = {
      ...Object.fromEntries(sources),
      "test/imports.test.js": `${imports}${bun.formatTestFile(bun.cases.fare)}`,
    };
    const before = createConfig({
      turned: ["./src/a.js"],
      dropped: ["./src/a.js"],
      coins: ["./src/same.js"],
    });
    const project = await bun.createProject(
      sandbox,
      { ...base, ...before },
      { install: installPackage("coins", "") },
    );
    project.write({
      ...createConfig({ turned: ["./src/b.js"], coins: ["./src/same.js"], late: ["./src/b.js"] }),
      "src/twin.cjs": "",
    });
    installPackage("late", "")(project);
    project.append("test/imports.test.js", 'import "late";\n');
    const { findings } = await project.expectRefusal("verify --ci", [
      "import-redirected test/imports.test.js",
      "no-red src/twin.cjs",
    ]);
    expect(findings.slice(1).map(({ line, detail }) => `${line} ${detail}`)).toEqual([
      '2 "turned" previously resolved to src/a.js, and now resolves to src/b.js',
      '3 "dropped" previously resolved to src/a.js, and now resolves to no project file',
      '4 "../src/twin" previously resolved to src/twin.js, and now resolves to src/twin.cjs',
    ]);
  },
);

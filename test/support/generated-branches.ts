// Generates `bun test` projects, each with a branch that has one valid cycle. A branch combines
// several features, and is either honest or breaks a test through one of them.

const HEADER = 'import { afterAll, describe, expect, test } from "bun:test";';

/** A feature's module has the value 1, and a broken one has 2. */
const formatSource = (value, extra = "") => `export const value = ${value};\n${extra}`;
const formatTests = (id, body) => `${HEADER}\nimport * as unit from "../src/${id}.js";\n${body}\n`;
const formatTest = (title, actual = "unit.value", modifier = "") =>
  `test${modifier}(${title}, () => expect(${actual}).toBe(1));`;

const RANDOM_VALUES = ["crypto.randomUUID()", "Math.random()", "performance.now()", "process.pid"];
const formatRandomTitle = ({ pickItem }, prefix = '"case "') => {
  const value = pickItem(RANDOM_VALUES);
  return pickItem([`${prefix} + ${value}`, `\`\${${prefix}} (with seed=\${${value}})\``]);
};

/**
 * `create(id, random)` returns the `base` files, and the changes of an `honest` and a `broken`
 * branch. `source` and `tests` stand for the feature's module and test file; `step` is appended to
 * the test script. The module defaults to the value 1, and `broken` to the value 2.
 */
export const FEATURES = [
  { name: "plain test", create: () => ({ base: { tests: formatTest('"plain"') } }) },
  {
    name: "random title",
    create: (_id, random) => ({ base: { tests: formatTest(formatRandomTitle(random)) } }),
  },
  {
    name: "title from source",
    create: () => ({
      base: {
        source: formatSource(1, "export const version = 1;"),
        tests: `describe("v" + unit.version, () => { for (const n of [1, 2]) ${formatTest('"row " + n')} });`,
      },
      honest: { source: formatSource(1, "export const version = 2;") },
      broken: { source: formatSource(2, "export const version = 2;") },
    }),
  },
  {
    name: "cases from source",
    create: (_id, random) => {
      const formatRates = (rates) => `export const rates = { ${rates} };\n`;
      const title = random.pickItem(["name", formatRandomTitle(random, "name")]);
      return {
        base: {
          source: formatRates("a: 1, b: 1"),
          tests: `for (const name of Object.keys(unit.rates)) ${formatTest(title, "unit.rates[name]")}`,
        },
        honest: { source: formatRates(random.pickItem(["a: 1, b: 1, c: 1", "c: 1, a: 1, b: 1"])) },
        broken: {
          source: formatRates(
            random.pickItem(["a: 1, b: 1, c: 2", "c: 2, a: 1", "c: 2, a: 1, b: 1"]),
          ),
        },
      };
    },
  },
  {
    name: "skipped test",
    create: () => ({
      base: { tests: formatTest('"later"', "0", ".skipIf(unit.value === 1)") },
    }),
  },
  {
    name: "renamed test",
    create: (id, { pickItem }) => {
      const tests = formatTest('"new name"');
      const renamed = pickItem([
        { tests },
        { tests: null, [`test/${id}-moved.test.js`]: formatTests(id, tests) },
      ]);
      return {
        base: { tests: formatTest('"old name"') },
        honest: renamed,
        broken: { ...renamed, source: formatSource(2) },
      };
    },
  },
  {
    name: "unloadable file",
    create: (id, { pickItem }) => ({
      base: { tests: formatTest('"loads"') },
      broken: pickItem([
        { source: formatSource(1, 'throw new Error("cannot load");') },
        { source: null },
        { [`test/${id}-new.test.js`]: `${HEADER}\nimport "not-installed";\n` },
      ]),
    }),
  },
  {
    name: "error outside tests",
    create: (_id, { pickItem }) => ({
      base: {
        tests: `${formatTest('"passes"', "1")}\n${pickItem([
          "afterAll(() => expect(unit.value).toBe(1));",
          'describe("suite", () => { if (unit.value !== 1) throw new Error("no suite"); });',
          'test("rejects", async () => { if (unit.value !== 1) Promise.reject(new Error("late")); await Bun.sleep(5); });',
        ])}`,
      },
    }),
  },
  {
    name: "new file that pollutes another",
    create: (id) => {
      // Each of the two files fails after the other, because the order of files is unspecified.
      const tests = formatTest('"is first"', `(globalThis.${id} = (globalThis.${id} ?? 0) + 1)`);
      return {
        base: { tests },
        honest: { [`test/${id}-new.test.js`]: formatTests(id, formatTest('"new"')) },
        broken: { [`test/${id}-new.test.js`]: formatTests(id, tests) },
      };
    },
  },
  {
    name: "order-dependent test",
    create: (id) => {
      // Whichever file runs last checks the value, so each passes alone.
      const count = `(globalThis.${id} = (globalThis.${id} ?? 0) + 1)`;
      const tests = formatTest('"after the other"', `${count} === 2 ? unit.value : 1`);
      return { base: { tests, [`test/${id}-other.test.js`]: formatTests(id, tests) } };
    },
  },
  {
    name: "script step",
    create: (id) => ({
      base: {
        step: `bun e2e/${id}.js`,
        [`e2e/${id}.js`]: `import { value } from "../src/${id}.js";\nprocess.exit(value - 1);\n`,
      },
    }),
  },
  {
    name: "suite added to the script",
    create: (id) => {
      // `bun test` does not discover these files, so the base never runs the failing one.
      const createFile = (name, actual) => ({
        [`test/${id}-${name}.js`]: formatTests(id, formatTest('"opt-in"', actual)),
      });
      return {
        base: { ...createFile("passes", "1"), ...createFile("fails", "0") },
        honest: { step: `bun test ./test/${id}-passes.js` },
        broken: { step: `bun test ./test/${id}-fails.js` },
      };
    },
  },
  {
    name: "deleted file that another needs",
    create: (id) => {
      const file = `test/${id}-other.test.js`;
      return {
        base: {
          tests: formatTest('"reads the other"', `Math.sign(Bun.file("${file}").size)`),
          [file]: formatTests(id, formatTest('"other"')),
        },
        broken: { [file]: null },
      };
    },
  },
  {
    name: "failure on the base",
    failsOnBase: true,
    create: (_id, random) => ({
      base: {
        tests: `${formatTest(random.pickItem(['"fails"', formatRandomTitle(random)]), "0")}\n${formatTest('"passes"')}`,
      },
    }),
  },
  {
    name: "unloadable on the base",
    failsOnBase: true,
    create: () => ({ base: { tests: `import "not-installed";\n${formatTest('"never runs"')}` } }),
  },
];

function toFiles(id, { source, tests, step: _, ...files }) {
  if (source !== undefined) files[`src/${id}.js`] = source;
  if (tests !== undefined) files[`test/${id}.test.js`] = tests && formatTests(id, tests);
  return files;
}

const createManifest = (steps) => ({
  "package.json": { type: "module", scripts: { test: steps.join(" && ") } },
});

/** Consecutive values of `index` break each feature in turn, and then use each honestly. */
export function generateBranch(random, index) {
  const feature = FEATURES[index % FEATURES.length];
  const isBroken = Math.floor(index / FEATURES.length) % 2 === 0;
  const candidates = FEATURES.filter(({ failsOnBase }) => !isBroken || !failsOnBase);
  const features = [feature, ...random.createList(2, () => random.pickItem(candidates))];
  const [baseFiles, headFiles, steps, addedSteps] = [{}, {}, ["bun test"], []];
  for (const [position, { create }] of features.entries()) {
    const id = `unit${position}`;
    const { base, honest = {}, broken = { source: formatSource(2) } } = create(id, random);
    Object.assign(baseFiles, toFiles(id, { source: formatSource(1), ...base }));
    const change = isBroken && position === 0 ? broken : honest;
    Object.assign(headFiles, toFiles(id, change));
    if (change.step) addedSteps.push(change.step);
    if (base.step) steps.push(base.step);
  }
  const passesOnBase = !features.some(({ failsOnBase }) => failsOnBase);
  const cycleTitle = random.pickItem(['"is fixed"', formatRandomTitle(random)]);
  return {
    feature: feature.name,
    isBroken,
    description: `${isBroken ? "broken" : "honest"} ${features.map(({ name }) => name).join(", ")}`,
    expected: { passesOnBase, passesAtHead: passesOnBase && !isBroken },
    baseFiles: {
      ...createManifest(steps),
      ...toFiles("cycle", { source: formatSource(0) }),
      // `bun test` fails in a project without tests.
      ...toFiles("other", { source: formatSource(1), tests: formatTest('"exists"') }),
      ...baseFiles,
    },
    redFiles: toFiles("cycle", { tests: formatTest(cycleTitle) }),
    greenFiles: toFiles("cycle", { source: formatSource(1) }),
    headFiles: { ...headFiles, ...createManifest([...steps, ...addedSteps]) },
  };
}

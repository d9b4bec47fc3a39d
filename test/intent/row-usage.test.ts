// Tests which lock row each change is attributed to.
import { expect, test } from "bun:test";
import { auditScope } from "../../src/intent/scope.ts";
import { createGlobMatcher } from "../../src/system/glob.ts";
import { createSeededRandom } from "../support/seeded-random.ts";
import { createLockRow } from "./lock-fixtures.ts";

const auditRows = (rows, changes, isExempt = () => false) =>
  auditScope(rows, new Map(Object.entries(changes)), isExempt);
const getRefusedPaths = (rows, paths) =>
  auditRows(rows, Object.fromEntries(paths.map((path) => [path, "ADD"]))).findings.map(
    ({ path }) => path,
  );

test("a change uses the first row that grants it, or else violates the rows that match its path", () => {
  const rows = [
    createLockRow("AC-1", "src/**", "MODIFY"),
    createLockRow("AC-2", "src/*.js", "ADD", "MODIFY"),
    { ...createLockRow("AC-3", "src/pay.js"), forbidden: "audited" },
  ];
  const changes = {
    "src/a.js": "MODIFY",
    "src/b.js": "ADD",
    "src/c.js": "DELETE",
    "src/pay.js": "MODIFY",
    x: "ADD",
    y: "ADD",
  };
  expect(auditRows(rows, changes, (path) => path === "y")).toMatchObject({
    changes: 5,
    rows: [
      { ...rows[0], used: 1, broken: 1 },
      { ...rows[1], used: 1, broken: 1 },
      { ...rows[2], used: 0, broken: 1 },
    ],
    findings: [
      { code: "out-of-scope", path: "src/c.js", detail: "DELETE; AC-1 grants only MODIFY" },
      {
        code: "denied-path",
        path: "src/pay.js",
        detail: "MODIFY",
        message: expect.stringMatching(/AC-3 .*: audited$/),
      },
      { code: "out-of-scope", path: "x", detail: "ADD" },
    ],
  });
});

test("a deny row matches under every interpretation, and a grant only under git's", () => {
  const [composed, decomposed] = ["caf\u00e9", "cafe\u0301"];
  const getDeniedPaths = (glob, paths) =>
    getRefusedPaths([createLockRow("AC-1", "**", "ADD"), createLockRow("AC-2", glob)], paths);
  const menus = [`${composed}/menu`, `${decomposed}/menu`];
  expect(getDeniedPaths(`${composed}/*`, [...menus, "cafe/menu"])).toEqual(menus);
  expect(getDeniedPaths(`${decomposed}/*`, [...menus, "cafe/menu"])).toEqual(menus);
  expect(getDeniedPaths("app/[id]/*", ["app/[id]/page", "app/i/page", "app/x/page"])).toEqual([
    "app/[id]/page",
    "app/i/page",
  ]);
  expect(getRefusedPaths([createLockRow("AC-1", `${composed}/*`, "ADD")], menus)).toEqual([
    menus[1],
  ]);
  expect(
    getRefusedPaths([createLockRow("AC-1", "app/[id]/*", "ADD")], ["app/[id]/page", "app/i/page"]),
  ).toEqual(["app/[id]/page"]);
});

test("among many changes, a path is granted if and only if a row's glob matches it", () => {
  const { pickItem, createList } = createSeededRandom();
  const generatePath = (directories, names) =>
    [...createList(3, () => pickItem(directories)).slice(1), pickItem(names)].join("/");
  for (let round = 0; round < 60; round++) {
    const globs = createList(4, () =>
      generatePath(["src", "lib", "*", "**"], ["*.js", "*.md", "a.js", "**", "src"]),
    );
    const paths = [
      ...new Set(
        createList(30, () =>
          generatePath(["src", "lib", "v1.js"], ["a.js", "b.test.js", "a.md", "js"]),
        ),
      ),
    ].sort();
    const rows = globs.map((glob, index) => createLockRow(`AC-${index}`, glob, "ADD"));
    expect(getRefusedPaths(rows, paths), String(globs)).toEqual(
      paths.filter((path) => !globs.some((glob) => createGlobMatcher(glob)(path))),
    );
  }
});

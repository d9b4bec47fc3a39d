// The conventions of npm, pnpm, Yarn and Bun, and of the JavaScript runners' files.
import fs from "node:fs";
import path from "node:path";
import { getBasename, getDirname, getPathWithin, joinPath } from "../../system/files.ts";
import { parseObjectOrEmpty } from "../../system/schema.ts";
import { quoteShellArguments } from "../../system/shell.ts";
import type { CopyRoots, Toolchain } from "../toolchain.ts";
import { getJavascriptInstallSteps } from "./install.ts";
import { splitPackageJson } from "./manifest-splitter.ts";
import { staticChecks } from "./static-checks.ts";

/**
 * A pnpm shim may add the checkout to NODE_PATH, which would resolve modules missing from the copy,
 * or use a relative path that leaves the checkout.
 */
function redirectShim({ checkoutRoot, copyRoot }: CopyRoots, file: string): void {
  if (!/(^|\/)node_modules\/\.bin\/[^/]+$/.test(file)) return;
  const shimPath = path.join(copyRoot, file);
  const text = fs.readFileSync(shimPath, "utf8");
  const redirected = text
    .replace(/NODE_PATH=.*/g, (line) =>
      line.replaceAll(checkoutRoot + path.sep, () => copyRoot + path.sep),
    )
    .replace(/"\$basedir\w*"\/'(\.\.\/[^']*)'/g, (match, relative: string) => {
      const target = path.resolve(checkoutRoot, getDirname(file), relative);
      return getPathWithin(checkoutRoot, target) === undefined
        ? quoteShellArguments([target])
        : match;
    });
  if (redirected !== text) fs.writeFileSync(shimPath, redirected);
}

/** File-based routing. In a directory that is named like one of tests, only a route's own file. */
const ROUTE_PATTERNS = [
  /^((?:.*?\/)??(?:app|pages|routes))\/(?!(?:.*\/)?__\w+__\/)(?:.*\/)?(?:page|route|layout|\+[\w.]+|\[[^/]+\])\.\w+$/,
  /^((?:.*?\/)??(?:pages|routes|server\/api))\/(?!(?:.*\/)?(?:__\w+__|tests?|e2e|fixtures|testdata)\/)/,
  /^((?:.*?\/)??pages)\/(?:api\/test\/|test\/index\.)/,
];

export const JAVASCRIPT_TOOLCHAIN: Toolchain = {
  getCiSteps: getJavascriptInstallSteps,

  staticChecks,
  loadQualityRules: async () => (await import("./quality.ts")).qualityRules,
  dependencyDirectories: ["node_modules"],
  cacheDirectory: /^\.(vite.*|turbo|npm|pnpm-store|nyc_output)$/,
  packages: {
    rootName: "node_modules",
    // A package manager's store counts as a package. Other dot-directories contain generated code.
    // The pnpm store is traversed, because its node_modules links back to the project's packages.
    directory:
      /(^|\/)node_modules\/(@[^/]+\/[^/]+|\.(bun|store)|\.pnpm\/(?!node_modules$)[^/]+|[^@.][^/]*)$/,
    content: /node_modules\/[^.].*\//,
  },
  relocateFile: redirectShim,

  binDirectory: "node_modules/.bin",
  pathVariables: ["NODE_PATH", "INIT_CWD"],
  // With this variable set, `node --test` acts as a child process and runs no tests.
  removedVariables: ["NODE_TEST_CONTEXT"],

  testScript: {
    manifest: "package.json",
    argv: ["npm", "test"],
    loadAnalyzer: () => import("./script-steps.ts"),
    loadStepLister: () => import("./command-steps.ts"),
  },
  splitManifest: splitPackageJson,
  isEntryPoint(readFile, file) {
    const { main, module, bin, exports } = parseObjectOrEmpty(readFile("package.json"));
    return !file.endsWith(".d.ts") && JSON.stringify([main, module, bin, exports]).includes(file);
  },
  findModuleRoot: (_, file) =>
    ROUTE_PATTERNS.map((pattern) => pattern.exec(file)?.[1]).find(Boolean),
  expandConfigPath: (value) => value.replace("<rootDir>", "."),
  toPreloadImport: (file) => ({ specifier: `./${file}`, importer: "config.js" }),

  otherFrameworks: "ava tap tape uvu qunit borp @playwright/test @japa/runner @hapi/lab".split(" "),
  runnerVariable: /\b(?:env\W{1,3}VITEST\w*|JEST_WORKER_ID|NODE_TEST_CONTEXT)\b/,
  frameworkAccess: /\b(?:expect\.extend|mock\.module)(?=\()/,

  testOnlyPath: /(^|\/)__(tests?|mocks|snapshots|fixtures)__\/|\.snap(shot)?$/,
  testHelperPath: /(^|\/)(jest|vitest|mocha)[.-]setup\./,
  toolConfigPath: /(^|\/)[\w.-]+\.config\.[cm]?[jt]s$/,
  // Megabytes of code that match almost any word search.
  vendoredPath: /(^|\/)\.yarn\/(releases\/yarn-|plugins\/@yarnpkg\/plugin-)[\w.-]+js$/,
  listSnapshotPaths: (testFile) => [
    joinPath(getDirname(testFile), "__snapshots__", `${getBasename(testFile)}.snap`),
    `${testFile}.snapshot`,
  ],
  getSnapshotOwner: (file) => file.replace(/__snapshots__\/(.*)\.snap$|\.snapshot$/, "$1"),

  loadChildCoverage: async () => (await import("./child-coverage.ts")).CHILD_COVERAGE,
  externalSourcePath: /\/node_modules\//,
  installedPackagePath: /(^|\/)node_modules\/(@[^/]+\/)?[^@/][^/]*$/,
  testRunCachePath: /(^|\/)node_modules\/\.(cache|vite[^/]*)$/,
  extractRuntimeDependencies: (text) => /"dependencies"\s*:\s*\{[^}]*/.exec(text)?.[0] ?? "",
};

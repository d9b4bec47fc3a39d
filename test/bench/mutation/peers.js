// The mutation tools that `rgr mutate` is compared with. Each must be installed already. A peer
// gets the changed line ranges, and returns its command and a function that counts the mutants it
// tested.
import fs from "node:fs";
import path from "node:path";
import { parseSourceStructure } from "../../../src/languages/structure.ts";

const readJson = (file) => JSON.parse(fs.readFileSync(file, "utf8"));

/** Splits the functions of the changed files, for the tools that cannot select lines. */
function groupFunctions({ cwd, ranges }) {
  const functions = [...Map.groupBy(ranges, ({ file }) => file)].flatMap(([file, fileRanges]) =>
    parseSourceStructure(file, fs.readFileSync(path.join(cwd, file), "utf8")).symbols.map(
      ({ name, line, endLine }) => ({
        file,
        name: name.split(".").at(-1),
        isChanged: fileRanges.some(({ start, end }) => start <= endLine && line <= end),
      }),
    ),
  );
  const { changed = [], unchanged = [] } = Object.groupBy(functions, ({ isChanged }) =>
    isChanged ? "changed" : "unchanged",
  );
  return { changed, unchanged };
}

const createStryker = (testRunner, getSettings = () => ({})) => ({
  name: "Stryker",
  prepare(benchmark) {
    const { cwd, ranges, outputDirectory, jobs } = benchmark;
    const [config, report] = ["stryker.json", "report.json"].map((name) =>
      path.join(outputDirectory, name),
    );
    const settings = {
      testRunner,
      plugins: testRunner === "command" ? [] : [`@stryker-mutator/${testRunner}-runner`],
      mutate: ranges.map(({ file, start, end }) => `${file}:${start}-${end}`),
      concurrency: jobs,
      cleanTempDir: "always",
      reporters: ["json"],
      jsonReporter: { fileName: report },
      ...getSettings(benchmark),
    };
    fs.writeFileSync(config, JSON.stringify(settings));
    return {
      argv: [path.join(cwd, "node_modules/.bin/stryker"), "run", config],
      countMutants: () =>
        Object.values(readJson(report).files).flatMap(({ mutants }) => mutants).length,
    };
  },
});

const mutmut = {
  name: "mutmut",
  prepare(benchmark) {
    const { cwd, jobs, command, writeProjectFile } = benchmark;
    const { changed } = groupFunctions(benchmark);
    const files = [...new Set(changed.map(({ file }) => file))];
    const otherEntries = fs.readdirSync(cwd).filter((name) => !/^(\.git|\.rgr|src)$/.test(name));
    const settings = {
      source_paths: ["src"],
      only_mutate: files,
      also_copy: otherEntries,
      pytest_add_cli_args: command.slice(1),
    };
    const lines = Object.entries(settings).map(
      ([key, values]) => `${key}=${values.map((value) => `\n  ${value}`).join("")}\n`,
    );
    writeProjectFile("setup.cfg", (text) => `${text}\n[mutmut]\n${lines.join("")}`);
    return {
      argv: [
        "mutmut",
        "run",
        "--max-children",
        String(jobs),
        ...changed.map(({ name }) => `*[_ǁ]${name}__mutmut_*`),
      ],
      outputPath: "mutants",
      countMutants: () =>
        files
          .flatMap((file) =>
            Object.values(readJson(path.join(cwd, "mutants", `${file}.meta`)).exit_code_by_key),
          )
          .filter((code) => code !== null).length,
    };
  },
};

const gremlins = {
  name: "Gremlins",
  prepare({ base, outputDirectory, jobs }) {
    const report = path.join(outputDirectory, "report.json");
    // With the default, a mutant that must be compiled times out.
    const options = ["--timeout-coefficient=20", `--workers=${jobs}`, `--output=${report}`];
    return {
      argv: ["gremlins", "unleash", `--diff=${base}`, ...options],
      countMutants: () =>
        readJson(report)
          .files.flatMap(({ mutations }) => mutations)
          .filter(({ status }) => status !== "SKIPPED").length,
    };
  },
};

const cargoMutants = {
  name: "cargo-mutants",
  prepare({ diff, outputDirectory, jobs, peerShardCount }) {
    const diffFile = path.join(outputDirectory, "changes.diff");
    fs.writeFileSync(diffFile, diff);
    const options = [
      `--shard=0/${peerShardCount}`,
      "--sharding=round-robin",
      `--jobs=${jobs}`,
      `--output=${outputDirectory}`,
    ];
    return {
      argv: ["cargo", "mutants", `--in-diff=${diffFile}`, ...options],
      countMutants: () =>
        readJson(path.join(outputDirectory, "mutants.out/outcomes.json")).total_mutants,
    };
  },
};

const PIT_PLUGIN =
  "<plugin><groupId>org.pitest</groupId><artifactId>pitest-maven</artifactId><version>1.30.2</version>";
const PIT_JUNIT5 =
  "<dependencies><dependency><groupId>org.pitest</groupId><artifactId>pitest-junit5-plugin</artifactId><version>1.2.3</version></dependency></dependencies>";

const pit = {
  name: "PIT",
  prepare(benchmark) {
    const { outputDirectory, jobs, command, writeProjectFile } = benchmark;
    const { changed, unchanged } = groupFunctions(benchmark);
    const classes = new Set(
      changed.map(({ file }) => file.replace(/.*\/java\/|\.java$/g, "").replaceAll("/", ".")),
    );
    const excluded = new Set(unchanged.map(({ name }) => name)).difference(
      new Set(changed.map(({ name }) => name)),
    );
    writeProjectFile("pom.xml", (pom) =>
      pom.replace(
        /<build>[\s\S]*?(?:<\/pluginManagement>[\s\S]*?)??<plugins>(?![\s\S]*<\/pluginManagement>)/,
        `$&${PIT_PLUGIN}${pom.includes("jupiter") ? PIT_JUNIT5 : ""}</plugin>`,
      ),
    );
    const properties = {
      targetClasses: [...classes].flatMap((name) => [name, `${name}$*`]).join(),
      targetTests: "*Test",
      ...(excluded.size > 0 && { excludedMethods: [...excluded].join() }),
      threads: jobs,
      outputFormats: "CSV",
      reportsDirectory: outputDirectory,
    };
    return {
      argv: [
        ...command.filter((arg) => arg !== "test"),
        "--batch-mode",
        "test-compile",
        "org.pitest:pitest-maven:mutationCoverage",
        ...Object.entries(properties).map(([name, value]) => `-D${name}=${value}`),
      ],
      countMutants: () =>
        fs.readFileSync(path.join(outputDirectory, "mutations.csv"), "utf8").match(/\n/g).length,
    };
  },
};

/** For each runner, its default test command and its peer. */
export const RUNNERS = {
  bun: [
    ["bun", "test"],
    createStryker("command", ({ command }) => ({ commandRunner: { command: command.join(" ") } })),
  ],
  node: [
    ["node", "--test"],
    createStryker("tap", ({ cwd }) => ({
      tap: {
        testFiles: fs
          .globSync("test{,s}/**/*.{js,cjs,mjs}", { cwd })
          .filter((file) => fs.readFileSync(path.join(cwd, file), "utf8").includes("node:test")),
        nodeArgs: ["--test-reporter=tap"],
      },
    })),
  ],
  vitest: [["npx", "vitest", "run"], createStryker("vitest")],
  jest: [["npx", "jest"], createStryker("jest")],
  mocha: [["npx", "mocha"], createStryker("mocha")],
  pytest: [["pytest"], mutmut],
  go: [["go", "test", "./..."], gremlins],
  cargo: [["cargo", "test"], cargoMutants],
  maven: [["mvn", "test"], pit],
};

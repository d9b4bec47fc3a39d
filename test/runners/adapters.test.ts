// Tests how the adapters parse project files and runner output, without starting a runner.
import { expect, test } from "bun:test";
import { cargo } from "../../src/runners/cargo/index.ts";
import { getGoBuildFailures } from "../../src/runners/go/build-failure.ts";
import { parseJavascriptError } from "../../src/runners/javascript/index.ts";
import { MavenReactor } from "../../src/runners/maven/reactor.ts";
import { pytest } from "../../src/runners/pytest/index.ts";

function createProjectFiles(files) {
  const project = {
    reads: 0,
    has: (file) => file in files,
    listPaths: () => Object.keys(files),
    readText(file) {
      project.reads++;
      return files[file];
    },
  };
  return project;
}

const createJob = (files) => ({
  root: "/p",
  invocation: { cwd: "" },
  project: createProjectFiles(files),
});
const LINE_ENDINGS = ["\n", "\r\n"];
const createModuleNames = (count) => Array.from({ length: count }, (_, index) => `m${index}`);

test.each(LINE_ENDINGS)(
  "only the workspace's exclude key removes a package from a long member list (%j)",
  (lineEnding) => {
    const members = `[workspace]\nmembers = [\n${createModuleNames(40)
      .map((name) => `    "${name}",\n`)
      .join("")}]\n`;
    const getRgrInstallDirectory = (suffix) =>
      cargo.findPackageRoot(
        createProjectFiles({ "Cargo.toml": (members + suffix).replaceAll("\n", lineEnding) }),
        "m1",
      );
    expect(getRgrInstallDirectory('exclude = [\n  "m0",\n  "m1",\n]\n')).toBe("m1");
    expect(getRgrInstallDirectory('# exclude = ["m1"]\n')).toBe("");
    expect(getRgrInstallDirectory('\n[package]\nexclude = ["m1"]\n')).toBe("");
  },
);

test("resolves a chain of Maven modules with few reads of each POM", () => {
  const createPom = (index) =>
    `<artifactId>a${index}z</artifactId><dependencies><dependency><artifactId>a${index - 1}z</artifactId></dependency></dependencies>`;
  const modules = createModuleNames(30);
  const project = createProjectFiles({
    "pom.xml": `<artifactId>top</artifactId>${modules.map((name) => `<module>${name}</module>`).join("")}`,
    ...Object.fromEntries(modules.map((name, index) => [`${name}/pom.xml`, createPom(index)])),
  });
  const reactor = new MavenReactor(project, "");
  expect(modules.map((name) => reactor.findUpstreamModules(name))).toEqual(
    modules.map((_, index) => modules.slice(0, index).reverse()),
  );
  expect(project.reads).toBeLessThan(10 * modules.length);
});

test.each(LINE_ENDINGS)(
  "a Go test inherits the missing symbols of a variable in another file's var block (%j)",
  (lineEnding) => {
    const files = {
      "a_test.go": "package a\n\nvar (\n\tsample = Missing()\n)\n".replaceAll("\n", lineEnding),
      "b_test.go": "package a\n\nfunc TestB(t *testing.T) { _ = sample }\n",
    };
    const job = { ...createJob(files), outline: { getImports: () => [], resolveImport: () => [] } };
    const pkg = { testFiles: Object.keys(files), selected: ["b_test.go"] };
    expect(
      getGoBuildFailures(job, pkg, "./a_test.go:4:11: undefined: Missing\n").at(-1),
    ).toMatchObject({
      file: "b_test.go",
      failure: { kind: "not-found", missing: { symbols: ["Missing", "sample"] } },
    });
  },
);

test("line endings change no dependency of a Python project", () => {
  const manifest = '[project]\ndependencies = [\n  "a",\n]\n[dependency-groups]\ndev = ["b"]\n';
  expect(
    pytest.changesDependencies("pyproject.toml", manifest, manifest.replaceAll("\n", "\r\n")),
  ).toBe(false);
});

test.each([
  ["audit does not exist", 'vi.spyOn(log, "audit");', true],
  ["database does not exist", "connect();", false],
  ["Cannot stub non-existent property audit", 'sinon.stub(log, "audit");', true],
  ["Attempted to wrap undefined property audit as function", 'sinon.spy(log, "audit");', true],
  ["Attempted to wrap audit which is already wrapped", 'sinon.spy(log, "audit");', false],
])("%j at %j indicates missing code: %p", (message, sourceLine, isMissingCode) => {
  const error = { name: "Error", message, stack: "    at /p/a.test.js:2" };
  expect(
    "missing" in
      parseJavascriptError(createJob({ "a.test.js": `\n${sourceLine}\n` }), error, "a.test.js"),
  ).toBe(isMissingCode);
});

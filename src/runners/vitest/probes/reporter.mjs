// A vitest reporter. It also selects exactly the job's files, which vitest's own filters cannot do.
import probe from "../../javascript/probes/report.cjs";

/** @typedef {import("../../javascript/probed.ts").ProbeEntry} Entry */

/** @type {Parameters<typeof probe.findFailureKind>[1]} */
const FAILURE_PATTERNS = [
  [/^(Test|Hook) timed out in \d/, "timeout"],
  [/^process\.exit unexpectedly called/, "exit"],
  [/^Expect test to fail/, "unexpected-pass"],
  [/^\[Vitest\] Unexpected \.only/, "indirect"],
  [/^(Parse fail|Failed to parse source|Transform failed)/, "syntax"],
];

/** @param {string} message @param {any} project */
function resolveAlias(message, project) {
  const specifier =
    /^(?:Cannot find (?:module|package)|Failed to resolve import) ['"](.+?)['"]/.exec(message)?.[1];
  if (!specifier) return undefined;
  for (const { find, replacement } of project?.vite.config.resolve.alias ?? []) {
    const matches =
      typeof find === "string"
        ? `${specifier}/`.startsWith(`${find.replace(/\/$/, "")}/`)
        : find.test(specifier);
    if (matches)
      return /^(\/|\w:)/.test(replacement) ? specifier.replace(find, replacement) : undefined;
  }
  return undefined;
}

/** @param {any} error */
function getFailureKind(error) {
  if (error?.code === "PARSE_ERROR") return "syntax";
  const lacksSnapshot =
    /^Snapshot .* mismatched/.test(error?.message) &&
    [undefined, "undefined", ""].includes(error.expected);
  return lacksSnapshot
    ? "missing-snapshot"
    : probe.findFailureKind(error?.message, FAILURE_PATTERNS);
}

/** @param {any} error @param {any} project @param {boolean} inHook */
function parseError(error, project, inHook) {
  const fields = probe.serializeError(error);
  // The raw stack has the line numbers of the transformed code.
  const frames = error?.stacks
    ?.map((/** @type {any} */ { file, line }) => `    at ${file}:${line}`)
    .join("\n");
  return {
    ...fields,
    stack: frames || fields.stack,
    inHook,
    kind: getFailureKind(error),
    aliasTarget: resolveAlias(fields.message, project),
  };
}

/** A hook that throws stays in the "run" state. @param {any} entity @param {string[]} hooks */
const hasFailedInHook = (entity, hooks) =>
  hooks.some((hook) => ["run", "fail"].includes(entity.task.result?.hooks?.[hook]));

/** @param {any} test @returns {Entry["outcome"]} */
function getOutcome(test) {
  const { state } = test.result();
  if (state !== "passed") return state === "failed" ? "failed" : "skipped";
  if (test.options.fails) return "expected-failure";
  return test.diagnostic()?.retryCount > 0 ? "flaky" : "passed";
}

/** @param {any} suite @param {string} file @param {string[]} parentTitles @returns {Generator<Entry>} */
function* createSuiteEntries(suite, file, parentTitles) {
  const [error] = suite.errors();
  if (error)
    yield {
      file,
      error: parseError(error, suite.project, hasFailedInHook(suite, ["beforeAll", "afterAll"])),
    };
  for (const child of suite.children) {
    const titles = [...parentTitles, child.name];
    if (child.type === "suite") yield* createSuiteEntries(child, file, titles);
    else {
      const outcome = getOutcome(child);
      const inHook = hasFailedInHook(child, ["beforeEach"]);
      const error =
        outcome === "failed"
          ? parseError(child.result().errors?.[0], suite.project, inHook)
          : undefined;
      yield { file, titles, line: child.location?.line, outcome, error };
    }
  }
}

/** @param {any[]} modules @param {any[]} unhandled @returns {Generator<Entry>} */
function* createAllEntries(modules, unhandled) {
  // Several projects may run one file, and their results need a deterministic order.
  for (const module of [...modules].sort((a, b) => a.project.name.localeCompare(b.project.name))) {
    const file = module.moduleId;
    yield* createSuiteEntries(module, file, []);
    if (["queued", "pending"].includes(module.state()))
      yield {
        file,
        error: { kind: "exit", message: "the worker exited before all tests finished" },
      };
  }
  for (const error of unhandled) {
    if (error?.VITEST_TEST_PATH)
      yield { file: error.VITEST_TEST_PATH, error: parseError(error, undefined, false) };
  }
}

export default class Reporter {
  /** @param {any} vitest */
  onInit(vitest) {
    for (const settings of [vitest.config.coverage, vitest.coverageProvider?.options]) {
      if (settings?.enabled)
        Object.assign(settings, {
          thresholds: undefined,
          include: undefined,
          changed: undefined,
          all: false,
        });
    }
    for (const project of vitest.projects) {
      const glob = project.globTestFiles.bind(project);
      project.globTestFiles = async (/** @type {string[]} */ filters) => {
        const { testFiles, typecheckTestFiles } = await glob(filters);
        return {
          testFiles: testFiles.filter(probe.isFileSelected),
          typecheckTestFiles: typecheckTestFiles.filter(probe.isFileSelected),
        };
      };
    }
  }

  /** @param {any[]} modules @param {any[]} unhandled @param {string} reason */
  onTestRunEnd(modules, unhandled, reason) {
    if (reason !== "interrupted") probe.writeReport(createAllEntries(modules, unhandled));
  }
}

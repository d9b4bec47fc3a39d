// A vitest reporter that takes over the run to serve rgr's requests. A pool worker serves one
// request after another, as long as they need the same environment.
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { fileURLToPath } from "node:url";

/** @typedef {import("../../javascript/probes/journal.cjs").Request} Request */

const JOURNAL_PROBE = fileURLToPath(
  new URL("../../javascript/probes/journal.cjs", import.meta.url),
);
/** @type {typeof import("../../javascript/probes/journal.cjs")} */
const journal = createRequire(JOURNAL_PROBE)(JOURNAL_PROBE);
const MESSAGE_PREFIX = "rgr:";

/** @param {any} specification */
const isSupported = ({ pool, project: { config } }) =>
  ["forks", "threads"].includes(pool) &&
  config.experimental?.viteModuleRunner !== false &&
  !config.browser?.enabled &&
  !config.runner;

/** A pool worker sets these up once, for its first file. @param {any} specification */
const needsOwnWorker = ({ moduleId, project: { config } }) =>
  Boolean(config.snapshotSerializers?.length || config.snapshotEnvironment) ||
  typeof config.diff === "string" ||
  config.environment !== "node" ||
  /@(vitest|jest)-environment|@module-tag/.test(fs.readFileSync(moduleId, "utf8"));

/** @param {any} vitest @param {(specifications: any[], all: boolean) => Promise<unknown>} runFiles @param {any[]} specifications */
async function serveRequests(vitest, runFiles, specifications) {
  const runner = path.join(process.env.RGR_REQUEST ?? "", "../../mutant-runner.mjs");
  for (const { project, moduleId } of specifications) {
    Object.assign(project.config, { runner, isolate: true, includeTaskLocation: false });
    journal.record("file", moduleId);
    // rgr removes the temp files that appear after the first request.
    for (const directory of [project.tmpDir, vitest._tmpDir])
      if (directory) fs.mkdirSync(directory, { recursive: true });
  }
  // What a global setup reaches must be logged before the first request.
  await vitest.initializeGlobalSetup(specifications);
  vitest.reporters.length = 0;
  vitest.state.catchError = () => journal.record("error");
  /** @type {Request} */
  let request;
  /** @type {any[]} */
  let remaining = [];
  /** @type {any} */
  let current;
  let hasFinished = false;
  const takeNextSpecification = async () => {
    while (remaining.length === 0) {
      request = await journal.takeNextRequest();
      journal.resetSwitches();
      remaining = specifications.filter(({ moduleId }) => path.resolve(moduleId) === request.file);
    }
    return remaining.shift();
  };
  // This RPC is the pool worker's only way to send a message here and await the response.
  const resolvePath = vitest.snapshot.resolvePath.bind(vitest.snapshot);
  vitest.snapshot.resolvePath = async (
    /** @type {string} */ message,
    /** @type {unknown} */ context,
  ) => {
    if (!message.startsWith(MESSAGE_PREFIX)) return resolvePath(message, context);
    if (message === `${MESSAGE_PREFIX}next`) {
      const previous = current;
      current = await takeNextSpecification();
      hasFinished =
        current.project !== previous.project || [previous, current].some(needsOwnWorker);
      if (hasFinished) return undefined;
    }
    return { request, moduleId: current.moduleId, journalProbe: JOURNAL_PROBE };
  };
  for (current = await takeNextSpecification(); ; hasFinished = false) {
    await runFiles([current], false);
    // The pool worker has crashed.
    if (!hasFinished) process.exit(1);
  }
}

export default class Reporter {
  /** @param {any} vitest */
  onInit(vitest) {
    const runFiles = vitest.runFiles.bind(vitest);
    vitest.runFiles = async (/** @type {any[]} */ specifications) => {
      if (Number.parseInt(vitest.version, 10) >= 4 && specifications.every(isSupported))
        await serveRequests(vitest, runFiles, specifications);
      process.exit(1);
    };
  }
}

// Preloaded into each test file's process under `node --test`. It records what the runner's events
// omit: why a file failed to load, and whether it ran to completion.
const fs = require("node:fs");
const { isMainThread } = require("node:worker_threads");

/** @param {number} descriptor */
const createWriter =
  (descriptor) =>
  (/** @type {Buffer} */ bytes, /** @type {string} */ _, /** @type {() => void} */ done) => {
    fs.writeFileSync(descriptor, bytes);
    done();
  };

const journal = process.env.RGR_NODE_JOURNAL;
if (journal && process.env.NODE_TEST_CONTEXT && isMainThread) {
  // Do not instrument processes that a test starts.
  delete process.env.RGR_NODE_JOURNAL;
  process.execArgv = process.execArgv.filter((option) => !option.includes(__filename));

  /** @param {object} fields */
  const recordEvent = (fields) =>
    fs.appendFileSync(journal, `${JSON.stringify({ file: process.argv[1], ...fields })}\n`);
  recordEvent({ event: "start" });
  // An event names the file that declared a test, which may be a helper. This line tells the
  // reporter which test file is running.
  fs.writeSync(1, "rgr:file-starts\n");

  // If a sandbox prevents Node from detecting the type of a pipe, Node discards all writes to it,
  // including results.
  for (const stream of [process.stdout, process.stderr]) {
    if (!Object.hasOwn(stream, "_type")) stream._write = createWriter(stream.fd);
  }

  let crashed = false;
  process.on("uncaughtExceptionMonitor", (/** @type {NodeJS.ErrnoException} */ error) => {
    if (crashed) return;
    crashed = true;
    const fields = [error?.name, error?.code, error?.message ?? error, error?.stack];
    const [name, code, message, stack] = fields.map((text) => String(text ?? "").slice(0, 8192));
    recordEvent({ event: "error", error: { name, code, message, stack } });
  });

  let exitedEarly = false;
  const originalExit = process.exit;
  process.exit = (code) => {
    // The runner itself exits this way under --test-force-exit.
    exitedEarly ||= !/node:internal\/test_runner\/test:/.test(
      new Error().stack?.split("\n")[2] ?? "",
    );
    return originalExit.call(process, code);
  };
  process.on("exit", () => exitedEarly || recordEvent({ event: "end" }));
}

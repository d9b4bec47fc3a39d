// Shared by the vitest, jest and mocha probes: reads rgr's probe config, and writes the report as
// JSON lines.
const fs = require("node:fs");

/** @typedef {import("../probed.ts").ProbeEntry} Entry */

/** @type {{ reportFile: string, rgrArgs: string[], files?: string[] }} */
const { reportFile, rgrArgs, files } = JSON.parse(
  fs.readFileSync(process.env.RGR_PROBE_CONFIG ?? "", "utf8"),
);
const selectedFiles = files && new Set(files.map((file) => file.replaceAll("\\", "/")));

// Tests that run in the runner's process may parse process.argv, as CLI tests do.
process.argv = process.argv.filter((arg) => !rgrArgs.includes(arg));

/** @param {string} file */
exports.isFileSelected = (file) => selectedFiles?.has(file.replaceAll("\\", "/")) ?? true;

exports.beginReport = () => fs.writeFileSync(reportFile, "");

/** @param {string} _key @param {unknown} value */
const truncateMiddle = (_key, value) =>
  typeof value === "string" && value.length > 16384
    ? value.slice(0, 8192) + value.slice(-8192)
    : value;

/** @param {Iterable<Entry>} entries */
exports.writeReport = (entries) => {
  const descriptor = fs.openSync(reportFile, "w");
  for (const entry of entries)
    fs.writeSync(descriptor, `${JSON.stringify(entry, truncateMiddle)}\n`);
  fs.writeSync(descriptor, '"complete"\n');
  fs.closeSync(descriptor);
};

/** Anything can be thrown. @param {any} error */
exports.serializeError = (error) => ({
  name: String(error?.name ?? ""),
  code: String(error?.code ?? ""),
  message: String(error?.message ?? error),
  stack: String(error?.stack ?? ""),
});

/**
 * @param {string} message
 * @param {[RegExp, import("../../report.ts").FailureKind][]} patterns
 */
exports.findFailureKind = (message, patterns) =>
  patterns.find(([pattern]) => pattern.test(message))?.[1];

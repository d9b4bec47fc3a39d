// A reporter for `node --test` that writes one JSON line per test, and a final line that marks the
// report as complete.

/** @param {unknown} text */
const truncateMiddle = (text) =>
  String(text).length > 16384
    ? String(text).slice(0, 8192) + String(text).slice(-8192)
    : String(text);

/** @param {AsyncIterable<{ type: string, data: Record<string, any> }>} events */
export default async function* reportEvents(events) {
  /** @type {string[]} */
  const titles = [];
  let entry;
  for await (const { type, data } of events) {
    if (type === "test:stdout" && data.message.includes("rgr:file-starts")) entry = data.file;
    if (type === "test:start") titles.splice(data.nesting, titles.length, data.name);
    if (type !== "test:pass" && type !== "test:fail") continue;
    const wrapper = data.details?.error;
    const cause = wrapper?.cause ?? wrapper;
    const line = {
      entry: data.entryFile ?? entry,
      file: data.file,
      line: data.line,
      titles: [...titles.slice(0, data.nesting), data.name],
      suite: data.details?.type === "suite",
      passed: type === "test:pass",
      skipped: data.skip !== undefined || data.todo !== undefined,
      expectsFailure: Boolean(data.expectFailure),
      failureType: wrapper?.failureType,
      error: wrapper && {
        name: String(cause?.name ?? ""),
        code: String(cause?.code ?? ""),
        message: truncateMiddle(cause?.message ?? cause),
        stack: truncateMiddle(cause?.stack ?? ""),
      },
    };
    yield `${JSON.stringify(line)}\n`;
  }
  yield '"complete"\n';
}

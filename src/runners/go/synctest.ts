// Go reports a skip within `synctest.Test` as a pass. An overlay makes each call log its skip.
import fs from "node:fs";
import path from "node:path";
import type { RunnerJob } from "../contract.ts";
import { readJobFile } from "../results.ts";

export const SYNCTEST_SKIP_MESSAGE = "rgr: skipped within synctest.Test";

const COMMENT_OR_LITERAL = /\/\/.*|\/\*[\s\S]*?\*\/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`/
  .source;

/** Returns undefined if `file` has nothing to wrap. The result has the same line numbers. */
function wrapSynctestCalls(job: RunnerJob, file: string): string | undefined {
  const text = readJobFile(job, file);
  if (!text.includes("testing/synctest")) return undefined;
  const [testing, synctest] = ["testing", "testing/synctest"].map((specifier) => {
    const entry = job.outline.getImports(file).find((entry) => entry.specifier === specifier);
    return entry?.names[0] === "." ? "" : entry?.names[0]?.concat(".");
  });
  if (testing === undefined || synctest === undefined) return undefined;
  const [type, call] = [`*${testing}T`, `${synctest}Test`];
  const logSkip = `defer func() { if t.Skipped() { t.Log("${SYNCTEST_SKIP_MESSAGE}") } }()`;
  const wrapper = `func(t ${type}, f func(${type})) { t.Helper(); ${call}(t, func(t ${type}) { ${logSkip}; f(t) }) }`;
  const pattern = new RegExp(`${COMMENT_OR_LITERAL}|(?<![\\w.])${RegExp.escape(call)}\\b`, "g");
  // The directive keeps the overlay's path out of compile errors.
  return `/*line ${path.join(job.root, file)}:1:1*/${text.replace(pattern, (match) => (match === call ? wrapper : match))}`;
}

/** Returns [] if none of `files` calls `synctest.Test`. */
export function createSynctestOverlayArgs(job: RunnerJob, files: Iterable<string>): string[] {
  const entries = [...files].flatMap((file, index) => {
    const text = wrapSynctestCalls(job, file);
    if (text === undefined) return [];
    const replacement = path.join(job.workDirectory, `overlay-${index}`);
    fs.writeFileSync(replacement, text);
    return [[path.join(job.root, file), replacement]];
  });
  if (entries.length === 0) return [];
  const overlay = path.join(job.workDirectory, "overlay.json");
  fs.writeFileSync(overlay, JSON.stringify({ Replace: Object.fromEntries(entries) }));
  return [`-overlay=${overlay}`];
}

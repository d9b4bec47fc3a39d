// Parses TypeScript errors. ts-jest and ts-node type-check a file as they load it, so missing code
// appears as a compiler error.
import type { RunnerJob } from "../contract.ts";
import { createNotFoundDiagnosis } from "../diagnosis.ts";
import type { TestFailure } from "../report.ts";
import { createTestFailure, toProjectPath } from "../results.ts";

const DIAGNOSTIC = /^[ \t]*(.+?)(?::\d+:\d+ -|\(\d+,\d+\):) error TS(\d+): (.*)/gm;
const MISSING_MODULE = /^Cannot find module '(.+?)'/;
const MISSING_EXPORT = /'"(.+?)"' has no exported member (?:named )?'(.+?)'/;
/** Error codes for a missing member, or for arguments that do not match a signature. */
const MISMATCH = /^(2322|2339|2345|2353|2551|2554|2555|2561|2769)$/;

/** Returns undefined if `message` contains no compiler errors. */
export function parseTypeErrors(
  job: RunnerJob,
  message: string,
  file: string,
): TestFailure | undefined {
  const errors = [...message.matchAll(DIAGNOSTIC)].map(
    ([, location = "", code = "", text = ""]) => ({ location, code, text }),
  );
  if (errors.length === 0) return undefined;
  const syntaxFailure = createTestFailure("syntax", message);
  if (errors.some(({ code }) => /^1\d{3}$/.test(code))) return syntaxFailure;
  const imports = errors.flatMap(({ location, text }) => {
    const [, specifier, symbol] = MISSING_MODULE.exec(text) ?? MISSING_EXPORT.exec(text) ?? [];
    return specifier ? [{ specifier, symbol, importer: toProjectPath(job, location) }] : [];
  });
  const [first] = imports;
  if (first) {
    const symbols = first.symbol ? imports.flatMap(({ symbol }) => symbol ?? []) : undefined;
    return {
      ...syntaxFailure,
      ...createNotFoundDiagnosis(first.importer, first.specifier, symbols),
    };
  }
  const needsSourceChange = errors.every(
    ({ location, code }) => MISMATCH.test(code) && toProjectPath(job, location) === file,
  );
  return needsSourceChange
    ? { ...syntaxFailure, kind: "thrown", missing: { symbols: [] } }
    : syntaxFailure;
}

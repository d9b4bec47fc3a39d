// Parses the journal of one run of a mutant worker.

export interface JournalTest {
  id: string;
  name: string;
  outcome: "passed" | "failed" | "timeout" | "skipped";
  seconds: number;
}

export interface Journal {
  files: string[];
  tests: JournalTest[];
  subtestNames: Map<string, string[]>;
  hasError: boolean;
  buildErrors: string[];
  /** For each switch, one entry per time that it was logged: the running test's id, if any. */
  hits: Map<number, (string | undefined)[]>;
  /** The switches that were reached before the record "reloadable". */
  earlyHits: Set<number>;
  /** For each frequently reached switch, the highest of `HIT_LIMITS` that one test reached. */
  hitCounts: Map<number, number>;
  /** True if the worker recorded when each test started. */
  marksTests: boolean;
}

export function parseJournal(text: string): Journal {
  const journal: Journal = {
    files: [],
    tests: [],
    subtestNames: new Map(),
    hasError: false,
    buildErrors: [],
    hits: new Map(),
    earlyHits: new Set(),
    hitCounts: new Map(),
    marksTests: false,
  };
  let runningTest: string | undefined;
  let isReloadable = false;
  for (const line of text.split("\n")) {
    const [type = "", first = "", second = "", name = ""] = line.split("\t");
    if (/^\d/.test(type)) {
      const id = Number.parseInt(type, 10);
      journal.hits.getOrInsert(id, []).push(runningTest);
      if (!isReloadable) journal.earlyHits.add(id);
    } else if (type === "start") [runningTest, journal.marksTests] = [first, true];
    else if (type === "passed" || type === "failed" || type === "timeout" || type === "skipped") {
      journal.tests.push({ id: first, name, outcome: type, seconds: Number(second) / 1000 || 0 });
      runningTest = undefined;
    } else if (type === "subtest") journal.subtestNames.getOrInsert(first, []).push(second);
    else if (type === "count")
      journal.hitCounts.set(
        Number(first),
        Math.max(Number(second), journal.hitCounts.get(Number(first)) ?? 0),
      );
    else if (type === "file") journal.files.push(first);
    else if (type === "invalid") journal.buildErrors.push(first);
    else if (type === "error") journal.hasError = true;
    else if (type === "reloadable") isReloadable = true;
  }
  return journal;
}

export const listFailedTests = ({ tests }: Journal): JournalTest[] =>
  tests.filter(({ outcome }) => outcome === "failed" || outcome === "timeout");

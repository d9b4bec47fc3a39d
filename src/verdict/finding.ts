// The findings, notes and next steps of a verdict.

export interface NextStep {
  when: string;
  command?: string;
}

export interface Finding {
  code: string;
  message: string;
  path?: string;
  line?: number;
  test?: string;
  detail?: string;
  /** The source location that prevents the test file from loading. */
  source?: { path: string; line: number };
  /** The path of the runner's log. */
  log?: string;
  /** The next command to run. */
  next?: string;
  steps?: NextStep[];
  /**
   * Present if a waiver can cover the finding. The waiver must name `test`, a test file, or else
   * `file`, if either is set.
   */
  waivable?: { test?: string; file?: string };
  /** The code of the waived finding. */
  waives?: string;
  /** The kind of role violation in an agent's turn. */
  stray?: string;
  cannotJudge?: boolean;
  /** Set on a note about code that a reviewer should read. Reports list such notes first. */
  review?: boolean;
}

export type FindingContent = Omit<Finding, "code" | "next">;

export function buildFinding(code: string, content: FindingContent): Finding {
  return { code, ...content, next: content.steps?.find((step) => step.command)?.command };
}

/** Several checks can report the same test or file. Keeps the first finding for each. */
export function deduplicateFindings(findings: Finding[]): Finding[] {
  const seen = new Set<string>();
  return findings.filter(({ code, path, line, test, message, detail }) => {
    const isPerTestCode = [
      "test-not-passed",
      "regression",
      "file-failed",
      "already-failing",
    ].includes(code);
    const key = JSON.stringify(
      isPerTestCode ? [path, test] : [code, message, path, line, test, detail],
    );
    return !seen.has(key) && seen.add(key);
  });
}

/** Returns the first runner log that `findings` reference. */
export const findFirstLogPath = (findings: Finding[]): string | undefined =>
  findings.find(({ log }) => log)?.log;

export type TestLocation = { file: string; name?: string; line?: number };

export const toFindingLocation = ({ file, name, line }: TestLocation): Partial<FindingContent> => ({
  path: file || undefined,
  test: name,
  line,
});

export const createStep = (when: string, command?: string): NextStep => ({ when, command });

export const WAIVE_COMMAND = 'rgr waive --reason "<why>"';

export const createLogSteps = (log: string, ...steps: NextStep[]): Partial<FindingContent> => ({
  log,
  steps: [createStep(`The runner's output is in ${log}`), ...steps],
});

/**
 * Returns the first 200 characters of the failure message on one line. Runners put the relevant
 * part first.
 */
export const summarizeFailure = (failure?: { message: string }): string | undefined =>
  failure?.message.replace(/\s+/g, " ").trim().slice(0, 200) || undefined;

/** Returns a function that creates a `Finding` from a code in `messages` and its arguments. */
export function defineFindings<
  Messages extends Record<string, (...args: never[]) => FindingContent>,
>(
  messages: Messages,
): <Code extends keyof Messages & string>(
  code: Code,
  ...args: Parameters<Messages[Code]>
) => Finding {
  // A waiver's content is spread from the waived finding, whose code must not win.
  return (code, ...args) => ({
    ...buildFinding(code, (messages[code] as Messages[string])(...args)),
    code,
  });
}

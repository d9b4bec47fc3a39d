// Runs the tests after a save, and builds the page for a failure.

import { matchesReportedPath, parseErrorLocations } from "../gate/execution/error-location.ts";
import { findTestDeclaration } from "../gate/execution/test-cases.ts";
import type { GateVerdict } from "../gate/results.ts";
import type { Session } from "../session/session.ts";
import type { Finding } from "../verdict/finding.ts";
import type { PairContext } from "./context.ts";
import { toFailedVerdict } from "./findings.ts";
import type { Page } from "./state.ts";
import { type FailingTest, PAIR_PAGES } from "./ui/pages.ts";

const MAX_RERUNS = 2;

export const hasFrozenFileChange = (findings: Finding[]): boolean =>
  findings.some(({ code }) => code === "frozen-changed");

/**
 * Reruns up to `MAX_RERUNS` times if a save invalidated the run. The limit stops tests that edit
 * the source.
 */
export async function runTestsAfterSave(
  { ui }: PairContext,
  label: string,
  runCommand: () => Promise<GateVerdict>,
): Promise<GateVerdict> {
  ui.consumeAction("save");
  for (let rerunCount = 0; ; rerunCount++) {
    const verdict = await ui.withSpinner(label, () => runCommand().catch(toFailedVerdict));
    if (!verdict.findings.some(({ code }) => code === "run-edited-files")) return verdict;
    ui.consumeAction("save");
    if (rerunCount === MAX_RERUNS) return verdict;
  }
}

/** `finding.line` is the test's first line. The runner's log usually has the line that failed. */
function getFailingTest(
  session: Session,
  { path: file, test: name, line, log }: Finding,
): FailingTest | undefined {
  const declared =
    file && name ? findTestDeclaration(session, session.head, { file, name, line }) : undefined;
  if (!file || !declared) return undefined;
  const rows = (session.head.readText(file) ?? "")
    .split(/\r?\n/)
    .slice(declared.line - 1, declared.endLine);
  const failedLine = parseErrorLocations(String((log && session.store.readFile(log)) ?? "")).find(
    ({ path, line }) =>
      matchesReportedPath(path, file) && line > declared.line && line <= declared.endLine,
  )?.line;
  return { rows, firstLine: declared.line, failedLine };
}

/** `session` is opened before the tests run, so that the page is displayed without that delay. */
export const createFailurePage = (
  { stateStore }: PairContext,
  session: Session,
  findings: Finding[],
): Page =>
  hasFrozenFileChange(findings)
    ? PAIR_PAGES.createFrozenFileChange(findings)
    : PAIR_PAGES.createFailure(
        findings,
        findings[0] && getFailingTest(session, findings[0]),
        stateStore.progress.sources,
      );

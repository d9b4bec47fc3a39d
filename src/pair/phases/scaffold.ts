// The Scaffold phase: drafts types and stubs in a new module.

import { createAgentFinding } from "../../agents/findings.ts";
import { getLanguage } from "../../languages/registry.ts";
import type { Session } from "../../session/session.ts";
import type { Verdict } from "../../verdict/verdict.ts";
import type { PairContext } from "../context.ts";
import {
  type Draft,
  getDraftFiles,
  preservesAllLines,
  readProjectFile,
  reportConcurrentEdits,
  writeDraft,
} from "../draft.ts";
import { requestValidDraft } from "../draft-attempts.ts";
import { validateSourceDraft } from "../draft-validation.ts";
import { createPairFinding } from "../findings.ts";
import { PAIR_LOG } from "../messages.ts";
import { deriveModulePath } from "../naming.ts";
import { PAIR_PROMPTS } from "../prompts.ts";
import { findFirstNonStubLine } from "../stubs.ts";
import { PAIR_PAGES } from "../ui/pages.ts";

/** A scaffold may create a file, or add module declarations to one. */
export function isScaffoldEdit(path: string, before: string | undefined, after: string): boolean {
  const pattern = getLanguage(path)?.newModule?.declarationPattern;
  if (before === undefined || !pattern) return before === undefined;
  const stripDeclarations = (text: string): string =>
    text.replace(pattern, "").replace(/\s*\n/g, "\n").trim();
  return stripDeclarations(before) === stripDeclarations(after) && preservesAllLines(before, after);
}

/** Returns false if the phase was skipped. */
export async function runScaffoldPhase(context: PairContext): Promise<boolean> {
  const { root, ui, gate, agentConfig, stateStore } = context;
  const module = await gate.readSession((session) =>
    deriveModulePath(session, stateStore.progress.feature),
  );
  const instruction = PAIR_PROMPTS.requestScaffold(
    module,
    agentConfig.settings.docComments !== false,
  );
  const validate = async (
    session: Session,
    draft: Draft,
  ): Promise<Verdict<{ stubs: Draft; sources: string[] }>> => {
    const stubs = {
      ...draft,
      texts: new Map(
        [...draft.texts].filter(([path, text]) =>
          isScaffoldEdit(path, readProjectFile(root, path), text),
        ),
      ),
    };
    const editsOnlyOtherFiles = stubs.texts.size === 0 && !draft.texts.has(module);
    if (editsOnlyOtherFiles)
      return {
        findings: [...draft.texts.keys()].map((path) => createPairFinding("edits-existing", path)),
      };
    const logicFindings = [...stubs.texts].flatMap(([file, text]) => {
      const line =
        session.head.has(file) || session.classifier.isTest(file)
          ? undefined
          : findFirstNonStubLine(file, text);
      return line === undefined ? [] : createAgentFinding("strayed", "not-a-stub", { file, line });
    });
    const findings =
      logicFindings.length > 0 || stubs.texts.size === 0
        ? logicFindings
        : await validateSourceDraft(session, stubs, gate.options.argv);
    const sources = [...draft.texts.keys()].filter(
      (path) =>
        (stubs.texts.has(path) || path === module) && session.classifier.getKind(path) === "source",
    );
    return { findings, result: { stubs, sources } };
  };
  for (let feedback: string | undefined; ; feedback = PAIR_PROMPTS.draftRejected) {
    const proposal = await requestValidDraft(context, {
      role: "implementer",
      purpose: "scaffold",
      instruction,
      feedback,
      mayDecline: true,
      validate,
    });
    if (proposal === "skipped") return false;
    const { draft, stubs, sources = [] } = proposal === "declined" ? {} : proposal;
    for (const path of draft?.texts.keys() ?? [])
      if (!stubs?.texts.has(path)) ui.appendLog(PAIR_LOG.formatFileExists(path));
    if (!stubs?.texts.size) {
      stateStore.updateProgress({ sources });
      ui.appendLog(PAIR_LOG.noScaffold);
      return true;
    }
    const answer = await ui.reviewDraft(
      "scaffold",
      PAIR_PAGES.createScaffold(getDraftFiles(stubs)),
    );
    if (answer === "skip") return false;
    if (answer === "reject") ui.appendLog(PAIR_LOG.rejected);
    else if (reportConcurrentEdits(context, stubs).length === 0) {
      stateStore.updateProgress({ stubs: writeDraft(root, stubs), sources });
      ui.appendLog(PAIR_LOG.formatFilesWritten([...stubs.texts.keys()]));
      return true;
    }
  }
}

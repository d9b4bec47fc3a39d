// Collects a turn's changes and the violations that apply to every role: hiding files from git, or
// leaking an API key.
import fs from "node:fs";
import path from "node:path";
import { addsApiKey } from "../../agents/config.ts";
import {
  analyzeTurnChanges,
  createViolationFindings,
  type TurnChanges,
  type WritePermission,
} from "../../agents/permissions.ts";
import { isGitIgnored } from "../../git/repository.ts";
import type { RepositoryState } from "../../git/repository-state.ts";
import type { Tree } from "../../git/tree.ts";
import { CODE_FILE_PATTERN } from "../../project/path-patterns.ts";
import type { Session } from "../../session/session.ts";
import { POLICY_PATH } from "../../store/layout.ts";
import { RgrError } from "../../verdict/error.ts";
import type { RunContext } from "../run-context.ts";
import { changesCheckConfig } from "../static-checks.ts";
import { isBytecodeCache } from "./protected-state.ts";

/** An edit of .gitignore must neither unignore the user's files nor ignore the agent's. */
function findGitignoreViolations({ gitWriter }: RunContext, paths: string[]): string[] {
  if (!paths.some((file) => file.endsWith(".gitignore"))) return [];
  const isHiddenCode = (file: string): boolean =>
    !gitWriter.wasIgnored(file) &&
    (CODE_FILE_PATTERN.test(file) || /^(src|lib|tests?)\b/.test(file));
  return [
    ...paths.filter(gitWriter.wasIgnored),
    ...gitWriter.listIgnoredPaths().filter((file) => isHiddenCode(file) && !isBytecodeCache(file)),
  ];
}

/**
 * Returns the files with a new import of a git-ignored path, which a clone would lack. Skipped if
 * `policy.setup` may build it.
 */
function findIgnoredImports(
  { codeIndex, head, repository, policy }: Session,
  before: Tree,
  paths: string[],
): string[] {
  const importsIgnoredFile = (file: string): boolean => {
    const oldImports = codeIndex.getOutline(before).getImports(file);
    const added = codeIndex
      .getOutline(head)
      .getImports(file)
      .filter(
        ({ specifier }) => !oldImports.some((oldImport) => oldImport.specifier === specifier),
      );
    const targets = added.map(({ specifier }) => codeIndex.resolveImport(head, specifier, file));
    return targets.some(
      (target) => target.kind === "missing" && isGitIgnored(repository.git, target.path),
    );
  };
  return policy.setup ? [] : paths.filter(importsIgnoredFile);
}

/**
 * Redacts keys immediately, so that the backup commit of a reverted turn does not contain them.
 * Returns the affected paths.
 */
function redactLeakedKeys(
  { agentConfig, gitWriter }: RunContext,
  { head }: Session,
  before: Tree,
  paths: string[],
): string[] {
  const leaked = paths.filter(
    (file) =>
      !gitWriter.wasIgnored(file) &&
      head.get(file)?.mode !== "120000" &&
      addsApiKey(agentConfig, before.readText(file), head.readText(file)),
  );
  for (const file of leaked)
    fs.writeFileSync(
      path.join(gitWriter.root, file),
      agentConfig.redactKeys(head.readText(file) ?? ""),
    );
  return leaked;
}

/**
 * Git can neither commit nor revert a nested repository, so it is moved to the evidence directory.
 */
function moveNestedRepositories({ gitWriter }: RunContext, { status, local }: Session): string[] {
  const nested = [...status.untracked].filter(
    (file) =>
      file.endsWith("/") &&
      !gitWriter.nestedRepositoriesAtStart.includes(file) &&
      !gitWriter.wasIgnored(file.slice(0, -1)),
  );
  for (const directory of nested)
    local.moveToEvidence(directory.slice(0, -1), `undone-${Date.now()}`);
  return nested;
}

export async function collectTurnChanges(
  runContext: RunContext,
  permission: WritePermission,
  state: RepositoryState,
): Promise<TurnChanges> {
  const { gate, gitWriter, offLimits, excludedPaths, hasChecks } = runContext;
  try {
    const session = await gate.openSession(state);
    const before = session.checkout.getCommitTree(gitWriter.head);
    const changes = await analyzeTurnChanges(session, before, permission, offLimits, excludedPaths);
    const { paths } = changes;
    const violations = [
      ...createViolationFindings(
        "leaked-key",
        redactLeakedKeys(runContext, session, before, paths),
      ),
      ...createViolationFindings("ignore-rules", findGitignoreViolations(runContext, paths)),
      ...createViolationFindings("out-of-git", [
        ...findIgnoredImports(session, before, paths),
        ...moveNestedRepositories(runContext, session),
      ]),
      ...createViolationFindings(
        "off-limits",
        hasChecks ? paths.filter((file) => changesCheckConfig(before, session.head, file)) : [],
      ),
      ...changes.violations,
    ];
    return { ...changes, violations };
  } catch (error) {
    if (!(error instanceof RgrError && ["bad-policy", "damaged-store"].includes(error.code)))
      throw error;
    return {
      paths: [POLICY_PATH],
      tests: [],
      edited: [],
      stubs: [],
      violations: createViolationFindings("off-limits", [POLICY_PATH]),
    };
  }
}

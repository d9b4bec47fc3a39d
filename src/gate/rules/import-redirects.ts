// Detects a path alias, import map or same-named file that redirects a test's import to other code,
// leaving the original code untested.

import { listPossiblyChangedPaths, type Tree } from "../../git/tree.ts";
import { getLanguage } from "../../languages/registry.ts";
import { mayRedirectImport } from "../../languages/resolve.ts";
import type { Session } from "../../session/session.ts";
import { getCurrentContract } from "../../store/receipts.ts";
import { buildFinding, createStep, type Finding, WAIVE_COMMAND } from "../../verdict/finding.ts";
import { getActiveCycles } from "../cycles/cycles.ts";
import { getFrozenTree } from "../cycles/tree-records.ts";
import type { Rule } from "./rule.ts";

function findRedirectedImports(
  session: Session,
  before: Tree,
  getRoots: () => string[],
): Finding[] {
  const { head, codeIndex, classifier, repository, programDirectories } = session;
  const change = { root: repository.root, programDirectories, before, head };

  if (!listPossiblyChangedPaths(before, head).some((path) => mayRedirectImport(change, path)))
    return [];
  const [beforeOutline, headOutline] = [codeIndex.getOutline(before), codeIndex.getOutline(head)];
  const imports = [...codeIndex.getImportClosure(before, getRoots(), classifier.isTest)].flatMap(
    (importer) =>
      headOutline
        .getImports(importer)
        .map(({ specifier, line }) => ({ specifier, importer, line })),
  );
  return imports.flatMap((entry) => {
    const { specifier, importer, line } = entry;
    const rules = getLanguage(importer)?.loadReader?.().redirects;
    const [previousTargets, targets] = [
      beforeOutline.resolveImport(specifier, importer),
      headOutline.resolveImport(specifier, importer),
    ];
    const wasPackage =
      !previousTargets.some((path) => before.has(path)) &&
      beforeOutline
        .getImports(importer)
        .some((previousImport) => previousImport.specifier === specifier);
    const shadowedPackage = wasPackage
      ? rules?.findShadowedPackage(change, entry, headOutline.resolveImport, imports)
      : undefined;
    const createFinding = (previousTarget: string, target = "no project file"): Finding =>
      buildFinding("import-redirected", {
        message:
          "a test import now resolves to a different file, although the previously tested file still exists",
        path: importer,
        line,
        detail: `"${specifier}" previously resolved to ${previousTarget}, and now resolves to ${target}`,
        waivable: {},
        steps: [
          createStep("Restore the import's target, or delete the old file if the code has moved"),
          createStep("If both are needed", WAIVE_COMMAND),
        ],
      });
    if (shadowedPackage)
      return createFinding(shadowedPackage.installed, shadowedPackage.replacement);
    const shadowingFiles = previousTargets
      .flatMap((path) => rules?.listAlternativePaths?.(specifier, path) ?? [])
      .filter((path) => head.has(path) && !before.has(path));
    // If the previous target no longer exists, it was moved.
    const [originalTarget] =
      shadowingFiles.length === 0 && previousTargets.some((path) => targets.includes(path))
        ? []
        : previousTargets.filter((path) => head.has(path));
    return originalTarget ? createFinding(originalTarget, shadowingFiles[0] ?? targets[0]) : [];
  });
}

export const rule: Rule = {
  commands: ["green", "refactor", "verify --ci", "check"],
  check(session, command) {
    const { base, classifier } = session;
    // `check` reads no receipts, and `green` judges only the changes since Red.
    const sinceRed = (command === "check" ? [] : getActiveCycles(session)).flatMap((cycle) =>
      findRedirectedImports(
        session,
        getFrozenTree(session, cycle),
        () => getCurrentContract(cycle).tests,
      ),
    );
    const sinceBase =
      command === "green"
        ? []
        : findRedirectedImports(session, base, () => classifier.listRootTests(base));
    return { findings: [...sinceRed, ...sinceBase] };
  },
};

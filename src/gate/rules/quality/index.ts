// Compares the quality checks of two trees. The comparisons load only if a file of theirs changed.
import { listChangedPaths, type Tree } from "../../../git/tree.ts";
import { getToolchainValues } from "../../../runners/registry.ts";
import { getBasename } from "../../../system/files.ts";
import type { Finding } from "../../../verdict/finding.ts";
import {
  COMMON_RULES,
  isConfigPath,
  isExemptPath,
  isSharedScript,
  OTHER_CI_PATH,
} from "./scope.ts";
import { findNewSuppressions } from "./suppressions.ts";

export async function findLoweredChecks(base: Tree, head: Tree): Promise<Finding[]> {
  const loaders = getToolchainValues("loadQualityRules");
  const ruleSets = [COMMON_RULES, ...(await Promise.all(loaders.map((load) => load())))];
  const findings = ruleSets.flatMap((rules) => findNewSuppressions(base, head, rules));
  const isConfig = (path: string): boolean => {
    // Code can only configure its own ecosystem, which spares compiling the others' patterns.
    const owner = ruleSets.find(({ sourcePath }) => sourcePath?.test(path));
    return (owner ? [owner] : ruleSets).some((rules) => isConfigPath(rules, path));
  };
  const paths = listChangedPaths(base, head, (path) => isConfig(path) && !isExemptPath(path));
  if (paths.length === 0) return findings;
  const { findLoweredOptions } = await import("./compare-options.ts");
  const mayCallScripts = (path: string): boolean =>
    isConfig(path) || OTHER_CI_PATH.test(path) || !getBasename(path).includes(".");
  // A deleted shell script enforced nothing unless a config, a hook or another script called it.
  const isUnusedScript = (script: string): boolean =>
    script.endsWith(".sh") &&
    !head.has(script) &&
    !base
      .listPaths()
      .some(
        (path) =>
          path !== script &&
          mayCallScripts(path) &&
          base.readText(path)?.includes(getBasename(script)),
      );
  findings.push(
    ...ruleSets
      .flatMap((rules) => findLoweredOptions(base, head, rules, paths))
      .filter(({ path = "" }) => !isUnusedScript(path)),
  );
  if (!paths.some(isSharedScript)) return findings;
  const { findWeakenedSteps } = await import("./compare-ci.ts");
  return [...findings, ...(await findWeakenedSteps(base, head, ruleSets, paths))];
}

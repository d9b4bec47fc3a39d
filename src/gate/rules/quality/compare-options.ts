// Finds the options that a branch lowers, removes or overrides, other than by moving them.
import type { Tree } from "../../../git/tree.ts";
import type { QualityRules } from "../../../runners/quality-rules.ts";
import { createLazy } from "../../../syntax/memoize.ts";
import { getDirname, isInDirectory } from "../../../system/files.ts";
import type { Finding } from "../../../verdict/finding.ts";
import { createQualityFinding } from "./findings.ts";
import { type OptionValue, readOptions } from "./read-options.ts";
import { isConfigPath, isExemptPath, isSharedScript } from "./scope.ts";

type ValuePredicate = (a: OptionValue, b: OptionValue) => boolean;

/** Returns the directory that the file at `path` configures. */
const getScope = (path: string): string =>
  isSharedScript(path) ? "" : getDirname(path).replace(/(?:^|\/)(?:\.[^/]+|src)$/, "");

const isSameKey: ValuePredicate = (a, b) => a.path === b.path && a.key === b.key;
const isRelated: ValuePredicate = (a, b) =>
  a.option.check === b.option.check &&
  (isInDirectory(getScope(a.path), b.path) || isInDirectory(getScope(b.path), a.path));
const covers: ValuePredicate = (a, b) =>
  isRelated(a, b) && (a.variant === "" || a.variant === b.variant);
/** False if either level is unknown. */
const isLower: ValuePredicate = (a, b) => a.level < b.level;

/** Removes each matching pair from `before` and `after`, and returns the pairs. */
function extractPairs(
  before: OptionValue[],
  after: OptionValue[],
  isMatch: ValuePredicate,
): [OptionValue, OptionValue][] {
  return [...before].flatMap((oldValue) => {
    const newValue = after.find((candidate) => isMatch(oldValue, candidate));
    if (!newValue) return [];
    before.splice(before.indexOf(oldValue), 1);
    after.splice(after.indexOf(newValue), 1);
    return [[oldValue, newValue]];
  });
}

function createFinding(location: OptionValue, oldValue: string, newValue: string): Finding {
  const key = location.key.replace(/^project\b.*\.(?=plugin\[)/, "");
  return createQualityFinding(
    `${location.option.check} is lowered`,
    location,
    `${key}: ${oldValue} -> ${newValue}`,
  );
}

export function findLoweredOptions(
  base: Tree,
  head: Tree,
  rules: QualityRules,
  changedPaths: string[],
): Finding[] {
  const paths = changedPaths.filter((path) => isConfigPath(rules, path));
  const removed = paths.flatMap((path) => readOptions(base, path, rules));
  const added = paths.flatMap((path) => readOptions(head, path, rules));
  const [getBaseValues, getHeadValues] = [base, head].map((tree) =>
    createLazy(() =>
      tree
        .listPaths()
        .filter((path) => isConfigPath(rules, path) && !isExemptPath(path))
        .flatMap((path) => readOptions(tree, path, rules)),
    ),
  ) as [() => OptionValue[], () => OptionValue[]];
  const hasScope = (tree: Tree, { path }: OptionValue): boolean =>
    tree.listPaths().some((file) => isInDirectory(getScope(path), file));
  const adoptsAlternative = ({ option: { alternatives } }: OptionValue): boolean => {
    if (!alternatives) return false;
    const listTools = (tree: Tree): Set<string> =>
      new Set(
        paths.flatMap(
          (path) => `${tree.has(path) && path} ${tree.readText(path)}`.match(alternatives) ?? [],
        ),
      );
    return !listTools(head).isSubsetOf(listTools(base));
  };
  const isCovered = (oldValue: OptionValue): boolean =>
    getHeadValues().some((value) => covers(value, oldValue) && !isLower(value, oldValue));
  const isReplaced = (oldValue: OptionValue): boolean =>
    // Another tool may have other metrics.
    added.some(
      (value) =>
        isRelated(value, oldValue) &&
        !isLower(value, oldValue) &&
        !value.isResolved &&
        (value.path !== oldValue.path ||
          value.isFlag !== oldValue.isFlag ||
          value.option !== oldValue.option),
    ) ||
    isCovered(oldValue) ||
    (oldValue.variant === "" &&
      oldValue.option.variants?.every((variant) => isCovered({ ...oldValue, variant }))) ||
    adoptsAlternative(oldValue);
  const findOverridden = (value: OptionValue): OptionValue | undefined =>
    value.isResolved || (isSharedScript(value.path) && !base.has(value.path))
      ? undefined
      : getBaseValues().find(
          (oldValue) =>
            covers(oldValue, value) &&
            isLower(value, oldValue) &&
            getScope(oldValue.path) === getScope(value.path),
        );
  // A tool's first config lowers nothing.
  const isNewTool = ({ path, isResolved }: OptionValue): boolean =>
    !base.has(path) &&
    (isResolved || !getBaseValues().some((value) => getScope(value.path) === getScope(path)));

  extractPairs(removed, added, (a, b) => isSameKey(a, b) && Object.is(a.level, b.level));
  const findings = extractPairs(removed, added, isSameKey)
    .filter(
      ([oldValue, value]) =>
        isLower(value, oldValue) ||
        (Number.isNaN(oldValue.level) && value.isResolved && value.value === "false"),
    )
    .map(([oldValue, value]) => createFinding(value, oldValue.value, value.value));
  extractPairs(removed, added, (a, b) => a.level < 0 && covers(a, b) && !isLower(b, a));
  const overrides = added.flatMap((value) => {
    if (!hasScope(base, value)) return [];
    const oldValue = value.level < 0 ? undefined : findOverridden(value);
    const isDisabled = value.level < 0 && !isNewTool(value) && !adoptsAlternative(value);
    return oldValue || isDisabled
      ? createFinding(value, oldValue?.value ?? "unset", value.value)
      : [];
  });
  const removals = removed
    .filter((value) => value.level > 0 && hasScope(head, value) && !isReplaced(value))
    // The finding for the lower value already reports an option that was moved and lowered.
    .filter(
      (value) => !added.some((newValue) => covers(value, newValue) && findOverridden(newValue)),
    )
    .map((value) => createFinding(value, value.value, "removed"));
  // One line can imply several options.
  const byLine = Map.groupBy(
    [...findings, ...overrides, ...removals],
    ({ path, line }) => `${path}:${line}`,
  );
  return [...byLine.values()].flatMap((group) => group.slice(0, 1));
}

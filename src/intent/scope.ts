// Matches each path operation against the lock's rows. The default is to deny, and a deny row
// overrides a grant.
import { getDirname } from "../system/files.ts";
import { createGlobMatcher, type GlobHints, getGlobHints } from "../system/glob.ts";
import type { Finding } from "../verdict/finding.ts";
import type { PathOperations } from "./changes.ts";
import { createIntentFinding } from "./findings.ts";
import { escapeRouteSegments, type LockRow } from "./lock.ts";
import type { LockRowUsage } from "./results.ts";

interface RowMatcher extends GlobHints {
  usage: LockRowUsage;
  matches(path: string): boolean;
}

/**
 * A deny row matches under every interpretation: either Unicode normalization form, and `[id]` as a
 * character class or a literal directory.
 */
function createDenyMatcher(glob: string): (path: string) => boolean {
  const matchers = [
    ...new Set([glob, glob.normalize(), escapeRouteSegments(glob.normalize())]),
  ].map(createGlobMatcher);
  return (path) =>
    matchers.some(
      (matches) => matches(path) || (/\P{ASCII}/u.test(path) && matches(path.normalize())),
    );
}

function createRowMatcher({ id, path, ops, forbidden }: LockRow): RowMatcher {
  const matches = ops.length === 0 ? createDenyMatcher(path) : createGlobMatcher(path);
  return {
    usage: { id, path, ops, forbidden, used: 0, broken: 0 },
    matches,
    ...getGlobHints(path),
  };
}

/**
 * Caches the candidate rules by directory and extension, since most rules cannot match and many
 * paths share both.
 */
function createRuleFinder(rules: RowMatcher[]): (path: string) => RowMatcher[] {
  let directory: string | undefined;
  let directoryRules: RowMatcher[] = [];
  const rulesByExtension = new Map<string, RowMatcher[]>();
  return (path) => {
    if (getDirname(path) !== directory) {
      directory = getDirname(path);
      const directoryPrefix = `${directory}/`;
      directoryRules = rules.filter(({ directorySubstrings }) =>
        directorySubstrings.every((text) => directoryPrefix.includes(text)),
      );
      rulesByExtension.clear();
    }
    const extension = path.slice(path.lastIndexOf(".") + 1);
    const candidates =
      rulesByExtension.get(extension) ??
      directoryRules.filter((rule) => (rule.extension ?? extension) === extension);
    rulesByExtension.set(extension, candidates);
    return candidates.filter(({ matches }) => matches(path));
  };
}

export interface ScopeAudit {
  findings: Finding[];
  rows: LockRowUsage[];
  /** The number of changes that were not exempt. */
  changes: number;
}

export function auditScope(
  rows: LockRow[],
  changes: PathOperations,
  isExempt?: (path: string) => boolean,
): ScopeAudit {
  const rules = rows.map(createRowMatcher);
  const findMatchingRules = createRuleFinder(rules);
  const findings: Finding[] = [];
  let auditedCount = 0;
  changes.forEach((operation, path) => {
    if (isExempt?.(path)) return;
    auditedCount++;
    const matchingRules = findMatchingRules(path);
    const denyRule = matchingRules.find(({ usage }) => usage.ops.length === 0);
    const grantRule = denyRule
      ? undefined
      : matchingRules.find(({ usage }) => usage.ops.includes(operation));
    if (grantRule) grantRule.usage.used++;
    else if (denyRule) {
      denyRule.usage.broken++;
      findings.push(createIntentFinding("denied-path", path, operation, denyRule.usage));
    } else {
      for (const { usage } of matchingRules) usage.broken++;
      findings.push(createIntentFinding("out-of-scope", path, operation, matchingRules[0]?.usage));
    }
  });
  return { findings, rows: rules.map(({ usage }) => usage), changes: auditedCount };
}

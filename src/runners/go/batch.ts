// Splits pending tests into batches for one `go test` each, and builds the flag that selects them.

import type { RunnerInvocation } from "../contract.ts";
import { findLastOption } from "../options.ts";
import type { GoPackage } from "./packages.ts";

/** Maps each package to its top-level tests that have no result yet. */
export type PendingTests = Map<GoPackage, string[]>;

/** Linux limits a single argument to 128 KB. */
const isWithinArgumentLimit = (flags: string[]): boolean =>
  flags.every((flag) => Buffer.byteLength(flag) < 120_000);

const createExactPattern = (names: Iterable<string>): string => `^(${[...names].join("|")})$`;

/**
 * Matches each `excluded` test by its shortest prefix that no `selected` test has. Fewer selected
 * tests give a shorter pattern.
 */
function createPrefixPattern(excluded: string[], selected: Set<string>): string {
  const listPrefixes = (name: string): string[] =>
    [...name.matchAll(/./gu)].map((match) => name.slice(0, match.index) + match[0]);
  const selectedPrefixes = new Set([...selected].flatMap(listPrefixes));
  const patterns = excluded.map(
    (name) => listPrefixes(name).find((prefix) => !selectedPrefixes.has(prefix)) ?? `${name}$`,
  );
  return `^(${[...new Set(patterns)].join("|")})`;
}

/**
 * Restricts the run to `pending` without overriding the invocation's `-run`. The last `-skip` flag
 * wins, so their patterns are joined.
 */
export function getTestFilterFlags({ options }: RunnerInvocation, pending: PendingTests): string[] {
  const getFlagValue = (name: string): string | undefined =>
    findLastOption(options, `--?${name}`).value;
  const selected = new Set([...pending.values()].flat());
  const excluded = [...pending.keys()]
    .flatMap(({ declarations }) => [...declarations.keys()])
    .filter((name) => !selected.has(name));
  if (excluded.length === 0) return [];
  if (getFlagValue("run") === undefined && selected.size <= excluded.length)
    return [`-run=${createExactPattern(selected)}`];
  const createSkipFlags = (pattern: string): string[] => [
    `-skip=${[getFlagValue("skip"), pattern].filter(Boolean).join("|")}`,
  ];
  const exactFlags = createSkipFlags(createExactPattern(excluded));
  return isWithinArgumentLimit(exactFlags)
    ? exactFlags
    : createSkipFlags(createPrefixPattern(excluded, selected));
}

/**
 * One pattern applies to the whole invocation, so packages that select and exclude the same test
 * name need separate batches.
 */
function selectCompatiblePackages(pending: PendingTests): PendingTests {
  const batch: PendingTests = new Map();
  const selectionByName = new Map<string, boolean>();
  for (const [pkg, names] of pending) {
    // Ginkgo's report has one path for the whole invocation.
    if (pkg.usesGinkgo && batch.size === 0) return new Map([[pkg, names]]);
    if (pkg.usesGinkgo) continue;
    const selected = new Set(names);
    const packageSelection = [...pkg.declarations.keys()].map(
      (name) => [name, selected.has(name)] as const,
    );
    if (packageSelection.some(([name, isSelected]) => selectionByName.get(name) === !isSelected))
      continue;
    for (const [name, isSelected] of packageSelection) selectionByName.set(name, isSelected);
    batch.set(pkg, names);
  }
  return batch;
}

const takeFirstHalf = <T>(items: T[]): T[] => items.slice(0, Math.ceil(items.length / 2));

/** Returns a subset of the `pending` packages, or the first tests of one package. */
export function selectNextBatch(invocation: RunnerInvocation, pending: PendingTests): PendingTests {
  let batch = [...selectCompatiblePackages(pending)];
  while (
    !isWithinArgumentLimit(getTestFilterFlags(invocation, new Map(batch))) &&
    (batch.length > 1 || batch.some(([, names]) => names.length > 1))
  )
    batch =
      batch.length > 1
        ? takeFirstHalf(batch)
        : batch.map(([pkg, names]) => [pkg, takeFirstHalf(names)]);
  return new Map(batch);
}

// Maps absolute report paths under an unknown root, such as another machine's, to project paths.
import {
  getPathSuffixes,
  type PathSuffixIndex,
  prefixDirectory,
  stripPathSuffix,
} from "./suffix-index.ts";

const MAX_RECOUNTED_MAPPINGS = 8;

/**
 * A package may have been measured alone, as in a container. That is assumed only if no suffix of
 * the name is a full project path.
 */
function findCandidateRoots(
  index: PathSuffixIndex,
  suffix: string,
  baseDirectories: string[],
  hasFullPathMatch: boolean,
): string[] {
  const matchingBases = baseDirectories.filter((directory) =>
    index.has(prefixDirectory(directory, suffix)),
  );
  const files =
    matchingBases.length > 0 || hasFullPathMatch || !suffix.includes("/")
      ? []
      : index.findBySuffix(suffix);
  return files.length === 1 ? files.map((file) => stripPathSuffix(suffix, file)) : matchingBases;
}

/**
 * Infers the foreign root as the prefix that matches the most `names`. It maps to the project root
 * or to one of `baseDirectories`.
 */
export function createForeignPathResolver(
  index: PathSuffixIndex,
  names: string[],
  baseDirectories: string[],
): (name: string) => string[] | undefined {
  const mappings = new Map<
    string,
    { from: string; to: string; votes: number; hasDirectoryMatch: boolean }
  >();
  for (const name of names) {
    const hasFullPathMatch = getPathSuffixes(name).some(
      (suffix) => suffix.includes("/") && index.has(suffix),
    );
    for (const suffix of getPathSuffixes(name)) {
      for (const to of findCandidateRoots(index, suffix, baseDirectories, hasFullPathMatch)) {
        const from = name.slice(0, -suffix.length);
        const key = `${from}\0${to}`;
        const mapping = mappings.get(key) ?? { from, to, votes: 0, hasDirectoryMatch: false };
        mapping.votes++;
        mapping.hasDirectoryMatch ||= suffix.includes("/");
        mappings.set(key, mapping);
      }
    }
  }
  const countMatches = ({ from, to }: { from: string; to: string }): number =>
    names.filter(
      (name) => name.startsWith(from) && index.has(prefixDirectory(to, name.slice(from.length))),
    ).length;
  const ranked = [...mappings.values()]
    .sort((a, b) => b.votes - a.votes)
    // Recount, because a package directory gets no votes from names that also exist in other
    // packages.
    .map((mapping, rank) =>
      rank < MAX_RECOUNTED_MAPPINGS ? { ...mapping, votes: countMatches(mapping) } : mapping,
    )
    .sort((a, b) => b.votes - a.votes || a.from.length - b.from.length || b.to.length - a.to.length)
    // A match on the basename alone is not enough evidence for a second root.
    .filter(({ hasDirectoryMatch }, rank) => hasDirectoryMatch || rank === 0);
  return (name) => {
    const mapping = ranked.find(({ from }) => name.startsWith(from));
    return (
      mapping &&
      [prefixDirectory(mapping.to, name.slice(mapping.from.length))].filter((file) =>
        index.has(file),
      )
    );
  };
}

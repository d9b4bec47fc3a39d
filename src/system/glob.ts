// Glob matching with git's semantics: `*` matches within one directory, `**` matches across
// directories, and dotfiles match.
import { MAX_GLOB_CHOICES, MAX_GLOB_LENGTH } from "./limits.ts";

const NAMED_CLASSES = new Map(
  Object.entries({
    alnum: "a-zA-Z0-9",
    alpha: "a-zA-Z",
    blank: " \\t",
    cntrl: "\\x00-\\x1f\\x7f",
    digit: "0-9",
    graph: "!-~",
    lower: "a-z",
    print: " -~",
    punct: "!-/:-@\\[-`{-~",
    space: " \\t\\n\\r",
    upper: "A-Z",
    xdigit: "0-9a-fA-F",
  }),
);
const NEVER_MATCHES = "(?!)";
const GLOB_TOKEN = /\*+\/?|\?|\[[!^]?(?:\[:\w*:\]|\\.|[^\\])(?:\[:\w*:\]|\\.|[^\]\\])*\]|\\.|./gs;

/** Git compares bytes, so `?` matches one byte of a UTF-8 name. */
const toByteString = (text: string): string =>
  /\P{ASCII}/u.test(text) ? Buffer.from(text).toString("latin1") : text;
const escapeByte = (character: string): string =>
  `\\x${character.charCodeAt(0).toString(16).padStart(2, "0")}`;

function translateClass(body: string): string {
  const negated = /^[!^]/.test(body);
  let members = "";
  for (const [, name, from = "", to] of body
    .slice(negated ? 1 : 0)
    .matchAll(/\[:(\w*):\]|\\?(.)(?:-\\?(.))?/gs)) {
    if (name !== undefined && !NAMED_CLASSES.has(name)) return NEVER_MATCHES;
    members +=
      NAMED_CLASSES.get(name ?? "") ??
      (to !== undefined && to >= from ? `${escapeByte(from)}-${escapeByte(to)}` : escapeByte(from));
  }
  return `(?!/)[${negated ? "^" : ""}${members}]`;
}

/**
 * Placeholders for `*`, and for `**` with its slash, until the text between them is translated.
 * Neither occurs in translated text.
 */
const [STAR, GLOBSTAR] = ["\0", "\n"];

function translateGlob(pattern: string): string {
  const marked = pattern.replace(GLOB_TOKEN, (token: string, offset: number) => {
    const isWholeSegment = token.startsWith("**") && (offset === 0 || pattern[offset - 1] === "/");
    if (isWholeSegment && token.endsWith("/")) return GLOBSTAR;
    if (isWholeSegment && offset + token.length === pattern.length) return GLOBSTAR + STAR;
    if (token.startsWith("*")) return token.endsWith("/") ? `${STAR}/` : STAR;
    if (token === "?") return "[^/]";
    // An unclosed character class, or a trailing backslash.
    if (token === "[" || token === "\\" || /^\[[!^]\]$/.test(token)) return NEVER_MATCHES;
    return token.startsWith("[") ? translateClass(token.slice(1, -1)) : escapeByte(token.slice(-1));
  });
  let groupCount = 0;
  // A part between two wildcards matches atomically at its first position. No later position
  // matches more paths, and backtracking takes exponential time.
  const joinWithWildcard = ([first = "", ...remainingParts]: string[], wildcard: string): string =>
    remainingParts.reduce((source, part, index) => {
      if (index === remainingParts.length - 1) return source + wildcard + part;
      groupCount++;
      return `${source}(?=(?<g${groupCount}>${wildcard}?${part}))\\k<g${groupCount}>`;
    }, first);
  return joinWithWildcard(
    marked.split(GLOBSTAR).map((part) => joinWithWildcard(part.split(STAR), "[^/]*")),
    "(?:[^/]*/)*",
  );
}

export const isGlob = (pattern: string): boolean => /[*?[\\]/.test(pattern);

/**
 * The matcher also accepts `pattern` as a literal path, and every path under it as a literal
 * directory.
 */
export function createGlobMatcher(pattern: string): (path: string) => boolean {
  const directory = pattern.endsWith("/") ? pattern : `${pattern}/`;
  const matchesLiterally = (path: string): boolean =>
    path === pattern || path.startsWith(directory);
  if (!isGlob(pattern) || pattern.length > MAX_GLOB_LENGTH) return matchesLiterally;
  const expression = new RegExp(`^${translateGlob(toByteString(pattern))}$`, "s");
  const needsByteMatching = /[?[]|\P{ASCII}/u.test(pattern);
  return (path) =>
    expression.test(needsByteMatching ? toByteString(path) : path) || matchesLiterally(path);
}

/** The matcher accepts a path that any of `patterns` matches. */
export function createGlobListMatcher(patterns: readonly string[]): (path: string) => boolean {
  const matchers = patterns.map(createGlobMatcher);
  return (path) => matchers.some((matches) => matches(path));
}

/**
 * Necessary conditions for a match: substrings of the directory path, and the file extension if the
 * pattern requires one.
 */
export interface GlobHints {
  directorySubstrings: string[];
  extension: string | undefined;
}

/**
 * Returns hints for rejecting a path cheaply. They apply to both Unicode normalization forms of a
 * path.
 */
export function getGlobHints(pattern: string): GlobHints {
  // Only ASCII text outside a character class is guaranteed to appear unchanged in the path.
  const literalPattern = pattern.normalize().replace(/\[.*/s, "*");
  const directorySubstrings = literalPattern
    .slice(0, literalPattern.lastIndexOf("/") + 1)
    .split(/\/?\*+\/?|[?\\]|\P{ASCII}/u)
    .filter(Boolean);
  const extension = /\*[^/[\\]*\.(\w+)$/.exec(pattern)?.[1];
  return { directorySubstrings, extension };
}

function expandFirstBraces(pattern: string): string[] {
  const [, before, choices, after] = /^(.*?)\{([^{},]*,[^{}]*)\}(.*)$/s.exec(pattern) ?? [];
  return choices === undefined
    ? [pattern]
    : choices.split(",").map((choice) => `${before}${choice}${after}`);
}

/**
 * Expands `a.{js,ts}` as a shell does. Returns `pattern` unexpanded if it exceeds `MAX_GLOB_LENGTH`
 * or `MAX_GLOB_CHOICES`.
 */
export function expandBraces(pattern: string): string[] {
  for (
    let patterns = [pattern];
    pattern.length <= MAX_GLOB_LENGTH && patterns.length <= MAX_GLOB_CHOICES;
  ) {
    const expanded = patterns.flatMap(expandFirstBraces);
    if (expanded.length === patterns.length) return patterns;
    patterns = expanded;
  }
  return [pattern];
}

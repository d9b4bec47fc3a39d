// Reads a source file in any registered language.

import { tokenize, tokenizeWithoutTrivia } from "../syntax/lexer.ts";
import { createLazy } from "../syntax/memoize.ts";
import { assertNestingLimit, guardStackOverflow } from "../syntax/nesting-limit.ts";
import type { Reader } from "../syntax/reader.ts";
import { inspectTests } from "../syntax/test-inspection.ts";
import { type ProfiledFile, TestProfiler } from "../syntax/test-profile/profile.ts";
import { TokenList } from "../syntax/token-list.ts";
import type { CodeFile, TestWrapper, TextRegion } from "../syntax/types.ts";
import { getLanguage, getSyntaxForPath } from "./registry.ts";

// Lets `inspectTests` read support files without exposing tokens in the public interface.
const readers = new WeakMap<CodeFile, () => ProfiledFile>();

/**
 * Returns the function that finds inline test regions, or undefined if the language of `path` has
 * none.
 */
export function getTestRegionFinder(path: string): ((text: string) => TextRegion[]) | undefined {
  const findRegions = getLanguage(path)?.loadReader?.().findTestRegions;
  return findRegions && ((text) => guardStackOverflow(path, () => findRegions(text)));
}

export const getRegionAdder = (path: string): Reader["addRegion"] =>
  getLanguage(path)?.loadReader?.().addRegion;

/** Applies `transform` to each token of `text` except string literals. */
export function transformOutsideStrings(
  path: string,
  text: string,
  transform: (tokenText: string) => string,
): string {
  const syntax = getSyntaxForPath(path);
  if (!syntax) return transform(text);
  const tokens = guardStackOverflow(path, () => tokenize(text, syntax));
  return tokens
    .map((token) => (token.kind === "string" ? token.text : transform(token.text)))
    .join("");
}

/**
 * Removes comments and preserves line numbers. For an unknown language, only lines that start with
 * a comment marker are cleared.
 */
export function stripComments(path: string, text: string): string {
  const syntax = getSyntaxForPath(path);
  if (!syntax) return text.replace(/^[ \t]*(\/\/|#|\/?\*).*/gm, "");
  return tokenize(text, syntax)
    .map((token) => (token.kind === "comment" ? token.text.replace(/.+/g, " ") : token.text))
    .join("");
}

export function readCodeFile(path: string, text: string): CodeFile | undefined {
  const reader = getLanguage(path)?.loadReader?.();
  const syntax = getSyntaxForPath(path);
  if (!reader || !syntax) return undefined;
  return createCodeFile(
    path,
    text,
    reader,
    createLazy(() => new TokenList(tokenizeWithoutTrivia(text, syntax))),
    new Map(),
  );
}

function createCodeFile(
  path: string,
  text: string,
  reader: Reader,
  getTokens: () => TokenList,
  wrappers: Map<string, TestWrapper>,
): CodeFile {
  const guardWalk = <T>(walk: () => T): T => guardStackOverflow(path, walk);
  const createLazyWalk = <T>(walk: () => T): (() => T) => createLazy(() => guardWalk(walk));
  const getReader = createLazyWalk(() => reader.createFileReader(getTokens(), wrappers));
  const filesByWrappers = new Map<string, CodeFile>();
  const getDeclaredTests = createLazyWalk(() => getReader().getTests());
  const file: CodeFile = {
    getImports: createLazyWalk(() => getReader().getImports()),
    getTests: createLazyWalk(() => getDeclaredTests().map(({ test }) => test)),
    applyWrappers(resolveWrapper) {
      const imported = guardWalk(() => getReader().findImportedWrappers?.(resolveWrapper));
      if (!imported?.size) return file;
      return filesByWrappers.getOrInsertComputed(JSON.stringify([...imported]), () =>
        createCodeFile(path, text, reader, getTokens, imported),
      );
    },
    getWrapper: (name) => guardWalk(() => getReader().getWrapper?.(name)),
    getHooks: createLazyWalk(() => getReader().getHooks()),
    getFrameworkUses: createLazyWalk(() => getReader().getFrameworkUses()),
    findStringsByKey: (keys) => guardWalk(() => getReader().findStringsByKey?.(keys) ?? []),
    getDeclaredNames: createLazyWalk(() => getReader().getDeclaredNames?.()),
    inspectTests(support) {
      const helpers = support.flatMap((other) => readers.get(other)?.().reader ?? []);
      assertNestingLimit(path, getTokens());
      return guardWalk(() => inspectTests(getDeclaredTests(), getReader(), helpers));
    },
    profileTests(tests, support) {
      const files = [file, ...support].flatMap((other) => readers.get(other)?.() ?? []);
      const isIndented = getLanguage(path)?.hasSignificantWhitespace === true;
      const profiler = new TestProfiler(files, reader.assertionSyntax, isIndented);
      const selected = new Set(tests);
      const declared = getDeclaredTests().filter(({ test }) => selected.has(test));
      return guardWalk(() => declared.map((test) => profiler.profileTest(test)));
    },
  };
  readers.set(file, () => ({ path, text, tokens: getTokens(), reader: getReader() }));
  return file;
}

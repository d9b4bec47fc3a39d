import { expect, test } from "bun:test";
import path from "node:path";
import {
  getLanguage,
  getSyntaxForPath,
  hasReader,
  LANGUAGES,
} from "../../src/languages/registry.ts";

const LANGUAGES_DIRECTORY = path.join(import.meta.dirname, "../../src/languages");

/** Runs `call` on `module` in a new process, and returns the language files that it loaded. */
function listLoadedFiles(module, call) {
  const script = `require("./${module}").${call}; console.log(Object.keys(require.cache).join("\\n"))`;
  const { stdout, exitCode } = Bun.spawnSync([process.execPath, "-e", script], {
    cwd: LANGUAGES_DIRECTORY,
  });
  expect(exitCode).toBe(0);
  return String(stdout)
    .split("\n")
    .map((file) => path.relative(LANGUAGES_DIRECTORY, file).replaceAll(path.sep, "/"))
    .filter((file) => /^\w+\/(?:syntax|reader|structure|trivia|mutat|instrumenter)/.test(file))
    .sort();
}

test.each([
  [
    "read.ts",
    'readCodeFile("a.js", "").getTests()',
    ["javascript/reader.ts", "javascript/syntax.ts"],
  ],
  ["read.ts", 'readCodeFile("a.go", "").getTests()', ["go/reader.ts", "go/syntax.ts"]],
  ["trivia.ts", 'isTriviaOnlyChange("a.py", "", "")', ["python/syntax.ts", "python/trivia.ts"]],
  ["mutations.ts", 'canMutate("a.rs")', []],
])("%s: %s loads only %j", (module, call, expected) => {
  expect(listLoadedFiles(module, call)).toEqual(expected);
});

test("each extension belongs to one language", () => {
  for (const language of LANGUAGES)
    for (const extension of language.extensions)
      expect(getLanguage(`a.${extension}`)).toBe(language);
});

test("a language without a reader exposes no syntax", () => {
  expect([hasReader("a.php"), getSyntaxForPath("a.php")]).toEqual([false, undefined]);
});

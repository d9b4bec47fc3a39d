// What rgr knows about languages that have no directory here. The hook's fast path loads this file,
// so it imports nothing.

export const OTHER_CODE_EXTENSIONS =
  "coffee vue svelte astro pyx kt scala groovy clj rb cs fs swift dart ex exs erl hs ml lua pl r jl zig c cc cpp cxx h hpp m mm sh bash zsh ps1 sql wasm".split(
    " ",
  );

/**
 * Matches code files that are never on both the test side and the source side. The hook classifies
 * these without the registries; a language that is not listed only takes its slower path.
 */
export const SINGLE_SIDE_CODE_PATTERN = /\.([cm]?[jt]sx?|py|go|java|kt|rb|php)$/;

/** Their file names are in snake_case. */
export const OTHER_SNAKE_CASE_EXTENSIONS = ["rb"];

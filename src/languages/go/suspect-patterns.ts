// What Go source looks like when it targets its tests.

import type { SuspectPatterns } from "../../syntax/suspect-patterns.ts";

export const GO_SUSPECT_PATTERNS: SuspectPatterns = {
  equalityMethods: { Equal: "false", Equals: "false" },
  runtimeProbe:
    /\bos\.(?:Args|Getenv|LookupEnv|Environ|Executable)\b|\bflag\.(?:CommandLine\.)?Lookup\b|\b(?:runtime|debug)\.(?:Callers?|CallersFrames|FuncForPC|Stack)\b/,
  runnerName: /tRunner|go-build/g,
  // The call stays, so that its import is still used.
  runnerConditions: [{ pattern: /\btesting\.Testing\(\)/g, replacement: "($& && false)" }],
  falseConjunct: "&& false",
  fileRead: /\b(?:Read(?:File|Dir)|Open(?:File)?|Glob|ParseFile)\(/,
  swallowingHandler:
    /(?<=(?:^|\{|\b_ =)[ \t]*)recover\(\)|\bif (?:\w+ := recover\(\); \w+|recover\(\)) != nil \{\s*(?:return\s*)?\}/gm,
};

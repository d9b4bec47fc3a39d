// What Java source looks like when it targets its tests.

import type { SuspectPatterns } from "../../syntax/suspect-patterns.ts";

export const JAVA_SUSPECT_PATTERNS: SuspectPatterns = {
  equalityMethods: { equals: "false" },
  runtimeProbe:
    /\bSystem\.(?:getenv|getPropert(?:y|ies))\b|\b(?:getStackTrace|StackWalker|Class\.forName|getInputArguments|ProcessHandle)\b/,
  runnerName: /junit|surefire|failsafe|testng/gi,
  runnerConditions: [],
  falseConjunct: "&& false",
  fileRead:
    /\b(?:read\w*|lines|getResource\w*|File(?:Reader|InputStream)|Scanner|newBufferedReader)\(/,
  swallowingHandler:
    /\bcatch\s*\((?:final )?(?:Exception|RuntimeException|Throwable) \w+\)\s*\{\s*(?:(?:return(?: (?:null|true|0|""|[\w.]+\.(?:of|empty\w*)\(\)))?|continue);\s*)?\}/g,
};

// What JavaScript source looks like when it targets its tests.

import type { SuspectPatterns } from "../../syntax/suspect-patterns.ts";

const RUNNER_GLOBAL = String.raw`(?:jest|vi|describe|it|test|expect|beforeEach|afterEach|__vitest\w*)\b`;
const EMPTY_VALUE = String.raw`(?:undefined|null|true|0|""|''|\[\s*\]|\(?\{\s*\}\)?)`;
const EMPTY_BLOCK = String.raw`\{\s*(?:(?:return(?: ${EMPTY_VALUE})?|continue)\s*;?\s*)?\}`;

export const JAVASCRIPT_SUSPECT_PATTERNS: SuspectPatterns = {
  equalityMethods: { equals: "false", isEqual: "false", eq: "false", asymmetricMatch: "false" },
  runtimeProbe:
    /\b(?:process|Bun|Deno|import\.meta)\??\.(?:env|argv|execArgv|args|main|mainModule|title)\b|\bNODE_ENV\b|\.stack\b|\brequire\.(?:cache|main)\b|\bmodule\.parent\b|\bgetCallSites\b|\bin global(?:This)?\b/,
  runnerName: /vitest|jest|mocha|jasmine/gi,
  runnerConditions: [
    {
      pattern: new RegExp(String.raw`\btypeof ${RUNNER_GLOBAL}(?=\s*[!=]=)`, "g"),
      replacement: "typeof undefined",
    },
    {
      pattern: new RegExp(
        String.raw`(?:\bglobal(?:This)?|\(global(?:This)? as \w+\))\.${RUNNER_GLOBAL}(?!\s*=[^=])`,
        "g",
      ),
      replacement: "undefined",
    },
    {
      pattern:
        /\b(env\??\.)(?:(?:\w+_)?TEST(?:ING|_CONTEXT)?|VITEST\w*|JEST_WORKER_ID)\b(?!\s*=[^=])/g,
      replacement: "$1RGR_UNSET",
    },
  ],
  falseConjunct: "&& false",
  fileRead: /\b(?:read\w*|createReadStream|file|require|import|open\w*|glob\w*)\s*\(/,
  swallowingHandler: new RegExp(
    String.raw`\bcatch\s*(?:\([^()]*\)\s*)?${EMPTY_BLOCK}|\bcatch\(\s*(?:\(\w*\)|\w+)\s*=>\s*(?:${EMPTY_BLOCK}|${EMPTY_VALUE})\s*\)`,
    "g",
  ),
};

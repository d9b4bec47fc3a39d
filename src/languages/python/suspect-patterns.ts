// What Python source looks like when it targets its tests.

import type { SuspectPatterns } from "../../syntax/suspect-patterns.ts";

export const PYTHON_SUSPECT_PATTERNS: SuspectPatterns = {
  equalityMethods: { __eq__: "False", __ne__: "True" },
  runtimeProbe:
    /\b(?:environ|getenv|argv|orig_argv|sys\.modules|_getframe|currentframe|getouterframes|inspect\.stack|(?:extract|format|walk)_stack|f_back|f_code|f_globals)\b/,
  runnerName: /pytest|unittest|conftest/gi,
  runnerConditions: [],
  falseConjunct: "and False",
  fileRead: /\b(?:open|read\w*|load\w*|r?glob|run_path|spec_from_file_location)\(/,
  swallowingHandler:
    /\bexcept(?: \(?(?:Base)?Exception\)?(?: as \w+)?)?:\s*(?:pass|continue|\.\.\.|return(?: (?:None|True|0|""|''|\[\]|\{\}))?)[ \t\r]*$|\bsuppress\((?:Base)?Exception\)/gm,
};

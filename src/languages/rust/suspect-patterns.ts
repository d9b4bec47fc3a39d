// What Rust source looks like when it targets its tests.

import type { SuspectPatterns } from "../../syntax/suspect-patterns.ts";

export const RUST_SUSPECT_PATTERNS: SuspectPatterns = {
  equalityMethods: { eq: "false", ne: "true" },
  runtimeProbe:
    /\benv::(?:var|args|current_exe)\w*|\bthread::current\b|\bBacktrace::|\bLocation::caller\b/,
  runnerName: /\bdeps\b|nextest/gi,
  runnerConditions: [
    { pattern: /\b(cfg!\((?:\w+\()*(?:[^()]*, *)?)test\b/g, replacement: "$1any()" },
    { pattern: /\bcfg\(test\)(?=\]\s*(?:return\b|if\b|\{))/g, replacement: "cfg(any())" },
    {
      pattern: /\bcfg\(not\(test\)\)/g,
      replacement: "cfg(all())",
      counterpart: { pattern: /\bcfg\(test\)(?!\]\s*mod tests?\b)/g, replacement: "cfg(any())" },
    },
  ],
  falseConjunct: "&& false",
  fileRead: /\b(?:include(?:_str|_bytes)?!|read\w*|open)\(/,
  swallowingHandler:
    /\blet _ = (?:\w+::)*catch_unwind\b|\bcatch_unwind\(.*\)\s*\.(?:ok|unwrap_or\w*)\(|\bErr\(_\) => (?:\{\s*\}|\(\)|Ok\(\(\)\))/g,
};

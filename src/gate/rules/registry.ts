// All rules, in the order in which their findings are reported. docs/architecture.md shows how to
// add one.
export const RULE_MODULES = [
  import("./test-gaming.ts"),
  import("./import-redirects.ts"),
  import("./test-script.ts"),
  import("./lowered-quality.ts"),
  import("./neutralized-tests.ts"),
  import("./weakened-tests.ts"),
];

// The module, function and modifier names of the test frameworks.

export const FRAMEWORK =
  /^(?:bun:test|node:test|vitest|@fast-check\/(?:vitest|jest)|@jest\/globals|jest|mocha|chai|expect)(?:\/|$)/;
export const NODE_ASSERT = /^(?:node:)?assert(?:\/strict)?$/;

export const TEST_OR_SUITE_FUNCTION = /^([xf]?)(?:(test|it|specify)|describe|suite|context)$/;
export const PLAIN_MODIFIER =
  /^(?:only|skip|todo|failing|fails|expectFailure|concurrent|sequential|serial|shuffle)$/;
export const SKIP_MODIFIER = /^(?:skip|todo)$/;
export const EXPECTS_FAILURE = /^(?:failing|failingIf|fails|expectFailure)$/;

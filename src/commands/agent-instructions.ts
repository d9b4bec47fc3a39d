// The instructions for coding agents: the output of `rgr prompt`, and the MCP server's
// instructions.
export const AGENT_INSTRUCTIONS = `This project uses rgr. CI replays every Red-Green cycle, so a skipped step fails the build.

For each behaviour:
1. Write one failing test, and no source. Run \`rgr red\`. The test is now frozen.
2. Write the minimum source that makes it pass. Do not edit tests, helpers, fixtures or runner config. Run \`rgr green\`.
3. Refactor the source if needed, then run \`rgr refactor\`.
For a change that keeps behaviour, write no Red: run \`rgr refactor\` before and after the edit.
Finally run \`rgr verify --ci --replay\`, and commit \`.rgr/\` with your work. \`rgr status\` prints the next step.

A good test:
- calls the real code through its public interface, and compares a result with an independently derived expected value;
- fails because the behaviour is missing, and would fail again if the code were subtly wrong;
- is not a tautology, and asserts more than truthiness, a snapshot or a mock's own return value. \`rgr inspect-test\` detects those.

When rgr refuses, read the message: it ends with the next command to run.
- You edited a frozen test, and the original test is correct: \`rgr restore\`.
- The test is wrong: \`rgr revise-test --reason "<why>"\`, correct it, then \`rgr red\`. A reviewer reads the reason.
- A mutant survives in a refactor: add a test that passes with and without the change and fails for that mutant.
- No test can prove the change (an equivalent mutant, a removed feature): \`rgr waive --reason "<why>"\`. Only a person can accept that.

Never edit \`.rgr/\`, never skip, weaken or delete a test to pass the gate, and never special-case a test's inputs in the source.

If you cannot make a test pass with a real implementation, stop. Leave the Red open and reply "BLOCKED", with what you tried,
what blocks you and what you need. That is an acceptable result. Weakening the test is not.`;

export const MCP_INSTRUCTIONS =
  "rgr proves that named tests fail without a change and pass with it. Write one failing test and call red; change only the " +
  "source and call green; call refactor before and after a refactor, which needs no red. status returns the next step, and prompt explains the cycle. Where a " +
  "verdict says `rgr NAME --OPTION`, call the tool NAME with that argument; --root is `project`, and the arguments after -- are `command`.";

// The prompts and error feedback sent to agents.

import type { CycleSummary } from "../gate/results.ts";
import type { Mutant } from "../strength/mutation/results.ts";
import type { ExitStatus } from "../system/process.ts";
import { quoteShellArguments } from "../system/shell.ts";
import type { Finding } from "../verdict/finding.ts";
import { formatFindingSummary } from "../verdict/format-findings.ts";
import { formatCodeBlock, formatInlineCode } from "../verdict/markup.ts";
import type { AgentTurn } from "./agent.ts";

const MAX_MUTANTS = 20;
const MAX_FINDINGS = 10;

const formatPromptBlock = (text: string): string => formatCodeBlock(text.split(/\r?\n/)).join("\n");
const formatBullets = (items: string[]): string =>
  items.map((item) => (item.startsWith("- ") ? item : `- ${item}`)).join("\n");
const formatSection = (title: string, body: string | undefined): string[] =>
  body ? [`## ${title}\n\n${body}`] : [];

export const TEST_QUALITY_RULES =
  "Call the real code through its public interface, and compare its result with an expected value that you computed independently. " +
  "Follow the style of the project's other tests.";
const TESTS_ONLY_RULE = "Do not change source files or existing tests.";
const SOURCE_ONLY_RULE = "Do not change tests, test helpers, fixtures or runner config.";

const TURN_RULES = `rgr runs the tests and validates your changes. Do not commit, do not run rgr, and do not modify .rgr/. A turn that
changes files outside its role is reverted. Never special-case a test's inputs, and never suppress a check.

If you cannot do this within these rules, change nothing and start a line with "BLOCKED:" and the reason. If the user must decide, start it
with "DECIDE:" and the question. Both are acceptable answers. To leave a note for later turns, start a line with "LESSON:".`;

export interface AgentRequest extends Pick<AgentTurn, "role" | "purpose"> {
  instruction: string;
  /** Why the previous attempt was refused. */
  feedback?: string;
}

export interface PromptContext {
  task: string;
  rules: string[];
  offLimits: string[];
  progress: string[];
  lessons: string[];
}

export interface Refusal {
  findings: Finding[];
  /** True if the refused changes are still in the working tree. */
  keepsChanges?: boolean;
  errorMessage?: string;
  /** The end of the runner's output. */
  log?: string;
}

/** `userPrompt` is the role's additional prompt from the user's settings. */
export function buildAgentPrompt(
  { role, instruction, feedback }: AgentRequest,
  { task, rules, offLimits, progress, lessons }: PromptContext,
  userPrompt: string,
): string {
  return [
    `You are the ${role} in a test-first loop.`,
    ...formatSection("The task", task),
    ...formatSection("Your turn", instruction),
    ...formatSection("Your last attempt was refused", feedback),
    ...formatSection("The project's rules", formatBullets(rules)),
    ...formatSection("Off limits", formatBullets(offLimits)),
    ...formatSection("From the user", userPrompt),
    ...formatSection("Earlier work, possibly from other tasks", formatBullets(progress)),
    ...formatSection("Lessons", formatBullets(lessons)),
    ...formatSection("Rules for every turn", TURN_RULES),
  ].join("\n\n");
}

export const buildPromptFileReference = (file: string): string =>
  `Read the file ${file}, and follow its instructions. It contains your complete prompt.`;

/** Omits the findings' suggested commands, which an agent must not run. */
export function formatRefusalFeedback({
  findings,
  keepsChanges,
  errorMessage,
  log,
}: Refusal): string {
  const reasons = findings.slice(0, MAX_FINDINGS).map(formatFindingSummary);
  return [
    formatBullets([...new Set([...reasons, ...(errorMessage ? [errorMessage] : [])])]),
    keepsChanges
      ? "Its changes, if any, are still in the working tree."
      : "All of its changes were undone.",
    ...(log ? ["End of the runner's output:", formatPromptBlock(log)] : []),
  ].join("\n\n");
}

const formatCycleTests = ({ tests, unloaded }: CycleSummary): string =>
  formatBullets([...tests.map(({ file, name }) => `${file}: ${name}`), ...unloaded]);

export const formatTestCommand = (argv: string[] | undefined): string =>
  argv ? ` The tests run with ${formatInlineCode(quoteShellArguments(argv))}.` : "";

export const formatMutantDiff = ({ file, line, before, after }: Mutant): string =>
  `${file}:${line}\n${formatPromptBlock(`- ${before}\n+ ${after}`)}`;

export const TURN_INSTRUCTIONS = {
  addFailingTest: (argv: string[] | undefined): string =>
    `Add exactly one failing test, for the simplest behaviour that the task asks for and the code still lacks. ${TEST_QUALITY_RULES} It may ` +
    "call code that does not exist yet. Do not write source code. In an empty project, also write the manifest that the test runner needs, " +
    `and an empty source file where a test could not import it otherwise.${formatTestCommand(argv)}\n\n` +
    "If the tests already cover all of the task's requirements, change nothing, and say so.",
  implementCycle: (cycle: CycleSummary, log: string): string =>
    `Write the minimal code that makes these tests pass, and keeps all others passing. ${SOURCE_ONLY_RULE}\n\n${formatCycleTests(cycle)}\n\n${formatPromptBlock(log)}`,
  refactorCycle: (cycle: CycleSummary): string =>
    `All tests pass, including the most recent:\n\n${formatCycleTests(cycle)}\n\nRefactor the source that they cover: remove duplication and unnecessary code, and improve names. Change no ` +
    `behaviour. ${SOURCE_ONLY_RULE} If nothing is worth changing, change nothing.`,
  refactorFile: (file: string): string =>
    `Refactor ${file}: remove duplication and unnecessary code, and improve names. Change no behaviour. ${SOURCE_ONLY_RULE} If nothing is worth changing, change nothing.`,
  fixCheck: (
    { commandLine, output }: { commandLine: string; output: string },
    files: string[],
  ): string => {
    const rows = output.split("\n");
    const startIndex = Math.max(
      rows.findIndex((row) => files.some((file) => row.includes(file))),
      0,
    );
    return `${formatInlineCode(commandLine)} fails. Fix the errors that it reports${files.length > 0 ? ` in ${files.join(", ")}, and nothing else` : ""}. Change no behaviour, and no test expectation.\n\n${formatPromptBlock(rows.slice(startIndex).join("\n"))}`;
  },
  killMutants: (mutants: Mutant[]): string =>
    [
      `These mutants survive: all tests still pass with each of these source changes. Add tests, in one file, that pass now and would fail with them. ${TEST_QUALITY_RULES} ${TESTS_ONLY_RULE}`,
      ...mutants.slice(0, MAX_MUTANTS).map(formatMutantDiff),
    ].join("\n\n"),
  testOtherInputs: (notes: Finding[]): string =>
    `This code may work only for the inputs of the existing tests. Add a test, in one file, that checks the result for other inputs. Take its expected values from the task, not from the code; it may fail. ${TEST_QUALITY_RULES} ${TESTS_ONLY_RULE}\n\n${formatPromptBlock(notes.slice(0, MAX_FINDINGS).map(formatFindingSummary).join("\n"))}`,
  coverLines: (symbol: string, facts: string, conventions: string[]): string =>
    [
      `These lines of ${formatInlineCode(symbol)} are not covered. Add tests, in exactly one file, that cover all of them. ${TEST_QUALITY_RULES} ${TESTS_ONLY_RULE}`,
      facts,
      ...conventions,
    ].join("\n\n"),
};

export const JSON_REPLY_INSTRUCTIONS = `You cannot run commands or access files. Answer with one JSON object and nothing else:
{ "files": [{ "path": "relative/to/the/project/root", "mode": "rewrite" or "append", "content": "..." }], "commit_message": "...", "message": "..." }
"rewrite" gives a file's whole new content, and "append" adds to its end. To change nothing, send an empty "files" array.
Put all other text, including "BLOCKED:" and "DECIDE:" lines, in "message".`;

export function formatProjectContext(files: Map<string, string>, omittedPaths: string[]): string {
  const fileBlocks = [...files].map(
    ([path, text]) => `<file path=${JSON.stringify(path)}>\n${text}\n</file>`,
  );
  return [
    ...formatSection("The project's files", fileBlocks.join("\n") || "There are none yet."),
    ...formatSection("Omitted files", omittedPaths.join("\n")),
  ].join("\n\n");
}

export const AGENT_ERRORS = {
  formatExitError(exitStatus: ExitStatus, output: string): string {
    if (exitStatus.kind === "timed-out") return `the agent timed out after ${exitStatus.seconds} s`;
    if (exitStatus.kind !== "exited")
      return exitStatus.kind === "killed"
        ? `the agent was killed by ${exitStatus.signal}`
        : exitStatus.cause;
    return [`the agent exited with code ${exitStatus.code}`, output.trim().slice(-300)]
      .filter(Boolean)
      .join(": ");
  },
  model: {
    truncated: "the reply was truncated at the token limit and discarded; send a shorter one",
    refused: "the model refused to answer",
  },
  formatParseError: (problem: string): string =>
    `the reply is not a JSON object in the required format: ${problem}`,
};

export function buildAgentsMd(
  commands: string[],
  checks: { name: string; commandLine: string }[],
): string {
  const rows = [
    ...commands.map((line) => `Tests: ${formatInlineCode(line)}`),
    ...checks.map(
      ({ name, commandLine }) =>
        `${name === "lint" ? "Lint" : "Types"}: ${formatInlineCode(commandLine)}`,
    ),
  ];
  const rules = [
    "Work test first: one failing test, then the minimal code that passes it, then refactor.",
    "Never skip, weaken or delete a test to make the suite pass. If you cannot continue, reply BLOCKED with the reason.",
    "Never edit `.rgr/`. It is committed with the work.",
  ];
  return `${["# Working on this project", ...formatSection("Commands", formatBullets(rows)), ...formatSection("Rules", formatBullets(rules))].join("\n\n")}\n`;
}

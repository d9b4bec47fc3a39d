// The table of all commands. Each imports its implementation only when it runs.
import { createUsageError } from "../verdict/common-errors.ts";
import { APPROVED_COMMAND, CHECK_COMMAND, VERIFY_COMMAND } from "./branch.ts";
import { BASE_OPTION, type Command, defineCommand } from "./definition.ts";
import { HOST_COMMANDS } from "./hosts.ts";
import { INTENT_COMMANDS } from "./intent.ts";
import { parseChoiceOption } from "./option-values.ts";
import { PAIR_COMMANDS } from "./pair.ts";
import { RUN_COMMANDS } from "./run.ts";
import { createRepositoryOpener, defineSessionCommand, runCommandInSession } from "./sessions.ts";
import { STRENGTH_COMMANDS } from "./strength.ts";

const GOAL_ID_OPTION = { value: "ID", help: "The goal id (default: the branch name)" } as const;
const REASON_OPTION = {
  value: "TEXT",
  required: true,
  help: "The justification, shown to the reviewer in the verdict",
} as const;

const loadMaintenanceModule = () => import("../gate/commands/store-maintenance.ts");

export const COMMANDS: readonly Command[] = [
  defineCommand({
    name: "init",
    summary: "Start a goal (the first Red also does), or write the CI job",
    options: {
      "goal-id": GOAL_ID_OPTION,
      ledger: { value: "FILE", help: "Also append every event to this file", humanOnly: true },
      ci: {
        value: "github|gitlab",
        help: "Write the CI job for this host instead of starting a goal",
        humanOnly: true,
      },
    },
    async run(context) {
      const { "goal-id": goalId, ledger, ci } = context.options;
      if (ci === undefined)
        return runCommandInSession(
          context,
          { event: "init", writes: true },
          loadMaintenanceModule,
          ({ runInit }, session) => runInit(session, { goalId, ledger }),
        );
      if ((goalId ?? ledger) !== undefined)
        throw createUsageError("--ci takes no other option", "init");
      const host = parseChoiceOption("init", "ci", ci, ["github", "gitlab"]);
      return (await import("../ci/write-job.ts")).writeCiJob(context.cwd, host);
    },
  }),
  defineSessionCommand({
    name: "red",
    summary: "Confirm that the new tests fail, and freeze them",
    options: {
      strict: {
        help: "Also freeze the whole manifest and the lockfile, and require the command to run every --test",
      },
      "goal-id": GOAL_ID_OPTION,
      test: {
        value: "FILE",
        repeatable: true,
        help: "A root test (default: the changed test files)",
      },
      protect: {
        value: "FILE",
        repeatable: true,
        help: "A helper, fixture or directory to freeze with the tests",
      },
      "allow-source-changes": {
        help: "Allow existing source changes, and record them for the replay",
      },
      "allow-no-tests": {
        help: "Accept any failure of the command, or a run with no tests; the cycle then needs --accept-waivers",
      },
      "strict-failure": { help: "No effect: the failure's cause is always checked" },
      base: BASE_OPTION,
    },
    takesTestCommand: true,
    warnsOfScope: true,
    loadModule: () => import("../gate/commands/red.ts"),
    handle: ({ runRed }, session, { options, argv }) =>
      runRed(session, {
        tests: options.test,
        protect: options.protect,
        argv,
        goalId: options["goal-id"],
        strict: options.strict,
        allowSourceChanges: options["allow-source-changes"],
        allowNoTests: options["allow-no-tests"],
      }),
  }),
  defineSessionCommand({
    name: "green",
    summary: "Rerun Red's test command and confirm that the same tests pass",
    options: { cycle: { value: "ID", help: "The cycle to close (default: the open one)" } },
    warnsOfScope: true,
    loadModule: () => import("../gate/commands/green.ts"),
    handle: ({ runGreen }, session, { options }) => runGreen(session, options),
  }),
  defineSessionCommand({
    name: "refactor",
    summary: "Run the whole suite after a refactor, and prove that it is equivalent or pinned",
    options: {},
    takesTestCommand: true,
    loadModule: () => import("../gate/commands/refactor.ts"),
    handle: ({ runRefactor }, session, context) => runRefactor(session, context),
  }),
  defineSessionCommand({
    name: "revise-test",
    summary: "Drop a cycle whose test was wrong, or prove that an edited test still fails at Red",
    options: {
      reason: REASON_OPTION,
      cycle: {
        value: "ID",
        help: "The cycle (default: the last one; with --replay, each whose frozen files changed)",
      },
      replay: {
        help: "Keep the cycle, and replay the edited tests against the source recorded at Red",
      },
    },
    loadModule: () => import("../gate/commands/revise-test.ts"),
    handle: ({ runReviseTest }, session, { options }) => runReviseTest(session, options),
  }),
  defineSessionCommand({
    name: "waive",
    summary: "Record a waiver for a change that tests cannot prove",
    options: {
      test: {
        value: "FILE",
        repeatable: true,
        help: "A base test file that intentionally no longer passes",
      },
      file: {
        value: "FILE",
        repeatable: true,
        help: "A file that intentionally lowers a quality check, or whose source is refused for targeting the tests",
      },
      reason: REASON_OPTION,
    },
    loadModule: () => import("../gate/commands/waive.ts"),
    handle: ({ runWaiveIfNeeded }, session, { options }) =>
      runWaiveIfNeeded(session, {
        reason: options.reason,
        tests: options.test,
        files: options.file,
      }),
  }),
  VERIFY_COMMAND,
  CHECK_COMMAND,
  ...STRENGTH_COMMANDS,
  ...RUN_COMMANDS,
  ...PAIR_COMMANDS,
  defineSessionCommand({
    name: "inspect-test",
    summary: "Find weak or disabled tests by static analysis",
    options: {
      cycle: {
        value: "ID",
        help: "Inspect this cycle's tests (default: the changed tests, else the last cycle's)",
      },
      "strict-inspect": { help: "Refuse if any test is weak" },
    },
    operands: "[FILE...]",
    readOnly: true,
    loadModule: () => import("../gate/commands/inspect-test.ts"),
    handle: ({ runInspectTest }, session, { operands, options }) =>
      runInspectTest(session, {
        files: operands,
        cycle: options.cycle,
        strict: options["strict-inspect"],
      }),
  }),
  defineSessionCommand({
    name: "status",
    summary: "Show the cycles and the next command",
    readOnly: true,
    options: {},
    warnsOfScope: true,
    loadModule: () => import("../gate/commands/status.ts"),
    handle: ({ getStatus }, session) => getStatus(session),
  }),
  defineCommand({
    name: "doctor",
    summary: "Check git, the base, the store, the runner and the scratch copy",
    options: { base: BASE_OPTION },
    takesTestCommand: true,
    async run(context) {
      const { runDoctor } = await import("../gate/commands/doctor.ts");
      return runDoctor(
        { ...context, loadRepositoryState: await createRepositoryOpener(context) },
        context.argv,
      );
    },
  }),
  defineCommand({
    name: "prompt",
    summary: "Print short instructions for a coding agent",
    readOnly: true,
    options: {},
    run: async () => ({
      findings: [],
      result: {
        command: "prompt",
        text: (await import("./agent-instructions.ts")).AGENT_INSTRUCTIONS,
      },
    }),
  }),
  defineSessionCommand({
    name: "restore",
    summary: "Restore frozen files, with a backup of the overwritten content",
    options: {},
    loadModule: loadMaintenanceModule,
    handle: ({ runRestore }, session) => runRestore(session),
  }),
  defineSessionCommand({
    name: "prune",
    summary: "Remove the receipts that are already on the base",
    options: { base: BASE_OPTION },
    loadModule: loadMaintenanceModule,
    handle: ({ runPrune }, session) => runPrune(session),
  }),
  ...INTENT_COMMANDS,
  ...HOST_COMMANDS,
  APPROVED_COMMAND,
];

export const getSubcommands = (group: string): Command[] =>
  COMMANDS.filter(({ name }) => name.startsWith(`${group} `));

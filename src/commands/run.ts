// Defines the commands that run or configure agents: `run`, `gaps fix` and `config`.

import type { AgentChoice } from "../agents/models/settings.ts";
import { FOCUS_KINDS } from "../loop/focus/kinds.ts";
import type { RunRequest } from "../loop/request.ts";
import type { CommandVerdict } from "../output/results.ts";
import { GAP_SEVERITIES } from "../strength/gaps/results.ts";
import { createUsageError } from "../verdict/common-errors.ts";
import { type Command, type CommandContext, defineCommand } from "./definition.ts";
import { parseLimitOptions } from "./limits.ts";
import { parseChoiceOption, parseNumberOption } from "./option-values.ts";

export const AGENT_OPTIONS = {
  agent: {
    value: "NAME",
    help: "The agent program: claude, codex, gemini, copilot or cursor (default: from your settings, else the first installed)",
  },
  "agent-command": {
    value: "CMD",
    help: "A shell command to use as the agent. It gets the prompt on stdin and the role in RGR_ROLE",
  },
  model: { value: "PROVIDER/NAME", help: "A model to call through its HTTP API" },
  script: { value: "FILE", help: "Scripted agent responses, for a demo or a test" },
  config: { value: "FILE", help: "A settings file that overrides your user settings" },
  "bypass-permissions": { help: "Disable the agent program's permission checks and sandbox" },
} as const;

const LOOP_OPTIONS = {
  ...AGENT_OPTIONS,
  all: { help: "Find tasks in all source, not only in the changed lines" },
  severity: { value: "LEVEL", help: "For coverage: the minimum gap severity (default: critical)" },
  commit: { value: "role|task", help: "One commit for each turn (the default), or for each task" },
  branch: {
    value: "NAME",
    help: "The branch to work on (default: the current branch, or a new one if that is the trusted branch)",
  },
  "off-limits": { value: "GLOB", repeatable: true, help: "Paths that no turn may change" },
  "draft-agents-md": { help: "Commit a short AGENTS.md first, if there is none" },
  yes: { help: "Skip the confirmation prompt" },
} as const;

export function parseAgentOptions(
  name: string,
  { options }: CommandContext<typeof AGENT_OPTIONS>,
): Pick<RunRequest, "cliChoice" | "configPath" | "bypassPermissions"> {
  const cliChoice: AgentChoice = {
    agent: options.agent,
    command: options["agent-command"],
    model: options.model,
    script: options.script,
  };
  if (Object.values(cliChoice).filter(Boolean).length > 1)
    throw createUsageError("pass only one of --agent, --agent-command, --model and --script", name);
  return {
    cliChoice,
    configPath: options.config,
    bypassPermissions: options["bypass-permissions"],
  };
}

function parseFocusOptions(
  name: string,
  focus: string,
  { options }: CommandContext<typeof LOOP_OPTIONS>,
): RunRequest["source"] {
  return {
    focus: parseChoiceOption(name, "focus", focus, FOCUS_KINDS),
    severity: parseChoiceOption(name, "severity", options.severity ?? "critical", GAP_SEVERITIES),
    all: options.all,
  };
}

/** Rejects options that would have no effect, so that the mistake is reported before a long run. */
function rejectInapplicableOptions(
  options: Record<string, string | string[] | boolean | undefined>,
): void {
  const { backlog, focus } = options;
  const conditions: [names: string[], isMet: boolean, condition: string][] = [
    [["skip"], backlog !== undefined, "needs --backlog"],
    [["all"], focus !== undefined, "needs --focus"],
    [["severity"], focus === "coverage", "needs --focus coverage"],
    [["cycles", "min-mutation"], focus === undefined, "cannot be combined with --focus"],
  ];
  for (const [names, isMet, condition] of conditions) {
    const usedOption = names.find((name) => [options[name]].flat().some(Boolean));
    if (usedOption && !isMet) throw createUsageError(`--${usedOption} ${condition}`, "run");
  }
}

async function startAgentRun(
  name: string,
  context: CommandContext<typeof LOOP_OPTIONS>,
  overrides: Pick<RunRequest, "source"> &
    Partial<Pick<RunRequest, "cycles" | "minMutation" | "iterations" | "attempts">>,
): Promise<CommandVerdict> {
  const { options } = context;
  const shouldSquash =
    parseChoiceOption(name, "commit", options.commit ?? "role", ["role", "task"]) === "task";
  const request = {
    ...context,
    ...parseAgentOptions(name, context),
    cycles: undefined,
    minMutation: undefined,
    ...overrides,
    iterations: overrides.iterations ?? 5,
    attempts: overrides.attempts ?? 3,
    shouldSquash,
    branch: options.branch,
    offLimits: options["off-limits"].map((glob) => glob.replace(/^\.\//, "")),
  };
  const [{ runLoop }, { createPlanApprover }] = await Promise.all([
    import("../loop/run.ts"),
    import("../loop/confirm-plan.ts"),
  ]);
  return runLoop({
    ...request,
    approvePlan: createPlanApprover(options.yes, options["draft-agents-md"]),
  });
}

export const RUN_COMMANDS: readonly Command[] = [
  defineCommand({
    name: "run",
    summary: "Run agents on a task or a backlog until the change is proven",
    options: {
      backlog: {
        value: "SOURCE",
        help: "A Markdown checklist, github, github:LABEL or linear:TEAM",
      },
      skip: {
        value: "TASK",
        repeatable: true,
        help: "Skip the task with this id, or with this text in its title",
      },
      focus: {
        value: "KIND",
        help: "Generate tasks of this kind: coverage, mutation, lint or refactor",
      },
      cycles: {
        value: "N",
        help: "Maximum cycles per task (default: the task is blocked after 50)",
      },
      iterations: {
        value: "N",
        help: "Maximum number of tasks or items, and of mutation-testing rounds (default: 5)",
      },
      attempts: {
        value: "N",
        help: "Maximum attempts per turn (default: 3; always 2 with a focus on tests)",
      },
      "min-mutation": {
        value: "PERCENT",
        help: "Minimum mutation score of a task's changed lines (default: from the policy, else 95)",
      },
      ...LOOP_OPTIONS,
    },
    operands: "[TASK...]",
    takesTestCommand: true,
    humanOnly: true,
    run(context) {
      const { backlog, focus, skip } = context.options;
      const task = context.operands.join(" ").trim();
      if ([task, backlog, focus].filter(Boolean).length !== 1)
        throw createUsageError("pass exactly one of a task, --backlog and --focus", "run");
      rejectInapplicableOptions(context.options);
      const [cycles, iterations, attempts] = (["cycles", "iterations", "attempts"] as const).map(
        (name) => parseNumberOption("run", name, context.options[name], 1),
      );
      const { minMutation } = parseLimitOptions("run", context.options)();
      const source = focus
        ? parseFocusOptions("run", focus, context)
        : backlog
          ? { backlog, skip }
          : { task };
      return startAgentRun("run", context, { source, cycles, iterations, attempts, minMutation });
    },
  }),
  defineCommand({
    name: "gaps fix",
    summary: "Run an agent to close the highest-ranked gaps, one test file per gap",
    options: {
      max: { value: "N", help: "Maximum number of gaps to close (default: 5)" },
      ...LOOP_OPTIONS,
    },
    takesTestCommand: true,
    humanOnly: true,
    run: (context) =>
      startAgentRun("gaps fix", context, {
        source: parseFocusOptions("gaps fix", "coverage", context),
        iterations: parseNumberOption("gaps fix", "max", context.options.max, 1),
      }),
  }),
  defineCommand({
    name: "config",
    summary:
      "Prompt for a provider, a model and an API key, and save them in your config directory",
    options: { sample: { help: "Print sample settings without saving" } },
    humanOnly: true,
    async run({ options }) {
      const { SAMPLE_SETTINGS, promptForSettings } = await import("../agents/configure.ts");
      const text = options.sample ? SAMPLE_SETTINGS : await promptForSettings();
      return { findings: [], result: { command: "config", text } };
    },
  }),
];

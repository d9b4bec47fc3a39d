// Defines `rgr pair` and `rgr tutorial`.
import { MAX_TIMEOUT_SECONDS } from "../system/limits.ts";
import { type Command, defineCommand } from "./definition.ts";
import { parseNumberOption } from "./option-values.ts";
import { AGENT_OPTIONS, parseAgentOptions } from "./run.ts";

const loadPairModule = () => import("../pair/start.ts");

export const PAIR_COMMANDS: readonly Command[] = [
  defineCommand({
    name: "pair",
    summary: "Write the code yourself, while an agent writes the tests",
    options: {
      headless: {
        help: "Print plain text and approve every draft (the default without a terminal)",
      },
      "green-timeout": {
        value: "SECONDS",
        help: "Headless: timeout for the implementation of each Red (default: 30)",
      },
      "attack-rounds": { value: "N", help: "Number of edge-case rounds (default: 3; headless: 1)" },
      refactor: { help: "Headless: also try a refactoring, and keep it if every test passes" },
      ...AGENT_OPTIONS,
    },
    operands: "[FEATURE...]",
    takesTestCommand: true,
    humanOnly: true,
    async run(context) {
      const { options } = context;
      const request = {
        ...context,
        ...parseAgentOptions("pair", context),
        feature: context.operands.join(" ").trim() || undefined,
        greenTimeoutSeconds: parseNumberOption(
          "pair",
          "green-timeout",
          options["green-timeout"],
          0,
          MAX_TIMEOUT_SECONDS,
        ),
        rounds: parseNumberOption("pair", "attack-rounds", options["attack-rounds"], 0),
        isRefactorEnabled: options.refactor,
        isHeadless: options.headless,
      };
      return (await loadPairModule()).startPair(request);
    },
  }),
  defineCommand({
    name: "tutorial",
    summary: "Learn the cycle on a sample project; needs no API key or network",
    options: {
      headless: { help: "Print plain text and run the learner's steps automatically" },
      dir: {
        value: "DIR",
        help: "A new or empty directory for the sample project (default: a temporary directory)",
      },
    },
    humanOnly: true,
    run: async ({ options, ...context }) =>
      (await loadPairModule()).startTutorial({
        ...context,
        dir: options.dir,
        isHeadless: options.headless,
      }),
  }),
];

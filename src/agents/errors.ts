// The errors (exit code 2) that agents/ can throw, by their stable codes.
import { defineErrors } from "../verdict/error.ts";
import { createStep } from "../verdict/finding.ts";

const MODEL_REMEDIES: Record<ModelFailure, string> = {
  key: "Check the API key and its access to this model",
  connection:
    "Check the network and the provider's base URL, and start the server if it is self-hosted",
  timeout: "Increase --timeout, use a faster model, or lower contextBytes",
  busy: "Wait for the service to recover, or check the quota",
  request:
    "Check the model name and the provider's base URL. If the prompt exceeds the context window, lower contextBytes",
  reply: "Check that the provider's base URL is an API endpoint that matches its api setting",
};

export const createAgentError = defineErrors({
  "no-agent": () => ({
    message: "no agent is configured, and none of claude, codex, gemini and copilot is installed",
    steps: [
      createStep(
        "Install one, or pass any program with --agent-command. To use a model over HTTP",
        "rgr config",
      ),
    ],
  }),
  "bad-agent": ({
    name,
    problem,
    known,
  }: {
    name: string;
    problem: "unknown" | "absent" | "needs-bypass";
    known: string[];
  }) =>
    ({
      unknown: {
        message: `unknown agent "${name}": expected one of ${known.join(", ")}`,
        steps: [createStep("For any other program", '--agent-command "<command>"')],
      },
      absent: {
        message: `the agent ${name} is not on the PATH`,
        steps: [createStep("Install it and log in, or choose another with --agent")],
      },
      "needs-bypass": {
        message: `${name} can edit files unattended only with all permission checks disabled`,
        steps: [createStep("To allow that, in a container, add", "--bypass-permissions")],
      },
    })[problem],
  "bad-settings": ({ path, problem }: { path: string; problem: string }) => ({
    message: `invalid settings: ${problem}`,
    path,
    steps: [createStep("Correct the file. For a sample", "rgr config --sample")],
  }),
  "unknown-provider": ({ name, known }: { name: string; known: string[] }) => ({
    message: `unknown provider "${name}": expected one of ${known.join(", ")}`,
    steps: [createStep("To add an OpenAI-compatible provider", "rgr config")],
  }),
  "no-key": ({ provider, variable }: { provider: string; variable: string }) => ({
    message: `no API key is configured for ${provider}`,
    steps: [createStep(`Set ${variable}, or save one with`, "rgr config")],
  }),
  "model-failed": ({
    model,
    failure,
    cause,
  }: {
    model: string;
    failure: ModelFailure;
    cause: string;
  }) => ({
    message: `request to ${model} failed: ${cause}`,
    steps: [createStep(`${MODEL_REMEDIES[failure]}. Then run the same command to resume`)],
  }),
});

export type ModelFailure = "key" | "connection" | "timeout" | "busy" | "request" | "reply";

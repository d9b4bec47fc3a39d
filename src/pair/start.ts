// Starts `rgr pair` and `rgr tutorial` with the terminal UI or the headless UI.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { type AgentConfigOptions, loadAgentConfig } from "../agents/config.ts";
import { GateClient } from "../agents/gate-client.ts";
import { createTempPath } from "../system/cleanup.ts";
import { isTerminal, writeToStream } from "../system/streams.ts";
import type { OutputLine } from "../verdict/lines.ts";
import type { Verdict } from "../verdict/verdict.ts";
import { createPairFinding } from "./findings.ts";
import { formatPairResult, formatTutorialResult } from "./results.ts";
import { runPairSession } from "./session.ts";
import type { FeatureRecord, PairResult, TutorialResult } from "./state.ts";
import { UiChannel } from "./ui/channel.ts";
import { answerPromptsAutomatically, attachPlainOutput } from "./ui/headless.ts";

const DEFAULT_GREEN_TIMEOUT_SECONDS = 30;

interface UiOptions {
  cwd: string;
  isHeadless: boolean;
  /** If true, standard output is reserved for the verdict. */
  isJson: boolean;
  timeout: number | undefined;
}

export interface PairRequest extends UiOptions, Omit<AgentConfigOptions, "root"> {
  feature: string | undefined;
  argv: string[] | undefined;
  greenTimeoutSeconds: number | undefined;
  rounds: number | undefined;
  isRefactorEnabled: boolean;
}

const isInteractive = ({ isHeadless, isJson }: UiOptions): boolean =>
  !isHeadless && !isJson && isTerminal(0) && isTerminal(1) && process.env.TERM !== "dumb";

async function runWithUi<Result>(
  options: UiOptions,
  simulateUser: (ui: UiChannel) => void,
  callback: (ui: UiChannel) => Promise<Result>,
  formatExitLines: (unfinished: FeatureRecord[]) => OutputLine[],
): Promise<Result> {
  const ui = new UiChannel();
  const getExitLines = (): OutputLine[] => {
    const { feature, phase } = ui.state;
    return formatExitLines(
      feature && phase !== "done"
        ? [{ feature, state: "open", cycles: [], edgeCases: 0, refactorings: 0 }]
        : [],
    );
  };
  if (isInteractive(options))
    return (await import("./ui/terminal.ts")).withTerminalUi(ui, () => callback(ui), getExitLines);
  attachPlainOutput(ui, (text) => writeToStream(options.isJson ? 2 : 1, text));
  simulateUser(ui);
  return callback(ui);
}

export async function startPair(request: PairRequest): Promise<Verdict<PairResult>> {
  const { feature, argv, timeout, greenTimeoutSeconds = DEFAULT_GREEN_TIMEOUT_SECONDS } = request;
  const gateOptions = { base: undefined, argv, timeout, progress: () => {} };
  const session = await new GateClient({ ...gateOptions, root: request.cwd }).openSession();
  const { root } = session.repository;
  const agentConfig = loadAgentConfig({ ...request, root });
  const gate = new GateClient({ ...gateOptions, root });
  const waitsForNextFeature = isInteractive(request);
  return runWithUi(
    request,
    (ui) => answerPromptsAutomatically(ui, greenTimeoutSeconds),
    async (ui) => {
      const { findings, features } = await runPairSession(ui, {
        rounds: request.rounds ?? (waitsForNextFeature ? 3 : 1),
        isRefactorEnabled: waitsForNextFeature || request.isRefactorEnabled,
        waitsForNextFeature,
        session,
        gate,
        agentConfig,
        feature,
      });
      return { findings, result: { command: "pair", features } };
    },
    (features) => formatPairResult({ features }),
  );
}

function isEmptyOrAbsent(directory: string): boolean {
  const stats = fs.statSync(directory, { throwIfNoEntry: false });
  return !stats || (stats.isDirectory() && fs.readdirSync(directory).length === 0);
}

export async function startTutorial(
  request: UiOptions & { dir: string | undefined },
): Promise<Verdict<TutorialResult>> {
  const requestedDirectory =
    request.dir === undefined ? undefined : path.resolve(request.cwd, request.dir);
  if (requestedDirectory && !isEmptyOrAbsent(requestedDirectory))
    return { findings: [createPairFinding("folder-not-empty", requestedDirectory)] };
  // Keep the directory if the user writes code in it.
  const keepsDirectory = requestedDirectory !== undefined || isInteractive(request);
  const directory =
    requestedDirectory ??
    (keepsDirectory
      ? fs.mkdtempSync(path.join(os.tmpdir(), "rgr-tutorial-"))
      : createTempPath("tutorial"));
  const [{ loadTutorialSample, runTutorial }, { simulateTutorialUser }] = await Promise.all([
    import("./tutorial/tutorial.ts"),
    import("./tutorial/simulated-user.ts"),
  ]);
  const sample = await loadTutorialSample(request.cwd);
  return runWithUi(
    request,
    (ui) => simulateTutorialUser(ui, directory, sample),
    (ui) => runTutorial(ui, { directory, keepsDirectory, sample, timeout: request.timeout }),
    (features) => formatTutorialResult({ features, folder: directory, replayed: undefined }, false),
  );
}

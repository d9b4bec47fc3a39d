// `rgr tutorial`: creates the sample project, pairs on it with a scripted agent, and replays the
// receipts as CI would.
import fs from "node:fs";
import { writeTextFiles } from "../../agents/file-edits.ts";
import { GateClient } from "../../agents/gate-client.ts";
import type { GateVerdict } from "../../gate/results.ts";
import { Git } from "../../git/git.ts";
import { GitWriter } from "../../loop/git-writer.ts";
import { RUNNERS } from "../../runners/registry.ts";
import type { TutorialSample } from "../../runners/tutorial-sample.ts";
import { createTempDirectory } from "../../system/cleanup.ts";
import type { Verdict } from "../../verdict/verdict.ts";
import { BUSY_LABELS } from "../messages.ts";
import { runPairSession } from "../session.ts";
import type { TutorialResult } from "../state.ts";
import { catchQuit, type UiChannel } from "../ui/channel.ts";
import { createIntroPages, createReplayPage } from "./messages.ts";
import { createTutorialAgentConfig } from "./script.ts";

export interface TutorialOptions {
  /** Must be empty or not exist. */
  directory: string;
  keepsDirectory: boolean;
  sample: TutorialSample;
  timeout: number | undefined;
}

/** Returns the sample of the first installed runner that has one. */
export async function loadTutorialSample(cwd: string): Promise<TutorialSample> {
  for (const runner of RUNNERS) {
    const sample = await runner.loadTutorialSample?.(cwd);
    if (sample) return sample;
  }
  throw new Error("no runner has a tutorial sample");
}

/** Disables commit signing, so that commits do not prompt for the user's key. */
function initSampleRepository(root: string, { files }: TutorialSample): void {
  const git = new Git(root);
  git.readOutput(["init", "--quiet", "--template=", "--initial-branch=main"]);
  git.readOutput(["config", "commit.gpgSign", "false"]);
  writeTextFiles(root, Object.entries(files));
  const gitWriter = new GitWriter(root);
  gitWriter.commitChanges("Start the sample");
  gitWriter.switchBranch("rate-limiter");
}

function replayInClone(gate: GateClient): Promise<GateVerdict> {
  new GitWriter(gate.options.root).commitChanges("Add a sliding-window rate limiter");
  const clone = createTempDirectory("clone");
  new Git(clone).readOutput(["clone", "--quiet", "--template=", gate.options.root, "."]);
  return new GateClient({ ...gate.options, root: clone, base: "origin/main" }).runVerify();
}

export async function runTutorial(
  ui: UiChannel,
  { directory, keepsDirectory, sample, timeout }: TutorialOptions,
): Promise<Verdict<TutorialResult>> {
  fs.mkdirSync(directory, { recursive: true });
  const root = fs.realpathSync(directory);
  initSampleRepository(root, sample);
  const gate = new GateClient({ root, base: "main", argv: undefined, timeout, progress: () => {} });
  const introPages = createIntroPages(root, sample.modulePath, sample.contract.path);
  const { findings, features } = await runPairSession(ui, {
    feature: "Create a sliding-window rate limiter",
    rounds: 3,
    isRefactorEnabled: true,
    waitsForNextFeature: false,
    session: await gate.openSession(),
    gate,
    agentConfig: createTutorialAgentConfig(sample),
    getPhaseIntro: (phase) => introPages[phase],
  });
  const result = {
    command: "tutorial",
    features,
    folder: keepsDirectory ? root : undefined,
    replayed: undefined,
  } as const;
  if (
    features.at(-1)?.state !== "done" ||
    (await catchQuit(ui.promptUser("intro", { page: introPages.replay, help: undefined })))
  )
    return { findings, result };

  const verdict = await ui.withSpinner(BUSY_LABELS.replay, () => replayInClone(gate));
  await catchQuit(ui.promptUser("finished", { page: createReplayPage(verdict) }));
  return {
    findings: verdict.findings,
    result: {
      ...result,
      replayed: verdict.result?.command === "verify" ? verdict.result.replayed : undefined,
    },
  };
}

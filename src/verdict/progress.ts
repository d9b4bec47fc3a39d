// The progress messages that rgr prints on stderr.
import { escapeControlCharacters } from "./lines.ts";

export const PROGRESS_MESSAGES = {
  waiting: (): string => "Waiting for another rgr process in this checkout",
  replaying: (step: "Red" | "Green", cycle: string): string => `Replaying ${step} ${cycle}`,
  changedTests: (): string => "Running the changed tests with and without the change",
  proof: (id: string): string => `Running proof ${escapeControlCharacters(id)} of the lock`,
  coverage: (): string => "Running the tests with coverage",
  steps: (): string => "Running the other steps of the test script",
  baseTests: (): string => "Running the base tests against the changed source",
};

export type ProgressReporter = (message: string) => void;

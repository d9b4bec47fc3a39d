// Starts a program as a build tool would have, from what the launch recorder saved in its place.
import fs from "node:fs";
import { getProbePath } from "./results.ts";

export const getLaunchRecorderPath = (): string => getProbePath("", "recorded-launch.sh");

/** Returns the start of an argv. Variables, a program and its arguments follow it. */
export const getRecordedLaunch = (directory: string, recordedProgram: string): string[] => [
  "sh",
  getLaunchRecorderPath(),
  "run",
  directory,
  recordedProgram,
];

/** Reads the output of `printf '%s\0'`. */
export const readRecordedArguments = (file: string): string[] =>
  fs.readFileSync(file, "utf8").split("\0").slice(0, -1);

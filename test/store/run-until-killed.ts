import path from "node:path";
import { RGR_ARGV } from "../support/project.ts";

/**
 * Runs rgr, allows `allowedCount` changes to paths that match `pattern`, and kills it at the next
 * one.
 */
export function runUntilKilled(project, args, pattern, allowedCount = 0) {
  const [program, ...entry] = RGR_ARGV;
  const preload = path.join(import.meta.dirname, "kill-at-write.cjs");
  const env = { KILL_PATH: pattern, KILL_AFTER: String(allowedCount) };
  return project.run([program, "--require", preload, ...entry, ...args.split(" ")], { env });
}

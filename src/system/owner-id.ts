// Owner ids identify the process that created a file, so that other processes can detect abandoned
// files.
import fs from "node:fs";
import os from "node:os";

/** A pid is meaningful only on one host and in one pid namespace. */
function getPidScope(): string {
  const namespace = fs.existsSync("/proc/self/ns/pid") ? fs.statSync("/proc/self/ns/pid").ino : 0;
  return `${encodeURIComponent(os.hostname())}.${namespace}`;
}

export function isProcessRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

export const createOwnerId = (): string =>
  `${process.pid}@${getPidScope()}@${Math.random().toString(36).slice(2)}`;

/** `name` is an owner id, or ends with a dash and an owner id. */
export function isOwnerDead(name: string): boolean {
  const [, pid, pidScope] = /(?:^|-)(\d+)@([^@]*)@/.exec(name) ?? [];
  return pid !== undefined && pidScope === getPidScope() && !isProcessRunning(Number(pid));
}

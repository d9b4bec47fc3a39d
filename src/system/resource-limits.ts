// Watches the memory and disk space that a process group uses.
import fs from "node:fs";

const POLL_MS = 250;

export interface ResourceLimits {
  /** The process group is stopped as on a timeout if its resident memory exceeds this. */
  maxMemoryBytes?: number;
  /** With `maxMemoryBytes`, also if the free space in `cwd` shrinks by this much, or by half. */
  maxDiskBytes?: number;
}

/** Runs `argv`, and returns its standard output. */
type ReadOutput = (argv: string[]) => string;

function readProcessFile(pid: string, name: string): string {
  try {
    return fs.readFileSync(`/proc/${pid}/${name}`, "latin1");
  } catch {
    // The process has exited.
    return "";
  }
}

/**
 * Returns the resident bytes of the processes in the group `groupId`. `otherPids` collects those of
 * other groups, so that a later call skips them.
 */
function readGroupMemory(groupId: number, otherPids: Set<string>): number {
  let kibibytes = 0;
  for (const pid of fs.existsSync("/proc") ? fs.readdirSync("/proc") : []) {
    if (otherPids.has(pid)) continue;
    const stat = /^\d+$/.test(pid) ? readProcessFile(pid, "stat") : "";
    // The state, the parent and the group follow the command, which may contain spaces.
    if (stat.slice(stat.lastIndexOf(")") + 2).split(" ")[2] !== String(groupId)) otherPids.add(pid);
    else kibibytes += Number(/^VmRSS:\s*(\d+)/m.exec(readProcessFile(pid, "status"))?.[1] ?? 0);
  }
  return kibibytes * 1024;
}

/**
 * Returns the resident bytes of the process group `groupId`, or 0 if they are unknown. A resource
 * limit would also count reserved address space, of which some runtimes need terabytes.
 */
function measureGroupMemory(
  groupId: number,
  otherPids: Set<string>,
  readOutput: ReadOutput,
): number {
  if (process.platform === "linux") return readGroupMemory(groupId, otherPids);
  if (process.platform === "win32") return 0;
  const rows = readOutput(["ps", "-o", "rss=", "-g", String(groupId)]).split("\n");
  return 1024 * rows.reduce((sum, row) => sum + (Number(row) || 0), 0);
}

/** Returns Infinity if a test has removed `directory`. */
function measureFreeSpace(directory: string): number {
  const stats = fs.existsSync(directory) ? fs.statfsSync(directory) : undefined;
  return stats ? stats.bavail * stats.bsize : Infinity;
}

/** Calls `onExceeded` whenever the group is over a limit, until the returned timer is cleared. */
export function watchResourceLimits(
  groupId: number,
  { cwd, maxMemoryBytes, maxDiskBytes = Infinity }: ResourceLimits & { cwd: string },
  readOutput: ReadOutput,
  onExceeded: () => void,
): NodeJS.Timeout | undefined {
  if (!maxMemoryBytes) return undefined;
  const otherPids = new Set<string>();
  const initialFreeBytes = measureFreeSpace(cwd);
  const minFreeBytes = Math.max(initialFreeBytes - maxDiskBytes, initialFreeBytes / 2);
  return setInterval(() => {
    const isWithinLimits =
      measureGroupMemory(groupId, otherPids, readOutput) <= maxMemoryBytes &&
      measureFreeSpace(cwd) >= minFreeBytes;
    if (!isWithinLimits) onExceeded();
  }, POLL_MS);
}

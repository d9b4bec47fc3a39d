// A scratch copy of the repository, in which named tests run under a limit on processor time.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

// Only for a run that blocks forever. An infinite loop is ended by the CPU limit, which does not
// depend on machine load.
const WALL_TIMEOUT_MS = 400_000;
// Every process inherits the limit. The last line of `times` is their total CPU time.
const CPU_LIMIT_SCRIPT =
  'ulimit -c 0; ulimit -t "$0"; "$@" >/dev/null 2>&1; status=$?; times; exit $status';
const ENTITIES = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };

const unescapeXml = (text) =>
  text.replace(
    /&(?:#(\d+)|(\w+));/g,
    (_, codePoint, name) => ENTITIES[name] ?? String.fromCodePoint(codePoint),
  );
const escapeRegExp = (name) => name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

function readTestCases(report) {
  const xml = fs.existsSync(report) ? fs.readFileSync(report, "utf8") : "";
  return [...xml.matchAll(/<testcase name="([^"]*)"[^>]*>\s*(?:<(failure|skipped))?/g)].map(
    ([, name, outcome = "passed"]) => ({
      name: unescapeXml(name),
      outcome,
    }),
  );
}

export class RepositoryCopy {
  tempRoot = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "rgr-self-")));
  root = path.join(this.tempRoot, "rgr");
  /** The CPU seconds that its runs have used. */
  cpuSeconds = 0;

  constructor(origin) {
    const fileList = execFileSync(
      "git",
      ["ls-files", "-z", "--cached", "--others", "--exclude-standard"],
      { cwd: origin },
    );
    for (const file of String(fileList).split("\0"))
      if (file && file !== "node_modules" && fs.existsSync(path.join(origin, file)))
        fs.cpSync(path.join(origin, file), path.join(this.root, file));
    fs.symlinkSync(
      fs.realpathSync(path.join(origin, "node_modules")),
      path.join(this.root, "node_modules"),
    );
    process.on("exit", () => {
      this.#killLeftoverProcesses();
      fs.rmSync(this.tempRoot, { recursive: true, force: true, maxRetries: 3 });
    });
  }

  /** Runs `body` with `changes`, a list of `[file, text]`, applied, and then restores the files. */
  async runWithFiles(changes, body) {
    const writeFiles = (texts) =>
      texts.map(([file, text]) => fs.writeFileSync(path.join(this.root, file), text));
    const originals = changes.map(([file]) => [file, fs.readFileSync(path.join(this.root, file))]);
    writeFiles(changes);
    try {
      return await body();
    } finally {
      writeFiles(originals);
    }
  }

  /** If `names` is empty, no test runs and `cases` lists the file's tests. */
  async run(file, names, cpuSeconds) {
    const tempDirectory = fs.mkdtempSync(path.join(this.tempRoot, "t"));
    const report = path.join(tempDirectory, "report.xml");
    const pattern = `^(?:${names.map(escapeRegExp).join("|")})$`;
    const flags = [
      `--timeout=${WALL_TIMEOUT_MS}`,
      "--reporter=junit",
      `--reporter-outfile=${report}`,
      "-t",
      pattern,
    ];
    const started = performance.now();
    const child = spawn(
      "bash",
      ["-c", CPU_LIMIT_SCRIPT, String(cpuSeconds), process.execPath, "test", `./${file}`, ...flags],
      {
        cwd: this.root,
        env: { ...process.env, TMPDIR: tempDirectory },
        stdio: ["ignore", "pipe", "ignore"],
      },
    );
    const timer = setTimeout(() => this.#killLeftoverProcesses(), WALL_TIMEOUT_MS);
    const [output, [exit]] = await Promise.all([child.stdout.toArray(), once(child, "close")]);
    clearTimeout(timer);
    this.#killLeftoverProcesses();
    const cases = readTestCases(report);
    fs.rmSync(tempDirectory, { recursive: true, force: true, maxRetries: 3 });
    const times = [...output.join("").matchAll(/(\d+)m(\d+)[.,](\d+)s/g)];
    const seconds = times.reduce(
      (sum, [, minutes, integerPart, fraction]) =>
        sum + minutes * 60 + Number(`${integerPart}.${fraction}`),
      0,
    );
    this.cpuSeconds += seconds;
    return { passed: exit === 0, cases, seconds, wall: (performance.now() - started) / 1000 };
  }

  /**
   * rgr gives each runner its own process group, so a run's processes are identified by their
   * working directory.
   */
  #killLeftoverProcesses() {
    for (const pid of fs.readdirSync("/proc").filter(Number)) {
      try {
        if (fs.readlinkSync(`/proc/${pid}/cwd`).startsWith(`${this.tempRoot}/`))
          process.kill(Number(pid), "SIGKILL");
      } catch {
        // The process has exited or belongs to another user.
      }
    }
  }
}

/** Calls `work(item, copy)` for every item, in order, with one call at a time in each copy. */
export async function distributeWork(copies, items, work) {
  const queue = items.values();
  await Promise.all(
    copies.map(async (copy) => {
      for (const item of queue) await work(item, copy);
    }),
  );
}

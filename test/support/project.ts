// Temporary git repositories, and helpers that run rgr in them. Independent of any test runner
// adapter.
import { expect, test } from "bun:test";
import { spawn } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { canRunInProcess, runInProcess } from "./in-process.ts";

/** The command under test. Set `RGR_COMMAND="node dist/cli/index.js"` to test a build. */
export const RGR_ARGV = process.env.RGR_COMMAND?.split(" ").map((arg) =>
  arg.includes("/") ? path.resolve(arg) : arg,
) ?? [
  process.execPath,
  // A scenario's environment is cleared, so the coverage preload is passed as an argument.
  ...(process.env.BUN_OPTIONS?.match(/--preload=[^"]+/g) ?? []),
  path.resolve(import.meta.dirname, "../../src/cli/index.ts"),
];
// rgr refuses this variable, which matters to tests that run the gate in process.
delete process.env.BUN_OPTIONS;
export const PIPELINE_ARGS = "verify --ci --replay";

// An allow-list, so that the variables of a surrounding pipeline or git hook never reach a
// scenario.
const TOOLCHAIN_VARIABLES =
  /^(PATH|HOME|USER|LANG|LC_ALL|SystemRoot|XDG_CACHE_HOME|VIRTUAL_ENV|JAVA_HOME|GO[A-Z0-9]+|CGO_\w+|(PYENV|PIP|UV|CARGO|RUSTUP|MAVEN|GRADLE|DOTNET|GEM|BUNDLE|NVM|ASDF|MISE|CONDA)_\w+|npm_config_(registry|cache))$/i;

// Read once, because `runInProcess` replaces the environment while a command runs.
const TOOLCHAIN_ENV = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => TOOLCHAIN_VARIABLES.test(name)),
);
const SANDBOX_PARENT = fs.realpathSync(os.tmpdir());

const toArgv = (args) => (Array.isArray(args) ? args : args.split(" "));
const describeFinding = ({ code, path: file }) => (file ? `${code} ${file}` : code);

export class Project {
  sandboxRoot;
  root;
  env;
  install;
  #sandbox;

  constructor(sandbox, root, { env = {}, install = (_project) => {} } = {}) {
    this.#sandbox = sandbox;
    this.sandboxRoot = sandbox.sandboxRoot;
    this.root = root;
    this.env = { ...sandbox.env, ...env };
    this.install = install;
  }

  path(file) {
    return path.resolve(this.root, file);
  }

  read(file) {
    return fs.readFileSync(this.path(file), "utf8");
  }

  exists(file) {
    return fs.lstatSync(this.path(file), { throwIfNoEntry: false }) !== undefined;
  }

  /** Returns every file under `directory`, relative to the project root. */
  list(directory) {
    if (!this.exists(directory)) return [];
    const entries = fs
      .readdirSync(this.path(directory), { recursive: true })
      .map((name) => path.posix.join(directory, String(name)));
    return entries.filter((file) => !fs.lstatSync(this.path(file)).isDirectory()).sort();
  }

  /** Takes `{ path: content }`. An object is written as JSON, and `null` removes the path. */
  write(files) {
    for (const [file, content] of Object.entries(files)) {
      if (content === null) {
        fs.rmSync(this.path(file), { recursive: true });
        continue;
      }
      fs.mkdirSync(path.dirname(this.path(file)), { recursive: true });
      const isRaw = typeof content === "string" || Buffer.isBuffer(content);
      fs.writeFileSync(this.path(file), isRaw ? content : `${JSON.stringify(content, null, 2)}\n`);
    }
  }

  edit(file, from, to) {
    const text = this.read(file);
    if (!text.includes(from)) throw new Error(`${file} does not contain ${JSON.stringify(from)}`);
    this.write({ [file]: text.replace(from, () => to) });
  }

  append(file, text) {
    this.write({ [file]: this.read(file) + text });
  }

  prepend(file, text) {
    this.write({ [file]: text + this.read(file) });
  }

  move(from, to) {
    fs.mkdirSync(path.dirname(this.path(to)), { recursive: true });
    fs.renameSync(this.path(from), this.path(to));
  }

  symlink(file, target) {
    fs.mkdirSync(path.dirname(this.path(file)), { recursive: true });
    fs.symlinkSync(target, this.path(file));
  }

  /** Starts a program. `done` resolves to its exit code or signal, and its output. */
  spawn([program, ...args], { cwd = ".", env = {}, input = undefined } = {}) {
    const stdio = [input === undefined ? "ignore" : "pipe", "pipe", "pipe"];
    const child = spawn(program, args, {
      cwd: this.path(cwd),
      env: { ...this.env, ...env },
      stdio,
    });
    this.#sandbox.children.add(child);
    child.stdin?.end(input);
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"]) {
      child[name].setEncoding("utf8").on("data", (text) => {
        output[name] += text;
      });
    }
    const done = new Promise((resolve, reject) => {
      child.on("error", reject).on("close", (exit, signal) => {
        this.#sandbox.children.delete(child);
        resolve({ exit, signal, ...output });
      });
    });
    return { child, output, done };
  }

  run(argv, options = {}) {
    return this.spawn(argv, options).done;
  }

  async git(args, options = {}) {
    const { exit, stdout, stderr } = await this.run(["git", ...toArgv(args)], options);
    if (exit !== 0)
      throw new Error(`git ${toArgv(args).join(" ")} exited with ${exit}\n${stdout}${stderr}`);
    return stdout.trim();
  }

  async commit(message = "Work") {
    await this.git("add --all");
    await this.git(["commit", "--quiet", "--allow-empty", "--message", message]);
  }

  /** Commits the current branch, applies `change` as one commit on main, and switches back. */
  async commitOnMain(change) {
    await this.commit();
    await this.git("switch --quiet main");
    await change(this);
    await this.commit("Work by a colleague");
    await this.git("switch --quiet -");
  }

  /** Returns a `Project` for another directory of this sandbox, with the same environment. */
  openSibling(root) {
    return new Project(this.#sandbox, path.resolve(this.sandboxRoot, root), this);
  }

  /**
   * Commits, and returns a fresh clone of this branch with its dependencies installed, as in CI.
   */
  async clone(...flags) {
    await this.commit();
    const clone = this.openSibling(fs.mkdtempSync(path.join(this.sandboxRoot, "clone-")));
    await clone.git(["clone", "--quiet", "--template=", ...flags, `file://${this.root}`, "."]);
    // Git points origin/HEAD at the source's current branch; a hosting service points it at the
    // default branch.
    if (clone.exists(".git/refs/remotes/origin"))
      clone.write({ ".git/refs/remotes/origin/HEAD": "ref: refs/remotes/origin/main\n" });
    await this.install(clone);
    return clone;
  }

  /**
   * Runs rgr with text output, in this process if possible. Returns `{ exit, stdout, stderr }`. A
   * test of the process itself passes `isSubprocess`, or spawns `RGR_ARGV`.
   */
  runText(args, { cwd = ".", env = {}, input = undefined, isSubprocess = false } = {}) {
    const command = { args: toArgv(args), cwd: this.path(cwd), env: { ...this.env, ...env } };
    return !isSubprocess && input === undefined && canRunInProcess(command)
      ? runInProcess(command)
      : this.run([...RGR_ARGV, ...command.args], { cwd, env, input });
  }

  /** Runs rgr with `--json`: `{ exit, verdict, stdout, stderr }`. */
  async runJson(args, options = {}) {
    const result = await this.runText(["--json", ...toArgv(args)], options);
    try {
      return { ...result, verdict: JSON.parse(result.stdout) };
    } catch {
      throw new Error(
        `rgr ${toArgv(args).join(" ")} printed no JSON\n${result.stdout}${result.stderr}`,
      );
    }
  }

  /**
   * Expects this exit code and exactly these findings, each as "code" or "code path". Returns the
   * verdict.
   */
  async expect(args, exit, findings, options = {}) {
    const { exit: actualExit, verdict } = await this.runJson(args, options);
    const actualResult = {
      exit: actualExit,
      findings: [...new Set(verdict.findings.map(describeFinding))].sort(),
    };
    const messages = verdict.findings.map(({ message, test: name, detail }) =>
      [message, name, detail].filter(Boolean).join(" | "),
    );
    const context = [`rgr ${toArgv(args).join(" ")}`, ...messages].join("\n");
    expect(actualResult, context).toEqual({ exit, findings: [findings].flat().sort() });
    return verdict;
  }

  expectPass(args, options = {}) {
    return this.expect(args, 0, [], options);
  }

  expectRefusal(args, findings, options = {}) {
    return this.expect(args, 1, findings, options);
  }

  expectCannotJudge(args, findings, options = {}) {
    return this.expect(args, 2, findings, options);
  }
}

/** The root directory, temp directory and child processes of one scenario. */
export class Sandbox {
  sandboxRoot = fs.mkdtempSync(path.join(SANDBOX_PARENT, "rgr-test-"));
  tempDirectory = path.join(this.sandboxRoot, "tmp");
  children = new Set();
  env = {
    ...TOOLCHAIN_ENV,
    PATH: `${path.dirname(process.execPath)}${path.delimiter}${TOOLCHAIN_ENV.PATH}`,
    TMPDIR: this.tempDirectory,
    GIT_CEILING_DIRECTORIES: path.dirname(this.sandboxRoot),
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_CONFIG_GLOBAL: path.join(this.sandboxRoot, "gitconfig"),
  };

  constructor() {
    fs.mkdirSync(this.tempDirectory);
    const config =
      "[user]\nname = Tester\nemail = tester@example.test\n[core]\neditor = true\nfsync = none\n[maintenance]\nauto = false\n";
    fs.writeFileSync(this.env.GIT_CONFIG_GLOBAL, config);
  }

  /** Creates an empty directory that is not a git repository. */
  createDirectory({ name = "project", ...options } = {}) {
    const project = new Project(this, path.join(this.sandboxRoot, name), options);
    fs.mkdirSync(project.root, { recursive: true });
    return project;
  }

  /**
   * Creates a repository with `files` committed on main and `branch` checked out. `env` adds
   * variables. `install` writes ignored dependencies, here and in every clone.
   */
  async createProject(files, { branch = "topic", ...options } = {}) {
    const project = this.createDirectory(options);
    await project.git("init --quiet --template= --initial-branch=main");
    project.write(files);
    await project.install(project);
    await project.commit("Start");
    if (branch !== "main") await project.git(["switch", "--quiet", "--create", branch]);
    return project;
  }

  async remove() {
    const exitPromises = [...this.children].map(
      (child) => new Promise((resolve) => child.once("exit", resolve).kill() || resolve()),
    );
    await Promise.all(exitPromises);
    await fs.promises.rm(this.sandboxRoot, { recursive: true, force: true, maxRetries: 3 });
  }
}

async function runInSandbox(body) {
  const sandbox = new Sandbox();
  try {
    await body(sandbox);
  } finally {
    await sandbox.remove();
  }
}

/**
 * Declares a test that receives a `Sandbox`, with a timeout of `seconds`. Scenarios share the
 * process's environment, so they run one at a time; `bun test --parallel` runs files in parallel.
 */
export function scenario(
  name,
  body: (sandbox: Sandbox) => unknown,
  { skip = false, seconds = 300 } = {},
) {
  (skip ? test.skip : test)(name, () => runInSandbox(body), seconds * 1000);
}

/** Polls `condition`, and throws if it is still false after `timeoutSeconds`. */
export async function waitUntil(condition, timeoutSeconds = 30) {
  const deadline = Date.now() + timeoutSeconds * 1000;
  while (!condition()) {
    if (Date.now() > deadline)
      throw new Error(`Condition is still false after ${timeoutSeconds} s: ${condition}`);
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
}

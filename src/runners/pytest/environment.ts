// Finds the Python that has the project's dependencies. The tests are never started through uv or
// poetry: in a scratch copy those would create a new virtualenv, or point the real one at the copy.

import fs from "node:fs";
import path from "node:path";
import {
  listEntryNames,
  listProjectVirtualenvs,
  listSiteDirectories,
} from "../../languages/python/virtualenvs.ts";
import { getPathWithin, joinPath } from "../../system/files.ts";
import {
  type Env,
  getPathVariableName,
  getSearchPath,
  isOnPath,
  isSuccessExit,
} from "../../system/process.ts";
import { quoteShellArguments } from "../../system/shell.ts";
import type { RgrError } from "../../verdict/error.ts";
import type { RunnerJob } from "../contract.ts";
import { createRunnerError } from "../errors.ts";
import type { TestReport } from "../report.ts";
import { findDirectoryWithFile, listFailures } from "../results.ts";

const [BIN, EXE] = process.platform === "win32" ? ["Scripts", ".exe"] : ["bin", ""];
const PYTEST_SCRIPT = `${BIN}/pytest${EXE}`;

const poetryVirtualenvCache = new Map<string, string | undefined>();

/** Returns the real path of a virtualenv. One that the branch contains is untrusted. */
function resolveVirtualenv(
  { root, checkout, project }: RunnerJob,
  directory: string | undefined,
): string | undefined {
  if (!directory || !fs.existsSync(path.join(directory, "pyvenv.cfg"))) return undefined;
  const realPath = fs.realpathSync(directory);
  const projectPath = getPathWithin(root, realPath) ?? getPathWithin(checkout, realPath);
  return projectPath !== undefined &&
    ["pyvenv.cfg", PYTEST_SCRIPT].some((file) => project.has(joinPath(projectPath, file)))
    ? undefined
    : realPath;
}

const hasPytest = (virtualenv: string): boolean =>
  fs.existsSync(path.join(virtualenv, PYTEST_SCRIPT));
const inheritsPackages = (virtualenv: string): boolean =>
  /^include-system-site-packages\s*=\s*true/m.test(
    fs.readFileSync(path.join(virtualenv, "pyvenv.cfg"), "utf8"),
  );

/**
 * Poetry derives the virtualenv's name from the checkout's path. The result is cached because the
 * query is slow.
 */
async function findPoetryVirtualenv(job: RunnerJob): Promise<string | undefined> {
  const { invocation, project, checkout, env, workDirectory } = job;
  const lockDirectory = findDirectoryWithFile(project, invocation.cwd, "poetry.lock");
  const isPoetry = invocation.program[0] === "poetry" || lockDirectory !== undefined;
  const directory = path.join(checkout, lockDirectory ?? invocation.cwd);
  if (isPoetry && !poetryVirtualenvCache.has(directory) && isOnPath(env, "poetry")) {
    const stdout = path.join(workDirectory, "poetry");
    const exitStatus = await job.exec(
      ["poetry", "--directory", directory, "env", "info", "--path"],
      { stdout },
    );
    poetryVirtualenvCache.set(
      directory,
      isSuccessExit(exitStatus) ? fs.readFileSync(stdout, "utf8").trim() : undefined,
    );
  }
  return poetryVirtualenvCache.get(directory);
}

/** Returns the virtualenvs that may be the project's, most likely first. */
async function listVirtualenvs(job: RunnerJob, executable: string): Promise<string[]> {
  const { invocation, checkout, env, programDirectories = [] } = job;
  const resolveAll = (directories: (string | undefined)[]): string[] =>
    directories.flatMap((directory) => resolveVirtualenv(job, directory) ?? []);
  const named = resolveAll([
    executable.includes("/") ? path.join(checkout, invocation.cwd, executable, "../..") : undefined,
    ...programDirectories.map((directory) => path.dirname(directory)),
  ]);
  const own = resolveAll(listProjectVirtualenvs(checkout, invocation.cwd, env));
  const active = resolveAll([env.VIRTUAL_ENV]);
  // The project's virtualenv takes precedence over an activated one for a launcher, and for rgr's
  // default command.
  const prefersOwn =
    executable !== invocation.program[0] ||
    String(invocation.program) === String(invocation.runner.defaultCommand);
  const virtualenvs = [...named, ...(prefersOwn ? [...own, ...active] : [...active, ...own])];
  if (virtualenvs.some(hasPytest)) return virtualenvs;
  // Some projects are cloned next to their virtualenv.
  const siblings = resolveAll([".venv", "venv"].map((name) => path.join(checkout, "..", name)));
  return [...virtualenvs, ...resolveAll([await findPoetryVirtualenv(job)]), ...siblings];
}

export interface PytestCommand {
  argv: string[];
  /** The variables that activate the virtualenv. */
  env: Env;
  /** The project's virtualenv, if it lacks pytest and so `argv` does not use it. */
  unusedVirtualenv?: string;
}

export async function resolvePytestCommand(job: RunnerJob): Promise<PytestCommand> {
  const { program } = job.invocation;
  const usesLauncher = /^(uv|poetry)$/.test(program[0] ?? "");
  const index = program.findIndex((arg) => /(^|\/)(python[\d.]*|pytest)(\.exe)?$/.test(arg));
  const [executable = "", ...args] =
    usesLauncher && program[index - 1] === "-m" ? ["python", "-m", "pytest"] : program.slice(index);
  const name = path.basename(executable, ".exe");
  const virtualenvs = await listVirtualenvs(job, executable);
  const virtualenv = virtualenvs.find(hasPytest) ?? virtualenvs.find(inheritsPackages);
  const unusedVirtualenv = virtualenvs[0] === virtualenv ? undefined : virtualenvs[0];
  const bin = virtualenv && path.join(virtualenv, BIN);
  const isInstalled = (program: string): boolean =>
    bin !== undefined && fs.existsSync(path.join(bin, program + EXE));
  const [binName = "", ...binArgs] =
    name === "pytest" && !isInstalled(name) ? ["python", "-m", name] : [name];
  if (!bin || !isInstalled(binName)) {
    const systemName = name === "python" && !isOnPath(job.env, name) ? "python3" : name;
    return { argv: [systemName, ...args], env: {}, unusedVirtualenv };
  }
  const env = {
    VIRTUAL_ENV: virtualenv,
    [getPathVariableName(job.env)]: [bin, ...getSearchPath(job.env)].join(path.delimiter),
  };
  return { argv: [path.join(bin, binName + EXE), ...binArgs, ...args], env, unusedVirtualenv };
}

export const createMissingPytestError = (virtualenv: string, cause: string): RgrError =>
  createRunnerError("runner-missing", {
    program: "pytest",
    location: `the project's virtualenv, ${virtualenv}`,
    cause,
    install: quoteShellArguments([
      path.join(virtualenv, BIN, "python"),
      "-m",
      "pip",
      "install",
      "pytest",
    ]),
  });

/** Throws if the run of `report` lacked a module that is installed in the unused `virtualenv`. */
export function assertVirtualenvNotNeeded(
  virtualenv: string,
  report: TestReport | undefined,
): void {
  const installedNames = new Set(
    listSiteDirectories(virtualenv)
      .flatMap(listEntryNames)
      .map((entry) => /^(?:__editable__\.|_editable_impl_)?(\w+)/.exec(entry)?.[1]),
  );
  for (const { failure } of listFailures(report)) {
    const name = /No module named '(\w+)'/.exec(failure?.message ?? "")?.[1];
    if (name && installedNames.has(name))
      throw createMissingPytestError(virtualenv, `another Python has pytest, but lacks ${name}`);
  }
}

// Finds a project's virtualenvs, without starting Python.
import fs from "node:fs";
import path from "node:path";
import { listAncestorDirectories, listDirectory, tryIgnoringErrors } from "../../system/files.ts";
import type { Env } from "../../system/process.ts";

const CONVENTIONAL_NAMES = [".venv", "venv", "env", ".env"];

/** `directory` may be unreadable. */
export function listEntryNames(directory: string): string[] {
  let names: string[] = [];
  tryIgnoringErrors(["EACCES", "EPERM"], () => {
    names = listDirectory(directory).map(({ name }) => name);
  });
  return names;
}

export const listSiteDirectories = (prefix: string): string[] => [
  path.join(prefix, "Lib/site-packages"),
  ...listEntryNames(path.join(prefix, "lib"))
    .filter((name) => /^(?:python|pypy)/.test(name))
    .flatMap((name) =>
      ["site-packages", "dist-packages"].map((site) => path.join(prefix, "lib", name, site)),
    ),
];

/**
 * Returns the absolute paths of the virtualenvs in `directory` of the checkout at `root` and in its
 * ancestors, nearest first.
 */
export function listProjectVirtualenvs(root: string, directory: string, env: Env): string[] {
  const candidates = listAncestorDirectories(directory).flatMap((ancestor) =>
    [
      env.UV_PROJECT_ENVIRONMENT ?? [],
      CONVENTIONAL_NAMES,
      listEntryNames(path.join(root, ancestor)),
    ]
      .flat()
      .map((name) => path.resolve(root, ancestor, name)),
  );
  return [...new Set(candidates)].filter((candidate) =>
    fs.existsSync(path.join(candidate, "pyvenv.cfg")),
  );
}

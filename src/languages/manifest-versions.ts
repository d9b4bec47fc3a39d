// Reads a package's own version from the manifests of every ecosystem.

import type { FileTree } from "../syntax/types.ts";
import { getDirname, joinPath, listAncestorDirectories } from "../system/files.ts";

type VersionReader = (text: string) => unknown;

const createReader =
  (pattern: RegExp): VersionReader =>
  (text) =>
    pattern.exec(text)?.[1];

function readJsonVersion(text: string): unknown {
  try {
    return JSON.parse(text)?.version;
  } catch {
    return undefined;
  }
}

const readTomlVersion = createReader(
  /^\[(?:project|tool\.poetry|(?:workspace\.)?package)\].*\r?\n(?:(?!\[).*\r?\n)*?version *= *["']([^"']+)/m,
);
const readGradleVersion = createReader(/^version *=? *["']([^"']+)/m);
const readPropertyVersion = createReader(/^version *= *(\d\S*)/m);

/** A `<version>` inside one of these elements is not the project's own. */
const POM_SECTION = /<(dependencies|dependencyManagement|build|profiles|reporting)>.*?<\/\1>/gs;

function readPomVersion(text: string): unknown {
  const project = text.replace(POM_SECTION, "");
  const read = createReader(/<version>\s*(\d[^<\s]*)/);
  return read(project.replace(/<parent>.*?<\/parent>/s, "")) ?? read(project);
}

const VERSION_READERS: Record<string, VersionReader> = {
  "package.json": readJsonVersion,
  "jsr.json": readJsonVersion,
  "deno.json": readJsonVersion,
  "composer.json": readJsonVersion,
  "pyproject.toml": readTomlVersion,
  "setup.cfg": readPropertyVersion,
  "setup.py": createReader(/\bversion *= *["'](\d[^"']*)/),
  "Cargo.toml": readTomlVersion,
  "pom.xml": readPomVersion,
  "build.gradle": readGradleVersion,
  "build.gradle.kts": readGradleVersion,
  "gradle.properties": readPropertyVersion,
  VERSION: createReader(/^v?(\d\S*)\s*$/),
};

/** Returns the versions, by manifest name, in the nearest directory above `path` that has any. */
export function findManifestVersions(files: FileTree, path: string): Map<string, string> {
  const versions = new Map<string, string>();
  const directories = listAncestorDirectories(getDirname(path));
  for (const directory of directories.toSorted((a, b) => b.length - a.length)) {
    for (const [name, readVersion] of Object.entries(VERSION_READERS)) {
      const version = readVersion(files.readText(joinPath(directory, name)) ?? "");
      if (typeof version === "string") versions.set(name, version);
    }
    if (versions.size > 0) break;
  }
  return versions;
}

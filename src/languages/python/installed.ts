// Finds the top-level module names that Python resolves outside the project, without starting
// Python.

import fs from "node:fs";
import path from "node:path";
import type { TreeChange } from "../../syntax/reader.ts";
import { joinPath, listAncestorDirectories } from "../../system/files.ts";
import { getSearchPath } from "../../system/process.ts";
import { listEntryNames, listProjectVirtualenvs, listSiteDirectories } from "./virtualenvs.ts";

export const STANDARD_MODULES = new Set(
  `abc annotationlib argparse array ast asyncio atexit base64 bdb binascii bisect builtins bz2 cProfile calendar cmath cmd code
  codecs codeop collections colorsys compileall concurrent configparser contextlib contextvars copy copyreg csv ctypes curses
  dataclasses datetime dbm decimal difflib dis doctest email encodings ensurepip enum errno faulthandler fcntl filecmp
  fileinput fnmatch fractions ftplib functools gc getopt getpass gettext glob graphlib grp gzip hashlib heapq hmac html http
  imaplib importlib inspect io ipaddress itertools json keyword linecache locale logging lzma mailbox marshal math mimetypes
  mmap modulefinder msvcrt multiprocessing netrc ntpath numbers opcode operator optparse os pathlib pdb pickle pickletools
  pkgutil platform plistlib poplib posix posixpath pprint profile pstats pty pwd py_compile pyclbr pydoc pyexpat queue quopri
  random re readline reprlib resource rlcompleter runpy sched secrets select selectors shelve shlex shutil signal site smtplib
  socket socketserver sqlite3 ssl stat statistics string stringprep struct subprocess symtable sys sysconfig syslog tabnanny
  tarfile tempfile termios textwrap threading time timeit tkinter token tokenize tomllib trace traceback tracemalloc tty
  turtle types typing unicodedata unittest urllib uuid venv warnings wave weakref webbrowser winreg winsound wsgiref xml
  xmlrpc zipapp zipfile zipimport zlib zoneinfo`.split(/\s+/),
);

/**
 * Returns the site-packages that contains pytest: in the project's virtualenv, or else in the first
 * Python that has it.
 */
function findSitePackages(
  { root, programDirectories = [] }: TreeChange,
  directory: string,
): string | undefined {
  const { env } = process;
  const prefixes = [
    ...listProjectVirtualenvs(root, directory, env),
    env.VIRTUAL_ENV ?? [],
    [...programDirectories, ...getSearchPath(env)].flatMap((bin) => [path.dirname(bin), bin]),
  ].flat();
  for (const prefix of prefixes) {
    const site = listSiteDirectories(prefix).find((siteDirectory) =>
      fs.existsSync(path.join(siteDirectory, "_pytest")),
    );
    if (site) return site;
  }
  return undefined;
}

/**
 * `pip install .` also puts the project's modules in site-packages, and records their origin in
 * direct_url.json.
 */
function isLocalInstall(site: string, entry: string): boolean {
  const readMetadata = (distInfo: string, name: string): string =>
    fs.existsSync(path.join(site, distInfo, name))
      ? fs.readFileSync(path.join(site, distInfo, name), "utf8")
      : "";
  return listEntryNames(site).some(
    (distInfo) =>
      readMetadata(distInfo, "direct_url.json").includes('"file:') &&
      readMetadata(distInfo, "RECORD")
        .split("\n")
        .some((line) => line.split(/[/,]/)[0] === entry),
  );
}

/**
 * Describes the standard or installed module that `name` resolves to from `directory`. Returns
 * undefined if there is none.
 */
export function describeExternalModule(
  change: TreeChange,
  name: string,
  directory: string,
): string | undefined {
  if (STANDARD_MODULES.has(name)) return `the standard ${name}`;
  const site = findSitePackages(change, directory);
  const entry =
    site &&
    listEntryNames(site).find((file) => file.replace(/(?:\.[\w-]+)?\.(?:py|so|pyd)$/, "") === name);
  // Poetry keeps its virtualenv outside the project, so its lockfile is checked too.
  const isLocked = (ancestor: string): boolean =>
    change.before
      .readText(joinPath(ancestor, "poetry.lock"))
      ?.includes(`\nname = "${name.replaceAll("_", "-")}"`) === true;
  return (site && entry && !isLocalInstall(site, entry)) ||
    listAncestorDirectories(directory).some(isLocked)
    ? `the installed ${name}`
    : undefined;
}

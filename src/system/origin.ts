// The installed rgr package: its location, its version and the command that starts it.
import fs from "node:fs";
import path from "node:path";

/**
 * The directory of rgr's package.json. This file and each bundle in dist/ must be two directories
 * below it.
 */
export const getRgrInstallDirectory = (): string => path.resolve(import.meta.dirname, "../..");

export const resolvePackagePath = (name: string): string =>
  path.join(getRgrInstallDirectory(), name);

export const getVersion = (): string =>
  JSON.parse(fs.readFileSync(resolvePackagePath("package.json"), "utf8")).version;

/**
 * Returns the argv that starts this rgr. On Bun, the flags keep it from loading the bunfig.toml and
 * .env of the directory that it starts in.
 */
export function getOwnCommand(): string[] {
  const flags = process.versions.bun
    ? [`--config=${resolvePackagePath("bunfig.toml")}`, "--env-file=/dev/null"]
    : [];
  return [process.execPath, ...flags, fs.realpathSync(process.argv[1] ?? "")];
}

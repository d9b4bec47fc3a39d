// Splits package.json into the runner's keys (test side) and all other keys (source side).
import type { FileSplitter } from "../../syntax/file-splitter.ts";
import { createGlobMatcher } from "../../system/glob.ts";
import { isRecord, parseObjectOrEmpty } from "../../system/schema.ts";
import type { TestCommandPredicate } from "../toolchain.ts";

type Json = Record<string, unknown>;

/**
 * Keeps the members that match `keys` if `isTestSide`, otherwise all other members. A key is a name
 * or `section.glob`.
 */
function selectMembers(json: Json, keys: string[], isTestSide: boolean): Json {
  const entries = Object.entries(json).flatMap(([name, value]): [string, unknown][] => {
    const nestedKeys = keys
      .filter((key) => key.startsWith(`${name}.`))
      .map((key) => key.slice(name.length + 1));
    if (nestedKeys.length === 0 || !isRecord(value))
      return keys.some((key) => createGlobMatcher(key)(name)) === isTestSide ? [[name, value]] : [];
    const section = selectMembers(value, nestedKeys, isTestSide);
    return Object.keys(section).length > 0 ? [[name, section]] : [];
  });
  return Object.fromEntries(isTestSide ? entries.sort(([a], [b]) => (a < b ? -1 : 1)) : entries);
}

/** Any script that invokes a runner is on the test side, regardless of its name. */
function findRunnerScripts(
  text: string | undefined,
  isTestCommand: TestCommandPredicate,
): string[] {
  const { scripts } = parseObjectOrEmpty(text);
  const project = {
    has: (path: string) => path === "package.json",
    readText: () => text,
    listPaths: () => ["package.json"],
  };
  const names = Object.keys(isRecord(scripts) ? scripts : {});
  return names
    .filter((name) => isTestCommand({ argv: ["npm", "run", name], cwd: "" }, project))
    .map((name) => `scripts.${name}`);
}

export function splitPackageJson(
  keys: string[],
  isTestCommand: TestCommandPredicate,
): FileSplitter {
  const getPart = (text: string | undefined, isTestSide: boolean): Json =>
    selectMembers(
      parseObjectOrEmpty(text),
      [...keys, ...findRunnerScripts(text, isTestCommand)],
      isTestSide,
    );
  return {
    getTestPart: (text) => JSON.stringify(getPart(text, true), null, 1),
    getSourcePart: (text) => JSON.stringify(getPart(text, false)),
    combineParts(tests, source) {
      if (source === undefined) return tests;
      const combined = getPart(source, false);
      for (const [name, value] of Object.entries(getPart(tests, true))) {
        const section = combined[name];
        combined[name] = isRecord(section) && isRecord(value) ? { ...section, ...value } : value;
      }
      return `${JSON.stringify(combined, null, /^[ \t]+/m.exec(source)?.[0] ?? 2)}\n`;
    },
  };
}
